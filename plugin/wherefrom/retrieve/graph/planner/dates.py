"""Reads dates, and spans of them, from a question's words."""

import re
from collections.abc import Sequence

from wherefrom.language.closed_classes import MONTHS, QUARTER, quarters_in
from wherefrom.retrieve.graph.planner.words import QuestionWords

A_YEAR = re.compile(r"(?:1\d|20)\d\d")
_MONTHS = {name[:length].lower(): n for n, name in enumerate(MONTHS, 1) for length in (3, 9)}
_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th)?")
_DECADE = re.compile(r"((?:1\d|20)[1-9])0s")  # "the 1900s" may be a century
_OF_A_YEAR = re.compile(rf"(?: of)? ({A_YEAR.pattern})\b")


def date_at(wording: QuestionWords, place: int) -> tuple[str, int] | None:
    """In ISO form, and the place after it."""
    tokens = [wording.token(place + step) for step in range(3)]
    gaps = [word.gap for word in wording.words[place + 1 : place + 3]]
    if A_YEAR.fullmatch(tokens[0]) and gaps in (["-", "-"], ["/", "/"]) and "".join(tokens).isdigit():
        return "{}-{:0>2}-{:0>2}".format(*tokens), place + 3
    if A_YEAR.fullmatch(tokens[2]) and gaps in (["/", "/"], [".", "."]) and "".join(tokens).isdecimal():
        month, day = sorted(map(int, tokens[:2]))
        if 0 < month <= len(MONTHS) < day or month == day:  # or either could be the day
            return f"{tokens[2]}-{month:02}-{day:02}", place + 3
    return next(((date, place + length) for length in (2, 3) if (date := _written(tokens[:length]))), None)


def span_at(wording: QuestionWords, place: int) -> tuple[str, str, int] | None:
    """The ends of a decade or of a calendar quarter, and the place after it."""
    if decade := _DECADE.fullmatch(wording.token(place)):
        return f"{decade[1]}0", f"{decade[1]}9", place + 1
    text = " ".join(wording.tokens[place : place + 4])
    if (quarter := QUARTER.match(text)) and (year := _OF_A_YEAR.match(text, quarter.end())):
        last = 3 * quarters_in(quarter[0])[0]
        return f"{year[1]}-{last - 2:02}", f"{year[1]}-{last:02}", place + len(text[: year.end()].split())
    return None


def shortened_span_at(wording: QuestionWords, place: int) -> tuple[str, str, int] | None:
    """As "1 and 10 April 2025" or "January to March 2024", whose start borrows from its end."""
    joiner = next((at for at in (place + 1, place + 2) if wording.token(at) in ("and", "to", "until")), None)
    if joiner is None or not (last := date_at(wording, joiner + 1)):
        return None
    own, (year, month, *_) = wording.tokens[place:joiner], last[0].split("-")
    first = _written([*own, year]) or _written([*own, MONTHS[min(int(month), 12) - 1].lower(), year])
    return (first, *last) if first and first <= last[0] else None


def _written(tokens: Sequence[str]) -> str | None:
    """Of a month and its year, with or without a day."""
    *before, year = tokens
    months, days = [each for each in before if each in _MONTHS], [*filter(None, map(_DAY.fullmatch, before))]
    if not A_YEAR.fullmatch(year) or len(months) != 1 or len(days) != len(before) - 1 or days[1:]:
        return None
    return "-".join([year, f"{_MONTHS[months[0]]:02}", *(f"{day[1]:0>2}" for day in days)])
