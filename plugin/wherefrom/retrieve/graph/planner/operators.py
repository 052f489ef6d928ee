"""Applies a cue to a draft: an aggregate, an order, a comparison, a negation or an alternative."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from functools import partial

from pyoxigraph import Literal

from wherefrom.index.graph.schema import GraphSchema
from wherefrom.index.graph.summary import DATE, ISO, NUMBER, YEAR, Profile
from wherefrom.model.plan import (
    ABSENT,
    AMONG,
    AVERAGE,
    COUNT,
    MAXIMUM,
    MINIMUM,
    NOT_AMONG,
    OPTIONAL,
    REQUIRED,
    SUM,
    Column,
    Condition,
    Plan,
    Thing,
)
from wherefrom.retrieve.graph.planner.cues import (
    BEYOND,
    COMPARISON,
    EACH,
    EXTREME,
    FLIPPED,
    NOT,
    NUMERAL,
    OR,
    OUT_OF,
    SORT,
    TEXT,
    Cue,
)
from wherefrom.retrieve.graph.planner.dates import A_YEAR
from wherefrom.retrieve.graph.planner.drafts import ASIDE, MEASURE, Clause, Move, PlanDraft, Ref
from wherefrom.retrieve.graph.planner.measures import Measure, Measures
from wherefrom.retrieve.graph.planner.senses import ATTRIBUTE, CATEGORY, CLASS, VALUE, Features
from wherefrom.retrieve.graph.planner.truths import is_truth, spellings
from wherefrom.retrieve.graph.planner.words import AUXILIARIES, ENGLISH_WORDS
from wherefrom.vocab import XSD

# In this order, since a later one may take the result of an earlier.
KINDS = (COUNT, SUM, AVERAGE, EXTREME, COMPARISON, TEXT, SORT, NOT, OR, BEYOND)
_OPPOSITES = {AMONG: NOT_AMONG, "=": "!=", "<": ">=", ">": "<=", "<=": ">", ">=": "<"}


class Operators:
    def __init__(self, measures: Measures, schema: GraphSchema) -> None:
        self._measures, self._schema = measures, schema
        self._by_kind = {
            COUNT: self._count, SUM: self._aggregate, AVERAGE: self._aggregate, EXTREME: self._extreme,
            COMPARISON: self._comparison, TEXT: self._text, SORT: self._sort, NOT: self._negation,
            OR: self._either,
        }  # fmt: skip

    def moves(self, draft: PlanDraft, cue: Cue) -> Iterator[Move]:
        assert cue.kind != EACH
        taken = draft.taken()
        own = set(range(cue.start, cue.end))
        is_term = own <= taken if cue.kind == BEYOND else cue.start in taken
        if is_term or (own & taken and cue.values and cue.operator == "="):
            yield (
                [
                    (f"{cue.kind}:in a term", 1),
                    ("cue:half in a term", bool(cue.values and cue.operator != "=")),
                ],
                lambda: draft,
            )
            for ref in draft.refs if cue.kind == SUM else ():  # "our total sales", of the "Order Total"
                if (
                    ref.start <= cue.start < ref.end
                    and self._measures.profile(draft, ref.column).look == NUMBER
                ):
                    summed = partial(_measured, draft, cue, Column(ref.thing, SUM), ref)
                    yield (
                        [("sum:of its own term", 1), ("sum:of its own word", ref.end - ref.start == 1)],
                        summed,
                    )
            return
        if self._ends_a_compound(draft, cue):
            yield [(f"{cue.kind}:needless", 1)], lambda: draft
            return
        if self._is_needless(draft, cue):
            yield [(f"{cue.kind}:needless", 1)], lambda: draft
        else:
            features: Features = [("ignored", 1), (f"ignored:{cue.kind}", 1), (f"ignored={cue.word}", 1)]
            features.append(("ignored:a graded sort", cue.kind == SORT and _is_graded(cue)))
            yield features, lambda: draft._replace(ignored=(*draft.ignored, cue.start))
        if cue.kind in self._by_kind and not (own & taken and (cue.values or cue.top)):
            yield from self._by_kind[cue.kind](draft, cue)

    def _ends_a_compound(self, draft: PlanDraft, cue: Cue) -> bool:
        """A phone number is no number of phones."""
        return cue.word in ("number", "number of", "numbers of") and any(
            ref.end == cue.start and ref.kind == ATTRIBUTE and not self._measures.wording.is_verb(ref.start)
            for ref in draft.refs
            if not self._measures.wording.words[cue.start].gap.strip()
        )

    def _is_needless(self, draft: PlanDraft, cue: Cue) -> bool:
        """As "how many" is before a stored number, and "or" between two names of one thing."""
        after = next((ref for ref in draft.refs if ref.start >= cue.end and ref.thing != ASIDE), None)
        before = next((ref for ref in reversed(draft.refs) if ref.end <= cue.start), None)
        if cue.kind == SORT:
            return draft.order is not None
        if cue.kind == OR and before and after:
            named = [
                ref.other if ref.kind == CATEGORY else ref.thing
                for ref in draft.refs
                if ref.kind in (VALUE, CATEGORY)
            ]
            return len(set(named)) < len(named)
        if cue.kind in (COUNT, SUM) and after and after.start - cue.end < 3 and after.kind == ATTRIBUTE:
            is_number = self._measures.profile(draft, after.column).look == NUMBER
            return cue.kind == COUNT and is_number and not self._measures.is_another(draft, after)
        counted = any(ref.aggregate == COUNT or self._is_how_many(ref) for ref in draft.refs)
        return cue.kind == SUM and cue.word in ("total", "in total", "altogether") and counted

    def _is_how_many(self, ref: Ref) -> bool:
        return ref.kind == MEASURE and ref.start == self._measures.wording.asking

    def _count(self, draft: PlanDraft, cue: Cue) -> Iterator[Move]:
        quantities = [*self._measures.quantities(draft, cue.end)]
        for each in quantities:
            yield [("count:as a quantity", 1)], partial(_measured, each.draft, cue, each.column, None)
        for ref, near in self._measures.around(draft, cue):
            near = [
                *near,
                (f"count by {cue.word}", 1),
                ("counts:rows that have a quantity", bool(quantities)),
            ]
            for thing, features in self._measures.things(draft, ref):
                yield [*near, *features], partial(_measured, draft, cue, Column(thing, COUNT), ref)
            if self._measures.profile(draft, ref.column).look == NUMBER and ref.kind == ATTRIBUTE:
                between = self._measures.wording.tokens[cue.end : ref.start]  # "how many things have a price"
                if self._measures.is_another(draft, ref) or not {*AUXILIARIES, "with"}.isdisjoint(between):
                    continue
                features = [*near, ("count:as a sum", 1), (f"count:as a sum for {cue.word}", 1)]
                yield features, partial(_measured, draft, cue, Column(ref.thing, SUM), ref)

    def _aggregate(self, draft: PlanDraft, cue: Cue) -> Iterator[Move]:
        for features, grown, column, profile, ref in self._measures.of(draft, cue, of_groups=False):
            if profile.look in (NUMBER, YEAR):
                measured = _measured(grown, cue, Column(column.thing, cue.kind), ref)
                yield features, lambda measured=measured: measured  # type: ignore[misc]
                if other := self._also_meant(grown, ref):
                    both = partial(_measured, measured, replace(cue, start=other.start, end=other.start))
                    yield (
                        [*features, ("aggregate:of two", 1)],
                        partial(both, Column(other.thing, cue.kind), other),
                    )

    def _also_meant(self, draft: PlanDraft, ref: Ref | None) -> Ref | None:
        """The second value of "the average price and weight"."""
        after = next((each for each in draft.refs if ref and each.start == ref.end + 1), None)
        if after and after.kind == ATTRIBUTE and self._measures.wording.token(after.start - 1) == "and":
            return after if self._measures.profile(draft, after.column).look == NUMBER else None
        return None

    def _extreme(self, draft: PlanDraft, cue: Cue) -> Iterator[Move]:
        for features, grown, column, profile, ref in self._measures.of(draft, cue, of_groups=True):
            if not (sign := _sign(cue, profile)):
                continue
            is_early = bool(cue.top) and self._is_before_its_key(draft, cue, ref)
            features = [*features, ("extreme:before its key", is_early)]
            if not column.aggregate and not cue.top:
                least_or_most = Column(column.thing, MAXIMUM if sign > 0 else MINIMUM)
                value = [
                    *features,
                    ("extreme:value", 1),
                    (f"extreme:value for {cue.word}", 1),
                    ("extreme:value implied", ref is None),
                ]
                yield value, partial(_measured, grown, cue, least_or_most, ref)
            if draft.order is None:
                is_part = not column.aggregate and ref and self._is_a_share(draft, cue, ref)
                yield (
                    [*features, ("extreme:ranks", 1), ("extreme:a part for the whole", bool(is_part))],
                    partial(_ordered, grown.spending(ref, EXTREME), column, sign, cue.top or 1),
                )

    def _is_a_share(self, draft: PlanDraft, cue: Cue, ref: Ref) -> bool:
        """The town with the most beds, or the top town by beds, has them in all its hospitals together."""
        before = [
            each for each in draft.refs if each.end <= cue.start and each.thing not in (ASIDE, ref.thing)
        ][-1:]
        follows = any(each.start == cue.start + 1 and each.thing == ref.thing for each in draft.refs)
        is_amount = cue.word in ("most", "least", "fewest") and follows
        first = min(each.start for each in draft.refs if each.thing == ref.thing)
        if cue.word in ("top", "bottom") and self._measures.wording.token(first - 1) == "by":
            before, is_amount = (
                [each for each in draft.refs if each.start == cue.end and each.thing != ASIDE],
                True,
            )
        steps = (step for each in before if is_amount for step in draft.steps(each.thing, ref.thing))
        return any(self._schema.fan_out(step) > 1 for step in steps)

    def _is_before_its_key(self, draft: PlanDraft, cue: Cue, ref: Ref | None) -> bool:
        """As "sites" is in "the top three sites by size"."""
        token = self._measures.wording.token
        keys = [each.start for each in draft.refs if each.start > cue.end and token(each.start - 1) == "by"]
        return bool(keys and ref and cue.end <= ref.start < keys[0])

    def _sort(self, draft: PlanDraft, cue: Cue) -> Iterator[Move]:
        for ref, near in self._measures.around(draft, cue) if draft.order is None else ():
            if ref.kind == MEASURE or draft.slots[ref.thing].named is None:
                profile = self._measures.profile(draft, ref.column)
                sign = _sign(cue, profile) or cue.dimension.more
                features = [
                    *near,
                    ("sort:before its key", self._is_before_its_key(draft, cue, ref)),
                    (
                        "sort:grades what has no scale",
                        _is_graded(cue) and not (ref.aggregate or profile.scale),
                    ),
                ]
                yield features, partial(_ordered, draft.spending(ref, SORT), ref.column, sign, None)

    def _comparison(self, draft: PlanDraft, cue: Cue) -> Iterator[Move]:
        if (
            cue.word == NUMERAL
            and draft.top == 1
            and cue.values[0].isdigit()
            and 0 < int(cue.values[0]) <= 100
        ):
            # "The three colleges with the most players"
            is_first = all(ref.start >= cue.end or ref.kind == ATTRIBUTE for ref in draft.refs)
            yield (
                [("top:number", 1), ("top:number of the first thing", is_first)],
                partial(draft._replace, top=int(cue.values[0])),
            )
        for measure in self._measures.of(draft, cue, of_groups=bool(cue.values)):
            features, grown, column, profile, ref = measure
            sign = _sign(cue, profile)
            operands = self._operands(measure, cue)
            if not (sign and operands):
                continue
            operators = (
                (">=", "<=")
                if cue.operator == "between"
                else (cue.operator if sign > 0 else FLIPPED[cue.operator],)
            )
            conditions = [Condition(column, *each) for each in zip(operators, operands, strict=True)]
            is_year = bool(
                cue.values and A_YEAR.match(cue.values[0]) and len(cue.values[0].partition("-")[0]) == 4
            )
            later = any(each.start > cue.start and each.kind in (VALUE, CATEGORY) for each in draft.refs)
            features = [
                *features,
                (f"comparison:{'a year' if is_year else 'a number'} with {profile.look}", bool(cue.values)),
                ("comparison:bare number", cue.word == NUMERAL and not column.aggregate),
                ("comparison:like the last", any(self._goes_on(each, cue, column) for each in draft.clauses)),
                ("comparison:contradicts", _contradicts(draft, conditions[0])),
                ("comparison:names after its operand", bool(cue.against) and later),
                ("comparison:counts what it does not name", self._counts_unnamed(cue, column, ref)),
            ]
            yield features, partial(_tested, grown.spending(ref, COMPARISON), cue, conditions)

    def _counts_unnamed(self, cue: Cue, column: Column, ref: Ref | None) -> bool:
        """The number of "any invoices over 8000" is no number of invoices, as that of "over two times" is."""
        words = self._measures.wording.words
        is_bare = (
            all(word.is_function for word in words[cue.end : cue.end + 1])
            and words[cue.end - 1].token.isdigit()
        )
        return (
            column.aggregate == COUNT
            and is_bare
            and bool(ref and ref.kind != MEASURE and ref.end <= cue.start)
        )

    def _goes_on(self, clause: Clause, cue: Cue, column: Column) -> bool:
        """As the second number does in "a rating of 4 or 5"."""
        is_joined = self._measures.wording.token(cue.start - 1) in ("or", "and")
        return is_joined and clause.alternatives[0].column == column and 0 < cue.start - clause.start <= 4

    def _operands(self, measure: Measure, cue: Cue) -> list["tuple[Literal, ...] | Plan"]:
        _, draft, column, profile, _ = measure
        if cue.values:
            if profile.scale == ISO:
                return (
                    [(Literal(value),) for value in cue.values] if all(map(A_YEAR.match, cue.values)) else []
                )
            if any("-" in value[1:] for value in cue.values) or (
                profile.look == YEAR and not A_YEAR.fullmatch(cue.values[0])
            ):
                return []
            return [
                (Literal(value, datatype=XSD.decimal if "." in value else XSD.integer),)
                for value in cue.values
            ]
        schema, lineage = self._schema, draft.lineage(column.thing)
        if len(lineage) < 2:
            return []
        if cue.against:
            owner, step = draft.slots[lineage[1]], schema.step(draft.slots[column.thing].step)
            things = (
                Thing(kind=schema.term(owner.kind) if owner.kind and owner.kind < 0 else None),
                Thing(0, step),
            )
            return [Plan(things, columns=(Column(1, cue.against),))]
        aside = next((ref.sense for ref in draft.refs if ref.thing == ASIDE and ref.start >= cue.end), None)
        for length in (1, 2)[: len(lineage) - 1] if aside else ():
            steps = [draft.slots[each].step for each in reversed(lineage[:length])]
            if aside and steps[0] in aside.roles:
                path = (Thing(), *(Thing(number, schema.step(each)) for number, each in enumerate(steps)))
                return [Plan(path, ((Condition(Column(0), AMONG, aside.nodes),),), (Column(length),))]
        return []

    def _text(self, draft: PlanDraft, cue: Cue) -> Iterator[Move]:
        for ref, near in self._measures.around(draft, cue):
            if ref.kind == ATTRIBUTE:
                condition = Condition(ref.column, cue.operator, (Literal(cue.values[0]),))
                features = [*near, ("text:in numbers", bool(self._measures.profile(draft, ref.column).scale))]
                yield features, partial(_tested, draft.spending(ref, TEXT), cue, [condition])

    def _negation(self, draft: PlanDraft, cue: Cue) -> Iterator[Move]:
        clause = min(
            (each for each in draft.clauses if each.start >= cue.end),
            key=lambda each: each.start,
            default=None,
        )
        after = [ref for ref in draft.refs if ref.start >= cue.end and ref.thing != ASIDE]
        first = clause.alternatives[0] if clause else None
        if (
            clause
            and first
            and cue.word != OUT_OF
            and not self._denies_its_owner(draft, cue, first.column.thing)
            and first.operator in _OPPOSITES
            and sum(each.start == clause.start for each in draft.clauses) == 1
        ):
            passed = sum(ref.end <= clause.start for ref in after)
            sort = "value" if first.operator == AMONG else "comparison"
            features: Features = [(f"not:opposite {sort}", 1), ("not:opposite past words", passed)]
            features.append(
                (
                    "not:opposite of one among many",
                    sort == "value" and self._is_one_of_many(draft, first.column.thing),
                )
            )
            yield features, partial(_opposed, draft, clause)
        profile = self._measures.profile(draft, after[0].column) if after else Profile()
        if cue.word == OUT_OF and (
            profile.look in (DATE, YEAR) or any(ref.kind == VALUE for ref in after[:1])
        ):
            return  # out of stock is to have none, but neither out of warranty nor out of a port is
        is_open = is_truth(profile) and after[0].thing not in draft.tested()
        if is_open and not self._denies_its_owner(draft, cue, after[0].thing):
            condition = Condition(after[0].column, AMONG, spellings(profile, not after[0].truth))
            yield [("not:false", 1)], partial(_tested, draft.spending(after[0], NOT), cue, [condition])
        ends = {end for ref in after[:3] for end in (ref.thing, ref.other) if end is not None}
        ends |= {first.column.thing} if first and not after else set()
        candidates = {each for end in ends for each in draft.lineage(end)[:-1]}
        for thing in sorted(candidates):
            slot = draft.slots[thing]
            earlier = sum(
                thing in draft.lineage(ref.thing)
                for ref in draft.refs
                if ref.end <= cue.start and ref.thing != ASIDE
            )
            parent_is_said = any(
                slot.parent in (ref.thing, ref.other) for ref in draft.refs if ref.end <= cue.start
            )
            features = [
                ("not:absent", 1),
                ("not:absent with earlier words", earlier),
                ("not:absent from a later thing", not parent_is_said),
                ("not:absent without the next words", bool(after) and not {after[0].thing, after[0].other} & {
                    number for number in range(len(draft.slots)) if thing in draft.lineage(number)
                }),
            ]  # fmt: skip
            if slot.presence == REQUIRED and not self._denies_its_owner(draft, cue, thing):
                yield features, partial(draft.with_slot, thing, slot._replace(presence=ABSENT))

    def _denies_its_owner(self, draft: PlanDraft, cue: Cue, tested: int) -> bool:
        """To have no old sites is not to have sites that are not old."""
        before = (ref for ref in draft.refs if ref.start < cue.start and ref.thing != ASIDE)
        earlier = [
            next(draft.edges(ref.thing))[1]
            if self._measures.profile(draft, Column(ref.thing)).scale
            else ref.thing
            for ref in before
        ]
        if cue.word == "non" or not earlier:
            return False
        owners = {ref.thing for ref in draft.refs if ref.kind == CLASS}.difference(earlier)
        way = owners.intersection(draft.between(earlier[-1], tested)[:-1])
        return any(self._schema.fan_out(step) > 1 for each in way for step in draft.steps(earlier[-1], each))

    def _is_one_of_many(self, draft: PlanDraft, thing: int) -> bool:
        return any(self._schema.fan_out(draft.slots[each].step) > 1 for each in draft.lineage(thing)[:-1])

    def _either(self, draft: PlanDraft, cue: Cue) -> Iterator[Move]:
        ordered = sorted(draft.clauses, key=lambda each: each.start)
        before = [each for each in ordered if each.start < cue.start][-1:]
        after = [each for each in ordered if each.start >= cue.end][:1]
        starts = [each.start for each in ordered]
        if before and after and starts.count(before[0].start) == starts.count(after[0].start) == 1:
            yield [("or:alternatives", 1)], partial(_as_alternatives, draft, before[0], after[0])


def _is_graded(order: Cue) -> bool:
    """As "highest first" is."""
    return order.word not in ENGLISH_WORDS["operators"][SORT]


def _sign(cue: Cue, profile: Profile) -> int:
    return cue.dimension.later if profile.look in (DATE, YEAR) else cue.dimension.more


def _contradicts(draft: PlanDraft, new: Condition) -> bool:
    """Whether no one value can pass both this test and an earlier one."""

    def bound(condition: Condition) -> Decimal | None:
        value = condition.operand[0] if isinstance(condition.operand, tuple) else None
        is_number = isinstance(value, Literal) and value.datatype in (XSD.integer, XSD.decimal)
        return Decimal(value.value) if value and is_number else None

    for old in (clause.alternatives[0] for clause in draft.clauses):
        low, high = (old, new) if old.operator[0] == ">" else (new, old)
        bounds = bound(low), bound(high)
        if old.column == new.column and bounds[0] is not None and bounds[1] is not None:
            return (low.operator[0], high.operator[0]) != (">", "<") or bounds[0] > bounds[1]
    return False


def _measured(draft: PlanDraft, cue: Cue, column: Column, ref: Ref | None) -> PlanDraft:
    return draft.spending(ref, MEASURE).with_ref(
        Ref(cue.start, cue.end, MEASURE, column.thing, aggregate=column.aggregate)
    )


def _ordered(draft: PlanDraft, column: Column, sign: int, top: int | None) -> PlanDraft:
    return draft._replace(order=column, descending=sign > 0, top=top)


def _tested(draft: PlanDraft, cue: Cue, conditions: list[Condition]) -> PlanDraft:
    for condition in conditions:
        draft = draft.with_clause(cue.start, condition)
    return draft


def _opposed(draft: PlanDraft, clause: Clause) -> PlanDraft:
    first = clause.alternatives[0]
    opposite = Clause(clause.start, (first._replace(operator=_OPPOSITES[first.operator]),))
    draft = draft.with_slot(first.column.thing, draft.slots[first.column.thing]._replace(named=None))
    return draft._replace(clauses=tuple(opposite if each is clause else each for each in draft.clauses))


def _as_alternatives(draft: PlanDraft, one: Clause, other: Clause) -> PlanDraft:
    """What only one alternative needs may be missing."""
    things = one.alternatives[0].column.thing, other.alternatives[0].column.thing
    for own, others in (things, things[::-1]):
        if apart := [each for each in draft.lineage(own) if each not in draft.lineage(others)]:
            draft = draft.with_slot(apart[-1], draft.slots[apart[-1]]._replace(presence=OPTIONAL))
    kept = (each for each in draft.clauses if each is not one and each is not other)
    return draft._replace(clauses=(*kept, Clause(other.start, (*one.alternatives, *other.alternatives))))
