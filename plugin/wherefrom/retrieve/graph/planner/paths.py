"""The steps that no word asks for, by which one thing of a plan can lead to another."""

from collections import defaultdict
from functools import lru_cache
from math import log
from typing import NamedTuple

from wherefrom.index.graph.summary import Role
from wherefrom.index.graph.terms import is_label, naming_rank
from wherefrom.retrieve.graph.planner.predicate_match import Lexicon
from wherefrom.vocab import OWL, RDF

# Sorts of unsaid steps: to the value or node that is named, along a key, through a nameless node, any other.
TO_VALUE, TO_NAME, PLAIN, THROUGH, TELLING = "to value", "to name", "plain", "through", "telling"
_LEAST_FIT = 0.02
_RARE = 0.05  # that two roles meet at all counts for this much, since a question may be about the exception
_LONGEST = 3
_MOST_OF_A_LENGTH = 300
_MOST_PATHS = 5


class Path(NamedTuple):
    steps: tuple[Role, ...]
    sorts: tuple[str, ...]
    misfit: float  # minus the sum of the logarithms of the fits at its nodes
    rarity: float = 0.0  # the part of its target's nodes that do not have its last step


class Paths:
    """Safe to use from several threads. A target is a role, or all the roles of a named node."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._schema = lexicon, lexicon.schema
        self.between = lru_cache(maxsize=50_000)(self._between)
        self.fit = lru_cache(maxsize=100_000)(self._fit)
        self.are_alike = lru_cache(maxsize=None)(self._are_alike)
        self._towards = lru_cache(maxsize=2_000)(self._leading_to)

    def _fit(self, roles: tuple[Role, ...], named: frozenset[Role] | None, role: Role) -> tuple[float, bool]:
        """How well a thing can have one more role, and whether the nodes that it names lack that."""
        schema = self._schema
        if named is None:
            fit = min((schema.fit(each, role) for each in roles), default=1.0)
            return fit and max(fit, _RARE), False
        if role in named:
            return 1.0, False
        if role < 0 and any(each < 0 for each in named):
            return 0.0, True
        own = [each for each in named if each < 0] or [each for each in named if not self._is_universal(each)]
        return max((schema.fit(each, role) for each in own), default=0.0), True

    def _is_universal(self, role: Role) -> bool:
        return role % 2 == 0 and self._lexicon.is_basic(role)

    def _are_alike(self, role: Role) -> bool:
        """Whether a predicate joins things of one kind, so that only the wording tells its direction."""
        schema = self._schema
        if schema.share(role, role ^ 1) > 0.1 or schema.share(role ^ 1, role) > 0.1:
            return True
        shared = [
            each
            for each in schema.beside(role)
            if min(schema.share(role, each), schema.share(role ^ 1, each)) > 0.5
        ]
        shared = [each for each in shared if each < 0 or not self._is_universal(each)]
        return any(each < 0 for each in shared) or len(shared) > 1

    def _between(
        self, roles: tuple[Role, ...], named: frozenset[Role] | None, target: Role | frozenset[Role]
    ) -> list[Path]:
        """The shortest, and those of two steps. To a name or a class, a meeting does not end the search."""
        found: list[Path] = []
        for length, level in enumerate(self._towards(target), 1):
            meetings = (self.is_a_meeting(*path.steps[:2]) for path in found)
            if length > 2 and found and not ((isinstance(target, frozenset) or target < 0) and all(meetings)):
                break
            for first, rests in level.items():
                fit, lacks = self.fit(roles, named, first)
                if fit >= _LEAST_FIT and not lacks:
                    found += (self._path(steps, misfit - log(fit), target) for steps, misfit in rests)
        found.sort(
            key=lambda path: (len(path.steps) + path.sorts.count(TELLING) + path.misfit / 2, path.steps)
        )
        return found[:_MOST_PATHS]

    def is_a_meeting(self, first: Role, second: Role | None = None) -> bool:
        """Whether two steps join things only by a thing that each has one of, and shares with others."""
        schema = self._schema
        inward = () if second is None else (first, second ^ 1)
        is_shared = any(schema.widest(step ^ 1) > 1 for step in inward)
        return is_shared and all(step % 2 == 0 and schema.widest(step) == 1 for step in inward)

    def _leading_to(
        self, target: Role | frozenset[Role]
    ) -> list[dict[Role, list[tuple[tuple[Role, ...], float]]]]:
        """For each length, the paths by their first step."""
        if isinstance(target, frozenset):
            schema = self._schema
            roles = [role for role in sorted(target) if role >= 0 and schema.term(role) != RDF.type]
            # Who is in a team is not just its head, where that is a sub-property.
            level: list[tuple[tuple[Role, ...], float]] = [
                ((role ^ 1,), 0.0)
                for role in roles
                if not any(schema.stated_as(role) < schema.stated_as(other) for other in roles)
            ]
        else:
            level = [((step,), misfit) for step, misfit in self._arrivals(target)]
        levels = []
        for _ in range(_LONGEST):
            level = sorted(level, key=lambda path: (path[1], path[0]))[:_MOST_OF_A_LENGTH]
            by_first = defaultdict(list)
            for steps, misfit in level:
                by_first[steps[0]].append((steps, misfit))
            levels.append(dict(by_first))
            level = [
                ((step, *steps), misfit + more)
                for steps, misfit in level
                for step, more in self._arrivals(steps[0])
                if step ^ 1 != steps[0]
            ]
        return levels

    def _arrivals(self, role: Role) -> list[tuple[Role, float]]:
        """The steps that lead to a node which can have the role."""
        schema = self._schema
        if schema.is_literal(role):
            return []
        fits = ((other, schema.fit(role, other)) for other in schema.beside(role) if other >= 0)
        return [
            (other ^ 1, -log(fit))
            for other, fit in fits
            if fit >= _LEAST_FIT and schema.term(other) != RDF.type and not schema.is_literal(other ^ 1)
        ]

    def _path(self, steps: tuple[Role, ...], misfit: float, target: Role | frozenset[Role]) -> Path:
        sorts = [self.sort(step) for step in steps]
        if isinstance(target, frozenset) and sorts[-1] != PLAIN:
            names = naming_rank(self._schema.term(steps[-1])) is not None or is_label(
                self._schema.term(steps[-1])
            )
            sorts[-1] = PLAIN if names else TO_VALUE if self._schema.is_literal(steps[-1] ^ 1) else TO_NAME
        rarity = 0.0 if isinstance(target, frozenset) else 1 - self._schema.share(target, steps[-1] ^ 1)
        return Path(steps, tuple(sorts), misfit, rarity)

    def sort(self, step: Role) -> str:
        schema = self._schema
        if self._lexicon.term(step & ~1).is_plain or schema.term(step) == OWL.sameAs:
            return PLAIN
        ends = [end for end in (step, step ^ 1) if not schema.is_literal(end)]
        return TELLING if all(map(schema.is_named, ends)) else THROUGH
