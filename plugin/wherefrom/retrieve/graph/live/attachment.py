"""What is recorded of an attached graph: where it is, and which parts of it may be read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pyoxigraph import NamedNode, Quad

from wherefrom import iris
from wherefrom.errors import UsageError
from wherefrom.retrieve.graph.source import Scope
from wherefrom.store import Row
from wherefrom.store.describe import describe
from wherefrom.vocab import WF

HOST = NamedNode(iris.BASE + "host")  # the caller's own graphs, in the pyoxigraph store that they passed in
DEFAULT_GRAPH = NamedNode(iris.BASE + "default-graph")


@dataclass(frozen=True)
class Attachment:
    location: NamedNode
    include: tuple[NamedNode, ...] = ()  # empty means all
    exclude: tuple[NamedNode, ...] = ()
    reads_default: bool = False
    takes_credentials: bool = False
    refuses_graph: bool = False  # it holds triples only, and fails a query that has the keyword GRAPH

    @property
    def scope(self) -> Scope:
        include, exclude = (
            tuple(graph for graph in graphs if graph != DEFAULT_GRAPH)
            for graphs in (self.include, self.exclude)
        )
        return Scope("", include, exclude, bool(self.include), self.reads_default, self.refuses_graph)

    @property
    def allows_default(self) -> bool:
        return DEFAULT_GRAPH not in self.exclude and (not self.include or DEFAULT_GRAPH in self.include)

    def quads(self, graph: NamedNode, version: NamedNode) -> list[Quad]:
        return describe(
            graph,
            version,
            (WF.includesGraph, list(self.include)),
            (WF.excludesGraph, list(self.exclude)),
            (WF.readsDefaultGraph, int(self.reads_default)),
            (WF.takesCredentials, int(self.takes_credentials)),
            (WF.refusesGraph, 1 if self.refuses_graph else None),
        )


def attachments(rows: Iterable[Row]) -> dict[NamedNode, Attachment]:
    """For each attached version among the rows of graph/sources.rq."""
    settings: dict[tuple[NamedNode, NamedNode], dict[NamedNode, set[NamedNode]]] = {}
    for row in rows:
        if row["setting"]:
            found = settings.setdefault((row["version"], row["location"]), defaultdict(set))
            found[row["setting"]].add(row["value"])
    return {
        version: Attachment(
            location,
            _ordered(found[WF.includesGraph]),
            _ordered(found[WF.excludesGraph]),
            any(flag.value == "1" for flag in found[WF.readsDefaultGraph]),
            any(flag.value == "1" for flag in found[WF.takesCredentials]),
            bool(found[WF.refusesGraph]),
        )
        for (version, location), found in sorted(settings.items(), key=lambda item: item[0][1].value)
    }


def graphs_named(names: str | Sequence[str], *kept: NamedNode) -> tuple[NamedNode, ...]:
    graphs = set(kept)
    for name in [names] if isinstance(names, str) else names:
        try:
            graphs.add(DEFAULT_GRAPH if name.lower() == "default" else NamedNode(name.strip().strip("<>")))
        except ValueError:
            raise UsageError(f"{name!r} is not a graph's IRI, or the word default") from None
    return _ordered(graphs)


def _ordered(graphs: Iterable[NamedNode]) -> tuple[NamedNode, ...]:
    return tuple(sorted(graphs, key=str))
