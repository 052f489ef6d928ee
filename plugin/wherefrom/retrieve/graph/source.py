"""What a question needs from a place that holds triples."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from markupsafe import Markup
from pyoxigraph import Literal, NamedNode, Triple

from wherefrom.index.graph.terms import Node, NodeOutline
from wherefrom.model.edges import Evidence
from wherefrom.store import Row
from wherefrom.store.templates import Templates, syntax
from wherefrom.vocab import XSD

MOST_ROWS = 100_000

Homes = Mapping[Triple, Collection[NamedNode | None]]  # the graphs in which each triple was found


@dataclass(frozen=True)
class Scope:
    """Which graphs a query may read."""

    prefix: str = ""  # of their names; without one, any graph but wherefrom's own
    include: tuple[NamedNode, ...] = ()
    exclude: tuple[NamedNode, ...] = ()
    only_included: bool = False  # no named graph but those in `include`
    default: bool = False
    refuses_graph: bool = False  # the endpoint has no named graphs, and no query may say GRAPH


@dataclass(frozen=True)
class LoadedScope:
    """The graphs of loaded files. See the macro `stated` for how each is read."""

    provenance: NamedNode
    graphs: tuple[NamedNode, ...] = ()  # if they are few
    versions: tuple[NamedNode, ...] = ()  # else the versions that they belong to
    subgraphs: tuple[NamedNode, ...] = ()  # or, where they were superseded, what holds their reifiers


@dataclass(frozen=True)
class Engine:
    """What a query has to allow for."""

    is_oxigraph: bool = True  # as far as is known; another may hold one literal in several spellings
    alters_literals: bool = False  # see `Dialect`


class GraphSource(ABC):
    """Serves one question."""

    key: str  # in `GraphSchema.holders`
    scope: Scope | LoadedScope  # for the queries that are run
    shown_scope: Scope | LoadedScope  # for the query that a user is given
    versions: tuple[NamedNode, ...]
    templates: Templates
    document: NamedNode | None = None  # of an attached graph
    place = ""  # where the shown query runs, if not in wherefrom's store
    engine = Engine()

    @abstractmethod
    def select(self, template: str, /, **values: object) -> list[Row]: ...

    @abstractmethod
    def outlines(self, nodes: Collection[Node]) -> Mapping[Node, NodeOutline]: ...

    @abstractmethod
    def evidence(self, homes: Homes) -> Iterator[tuple[Triple, Evidence]]:
        """For triples that this source gave. One with no graphs is an axiom, which it may not hold."""


def spellings(node: Node) -> list[object]:
    """To Virtuoso, "x" and "x"^^xsd:string are two terms."""
    if isinstance(node, Literal) and node.datatype == XSD.string:
        return [node, Markup(f"{syntax(node)}^^{XSD.string}")]
    return [node]
