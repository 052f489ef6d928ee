"""Stores each step of one trace, seals the last, and gives the message that announces each."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from pyoxigraph import NamedNode, Quad

from wherefrom.iris import TraceIris
from wherefrom.model.calls import Work
from wherefrom.model.edges import Answer, Question, Retrieval, Selection
from wherefrom.model.trace import Error, Trace
from wherefrom.store import Store
from wherefrom.store.graphs import Graphs
from wherefrom.trace.erasures import ErasedError, Lookout
from wherefrom.trace.messages import GraphRagResponse
from wherefrom.trace.read import parse_trace, quads_of
from wherefrom.trace.seal import SEALS, Heads, Seal, head_quads
from wherefrom.trace.steps import Steps
from wherefrom.vocab import WF


class Recorder:
    def __init__(self, store: Store, explain_collection: str) -> None:
        self._store = store
        self._graphs = Graphs(explain_collection)
        self._quads: list[Quad] = []
        self._versions: set[NamedNode] = set()  # that the stored steps draw on
        self.iris = TraceIris.new()
        self.ended = False

    def session(
        self, question: Question, collection: str, embedder: str | None, replay_of: NamedNode | None
    ) -> GraphRagResponse:
        self._sources = Graphs(collection)
        with self._store.writing():
            self._steps = Steps(self.iris, self._graphs, Heads.of(self._store).next_time())
            quads = self._steps.session(question, collection, embedder, replay_of)
            self._lookout = Lookout(self._store)
            self._write(quads, set(), self._graphs.listing)
        return self._announce(self.iris.session, quads)

    def retrieval(self, retrieval: Retrieval) -> GraphRagResponse:
        quads = self._steps.retrieval(retrieval)
        self._write(quads, {item.version for found in retrieval.candidates for item in found.edge.evidence})
        return self._announce(self.iris.retrieval, quads)

    def selection(self, retrieval: Retrieval, selection: Selection) -> GraphRagResponse:
        quads = self._steps.selection(retrieval, selection)
        self._write(quads, self._versions)
        return self._announce(self.iris.selection, quads)

    def answer(self, answer: Answer, status: str) -> GraphRagResponse:
        quads = self._steps.answer(answer) + self._steps.end(status)
        self._end(quads)
        return self._announce(self.iris.answer, quads)

    def abandon(self, status: str, error: Error | None = None, work: Work | None = None) -> None:
        """Ends a trace that has begun and will get no answer."""
        if self._quads and not self.ended:
            with suppress(ErasedError):  # `forget` ends and seals the traces that it cuts short
                self._end(self._steps.end(status, error, work))

    def trace(self) -> Trace:
        """Parsed from the quads that were written, as a stored trace is, so that the two cannot differ."""
        return parse_trace(self.iris, self._quads)

    def _write(self, step: list[Quad], versions: set[NamedNode], beside: Sequence[Quad] = ()) -> None:
        quads = self._as_members(step)
        with self._store.writing():
            if self._lookout.in_doubt():
                self._heads_unless_erased(versions)
            with self._adding(quads):
                self._store.add([*beside, *quads])
        self._versions = versions

    def _end(self, step: list[Quad]) -> None:
        quads = self._as_members(step)
        with self._store.writing():
            heads = self._heads_unless_erased(self._versions)
            seal = Seal.over(self.iris.session, self._quads + quads, heads.digests, time=heads.next_time())
            with self._adding(quads):
                self._store.update(
                    "seal/append.ru",
                    quads=[*quads, *seal.quads(), *head_quads([seal.digest])],
                    old_heads=head_quads(heads.digests),
                )
                self.ended = True
        self._store.flush()

    @contextmanager
    def _adding(self, quads: list[Quad]) -> Iterator[None]:
        """Ctrl-C or a lost reply leaves it unknown whether a write landed, and a seal must cover what did."""
        try:
            yield
            self._quads += quads
        except BaseException:
            self.ended = True  # if the store cannot say either, the trace stays unsealed, as after a kill
            self._quads = quads_of(self._store, self.iris)
            self.ended = any(quad.predicate == WF.status for quad in self._quads)
            raise

    def _heads_unless_erased(self, versions: set[NamedNode]) -> Heads:
        rows = self._store.select(
            "seal/standing.rq",
            seals=SEALS,
            session=self.iris.session,
            traces=self._graphs.traces,
            versions=versions,
            provenance=self._sources.provenance,
        )
        if any(row["erased"] for row in rows):
            raise ErasedError
        return Heads.read(rows)

    def _as_members(self, quads: list[Quad]) -> list[Quad]:
        """Every node of its own says which trace it is in, so that one pattern finds them all."""
        shared = {quad.object for quad in quads if quad.predicate == WF.usedModel}
        nodes = dict.fromkeys(quad.subject for quad in quads if quad.subject not in shared)
        return [Quad(node, WF.inTrace, self.iris.session, self._graphs.traces) for node in nodes] + quads

    def _announce(self, step: NamedNode, quads: list[Quad]) -> GraphRagResponse:
        graph = self._graphs.traces
        return GraphRagResponse(
            message_type="explain",
            explain_id=step.value,
            explain_collection=self._graphs.name,
            explain_triples=tuple(quad.triple for quad in quads if quad.graph_name == graph),
        )
