"""The files that stored versions were read from, as they are today."""

import hashlib
from collections.abc import Callable
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import Version, versions_by


class Places:
    """Lists the collection's locations once, when first asked, so make one for each run."""

    def __init__(self, collection: Collection | None, kind: str | None = None) -> None:
        """`collection` is None where there is no store yet."""
        self._collection, self._kind = collection, kind

    def latest_at(self, is_wanted: Callable[[str], bool]) -> list[Version]:
        """The latest version of each document, whether current or retired, if its location is wanted."""
        if self._collection is None:
            return []
        wanted = {place for place in self._locations if is_wanted(place)}
        there = versions_by(self._collection, "location", map(NamedNode, wanted))
        ended = versions_by(self._collection, "document", {each.document for each in there if each.until})
        in_order = sorted({*there, *ended}, key=lambda each: (each.until is None, each.since, each.iri.value))
        latest = {each.document: each for each in in_order}.values()
        return [each for each in latest if self._kind in (None, each.kind) and each.location in wanted]

    @cached_property
    def vanished(self) -> list[Version]:
        """Those whose file is no longer there."""
        return self.latest_at(has_gone)

    @cached_property
    def _locations(self) -> list[str]:
        assert self._collection
        return [location.value for (location,) in self._collection.select("ingest/locations.rq")]


def is_file(location: str | None) -> bool:
    """An upload and an endpoint are not."""
    return (location or "").startswith("file:")


def has_gone(location: str | None) -> bool:
    return is_file(location) and is_gone(path_of(location))


def shown(location: str | None) -> str:
    return str(path_of(location)).encode(errors="replace").decode() if is_file(location) else location or ""


def path_of(location: str | None) -> Path:
    parts = urlsplit(location or "")
    return Path(url2pathname(f"//{parts.netloc}{parts.path}" if parts.netloc else parts.path))


def is_gone(path: Path) -> bool:
    """Only if the system says so. A folder that may not be read says nothing of its files."""
    try:
        path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError:
        return False
    return False


def file_hash(path: Path) -> str | None:
    """None if it cannot be read: whoever reads it next names the cause."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def shared_ending(path: Path, version: Version) -> int:
    """In how many names, from the last, the version's path is this one."""
    ends = zip(path.parts[::-1], path_of(version.location).parts[::-1], strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], ends)))
