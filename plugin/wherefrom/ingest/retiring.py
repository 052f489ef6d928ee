"""Finds the documents that a folder or a JSONL file no longer has. In doubt, a document stays."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyoxigraph import NamedNode

from wherefrom.catalog.versions import Version
from wherefrom.ingest.following import Follower, has_no_id
from wherefrom.ingest.places import is_file, is_gone, path_of
from wherefrom.ingest.reading import FileSet, is_jsonl
from wherefrom.model.report import Failure, Move


@dataclass(frozen=True)
class Losses:
    retired: list[NamedNode]
    kept: list[Failure]  # the folders and files that lack documents, which were not retired
    former: list[Path]  # where the folders and files that have moved were


def losses(files: FileSet, follower: Follower, moves: Sequence[Move]) -> Losses:
    troubled = {item.path for item in files.unreadable if not item.skipped}
    jsonl = {files.location_of(file): file for file in files.files if is_jsonl(file)}
    folders = {root for root in files.roots if files.follow and root.is_dir() and root not in troubled}
    if not (jsonl or folders):
        return Losses([], [], [])
    present, within = follower.accounted_for, tuple(folder.as_uri() for folder in folders)
    here = follower.places.latest_at(lambda place: place in jsonl or place.startswith(within))
    absent = [
        version
        for version in dict.fromkeys((*here, *follower.places.vanished))
        if version.until is None and version.document.value not in present
    ]
    paths = {version: path_of(version.location) for version in absent if is_file(version.location)}
    former = set(
        _former_places(folders, set(jsonl.values()), moves, list(paths.values())) if files.follow else ()
    )
    retired: list[Version] = []
    doubtful: dict[Path, list[Version]] = defaultdict(list)
    for version in absent:
        path = paths.get(version)
        if file := jsonl.get(version.location or ""):
            if files.follow or has_no_id(version.document.value, version.sha256):
                (doubtful[file] if file in troubled else retired).append(version)
        elif path and not former.isdisjoint([path, *path.parents]):
            retired.append(version)
        elif path and not folders.isdisjoint(path.parents) and is_gone(path):
            home = next(folder for folder in path.parents if not is_gone(folder))
            (doubtful[home] if _is_empty(home) else retired).append(version)
    kept = []
    for place, versions in doubtful.items():
        count = f"{len(versions):,} document(s)"
        if place in jsonl.values():
            kept.append(Failure(str(place), f"not all of it was read, so the {count} that it lacks stay"))
        elif len(versions) > 1:  # as a disk that is not mounted leaves it
            kept.append(Failure(str(place), f"it is empty, so its {count} stay; to retire them, delete it"))
        else:
            retired += versions
    return Losses(sorted((version.document for version in retired), key=str), kept, sorted(former))


def _former_places(
    folders: set[Path], jsonl: set[Path], moves: Sequence[Move], absent: Sequence[Path]
) -> Iterator[Path]:
    """A folder or JSONL file has moved if its path is gone, and half of its documents came here."""
    came: Counter[Path] = Counter()
    for move in moves:
        old, new = Path(move.old_path), Path(move.new_path)
        if new in jsonl:
            came[old] += 1
        for folder in folders.intersection(new.parents):
            within = new.relative_to(folder).parts
            if old.parts[-len(within) :] == within:
                came[old.parents[len(within) - 1]] += 1
    for place, count in came.items():
        if is_gone(place) and count >= sum(path.is_relative_to(place) for path in absent):
            yield place


def _is_empty(folder: Path) -> bool:
    try:
        return all(child.name.startswith(".") for child in folder.iterdir())
    except NotADirectoryError:
        return False
    except OSError:
        return True
