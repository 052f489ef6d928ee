"""What the chain seals besides traces: versions, their retirement, a model's extractions, and erasures.

A version's IRI is a hash of its path and content, so it would confirm a guess at an erased file. Its seal
therefore names an entry, which holds that IRI and a salt, and which `forget` deletes.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any
from uuid import uuid4

from pyoxigraph import NamedNode, Quad

from wherefrom import iris
from wherefrom.store import Store
from wherefrom.store.describe import Description, describe
from wherefrom.trace.digest import new_salt
from wherefrom.trace.seal import SEALS
from wherefrom.vocab import PROV, RDF, WF

VERSION, RETIREMENT, EXTRACTION = "version", "retirement", "extraction"

_ENTRIES, _ERASURES = iris.BASE + "entry:", iris.BASE + "erasure:"
_COUNTS = {
    "documents": WF.erasedDocumentCount,
    "versions": WF.erasedVersionCount,
    "edges": WF.erasedEdgeCount,
    "traces": WF.redactedTraceCount,
}


def is_entry(node: Any) -> bool:
    return isinstance(node, NamedNode) and node.value.startswith(_ENTRIES)


def is_erasure(node: Any) -> bool:
    return isinstance(node, NamedNode) and node.value.startswith(_ERASURES)


@dataclass(frozen=True)
class Entry:
    kind: str
    about: NamedNode  # a version, or the subgraph that a model extracted
    salt: str

    @classmethod
    def new(cls, kind: str, about: NamedNode) -> "Entry":
        return cls(kind, about, new_salt())

    @classmethod
    def read(cls, node: NamedNode, about: Any, salt: Any) -> "Entry | None":
        """None unless what is stored still hashes to the entry's own IRI."""
        kind = node.value.removeprefix(_ENTRIES).partition(":")[0]
        entry = cls(kind, about, getattr(salt, "value", ""))
        return entry if entry.iri == node else None

    @property
    def iri(self) -> NamedNode:
        return iris.minted(f"entry:{self.kind}", self.about, self.salt)

    def salted(self, digest: str) -> str:
        return sha256((self.salt + digest).encode()).hexdigest()

    def quads(self) -> list[Quad]:
        return describe(SEALS, self.iri, (WF.entryFor, self.about), (WF.salt, self.salt))


@dataclass(frozen=True)
class SealedEntry:
    entry: Entry
    content: str
    time: datetime

    def matches(self, digest: str) -> bool:
        return self.entry.salted(digest) == self.content


def sealed_entries(
    store: Store, nodes: Iterable[NamedNode]
) -> dict[tuple[str, NamedNode], list[SealedEntry]]:
    """By kind and node. An entry or a seal that was altered is left out: the chain's own check names it."""
    found: dict[tuple[str, NamedNode], list[SealedEntry]] = {}
    for row in store.select_each("seal/entries.rq", nodes, seals=SEALS):
        try:
            time = datetime.fromisoformat(row["time"].value)
        except ValueError:
            continue
        if entry := Entry.read(row["entry"], row["about"], row["salt"]):
            sealed = SealedEntry(entry, row["content"].value, time)
            found.setdefault((entry.kind, entry.about), []).append(sealed)
    return found


@dataclass(frozen=True)
class ErasureRecord:
    """That `forget` ran, and how much it took. It says nothing of what."""

    iri: NamedNode
    time: datetime
    documents: int
    versions: int
    edges: int
    traces: int
    entries: tuple[NamedNode, ...]  # that it deleted, sorted

    @classmethod
    def new(cls, time: datetime, entries: Iterable[NamedNode], **counts: int) -> "ErasureRecord":
        return cls(
            NamedNode(f"{_ERASURES}{uuid4()}"), time, entries=tuple(sorted(entries, key=str)), **counts
        )

    @classmethod
    def read(cls, found: Description, node: NamedNode) -> "ErasureRecord | None":
        try:
            time = datetime.fromisoformat(found.one(node, PROV.endedAtTime).value)
            counts = {name: int(found.one(node, term).value) for name, term in _COUNTS.items()}
            entries = tuple(
                NamedNode(_ENTRIES + name) for name in found.one(node, WF.erasedEntries).value.split()
            )
        except (AttributeError, ValueError):
            return None
        return cls(node, time, entries=entries, **counts)

    @property
    def digest(self) -> str:
        fields = f"{self.time.timestamp():.6f}", *(getattr(self, name) for name in _COUNTS), *self.entries
        return sha256("\n".join(map(str, fields)).encode()).hexdigest()

    def quads(self) -> list[Quad]:
        return describe(
            SEALS,
            self.iri,
            # As one value, so that a server takes the record and its seal in one request.
            (WF.erasedEntries, " ".join(entry.value.removeprefix(_ENTRIES) for entry in self.entries)),
            (PROV.endedAtTime, self.time),
            *((term, getattr(self, name)) for name, term in _COUNTS.items()),
            (RDF.type, WF.Erasure),
        )

    def to_json(self) -> dict[str, Any]:
        counts = {name: getattr(self, name) for name in _COUNTS}
        return {"iri": self.iri.value, "time": self.time.isoformat(), **counts}


def erasure_records(store: Store) -> list[ErasureRecord]:
    """Oldest first. `verify` checks them against their seals."""
    quads = store.quads("seal/erasures.rq", seals=SEALS)
    found, nodes = Description(quads), {quad.subject for quad in quads}
    records = (ErasureRecord.read(found, node) for node in nodes if isinstance(node, NamedNode))
    return sorted(filter(None, records), key=lambda record: record.time)


def last_erasure(store: Store) -> str | None:
    rows = store.select("seal/last-erasure.rq", seals=SEALS)
    return str(rows[0]["erasure"].value) if rows else None
