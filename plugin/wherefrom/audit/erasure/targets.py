"""Finds what a name given to `forget` stands for."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import Version, documents_named, versions_by
from wherefrom.errors import NotFoundError, StoreError, UsageError
from wherefrom.ingest.places import Places
from wherefrom.ingest.reading import is_jsonl
from wherefrom.ingest.uploads import UPLOADS
from wherefrom.model.text import Document
from wherefrom.read import read
from wherefrom.read.files import absolute, discover, file_iri, is_line

_UPLOAD = re.compile(re.escape(UPLOADS) + r"([\w.~-]|%[0-9A-F]{2})+", re.ASCII)


@dataclass(frozen=True)
class Target:
    """What one collection holds of the documents."""

    collection: Collection
    documents: frozenset[NamedNode]
    committed: tuple[Version, ...]
    unlisted: frozenset[NamedNode]  # versions that a killed `ingest` or `forget` left
    failures: frozenset[NamedNode]

    @property
    def versions(self) -> frozenset[NamedNode]:
        return self.unlisted | {version.iri for version in self.committed}


def targets_named(collections: Sequence[Collection], names: Sequence[str]) -> list[Target]:
    """One for each collection that holds anything of them."""
    found: dict[str, Target] = {}
    for target in (target for name in names for target in _targets_of(collections, name)):
        known = found.get(target.collection.name, target)
        found[target.collection.name] = Target(
            target.collection,
            known.documents | target.documents,
            tuple(dict.fromkeys((*known.committed, *target.committed))),
            known.unlisted | target.unlisted,
            known.failures | target.failures,
        )
    return list(found.values())


def _targets_of(collections: Sequence[Collection], name: str) -> list[Target]:
    """A document that any collection knows by this IRI, path or folder is looked for in all of them."""
    if not name.strip():
        raise UsageError("the name to forget is empty; for the current folder, give '.'")
    location = NamedNode(name if _UPLOAD.fullmatch(name) else file_iri(name))
    lines = _lines_in(Path(name))
    readings = {name, location.value}
    within = _within(name)
    documents: set[NamedNode] = set()
    for collection in collections:
        with suppress(NotFoundError):
            documents.update(documents_named(collection, name))
        # Also the lines that a JSONL file no longer has.
        documents.update(
            each.document
            for each in versions_by(collection, "location", [location])
            if is_line(each.media_type)
        )
        # And those that it shares with the file that they were first read from.
        shared = versions_by(collection, "document", {NamedNode(document) for document, _ in lines})
        documents.update(each.document for each in shared if (each.document.value, each.sha256) in lines)
        documents.update(each.document for each in Places(collection).latest_at(within))
        for row in collection.select("forget/versions.rq"):
            known_as = row["location"] or NamedNode(row["document"].value.partition("#")[0])
            if readings & {row["document"].value, known_as.value} or within(known_as.value):
                documents.add(row["document"])
    found = [_target(collection, documents, readings, within) for collection in collections]
    found = [target for target in found if target.versions or target.failures]
    if not found:
        where = f"the collection '{collections[0].name}'" if len(collections) == 1 else "the store"
        raise NotFoundError(f"{where} has no document {name}; `wherefrom documents` lists them")
    return found


def _lines_in(path: Path) -> set[tuple[str, str]]:
    found = read(path) if is_jsonl(path) else ()
    return {(line.iri, line.sha256) for line in found if isinstance(line, Document)}


def _within(name: str) -> Callable[[str], bool]:
    """Tells whether a location is under the folder `name`, which need no longer exist."""
    path = Path(name)
    folder = absolute(path)
    # "typo/.." resolves to the current folder, and "$UNSET/" is the root.
    if folder == folder.parent or (path.name == ".." and not path.is_dir()):
        return lambda _: False
    # A file that a link in the folder leads to is stored under its real path.
    linked = {file.as_uri() for file in discover([folder]) if isinstance(file, Path)} - {folder.as_uri()}
    prefix = folder.as_uri() + "/"
    return lambda location: location.startswith(prefix) or location in linked


def _target(
    collection: Collection, documents: set[NamedNode], readings: set[str], within: Callable[[str], bool]
) -> Target:
    unlisted = [row for row in collection.select("forget/versions.rq") if row["document"] in documents]
    for row in unlisted:
        if row["job"] and collection.store.is_running(row["job"].value):
            raise StoreError(f"{row['document'].value} is being written just now; let that finish first")
    committed = versions_by(collection, "document", documents)
    names = {document.value for document in documents}
    # A JSONL file's failures are its other lines', unless the whole file goes.
    places = readings | names | {version.location for version in committed if not is_line(version.media_type)}
    failures = (
        row["failure"]
        for row in collection.select("ingest/failed-files.rq")
        if row["location"].value in places
        or within(row["location"].value)
        or not names.isdisjoint(row["cause"].value.split())
    )
    return Target(
        collection,
        frozenset({row["document"] for row in unlisted} | {version.document for version in committed}),
        tuple(committed),
        frozenset(row["version"] for row in unlisted),
        frozenset(failures),
    )
