"""The quads of each step of a trace: the explainability specification's, and what is pinned beside them."""

from dataclasses import dataclass, field
from datetime import datetime

from pyoxigraph import NamedNode, Quad, Triple

from wherefrom.iris import TraceIris
from wherefrom.model.calls import Work
from wherefrom.model.edges import Answer, Evidence, Question, Retrieval, Selection
from wherefrom.model.trace import Error
from wherefrom.store.describe import describe, now
from wherefrom.store.dialect import canonical
from wherefrom.store.graphs import Graphs
from wherefrom.trace.digest import new_salt
from wherefrom.trace.plan import computation_quads
from wherefrom.trace.sentences import cited_sentences
from wherefrom.trace.work import method_quads, work_quads
from wherefrom.version import __version__
from wherefrom.vocab import DC, PROV, RDF, RDFS, TG, WF

LIMITS = {
    "entity_limit": WF.entityLimit,
    "triple_limit": WF.tripleLimit,
    "max_subgraph_size": WF.maxSubgraphSize,
    "max_path_length": WF.maxPathLength,
    "edge_limit": WF.edgeLimit,
    "max_words": WF.maxWords,
    "max_rows": WF.maxRows,
}


@dataclass(frozen=True)
class Steps:
    iris: TraceIris
    graphs: Graphs  # of the explain collection
    started: datetime = field(default_factory=now)  # by the chain's clock, which is never set back

    def session(
        self, question: Question, collection: str, embedder: str | None, replay_of: NamedNode | None
    ) -> list[Quad]:
        return describe(self.graphs.content, self.iris.session, (WF.salt, new_salt())) + describe(
            self.graphs.traces,
            self.iris.session,
            (RDF.type, [PROV.Activity, WF.Session]),
            (RDFS.label, "GraphRAG query session"),
            (PROV.startedAtTime, self.started),
            (TG.query, question.text),
            (TG.embeddingModel, embedder),
            (TG.componentVersion, __version__),
            (WF.collection, collection),
            (WF.asOf, question.as_of),
            (WF.onlyDocument, list(question.documents)),
            (WF.replayOf, replay_of),
            *((predicate, getattr(question.limits, name)) for name, predicate in LIMITS.items()),
        )

    def retrieval(self, retrieval: Retrieval) -> list[Quad]:
        graph = self.graphs.traces
        nodes = [self.iris.own("candidate", rank) for rank in range(1, len(retrieval.candidates) + 1)]
        quads = describe(
            graph,
            self.iris.retrieval,
            (RDF.type, [PROV.Entity, TG.Exploration]),
            (RDFS.label, "Retrieved edges"),
            (PROV.wasGeneratedBy, self.iris.session),
            (TG.edgeCount, len(nodes)),
            (WF.candidate, nodes),
            (WF.ranking, " ".join(document.value for document in retrieval.ranking) or None),
        )
        for rank, (node, candidate) in enumerate(zip(nodes, retrieval.candidates, strict=True), 1):
            edge = candidate.edge
            quads += describe(
                graph,
                node,
                (RDF.reifies, _as_stored(edge.triple)),
                (RDFS.label, f"({', '.join(edge.labels)})"),
                (WF.rank, rank),
                (TG.score, float(candidate.score)),
                (PROV.wasDerivedFrom, list({item.node or item.version for item in edge.evidence})),
                (WF.fromVersion, list({item.version for item in edge.evidence})),
            )
        return quads + method_quads(self.iris.retrieval, retrieval.methods, graph)

    def selection(self, retrieval: Retrieval, selection: Selection) -> list[Quad]:
        graph = self.graphs.traces
        ranks = {candidate.edge.triple: rank for rank, candidate in enumerate(retrieval.candidates, 1)}
        quads = describe(
            graph,
            self.iris.selection,
            (RDF.type, [PROV.Entity, TG.Focus]),
            (RDFS.label, "Selected edges"),
            (PROV.wasDerivedFrom, self.iris.retrieval),
            (TG.selectedEdge, [self.iris.edge(index) for index in range(len(selection.edges))]),
            (WF.confidence, selection.confidence),
        )
        quads += describe(self.graphs.content, self.iris.selection, (WF.why, selection.why))
        for index, chosen in enumerate(selection.edges):
            edge = chosen.edge
            citations = [self.iris.own("citation", index, place) for place in range(len(edge.evidence))]
            quads += describe(
                graph,
                self.iris.edge(index),
                (RDF.type, TG.EdgeSelection),
                (TG.edge, self.iris.own("candidate", ranks[edge.triple])),
                (TG.reasoning, chosen.reasoning),
                (WF.position, index + 1),
                *zip((WF.subjectLabel, WF.predicateLabel, WF.objectLabel), edge.labels, strict=True),
                (WF.citation, citations),
            )
            for position, (node, item) in enumerate(zip(citations, edge.evidence, strict=True), 1):
                quads += self._citation(node, position, item)
        quads += computation_quads(self.iris, self.graphs, selection.computation)
        return quads + self._work(self.iris.selection, selection.work)

    def _citation(self, node: NamedNode, position: int, item: Evidence) -> list[Quad]:
        return describe(
            self.graphs.traces,
            node,
            (RDF.type, WF.Citation),
            (RDFS.label, item.source_chain),
            (WF.position, position),
            (WF.evidence, item.node),
            (WF.foundIn, item.found_in),
            (WF.fromVersion, item.version),
            (WF.fromDocument, item.document),
            (DC.title, item.title),
            (WF.citedSha256, item.sha256),
            (WF.citedPage, item.page),
            (WF.citedSection, item.section),
            (WF.citedClause, item.clause),
            (WF.citedOcr, item.ocr or None),
            (WF.citedChunk, item.chunk_index),
            (WF.citedOffset, item.span.start if item.span else None),
            (WF.citedGraph, NamedNode(item.graph) if item.graph else None),
            (WF.quote, item.quote),
        )

    def answer(self, answer: Answer) -> list[Quad]:
        graph, content = self.graphs.traces, self.graphs.content
        values = {self.iris.own("value", position): label for position, label in enumerate(answer.values, 1)}
        quads = describe(
            graph,
            self.iris.answer,
            (RDF.type, [PROV.Entity, TG.Synthesis]),
            (RDFS.label, "GraphRAG answer"),
            (PROV.wasDerivedFrom, self.iris.selection),
            (TG.document, self.iris.answer_text),
            (WF.cites, [self.iris.edge(number - 1) for number in set(answer.cited)]),
            (WF.value, list(values)),
            (WF.complete, answer.complete),
        )
        for position, (node, label) in enumerate(values.items(), 1):
            quads += describe(graph, node, (WF.position, position))
            quads += describe(content, node, (TG.content, label))
        for position, (sentence, numbers) in enumerate(cited_sentences(answer), 1):
            node, edges = self.iris.own("sentence", position), [self.iris.edge(each - 1) for each in numbers]
            quads += describe(graph, self.iris.answer, (WF.sentence, node))
            quads += describe(graph, node, (WF.position, position), (WF.cites, edges))
            quads += describe(content, node, (TG.content, sentence))
        quads += describe(content, self.iris.selection, (WF.why, answer.why))
        unsupported = list(set(answer.unsupported))
        quads += describe(
            content, self.iris.answer_text, (TG.content, answer.text), (WF.unsupported, unsupported)
        )
        return quads + self._work(self.iris.answer, answer.work)

    def end(self, status: str, error: Error | None = None, work: Work | None = None) -> list[Quad]:
        """`work` is that of a step which failed, and so has no node of its own."""
        quads = describe(
            self.graphs.traces,
            self.iris.session,
            (PROV.endedAtTime, max(now(), self.started)),
            (WF.errorType, error.type if error else None),
            (WF.errorMessage, error.message if error else None),
            (WF.status, status),
        )
        return (self._work(self.iris.session, work) if work else []) + quads

    def _work(self, step: NamedNode, work: Work) -> list[Quad]:
        return work_quads(step, work, self.graphs.traces, self.graphs.content)


def _as_stored(triple: Triple) -> Triple:
    """An attached endpoint may spell a typed literal in a way that a store would not give back."""
    value = triple.object
    return (
        triple if isinstance(value, NamedNode) else Triple(triple.subject, triple.predicate, canonical(value))
    )
