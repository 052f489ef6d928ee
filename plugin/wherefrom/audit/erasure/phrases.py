"""Recognises a document's wording in other text, such as a question, however it is spelt."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from wherefrom.language.words import STOP_WORDS, fold, stem
from wherefrom.model.trace import REDACTED
from wherefrom.trace.digest import WORD

_RUN = 4  # words in a row that count as a quotation, however common each is
_MOST_GROUPS = 8  # in a number or a code, such as an IBAN
_LONGEST_GROUP = 4  # of letters alone, within a code
_ENDING = 8  # the digits by which a phone number is known, whatever its prefix
_NUMBER = re.compile("[0-9]{4,}")
_DIGIT = re.compile("[0-9]")


class Phrases:
    """The words, pairs of words, numbers and longer runs that the erased documents have and no other does."""

    def __init__(self, texts: Iterable[str], others: Iterator[str]) -> None:
        """The `others` may be the whole store, so they are read only as far as a decision needs."""
        self._own, self._others = {key for text in texts for key in _keys(text)}, others

    def in_(self, text: str, *, and_in: Iterable[str] | None = None) -> set[str]:
        found = self._own.intersection(_keys(text))
        if and_in is not None:
            found.intersection_update(key for other in and_in for key in _keys(other))
        while found and (other := next(self._others, None)) is not None:
            self._own.difference_update(_keys(other))
            found &= self._own
        return found

    def struck_from(self, text: str) -> str:
        pieces, own = WORD.split(text), self.in_(text)  # words at the odd places
        for start, length, key in _phrases(pieces[1::2]):
            if key in own:
                pieces[2 * start + 1 : 2 * (start + length) : 2] = [REDACTED] * length
        return "".join(pieces)


def _keys(text: str) -> Iterator[str]:
    return (key for _, _, key in _phrases(WORD.findall(text)))


def _phrases(written: list[str]) -> Iterator[tuple[int, int, str]]:
    """Keys, each with the place of its first word, and its length. Words are joined with nothing between
    them, so that "84,250" is "84250", and "O'Hara" is "OHara"."""
    forms = [_forms(word) for word in written]
    words = [word for word, _ in forms]
    for start, (word, root) in enumerate(forms):
        if root:
            yield start, 1, word
            yield start, 1, root
            before, root_before = forms[start - 1] if start else ("", "")
            if root_before:
                yield start - 1, 2, before + word
                yield start - 1, 2, root_before + root
        if start + _RUN <= len(words):
            yield start, _RUN, " ".join(words[start : start + _RUN])
        if not word.isalpha():
            yield from _codes(words, start)


def _codes(words: list[str], place: int) -> Iterator[tuple[int, int, str]]:
    """Those that begin with the digits at `place`, or with a few letters just before them."""
    if not _DIGIT.search(words[place]):
        return
    prefixed = place and words[place - 1].isalpha() and len(words[place - 1]) <= _LONGEST_GROUP
    joined, numeric = "", True
    for length, word in enumerate(words[place : place + _MOST_GROUPS], 1):
        has_digit = bool(_DIGIT.search(word))
        if not has_digit and (len(word) > _LONGEST_GROUP or word in STOP_WORDS or not word):
            return
        joined, numeric = joined + word, numeric and has_digit
        yield place, length, joined
        if prefixed and words[place - 1] not in STOP_WORDS:
            yield place - 1, length + 1, words[place - 1] + joined
        for number in _NUMBER.findall(joined) if numeric else ():
            yield place, length, number
            if len(number) >= _ENDING:
                yield place, length, f"#{number[-_ENDING:]}"


@lru_cache(maxsize=100_000)
def _forms(written: str) -> tuple[str, str]:
    """A word without case, accents or symbols, and its stem. A word that tells nothing has no stem."""
    if written == REDACTED:
        return "", ""
    word = fold(written)
    if not word.isascii():
        kept = (each for each in word if unicodedata.category(each)[0] != "S")
        word = "".join(str(unicodedata.decimal(each, each)) for each in kept) or word
    return word, "" if not word or word in STOP_WORDS else f"~{stem(word)}"
