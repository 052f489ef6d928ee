"""Gives a draft the total or count that a question asks for without a word for it."""

from collections.abc import Sequence

from wherefrom.index.graph.summary import NUMBER
from wherefrom.model.plan import AVERAGE, COUNT, SUM, Column
from wherefrom.retrieve.graph.planner.cues import EXTREME, Cue
from wherefrom.retrieve.graph.planner.drafts import ASIDE, PlanDraft
from wherefrom.retrieve.graph.planner.measures import Measures
from wherefrom.retrieve.graph.planner.predicate_match import Lexicon
from wherefrom.retrieve.graph.planner.senses import CATEGORY, CLASS, VALUE, Features
from wherefrom.retrieve.graph.planner.words import ENGLISH_WORDS

_PAST = ("did", "has", "have", "had", "was", "were")
_PRESENT = ("do", "does", "is", "are")


class Totals:
    def __init__(self, measures: Measures, cues: Sequence[Cue], lexicon: Lexicon) -> None:
        self._measures, self._schema = measures, lexicon.schema
        self._wording = measures.wording
        self._is_said = any(cue.kind in (COUNT, SUM, AVERAGE, EXTREME) for cue in cues)

    def completed(self, draft: PlanDraft) -> tuple[Features, PlanDraft]:
        if draft.columns and not (draft.order or self._is_said):
            for name, find in (("groups", self._for_groups), ("how much", self._how_much)):
                if totalled := find(draft):
                    return [(f"unsaid total:{name}", 1)], totalled
        return [], draft

    def is_rate(self, draft: PlanDraft, thing: int) -> bool:
        """Whether each value is for one unit, so that their sum means nothing. Hours per week do add up."""
        return any(
            {*words} & {*ENGLISH_WORDS["rates"]}
            and not (words[-2:-1] == ["per"] and words[-1] in ENGLISH_WORDS["periods"])
            for words in map(str.split, self._measures.labels(draft, thing))
        )

    def _for_groups(self, draft: PlanDraft) -> PlanDraft | None:
        """As "hours by building", "doctors per ward" and "chairs per customer"."""
        wording, first = self._wording, draft.refs[0]
        key = next((each for each in draft.refs[1:] if wording.token(each.start - 1) in ("by", "per")), None)
        if (
            not key
            or key.kind in (VALUE, CATEGORY)
            or {key.thing, first.thing} & {ASIDE}
            or key.thing in draft.tested()
        ):
            return None
        shown = [each.thing for each in draft.columns if each.thing != key.thing]
        is_phrase = (
            first.start == wording.start or wording.places("parting") or wording.token(key.start - 1) == "per"
        )
        if len(shown) == 1 and self._is_amount(draft, shown[0]):
            total = Column(shown[0], SUM)
        elif not is_phrase or wording.asks or {*shown} - {first.thing}:
            return None
        elif quantity := next(self._measures.quantities(draft, first.start), None):
            draft, total = quantity.draft, quantity.column
        elif first.kind in (CLASS, CATEGORY):
            total = Column(first.thing, COUNT)
        else:
            return None
        are_many = self._are_many(draft, key.thing, total.thing)
        return draft._replace(columns=(key.column, total)) if are_many else None

    def _how_much(self, draft: PlanDraft) -> PlanDraft | None:
        """How much was spent is a total, but how much things cost is not."""
        wording, (column, *others) = self._wording, draft.columns
        tokens = wording.tokens[wording.asking or 0 :]
        tense = next((each for each in tokens if each in (*_PAST, *_PRESENT)), "did")
        is_asked = tokens[:2] == ("how", "much") and "each" not in tokens and tense in _PAST
        if others or not is_asked or not self._is_amount(draft, column.thing):
            return None
        named = (number for number, slot in enumerate(draft.slots) if slot.named)
        are_many = all(self._are_many(draft, each, column.thing) for each in named)
        return draft._replace(columns=(Column(column.thing, SUM),)) if are_many else None

    def _is_amount(self, draft: PlanDraft, thing: int) -> bool:
        return self._measures.profile(draft, Column(thing)).look == NUMBER and not self.is_rate(draft, thing)

    def _are_many(self, draft: PlanDraft, start: int, end: int) -> bool:
        return any(self._schema.fan_out(step) > 1 for step in draft.steps(start, end))
