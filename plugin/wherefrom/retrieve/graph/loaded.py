"""The graphs of loaded files, as a source to query."""

from collections import defaultdict
from collections.abc import Collection as Many
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, groupby, product
from typing import TYPE_CHECKING, cast
from urllib.parse import unquote

import pyoxigraph
from pyoxigraph import Literal, NamedNode, Quad, Triple

from wherefrom.catalog.collection import Collection
from wherefrom.index.graph.index import Index
from wherefrom.index.graph.indexing import IndexBuilder
from wherefrom.index.graph.references import Pairs
from wherefrom.index.graph.terms import LOADED, Node, NodeOutline, key_of
from wherefrom.language.tables import ROW, TABLE_SUFFIXES
from wherefrom.model.edges import Evidence
from wherefrom.retrieve.graph.fresh import Edges, FreshGraphs
from wherefrom.retrieve.graph.source import Engine, GraphSource, Homes, LoadedScope, Scope
from wherefrom.store import Row, Store
from wherefrom.store.base import batches
from wherefrom.store.embedded import EmbeddedStore, OxigraphStore

if TYPE_CHECKING:
    from wherefrom.store.remote import RemoteStore

_BATCH_TRIPLES = 20_000
_FEW_GRAPHS = 20
_LARGE = 20_000  # triples of a graph that is not indexed again when a smaller one changes


class LoadedFiles:
    """`graphs` gives the evidence that the triples of each graph share."""

    def __init__(
        self, collection: Collection, graphs: Mapping[NamedNode, Evidence], superseded: bool
    ) -> None:
        self.collection = collection
        self.graphs = graphs
        self.subgraphs = {evidence.found_in: evidence for evidence in graphs.values()}
        self.versions = _sorted(evidence.version for evidence in graphs.values())
        self._superseded = superseded
        provenance = collection.graphs.provenance
        self.scope: Scope | LoadedScope = LoadedScope(provenance, graphs=_sorted(graphs))
        if len(graphs) > _FEW_GRAPHS:  # a copy holds no others
            prefix = next(iter(graphs)).value.rpartition(":")[0] + ":"
            self.scope = Scope(prefix) if superseded else LoadedScope(provenance, versions=self.versions)
        reified = LoadedScope(provenance, subgraphs=_sorted(filter(None, self.subgraphs)))
        self.shown_scope = reified if superseded else self.scope

    @cached_property
    def store(self) -> Store:
        """A superseded version's triples live on only in its reifiers, so they are queried in a copy."""
        if not self._superseded:
            return self.collection.store
        homes = [(evidence.found_in, graph) for graph, evidence in self.graphs.items()]
        copy = pyoxigraph.Store()
        rows = self.collection.select_each("graph/stated.rq", homes)
        copy.extend(Quad(row["s"], row["p"], row["o"], row["g"]) for row in rows)
        return EmbeddedStore(self.collection.store.settings, copy)

    def large(self) -> set[NamedNode]:
        """With one table, all: they may refer to each other, which only one index can tell."""
        asked = (
            self.store.select("graph/large.rq", items=some, size=_LARGE) for some in batches(self.graphs, 50)
        )
        found = {row["g"] for rows in asked for row in rows}
        tables = {graph for graph, each in self.graphs.items() if each.title.lower().endswith(TABLE_SUFFIXES)}
        return found | tables if found & tables else found

    def add_to(
        self,
        builder: IndexBuilder,
        fresh: FreshGraphs,
        graphs: Set[NamedNode],
        less: Set[NamedNode] = frozenset(),
    ) -> None:
        """The edges of `graphs`, but for those that are in the graphs of `less` too. A few predicates at a
        time, which keeps a large graph out of memory."""
        edges = self._edges(fresh, graphs)
        predicates = sorted(edges, key=str)
        totals = list(accumulate(sum(each.count for each in edges[p].values()) for p in predicates))
        for _, batch in groupby(range(len(predicates)), key=lambda number: totals[number] // _BATCH_TRIPLES):
            pairs: dict[int, set[tuple[str, str]]] = {number: set() for number in batch}
            wanted = []
            for place, found in pairs.items():
                for graph, some in edges[predicates[place]].items():
                    if some.are_kept:
                        found.update(some.pairs())
                    else:
                        wanted.append((place, graph, predicates[place]))
            for number, subject, value in self.store.select_each("graph/pairs.rq", wanted):
                if not isinstance(value, Triple):
                    pairs[int(number.value)].add((subject.value, key_of(value)))
            for place, found in pairs.items():
                found -= self._stated(predicates[place], found, less) if less else set()
                builder.add_loaded(predicates[place], found)

    def _stated(self, predicate: NamedNode, pairs: Pairs, graphs: Set[NamedNode]) -> Pairs:
        """All that the graphs give the subjects of these pairs."""
        wanted = product(graphs, {NamedNode(subject) for subject, _ in pairs})
        rows = self.store.select_each("graph/values.rq", wanted, predicate=predicate)
        return {(subject.value, key_of(value)) for subject, value in rows if not isinstance(value, Triple)}

    def _edges(self, fresh: FreshGraphs, graphs: Set[NamedNode]) -> dict[NamedNode, dict[NamedNode, Edges]]:
        """By predicate, then by graph. Those of a graph that is not fresh are only counted."""
        found: dict[NamedNode, dict[NamedNode, Edges]] = defaultdict(dict)
        for graph in graphs & fresh.edges.keys():
            for predicate, edges in fresh.edges[graph].items():
                found[predicate][graph] = edges
        for row in self.store.select_each("graph/predicates.rq", graphs - fresh.edges.keys()):
            if row["p"]:
                found[row["p"]][row["g"]] = Edges(int(row["count"].value))
        return found


class LoadedSource(GraphSource):
    key = LOADED

    def __init__(self, files: LoadedFiles, index: Index) -> None:
        self.scope, self.shown_scope, self.versions = files.scope, files.shown_scope, files.versions
        store = files.collection.store
        self.templates = store.templates
        if not isinstance(store, OxigraphStore):
            self.engine = Engine(False, cast("RemoteStore", store).dialect.alters_literals)
        self._files = files
        self._index = index

    def select(self, template: str, /, **values: object) -> list[Row]:
        return self._files.store.select(template, **values)

    def outlines(self, nodes: Many[Node]) -> Mapping[Node, NodeOutline]:
        return self._index.outlines(nodes)

    def evidence(self, homes: Homes) -> Iterator[tuple[Triple, Evidence]]:
        for row in self._files.collection.select_each("graph/evidence.rq", homes):
            if shared := self._files.subgraphs.get(row["subgraph"]):
                triple = Triple(row["s"], row["p"], row["o"])
                if triple not in homes and row["o"].value in ("0", "1"):  # as Virtuoso gives a boolean back
                    triple = Triple(row["s"], row["p"], Literal(row["o"].value == "1"))
                yield triple, replace(shared, node=row["evidence"], section=_row(triple))


def _row(triple: Triple) -> str | None:
    """Where in a table its subject stands, if it is a row of one."""
    found = ROW.fullmatch(str(triple.subject).strip("<>"))
    return found and " › ".join(filter(None, (unquote(found[1] or ""), f"row {found[2]}")))


def _sorted(nodes: Iterable[NamedNode]) -> tuple[NamedNode, ...]:
    return tuple(sorted(set(nodes), key=str))
