"""Reads seals back, and checks that they hold together and that a trace matches its own."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from pyoxigraph import NamedNode, Quad

from wherefrom.audit.problems import Problem
from wherefrom.errors import UsageError
from wherefrom.iris import TraceIris
from wherefrom.model.trace import REDACTED
from wherefrom.store import Store
from wherefrom.store.describe import Description
from wherefrom.store.format import STORE
from wherefrom.trace.digest import canonical, content_digest, original_digest
from wherefrom.trace.entries import Entry, ErasureRecord, is_entry, is_erasure
from wherefrom.trace.seal import SEALS, Seal, digest_in, seal_iri
from wherefrom.vocab import PROV, TG, WF

_HEAD = re.compile(r"[0-9a-f]{64}(\+[0-9a-f]{64})*")


class SealChain:
    """Every seal of the store, or those of one session."""

    def __init__(self, store: Store, session: NamedNode | None = None) -> None:
        found = Description(store.statements("seal/chain.rq", seals=SEALS, session=session))
        self.marked = {digest_in(node) for node in found.all(STORE, WF.head)}
        self.seals: dict[str, Seal] = {}
        self.altered: dict[str, str] = {}  # with what each seems to be for
        self.entries: dict[NamedNode, Entry] = {}
        self.erasures: dict[NamedNode, ErasureRecord] = {}
        self._spoilt: set[NamedNode] = set()  # entries and records of erasures
        for node, said in found.nodes.items():
            if node == STORE and said.keys() == {WF.head}:
                continue
            item = _read(found, node)
            statements = {(name, canonical(value)) for name, values in said.items() for value in values}
            match item if item and statements == set(map(_statement, item.quads())) else None:
                case Seal() as seal:
                    self.seals[seal.digest] = seal
                case Entry() as entry:
                    self.entries[node] = entry
                case ErasureRecord() as record:
                    self.erasures[node] = record
                case None if is_entry(node) or is_erasure(node):
                    self._spoilt.add(node)
                case None:
                    named = isinstance(node, NamedNode) and getattr(found.one(node, WF.seals), "value", None)
                    self.altered[digest_in(node)] = named or "a trace"

    @property
    def sessions(self) -> set[NamedNode]:
        subjects = {seal.subject for seal in self.seals.values()}
        return {node for node in subjects if not (is_entry(node) or is_erasure(node))}

    @property
    def heads(self) -> list[str]:
        return sorted(
            self.seals.keys() - {digest for seal in self.seals.values() for digest in seal.previous}
        )

    @property
    def head(self) -> str | None:
        """Seals that were made at the same moment leave several heads, until the next is made."""
        return "+".join(self.heads) or None

    def problems(self) -> Iterator[Problem]:
        for digest, session in self.altered.items():
            yield Problem(f"seal {digest}", f"the seal of {session} was altered")
        known = self.seals.keys() | self.altered.keys()
        for seal in self.seals.values():
            for digest in {*seal.previous, seal.supersedes or seal.digest} - known:
                yield Problem(f"seal {digest}", f"was removed; it came before that of {seal.subject.value}")
        for digest in self.marked - known:
            yield Problem(f"seal {digest}", "was removed; it was the last")
        if not self.altered and self.marked <= known:
            for digest in set(self.heads) - self.marked:
                subject = self.seals[digest].subject.value
                yield Problem(f"seal {digest}", f"what followed the seal of {subject} was removed")
        yield from self._entry_problems()

    def _entry_problems(self) -> Iterator[Problem]:
        """An entry goes only by an erasure that is on record."""
        yield from (Problem(node.value, "was altered") for node in self._spoilt)
        sealed = {seal.subject: seal.content for seal in self.seals.values()}
        erased = {entry for record in self.erasures.values() for entry in record.entries}
        there = self.entries.keys() | self.erasures.keys()
        for node in sealed.keys() - self.sessions - there - erased - self._spoilt:
            yield Problem(node.value, "was removed, and no erasure is on record for it")
        for node in there - sealed.keys():
            yield Problem(node.value, "its seal was altered or removed")
        for node, record in self.erasures.items():
            if sealed.get(node, record.digest) != record.digest:
                yield Problem(node.value, "the record of this erasure was altered")

    def lacks(self, head: str) -> Iterator[Problem]:
        """A seal's digest covers its ancestors', so it is enough that this one is there and whole."""
        for digest in set(head.split("+")) - self.seals.keys():
            yield Problem(
                f"seal {digest}", "is not in this store: the history up to it was rewritten or cut short"
            )

    def history(self) -> list[Seal]:
        """Of one session: its first seal, then that of each redaction. Empty unless they form one line."""
        following = {seal.supersedes: seal for seal in self.seals.values()}
        line: list[Seal] = []
        while seal := following.get(line[-1].digest if line else None):
            line.append(seal)
        return line if len(line) == len(self.seals) and not self.altered else []

    def mismatch(self, quads: Sequence[Quad]) -> str | None:
        """Of one session: how its quads fail its seals, if they do."""
        if not self.seals and not self.altered:
            ended = any(quad.predicate in (WF.status, PROV.endedAtTime, WF.cites) for quad in quads)
            return "it has ended, but its seal was removed" if ended else None
        history = self.history()
        if not history:
            return "its seal was altered, removed or doubled"
        if not quads:
            return "the trace was removed"
        if content_digest(quads) != history[-1].content:
            return "the trace was altered after it was sealed"
        if len(history) > 1 and original_digest(quads) != history[0].content:
            return "it was sealed again as a redaction, but says what it did not say at first"
        if len(history) > 1 and not _owns_up(history[0].subject, quads):
            return "it was sealed again as a redaction, but is not marked for what it lost"
        return None


def seal_of(store: Store, iris: TraceIris) -> Seal | None:
    """The trace's latest seal. It says nothing of whether the trace still matches: `verify_trace` does."""
    return next(reversed(SealChain(store, iris.session).history()), None)


def checked_head(head: str) -> str:
    head = head.strip().lower().removeprefix(seal_iri("").value)
    if not _HEAD.fullmatch(head):
        raise UsageError("that is not a head digest; give all of one that `wherefrom verify` printed")
    return head


def _owns_up(session: NamedNode, quads: Sequence[Quad]) -> bool:
    """Whether it is marked as redacted, or as trimmed with its question, answer and evidence untouched."""
    found, iris = Description(quads), TraceIris.parse(session)
    if found.one(session, WF.redactedAtTime):
        return True
    said = found.text(session, TG.query), found.text(iris.answer_text, TG.content)
    citations = (quad.object for quad in quads if quad.predicate == WF.citation)
    erased = any(isinstance(node, NamedNode) and found.one(node, WF.redactedAtTime) for node in citations)
    return bool(found.one(session, WF.trimmedAtTime)) and not erased and REDACTED not in str(said)


def _read(found: Description, node: Any) -> Seal | Entry | ErasureRecord | None:
    if is_entry(node):
        return Entry.read(node, found.one(node, WF.entryFor), found.one(node, WF.salt))
    if is_erasure(node):
        return ErasureRecord.read(found, node)
    return Seal.read(found, node) if isinstance(node, NamedNode) else None


def _statement(quad: Quad) -> tuple[NamedNode, str]:
    return quad.predicate, canonical(quad.object)
