"""Finds the words of a question that ask for a count, a comparison, an order or the like."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise

from wherefrom.model.plan import AVERAGE, COUNT, MAXIMUM, MINIMUM, SUM, TEXT_TESTS
from wherefrom.retrieve.graph.planner.dates import date_at, shortened_span_at, span_at
from wherefrom.retrieve.graph.planner.words import (
    AUXILIARIES,
    ENGLISH_WORDS,
    POSSESSIVES,
    UNITS,
    QuestionWords,
)

EXTREME, COMPARISON, TEXT, SORT, NOT, OR, EACH, BEYOND = (
    "extreme", "comparison", "text", "sort", "not", "or", "each", "beyond",
)  # fmt: skip
NUMERAL = "a numeral"  # the word of a comparison that is only a number
OUT_OF = "out of"  # that of a negation which denies only an amount or a state
FLIPPED = {">": "<", "<": ">", ">=": "<=", "<=": ">=", "=": "=", "!=": "!="}
_LONGEST_PHRASE = 4
_PARTICIPLE = re.compile(r"(?:ed|\w\w[ksv]en|tten)$")


@dataclass(frozen=True)
class Dimension:
    more: int = 1
    later: int = 1
    of: tuple[str, ...] | None = None  # what is measured; empty for how often a thing occurs


_DATED = Dimension(0, 1, ("date", "year"))


@dataclass(frozen=True)
class Cue:
    """`kind` is one of this module's, or an aggregate. A comparison's operator is that of the dimension."""

    kind: str
    start: int
    end: int
    word: str  # that it is told by
    dimension: Dimension = Dimension()
    operator: str = ""
    values: tuple[str, ...] = ()  # numbers, ISO dates or a text; two for a range
    unit: str = ""
    against: str | None = None  # the aggregate that is compared with
    top: int | None = None
    adjective: int | None = None  # its place, if that is apart: "a higher price than 5"
    than: int | None = None  # the place after "than", where a thing follows and no number


def _phrases(table: Mapping[str, list[str]]) -> dict[tuple[str, ...], str]:
    return {tuple(phrase.split()): name for name, phrases in table.items() for phrase in phrases}


_OPERATORS, _COMPARISONS, _BOUNDS = (
    _phrases(ENGLISH_WORDS[name]) for name in ("operators", "comparisons", "bounds")
)
DIMENSIONS = {
    word: Dimension(found["more"], found["later"], tuple(found["of"].split()))
    for word, found in ENGLISH_WORDS["dimensions"].items()
}
_GRADED = {
    form: DIMENSIONS[word]
    for word, found in ENGLISH_WORDS["dimensions"].items()
    for form in found["forms"].split()
}


def cues_of(wording: QuestionWords) -> list[Cue]:
    finder, found, place = _Finder(wording), list[Cue](), 0
    while place < len(wording.words):
        word = wording.words[place]
        cue = None if word.is_aside or (word.quote and not word.token.isdigit()) else finder.at(place)
        cue = cue or (Cue(EACH, place, place + 1, "by") if _groups_by(wording, place, found) else None)
        found += [cue] if cue else []
        place = cue.end if cue else place + 1
    return list(_merged(found, wording))


def is_compared(wording: QuestionWords, place: int) -> bool:
    """Whether a word of comparison comes before, as in "over budget" and "below their limit"."""
    before = wording.token(place - 1)
    word = wording.token(place - 2) if before in POSSESSIVES else before
    return (word,) in _COMPARISONS and before not in ("from", "only")


def _groups_by(wording: QuestionWords, place: int, earlier: list[Cue]) -> bool:
    """As in "the average weight by species", where no verb comes between, and a bare noun follows."""
    if wording.token(place) != "by":
        return False
    if any(each < place for each in wording.places("parting")):
        return True
    if not earlier or earlier[-1].kind not in (COUNT, SUM, AVERAGE):
        return False
    between, after = wording.words[earlier[-1].end : place], wording.words[place + 1 : place + 2]
    has_verb = any(
        word.token in AUXILIARIES
        or _PARTICIPLE.search(word.token)
        or not word.token.startswith(word.stem[:-1])
        for word in between
    )
    is_singular = not any(each.endswith("s") for each in wording.tokens[place + 1 : place + 3])
    if earlier[-1].kind != COUNT and is_singular:  # "total spent by customer"
        has_verb = any(word.token in AUXILIARIES for word in between)
    return not has_verb and any(not (word.is_function or word.stands_out) for word in after)


class _Finder:
    def __init__(self, wording: QuestionWords) -> None:
        self._wording, self._token = wording, wording.token

    def at(self, place: int) -> Cue | None:
        finders = (
            self._from_now,
            self._difference,
            self._comparison,
            self._number,
            self._extreme,
            self._out_of,
            self._operator,
        )
        return next(filter(None, (find(place) for find in finders)), None)

    def _from_now(self, start: int) -> Cue | None:
        """No plan knows when "last year" or "the next 30 days" are."""
        if self._token(start) not in ENGLISH_WORDS["from_now"]:
            return None
        end = value[1] if (value := self._value(start + 1)) else start + 1
        is_period = self._token(end).removesuffix("s") in ENGLISH_WORDS["periods"]
        return Cue(BEYOND, start, end + 1, self._token(start)) if is_period else None

    def _difference(self, start: int) -> Cue | None:
        """No plan subtracts, as "how many more … than" would have it."""
        tokens = self._wording.tokens
        is_asked = (
            tokens[max(start - 2, 0) : start] in (("how", "many"), ("how", "much")) and "than" in tokens
        )
        return (
            Cue(BEYOND, start, start + 1, tokens[start]) if is_asked and self._is_comparative(start) else None
        )

    def _phrase(self, place: int, phrases: Mapping[tuple[str, ...], str]) -> tuple[str, int] | None:
        runs = (self._wording.tokens[place : place + length] for length in range(_LONGEST_PHRASE, 0, -1))
        return next(((phrases[run], place + len(run)) for run in runs if run in phrases), None)

    def _past(self, place: int, *skipped: str) -> int:
        while self._token(place) in skipped:
            place += 1
        return place

    def _comparison(self, start: int) -> Cue | None:
        token, dimension, adjective = self._token(start), Dimension(), None
        if found := self._phrase(start, _COMPARISONS):
            operator, end = found
        elif self._is_comparative(start):
            operator, end = "<" if token in ("less", "fewer") else ">", start + 1
            dimension = _GRADED.get(token) or DIMENSIONS.get(self._token(end), dimension)
            end += token not in _GRADED and self._token(end) in DIMENSIONS
            if self._token(end) != "than":  # "a higher price than 5": the rest is found from its "than"
                return None
            end += 1
        elif token == "than":
            adjective = next((at for at in range(start - 1, start - 7, -1) if self._is_comparative(at)), None)
            if adjective is None:
                return None
            operator, end = "<" if self._token(adjective) in ("less", "fewer") else ">", start + 1
            dimension = _GRADED.get(self._token(adjective), dimension)
        else:
            return None
        if self._wording.tokens[end : end + 3] == ("or", "equal", "to"):
            operator, end = operator + "=", end + 3
        if token in ("after", "before", "since", "until", "prior"):
            dimension = _DATED
        cue = Cue(COMPARISON, start, end, token, dimension, operator, adjective=adjective)
        return self._with_operand(cue)

    def _is_comparative(self, place: int) -> bool:
        token = self._token(place)
        return token in ("more", "less", "fewer", "greater") or (
            token in _GRADED and not token.endswith("st")
        )

    def _with_operand(self, cue: Cue) -> Cue | None:
        place = self._past(cue.end, "the", "a", "that", "of", "year", "years", "age")
        if cue.operator == "between" and (span := shortened_span_at(self._wording, place)):
            return replace(cue, end=span[2], values=span[:2], dimension=_DATED)
        if low := self._value(place):
            if cue.operator != "between":
                return replace(cue, end=low[1], values=(low[0],), unit=low[2])
            high = self._value(low[1] + (self._token(low[1]) in ("and", "to")))
            return high and replace(cue, end=high[1], values=(low[0], high[0]), unit=high[2])
        if cue.operator in ("between", "="):
            return None
        aggregate = self._phrase(place, _OPERATORS)
        against = (
            {"average": AVERAGE, "most": MAXIMUM, "least": MINIMUM}.get(aggregate[0]) if aggregate else None
        )
        if aggregate and against:
            return replace(cue, end=aggregate[1], against=against)
        needs_one = self._token(cue.end - 1) == "than" or (cue.dimension.of and self._token(cue.end))
        return replace(cue, than=cue.end) if needs_one else None

    def _number(self, start: int) -> Cue | None:
        if span := span_at(self._wording, start):
            return Cue(COMPARISON, start, span[2], "between", _DATED, "between", span[:2])
        if not (found := self._value(start)):
            return None
        value, end, unit = found
        cue = Cue(COMPARISON, start, end, NUMERAL, operator="=", values=(value,), unit=unit)
        end += self._token(end) == unit != ""  # "3 hours or less"
        if self._token(end) in ("or", "and") and not self._value(self._past(end + 2, "than")):
            after = self._token(end + 1)
            if (after,) in _BOUNDS:
                return replace(cue, end=end + 2, word="bound", operator=_BOUNDS[after,])
            if after in _GRADED and after.endswith("er"):
                return replace(cue, end=end + 2, word="bound", operator=">=", dimension=_GRADED[after])
        return (
            None
            if self._token(start) in ("one", "once", "single") and self._token(start - 1) not in ("just", "a")
            else cue
        )

    def _value(self, place: int) -> tuple[str, int, str] | None:
        """A number or an ISO date, the place after it, and the unit that follows."""
        if date := date_at(self._wording, place):
            return *date, ""
        token, words = self._token(place), self._wording.words
        digits = re.fullmatch(r"([0-9]{1,18})([a-z]*)", token)
        if not digits and token not in ENGLISH_WORDS["numbers"]:
            return None
        text, suffix = (digits[1], digits[2]) if digits else (str(ENGLISH_WORDS["numbers"][token]), "")
        end = place + 1
        decimals = re.fullmatch(r"([0-9]{1,18})([a-z]*)", self._token(end))
        if decimals and not suffix and words[end].gap == ".":
            text, suffix, end = f"{text}.{decimals[1]}", decimals[2], end + 1
        joined = any(
            re.fullmatch(r"[^\s$€£(\"'“‘<>=]+", word.gap)
            for word in (words[place], *words[end : end + 1])
            if word.place
        )
        if joined or (suffix and suffix not in UNITS and suffix != "k"):
            return None  # a part of a code
        factor = ENGLISH_WORDS["multipliers"].get(suffix or self._token(end))
        end += bool(factor and not suffix)
        number = Decimal(text) * (factor or 1) * (-1 if words[place].gap.endswith(" -") else 1)
        unit = suffix if suffix in UNITS else self._token(end) if self._token(end) in UNITS else ""
        return f"{number.normalize():f}", end + (self._token(end) == "times"), unit

    def _extreme(self, start: int) -> Cue | None:
        token = self._token(start)
        tokens = self._wording.tokens
        chooses = self._is_comparative(start) and "than" not in tokens and self._wording.offers_a_choice
        if token in _GRADED and (token.endswith("st") or chooses):
            return Cue(EXTREME, start, start + 1, token, _GRADED[token])
        if chooses:  # "which has more homes, A or B"
            token = "least" if token in ("less", "fewer") else "most"
        if (name := _OPERATORS.get((token,))) not in ("most", "least"):
            return None
        sign, after = 1 if name == "most" else -1, DIMENSIONS.get(self._token(start + 1))
        dimension = after if after and token in ("most", "least") else Dimension()
        signed = replace(dimension, more=sign * dimension.more, later=sign * dimension.later)
        return Cue(EXTREME, start, start + 1 + (dimension is after), token, signed)

    def _is_about_order(self, place: int) -> bool:
        """As against "placed an order"."""
        tokens = self._wording.tokens
        others = {token for token in tokens if _OPERATORS.get((token,)) == SORT} - {"order", "ordered"}
        return (
            bool(others)
            or tokens[place - 1] == "in"
            or not {"by", "from", "of"}.isdisjoint(tokens[place + 1 : place + 4])
        )

    def _out_of(self, start: int) -> Cue | None:
        """As in "out of stock", and not in "out of the orders", "out of all" or "out of Leeds"."""
        noun = self._wording.words[start + 2 : start + 3]
        is_bare = any(not (each.is_function or each.stands_out or each.token.endswith("s")) for each in noun)
        is_there = self._wording.tokens[start : start + 2] == ("out", "of")
        return Cue(NOT, start, start + 2, OUT_OF) if is_there and is_bare else None

    def _is_a_date(self, place: int) -> bool:
        is_a_year = re.fullmatch(r"(?:19|20)\d\d", self._token(place))
        return bool(is_a_year or date_at(self._wording, place) or span_at(self._wording, place))

    def _operator(self, start: int) -> Cue | None:
        if not (found := self._phrase(start, _OPERATORS)):
            return None
        (name, end), words = found, self._wording.words
        phrase = " ".join(self._wording.tokens[start:end])
        if name in TEXT_TESTS:
            quoted = next((word for word in words[end : end + 4] if word.stands_out), None)
            if quoted is None or (phrase.endswith(" in") and not quoted.quote and self._is_a_date(end)):
                return None
            last = max(
                word.place
                for word in words
                if word is quoted
                or (word.quote and word.quote is quoted.quote)
                or (quoted.quote and word.quote == quoted.quote)
            )
            return Cue(TEXT, start, last + 1, phrase, operator=name, values=(quoted.quote or quoted.written,))
        if phrase in ("order", "ordered") and not self._is_about_order(start):
            return None
        if phrase == "not" and self._token(end) in ("only", "just"):
            return None
        descends = phrase in ENGLISH_WORDS["directions"]["descending"]
        return Cue(
            name, start, end, phrase, Dimension(1 if descends else -1) if name == SORT else Dimension()
        )


def _merged(cues: list[Cue], wording: QuestionWords) -> Iterator[Cue]:
    """All words about the order make one cue, and "the top 3 largest" is one too."""
    sorts = [cue for cue in cues if cue.kind == SORT]
    spans = [
        (one, other)
        for one, other in pairwise(cues)
        if one.kind == other.kind == EXTREME
        if wording.token(one.end) == "to" or wording.tokens[one.end :] == ("first",)
    ]
    way = 1 if any(cue.dimension.more > 0 for cue in sorts) else -1
    order = spans[0][0].dimension if spans else Dimension(way, way)  # "oldest" is a high age, but a low date
    waiting: Cue | None = None
    last_extreme = max((cue.start for cue in cues if cue.kind == EXTREME), default=0)
    for cue in cues:
        if cue.kind == SORT or any(cue in pair for pair in spans):
            cue = replace(cue, kind=SORT, dimension=order)
        elif waiting and cue.start == waiting.end:
            count = next(
                (each for each in (waiting, cue) if each.word == NUMERAL and each.values[0].isdigit()), None
            )
            other = cue if count is waiting else waiting
            if count and other.kind == EXTREME and 0 < int(count.values[0]) <= 1000:
                waiting = replace(other, start=waiting.start, end=cue.end, top=int(count.values[0]))
                continue
            if waiting.word == "top" and cue.kind == EXTREME:
                waiting = replace(cue, start=waiting.start, top=waiting.top)
                continue
        if waiting and waiting.word == "top" and waiting.top and last_extreme >= cue.start:
            waiting = Cue(
                COMPARISON, waiting.start, waiting.end, NUMERAL, operator="=", values=(str(waiting.top),)
            )
        yield from [waiting] if waiting else []
        waiting = cue
    yield from [waiting] if waiting else []
