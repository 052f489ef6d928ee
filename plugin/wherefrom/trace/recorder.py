"""Stores each step of one trace, and gives the message that announces it."""

from pyoxigraph import NamedNode, Quad

from wherefrom.iris import TraceIris
from wherefrom.model.calls import Work
from wherefrom.model.edges import Answer, Question, Retrieval, Selection
from wherefrom.model.trace import Error, Trace
from wherefrom.store import Store
from wherefrom.store.graphs import Graphs
from wherefrom.trace.messages import GraphRagResponse
from wherefrom.trace.read import parse_trace
from wherefrom.trace.steps import Steps
from wherefrom.vocab import WF


class Recorder:
    def __init__(self, store: Store, explain_collection: str) -> None:
        self._store = store
        self._graphs = Graphs(explain_collection)
        self._quads: list[Quad] = []
        self.iris = TraceIris.new()
        self._steps = Steps(self.iris, self._graphs)
        self.ended = False

    def session(
        self, question: Question, collection: str, embedder: str | None, replay_of: NamedNode | None
    ) -> GraphRagResponse:
        quads = self._steps.session(question, collection, embedder, replay_of)
        return self._announce(self.iris.session, self._write(quads, self._graphs.listing))

    def retrieval(self, retrieval: Retrieval) -> GraphRagResponse:
        return self._announce(self.iris.retrieval, self._write(self._steps.retrieval(retrieval)))

    def selection(self, retrieval: Retrieval, selection: Selection) -> GraphRagResponse:
        return self._announce(self.iris.selection, self._write(self._steps.selection(retrieval, selection)))

    def answer(self, answer: Answer, status: str) -> GraphRagResponse:
        return self._announce(
            self.iris.answer, self._end(self._steps.answer(answer) + self._steps.end(status))
        )

    def abandon(self, status: str, error: Error | None = None, work: Work | None = None) -> None:
        """Ends a trace that has begun and will get no answer."""
        if self._quads and not self.ended:
            self._end(self._steps.end(status, error, work))

    def trace(self) -> Trace:
        """Parsed from the quads that were written, as a stored trace is, so that the two cannot differ."""
        return parse_trace(self.iris, self._quads)

    def _end(self, quads: list[Quad]) -> list[Quad]:
        self._write(quads)
        self.ended = True
        self._store.flush()
        return quads

    def _write(self, quads: list[Quad], beside: list[Quad] | None = None) -> list[Quad]:
        """Every node says which trace it is in, so that one pattern finds all of a trace."""
        nodes = dict.fromkeys(quad.subject for quad in quads)
        membership = [Quad(node, WF.inTrace, self.iris.session, self._graphs.traces) for node in nodes]
        self._store.add([*(beside or ()), *membership, *quads])
        self._quads += membership + quads
        return quads

    def _announce(self, step: NamedNode, quads: list[Quad]) -> GraphRagResponse:
        graph = self._graphs.traces
        return GraphRagResponse(
            message_type="explain",
            explain_id=step.value,
            explain_collection=self._graphs.name,
            explain_triples=tuple(quad.triple for quad in quads if quad.graph_name == graph),
        )
