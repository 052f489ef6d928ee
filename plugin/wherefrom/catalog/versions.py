"""The versions of documents, and which of them a question may draw on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from os.path import realpath
from pathlib import Path
from typing import Any

from pyoxigraph import Literal, NamedNode

from wherefrom.catalog.collection import Collection, State
from wherefrom.errors import NotFoundError
from wherefrom.store import Row
from wherefrom.store.describe import moment, number, text


@dataclass(frozen=True)
class Version:
    iri: NamedNode
    document: NamedNode
    kind: str  # "text", "rdf" (a loaded file) or "attached"
    title: str
    sha256: str | None
    media_type: str | None
    location: str | None  # the IRI of the file or endpoint
    page_count: int | None
    since: datetime
    until: datetime | None  # when it was superseded

    def current_at(self, time: datetime | None) -> bool:
        if time is None:
            return self.until is None
        return self.since <= time and (self.until is None or time < self.until)

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "iri"} | {
            "version": self.iri.value,
            "document": self.document.value,
            "since": self.since.isoformat(),
            "until": self.until.isoformat() if self.until else None,
        }


@dataclass(frozen=True)
class UnreadRevision:
    title: str
    cause: str
    since: datetime


def all_versions(collection: Collection) -> list[Version]:
    return _versions(collection.select("catalog/versions.rq", items=None, by=None))


def versions_by(collection: Collection, by: str, terms: Iterable[NamedNode | Literal]) -> list[Version]:
    """Every version, oldest first, whose `version`, `document`, `location` or `kind` is one of the terms."""
    return _versions(collection.select_each("catalog/versions.rq", terms, by=by))


def readers_of(collection: Collection, versions: Iterable[NamedNode]) -> dict[NamedNode, set[str]]:
    """The reader that made each, and those that have since given the same text. Release 0.1.0 named none."""
    found: dict[NamedNode, set[str]] = {}
    for row in collection.select_each("catalog/readers.rq", versions):
        found.setdefault(row["version"], set()).add(row["value"].value)
    return found


def unread_revisions(
    collection: Collection, versions: Iterable[NamedNode]
) -> dict[NamedNode, UnreadRevision]:
    """Of those that are current only because their file, as it now is, could not be read."""
    rows = sorted(collection.select_each("catalog/unread.rq", versions), key=lambda row: row["cause"].value)
    return {
        row["version"]: UnreadRevision(
            row["title"].value, row["cause"].value, datetime.fromisoformat(row["since"].value)
        )
        for row in rows
    }


def text_versions(collection: Collection) -> dict[NamedNode, NamedNode]:
    """Those that are current, with their documents."""
    return {version: document for document, version in collection.select("text/current.rq")}


def source_counts(collection: Collection) -> dict[str, int]:
    """Of the current versions, by kind."""
    return {kind.value: int(count.value) for kind, count in collection.select("page/sources.rq") if kind}


def change_times(collection: Collection) -> list[datetime]:
    """When versions began and ended, in order."""
    return sorted(datetime.fromisoformat(time.value) for (time,) in collection.select("catalog/times.rq"))


class Timeline:
    """Keeps those times until the collection is revised. Between two, all questions see the same."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._known: tuple[State | None, list[datetime]] = None, []

    def times(self, state: State) -> list[datetime]:
        known = self._known
        if known[0] != state:
            known = self._known = state, change_times(self._collection)
        return known[1]

    def next_change(self, time: datetime | None, state: State) -> datetime | None:
        return time and next((each for each in self.times(state) if each > time), None)


def documents_named(collection: Collection, name: str | Path) -> list[NamedNode]:
    """The document with this IRI, or those that were read from this path, which need no longer exist."""
    for by, node in _readings(str(name)):
        found = versions_by(collection, by, [node])
        # A path that a document was renamed away from may since have been taken by another.
        found = [version for version in found if version.until is None] or found
        if found:
            return list(dict.fromkeys(version.document for version in found))
    raise NotFoundError(
        f"the collection '{collection.name}' has no document {name}; `wherefrom documents` lists them"
    )


def _readings(name: str) -> Iterator[tuple[str, NamedNode]]:
    try:
        node = NamedNode(name)
    except ValueError:
        pass  # so it can only be a path
    else:
        yield "document", node
    yield "location", NamedNode(Path(realpath(name)).as_uri())


def _versions(rows: Iterable[Row]) -> list[Version]:
    found = {
        row["version"]: Version(
            iri=row["version"],
            document=row["document"],
            kind=row["kind"].value,
            title=row["title"].value,
            sha256=text(row["sha256"]),
            media_type=text(row["mediaType"]),
            location=text(row["location"]),
            page_count=number(row["pageCount"]),
            since=datetime.fromisoformat(row["since"].value),
            until=moment(row["until"]),
        )
        for row in rows
    }
    return sorted(found.values(), key=lambda version: (version.since, version.document.value))
