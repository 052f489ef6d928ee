"""Locates a record in its chunk. A span is whole sentences, so that a condition travels with its edge."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from datetime import date
from itertools import combinations_with_replacement

from wherefrom.extract.llm.matching import Searchable, words
from wherefrom.language.sentences import sentences
from wherefrom.model.text import Chunk, Span

_NEAR = 0.75  # the share of its words that a loose quote or value must have in the sentences
_REACH = 4  # words after a negation
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:T.*)?")
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_NEGATION = re.compile(r"(?i)\b(?:not(?! only| just)|never|no(?![.\w-])|cannot|neither|nor)\b|n['’]t\b")
_NEGATIVE = re.compile(r"(?i)\b(?:non|un|prohibit|forbid|ban|barred|without|den[iy]|refus|lack|fail|exclu)")


class Ungrounded(Exception):
    """The chunk does not hold the record."""


class Passage:
    def __init__(self, chunk: Chunk) -> None:
        self.text = chunk.text
        self.sentences = sentences(chunk.text)
        self._starts = [sentence.start for sentence in self.sentences]
        self._words = [words(sentence.of(chunk.text)) for sentence in self.sentences]
        self._body = Searchable(chunk.text)
        self._context = [Searchable(text) for text in (chunk.title, chunk.heading) if text]

    def spelling(self, name: str) -> str | None:
        """The chunk's own spelling of a name, else its title's or heading's."""
        return next(filter(None, (text.spelling(name) for text in (self._body, *self._context))), None)

    def name(self, given: str) -> str:
        if spelling := self.spelling(given):
            return spelling
        raise Ungrounded(f"the text does not name {given}")

    def locate(
        self, names: Sequence[str], values: Sequence[str] = (), *, quote: object = None, hint: str = ""
    ) -> Span:
        """The sentences that hold the quote; else the fewest that hold the names and values.

        `hint` is the rest of the record's wording, which decides between sentences that would do equally.
        """
        places = [self._places(name) for name in names] + [self._value_places(value) for value in values]
        quote = quote if isinstance(quote, str) and words(quote) else ""
        quoted = self._quoted(quote)
        # The subject is often a pronoun in the quoted sentence, but what is said of it must be there.
        needed = [found for found in places[bool(names) :] if found]
        windows = [w for w in quoted if all(found.intersection(w) for found in needed)]
        if not windows:
            titled = needed and names and any(text.find(names[0]) for text in self._context)
            windows = self._windows(needed if titled else [found for found in places if found], hint)
        wording = words(f"{quote} {hint}")
        window = min(
            windows,
            key=lambda w: (
                len(w),
                -len(wording & self._words_in(w)),
                -sum(bool(p.intersection(w)) for p in places),
            ),
        )
        if (
            quote
            and not quoted
            and not _mostly_in(words(quote), self._words_in(window).union(*map(words, names)))
        ):
            raise Ungrounded("the text does not hold the quote")
        return Span(self.sentences[window[0]].start, self.sentences[window[-1]].end)

    def check_polarity(self, span: Span, subject: str, wording: str, obj: str) -> None:
        """Refuses `Contractors accept gifts` where the text says `Contractors may not accept gifts`."""
        if _NEGATION.search(f"{wording} {obj}") or _NEGATIVE.search(wording):
            return
        said = []
        for sentence in self.sentences[self.index(span.start) : self.index(span.end - 1) + 1]:
            text = Searchable(sentence.of(self.text))
            subjects = text.find(subject) or [Span(0, 0)]
            said += [
                _is_denied(text.text, one, other, wording) for one in subjects for other in text.find(obj)
            ]
        if said and all(said):
            raise Ungrounded("the text has a negation that the record lacks")

    def index(self, offset: int) -> int:
        """Which sentence holds the offset."""
        return max(bisect_right(self._starts, offset) - 1, 0)

    def _places(self, phrase: str) -> set[int]:
        return {self.index(span.start) for span in self._body.find(phrase)}

    def _value_places(self, value: str) -> set[int]:
        """A value may be reworded a little, or be a date in ISO form, but its numbers must be the text's."""
        found = self._places(value) or {at for at, held in enumerate(self._words) if _states(value, held)}
        if not found and not any(text.find(value) for text in self._context):
            raise Ungrounded(f"the text does not give the value {value}")
        return found

    def _quoted(self, quote: str) -> list[range]:
        found = self._body.find(quote, whole_words=len(quote) < 12)
        return [range(self.index(span.start), self.index(span.end - 1) + 1) for span in found]

    def _windows(self, places: Sequence[set[int]], hint: str) -> list[range]:
        if not places:
            # Only the title names it, so the wording alone can show which sentence is meant.
            said = [range(at, at + 1) for at, held in enumerate(self._words) if _mostly_in(words(hint), held)]
            if not said:
                raise Ungrounded("no sentence holds it")
            return said
        ends = combinations_with_replacement(sorted(set().union(*places)), 2)
        windows = (range(first, last + 1) for first, last in ends)
        return [window for window in windows if all(any(at in window for at in found) for found in places)]

    def _words_in(self, window: range) -> set[str]:
        return set().union(*(self._words[at] for at in window))


def _mostly_in(wanted: set[str], held: set[str]) -> bool:
    numbers = {word for word in wanted if word[0].isdecimal()}
    return bool(wanted) and numbers <= held and len(wanted & held) >= _NEAR * len(wanted)


def _states(value: str, held: set[str]) -> bool:
    if not (iso := _ISO_DATE.fullmatch(value)):
        return _mostly_in(words(value), held)
    try:
        day = date(*map(int, iso.groups()))
    except ValueError:
        return False
    month = str(day.month) in held or any(word.startswith(_MONTHS[day.month - 1]) for word in held)
    return month and {str(day.year), str(day.day)} <= held


def _is_denied(sentence: str, one: Span, other: Span, wording: str) -> bool:
    """Whether a negation between the two names stands just before the relation's words or the second name."""
    first, second = sorted((one, other))
    if re.search(r"(?i)\b(?:no|neither) $", sentence[: first.start]):
        return True
    between = re.sub(r"\([^()]*\)|,[^,]*,|^.*\bbut\b", " ", sentence[first.end : second.start])
    verbs = {word for word in words(wording) if len(word) > 3}
    for negation in _NEGATION.finditer(between):
        rest = between[negation.end() :]
        governs = len(rest.split()) <= _REACH or verbs & words(" ".join(rest.split()[:_REACH]))
        # "Not opened until 1902" says that it was opened then.
        if governs and not re.search(r"[,;]|\buntil\s*$", rest):
            return True
    return False
