"""Compares documents as they were just read with their latest versions."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace

from pyoxigraph import Literal, NamedNode, Quad

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.parts import parts_of
from wherefrom.catalog.versions import Version, readers_of, versions_by
from wherefrom.ingest.commit import latest
from wherefrom.ingest.places import shown
from wherefrom.ingest.uploads import location_iri
from wherefrom.model.report import Changes, Move
from wherefrom.model.text import Document, Part
from wherefrom.vocab import WF


@dataclass(frozen=True)
class Change:
    document: NamedNode
    before: Version | None  # its latest version
    location: str
    differs: bool  # in its bytes, or in the text that is read from them

    @property
    def is_new(self) -> bool:
        return self.before is None or self.before.until is not None

    @property
    def has_moved(self) -> bool:
        return self.before is not None and self.before.location != self.location

    @property
    def needs_version(self) -> bool:
        # A moved document gets a version at its new path, so that `forget` finds it there.
        return self.is_new or self.differs or self.has_moved

    def add_to(self, report: Changes, *, replacing: bool = False) -> None:
        iri = self.document.value
        if self.before and self.has_moved:
            report.moved.append(Move(iri, shown(self.before.location), shown(self.location)))
        if self.is_new and not self.has_moved:
            report.added.append(iri)
        elif self.differs or (replacing and self.has_moved):
            report.revised.append(iri)
        elif not self.has_moved:
            report.unchanged.append(iri)


def changes_in(
    collection: Collection | None, documents: Sequence[Document], spoilt: Container[NamedNode] = ()
) -> list[Change]:
    """One for each document. The current versions of the `spoilt` are damaged beyond repair."""
    before = latest(collection, [NamedNode(new.iri) for new in documents]) if collection else {}
    pairs = [(new, before.get(NamedNode(new.iri))) for new in documents]
    same_bytes = [old.iri for new, old in pairs if old and old.sha256 == new.sha256]
    stored = parts_of(collection, same_bytes) if collection else {}
    return [
        Change(
            NamedNode(new.iri),
            old,
            location_iri(new),
            old is None or old.document in spoilt or not _reads_the_same(new, old, stored.get(old.iri)),
        )
        for new, old in pairs
    ]


def _reads_the_same(new: Document, old: Version, parts: list[Part] | None) -> bool:
    # A title that is only the file's name changes with the path.
    retitled = new.title != old.title and (new.titled or location_iri(new) == old.location)
    return not retitled and parts == [replace(part, continued=False) for part in new.parts]


def note_rereading(collection: Collection, readers: Mapping[NamedNode, str]) -> None:
    """Records that a later reader gave the same text for each version, so that none is listed as outdated."""
    known, graph = readers_of(collection, readers), collection.graphs.provenance
    if new := {
        version: reader for version, reader in readers.items() if reader not in known.get(version, ())
    }:
        with collection.store.exclusive():  # or this could outlive an erasure
            versions = (version.iri for version in versions_by(collection, "version", new))
            collection.store.add([Quad(each, WF.rereadBy, Literal(new[each]), graph) for each in versions])
        collection.store.flush()
