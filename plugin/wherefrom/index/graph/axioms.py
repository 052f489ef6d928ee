"""The ways in which a graph may state one step, by its own axioms and by the conventions of RDF."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from pyoxigraph import NamedNode, Triple

from wherefrom.index.graph.vocabularies import BUILT_IN
from wherefrom.model.plan import Step
from wherefrom.vocab import OWL, RDF, RDFS

RELATING = (RDFS.subPropertyOf, OWL.equivalentProperty, OWL.inverseOf)
CHARACTERISTICS = (OWL.SymmetricProperty, OWL.TransitiveProperty)
_FILLERS = (OWL.someValuesFrom, OWL.hasValue)
_INSTANCE_OF, _SUBCLASS_OF = "/P31", "/P279"  # Wikidata's


class Way(NamedTuple):
    """A step as it is stated, and the axioms by which it counts as the one that was asked for."""

    step: Step
    axioms: tuple[Triple, ...] = ()


class Hop(NamedTuple):
    ways: tuple[Way, ...]  # any one of them
    repeats: bool = False  # it is taken any number of times, none included; never the first and last alone
    restricting: NamedNode | None = None  # it ends at an owl:Restriction on this property


Route = tuple[Hop, ...]


class Axioms:
    """`stated` tells whether a predicate has triples, and `holds_lists` whether they lead to an rdf:List."""

    def __init__(
        self,
        triples: Iterable[Triple],
        restricted: Iterable[NamedNode],
        stated: Sequence[NamedNode],
        holds_lists: Callable[[NamedNode], bool],
    ) -> None:
        self._stated, self._restricted, self._holds_lists = set(stated), set(restricted), holds_lists
        self._narrower: dict[object, list[tuple[NamedNode, bool, Triple]]] = defaultdict(list)
        self._transitive: dict[object, Triple] = {}
        for axiom in (*triples, *BUILT_IN):
            subject, predicate, value = axiom
            assert isinstance(subject, NamedNode) and isinstance(value, NamedNode)
            if value == OWL.TransitiveProperty:
                self._transitive[subject] = axiom
            elif value == OWL.SymmetricProperty:
                self._narrower[subject].append((subject, False, axiom))
            else:
                self._narrower[value].append((subject, predicate != OWL.inverseOf, axiom))
                if predicate != RDFS.subPropertyOf:
                    self._narrower[subject].append((value, predicate != OWL.inverseOf, axiom))

    def routes(self, step: Step) -> list[Route]:
        routes = list(self._forward(step.predicate))
        return routes if step.forward else [_reversed(route) for route in routes]

    def _forward(self, predicate: NamedNode) -> Iterator[Route]:
        ways = self._ways(predicate)
        lists = tuple(way for way in ways if way.step.forward and self._holds_lists(way.step.predicate))
        if direct := tuple(way for way in ways if way not in lists):
            if axiom := self._transitive.get(predicate):
                further = tuple(Way(step, (*axioms, axiom)) for step, axioms in direct)
                yield Hop(further, repeats=True), Hop(direct)
            else:
                yield (Hop(direct),)
        if lists:
            yield Hop(lists), _along(RDF.rest)._replace(repeats=True), _along(RDF.first)
        if predicate in self._restricted and (fillers := [each for each in _FILLERS if each in self._stated]):
            yield _along(RDFS.subClassOf)._replace(restricting=predicate), _along(*fillers)
        if predicate.value.endswith(_INSTANCE_OF):
            above = NamedNode(predicate.value.removesuffix(_INSTANCE_OF) + _SUBCLASS_OF)
            if above in self._stated:
                yield _along(predicate), _along(above)._replace(repeats=True), _along(above)

    def _ways(self, predicate: NamedNode) -> list[Way]:
        found = {Step(predicate, True): tuple[Triple, ...]()}
        for step in (waiting := list(found)):
            for other, same_way, axiom in self._narrower.get(step.predicate, ()):
                if (narrower := Step(other, step.forward == same_way)) not in found:
                    found[narrower] = (*found[step], axiom)
                    waiting.append(narrower)
        return [Way(step, axioms) for step, axioms in found.items() if step.predicate in self._stated]


def _along(*predicates: NamedNode) -> Hop:
    return Hop(tuple(Way(Step(predicate, True)) for predicate in predicates))


def _reversed(route: Route) -> Route:
    hops = [hop._replace(ways=tuple(Way(step.back, axioms) for step, axioms in hop.ways)) for hop in route]
    if hops[0].repeats:  # a transitive step, which reads the same from either end
        return tuple(hops)
    # A restriction lies between two hops, and belongs to whichever now comes first.
    marks = [hop.restricting for hop in hops[-2::-1]] + [None]
    return tuple(hop._replace(restricting=mark) for hop, mark in zip(hops[::-1], marks, strict=True))
