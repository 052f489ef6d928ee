"""Compares a replay with the trace that it repeats, and ties each difference to its cause."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pyoxigraph import NamedNode, Triple

from wherefrom.audit.context import NONE
from wherefrom.audit.staleness import UNKNOWN, Staleness, succession
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import Version, change_times, versions_by
from wherefrom.model.edges import Edge, Evidence
from wherefrom.model.trace import REDACTED_NODE, Trace, terms
from wherefrom.store import Store
from wherefrom.store.describe import Description
from wherefrom.trace.digest import CITATIONS
from wherefrom.trace.read import quads_of
from wherefrom.vocab import TG, WF

DOCUMENTS, METHOD, BOTH = "documents", "method", "both"

_READ_AGAIN = "read again"


@dataclass(frozen=True)
class DocumentChange:
    document: str
    title: str
    change: str  # "added", "revised", "withdrawn", "moved", or "read again" from the same bytes
    time: datetime

    def __str__(self) -> str:
        return f"{self.title} was {self.change} on {self.time.astimezone():%Y-%m-%d %H:%M:%S}"

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"time": self.time.isoformat()}


@dataclass(frozen=True)
class EdgeChange:
    edge: Edge
    cause: str
    document: DocumentChange | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "labels": list(self.edge.labels),
            "terms": terms(self.edge.triple),
            "quotes": list(self.edge.quotes),
            "cause": self.cause,
            "document": self.document.to_json() if self.document else None,
        }


@dataclass(frozen=True)
class Comparison:
    old: Trace
    new: Trace
    answer_changed: bool
    removed: tuple[EdgeChange, ...]
    added: tuple[EdgeChange, ...]
    kept: tuple[Edge, ...]
    reworded: tuple[EdgeChange, ...]  # those of the kept whose context has changed
    methods: tuple[str, ...]  # how the two were answered differently
    collection_changed: bool  # whether any document came or went between the two
    recounted: tuple[
        DocumentChange, ...
    ] = ()  # graphs that only one of the two queries read, if the results differ

    @property
    def status_changed(self) -> bool:
        return self.old.status != self.new.status

    @property
    def changed(self) -> bool:
        return self.answer_changed or self.status_changed

    @property
    def documents(self) -> list[DocumentChange]:
        changes = (change.document for change in (*self.removed, *self.added, *self.reworded))
        return list(dict.fromkeys(change for change in (*changes, *self.recounted) if change))

    @property
    def settings(self) -> tuple[str, ...]:
        lost = "the old trace is redacted, so its erased parts and any limit to an erased document are lost"
        return (lost, *self.methods) if self.old.redacted else self.methods

    @property
    def cause(self) -> str | None:
        return self._verdict()[0]

    @property
    def explanation(self) -> str | None:
        return self._verdict()[1]

    def _verdict(self) -> tuple[str | None, str | None]:
        if not self.changed:
            return None, None
        kinds = {change.change for change in self.documents}
        method = bool(self.methods) or _READ_AGAIN in kinds
        erased = any(change.edge.triple.subject == REDACTED_NODE for change in (*self.removed, *self.added))
        if kinds - {_READ_AGAIN} or erased:
            if method:
                return BOTH, "A document that it draws on has changed, and so has the method."
            return DOCUMENTS, "A document that it draws on has changed. The method is the same."
        if method:
            return METHOD, "The method has changed. The documents that it draws on say what they said."
        if self.collection_changed:
            return (
                DOCUMENTS,
                "Other documents have changed, and with them what comes first. The method is the same.",
            )
        return (
            UNKNOWN,
            "No document or setting has changed: a language model or an attached endpoint may have.",
        )

    def to_json(self) -> dict[str, Any]:
        """The new trace as `ask --json` gives it, with the comparison beside it."""
        return self.new.to_json() | {
            "replay_of": self.old.session,
            "old_answer": self.old.answer,
            "old_status": self.old.status,
            "answer_changed": self.answer_changed,
            "status_changed": self.status_changed,
            "cause": self.cause,
            "explanation": self.explanation,
            "removed": [change.to_json() for change in self.removed],
            "added": [change.to_json() for change in self.added],
            "kept": len(self.kept),
            "reworded": [change.to_json() for change in self.reworded],
            "document_changes": [change.to_json() for change in self.documents],
            "setting_changes": list(self.settings),
        }


@dataclass(frozen=True)
class Replays:
    """What came of asking every past question again."""

    asked: int
    changed: tuple[Comparison, ...]
    erased: tuple[str, ...]  # sessions whose question cannot be asked again
    failed: tuple[tuple[str, str], ...]  # sessions, each with the cause


def edge_key(edge: Edge) -> object:
    """An edge has changed if its quote or a label has, although its triple may be the same."""
    return str(edge.triple), edge.labels, tuple(sorted(edge.quotes))


def answer_key(trace: Trace) -> object:
    """Its citations may be numbered otherwise."""
    return tuple(CITATIONS.sub(" ", trace.answer).split()), tuple(sorted(trace.values))


def compare(store: Store, old: Trace, new: Trace) -> Comparison:
    """Judged by the versions that were current when each was asked, so it reads the same on any later day."""
    then, now = (Description(quads_of(store, trace.iris)) for trace in (old, new))
    before, after = _edges(old, then), _edges(new, now)
    collection = Collection(store, old.collection)
    documents = {item.document for edge in (*before.values(), *after.values()) for item in edge.evidence}
    in_both = {edge.triple for edge in before.values()} & {edge.triple for edge in after.values()}
    history = _History(collection, documents, old.drawn_at, new.drawn_at, in_both)
    answers = {
        found.text(trace.iris.answer_text, WF.erasedAs) or answer_key(trace)
        for trace, found in ((old, then), (new, now))
    }
    return Comparison(
        old,
        new,
        answer_changed=len(answers) > 1,
        removed=tuple(
            history.explain(edge, removed=True) for key, edge in before.items() if key not in after
        ),
        added=tuple(history.explain(edge, removed=False) for key, edge in after.items() if key not in before),
        kept=tuple(edge for key, edge in after.items() if key in before),
        reworded=tuple(
            change for key, edge in before.items() if key in after and (change := history.rewording(edge))
        ),
        methods=tuple(_method_changes(_method(old, then), _method(new, now))),
        collection_changed=any(old.drawn_at < time <= new.drawn_at for time in change_times(collection)),
        recounted=tuple(_recounted(collection, old, new)),
    )


def _recounted(collection: Collection, old: Trace, new: Trace) -> Iterator[DocumentChange]:
    """A count can change although its witnesses are the same."""
    if not (old.computation and new.computation) or old.computation.table == new.computation.table:
        return
    before, after = (
        {
            each.document: each
            for each in versions_by(collection, "version", set(one.versions) - set(other.versions))
        }
        for one, other in ((old.computation, new.computation), (new.computation, old.computation))
    )
    for document, now in after.items():
        change = succession(before[document], now) if document in before else "added"
        yield DocumentChange(document.value, now.title, change, now.since)
    for document, was in before.items():
        if document not in after and was.until:
            yield DocumentChange(document.value, was.title, "withdrawn", was.until)


class _History:
    def __init__(
        self,
        collection: Collection,
        documents: set[NamedNode],
        then: datetime,
        now: datetime,
        in_both: set[Triple],
    ) -> None:
        self._collection, self._then, self._now, self._in_both = collection, then, now, in_both
        self._versions = versions_by(collection, "document", documents)
        self._staleness = Staleness(collection.store)

    def explain(self, edge: Edge, *, removed: bool) -> EdgeChange:
        """Why only one of the two traces has this edge."""
        if edge.triple.subject == REDACTED_NODE:
            return EdgeChange(edge, "its document was erased")
        changes = [self._change(edge, item, removed) for item in edge.evidence]
        if changes and changes[0] and (all(changes) or edge.triple in self._in_both):
            return EdgeChange(edge, str(changes[0]), changes[0])
        if any(item.node is None and item.version != REDACTED_NODE for item in edge.evidence):
            return EdgeChange(edge, "the endpoint has changed, or other evidence came before it")
        if removed:
            return EdgeChange(edge, "its source still states it, but other edges were selected this time")
        return EdgeChange(edge, "its source already stated it, but other edges were selected last time")

    def rewording(self, edge: Edge) -> EdgeChange | None:
        """Of an edge that both traces have, as the older one has it."""
        for item in edge.evidence:
            old, new = self._at(item.document, self._then), self._at(item.document, self._now)
            if old and new and old != new:
                fate = self._staleness.fate(self._collection, new, edge, item)
                if fate.change not in (NONE, UNKNOWN):
                    change = DocumentChange(new.document.value, new.title, succession(old, new), new.since)
                    return EdgeChange(edge, f"{change}, and {fate.says}", change)
        return None

    def _change(self, edge: Edge, item: Evidence, removed: bool) -> DocumentChange | None:
        """None if the document stated the edge, in the same context, at both times."""
        old, new = self._at(item.document, self._then), self._at(item.document, self._now)
        other = new if removed else old
        relabelled = item.quote is None and edge.triple in self._in_both
        if old == new or (
            other
            and not relabelled
            and self._staleness.fate(self._collection, other, edge, item).change in (NONE, UNKNOWN)
        ):
            return None
        if new:
            return DocumentChange(
                new.document.value, new.title, succession(old, new) if old else "added", new.since
            )
        assert old and old.until
        return DocumentChange(old.document.value, old.title, "withdrawn", old.until)

    def _at(self, document: NamedNode, time: datetime) -> Version | None:
        return next(
            (each for each in self._versions if each.document == document and each.current_at(time)), None
        )


def _edges(trace: Trace, found: Description) -> dict[object, Edge]:
    """Every edge has a key of its own, even those that an erasure has made alike."""
    edges: dict[object, Edge] = {}
    seen: Counter[object] = Counter()
    for index, chosen in enumerate(trace.edges):
        key = found.text(trace.iris.edge(index), WF.erasedAs) or edge_key(chosen.edge)
        seen[key] += 1
        edges[key, seen[key]] = chosen.edge
    return edges


def _method(trace: Trace, found: Description) -> dict[str, object]:
    """A stage that had nothing to work on did not run."""
    prompts = {f"prompt {call.prompt_id}": call.prompt_hash[:12] for call in trace.calls}
    models = {method.kind: f"{method.model} (sha256 {method.digest[:12]})" for method in trace.methods}
    return {
        "release of wherefrom": found.text(trace.iris.session, TG.componentVersion),
        "embedder": trace.embedder,
        "selector": trace.candidates and trace.selection and trace.selection.work.method,
        "answerer": trace.edges and trace.synthesis and trace.synthesis.work.method,
        "model": trace.usage.get("model"),
        **prompts,
        **{f"{kind} model": name for kind, name in models.items()},
        "scoring": trace.candidates and ("by models" if models else "by rules"),
    }


def _method_changes(before: dict[str, object], after: dict[str, object]) -> Iterator[str]:
    for name, was in before.items():
        if was and after.get(name) and was != after[name]:
            yield f"the {name} was {was}, and is now {after[name]}"
