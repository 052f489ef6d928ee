"""Reads a trace back from what it pinned. No model, and no current document, is needed."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from pyoxigraph import NamedNode, Quad, Triple

from wherefrom.errors import NotFoundError, StoreError, UsageError
from wherefrom.iris import TraceIris
from wherefrom.model.edges import Answer, Edge, Evidence, Limits, Question, Selected, Selection
from wherefrom.model.text import Span
from wherefrom.model.trace import INTERRUPTED, REDACTED, REDACTED_NODE, RUNNING, Error, Trace, TracedCandidate
from wherefrom.store import Store
from wherefrom.store.describe import Description, moment, now
from wherefrom.store.graphs import Graphs
from wherefrom.trace.plan import read_computation
from wherefrom.trace.steps import LIMITS
from wherefrom.trace.work import read_methods, read_work
from wherefrom.vocab import DC, PROV, RDF, RDFS, TG, WF

# What reading raises when quads are missing or of the wrong kind.
DAMAGE = (AttributeError, LookupError, StopIteration, TypeError, UsageError, ValueError)

_LONGEST_REMOTE_QUESTION = timedelta(minutes=30)
_REDACTED_TRIPLE = Triple(REDACTED_NODE, REDACTED_NODE, REDACTED_NODE)


def quads_of(store: Store, iris: TraceIris) -> list[Quad]:
    """From whichever explain collection holds the trace; empty if none does."""
    return store.quads("trace/quads.rq", session=iris.session)


def trace_quads(store: Store, iris: TraceIris) -> list[Quad]:
    """Of a trace that must be there."""
    quads = quads_of(store, iris)
    if not quads:
        raise NotFoundError(f"the store has no session {iris.session.value}; `wherefrom sessions` lists them")
    return quads


def read_trace(store: Store, iris: TraceIris) -> Trace:
    running = store.is_running(str(iris.uuid))  # first, or a question that ends just now would seem cut off
    try:
        trace = parse_trace(iris, trace_quads(store, iris))
    except DAMAGE as error:
        raise StoreError(f"the trace {iris.session.value} is damaged; `wherefrom verify` says how") from error
    if trace.status == RUNNING and not running and not _may_run_elsewhere(store, trace.started):
        return replace(trace, status=INTERRUPTED)
    return trace


def unfinished_status(store: Store, iris: TraceIris, started: datetime) -> str:
    """The status of a session that has stored none: its process is at work, or was killed."""
    running = store.is_running(str(iris.uuid)) or _may_run_elsewhere(store, started)
    return RUNNING if running else INTERRUPTED


def _may_run_elsewhere(store: Store, started: datetime) -> bool:
    return not store.sole_writer and now() - started < _LONGEST_REMOTE_QUESTION


def parse_trace(iris: TraceIris, quads: Sequence[Quad]) -> Trace:
    found, session = Description(quads), iris.session
    graph = next(quad.graph_name for quad in quads if quad.predicate == WF.inTrace)
    assert isinstance(graph, NamedNode)
    error_type = found.text(session, WF.errorType)
    ranking = found.text(iris.retrieval, WF.ranking) or ""
    limits = {name: found.number(session, term) for name, term in LIMITS.items()}
    return Trace(
        iris=iris,
        question=Question(
            text=found.one(session, TG.query).value,
            limits=Limits(**{name: value for name, value in limits.items() if value is not None}),
            as_of=moment(found.one(session, WF.asOf)),
            documents=tuple(found.all(session, WF.onlyDocument)),
        ),
        collection=found.one(session, WF.collection).value,
        explain_collection=Graphs.holding(graph).name,
        status=found.text(session, WF.status) or RUNNING,
        started=datetime.fromisoformat(found.one(session, PROV.startedAtTime).value),
        ended=moment(found.one(session, PROV.endedAtTime)),
        embedder=found.text(session, TG.embeddingModel),
        error=Error(error_type, found.text(session, WF.errorMessage) or "") if error_type else None,
        replay_of=found.one(session, WF.replayOf),
        candidates=_candidates(found, iris) if found.one(iris.retrieval, PROV.wasGeneratedBy) else None,
        ranking=tuple(iri for iri in ranking.split(" ") if iri not in ("", REDACTED)),
        selection=_selection(found, iris) if found.one(iris.selection, PROV.wasDerivedFrom) else None,
        synthesis=_answer(found, iris) if found.one(iris.answer, PROV.wasDerivedFrom) else None,
        failed_calls=read_work(found, session).calls,
        redacted=moment(found.one(session, WF.redactedAtTime)),
        methods=read_methods(found, iris.retrieval, iris.selection, iris.answer),
    )


def _candidates(found: Description, iris: TraceIris) -> tuple[TracedCandidate, ...]:
    positions = {
        found.one(edge, TG.edge): found.number(edge, WF.position)
        for edge in found.all(iris.selection, TG.selectedEdge)
    }
    return tuple(
        TracedCandidate(
            iri=node,
            rank=int(found.one(node, WF.rank).value),
            score=float(found.one(node, TG.score).value),
            triple=found.one(node, RDF.reifies),
            label=found.one(node, RDFS.label).value,
            versions=tuple(found.all(node, WF.fromVersion)),
            position=positions.get(node),
        )
        for node in found.ordered(iris.retrieval, WF.candidate, by=WF.rank)
    )


def _selection(found: Description, iris: TraceIris) -> Selection:
    edges = (
        Selected(
            Edge(
                triple=_unless_erased(found, found.one(node, TG.edge), RDF.reifies, _REDACTED_TRIPLE),
                labels=(
                    found.one(node, WF.subjectLabel).value,
                    found.one(node, WF.predicateLabel).value,
                    found.one(node, WF.objectLabel).value,
                ),
                evidence=tuple(
                    _evidence(found, each) for each in found.ordered(node, WF.citation, WF.position)
                ),
            ),
            reasoning=found.one(node, TG.reasoning).value,
        )
        for node in found.ordered(iris.selection, TG.selectedEdge, by=WF.position)
    )
    confidence = found.text(iris.selection, WF.confidence)
    return Selection(
        tuple(edges),
        read_work(found, iris.selection),
        None if confidence is None else float(confidence),
        found.text(iris.selection, WF.why),
        computation=read_computation(found, iris),
    )


def _evidence(found: Description, citation: NamedNode) -> Evidence:
    start, quote = found.number(citation, WF.citedOffset), found.text(citation, WF.quote)
    return Evidence(
        node=found.one(citation, WF.evidence),
        found_in=found.one(citation, WF.foundIn),
        version=_unless_erased(found, citation, WF.fromVersion, REDACTED_NODE),
        document=_unless_erased(found, citation, WF.fromDocument, REDACTED_NODE),
        title=found.one(citation, DC.title).value,
        sha256=found.text(citation, WF.citedSha256),
        page=found.number(citation, WF.citedPage),
        section=found.text(citation, WF.citedSection),
        chunk_index=found.number(citation, WF.citedChunk),
        span=None if start is None or quote is None else Span(start, start + len(quote)),
        quote=quote,
        graph=found.text(citation, WF.citedGraph),
        clause=found.text(citation, WF.citedClause),
        ocr=found.one(citation, WF.citedOcr) is not None,
    )


def _unless_erased(found: Description, node: NamedNode, predicate: NamedNode, stand_in: object) -> Any:
    return stand_in if found.one(node, WF.redactedAtTime) else found.all(node, predicate).pop()


def _answer(found: Description, iris: TraceIris) -> Answer:
    complete = found.text(iris.answer, WF.complete)
    return Answer(
        text=found.one(iris.answer_text, TG.content).value,
        cited=tuple(
            sorted(int(found.one(edge, WF.position).value) for edge in found.all(iris.answer, WF.cites))
        ),
        values=tuple(
            found.one(node, TG.content).value for node in found.ordered(iris.answer, WF.value, WF.position)
        ),
        unsupported=tuple(literal.value for literal in found.all(iris.answer_text, WF.unsupported)),
        work=read_work(found, iris.answer),
        complete=None if complete is None else complete in ("true", "1"),
    )
