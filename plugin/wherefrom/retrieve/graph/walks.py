"""A predicate path from something that the question names, and the edges found along it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from pyoxigraph import NamedNode

from wherefrom.retrieve.graph.linking import Mention
from wherefrom.retrieve.graph.terms import WIDEST, Move, Node, Step, key_of
from wherefrom.retrieve.graph.view import View

_MOST_ROUTES = 3  # kept for one end


class Hop(NamedTuple):
    near: Node
    step: Step
    far: Node


class Route(NamedTuple):
    start: Node
    hops: tuple[Hop, ...] = ()


@dataclass(frozen=True, eq=False)
class Walk:
    mention: Mention
    routes: Mapping[Node, list[Route]]  # to each end
    steps: tuple[Step, ...] = ()
    kinds: tuple[
        frozenset[NamedNode], ...
    ] = ()  # the classes that all nodes share: at the start, then each step
    branches: tuple["Walk", ...] = ()  # from other names, which met this one
    met_at: int = 0  # the number of steps taken when the last of them did
    nameless: frozenset[int] = frozenset()  # the steps that lead to nodes without a name
    cut: bool = False

    @classmethod
    def start(cls, mention: Mention, view: View) -> "Walk":
        routes = {node: [Route(node)] for node in mention.nodes}
        return cls(mention, routes, kinds=(_shared_classes(routes, view),), cut=mention.cut)

    @cached_property
    def mentions(self) -> tuple[Mention, ...]:
        return self.mention, *(mention for branch in self.branches for mention in branch.mentions)

    @cached_property
    def named(self) -> frozenset[int]:
        return frozenset().union(*(mention.places for mention in self.mentions))

    @cached_property
    def turns(self) -> frozenset[int]:
        """The steps that the next one goes back along."""
        return frozenset(
            number for number, (one, other) in enumerate(pairwise(self.steps)) if one == other.back
        )

    @cached_property
    def first_nodes(self) -> list[Node]:
        """Along its first route, without the branches."""
        start, hops = next(iter(self.routes.values()))[0]
        nodes, remaining = [start], iter(hops)
        for step in self.steps:
            nodes.append(next(hop.far for hop in remaining if hop[:2] == (nodes[-1], step)))
        return nodes

    @cached_property
    def order(self) -> tuple[object, ...]:
        """Breaks ties the same way on every run."""
        branches = [branch.order for branch in self.branches]
        steps = [step.order for step in self.steps]
        return (
            len(steps),
            sorted(self.named),
            steps,
            branches,
            [sorted(map(str, kinds)) for kinds in self.kinds],
        )

    def onward(self, view: View) -> dict[Step, list[Move]]:
        """The moves that leave its ends, other than back along the only edge that led there."""
        moves: dict[Step, list[Move]] = {}
        back = self.steps[-1].back if self.steps else None
        for node in self.routes:
            for step, degree in view.outlines[node].steps.items():
                if degree > 1 or step != back:
                    moves.setdefault(step, []).append((node, step))
        return moves

    def planned(self, step: Step) -> "Walk":
        """One step longer, before its edges are fetched."""
        steps, kinds = (*self.steps, step), (*self.kinds, frozenset[NamedNode]())
        return Walk(self.mention, {}, steps, kinds, self.branches, self.met_at, self.nameless)

    def extended(self, step: Step, view: View) -> "Walk":
        routes: dict[Node, list[Route]] = {}
        circles: dict[Node, list[Route]] = {}
        cut = self.cut
        for near, before in self.routes.items():
            if not (degree := view.degree((near, step))):
                continue
            reached = view.reached.get((near, step), ())
            cut |= len(reached) < degree and (degree > WIDEST or not view.has_followed((near, step)))
            for far in sorted(reached, key=key_of):
                hop, undone = Hop(near, step, far), Hop(far, step.back, near)
                for start, hops in before:
                    if hop not in hops and undone not in hops:
                        found = (circles if far == start else routes).setdefault(far, [])
                        if len(found) < _MOST_ROUTES:
                            found.append(Route(start, (*hops, hop)))
        # What the question names is not its answer, unless there is no other.
        routes = routes or circles
        kinds = (*self.kinds, _shared_classes(routes, view))
        nameless = self.nameless | {len(self.steps)} if all(map(view.is_nameless, routes)) else self.nameless
        return replace(
            self, routes=routes, steps=(*self.steps, step), kinds=kinds, nameless=nameless, cut=cut
        )

    def narrowed(self, kind: NamedNode, view: View) -> "Walk":
        routes = {node: found for node, found in self.routes.items() if kind in view.outlines[node].classes}
        return replace(self, routes=routes, kinds=(*self.kinds[:-1], _shared_classes(routes, view)))

    def joined(self, other: "Walk", view: View, *, cut: bool) -> "Walk":
        """Keeps the ends that the other walk reaches too."""
        routes = {
            node: [Route(start, (*hops, *other.routes[node][0].hops)) for start, hops in found]
            for node, found in self.routes.items()
            if node in other.routes
        }
        return replace(
            self,
            routes=routes,
            kinds=(*self.kinds[:-1], _shared_classes(routes, view)),
            branches=(*self.branches, other),
            met_at=len(self.steps),
            cut=cut,
        )


def _shared_classes(nodes: Mapping[Node, object], view: View) -> frozenset[NamedNode]:
    """Nodes that have no class do not count against the others."""
    classes = {view.outlines[node].classes for node in nodes} - {frozenset()}
    return frozenset.intersection(*classes) if classes else frozenset()
