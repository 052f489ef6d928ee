"""Recognises a document's wording in other text, such as a question or a model's reply."""

from collections.abc import Iterator
from functools import cached_property

from wherefrom.language.words import STOP_WORDS, fold, stem
from wherefrom.model.trace import REDACTED
from wherefrom.trace.digest import WORD

_RUN = 4  # words in a row that count as a quotation, however common each is


class Phrases:
    """The words, pairs of words and longer runs that the erased documents have and no other does."""

    def __init__(self) -> None:
        self._own: set[str] = set()

    def add(self, text: str) -> None:
        self._own.update(phrase for _, _, phrase in _phrases(WORD.findall(text)))

    def discard(self, text: str) -> None:
        """After the last `add`."""
        if self._own:
            self._own.difference_update(phrase for _, _, phrase in _phrases(WORD.findall(text)))

    def in_(self, text: str) -> bool:
        return any(phrase in self._own for _, _, phrase in _phrases(WORD.findall(text)))

    def stem_in(self, text: str) -> bool:
        return not self._stems.isdisjoint(map(fold, WORD.findall(text)))

    def struck_from(self, text: str) -> str:
        pieces = WORD.split(text)  # words at the odd places
        for start, length, phrase in _phrases(pieces[1::2]):
            if phrase in self._own:
                pieces[2 * start + 1 : 2 * (start + length) : 2] = [REDACTED] * length
        return "".join(pieces)

    @cached_property
    def _stems(self) -> set[str]:
        return {stem(phrase) for phrase in self._own if " " not in phrase} - STOP_WORDS


def _phrases(written: list[str]) -> Iterator[tuple[int, int, str]]:
    """Each with the place of its first word, and its length."""
    words = [fold(word) for word in written]
    telling = [word not in STOP_WORDS and word != REDACTED for word in words]
    for start, word in enumerate(words):
        if telling[start]:
            yield start, 1, word
            if start and telling[start - 1]:
                yield start - 1, 2, f"{words[start - 1]} {word}"
        if start + _RUN <= len(words):
            yield start, _RUN, " ".join(words[start : start + _RUN])
