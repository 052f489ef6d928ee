"""An attached graph as a source to query. Its edges and the names that are shown are read as they are now."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from pyoxigraph import Literal, NamedNode, Triple

from wherefrom.catalog.labels import is_blank
from wherefrom.index.graph.index import Index
from wherefrom.index.graph.indexing import is_nameable
from wherefrom.index.graph.terms import (
    LABEL_NODES,
    Name,
    Node,
    NodeOutline,
    Step,
    is_label,
    naming_rank,
    whole_names,
)
from wherefrom.index.graph.vocabularies import BUILT_IN
from wherefrom.model.edges import Evidence
from wherefrom.retrieve.graph.live.attachment import HOST
from wherefrom.retrieve.graph.live.reader import AttachedReader
from wherefrom.retrieve.graph.source import MOST_ROWS, Engine, GraphSource, Homes, spellings
from wherefrom.store import Row
from wherefrom.store.base import batches
from wherefrom.store.templates import Templates
from wherefrom.vocab import RDF

_AT_ONCE = 1000  # nodes in one request


class LiveSource(GraphSource):
    engine = Engine(is_oxigraph=False)

    def __init__(self, reader: AttachedReader, shared: Evidence, index: Index, templates: Templates) -> None:
        self.key, self.versions, self.templates = shared.version.value, (shared.version,), templates
        self.scope = self.shown_scope = reader.attachment.scope
        self.document, location = shared.document, reader.attachment.location
        self.place = "" if location == HOST else f"Run this at {location.value}"
        self._reader = reader
        self._shared = shared
        self._index = index

    def select(self, template: str, /, **values: object) -> list[Row]:
        return self._reader.select(template, **values)

    def outlines(self, nodes: Collection[Node]) -> Mapping[Node, NodeOutline]:
        degrees: dict[Node, dict[Step, int]] = defaultdict(dict)
        told: dict[Node, list[tuple[NamedNode, object]]] = defaultdict(list)
        for asked in batches((node for node in nodes if is_nameable(node) and not is_blank(node)), _AT_ONCE):
            for row in self._outline_rows(asked):
                node = asked[int(row["number"].value)]
                if count := row["out"] or row["in"]:
                    degrees[node][Step(row["p"], bool(row["out"]))] = int(count.value)
                else:
                    told[node].append((row["p"], row["far"]))
        found = {node: outline_of(degrees[node], told[node], self._index) for node in nodes}
        by_label_nodes = [
            node
            for node in nodes
            if any(step.forward and step.predicate in LABEL_NODES for step in degrees[node])
        ]
        for node, indexed in self._index.outlines(by_label_nodes).items():
            found[node].names = found[node].names or indexed.names
        return found

    def evidence(self, homes: Homes) -> Iterator[tuple[Triple, Evidence]]:
        found = [(triple, graph) for triple, graphs in homes.items() for graph in graphs]
        if axioms := [triple for triple, graphs in homes.items() if not graphs and triple not in BUILT_IN]:
            rows = self.select("graph/homes.rq", scope=self.scope, triples=axioms, limit=MOST_ROWS)
            found += ((axioms[int(row["number"].value)], row["g"]) for row in rows)
        for triple, graph in found:
            yield triple, replace(self._shared, graph=graph.value if graph else None)

    def _outline_rows(self, nodes: Sequence[Node]) -> list[Row]:
        naming = [predicate for predicate in self._index.predicates if naming_rank(predicate) is not None]
        return self.select(
            "attach/outlines.rq",
            scope=self.scope,
            limit=MOST_ROWS,
            nodes=[(number, spelling) for number, node in enumerate(nodes) for spelling in spellings(node)],
            resources=[(number, node) for number, node in enumerate(nodes) if isinstance(node, NamedNode)],
            describing=[RDF.type, *naming],
        )


def outline_of(
    degrees: Mapping[Step, int], told: Sequence[tuple[NamedNode, object]], index: Index
) -> NodeOutline:
    classes = (far for predicate, far in told if predicate == RDF.type and isinstance(far, NamedNode))
    names = (
        Name(rank, far.language or "", far.value)
        for predicate, far in told
        if isinstance(far, Literal) and (rank := naming_rank(predicate)) is not None
    )
    steps = {
        step: degree for step, degree in degrees.items() if not (step.forward and is_label(step.predicate))
    }
    return NodeOutline(steps, index.with_superclasses(classes), whole_names(names))
