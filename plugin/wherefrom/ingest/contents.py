"""What the seal of a version covers. This is a stored format: a change breaks old seals.

A digest is SHA-256 over the sorted hashes of a set of lines. A version's lines are its description, its parts
and chunks, and its evidence. What a model extracted comes later, and has a seal for each subgraph.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from hashlib import sha256
from itertools import groupby
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad

from wherefrom import iris
from wherefrom.catalog.collection import Collection
from wherefrom.ingest.provenance import SpanEvidence
from wherefrom.store.describe import term, text
from wherefrom.trace.digest import canonical
from wherefrom.vocab import PROV, TG, WF

# These are said of a version after it is sealed, or only while it is being written.
UNSEALED = frozenset(
    {PROV.invalidatedAtTime, WF.rereadBy, WF.erasing, WF.pendingFor, WF.pendingSince, WF.job}
)

_LOCAL = "local"  # the label of the agent that needs no model
_NAMED = f"{iris.BASE}entity:", f"{iris.BASE}relation:"


class Contents:
    """Of some versions of one collection, and of the subgraphs that models extracted from them."""

    def __init__(self, collection: Collection, *, with_facts: bool = False) -> None:
        self._collection, self._with_facts = collection, with_facts
        self._leaves: dict[NamedNode, set[bytes]] = defaultdict(set)
        self._terms: dict[NamedNode, set[Any]] = defaultdict(set)
        self.extractions: dict[NamedNode, set[NamedNode]] = defaultdict(set)  # by version
        self.evidence: dict[NamedNode, set[NamedNode]] = defaultdict(set)  # by extraction
        self.unasserted: set[NamedNode] = set()  # `with_facts`: the versions whose facts are not their edges

    def read(self, versions: Sequence[NamedNode], *, staged: bool = False) -> "Contents":
        """Of versions that were `staged` just now, a loaded graph is read from its facts, which is faster."""
        chunks = {}
        for version, subject, predicate, value in self._collection.select_each("seal/structure.rq", versions):
            if predicate not in UNSEALED:
                self._leaves[version].add(_leaf(subject, predicate, value))
            if predicate == TG.chunkIndex:
                chunks[subject] = version
        self._read_chunks(chunks)
        for version, subgraph, facts, name in self._collection.select_each("seal/loaded-graphs.rq", versions):
            digest = self._graph_digest(subgraph, facts if staged else None)
            self.add_graph(version, subgraph, name, facts, digest)
            if self._with_facts and digest != self._graph_digest(subgraph, facts):
                self.unasserted.add(version)
        return self

    def _read_chunks(self, versions: dict[NamedNode, NamedNode]) -> None:
        """`versions` gives the version of each chunk."""
        owners: dict[NamedNode, set[NamedNode]] = defaultdict(set)
        homes: dict[NamedNode, set[NamedNode]] = defaultdict(set)
        for chunk, key, subgraph, extractor in self._collection.select_each("seal/subgraphs.rq", versions):
            version = versions[chunk]
            homes[subgraph].add(version)
            if text(extractor) in (None, _LOCAL):
                owners[subgraph].add(version)
                self._leaves[version].add(_leaf(subgraph, chunk))
            else:
                owners[subgraph].add(subgraph)
                self._leaves[subgraph].add(_leaf(subgraph, key))
                self.extractions[version].add(subgraph)
        rows = self._collection.select_each("seal/evidence.rq", owners, with_facts=self._with_facts)
        for subgraph, evidence, subject, predicate, value, offset, length, asserted in rows:
            leaf = _leaf(subgraph, evidence, subject, predicate, value, offset, length)
            for owner in owners[subgraph]:
                self._leaves[owner].add(leaf)
            if subgraph in owners[subgraph]:
                self.evidence[subgraph].add(evidence)
            for version in homes[subgraph]:
                self._terms[version].update((subject, predicate, value))
                if text(asserted) == "no":
                    self.unasserted.add(version)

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
        return _root([*self._leaves.get(node, ()), *time])

    def mislabelled(self) -> dict[NamedNode, set[NamedNode]]:
        """By version. The IRI of an entity or relation is made from its label, so to seal one seals both."""
        nodes = {
            node
            for node in set().union(*self._terms.values())
            if isinstance(node, NamedNode) and node.value.startswith(_NAMED)
        }
        labels = defaultdict(list)
        for node, label in self._collection.select_each("catalog/labels.rq", nodes):
            labels[node].append(label.value)
        wrong = {node for node in nodes if {is_label_of(node, label) for label in labels[node]} != {True}}
        return {version: found for version, terms in self._terms.items() if (found := terms & wrong)}

    def _graph_digest(self, subgraph: NamedNode, facts: NamedNode | None) -> str:
        collection = self._collection
        return collection.store.fold(
            "seal/loaded-triples.rq", graph_digest, g=collection.graphs, subgraph=subgraph, facts=facts
        )


def is_label_of(node: NamedNode, label: str) -> bool:
    return node == (iris.entity if node.value.startswith(_NAMED[0]) else iris.relation)(label)


def graph_digest(triples: Iterable[Iterable[Any]]) -> str:
    """Of terms as a store gives them back."""
    return _root(sha256(f"{s} {p} {canonical(o)}".encode()).digest() for s, p, o in triples)


def extraction_digest(subgraph: NamedNode, key: str, evidence: Iterable[SpanEvidence]) -> str:
    """Of what a model extracted from the chunk that has this key."""
    return _root(_subgraph_leaves(subgraph, Literal(key), evidence))


def retirement_digest(version: NamedNode, until: datetime) -> str:
    return _leaf(version, PROV.invalidatedAtTime, term(until)).hex()


def _subgraph_leaves(subgraph: NamedNode, source: object, evidence: Iterable[SpanEvidence]) -> list[bytes]:
    spans = (_leaf(subgraph, node, *triple, *span) for node, triple, *span in evidence)
    return [_leaf(subgraph, source), *spans]


def _leaf(*terms: object) -> bytes:
    return sha256(" ".join(map(canonical, terms)).encode()).digest()


def _root(leaves: Iterable[bytes]) -> str:
    root = sha256()
    for leaf, _ in groupby(sorted(leaves)):
        root.update(leaf)
    return root.hexdigest()
