"""Finds a model's wording in a text, whatever it did to case, accents, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from wherefrom.iris import normal_name
from wherefrom.model.text import Span

# Scripts that write no spaces, or join particles to a word: a match may start or end inside a run of them.
_JOINED = re.compile(
    r"[\u0590-\u06ff\u0e00-\u0eff\u1000-\u11ff\u1780-\u17ff\u2e80-\ud7af\uf900-\ufaff\uff66-\uff9f]"
)
_UNSPACED = r"\u0e00-\u0eff\u3040-\ud7af"
_WORD = re.compile(rf"[{_UNSPACED}]|(?<![\d.])\d+[.,]\d+(?!\.?\d)|\d+|[^\W\d_{_UNSPACED}]+[+#]*")
# Marks that belong to a word: C++ is not C, and 1.5 is not 15.
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_IN_WORD = re.compile(r"(?<=\d)[.,](?=\d)|(?<=[^\W\d])[+#＋＃]+(?!\w)")
_STEM = 5


@lru_cache(maxsize=8192)
def _fold_character(character: str) -> str:
    if unicodedata.category(character)[0] not in "LNM":
        return ""
    parts = unicodedata.normalize("NFKD", character).casefold()
    return "".join(c for c in parts if unicodedata.category(c)[0] in "LNM" and not "\u0300" <= c <= "\u036f")


def words(text: str) -> set[str]:
    """A text's numbers, and the beginnings of its words, to compare wordings that differ in their endings.

    >>> sorted(words("Directed for 1,200.50 on 07 May"))
    ['1200.5', '7', 'direc', 'for', 'may', 'on']
    """
    text = _THOUSANDS.sub("", text)
    plain = "".join(_fold_character(c) or c * (not unicodedata.combining(c)) for c in text)
    return {_number(word) if word[0].isdecimal() else word[:_STEM] for word in _WORD.findall(plain)}


def _number(digits: str) -> str:
    whole, _, fraction = digits.replace(",", ".").partition(".")
    return f"{whole.lstrip('0') or '0'}.{fraction}".rstrip("0").rstrip(".")


class Searchable:
    """
    >>> text = Searchable("In 1,200 U.S. cafés, C++ is sold.")
    >>> [text.spelling(phrase) for phrase in ("1200", "US CAFES", "c++", "C", "old")]
    ['1,200', 'U.S. cafés', 'C++', None, None]
    """

    def __init__(self, text: str) -> None:
        self.text = text
        folded = list(map(_fold_character, text))
        self._in_word = [bool(f or unicodedata.combining(c)) for f, c in zip(folded, text, strict=True)]
        for mark in _IN_WORD.finditer(text):
            for at in range(*mark.span()):
                self._in_word[at] = True
                if not _THOUSANDS.match(text, at):
                    folded[at] = unicodedata.normalize("NFKC", text[at]).replace(",", ".")
        self.folded = "".join(folded)
        self._origins = [at for at, piece in enumerate(folded) for _ in piece]

    def find(self, phrase: str, *, whole_words: bool = True) -> list[Span]:
        return [span for span in self._occurrences(phrase) if not whole_words or self._is_whole(span, phrase)]

    def spelling(self, name: str) -> str | None:
        """The name as this text writes it, if it does."""
        name = normal_name(name)
        found = [self._with_punctuation(span, name) for span in self.find(name)]
        return name if name in found else next(iter(found), None)

    def _occurrences(self, phrase: str) -> Iterator[Span]:
        needle, at = Searchable(phrase).folded, -1
        while needle and (at := self.folded.find(needle, at + 1)) >= 0:
            end = self._origins[at + len(needle) - 1] + 1
            while end < len(self.text) and "\u0300" <= self.text[end] <= "\u036f":
                end += 1
            yield Span(self._origins[at], end)

    def _is_whole(self, span: Span, phrase: str) -> bool:
        if len(phrase) <= 3 and phrase.isupper() and span.of(self.text).islower():
            return False  # US is not us
        return self._is_boundary(span.start) and self._is_boundary(span.end)

    def _is_boundary(self, at: int) -> bool:
        if at in (0, len(self.text)) or not (self._in_word[at - 1] and self._in_word[at]):
            return True
        return bool(_JOINED.search(self.text, at - 1, at + 1)) and not unicodedata.combining(self.text[at])

    def _with_punctuation(self, span: Span, name: str) -> str:
        """`Acme Inc.` and `Camille (1926 film)` keep their last mark, if the text has it too."""
        start, end = span.start, span.end
        before, after = re.match(r"\W*", name), re.search(r"(?<![^\w+#])[^\w+#]*$", name)
        if before and self.text.endswith(before[0], 0, start):
            start -= len(before[0])
        if after and self.text.startswith(after[0], end):
            end += len(after[0])
        found = self.text[start:end]
        if found.count("(") > found.count(")") and self.text.startswith(")", end):
            found += ")"
        return normal_name(found)
