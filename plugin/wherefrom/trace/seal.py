"""Seals. They form a graph as git's commits do, so that processes which share a store need no lock.

A seal names the digest of what it seals, and every seal that was a head. Two that are written at once are
both heads until the next names them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from hashlib import sha256
from typing import Any

from pyoxigraph import NamedNode, Quad

from wherefrom import iris
from wherefrom.store import Row, Store
from wherefrom.store.describe import Description, describe, now
from wherefrom.store.format import STORE
from wherefrom.trace.digest import content_digest
from wherefrom.vocab import PROV, RDF, WF

SEALS = NamedNode(iris.GRAPHS + "seals")  # one chain for every collection

_PREFIX = iris.BASE + "seal:"
_TICK = timedelta(microseconds=1)


@dataclass(frozen=True)
class Heads:
    """The end of the chain, which is also the store's clock."""

    digests: tuple[str, ...]  # sorted
    time: datetime | None  # of the latest

    @classmethod
    def of(cls, store: Store) -> "Heads":
        return cls.read(store.select("seal/standing.rq", seals=SEALS, session=None, versions=None))

    @classmethod
    def read(cls, rows: Sequence[Row]) -> "Heads":
        """From the rows of seal/standing.rq."""
        times = (datetime.fromisoformat(row["time"].value) for row in rows if row["time"])
        return cls(tuple(sorted({digest_in(row["head"]) for row in rows})), max(times, default=None))

    def next_time(self) -> datetime:
        """Now, unless the clock has been set back: nothing is dated before what it follows."""
        return max(now(), self.time + _TICK) if self.time else now()


@dataclass(frozen=True)
class Seal:
    subject: NamedNode  # a session, an entry or the record of an erasure
    content: str  # the digest of that
    time: datetime
    previous: tuple[str, ...]  # the digests of the heads that it follows, sorted
    supersedes: str | None = None  # the trace's seal before a redaction

    @classmethod
    def over(
        cls,
        session: NamedNode,
        quads: Sequence[Quad],
        heads: Iterable[str],
        supersedes: str | None = None,
        *,
        time: datetime | None = None,
    ) -> "Seal":
        """The seal of a trace."""
        return cls(session, content_digest(quads), time or now(), tuple(sorted(set(heads))), supersedes)

    @classmethod
    def read(cls, found: Description, node: NamedNode) -> "Seal | None":
        """None unless what is stored still hashes to the seal's own IRI."""
        superseded = found.one(node, WF.supersedes)
        try:
            seal = cls(
                subject=NamedNode(found.one(node, WF.seals).value),
                content=found.one(node, WF.contentDigest).value,
                time=datetime.fromisoformat(found.one(node, PROV.generatedAtTime).value),
                previous=tuple(sorted(map(digest_in, found.all(node, WF.previousSeal)))),
                supersedes=digest_in(superseded) if superseded else None,
            )
        except (AttributeError, ValueError):
            return None
        return seal if seal_iri(seal.digest) == node else None

    @cached_property
    def digest(self) -> str:
        fields = self.subject.value, self.content, f"{self.time.timestamp():.6f}", self.supersedes or ""
        return sha256("\n".join([*fields, *self.previous]).encode()).hexdigest()

    def quads(self) -> list[Quad]:
        return describe(
            SEALS,
            seal_iri(self.digest),
            (RDF.type, WF.Seal),
            (WF.seals, self.subject),
            (WF.contentDigest, self.content),
            (PROV.generatedAtTime, self.time),
            (WF.previousSeal, [seal_iri(digest) for digest in self.previous]),
            (WF.supersedes, seal_iri(self.supersedes) if self.supersedes else None),
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "digest": self.digest,
            "content": self.content,
            "time": self.time.isoformat(),
            "previous": list(self.previous),
            "supersedes": self.supersedes,
        }


def seal_iri(digest: str) -> NamedNode:
    return NamedNode(_PREFIX + digest)


def digest_in(node: Any) -> str:
    return str(getattr(node, "value", node)).removeprefix(_PREFIX)


def head_quads(digests: Iterable[str]) -> list[Quad]:
    """The marks by which the next seal finds the heads without a scan."""
    return describe(SEALS, STORE, (WF.head, [seal_iri(digest) for digest in digests]))
