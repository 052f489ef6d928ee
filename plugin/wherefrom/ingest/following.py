"""Decides which stored document each file or line of one run is, by its path, its id or its content."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from pyoxigraph import NamedNode

from wherefrom import iris
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.parts import parts_of
from wherefrom.catalog.versions import Version, versions_by
from wherefrom.errors import InputError
from wherefrom.ingest import identity
from wherefrom.ingest.commit import latest
from wherefrom.ingest.likeness import Lookalikes, features
from wherefrom.ingest.places import Places, has_gone, is_file, path_of, shared_ending, shown
from wherefrom.ingest.reading import FileSet, is_jsonl
from wherefrom.ingest.uploads import UPLOADS, location_iri
from wherefrom.model.text import Document
from wherefrom.read import Unreadable, file_iri, read
from wherefrom.read.files import is_line

_LOADED = "this collection has it as a graph; `load` it again, or ingest a copy"


class Follower:
    def __init__(self, collection: Collection | None, files: FileSet) -> None:
        """`collection` is None where there is no store yet."""
        self._collection, self._files, self._replaces = collection, files, files.replaces
        self._finds_moves = files.follow and not files.upload
        self.places = Places(collection, "text")
        self.present: dict[str, tuple[str, str]] = {}  # the hash and path of each document that was accepted
        self.copies: set[str] = set()  # lines that are the same as another file's, and stay that file's
        self._ids: dict[Path, set[str] | None] = {}
        self._lines: dict[str, dict[str | None, NamedNode]] = {}

    def identified(self, batch: Sequence[Document]) -> list[Document]:
        """Each with the IRI of the document that it is a version of. What is refused is a failure."""
        if collection := self._collection:
            whole = self._whole_files(collection, [new for new in batch if not is_line(new.media_type)])
            batch = [*whole, *self._own_lines(collection, [new for new in batch if is_line(new.media_type)])]
        accepted = []
        for new in batch:
            if new.iri not in self.present:
                self.present[new.iri] = new.sha256, new.location
                accepted.append(new)
            elif self.present[new.iri][0] != new.sha256:
                self._refuse(new, f"the id {new.iri} has other text in {self.present[new.iri][1]}")
        return accepted

    @property
    def accounted_for(self) -> set[str]:
        """The documents that these files hold, even if one that has moved could not be read just now."""
        return self.present.keys() | {document.value for document in vars(self).get("_unedited", {}).values()}

    def _refuse(self, new: Document, cause: str) -> None:
        self._files.unreadable.append(Unreadable(self._files.path_of(new), cause))

    def _whole_files(self, collection: Collection, batch: Sequence[Document]) -> list[Document]:
        if self._replaces and batch:
            document = identity.replaced(collection, self._replaces, NamedNode(batch[0].iri))
            return [replace(batch[0], iri=document.value), *batch[1:]]
        at = identity.documents_at(collection, [NamedNode(new.iri) for new in batch])
        found = {place.value: document for place, document in at.items()}
        versions = latest(collection, [*found.values()]).values()
        current = {each.document: each.kind for each in versions if each.until is None}
        loaded = {document for document, kind in current.items() if kind != "text"}
        for path in (self._files.path_of(new) for new in batch if found[new.iri] in loaded):
            self._files.unreadable.append(Unreadable(path, _LOADED, skipped=path not in self._files.roots))
        batch = [new for new in batch if found[new.iri] not in loaded]
        if self._finds_moves and (strangers := [new for new in batch if found[new.iri] not in current]):
            found |= {new.iri: self._unedited[new.iri] for new in strangers if new.iri in self._unedited}
            found |= self._edited([new for new in strangers if new.iri not in self._unedited])
        return [replace(new, iri=found[new.iri].value) for new in batch]

    @cached_property
    def _unedited(self) -> dict[str, NamedNode]:
        """The files that have only moved. They go first, so that no lookalike takes their document."""
        by_hash: dict[str | None, list[Version]] = defaultdict(list)
        for version in self.places.vanished:
            if not is_line(version.media_type):
                by_hash[version.sha256].append(version)
        files = {file.as_uri(): file for file in self._files.files if by_hash and not is_jsonl(file)}
        known = {each.location for each in self.places.latest_at(files.__contains__) if each.until is None}
        new = [file for location, file in files.items() if location not in known]
        return _paired(
            [
                ((version.until is None, shared_ending(file, version)), file.as_uri(), version.document)
                for file in new
                for version in by_hash.get(self._files.hash_of(file), ())
            ]
        )

    @cached_property
    def _lookalikes(self) -> Lookalikes[Version] | None:
        taken = set(self._unedited.values())
        left = {
            version.iri: version
            for version in self.places.vanished
            if not (version.until or is_line(version.media_type) or version.document in taken)
        }
        if not (left and self._collection):
            return None
        return Lookalikes(
            {left[iri]: features(parts) for iri, parts in parts_of(self._collection, left).items()}
        )

    def _edited(self, strangers: Sequence[Document]) -> dict[str, NamedNode]:
        if not (strangers and self._lookalikes):
            return {}
        return _paired(
            [
                ((shared_ending(Path(new.location), version), share), new.iri, version.document)
                for new in strangers
                for share, version in self._lookalikes.of(features(new.parts))
                if version.document.value not in self.present
            ]
        )

    def _own_lines(self, collection: Collection, batch: Sequence[Document]) -> Iterator[Document]:
        """Leaves out the lines whose id is another file's."""
        stored = _latest_held(collection, [NamedNode(new.iri) for new in batch])
        for new in batch:
            place, old = location_iri(new), stored.get(NamedNode(new.iri))
            if old and old.until is None and old.location == place:
                yield new
            elif has_no_id(new.iri, new.sha256):
                yield replace(new, iri=self._unnamed_line(collection, new, old))
            elif not old or old.until or self._is_free(old):
                yield new
            elif old.sha256 == new.sha256:
                self.copies.add(new.iri)
            else:
                self._refuse(
                    new,
                    f"the id {new.iri} has other text in {shown(old.location)}; give this line another "
                    "id, or to supersede that text, ingest this file with --replaces and that path",
                )

    def _unnamed_line(self, collection: Collection, new: Document, old: Version | None) -> str:
        """It is known by its text: in this file, or in one that has gone."""
        place = location_iri(new)
        if place not in self._lines:
            here = versions_by(collection, "location", [NamedNode(place)])
            moved = self.places.vanished if self._finds_moves else ()
            self._lines[place] = {
                version.sha256: version.document
                for version in (*moved, *here)
                if version.until is None and has_no_id(version.document.value, version.sha256)
                if version.document.value not in self.present
            }
        known = self._lines[place].get(new.sha256)
        if known and known.value not in self.present:
            return known.value
        taken = old and old.until is None  # by this path's former file, which has moved
        return f"{new.iri}-{iris.digest(old.iri)[:8]}" if old and taken else new.iri

    def _is_free(self, old: Version) -> bool:
        """Whether the file that had this id has given it up."""
        if not is_line(old.media_type):
            return False
        if has_gone(old.location) or (
            self._replaces and old.location in (self._replaces, file_iri(self._replaces))
        ):
            return True
        if not is_file(old.location):
            return False
        path = path_of(old.location)
        if path not in self._ids:
            found = list(read(path))
            ids = {item.iri for item in found if isinstance(item, Document)}
            self._ids[path] = None if any(isinstance(item, Unreadable) for item in found) else ids
        held = self._ids[path]
        return held is not None and old.document.value not in held


def has_no_id(document: str, sha256: str | None) -> bool:
    """Whether it is a JSONL line that is named after its text."""
    return document.startswith(("file:", UPLOADS)) and f"#{(sha256 or '-')[:16]}" in document


def _paired(offers: list[tuple[tuple[float, float], str, NamedNode]]) -> dict[str, NamedNode]:
    """The best offers first, with no file or document twice."""
    found: dict[str, NamedNode] = {}
    taken: set[NamedNode] = set()
    for _, file, document in sorted(offers, key=lambda offer: offer[0], reverse=True):
        if file not in found and document not in taken:
            found[file] = document
            taken.add(document)
    return found


def _latest_held(collection: Collection, documents: list[NamedNode]) -> dict[NamedNode, Version]:
    """An id that a remote server cannot hold has no version. Writing its line then fails, and names it."""
    try:
        return latest(collection, documents)
    except InputError:
        half = len(documents) // 2
        parts = (documents[:half], documents[half:]) if half else ()
        return {node: version for part in parts for node, version in _latest_held(collection, part).items()}
