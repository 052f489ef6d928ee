"""Gives a draft the total or count that a question asks for without a word for it."""

from collections.abc import Sequence

from wherefrom.index.graph.summary import NUMBER
from wherefrom.model.plan import AVERAGE, COUNT, SUM, Column
from wherefrom.retrieve.graph.planner.cues import EXTREME, Cue
from wherefrom.retrieve.graph.planner.drafts import ASIDE, PlanDraft
from wherefrom.retrieve.graph.planner.measures import Measures
from wherefrom.retrieve.graph.planner.predicate_match import Lexicon
from wherefrom.retrieve.graph.planner.senses import CATEGORY, CLASS, VALUE, Features
from wherefrom.retrieve.graph.planner.value_kinds import MONEY
from wherefrom.retrieve.graph.planner.words import ENGLISH_WORDS

_PAST = ("did", "has", "have", "had", "was", "were")
_PRESENT = ("do", "does", "is", "are")


class Totals:
    def __init__(self, measures: Measures, cues: Sequence[Cue], lexicon: Lexicon) -> None:
        self._measures, self._lexicon, self._schema = measures, lexicon, lexicon.schema
        self._wording = measures.wording
        self._is_said = any(cue.kind in (COUNT, SUM, AVERAGE, EXTREME) for cue in cues)

    def completed(self, draft: PlanDraft) -> list[tuple[Features, PlanDraft]]:
        if not draft.columns or draft.order or self._is_said:
            return [([], draft)]
        if grouped := self._for_groups(draft):
            return [([("unsaid total:groups", 1)], grouped)]
        (column, *others), wording = draft.columns, self._wording
        named = (number for number, slot in enumerate(draft.slots) if slot.named)
        is_addable = not others and self._is_amount(draft, column.thing) and "each" not in wording.tokens
        if not (is_addable and all(self._are_many(draft, each, column.thing) for each in named)):
            return [([], draft)]
        summed = draft._replace(columns=(Column(column.thing, SUM),))
        tokens = wording.tokens[wording.asking or 0 :]
        tense = next((each for each in tokens if each in (*_PAST, *_PRESENT)), "did")
        if tokens[:2] == ("how", "much") and tense in _PAST:  # how much things cost is no total
            return [([("unsaid total:how much", 1)], summed)]
        is_a_measure = wording.asks == "how" and tokens[1:2] not in (("much",), ("many",))  # "how old"
        if is_a_measure or wording.period:  # what things cost per year is not their total for each year
            return [([], draft)]
        return [([], draft), (self._signs_of_a_total(draft, tokens), summed)]

    def _signs_of_a_total(self, draft: PlanDraft, tokens: Sequence[str]) -> Features:
        """The "hours spent in court" are one number, and "the fees of the clinics" several."""
        wording, amount = self._wording, draft.columns[0].thing
        opening = " ".join(tokens[:2]) if wording.asks == "how" else wording.asks or "a phrase"
        words = [wording.token(ref.end - 1) for ref in draft.refs if ref.thing == amount]
        return [
            ("unsaid total:implied", 1),
            (f"unsaid total:for {opening}", 1),
            ("unsaid total:of what is in the plural", any(each.endswith("s") for each in words)),
            ("unsaid total:of money", self._lexicon.kind_of(draft.slots[amount].roles[0]) == MONEY),
            ("unsaid total:of everything", not draft.clauses),
            ("unsaid total:ours", not {"we", "our", "us"}.isdisjoint(tokens)),
        ]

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
        is_per = key and wording.token(key.start - 1) == "per"
        for later in draft.refs:  # the last word of "by supplier country"
            if (
                key
                and later.start == key.end
                and later.other == key.thing
                and key.kind not in (VALUE, CATEGORY)
            ):
                draft = draft._replace(columns=tuple(each for each in draft.columns if each != key.column))
                key = later
        if (
            not key
            or key.kind in (VALUE, CATEGORY)
            or {key.thing, first.thing} & {ASIDE}
            or key.thing in draft.tested()
        ):
            return None
        shown = [each.thing for each in draft.columns if each.thing != key.thing]
        is_phrase = first.start == wording.start or wording.places("parting") or is_per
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

    def _is_amount(self, draft: PlanDraft, thing: int) -> bool:
        if self._measures.profile(draft, Column(thing)).look != NUMBER or self.is_rate(draft, thing):
            return False
        return not any(
            self._lexicon.is_an_identifier(each - 1)
            for each in draft.slots[thing].roles
            if each > 0 and each % 2
        )

    def _are_many(self, draft: PlanDraft, start: int, end: int) -> bool:
        return any(self._schema.fan_out(step) > 1 for step in draft.steps(start, end))
