"""Runs a plan that needs several sources, on a copy of the edges that it can reach in each."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache

import pyoxigraph
from pyoxigraph import BlankNode, NamedNode, Quad, QuerySolutions, Triple

from wherefrom.index.graph.terms import NodeOutline, key_of
from wherefrom.model.edges import Evidence
from wherefrom.model.plan import Node, Plan, Step
from wherefrom.retrieve.graph.checking import anchors
from wherefrom.retrieve.graph.source import MOST_ROWS, GraphSource, Homes, Scope, spellings
from wherefrom.retrieve.graph.view import View
from wherefrom.store import Row
from wherefrom.store.dialect import canonical
from wherefrom.store.templates import Templates
from wherefrom.vocab import OWL, RDF

_MOST_NEAR = 1000  # nodes that are named in a request; with more, the whole predicate is read


_templates = cache(Templates)  # without the dialect of the store


class StoppedError(Exception):
    """A plan was not run to its end. The message completes "The query was stopped: "."""


class CopiedSource(GraphSource):
    scope = shown_scope = Scope(default=True, refuses_graph=True)
    place = "This reads several sources as one graph, so no one store can run it"

    def __init__(self, plan: Plan, sources: Sequence[GraphSource], view: View) -> None:
        self.key, self.templates = "", _templates()
        self.versions = tuple(version for source in sources for version in source.versions)
        self._sources, self._schema = sources, view.index.schema
        self._homes: dict[GraphSource, dict[Triple, set[NamedNode | None]]] = {
            each: defaultdict(set) for each in sources
        }
        self._database = pyoxigraph.Store()
        self._copy(plan)

    def select(self, template: str, /, **values: object) -> list[Row]:
        found = self._database.query(self.templates.render(template, **values))
        assert isinstance(found, QuerySolutions)
        return list(found)

    def outlines(self, nodes: Collection[Node]) -> Mapping[Node, NodeOutline]:
        return {}

    def evidence(self, homes: Homes) -> Iterator[tuple[Triple, Evidence]]:
        for source, copied in self._homes.items():
            own = {
                triple: copied.get(triple, ())
                for triple, found in homes.items()
                if triple in copied or not found
            }
            yield from source.evidence(own) if own else ()

    def _copy(self, plan: Plan) -> None:
        """Outwards from a thing that is named, so that only the edges at the nodes reached are read."""
        start, condition = next(iter(anchors(plan).items()), (0, None))
        reached: dict[int, Collection[Node] | None] = {start: None}
        if condition and isinstance(condition.operand, tuple):
            reached[start] = [
                each for each in condition.operand if isinstance(each, NamedNode | pyoxigraph.Literal)
            ]
        for number in (waiting := [start]):
            thing = plan.things[number]
            if thing.kind and reached[number] is None:
                self._edges(Step(RDF.type, False), list(self._schema.subclasses(thing.kind)))
            elif thing.kind:
                self._edges(Step(RDF.type, True), reached[number])
            onward = [(other, each.step) for other, each in enumerate(plan.things) if each.parent == number]
            onward += [(thing.parent, thing.step.back)] if thing.parent is not None and thing.step else []
            for other, step in onward:
                if step and other not in reached:
                    reached[other] = self._follow(step, reached[number])
                    waiting.append(other)
        for each in plan.all_conditions():
            if isinstance(each.operand, Plan):
                self._copy(each.operand)

    def _follow(self, step: Step, near: Collection[Node] | None) -> set[Node]:
        if reference := self._schema.references.get(step.predicate):
            rows = [
                self._edges(Step(NamedNode(each), False), None) for each in (reference.column, reference.key)
            ]
            return rows[step.forward]
        ends = set()
        for route in self._schema.routes(step):
            for hop in route:
                if hop.restricting:
                    self._edges(Step(OWL.onProperty, False), [hop.restricting])
                for way in hop.ways:
                    ends |= self._edges(way.step, near if len(route) == 1 else None)
        return ends

    def _edges(self, step: Step, near: Collection[Node] | None) -> set[Node]:
        if near is not None and not near:
            return set()
        named = sorted(near, key=key_of) if near and len(near) <= _MOST_NEAR else []
        values = {"predicate": step.predicate, "forward": step.forward, "limit": MOST_ROWS}
        ends, holders = set(), self._schema.holders(self._schema.role(step))
        for source in (each for each in self._sources if each.key in holders):
            terms = [each for node in named for each in spellings(node)]
            rows = source.select("graph/edges.rq", scope=source.scope, near=terms, **values)
            if len(rows) >= MOST_ROWS:
                raise StoppedError(
                    f"one step across its sources has over {MOST_ROWS:,} edges; name something narrower"
                )
            for row in rows:
                subject, value = row["subject"], row["object"]
                if isinstance(subject, BlankNode) or isinstance(value, BlankNode):
                    raise StoppedError(
                        "it needs several sources and an endpoint's blank nodes, which cannot be copied"
                    )
                if not isinstance(value, Triple):
                    triple = Triple(subject, step.predicate, value := canonical(value))
                    self._homes[source][triple].add(row["g"])
                    self._database.add(Quad(*triple))
                    ends.add(value if step.forward else subject)
        return ends
