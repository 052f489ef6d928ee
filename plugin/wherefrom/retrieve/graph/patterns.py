"""The triple patterns that a plan's steps and classes stand for, once the graph's axioms are taken in."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from pyoxigraph import NamedNode, Triple, Variable

from wherefrom.index.graph.axioms import Hop, Route
from wherefrom.index.graph.references import Reference
from wherefrom.index.graph.schema import GraphSchema
from wherefrom.index.graph.summary import DEEPEST_CHAIN
from wherefrom.index.graph.terms import node_of
from wherefrom.language.words import fold
from wherefrom.model.plan import Step
from wherefrom.vocab import OWL, RDF

_UNSEEN_CHAIN, _UNSEEN_LIST = 6, 12  # links that are followed at an endpoint, whose longest chain is unknown
_TAKEN = ("s", "p", "o", "triple", "subgraph", "evidence", "answer", "matches")  # by the templates


@dataclass(frozen=True)
class TriplePattern:
    subject: Variable
    predicate: NamedNode
    object: Variable | NamedNode
    graph: str  # the name of the variable for its graph
    mark: Variable | None = None  # bound in a witness if this alternative matched
    axioms: tuple[Triple, ...] = ()
    is_deepest: bool = False  # a chain that gets this far may go on further than it is followed


@dataclass(frozen=True)
class Alternatives:
    alternatives: list[list["Pattern"]]
    is_apart: bool = False  # they are worked out once, and not again for each match of the rest


@dataclass(frozen=True)
class ValuesPattern:
    variable: Variable | tuple[Variable, ...]
    terms: list[object]


Pattern = TriplePattern | Alternatives | ValuesPattern


class Patterns:
    """Gives out the variables of one query, and remembers the triple patterns."""

    def __init__(self, schema: GraphSchema) -> None:
        self.triples: list[TriplePattern] = []
        self._schema = schema
        self._names = set(_TAKEN)

    def variable(self, label: str) -> Variable:
        base = "_".join(re.findall("[a-z0-9]+", fold(label))[:4])[:40] or "thing"
        name = next(each for n in range(1, 10_000) if (each := base + f"_{n}" * (n > 1)) not in self._names)
        self._names.add(name)
        return Variable(name)

    def membership(self, thing: Variable, kind: NamedNode) -> list[Pattern]:
        schema = self._schema
        stated = set(map(schema.term, schema.stated_as(schema.role(kind))))
        kinds = {each: axioms for each, axioms in schema.subclasses(kind).items() if each in stated}
        if len(kinds) <= 1:
            only, axioms = next(iter(kinds.items()), (kind, ()))
            return [self._triple(thing, Step(RDF.type, True), only, axioms)]
        found = self.variable("class")
        return [ValuesPattern(found, list(kinds)), self._triple(thing, Step(RDF.type, True), found)]

    def step(self, near: Variable, step: Step, far: Variable) -> list[Pattern]:
        if reference := self._schema.references.get(step.predicate):
            exact, *odd = self._joins(*((near, far) if step.forward else (far, near)), reference)
            return [Alternatives([exact, *odd], is_apart=True)] if odd else exact
        routes = self._schema.routes(step)
        if not routes:
            return [self._triple(near, step, far)]
        return _any_of(self._route(near, route, far, len(routes) > 1) for route in routes)

    def _joins(self, row: Variable, other: Variable, reference: Reference) -> Iterator[list[Pattern]]:
        """To the row whose key a cell has. A cell that refers to no row stands for itself. Odd cells are
        listed, since a store would go through both tables for each row to find them."""
        column, key = (Step(NamedNode(each), True) for each in (reference.column, reference.key))
        triple = partial(self._triple, marked=bool(reference.respelt or reference.strays))
        cell = self.variable("cell")
        yield [triple(row, column, cell), triple(other, key, cell)]
        if reference.respelt:
            cell, own = spellings = self.variable("cell"), self.variable("key")
            pairs = ValuesPattern(spellings, [tuple(map(node_of, each)) for each in reference.respelt])
            yield [pairs, triple(row, column, cell), triple(other, key, own)]
        if reference.strays:
            stray = self.variable("cell")  # in MINUS, Virtuoso goes wrong if VALUES binds `other` itself
            listed = ValuesPattern(stray, [*map(node_of, reference.strays)])
            yield [listed, triple(row, column, stray), triple(row, column, other)]

    def _route(
        self, near: Variable, route: Route, far: Variable, marked: bool, taken: int = 0
    ) -> list[Pattern]:
        """A repeated hop is written out: a property path could not keep to the graphs in scope."""
        hop, rest = route[0], route[1:]
        if hop.repeats:
            most, is_all = self._most_repeats(hop, rest)
            if taken == most:
                return self._route(near, rest, far, marked)
            link = self.variable("link")
            further = self._hop(near, hop, link, True, is_deepest=taken + 1 == most and not is_all)
            return _any_of(
                [self._route(near, rest, far, True), further + self._route(link, route, far, True, taken + 1)]
            )
        if not rest:
            return self._hop(near, hop, far, marked)
        link = self.variable("link")
        found = self._hop(near, hop, link, marked)
        if hop.restricting:
            found.append(self._triple(link, Step(OWL.onProperty, True), hop.restricting, marked=marked))
        return found + self._route(link, rest, far, marked)

    def _most_repeats(self, hop: Hop, rest: Route) -> tuple[int, bool]:
        predicates = {way.step.predicate for way in hop.ways}
        depths = [self._schema.depth(predicate) for predicate in predicates]
        if None in depths or len(hop.ways) > 1:
            return _UNSEEN_LIST if RDF.rest in predicates else _UNSEEN_CHAIN, False
        depth = sum(filter(None, depths))
        return depth - 1, depth < DEEPEST_CHAIN

    def _hop(
        self, near: Variable, hop: Hop, far: Variable, marked: bool, is_deepest: bool = False
    ) -> list[Pattern]:
        marked = marked or len(hop.ways) > 1
        return _any_of(
            [self._triple(near, step, far, axioms, marked, is_deepest)] for step, axioms in hop.ways
        )

    def _triple(
        self,
        near: Variable,
        step: Step,
        far: Variable | NamedNode,
        axioms: tuple[Triple, ...] = (),
        marked: bool = False,
        is_deepest: bool = False,
    ) -> TriplePattern:
        subject, value = (near, far) if step.forward else (far, near)
        assert isinstance(subject, Variable)
        graph, mark = self.variable("graph").value, self.variable("matched") if marked else None
        self.triples.append(TriplePattern(subject, step.predicate, value, graph, mark, axioms, is_deepest))
        return self.triples[-1]


def _any_of(alternatives: Iterable[list[Pattern]]) -> list[Pattern]:
    listed = list(alternatives)
    return listed[0] if len(listed) == 1 else [Alternatives(listed)]
