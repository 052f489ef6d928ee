"""What the seal of a version covers. This is a stored format: a change breaks old seals.

A digest is SHA-256 over the sorted hashes of a set of lines. A version's lines are its description, its parts
and chunks, and its evidence. What a model extracted comes later, and has a seal for each subgraph.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from hashlib import sha256
from itertools import groupby, product
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad, Triple

from wherefrom import iris
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.source_chains import VERSIONS_AT_ONCE, SourceChains
from wherefrom.ingest.provenance import SpanEvidence
from wherefrom.store.base import batches
from wherefrom.store.describe import term
from wherefrom.trace.digest import canonical
from wherefrom.vocab import PROV, RDF, TG, WF

# These are said of a version after it is sealed, or only while it is being written.
UNSEALED = frozenset(
    {PROV.invalidatedAtTime, WF.rereadBy, WF.erasing, WF.pendingFor, WF.pendingSince, WF.job}
)

_OF_EVIDENCE = RDF.reifies, TG.sourceCharOffset, TG.sourceCharLength
_NAMED = f"{iris.BASE}entity:", f"{iris.BASE}relation:"


class Contents:
    """Of some versions of one collection, and of the subgraphs that models extracted from them."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._leaves: dict[NamedNode, set[bytes]] = defaultdict(set)
        self._subgraphs: dict[NamedNode, set[NamedNode]] = defaultdict(set)  # of chunks, with their versions
        self._graphs: dict[tuple[NamedNode, NamedNode], tuple[NamedNode, str]] = {}  # by subgraph and facts
        self.edges: dict[NamedNode, set[Triple]] = defaultdict(set)  # extracted, by version
        self.extractions: dict[NamedNode, set[NamedNode]] = defaultdict(set)  # by version
        self.evidence: dict[NamedNode, set[NamedNode]] = defaultdict(set)  # by extraction

    def read(self, versions: Sequence[NamedNode]) -> "Contents":
        for some in batches(versions, VERSIONS_AT_ONCE):
            self.take(SourceChains(self._collection, some))
        return self

    def take(self, found: SourceChains) -> "Contents":
        activities = {each for said in found.nodes.values() for each in said.get(PROV.wasGeneratedBy, ())}
        asked = (each for each in activities if isinstance(each, NamedNode))
        by_models = {activity for (activity,) in self._collection.select_each("seal/extractors.rq", asked)}
        for version in found.versions:
            chunks = found.members(version, WF.inVersion, TG.chunkIndex)
            self._leaves[version].update(
                _leaf(node, predicate, value)
                for node in (version, *found.members(version, PROV.wasDerivedFrom, WF.position), *chunks)
                for predicate, values in found.about(node).items()
                if predicate not in UNSEALED
                for value in values
            )
            for chunk in chunks:
                for subgraph in found.members(chunk, PROV.wasDerivedFrom):
                    is_local = by_models.isdisjoint(found.about(subgraph).get(PROV.wasGeneratedBy, ()))
                    self._take_subgraph(found, version, chunk, subgraph, is_local)
            for subgraph in found.members(version, WF.inVersion, WF.factGraph):
                names = found.all(subgraph, WF.sourceGraph) or [None]
                for facts, name in product(found.all(subgraph, WF.factGraph), names):
                    digest = self._evidence_digest(subgraph)
                    self.add_graph(version, subgraph, name, facts, digest)
                    self._graphs[subgraph, facts] = version, digest
        return self

    def _take_subgraph(
        self, found: SourceChains, version: NamedNode, chunk: NamedNode, subgraph: NamedNode, is_local: bool
    ) -> None:
        evidence = [
            SpanEvidence(node, *stated)
            for node in found.about(subgraph).get(TG.contains, ())
            for stated in product(*(found.about(node).get(each, ()) for each in _OF_EVIDENCE))
            if isinstance(stated[0], Triple)
        ]
        self._subgraphs[subgraph].add(version)
        self.edges[version].update(each.triple for each in evidence)
        if is_local:
            self.add_subgraph(version, chunk, subgraph, evidence)
            return
        for key in found.all(chunk, WF.chunkKey) or [None]:
            self._leaves[subgraph].update(_subgraph_leaves(subgraph, key, evidence))
        self.extractions[version].add(subgraph)
        self.evidence[subgraph].update(each.node for each in evidence)

    def unasserted(self) -> set[NamedNode]:
        """The versions whose facts are not their edges."""
        rows = self._collection.select_each("seal/unasserted.rq", self._subgraphs)
        return {version for (subgraph,) in rows for version in self._subgraphs[subgraph]} | {
            version for graph, (version, _) in self._graphs.items() if not self.is_asserted(*graph)
        }

    def is_asserted(self, subgraph: NamedNode, facts: NamedNode) -> bool:
        """Whether a loaded graph holds just the triples that its evidence states."""
        if (subgraph, facts) not in self._graphs:
            return False
        digest = self._collection.store.fold("verify/facts.rq", _graph_digest, facts=facts)
        return digest == self._graphs[subgraph, facts][1]

    def add_quads(self, version: NamedNode, quads: Iterable[Quad]) -> None:
        self._leaves[version].update(_leaf(quad.subject, quad.predicate, quad.object) for quad in quads)

    def add_subgraph(
        self, version: NamedNode, chunk: NamedNode, subgraph: NamedNode, evidence: Iterable[SpanEvidence]
    ) -> None:
        """One of the local extractor's, as it is about to be written."""
        self._leaves[version].update(_subgraph_leaves(subgraph, chunk, evidence))

    def __contains__(self, version: NamedNode) -> bool:
        return version in self._leaves

    def add_graph(self, version: NamedNode, subgraph: NamedNode, name: Any, facts: Any, digest: str) -> None:
        self._leaves[version].add(_leaf(subgraph, name, facts, digest))

    def digest(self, node: NamedNode, since: datetime | None = None) -> str:
        """`since` is for a version that is not yet committed."""
        time = [_leaf(node, PROV.generatedAtTime, term(since))] if since else []
        return root([*self._leaves.get(node, ()), *time])

    def mislabelled(self) -> dict[NamedNode, set[NamedNode]]:
        """By version. The IRI of an entity or relation is made from its label, so to seal one seals both."""
        terms = {version: set().union(*edges) for version, edges in self.edges.items()}
        nodes = {
            node
            for node in set().union(*terms.values())
            if isinstance(node, NamedNode) and node.value.startswith(_NAMED)
        }
        labels = defaultdict(list)
        for node, label in self._collection.select_each("catalog/labels.rq", nodes):
            labels[node].append(label.value)
        wrong = {node for node in nodes if {is_label_of(node, label) for label in labels[node]} != {True}}
        return {version: found for version, own in terms.items() if (found := own & wrong)}

    def _evidence_digest(self, subgraph: NamedNode) -> str:
        store, graphs = self._collection.store, self._collection.graphs
        digest = _whole_triples_digest if store.templates.triple_terms else _graph_digest
        return store.fold("seal/loaded-evidence.rq", digest, g=graphs, subgraph=subgraph)


