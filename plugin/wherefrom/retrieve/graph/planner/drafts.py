"""A plan while it grows, with the words that each part stands for."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from wherefrom.index.graph.summary import Role
from wherefrom.model.plan import REQUIRED, Column, Condition
from wherefrom.retrieve.graph.planner.senses import VALUE, Features, Sense

MEASURE = "measure"
ASIDE = -1  # the thing of a name that is only compared with


class Slot(NamedTuple):
    """A thing of the plan."""

    parent: int | None = None
    step: Role = 0  # from the parent
    kind: Role | None = None  # a class; in a graph that has none, it may be the role of a general word
    roles: tuple[Role, ...] = ()  # all that it must have
    named: frozenset[Role] | None = None  # if the question names it: the roles that those nodes have
    unsaid: str | None = None  # what sort of step leads to it, if no word asks for that step
    presence: str = REQUIRED


class Ref(NamedTuple):
    """Words that stand for a thing. For a predicate that is its object, and `other` is its subject."""

    start: int
    end: int
    kind: str  # of the sense, or MEASURE
    thing: int
    other: int | None = None
    sense: Sense | None = None
    aggregate: str | None = None
    spent: str = ""  # the kind of cue that took it

    @property
    def sort(self) -> str:
        """Its kind, as features name it."""
        return self.sense.sort if self.sense and self.kind == self.sense.kind else self.kind

    @property
    def truth(self) -> bool:
        return not self.sense or self.sense.truth

    @property
    def column(self) -> Column:
        return Column(self.thing, self.aggregate)


class Clause(NamedTuple):
    start: int
    alternatives: tuple[Condition, ...]


class PlanDraft(NamedTuple):
    slots: tuple[Slot, ...] = ()
    refs: tuple[Ref, ...] = ()  # in the order of the words
    clauses: tuple[Clause, ...] = ()
    columns: tuple[Column, ...] = ()
    order: Column | None = None
    descending: bool = False
    top: int | None = None
    skipped: tuple[int, ...] = ()  # the places of content words that nothing stands for
    ignored: tuple[int, ...] = ()  # and those of cues that nothing does

    def with_slot(self, number: int, slot: Slot) -> "PlanDraft":
        return self._replace(slots=(*self.slots[:number], slot, *self.slots[number + 1 :]))

    def with_ref(self, ref: Ref) -> "PlanDraft":
        return self._replace(refs=tuple(sorted((*self.refs, ref), key=lambda each: each.start)))

    def with_clause(self, start: int, *alternatives: Condition) -> "PlanDraft":
        return self._replace(clauses=(*self.clauses, Clause(start, alternatives)))

    def spending(self, ref: Ref | None, kind: str) -> "PlanDraft":
        return self._replace(
            refs=tuple(each._replace(spent=kind) if each is ref else each for each in self.refs)
        )

    def grown(self, at: int, step: Role, unsaid: str | None = None) -> "PlanDraft":
        """With a new last slot."""
        own = self.slots[at]
        near = own if step in own.roles else own._replace(roles=(*own.roles, step))
        far = Slot(at, step, None, (step ^ 1,), None, unsaid)
        return self._replace(slots=(*self.slots[:at], near, *self.slots[at + 1 :], far))

    def edges(self, at: int) -> Iterator[tuple[Role, int]]:
        """Each step that leaves the thing, and where it leads."""
        own = self.slots[at]
        if own.parent is not None:
            yield own.step ^ 1, own.parent
        yield from ((slot.step, number) for number, slot in enumerate(self.slots) if slot.parent == at)

    def lineage(self, thing: int) -> list[int]:
        found = [thing]
        while (parent := self.slots[found[-1]].parent) is not None:
            found.append(parent)
        return found

    def between(self, one: int, other: int) -> list[int]:
        """The things on the way from one to the other, both included."""
        up, down = self.lineage(one), self.lineage(other)
        meeting = next(each for each in up if each in down)
        return [*up[: up.index(meeting) + 1], *reversed(down[: down.index(meeting)])]

    def steps(self, one: int, other: int) -> list[Role]:
        return [
            next(step for step, far in self.edges(near) if far == onward)
            for near, onward in pairwise(self.between(one, other))
        ]

    def listed(self, tokens: Sequence[str], joiner: str) -> Iterator[tuple[Ref, Ref]]:
        """Names that stand for one thing, and have this word between them."""
        names = (ref for ref in self.refs if ref.kind == VALUE and ref.thing != ASIDE)
        pairs = (pair for pair in pairwise(names) if pair[0].thing == pair[1].thing)
        return ((one, other) for one, other in pairs if joiner in tokens[one.end : other.start])

    def is_a_choice(self, thing: int) -> bool:
        """Whether several names stand for it, of which one is to come first: "which is older, A or B"."""
        return self.top == 1 and sum(ref.kind == VALUE and ref.thing == thing for ref in self.refs) > 1

    def taken(self) -> set[int]:
        """The places of the words that stand for a term or a name."""
        return {place for ref in self.refs if ref.sense for place in range(ref.start, ref.end)}

    def used(self) -> set[int]:
        """The things that are shown, ordered by or tested."""
        return {each.thing for each in (*self.columns, self.order) if each} | self.tested()

    def measured(self) -> set[int]:
        return {ref.thing for ref in self.refs if ref.kind == MEASURE}

    def tested(self) -> set[int]:
        conditions = [each for clause in self.clauses for each in clause.alternatives]
        return {each.column.thing for each in conditions if not isinstance(each.operand, Column)}


# What speaks for a change to a draft, and how to make it. Most are never made.
Move = tuple[Features, Callable[[], PlanDraft]]
