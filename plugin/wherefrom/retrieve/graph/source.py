"""What a walk needs from a place that holds triples, and the query that every such place answers."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup
from pyoxigraph import Literal, NamedNode, Triple

from wherefrom.errors import StoreError
from wherefrom.model.edges import Evidence
from wherefrom.retrieve.graph.terms import WIDEST, Move, Node, Outline
from wherefrom.store import Row
from wherefrom.store.templates import syntax
from wherefrom.vocab import XSD

MOST_ROWS = 100_000


@dataclass(frozen=True)
class Scope:
    """Which graphs a query may read."""

    prefix: str = ""  # of their names; without one, any graph but wherefrom's own
    include: tuple[NamedNode, ...] = ()
    exclude: tuple[NamedNode, ...] = ()
    only_included: bool = False  # no named graph but those in `include`
    default: bool = False
    refuses_graph: bool = False  # the endpoint has no named graphs, and no query may say GRAPH


class Source(ABC):
    """Serves one question."""

    scope: Scope

    @abstractmethod
    def select(self, template: str, /, **values: object) -> list[Row]: ...

    @abstractmethod
    def outlines(self, nodes: Collection[Node]) -> Mapping[Node, Outline]: ...

    @abstractmethod
    def follow(self, moves: Sequence[Move], hubs: Sequence[Move]) -> Iterator[tuple[Move, Node]]:
        """Where the moves lead: everywhere, or from a hub to a sample. Where one of them and one of `hubs`
        lead to the same node, both edges come, whether or not a sample holds them."""

    @abstractmethod
    def evidence(self, triples: Sequence[Triple]) -> Iterator[tuple[Triple, Evidence]]: ...

    def bounded(self, template: str, /, **values: object) -> list[Row]:
        """The LIMIT protects the server, and never decides a result."""
        rows = self.select(template, scope=self.scope, limit=MOST_ROWS, **values)
        if len(rows) >= MOST_ROWS:
            raise StoreError(
                f"one step of the question reaches over {MOST_ROWS:,} triples; name something narrower"
            )
        return rows

    def follow_rows(
        self, moves: Sequence[Move], hubs: Sequence[Move], wide: Collection[Move], *, sample: bool
    ) -> list[Row]:
        values = follow_values(moves, hubs, wide, sample=sample)
        needed = values["whole"] or values["intersections"] or values["unsampled"]
        return self.bounded("graph/follow.rq", **values) if needed else []


def follow_values(
    moves: Sequence[Move], hubs: Sequence[Move], wide: Collection[Move], *, sample: bool
) -> dict[str, object]:
    """For graph/follow.rq, whose rows refer to moves and hubs by their place in these lists."""
    numbered = list(enumerate(moves))
    return {
        "whole": by_direction((number, move) for number, move in numbered if move not in wide),
        "intersections": [
            (place, hub, step, is_wide, *group)
            for place, (hub, step) in enumerate(hubs)
            for is_wide in (False, True)
            for group in by_direction(
                (number, move) for number, move in numbered if move[0] != hub and (move in wide) == is_wide
            )
        ],
        "unsampled": [(number, *move) for number, move in numbered if sample and move in wide],
        "widest": WIDEST,
    }


def by_direction(moves: Iterable[tuple[int, Move]]) -> list[tuple[bool, list[tuple[int, object, NamedNode]]]]:
    groups: dict[bool, list[tuple[int, object, NamedNode]]] = defaultdict(list)
    for number, (node, step) in moves:
        groups[step.forward] += ((number, spelling, step.predicate) for spelling in spellings(node))
    return sorted(groups.items())


def spellings(node: Node) -> list[object]:
    """To Virtuoso, "x" and "x"^^xsd:string are two terms."""
    if isinstance(node, Literal) and node.datatype == XSD.string:
        return [node, Markup(f"{syntax(node)}^^{XSD.string}")]
    return [node]
