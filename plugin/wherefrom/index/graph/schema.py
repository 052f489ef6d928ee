"""What a plan can be made of: the roles that a graph's nodes have, and which of them go together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from pyoxigraph import NamedNode, Triple

from wherefrom.index.graph.axioms import Axioms, Route
from wherefrom.index.graph.references import Reference
from wherefrom.index.graph.summary import Profile, Role
from wherefrom.model.plan import Plan, Step
from wherefrom.vocab import OWL, RDF, RDFS

_APART = 0.05  # the fit of two roles that no one node was seen to have, but that one might
_UNSEEN = 0.5  # and of roles in different sources, which were never counted together
_MACHINERY = (OWL.base, RDF.base, RDFS.base, "http://www.w3.org/2008/05/skos-xl#")
_ASKABLE = (
    RDF.type,
    RDF.value,
    RDFS.label,
    RDFS.comment,
    RDFS.seeAlso,
    RDFS.subClassOf,
    RDFS.member,
    OWL.sameAs,
)


class GraphSchema:
    """Safe to use from several threads. See summary.py for how roles are numbered."""

    def __init__(
        self,
        summary: Mapping[str, Any],
        predicates: Sequence[NamedNode],
        parents: Mapping[NamedNode, Sequence[NamedNode]],
    ) -> None:
        self.is_exact: bool = summary["exact"]
        self._predicates, self._classes, self._parents = predicates, list(parents), parents
        self._roles = {node: 2 * number for number, node in enumerate(predicates)}
        self._class_roles = {node: ~number for number, node in enumerate(self._classes)}
        self._stated = {found["role"]: found for found in summary["roles"]}
        self._children: dict[NamedNode, list[NamedNode]] = defaultdict(list)
        for kind, above in parents.items():
            for parent in above:
                self._children[parent].append(kind)
        self.references = {NamedNode(each[0]): Reference(*each) for each in summary["references"]}
        self._axioms = Axioms(
            (Triple(*map(NamedNode, axiom)) for axiom in summary["axioms"]),
            map(NamedNode, summary["restricted"]),
            [node for node, role in self._roles.items() if role in self._stated],
            self._holds_lists,
        )
        self.routes = lru_cache(maxsize=None)(self._axioms.routes)
        self.stated_as = lru_cache(maxsize=None)(self._stated_as)
        self.beside = lru_cache(maxsize=None)(self._beside)
        self.fit = lru_cache(maxsize=200_000)(self._fit)
        self.profile = lru_cache(maxsize=None)(self._profile)

    def role(self, term: Step | NamedNode) -> Role:
        """Of the node that a step leaves, or of a class's members. KeyError if the graph has neither."""
        if isinstance(term, Step):
            return self._roles[term.predicate] + (not term.forward)
        return self._class_roles[term]

    def step(self, role: Role) -> Step:
        return Step(self._predicates[role // 2], role % 2 == 0)

    def term(self, role: Role) -> NamedNode:
        return self._classes[~role] if role < 0 else self._predicates[role // 2]

    @cached_property
    def askable(self) -> frozenset[Role]:
        """The roles that some node has, but for those that only describe the vocabulary."""
        roles = (*self._class_roles.values(), *range(2 * len(self._predicates)))
        return frozenset(
            role
            for role in roles
            if (self.term(role) in _ASKABLE or not self.term(role).value.startswith(_MACHINERY))
            and self.stated_as(role)
        )

    def has_members(self, node: object) -> bool:
        return isinstance(node, NamedNode) and self._class_roles.get(node) in self.askable

    def has_terms_of(self, plan: Plan) -> bool:
        nested = (each.operand for each in plan.all_conditions() if isinstance(each.operand, Plan))
        return all(map(self.has_terms_of, nested)) and all(
            (not kind or kind in self._class_roles) and (not step or step.predicate in self._roles)
            for _, step, kind, _ in plan.things
        )

    def roles_of(self, steps: Iterable[Step], classes: Iterable[NamedNode]) -> frozenset[Role]:
        """Of a node with these edges and classes, inferred roles included."""
        stated = [self.role(step) for step in steps if step.predicate in self._roles]
        stated += (self._class_roles[kind] for kind in classes if kind in self._class_roles)
        return frozenset(role for each in stated for role in self._implied.get(each, ()))

    def subclasses(self, kind: NamedNode) -> dict[NamedNode, tuple[Triple, ...]]:
        """The class and all below it, each with the axioms that put it there."""
        found = {kind: tuple[Triple, ...]()}
        for above in (waiting := [kind]):
            for child in self._children.get(above, ()):
                if child not in found:
                    found[child] = (Triple(child, RDFS.subClassOf, above), *found[above])
                    waiting.append(child)
        return found

    def nodes(self, role: Role) -> int:
        return self._total(role, "nodes")

    def fan_out(self, role: Role) -> float:
        """The mean number of edges of a node that has any."""
        return self._total(role, "edges") / max(self.nodes(role), 1)

    def spread(self, role: Role) -> float:
        """The mean number of edges of the node that an edge leads to, which is more likely a hub."""
        return self._total(role, "squares") / max(self._total(role, "edges"), 1)

    def widest(self, role: Role) -> int:
        """The most edges that one node may have."""
        found = (self._stated[each] for each in self.stated_as(role))
        return sum(each["widest"] or each["edges"] for each in found)

    def depth(self, predicate: NamedNode) -> int | None:
        """Of its longest chain, if that is known."""
        depth: int | None = self._stated.get(self._roles[predicate], {}).get("depth")
        return depth

    def holders(self, role: Role) -> frozenset[str]:
        """The sources that have it: see `GraphSource.key`."""
        return frozenset(key for each in self.stated_as(role) for key in self._stated[each]["holders"])

    def is_named(self, role: Role) -> bool:
        return 2 * self._total(role, "named") >= self._total(role, "seen")

    def is_literal(self, role: Role) -> bool:
        return role >= 0 and role % 2 == 1 and self.profile(role).literal

    def properties(self, role: Role, look: str) -> list[Role]:
        """Those that some node with this role has, and whose values look so."""
        own = (each for each in self.beside(role) if each >= 0 and each % 2 == 0)
        return [each for each in own if self.profile(each + 1).look == look]

    def share(self, role: Role, other: Role) -> float:
        """Of the nodes that have the one role, the part that has the other."""
        return min(1.0, self.beside(role).get(other, 0) / max(self._total(role, "seen"), 1))

    def is_always(self, role: Role, other: Role) -> bool:
        """Whether every node that was seen with the one role had the other, in one and the same way."""
        return all(
            any(
                self._together[each].get(way, 0) == self._stated[each]["seen"] > 0
                for way in self.stated_as(other)
            )
            for each in self.stated_as(role)
        )

    def _fit(self, role: Role, other: Role) -> float:
        """From 0, if no node can have both, to 1, if all that have the rarer have the other."""
        if role == other or self.is_literal(role) or self.is_literal(other):
            return float(not self.stated_as(role).isdisjoint(self.stated_as(other)))
        if found := max(self.share(role, other), self.share(other, role)):
            return found
        if self.holders(role).isdisjoint(self.holders(other)):
            return _UNSEEN
        return _APART * any(each < 0 and each in self.beside(other) for each in self.beside(role))

    def _beside(self, role: Role) -> dict[Role, int]:
        """For each role, how many of the nodes that were seen with this one have it too."""
        found: Counter[Role] = Counter()
        for stated in self.stated_as(role):
            for other, count in self._together[stated].items():
                for implied in self._implied.get(other, ()):
                    found[implied] += count
        return dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))

    @cached_property
    def _together(self) -> dict[Role, dict[Role, int]]:
        """Samples of an attached graph may have seen a pair from one side only."""
        found: dict[Role, dict[Role, int]] = defaultdict(dict)
        for role, stated in self._stated.items():
            for other, count in stated["together"]:
                found[role][other] = count
                found[other].setdefault(role, count)
        return found

    @cached_property
    def _implied(self) -> dict[Role, list[Role]]:
        found = defaultdict(list)
        for role in sorted(self.askable):
            for stated in self.stated_as(role):
                found[stated].append(role)
        return found

    def _stated_as(self, role: Role) -> frozenset[Role]:
        if role < 0:
            found = [self._class_roles.get(kind) for kind in self.subclasses(self.term(role))]
        else:
            routes: list[Route] = self.routes(self.step(role))
            found = [self.role(way.step) for route in routes for way in route[0].ways]
        return frozenset(each for each in found if each is not None and each in self._stated)

    def _profile(self, role: Role) -> Profile:
        """Of the nodes that have the role. Only those at the far end of a predicate have one."""
        found = [Profile(*self._stated[each]["profile"]) for each in sorted(self.stated_as(role))]
        if not found:
            return Profile()
        return found[0] if len({each.scale for each in found}) == 1 else found[0]._replace(scale=None)

    def _holds_lists(self, predicate: NamedNode) -> bool:
        if RDF.first not in self._roles or predicate == RDF.rest:
            return False
        ends = self._stated[self._roles[predicate] + 1]
        return bool(2 * dict(ends["together"]).get(self._roles[RDF.first], 0) > ends["seen"])

    def _total(self, role: Role, name: str) -> int:
        return sum(self._stated[each][name] for each in self.stated_as(role))