def is_label_of(node: NamedNode, label: str) -> bool:
    return node == (iris.entity if node.value.startswith(_NAMED[0]) else iris.relation)(label)


def triple_leaves(triples: Iterable[Iterable[Any]]) -> Iterator[bytes]:
    """Of terms as a store gives them back."""
    return (sha256(f"{s} {p} {canonical(o)}".encode()).digest() for s, p, o in triples)


def _graph_digest(triples: Iterable[Iterable[Any]]) -> str:
    return root(triple_leaves(triples))


def _whole_triples_digest(rows: Iterable[Iterable[Any]]) -> str:
    return _graph_digest(each if isinstance(each, Triple) else (None, None, each) for (each,) in rows)


def extraction_digest(subgraph: NamedNode, key: str, evidence: Iterable[SpanEvidence]) -> str:
    """Of what a model extracted from the chunk that has this key."""
    return root(_subgraph_leaves(subgraph, Literal(key), evidence))


def retirement_digest(version: NamedNode, until: datetime) -> str:
    return _leaf(version, PROV.invalidatedAtTime, term(until)).hex()


def _subgraph_leaves(subgraph: NamedNode, source: object, evidence: Iterable[SpanEvidence]) -> list[bytes]:
    spans = (_leaf(subgraph, node, *triple, *span) for node, triple, *span in evidence)
    return [_leaf(subgraph, source), *spans]


def _leaf(*terms: object) -> bytes:
    return sha256(" ".join(map(canonical, terms)).encode()).digest()


def root(leaves: Iterable[bytes]) -> str:
    digest = sha256()
    for leaf, _ in groupby(sorted(leaves)):
        digest.update(leaf)
    return digest.hexdigest()
