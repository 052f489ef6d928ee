"""Compares a replay with the trace that it repeats, and ties each difference to its document."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pyoxigraph import NamedNode, Triple

from wherefrom.audit.staleness import Staleness
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import Version, versions_by
from wherefrom.model.edges import Edge, Evidence
from wherefrom.model.trace import REDACTED_NODE, Trace, terms
from wherefrom.store import Store


@dataclass(frozen=True)
class DocumentChange:
    document: str
    title: str
    change: str  # "added", "revised" or "withdrawn"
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
    removed: tuple[EdgeChange, ...]
    added: tuple[EdgeChange, ...]
    kept: tuple[Edge, ...]
    settings: tuple[str, ...]  # how the two were asked differently, which may explain a change too

    @property
    def answer_changed(self) -> bool:
        return self.old.answer != self.new.answer

    @property
    def documents(self) -> list[DocumentChange]:
        changes = (change.document for change in (*self.removed, *self.added))
        return list(dict.fromkeys(change for change in changes if change))

    def to_json(self) -> dict[str, Any]:
        """The new trace as `ask --json` gives it, with the comparison beside it."""
        return self.new.to_json() | {
            "replay_of": self.old.session,
            "old_answer": self.old.answer,
            "answer_changed": self.answer_changed,
            "removed": [change.to_json() for change in self.removed],
            "added": [change.to_json() for change in self.added],
            "kept": len(self.kept),
            "document_changes": [change.to_json() for change in self.documents],
            "setting_changes": list(self.settings),
        }


def compare(store: Store, old: Trace, new: Trace) -> Comparison:
    """Judged by the versions that were current when each was asked, so it reads the same on any later day."""
    before, after = _edges(old), _edges(new)
    documents = {item.document for edge in (*before.values(), *after.values()) for item in edge.evidence}
    in_both = {edge.triple for edge in before.values()} & {edge.triple for edge in after.values()}
    history = _History(Collection(store, old.collection), documents, old.drawn_at, new.drawn_at, in_both)
    removed = (history.explain(edge, removed=True) for key, edge in before.items() if key not in after)
    added = (history.explain(edge, removed=False) for key, edge in after.items() if key not in before)
    kept = (edge for key, edge in after.items() if key in before)
    return Comparison(old, new, tuple(removed), tuple(added), tuple(kept), _setting_changes(old, new))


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
        if any(item.node is None for item in edge.evidence):
            return EdgeChange(edge, "the endpoint has changed, or other evidence came before it")
        if removed:
            return EdgeChange(edge, "its source still states it, but other edges were selected this time")
        return EdgeChange(edge, "its source already stated it, but other edges were selected last time")

    def _change(self, edge: Edge, item: Evidence, removed: bool) -> DocumentChange | None:
        """None if the document stated the edge at both times."""
        old, new = self._at(item.document, self._then), self._at(item.document, self._now)
        other = new if removed else old
        relabelled = item.quote is None and edge.triple in self._in_both
        if old == new or (
            other and not relabelled and self._staleness.states(self._collection, other, edge, item)
        ):
            return None
        if new:
            return DocumentChange(new.document.value, new.title, "revised" if old else "added", new.since)
        assert old and old.until
        return DocumentChange(old.document.value, old.title, "withdrawn", old.until)

    def _at(self, document: NamedNode, time: datetime) -> Version | None:
        return next(
            (each for each in self._versions if each.document == document and each.current_at(time)), None
        )


def _edges(trace: Trace) -> dict[object, Edge]:
    """An edge has changed if its quote or a label has, although its triple may be the same."""
    return {
        (edge.triple, edge.labels, frozenset(edge.quotes)): edge
        for edge in (each.edge for each in trace.edges)
    }


def _setting_changes(old: Trace, new: Trace) -> tuple[str, ...]:
    def settings(trace: Trace) -> dict[str, object]:
        """A stage that had nothing to work on did not run."""
        return {
            "embedder": trace.embedder,
            "selector": trace.candidates and trace.selection and trace.selection.work.method,
            "answerer": trace.edges and trace.synthesis and trace.synthesis.work.method,
            "model": trace.usage.get("model"),
        }

    before, after = settings(old), settings(new)
    redacted = (
        "the old trace is redacted, so its erased parts and any limit to an erased document are lost",
    )
    return (redacted if old.redacted else ()) + tuple(
        f"the {name} was {before[name]}, and is now {after[name]}"
        for name in before
        if before[name] and after[name] and before[name] != after[name]
    )
