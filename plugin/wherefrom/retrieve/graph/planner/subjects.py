"""Has a table say what each of its rows is about, and notes when it lacks a column that was asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from wherefrom.language.english import PREPOSITIONS
from wherefrom.model.plan import AVERAGE, MAXIMUM, MINIMUM, Column, Plan
from wherefrom.retrieve.graph.checking import relaxed
from wherefrom.retrieve.graph.planner.cues import Cue
from wherefrom.retrieve.graph.planner.drafts import ASIDE, MEASURE, PlanDraft, Ref
from wherefrom.retrieve.graph.planner.predicate_match import Lexicon
from wherefrom.retrieve.graph.planner.senses import CATEGORY, CLASS, RELATION, VALUE, Features
from wherefrom.retrieve.graph.planner.words import ASKING, QuestionWords

LEFT_OUT = "columns:fewer than are asked for"


class Subjects:
    def __init__(self, wording: QuestionWords, each: Sequence[Cue], lexicon: Lexicon) -> None:
        self._wording, self._each, self._lexicon, self._schema = wording, each, lexicon, lexicon.schema
        self._beside = set() if wording.places("sharing") else wording.places("beside")
        self._is_of_all = bool(wording.places("all"))

    def completed(self, draft: PlanDraft) -> PlanDraft:
        """With the groups of "the average for each team", or the other end of "who reports to whom"."""
        shown = {each.thing for each in draft.columns}
        if draft.columns and all(each.aggregate for each in draft.columns) and not draft.top:
            keys = [*self._after_each(draft), *self._named_apart(draft)]
            more = [thing for thing in keys if thing not in shown and not self.is_rate(draft)]
        elif 0 < len(draft.columns) <= _asked_again(self._wording, draft):
            last = draft.refs[-1]
            ends = (each for each in (last.thing, last.other) if each is not None and each != ASIDE)
            more = [each for each in ends if each not in shown | draft.tested()]
        else:
            return draft
        return draft._replace(columns=(*draft.columns, *map(Column, more[:1])))

    def is_rate(self, draft: PlanDraft) -> bool:
        """The average fee per visit is one number, since a visit has one fee."""
        averaged = [each.thing for each in draft.columns if each.aggregate == AVERAGE]
        return [cue.word for cue in self._each] == ["per"] and any(
            far in averaged and step % 2 == 0 and self._schema.widest(step) == 1
            for thing in self._after_each(draft)
            for step, far in draft.edges(thing)
        )

    def shown_in(self, plan: Plan, draft: PlanDraft) -> Plan:
        """With a first column for each subject, unless it has no name or a column names it already."""
        if not plan.columns:
            return plan
        is_grouped = any(each.aggregate for each in plan.all_columns())
        every = [*self._after_each(draft)]
        every += (thing for thing in self._named_apart(draft) if Column(thing) in draft.columns)
        owners = {near for each in draft.columns for step, near in draft.edges(each.thing) if step % 2}
        if self._is_of_all and len(owners) == 1 and not any(slot.named for slot in draft.slots):
            every += owners
        requested = [*self._requested(draft)]
        for thing in dict.fromkeys([*self._listed(draft), *requested, *every]):
            if self._is_told(plan, draft, thing) or not plan.is_required(thing):
                continue
            if thing in plan.per or not is_grouped:
                per = tuple(each for each in plan.per if each != thing)
                plan = replace(plan, columns=(Column(thing), *plan.columns), per=per)
        first = sorted(plan.columns, key=lambda each: bool(each.aggregate) or each.thing not in every)
        plan = replace(plan, columns=tuple(first))
        return plan if is_grouped else self._with_gaps(plan, every + requested * bool(self._beside))

    def features(self, plan: Plan, draft: PlanDraft) -> Features:
        """Of a plan that has its subjects."""
        verbs = {ref.end for ref in draft.refs if ref.kind == RELATION and self._wording.is_verb(ref.start)}
        following = (_first_after(draft, place) for place in self._beside - verbs)  # not "lives with their"
        asked = 1 + _asked_again(self._wording, draft)
        asked += sum(ref.thing not in draft.tested() for ref in following if ref)
        measures = [
            ref.column in draft.columns for ref in draft.refs if ref.kind == MEASURE and not ref.spent
        ]
        # "The oldest site of each team" is not its year.
        measures += (
            Column(ref.thing) in plan.columns
            for extreme, ref in pairwise(draft.refs if self._each else ())
            if extreme.aggregate in (MINIMUM, MAXIMUM) and ref.kind == CLASS and ref.start == extreme.end
            if all(each.thing != extreme.thing or each.kind == MEASURE for each in draft.refs)
        )
        is_partial = any(measures) and not all(measures) and (self._each or "and" in self._wording.tokens)
        return [
            (LEFT_OUT, 0 < len(plan.columns) < asked or bool(is_partial)),
            ("names:each with its values", len([*self._listed(draft)])),
            ("names:listed, but in different places", self._scattered(draft)),
        ]

    def _scattered(self, draft: PlanDraft) -> int:
        """In "A, B and C", names of one class are one thing, or else each the same to one thing."""
        count = 0
        for one, other in pairwise(draft.refs):
            if not (one.sense and other.sense and one.kind == other.kind == VALUE):
                continue
            words = self._wording.words[one.end : other.start + 1]
            is_listed = words[0].token == "and" if words[1:] else "," in words[0].gap
            is_alike = any(role < 0 for role in one.sense.roles & other.sense.roles)
            if is_listed and is_alike and not words[2:] and ASIDE not in (one.thing, other.thing):
                steps = draft.steps(one.thing, other.thing)
                count += steps != [step ^ 1 for step in reversed(steps)]
        return count

    def _after_each(self, draft: PlanDraft) -> Iterator[int]:
        """As in "each site" and "each of the old sites". With no noun after it, it is the first thing."""
        for cue in self._each:
            ref = _first_after(draft, cue.end)
            name = next((each for each in draft.refs if each.start == cue.end and each is not ref), None)
            if name and name.thing != ASIDE and not (ref and ref.start == name.end and ref.kind == CLASS):
                members = [far for _, far in draft.edges(name.thing)] if name.kind == VALUE else [name.thing]
                yield from members[:1]  # "each tiger", where that is a value of its species
            elif ref and not self._wording.is_verb(ref.start):
                yield ref.thing
            elif (first := _first_after(draft, 0)) and first.kind == CLASS:
                yield first.thing

    def _requested(self, draft: PlanDraft) -> Iterator[int]:
        """As in "list the sites with their suppliers": what is shown is added to what was asked for."""
        first, words = _first_after(draft, 0), self._wording.words
        if not first or first.kind != CLASS or draft.slots[first.thing].named:
            return
        shown = {each.thing for each in draft.columns}
        gaps = (
            words[one.end : ref.start + 1]
            for one, ref in pairwise(draft.refs)
            if ref.start > first.start and ref.thing in shown
        )
        is_added = any(word.token in ("and", "with") or word.gap.strip(" '’-") for word in next(gaps, ()))
        is_sorted = draft.order and not draft.top and self._wording.token(0) in ("sort", "order")
        if (is_added or is_sorted or self._beside) and self._wording.token(0) not in PREPOSITIONS:
            yield first.thing

    def _listed(self, draft: PlanDraft) -> Iterator[int]:
        """As in "when did A and B open": several names, of which each has values of its own."""
        names = [ref for ref in draft.refs if ref.kind == VALUE and ref.thing != ASIDE]
        for one, other in pairwise(names):
            if one.thing == other.thing and "or" not in self._wording.tokens[one.end : other.start]:
                own = {far for step, far in draft.edges(one.thing) if step % 2 == 0}
                if all(each.thing in own | {one.thing} for each in draft.columns):
                    yield one.thing

    def _named_apart(self, draft: PlanDraft) -> Iterator[int]:
        """As in "the total for A and for B", where each has a preposition of its own."""
        for one, other in draft.listed(tokens := self._wording.tokens, "and"):
            if "both" not in tokens and not PREPOSITIONS.isdisjoint(tokens[one.end : other.start]):
                yield one.thing

    def _is_told(self, plan: Plan, draft: PlanDraft, thing: int) -> bool:
        schema, roles = self._schema, draft.slots[thing].roles
        shown = {each.thing for each in plan.columns if not each.aggregate}
        if thing in shown or not any(schema.is_literal(each) or schema.is_named(each) for each in roles):
            return True
        return any(
            far in shown and schema.is_literal(step ^ 1) and self._lexicon.is_naming(step)
            for step, far in draft.edges(thing)
        )

    def _with_gaps(self, plan: Plan, every: Sequence[int]) -> Plan:
        """Among "every company and its owner" are the companies that have none."""
        shown = {each.thing for each in plan.columns}
        bound = {each.parent for each in plan.things} | {each.column.thing for each in plan.all_conditions()}
        subjects = shown.intersection(every)
        leaves = {each for each in shown - bound if plan.things[each].parent in subjects}
        return relaxed(plan, leaves, self._schema)


def _first_after(draft: PlanDraft, place: int) -> Ref | None:
    """Names are passed over, since they may only qualify it."""
    refs = (ref for ref in draft.refs if ref.thing != ASIDE and ref.kind not in (VALUE, CATEGORY))
    return next((ref for ref in refs if ref.start >= place), None)


def _asked_again(wording: QuestionWords, draft: PlanDraft) -> int:
    """The number of further words that ask: "and who runs it", "to whom", "serves which district"."""
    count, kinds = 0, {(one.end, one.kind, two.start, two.kind) for one, two in pairwise(draft.refs)}
    for word in wording.words[wording.asking + 1 :] if wording.asking is not None else ():
        if word.token not in (*ASKING, "that") or word.quote or word.capital:
            continue
        before, after = wording.token(word.place - 1), wording.words[word.place + 1 : word.place + 2]
        is_object = not any(each.is_function or each.stands_out for each in after)
        is_object &= before in PREPOSITIONS or (word.place, RELATION, word.place + 1, CLASS) in kinds
        if word.token in ("that", "whose") or not (before == "and" or is_object):
            break  # a relative clause, which "and who" would only go on with
        count += 1
    return count
