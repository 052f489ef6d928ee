"""What a walk needs from a place that holds triples, and the query that every such place answers."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from pyoxigraph import NamedNode, Triple

from wherefrom.errors import StoreError
from wherefrom.model.edges import Evidence
from wherefrom.retrieve.graph.terms import WIDEST, Move, Node, Outline
from wherefrom.store import Row

MOST_ROWS = 100_000


@dataclass(frozen=True)
class Scope:
    """Which graphs a query may read."""

    prefix: str = ""  # of their names; without one, any graph but wherefrom's own
    include: tuple[NamedNode, ...] = ()
    exclude: tuple[NamedNode, ...] = ()
    only_included: bool = False  # no named graph but those in `include`
    default: bool = False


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
            raise StoreError(f"one step of the question reaches over {MOST_ROWS:,} triples; name something narrower")
        return rows

    def follow_rows(
        self, whole: Sequence[Move], every: Sequence[Move], hubs: Sequence[Move], unsampled: Sequence[Move] = ()
    ) -> list[Row]:
        meetings = [
            (number, hub, step, *group)
            for number, (hub, step) in enumerate(hubs)
            for group in by_direction([move for move in every if move[0] != hub])
        ]
        if not (whole or meetings or unsampled):
            return []
        return self.bounded(
            "graph/follow.rq",
            moves=by_direction(whole),
            meetings=meetings,
            unsampled=unsampled,
            widest=WIDEST,
        )


def by_direction(moves: Sequence[Move]) -> list[tuple[bool, list[tuple[Node, NamedNode]]]]:
    groups = defaultdict(list)
    for node, step in moves:
        groups[step.forward].append((node, step.predicate))
    return sorted(groups.items())
