"""Reads what goes into an OWL export: a trace or a collection, with the source chains of its edges."""

from collections.abc import Iterable, Iterator

from pyoxigraph import NamedNode, Quad, Triple

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.edges import edges_in
from wherefrom.catalog.labels import extracted_labels
from wherefrom.catalog.versions import Version, all_versions
from wherefrom.errors import NotFoundError
from wherefrom.iris import TraceIris
from wherefrom.model.edges import Evidence
from wherefrom.model.trace import REDACTED_NODE
from wherefrom.owl.document import OwlDocument
from wherefrom.store import Store
from wherefrom.store.base import batches
from wherefrom.store.describe import text
from wherefrom.trace.read import read_trace, trace_quads
from wherefrom.vocab import PROV, TG, WF

# These lead on to other versions, the rest of a document, and the evidence for unselected edges.
_OUTWARD = {PROV.wasDerivedFrom, PROV.wasRevisionOf, PROV.used, WF.continuesIn}
_TO_THE_MAKER = {PROV.wasGeneratedBy, PROV.wasAssociatedWith, WF.modelCall}


def add_trace(document: OwlDocument, store: Store, iris: TraceIris, *, rejected: bool) -> None:
    """Only the selected edges are asserted, and only their chunks are copied."""
    trace = read_trace(store, iris)
    collection = Collection(store, trace.collection)
    kept = [each for each in trace.candidates or () if rejected or each.position is not None]
    left_out = {each.iri for each in trace.candidates or ()} - {each.iri for each in kept}
    own = [quad for quad in trace_quads(store, iris) if left_out.isdisjoint((quad.subject, quad.object))]
    cited = [item for chosen in trace.edges for item in chosen.edge.evidence]
    evidence = {item.node for item in cited if item.node}
    holding = [
        Quad(row["subgraph"], TG.contains, row["evidence"])
        for row in collection.select_each("owl/holders.rq", evidence)
    ]
    nodes = {
        *evidence,
        *(quad.subject for quad in holding),
        *(item.found_in for item in cited if item.found_in),
        *(version for candidate in kept for version in candidate.versions),
        *(quad.object for quad in own if quad.predicate == WF.readVersion),
    }
    _add_records(document, [*own, *holding, *_chains(collection, nodes)])
    for index, chosen in enumerate(trace.edges):
        for item in chosen.edge.evidence:
            if item.version != REDACTED_NODE:
                document.add_labels(chosen.edge)
                document.add_edge(chosen.edge.triple, item, iris.edge(index))


def add_collection(document: OwlDocument, collection: Collection) -> None:
    """Every current version with its facts. An attached endpoint's facts stay where they are."""
    versions = [version for version in all_versions(collection) if version.until is None]
    if not versions:
        raise NotFoundError(
            f"the collection '{collection.name}' has no documents; to export a trace, give --session"
        )
    rows = list(collection.select_each("owl/chunks.rq", [version.iri for version in versions]))
    chunks = {row["chunk"] for row in rows}
    nodes = {*chunks, *(row["subgraph"] for row in rows)}
    for edge in edges_in(collection, list(chunks), extracted_labels(collection)):
        document.add_labels(edge)
        for item in edge.evidence:
            document.add_edge(edge.triple, item)
    for version in versions:
        nodes |= {version.iri, version.document}
        for triple, item in _loaded(collection, version) if version.kind == "rdf" else ():
            nodes.add(item.found_in)
            document.add_edge(triple, item)
    _add_records(document, _chains(collection, nodes))


def _loaded(collection: Collection, version: Version) -> Iterator[tuple[Triple, Evidence]]:
    for row in collection.select("owl/loaded.rq", version=version.iri):
        yield (
            Triple(row["s"], row["p"], row["o"]),
            Evidence(
                None, row["subgraph"], version.iri, version.document, version.title, graph=text(row["name"])
            ),
        )


def _chains(collection: Collection, nodes: Iterable[object]) -> list[Quad]:
    """The records of the nodes, of the pages that hold the chunks among them, and of whatever made them."""
    quads: list[Quad] = []
    seen: set[object] = set()
    while wanted := set(nodes) - seen:
        seen |= wanted
        found = [
            quad
            for batch in batches(wanted, collection.store.most_values)
            for quad in collection.store.quads("owl/nodes.rq", g=collection.graphs, items=batch)
        ]
        chunks = {quad.subject for quad in found if quad.predicate == TG.chunkIndex}
        nodes = [
            quad.object
            for quad in found
            if quad.predicate in _TO_THE_MAKER
            or (quad.predicate == PROV.wasDerivedFrom and quad.subject in chunks)
        ]
        quads += found
    return quads


def _add_records(document: OwlDocument, quads: list[Quad]) -> None:
    """A link to a node that is not exported would show as an individual with nothing to say."""
    described: set[object] = {quad.subject for quad in quads}
    for quad in quads:
        if isinstance(quad.subject, NamedNode) and (
            quad.predicate not in _OUTWARD or quad.object in described
        ):
            document.add_record(quad.subject, quad.predicate, quad.object)
