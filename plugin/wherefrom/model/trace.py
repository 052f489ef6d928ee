"""A stored trace, as it is read back."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pyoxigraph import NamedNode, Triple

from wherefrom.errors import WherefromError
from wherefrom.iris import TraceIris
from wherefrom.model.calls import Method, ModelCall, total
from wherefrom.model.edges import Answer, Evidence, Question, Selected, Selection
from wherefrom.model.plan import Computation
from wherefrom.model.terms import written

ANSWERED, UNCERTAIN, NO_EVIDENCE = "answered", "uncertain", "no-evidence"
FAILED, INTERRUPTED, RUNNING = "failed", "interrupted", "running"

REDACTED = "[redacted]"  # stands for text that `forget` erased
REDACTED_NODE = NamedNode("urn:wherefrom:redacted")  # what an erased term, version or document reads as


@dataclass(frozen=True)
class Error:
    type: str
    message: str


@dataclass(frozen=True)
class TracedCandidate:
    iri: NamedNode
    rank: int  # from 1
    score: float
    triple: Triple | None  # None once redacted
    label: str
    versions: tuple[NamedNode, ...]
    position: int | None  # its number among the selected edges, if it is one


@dataclass(frozen=True)
class Trace:
    """A step that was not reached is None."""

    iris: TraceIris
    question: Question
    collection: str
    explain_collection: str
    status: str
    started: datetime
    ended: datetime | None
    embedder: str | None
    error: Error | None
    replay_of: NamedNode | None
    candidates: tuple[TracedCandidate, ...] | None
    ranking: tuple[str, ...]
    selection: Selection | None
    synthesis: Answer | None
    failed_calls: tuple[ModelCall, ...] = ()  # of a step that did not end
    redacted: datetime | None = None
    methods: tuple[Method, ...] = ()  # the models that ran on the asker's machine, of every step

    @property
    def session(self) -> str:
        return self.iris.session.value

    @property
    def drawn_at(self) -> datetime:
        """The time whose versions it answered from."""
        return min(self.question.as_of or self.started, self.started)

    @property
    def answer(self) -> str:
        return self.synthesis.text if self.synthesis else ""

    @property
    def values(self) -> tuple[str, ...]:
        return self.synthesis.values if self.synthesis else ()

    @property
    def confidence(self) -> float | None:
        return self.selection.confidence if self.selection else None

    @property
    def why(self) -> str | None:
        return self.selection.why if self.selection else None

    @property
    def computation(self) -> Computation | None:
        return self.selection.computation if self.selection else None

    @property
    def table(self) -> dict[str, Any] | None:
        return self.computation.table.to_json() if self.computation and self.computation.table else None

    @property
    def query(self) -> str | None:
        return self.computation.query if self.computation else None

    @property
    def reading(self) -> str | None:
        return self.computation.reading if self.computation else None

    @property
    def complete(self) -> bool | None:
        return self.synthesis.complete if self.synthesis else None

    @property
    def edges(self) -> tuple[Selected, ...]:
        return self.selection.edges if self.selection else ()

    @property
    def sources(self) -> list[dict[str, str]]:
        titles = {item.document: item.title for chosen in self.edges for item in chosen.edge.evidence}
        titles.pop(REDACTED_NODE, None)
        return [{"uri": document.value, "title": title} for document, title in titles.items()]

    @property
    def calls(self) -> tuple[ModelCall, ...]:
        works = [step.work for step in (self.selection, self.synthesis) if step]
        return (*(call for work in works for call in work.calls), *self.failed_calls)

    @property
    def usage(self) -> dict[str, Any]:
        """`model`, `in_token` and `out_token`, each only where it is known."""
        usage = {
            "model": next((call.model for call in reversed(self.calls) if call.model), None),
            "in_token": total(call.in_token for call in self.calls),
            "out_token": total(call.out_token for call in self.calls),
        }
        return {key: value for key, value in usage.items() if value is not None}

    def to_json(self) -> dict[str, Any]:
        """Made of what the trace pinned and nothing else, so that it is the same whenever it is read."""
        return {
            "session": self.session,
            "question": self.question.text,
            "status": self.status,
            "answer": self.answer,
            "confidence": self.confidence,
            "why": self.why,
            "values": list(self.values),
            "table": self.table,
            "query": self.query,
            "reading": self.reading,
            "complete": self.complete,
            "edges": [self._edge_json(index, chosen) for index, chosen in enumerate(self.edges)],
            "sources": self.sources,
            "ranking": list(self.ranking),
            "asked": self.started.isoformat(),
            "collection": self.collection,
            "selector": self.selection.work.method if self.selection else None,
            "answerer": self.synthesis.work.method if self.synthesis else None,
            "methods": [vars(method) for method in self.methods],
            "unsupported": list(self.synthesis.unsupported) if self.synthesis else [],
            "error": vars(self.error) if self.error else None,
            "redacted": self.redacted is not None,
            **self.usage,
        }

    def _edge_json(self, index: int, chosen: Selected) -> dict[str, Any]:
        return {
            "iri": self.iris.edge(index).value,
            "labels": list(chosen.edge.labels),
            "terms": terms(chosen.edge.triple),
            "reasoning": chosen.reasoning,
            "evidence": [_evidence_json(item) for item in chosen.edge.evidence],
        }


def terms(triple: Triple) -> list[str]:
    """In N-Triples syntax."""
    return list(map(written, triple))


def _evidence_json(item: Evidence) -> dict[str, Any]:
    return {
        "document": item.document.value,
        "title": item.title,
        "page": item.page,
        "quote": item.quote,
        "section": item.section,
        "clause": item.clause,
        "ocr": item.ocr,
        "graph": item.graph,
        "version": item.version.value,
        "sha256": item.sha256,
        "source": item.source_chain,
    }


class QuestionError(WherefromError):
    """A question failed after its session began. `trace` holds the steps that ended, and the cause."""

    def __init__(self, trace: Trace, error: Error) -> None:
        super().__init__(error.message)
        self.trace, self.kind = trace, error.type
