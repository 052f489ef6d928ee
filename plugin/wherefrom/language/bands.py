"""Amounts, and the bands of amounts to which a rule applies, as in "orders from £751 to £5,000"."""

import re
from functools import lru_cache
from math import inf, nextafter
from typing import NamedTuple

from wherefrom.language.closed_classes import CARDINALS, any_of

_SIGN = r"[£$€¥₹]|\b(?:EUR|USD|GBP|CHF|AUD|CAD) ?"
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?(?!\d|[/:]\d)"
_FACTORS = {"k": 1e3, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_SCALED = re.compile(rf"({_NUMBER})(?: ?({'|'.join(_FACTORS)})\b)?")
_MEASURES = "g|kg|lb|oz|tonne|ton|mm|cm|km|ft|mile|litre|liter|minute|hour|day|night|week|month|year|°c|°f"


def _amount(name: str) -> str:
    factor = rf"(?: ?(?:{'|'.join(_FACTORS)})\b)?"
    measure = (
        rf"[ -]?(?:(?:business|working|calendar) )?(?P<{name}_unit>%|per ?cent\b|(?:{_MEASURES})(?=s?\b))s?"
    )
    unit = rf"(?:{measure}| (?!(?:to|and|or|but)\b)[a-z]+\b)?"
    return rf"(?P<{name}_sign>{_SIGN})?(?P<{name}>{_NUMBER}{factor}){unit}"


_AMOUNTS = re.compile(
    rf"(?:(?P<between>between )|(?P<at_least>{any_of('at_least')} |(?:≥|>=) ?)"
    rf"|(?P<over>{any_of('over')} |> ?)|(?P<at_most>{any_of('at_most')} |(?:≤|<=) ?)"
    rf"|(?P<under>{any_of('under')} |< ?))?"
    rf"(?<![\w.,/:-]){_amount('low')}(?:(?: to |(?(between) and | ?[–—-] ?)){_amount('high')}(?!-\d)"
    r"|(?P<up>\+| (?:or|and) (?:more|over|above)\b)|(?P<down> (?:or|and) (?:less|fewer|under|below)\b))?",
    re.IGNORECASE,
)
_WORDS = "|".join(CARDINALS)
# Only where it measures something: "one" and "two" are as often no amount at all.
_SPELT = re.compile(
    rf"(?ia)(?<!-)\b(?:{_WORDS})\b(?=(?: (?:to|and) (?:{_WORDS}|\d+)| or \w+)? (?:\w+ )?(?:{_MEASURES})s?\b)"
)
_JOINER = re.compile(r"(?: \w+)?,? (?:and|but) ")
_SPELLINGS = {"EUR": "€", "GBP": "£", "USD": "$", "AUD": "$", "CAD": "$", "PERCENT": "%"}
_YEAR = re.compile(r"(?:19|20)\d\d")


class Band(NamedTuple):
    """Both ends belong to it. One amount is a band whose ends are equal."""

    low: float
    high: float
    unit: str  # a currency's sign, "%" or a measure such as "KG", if it has one

    def holds(self, other: "Band") -> bool:
        """An open band is asked about just inside its end: "over 500" is in "from 500 to 900"."""
        ends = [each for each in (other.low, other.high) if abs(each) < inf]
        return all(self.low <= each <= self.high for each in ends)


@lru_cache(maxsize=2000)
def amounts_in(text: str) -> tuple[Band, ...]:
    """
    >>> [each[:2] for each in amounts_in("£2,400 in 2025, for ages 5 to 8")]
    [(2400.0, 2400.0), (5.0, 8.0)]
    """
    bands: list[Band] = []
    end = 0
    text = _SPELT.sub(_in_digits, text)
    for found in (each for each in _AMOUNTS.finditer(text) if not _is_a_year(each)):
        band, gap, end = _band(found), text[end : found.start()], found.end()
        ends = (bands[-1].high - band.low, band.high - bands[-1].low) if bands else (0, 0)
        if _JOINER.fullmatch(gap) and inf in ends and 0 < min(ends) < inf:  # "over £500 and up to £3,000"
            last = bands.pop()
            band = Band(max(last.low, band.low), min(last.high, band.high), last.unit or band.unit)
        bands.append(band)
    return tuple(bands)


def is_an_amount(text: str) -> bool:
    return bool(_AMOUNTS.fullmatch(text))


def bands_in(text: str) -> list[Band]:
    return [each for each in amounts_in(text) if each.low < each.high]


def _in_digits(word: re.Match[str]) -> str:
    return str(CARDINALS.index(word[0].lower()) + 1)


def _is_a_year(found: re.Match[str]) -> bool:
    return bool(_YEAR.fullmatch(found["low"])) and not found["low_sign"]


def _band(found: re.Match[str]) -> Band:
    written = (found[f"{end}_{part}"] for part in ("sign", "unit") for end in ("low", "high"))
    units = [each.upper().replace(" ", "") for each in written if each]
    unit, value = _SPELLINGS.get(units[0], units[0]) if units else "", _value(found["low"])
    # "From 6 months to 2 years" is no band of either.
    is_mixed = found["low_unit"] and found["high_unit"] and found["low_unit"] != found["high_unit"]
    if found["high"] and not is_mixed and value < _value(found["high"]):
        return Band(nextafter(value, inf) if found["over"] else value, _value(found["high"]), unit)
    if found["over"] or found["at_least"] or found["up"]:
        return Band(nextafter(value, inf) if found["over"] else value, inf, unit)
    if found["under"] or found["at_most"] or found["down"]:
        return Band(-inf, nextafter(value, -inf) if found["under"] else value, unit)
    return Band(value, value, unit)


def _value(written: str) -> float:
    found = _SCALED.match(written.lower())
    assert found
    return float(found[1].replace(",", "")) * _FACTORS.get(found[2], 1)
