"""Decides which words of a draft say what is to be shown."""

from collections.abc import Iterator
from functools import cache, partial

from wherefrom.model.plan import AMONG, Column, Condition
from wherefrom.retrieve.graph.planner.cues import EXTREME
from wherefrom.retrieve.graph.planner.drafts import ASIDE, MEASURE, Move, PlanDraft, Ref
from wherefrom.retrieve.graph.planner.grounding import Grounding
from wherefrom.retrieve.graph.planner.measures import Measures
from wherefrom.retrieve.graph.planner.senses import ATTRIBUTE, CLASS, RELATION, VALUE, Features
from wherefrom.retrieve.graph.planner.truths import is_truth, spellings
from wherefrom.retrieve.graph.planner.words import QuestionWords

_ARTICLES = ("the", "a", "an", "all", "different", "distinct", "unique", "corresponding")


class Outputs:
    def __init__(self, wording: QuestionWords, grounding: Grounding, measures: Measures) -> None:
        self._wording, self._grounding, self._measures = wording, grounding, measures
        self._in_place = cache(self._by_place)

    def moves(self, draft: PlanDraft, number: int) -> Iterator[Move]:
        """For the draft's ref of this number, if it has so many."""
        yield [], lambda: draft
        if number >= len(draft.refs) or (ref := draft.refs[number]).thing == ASIDE:
            return
        tested = draft.tested()
        profile = self._measures.profile(draft, ref.column)
        if ref.kind == ATTRIBUTE and ref.thing not in tested and is_truth(profile):
            condition = Condition(ref.column, AMONG, spellings(profile, ref.truth))
            yield (
                [
                    ("true", 1),
                    (
                        "true:a guess",
                        all(
                            each.sense and each.sense.is_meant
                            for each in draft.refs
                            if each.thing == ref.thing
                        ),
                    ),
                ],
                partial(draft.with_clause, ref.start, condition),
            )
        if self._wording.asks == "whether":
            return
        ends = [(ref.column, ref.sort)]
        if (
            ref.kind in (ATTRIBUTE, RELATION)
            and ref.other is not None
            and not self._is_what_is_asked(draft, ref)
        ):
            ends.append((Column(ref.other), f"subject of {ref.sort}"))
        if not draft.columns and ref.kind in (VALUE, CLASS) and draft.is_a_choice(ref.thing):
            yield [("show:the choice", 1)], partial(draft._replace, columns=(ref.column,))
        for column, what in ends:
            if column not in draft.columns:
                features = self._showing(draft, number, what)
                is_named = draft.slots[column.thing].named is not None and not column.aggregate
                features += (
                    ("show:named", is_named),
                    (
                        "show:a truth before its owner",
                        column == ref.column and self._measures.qualifies(draft, ref),
                    ),
                    ("show:tested", column.thing in tested and not column.aggregate),
                )
                yield features, partial(draft._replace, columns=(*draft.columns, column))

    def _is_what_is_asked(self, draft: PlanDraft, ref: Ref) -> bool:
        """What the lowest cost is, is a cost, and not the thing that has it."""
        own = [each for each in draft.refs if each.thing == ref.thing]
        is_spelt = any(each.sense and not each.sense.is_meant and each.spent == EXTREME for each in own)
        opening = self._wording.tokens[self._wording.asking or 0 : own[0].start - 1]
        is_a_noun = not self._wording.token(own[-1].end - 1).endswith("ed")  # "what is the highest rated"
        return is_spelt and is_a_noun and opening in [("what", verb, "the") for verb in ("is", "was", "s")]

    def _showing(self, draft: PlanDraft, number: int, what: str) -> Features:
        ref = draft.refs[number]
        features = [
            *self._in_place(ref.start, ref.end, what, bool(draft.columns), self._is_focus(draft, ref))
        ]
        features += [(f"show:{ref.sort} spent on {ref.spent}", 1)] if ref.spent else []
        features.append(("show:a guess", bool(ref.sense and ref.sense.is_meant and draft.columns)))
        if ref.kind == ATTRIBUTE and what != ref.sort and self._wording.asks != "who" and draft.top:
            is_said = any(each.thing == ref.other for each in draft.refs) or bool(draft.skipped)
            features.append(("show:the first of what no word is for", not is_said))
        if ref.sense and ref.kind in (ATTRIBUTE, RELATION):
            is_verb = ref.end - ref.start == 1 and self._wording.is_verb(ref.start)
            features += (
                (f"show:{'later' if draft.columns else 'first'} verb for {what}", is_verb),
                ("show:the deed for the doer", what == RELATION and self._grounding.is_doer(ref.sense)),
                ("show:no head", not ref.sense.has_head),
                (
                    "show:the kind for the thing",
                    what == ATTRIBUTE and self._measures.is_only_its_kind(draft, ref),
                ),
            )
        if (
            ref.sense
            and not number
            and self._wording.asks == "who"
            and (self._wording.asking or 0) < ref.start
        ):
            features += self._grounding.way(ref.sense, ref.sense.role + (what == ref.sort), True)
        after = draft.refs[number + 1 : number + 2]
        modifies = any(
            each.start == ref.end and each.kind == ATTRIBUTE and each.other == ref.thing for each in after
        )
        features.append(("show:a modifier", modifies))
        is_unknown = self._wording.asks == "what" and (self._wording.asking or 0) + 1 in draft.skipped
        features.append(("show:subject for an unknown kind", is_unknown and not number and what != ref.sort))
        if not draft.columns and self._wording.asks == "what":
            focus = next((each for each in draft.refs if self._is_focus(draft, each)), ref)
            features.append(
                (
                    "show:not what is asked first",
                    focus.kind == CLASS
                    and focus.start - 1 == self._wording.asking
                    and ref.thing != focus.thing,
                )
            )
        if draft.columns:
            shown = [
                each for each in draft.refs[:number] if each.column in draft.columns or each.spent == MEASURE
            ]
            last = shown[-1] if shown else draft.refs[0]
            is_next = last is draft.refs[number - 1]
            link = self._grounding.link(draft.refs[number - 1].end, ref.start)
            features += (f"show:more by {link}", 1), (f"show:next by {link}", is_next)
            features += [(f"show:spent by {link}", 1)] * bool(ref.spent)
            restricted = any(last.end <= clause.start < ref.start for clause in draft.clauses)
            features.append(("show:after a condition", restricted and link != "."))
        return features

    def _by_place(self, start: int, end: int, what: str, is_later: bool, is_focus: bool) -> Features:
        place = start - 1
        while self._wording.token(place) in _ARTICLES:
            place -= 1
        before, after = self._wording.small_word(place), self._wording.small_word(end)
        order = "more" if is_later else "first"
        names = [
            what,
            f"{order} {what}",
            f"{what} after {before}",
            f"{order} after {before}",
            f"{what} before {after}",
        ]
        return [(f"show:{name}", 1) for name in names + ["focus", f"focus {what}"] * is_focus]

    def _is_focus(self, draft: PlanDraft, ref: Ref) -> bool:
        """Whether these are the first words after the one that asks."""
        start = self._wording.asking or 0
        later = (each for each in draft.refs if each.start >= start and each.kind != VALUE)
        return ref is next(later, draft.refs[-1])
