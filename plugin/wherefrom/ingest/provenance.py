"""The quads of a source chain: version, page or section, chunk, subgraph, evidence."""

from collections.abc import Sequence
from hashlib import sha256
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad, Triple

from wherefrom import iris
from wherefrom.model.text import Chunk, Document, Extraction
from wherefrom.store.describe import describe, now
from wherefrom.store.graphs import Graphs
from wherefrom.trace.work import work_quads
from wherefrom.version import __version__
from wherefrom.vocab import PROV, RDF, RDFS, TG, WF


class SpanEvidence(NamedTuple):
    node: NamedNode
    triple: Triple
    offset: Literal
    length: Literal


def chunk_key(graphs: Graphs, document: NamedNode, chunk: Chunk) -> str:
    return iris.digest(graphs.name, document, *chunk.identity)


def subgraph_iri(key: str, fingerprint: str) -> NamedNode:
    """The same in every version that has the chunk, so that a revision shares what did not change."""
    return iris.minted("subgraph", key, fingerprint)


def loaded_evidence(subgraph: str, triple: str) -> str:
    """The IRI of a loaded triple's evidence. Both are given in N-Triples, the triple as its file spelt it."""
    return f"{iris.BASE}evidence:{sha256(f'{subgraph} {triple}'.encode()).hexdigest()[:32]}"


def structure_quads(
    graphs: Graphs, version: NamedNode, document: Document, chunks: Sequence[Chunk], keys: Sequence[str]
) -> list[Quad]:
    """A version's parts and chunks, with their text."""
    quads = describe(graphs.provenance, version, (WF.ownTitle, document.title if document.titled else None))
    parents = []
    for position, part in enumerate(document.parts, 1):
        if len(document.parts) == 1 and part.page is None and part.heading is None:
            parent = version
        else:
            parent = iris.child(version, "part", position)
            quads += describe(
                graphs.provenance,
                parent,
                (PROV.wasDerivedFrom, version),
                (RDF.type, [TG.Section if part.page is None else TG.Page, PROV.Entity]),
                (RDFS.label, part.heading if part.page is None else f"Page {part.page}"),
                (TG.pageNumber, part.page),
                (WF.heading, part.heading),
                (WF.ocr, part.ocr or None),
                (WF.position, position),
            )
        quads += describe(graphs.content, parent, (TG.content, part.text))
        parents.append(parent)
    for index, (chunk, key) in enumerate(zip(chunks, keys, strict=True), 1):
        node = iris.chunk(version, index)
        quads += describe(
            graphs.provenance,
            node,
            (WF.inVersion, version),
            (RDF.type, [TG.Chunk, PROV.Entity]),
            (RDFS.label, f"Chunk {index}"),
            (PROV.wasDerivedFrom, parents[chunk.part]),
            (TG.chunkIndex, index),
            (TG.charOffset, chunk.offset),
            (TG.charLength, len(chunk.text)),
            (WF.chunkKey, key),
            (
                WF.continuesIn,
                iris.chunk(version, index + 1) if chunk.continues and index < len(chunks) else None,
            ),
        )
        quads += describe(graphs.content, node, (TG.content, chunk.text))
    return quads


def activity_quads(
    graphs: Graphs, subgraph: NamedNode, source: NamedNode, name: str, fingerprint: str
) -> list[Quad]:
    """Says that the agent `name` made the subgraph out of `source`."""
    activity = activity_iri(subgraph)
    agent = iris.minted("agent", name, fingerprint, __version__)
    graph = graphs.provenance
    return [
        *describe(
            graph, activity, (PROV.used, source), (RDF.type, PROV.Activity), (PROV.wasAssociatedWith, agent)
        ),
        *describe(graph, subgraph, (PROV.wasGeneratedBy, activity), (RDF.type, [TG.Subgraph, PROV.Entity])),
        *describe(
            graph,
            agent,
            (RDF.type, PROV.SoftwareAgent),
            (RDFS.label, name),
            (TG.componentVersion, __version__),
        ),
    ]


def activity_iri(subgraph: NamedNode) -> NamedNode:
    return iris.child(subgraph, "extraction")


def evidence_of(subgraph: NamedNode, extraction: Extraction) -> list[SpanEvidence]:
    found = []
    for fact in extraction.facts:
        triple, start, end = Triple(fact.subject, fact.predicate, fact.object), fact.span.start, fact.span.end
        node = iris.minted("evidence", subgraph.value, triple, start, end)
        found.append(SpanEvidence(node, triple, Literal(start), Literal(end - start)))
    return found


def extraction_quads(
    graphs: Graphs, subgraph: NamedNode, extraction: Extraction, evidence: Sequence[SpanEvidence]
) -> list[Quad]:
    """The evidence and labels of one extraction. The facts themselves are asserted when it is committed."""
    graph = graphs.provenance
    quads: list[Quad] = []
    for node, triple, offset, length in evidence:
        quads += (
            Quad(subgraph, TG.contains, node, graph),
            Quad(node, RDF.reifies, triple, graph),
            Quad(node, TG.sourceCharOffset, offset, graph),
            Quad(node, TG.sourceCharLength, length, graph),
        )
    labels = graphs.labels
    quads += (Quad(node, RDFS.label, Literal(label), labels) for node, label in extraction.labels.items())
    if extraction.work.calls:
        activity = activity_iri(subgraph)
        quads += work_quads(activity, extraction.work, graph, graphs.content)
        quads += describe(
            graph,
            activity,
            (PROV.endedAtTime, now()),  # it may come long after its version
            (WF.rejectedCount, extraction.rejected),
            (WF.ungroundedCount, extraction.ungrounded),
            (TG.ontology, extraction.ontology),
        )
    return quads
