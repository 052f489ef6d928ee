"""Makes plans of a draft whose words are all placed, and notes how well each hangs together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise, product, starmap

from pyoxigraph import Literal

from wherefrom.index.graph.summary import NUMBER
from wherefrom.model.plan import (
    ABSENT,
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
from wherefrom.retrieve.graph.checking import fault, relaxed
from wherefrom.retrieve.graph.planner.answer_kinds import AnswerKinds
from wherefrom.retrieve.graph.planner.cues import EACH, Cue, is_compared
from wherefrom.retrieve.graph.planner.drafts import ASIDE, MEASURE, PlanDraft, Ref, Slot
from wherefrom.retrieve.graph.planner.intersections import intersections
from wherefrom.retrieve.graph.planner.measures import Measures
from wherefrom.retrieve.graph.planner.paths import TELLING, TO_NAME, Paths
from wherefrom.retrieve.graph.planner.periods import by_period
from wherefrom.retrieve.graph.planner.predicate_match import Lexicon, root
from wherefrom.retrieve.graph.planner.senses import (
    ATTRIBUTE,
    CATEGORY,
    CLASS,
    FAIR_GUESS,
    RELATION,
    VALUE,
    Features,
)
from wherefrom.retrieve.graph.planner.subjects import Subjects
from wherefrom.retrieve.graph.planner.totals import Totals
from wherefrom.retrieve.graph.planner.truths import is_truth, may_be_zero, with_missing_flags
from wherefrom.retrieve.graph.planner.words import POSSESSIVES, QuestionWords
from wherefrom.vocab import RDF

_MOST_DETAILS = 6  # that stand for a node with no name
_SAID = 0.8  # the fit of a word that is a term's own


class Finishing:
    def __init__(
        self, wording: QuestionWords, cues: Sequence[Cue], lexicon: Lexicon, measures: Measures, paths: Paths
    ) -> None:
        self._wording, self._lexicon, self._schema, self._measures = (
            wording,
            lexicon,
            lexicon.schema,
            measures,
        )
        self._paths = paths
        self._sharing = wording.places("sharing")
        self._each = [cue for cue in cues if cue.kind == EACH]
        self._kinds = AnswerKinds(measures, cues, lexicon)
        self._totals = Totals(measures, cues, lexicon)
        self._subjects = Subjects(wording, self._each, lexicon)

    def plans(self, draft: PlanDraft) -> Iterator[tuple[Features, Plan]]:
        if not draft.slots or not (draft.columns or self._wording.asks == "whether"):
            return
        if len(draft.slots) == 1 and draft.slots[0].named:
            return  # what is asked about the thing is not in the graph
        if any(self._is_idle_type(draft, slot) for slot in draft.slots[1:]) or _has_a_dead_turn(draft):
            return
        if self._leaves_what_is_asked(draft):
            return
        for totalled, whole in self._totals.completed(self._with_zeros_as_none(draft)):
            for features, variant in intersections(
                self._subjects.completed(whole), self._wording, self._schema
            ):
                yield from (([*totalled, *features, *more], plan) for more, plan in self._plans(variant))

    def _leaves_what_is_asked(self, draft: PlanDraft) -> bool:
        """The "much" of "how much" is no amount that a thing need only have, while another is given."""
        used = draft.used() | draft.measured()
        return any(
            self._wording.token(ref.start) == "much" and ref.kind == ATTRIBUTE and ref.thing not in used
            for ref in draft.refs
        )

    def _with_zeros_as_none(self, draft: PlanDraft) -> PlanDraft:
        """A tenant whose arrears are 0 has no arrears."""
        used = draft.used() | draft.measured()
        for ref in (each for each in draft.refs if each.kind == ATTRIBUTE and each.thing not in used):
            role = draft.slots[ref.thing].roles[0]
            if ref.thing not in draft.tested() and may_be_zero(
                self._schema.profile(role), self._schema.nodes(role)
            ):
                draft = draft.with_clause(ref.start, Condition(ref.column, "!=", (Literal(0),)))
        return draft

    def _is_idle_type(self, draft: PlanDraft, slot: Slot) -> bool:
        """The type of each ship is not "ship"."""
        if slot.parent is None or slot.step % 2 or self._schema.term(slot.step) != RDF.type:
            return False
        owner = draft.slots[slot.parent]
        has_kinds = (
            owner.kind and owner.kind < 0 and len(self._schema.subclasses(self._schema.term(owner.kind))) > 1
        )
        return not (owner.named or has_kinds or draft.slots[-1].named)

    def _plans(self, draft: PlanDraft) -> Iterator[tuple[Features, Plan]]:
        features = [
            *self._loose_ends(draft),
            *self._columns(draft),
            *self._kinds.features(draft),
            *self._unsaid(draft),
            *self._substitutes(draft),
        ]
        conditions = [clause.alternatives for clause in draft.clauses]
        turns = list(self._turns(draft))
        features += self._shared(draft)
        things = tuple(
            Thing(
                slot.parent,
                None if slot.parent is None else self._schema.step(slot.step),
                None if slot.kind is None or slot.kind >= 0 or slot.named else self._schema.term(slot.kind),
                slot.presence,
            )
            for slot in draft.slots
        )
        first = draft.slots[0]
        if (
            not first.named
            and any(map(self._schema.is_literal, first.roles))
            and things[1].presence == ABSENT
        ):
            # "The suppliers with no open invoice" are those of some invoice.
            if all(thing.parent != 1 for thing in things):
                return
            things += (Thing(0, things[1].step),)
        plan = Plan(
            things, (*conditions, *turns), draft.columns, (), draft.order, draft.descending, draft.top
        )
        plan = with_missing_flags(plan, self._schema)
        for more, per in self._groupings(draft, plan):
            finished = self._with_details(replace(plan, per=per), draft)
            finished = by_period(finished, self._wording, self._schema)
            whole = self._with_optional(self._subjects.shown_in(finished, draft))
            if fault(whole, self._schema) is None:
                yield (
                    [
                        *features,
                        *more,
                        *self._subjects.features(whole, draft),
                        ("columns:details", len(finished.columns) > len(plan.columns)),
                        *self._counts(draft, finished, per),
                    ],
                    whole,
                )

    def _shared(self, draft: PlanDraft) -> Iterator[tuple[str, float]]:
        """What is shared is named next: "the same director", "share actors with"."""
        turned = _turned(draft)
        taken = {place for ref in draft.refs for place in range(ref.start, ref.end)}
        yield "sharing without a turn", not (turned or self._sharing <= taken)
        for place in self._wording.places("same") - taken if turned else ():
            if ref := next((each for each in draft.refs if 0 < each.start - place <= 3), None):
                yield "sharing:of something else", ref.thing not in turned
        has_other = draft.clauses or draft.order or any(ref.kind in (VALUE, MEASURE) for ref in draft.refs)
        yield "sharing:with nothing", bool(self._wording.places("same") - taken) and not has_other
        yield "turn:more than one", max(len(turned) - 1, 0)
        for number in range(len(draft.slots)):
            steps = [step for step, _ in draft.edges(number)]
            if len(steps) > 1 and self._schema.is_literal(steps[0]):
                yield f"joined by a value{':shared' * bool(self._sharing)}", 1
                is_amount = self._measures.is_a_measure(steps[0] ^ 1) and not self._sharing
                yield "joined by an amount", is_amount and self._schema.profile(steps[0]).look == NUMBER

    def _counts(self, draft: PlanDraft, plan: Plan, per: tuple[int, ...]) -> Iterator[tuple[str, float]]:
        """A count that can only be one was hardly asked for."""
        keys = [*per, *(each.thing for each in draft.columns if not each.aggregate)]
        named = [number for number, slot in enumerate(draft.slots) if slot.named]
        within = [*plan.all_columns()][plan.counts_groups :]
        for counted in {each.thing for each in within if each.aggregate == COUNT}:
            for name, starts in (("groups:of one", () if plan.periods else keys), ("count:of one", named)):
                yield name, any(self._leads_to_one(draft, each, counted) for each in starts)
        totals = [] if keys else [each.thing for each in plan.columns if each.aggregate == COUNT]
        for way in starmap(draft.between, pairwise(totals)):  # "how many teams and how many sites"
            yield (
                "count:joined to another",
                len(way) > 1 and _is_unsaid(draft, way) and {*way}.isdisjoint(named),
            )
        ranked = [each for each in plan.all_columns() if each.aggregate not in (None, COUNT)]
        yield (
            "sum:of a rate",
            any(self._totals.is_rate(draft, each.thing) for each in ranked if each.aggregate == SUM),
        )
        for column in (*ranked, *([plan.order] if plan.top and plan.order else [])):
            yield (
                "ranks:what is named",
                any(
                    self._leads_to_one(draft, each, column.thing)
                    for each in named
                    if not draft.is_a_choice(each)
                ),
            )
        if any(each.aggregate for each in plan.all_columns()):
            yield "groups:more keys", max(len(keys) - 1, 0)

    def _leads_to_one(self, draft: PlanDraft, start: int, end: int) -> bool:
        return all(self._schema.widest(step) == 1 for step in draft.steps(start, end))

    def _loose_ends(self, draft: PlanDraft) -> Iterator[tuple[str, float]]:
        """Things that are neither shown, tested, ordered by nor on the way to one that is."""
        used = draft.used()
        for number, slot in enumerate(draft.slots):
            edges = list(draft.edges(number))
            if slot.named and len(edges) > 1:
                yield "name:in the middle", 1
            if len(edges) != 1 or number in used:
                continue
            is_absent = any(draft.slots[each].presence == ABSENT for each in draft.lineage(number))
            sort = (
                ATTRIBUTE
                if self._schema.is_literal(edges[0][0])
                else CLASS
                if slot.kind is not None
                else RELATION
            )
            step = edges[0][0]
            if sort == RELATION and step % 2 == 0 and self._lexicon.term(step).object_acts:
                sort = "subject"  # the word says what its object is: "which countries"
            elif (
                sort == ATTRIBUTE
                and self._schema.fan_out(step) < 1.2
                and not self._schema.profile(step).scale
            ):
                sort = "identifier"  # the word says what its owner is: "the position of each player"
            yield f"loose:{'absent ' * is_absent}{sort}", 1
            if ref := next((each for each in draft.refs if number in (each.thing, each.other)), None):
                before = self._wording.small_word(ref.start - 1)
                yield f"loose:{sort} {'verb' if self._wording.is_verb(ref.start) else f'after {before}'}", 1
                yield "loose:a guess", bool(ref.sense and ref.sense.is_meant)
                word = [self._wording.token(ref.start)]
                shown = (role for each in draft.columns for role in draft.slots[each.thing].roles[:1])
                is_theirs = any(
                    role >= 0 and role % 2 and self._lexicon.nearness(word, role) >= FAIR_GUESS
                    for role in shown
                )
                yield "loose:a verb for what is shown", is_theirs and self._wording.is_verb(ref.start)
                yield "loose:compared with", is_compared(self._wording, ref.start)
            yield "loose:at a name", draft.slots[edges[0][1]].named is not None and not is_absent
        for ref in draft.refs:
            yield "loose:measure", ref.kind == MEASURE and not ref.spent and ref.column not in draft.columns
        compared = any(
            isinstance(each.operand, Plan) for clause in draft.clauses for each in clause.alternatives
        )
        yield "loose:name", any(ref.thing == ASIDE for ref in draft.refs) and not compared

    def _columns(self, draft: PlanDraft) -> Iterator[tuple[str, float]]:
        plain = [each.thing for each in draft.columns if not each.aggregate]
        is_literal = [self._measures.profile(draft, Column(each)).literal for each in plain]
        owners = {
            draft.slots[each].parent for each, literal in zip(plain, is_literal, strict=True) if literal
        }
        yield "columns:thing and its value", len(owners.intersection(plain))
        # "Which countries have no stadium …" is not answered by the countries of other stadiums.
        absent = {slot.parent for slot in draft.slots if slot.presence == ABSENT}
        shared = (
            [each for each in plain if self._schema.fan_out(draft.slots[each].roles[0]) > 1] if absent else []
        )
        yield (
            "not:shows what others share",
            any(each not in absent and draft.slots[each].parent is not None for each in shared),
        )
        owners_said = any(ref.kind == CLASS and ref.thing in absent for ref in draft.refs)
        yield "not:of each that shares it", not owners_said and any(each not in absent for each in shared)
        yield "columns:things", max(is_literal.count(False) - 1, 0)
        yield "columns:owners", max(len(owners) - 1, 0)
        shown = {each.aggregate for each in draft.columns} - {None}
        yield "groups:an average of one", bool(plain) and self._subjects.is_rate(draft)
        if shown and plain:
            yield f"groups:{'each' if self._each else 'unasked'}", 1
            yield "groups:unasked extreme", not self._each and bool(shown & {MINIMUM, MAXIMUM})
        each_ranked = draft.top is not None or not (plain or self._subjects.is_rate(draft))
        yield "groups:each is lost", bool(self._each) and each_ranked and bool(shown or draft.top)
        yield "top:shows its key alone", draft.top is not None and draft.columns == (draft.order,)

    def _unsaid(self, draft: PlanDraft) -> Iterator[tuple[str, float]]:
        """A step with a meaning of its own may have been taken for a word that means something else."""
        words = [self._wording.words[place] for place in draft.skipped]
        tells = any(slot.unsaid in (TELLING, TO_NAME) for slot in draft.slots)
        yield "unsaid:beside an unmatched word", bool(tells and words)
        yield (
            "unmatched:the only word for what is asked",
            bool(words)
            and any(
                ref.column in draft.columns[:1]
                and all(each.start == self._wording.asking for each in draft.refs if each.thing == ref.thing)
                for ref in draft.refs
            ),
        )
        yield "unmatched:with no step for it", len(words) * all(not slot.unsaid for slot in draft.slots)
        for ref in draft.refs:  # in "when did Acme open its factory", the factory is not Acme
            if (
                ref.kind == RELATION
                and ref.other is not None
                and self._wording.token(ref.start - 1) in POSSESSIVES
            ):
                yield "owns itself", bool(draft.slots[ref.thing].named and not draft.slots[ref.other].named)
        yield "detour", sum(self._detours(draft))

    def _detours(self, draft: PlanDraft) -> Iterator[bool]:
        """Where a property that is asked of a named thing is taken from another, of which no word speaks."""
        said = {ref.thing for ref in draft.refs if ref.kind == RELATION} | {
            ref.thing
            for ref in draft.refs
            if ref.kind in (CLASS, CATEGORY) and ref.sense and ref.sense.fit > _SAID
        }
        names = [number for number, slot in enumerate(draft.slots) if slot.named]
        shown = {each.thing: each for each in draft.columns}
        owners = {
            ref.other: ref
            for ref in draft.refs
            if ref.kind in (ATTRIBUTE, RELATION) and ref.thing in shown and ref.other not in (*said, *names)
        }
        for (owner, ref), name in product(owners.items(), names):
            if owner is None or not _is_unsaid(draft, way := draft.between(name, owner)):
                continue
            tells = sum(draft.slots[max(ends)].unsaid in (TELLING, TO_NAME) for ends in pairwise(way))
            is_guess = bool(ref.sense and ref.sense.is_meant) and ref.start != self._wording.asking
            is_held = not self._schema.is_named(draft.slots[owner].roles[0])
            if shown[ref.thing].aggregate:  # "the total salary at Acme"
                is_far = len(way) > 3 and tells > 0
            elif len(way) == 2:
                is_far = (tells > 0 or is_guess) and owner not in _turned(draft)
            else:
                is_far = tells > 1 or (len(way) > 3 and tells > 0)
            yield is_far and not is_held

    def _substitutes(self, draft: PlanDraft) -> Iterator[tuple[str, float]]:
        """What the graph happens to have, in the place of what is asked."""
        wording, said = self._wording, {each for ref in draft.refs for each in (ref.thing, ref.other)}
        for number in set(range(len(draft.slots))) - said if not self._sharing else ():
            for (one, _), (other, _) in combinations(draft.edges(number), 2):
                yield "unsaid:a meeting", self._paths.is_a_meeting(one ^ 1, other)
        for ref in (each for each in draft.refs if each.sense and each.thing != ASIDE):
            if not wording.is_verb(ref.start) and ref.end < len(wording.words):
                continue
            if wording.asks_a_time or wording.asks in ("where", "who"):
                yield "true:of what is named", self._is_a_state(draft, ref)
            if (
                ref.kind == CLASS and ref.start - 1 == wording.asking and wording.is_verb(ref.start)
            ):  # "who owns it" is not any owner near it
                steps = (draft.slots[max(ref.thing, far)] for _, far in draft.edges(ref.thing))
                own = {step & ~1 for step, _ in draft.edges(ref.thing)}
                named = {each.role for each in self._lexicon.with_root(root(wording.token(ref.start)))}
                is_other = max(named, default=-1) >= 0 and not named & own
                yield (
                    "verb for a class",
                    is_other and any(each.unsaid in (TELLING, TO_NAME) for each in steps),
                )

    def _is_a_state(self, draft: PlanDraft, verb: Ref) -> bool:
        """In "when was it sold", "sold" is not that a named thing is sold, as a truth or a status."""
        if (
            not self._measures.profile(draft, verb.column).literal
            or self._wording.words[verb.start].stands_out
        ):
            return False
        if verb.kind != VALUE and not is_truth(self._measures.profile(draft, verb.column)):
            return False
        owner = next(draft.edges(verb.thing))[1]
        names = (
            ref.thing for ref in draft.refs if ref.kind == VALUE and ref.thing not in (ASIDE, verb.thing)
        )
        return any(self._leads_to_one(draft, each, owner) for each in names)

    def _turns(self, draft: PlanDraft) -> Iterator[tuple[Condition, ...]]:
        """The way back from a named thing does not lead to that thing again."""
        for number in range(len(draft.slots)):
            edges = list(draft.edges(number))
            for step, named in edges:
                for other in (far for own, far in edges if own == step and far != named):
                    is_there = all(draft.slots[each].presence == REQUIRED for each in draft.lineage(named))
                    if draft.slots[named].named and not draft.slots[other].named and is_there:
                        yield (Condition(Column(other), NOT_AMONG, Column(named)),)

    def _groupings(self, draft: PlanDraft, plan: Plan) -> Iterator[tuple[Features, tuple[int, ...]]]:
        """Groups are of the values that are shown, or of a thing on the way from those to what is counted."""
        aggregates = [each for each in plan.all_columns() if each.aggregate]
        plain = [each.thing for each in plan.columns if not each.aggregate]
        tests_groups = plan.order in aggregates or any(
            each.column.aggregate for each in plan.all_conditions()
        )
        if not aggregates or not (plain or tests_groups):
            yield [], ()
            return
        counted = aggregates[-1].thing
        if (whole := replace(plan, per=tuple(each.thing for each in plan.columns))).counts_groups:
            yield [("per:counted group", 1)], whole.per
            return
        if counted in (plain or ()):
            return
        way = (
            draft.between(plain[0], counted)
            if plain
            else [each.thing for each in draft.refs if each.thing != ASIDE and each.kind in (CLASS, VALUE)][
                :1
            ]
        )
        is_value = bool(plain) and self._measures.profile(draft, Column(plain[0])).literal
        repeats = is_value and self._schema.fan_out(draft.slots[plain[0]].roles[0]) > 1
        yield [("per:value that repeats", repeats)], ()
        stops = {
            counted,
            *plain,
            *(draft.slots[each.thing].parent for each in aggregates if each.aggregate != COUNT),
        }
        for rank, thing in enumerate(each for each in way if each not in stops):
            kinds = (CLASS,) if plan.columns else (CLASS, VALUE)  # "does Acme run two sites"
            is_said = any(ref.thing == thing and ref.kind in kinds for ref in draft.refs)
            if (repeats and not rank) or (is_said and (rank or not is_value)):
                each_value = any(
                    ref.thing in plain and 0 <= ref.start - cue.end < 2
                    for ref in draft.refs
                    for cue in self._each
                )
                features: Features = [
                    ("per:thing", 1),
                    ("per:said thing", is_said),
                    ("per:further thing", rank or not is_value),
                ]
                yield [*features, ("per:thing though each value", each_value)], (thing,)

    def _with_details(self, plan: Plan, draft: PlanDraft) -> Plan:
        """A node with no name, such as an address, is shown as the values that it holds."""
        schema, things, columns, per = self._schema, list(plan.things), list[Column](), list(plan.per)
        for column in plan.columns:
            roles = draft.slots[column.thing].roles
            if (
                column.aggregate
                or not roles
                or schema.is_literal(roles[0])
                or any(map(schema.is_named, roles))
            ):
                columns.append(column)
                continue
            held = [
                step
                for step in sorted(schema.beside(roles[0]), key=lambda each: schema.term(each).value)
                if step >= 0 and step % 2 == 0 and schema.term(step) != RDF.type and schema.fan_out(step) < 2
                if all(schema.fit(role, step) > 0.1 for role in roles)
                and (schema.is_literal(step + 1) or schema.is_named(step + 1))
            ]
            if not any(schema.is_always(roles[0], step) for step in held):
                held = []  # or a node that has none of them would be lost
            names = [step for step in held if schema.is_literal(step + 1) and self._lexicon.is_naming(step)]
            for step in (names or held)[:_MOST_DETAILS]:
                columns.append(Column(len(things)))
                things.append(Thing(column.thing, schema.step(step), None, OPTIONAL))
            columns += [] if held else [column]
            per += [column.thing] if held and any(each.aggregate for each in plan.all_columns()) else []
        return replace(plan, things=tuple(things), columns=tuple(columns), per=tuple(dict.fromkeys(per)))

    def _with_optional(self, plan: Plan) -> Plan:
        """A row is not lost for one missing value among several, nor a group for having nothing to count."""
        things, tested = plan.things, {each.column.thing for each in plan.all_conditions()}
        parents = {thing.parent for thing in things}
        wanted = {each.thing for each in plan.columns} | (
            {plan.order.thing} if plan.order and not plan.top else set()
        )
        ranked = {plan.order.thing} if plan.order and plan.top else set()
        has_more = len(wanted) > 1 or (ranked and not any(each.aggregate for each in plan.all_columns()))
        leaves = sorted(wanted - tested - parents - ranked - {0}) if has_more else []
        optional = [
            each
            for each in leaves
            if (step := things[each].step) and self._schema.is_literal(self._schema.role(step.back))
        ]
        for first, *_ in plan.conditions:
            groups = [*plan.per, *(each.thing for each in plan.columns if not each.aggregate)]
            if first.column.aggregate == COUNT and first.operator in ("<", "<=") and groups:
                shared = {each for thing in groups for each in plan.lineage(thing)}
                optional += [each for each in plan.lineage(first.column.thing) if each not in shared][-1:]
        return relaxed(plan, optional, self._schema)


def _has_a_dead_turn(draft: PlanDraft) -> bool:
    """A step that is taken again, to a thing that nothing is asked of, only multiplies the matches."""
    used = draft.used() | draft.measured()
    for number in range(len(draft.slots)):
        edges = list(draft.edges(number))
        for step, far in edges:
            is_leaf = len(list(draft.edges(far))) == 1 and draft.slots[far].presence == REQUIRED
            if is_leaf and far not in used and sum(own == step for own, _ in edges) > 1:
                return True
    return False


def _is_unsaid(draft: PlanDraft, way: Sequence[int]) -> bool:
    """Whether no word asks for any step between these things. A step is kept with the later of its ends."""
    return all(draft.slots[max(ends)].unsaid is not None for ends in pairwise(way))


def _turned(draft: PlanDraft) -> set[int]:
    """The things from which one step leads twice."""
    steps = ([step for step, _ in draft.edges(each)] for each in range(len(draft.slots)))
    return {number for number, own in enumerate(steps) if len(own) > len(set(own))}
