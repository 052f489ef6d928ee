"""Which of several rules applies to the amount that a question gives."""

from math import inf, isclose

from wherefrom.language.bands import Band, amounts_in, bands_in
from wherefrom.language.closed_classes import CARDINALS, is_negated, months_in
from wherefrom.language.layout import Kind, row_name
from wherefrom.retrieve.text.outline import Sentence
from wherefrom.retrieve.text.parsed import ParsedQuestion

_CURRENCIES = tuple("£$€¥₹")
_LAST_DAY = 31
_A_SUM = 100  # from which a bare number may be one of money


class Thresholds:
    def __init__(self, asked: ParsedQuestion, *, is_polar: bool) -> None:
        self._is_polar = is_polar
        is_dated = bool(months_in(asked.text))
        self._amounts = [
            each
            for each in amounts_in(asked.text)
            if each.unit or not (asked.divisions or (is_dated and 0 < each.high <= _LAST_DAY))
        ]
        self._is_measured = any(each.unit.isalpha() for each in self._amounts)
        numbers = (each for each in asked.written if each[0].isdigit() or each.lower() in CARDINALS)
        self.terms = asked.terms_in(" ".join(numbers))

    def signs(self, sentence: Sentence) -> dict[str, float]:
        """A rule with one limit says whether what is beyond it is allowed, but not what holds there instead.
        One of a ladder leaves both to the others."""
        pairs = self._pairs(sentence)
        paragraph = sentence.paragraph
        is_listed = paragraph.parent and paragraph.kind in (Kind.ITEM, Kind.ROW)
        if not pairs:  # nothing converts 800 g for a table in kilograms
            are_measures = self._is_measured and any(each.unit.isalpha() for each in bands_in(sentence.text))
            is_other = paragraph.kind == Kind.ROW and (are_measures or self._is_another_size(paragraph.text))
            return {"other_band": 1.0} if is_other else {}
        if self._is_in(pairs):
            return {"in_band": 1.0, "has_band": 1.0}
        family = paragraph.parent.children if paragraph.parent and is_listed else [paragraph]
        rungs = [*filter(None, (self._pairs(each) for own in family for each in own.sentences))]
        is_ladder = any(map(self._is_in, rungs)) or (is_listed and len(rungs) > 2)
        is_said = not {*amounts_in(sentence.text)}.isdisjoint(self._amounts)
        is_beyond = any(_is_the_rest(*pair) for own in pairs for pair in own)
        is_beyond &= not (self._is_polar or is_negated(sentence.text))
        return {"has_band": 1.0, "other_band": float(bool(is_ladder or is_beyond) and not is_said)}

    def _is_another_size(self, row: str) -> bool:
        """The row of a 40 ft container is not that of one of 45 ft."""
        units = {each.unit for each in self._amounts if each.unit.isalpha() and each.low == each.high}
        is_sized = any(each.unit in units for each in amounts_in(row_name(row)))
        return is_sized and {*amounts_in(row)}.isdisjoint(self._amounts)

    def _pairs(self, sentence: Sentence) -> list[list[tuple[Band, Band]]]:
        """For each of the question's amounts, the sentence's bands that are in its unit."""
        bands = bands_in(sentence.text) if self._amounts else []
        found = ([(band, each) for band in bands if _are_alike(band, each)] for each in self._amounts)
        return [*filter(None, found)]

    def _is_in(self, pairs: list[list[tuple[Band, Band]]]) -> bool:
        return any(band.holds(amount) for own in pairs for band, amount in own)


def _is_the_rest(one: Band, other: Band) -> bool:
    """As "over 500" is of "up to 500"."""
    lower, upper = sorted((one, other))
    return lower.low == -inf and upper.high == inf and isclose(lower.high, upper.low)


def _are_alike(band: Band, amount: Band) -> bool:
    """A measure often goes without saying, as "years" does of an age. A currency seldom does."""
    if band.unit and amount.unit:
        return band.unit == amount.unit
    unit = band.unit or amount.unit
    return unit != "%" and (unit not in _CURRENCIES or (not amount.unit and amount.high >= _A_SUM))
