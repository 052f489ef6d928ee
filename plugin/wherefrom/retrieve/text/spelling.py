"""Mends a question's slips against the words that the documents have."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

import numpy as np

from wherefrom.index.arrays import find
from wherefrom.index.text.index import TextIndex
from wherefrom.index.text.names import index_words, key, word
from wherefrom.inference.embedder import Embedder
from wherefrom.language.closed_classes import ENGLISH, language_of
from wherefrom.language.dictionary import is_english

_WORD = re.compile(r"[A-Za-z0-9]+(?:-[0-9]+\b)?")
_CODE = re.compile(r"([A-Za-z]{1,4})-?([0-9]{2,})")
_SHORTEST, _SHORTEST_UNCHECKED, _LONGEST = 5, 7, 24
_MOST_SLIPS = 4


def respelt(question: str, index: TextIndex, dictionary: Embedder | None) -> tuple[str, dict[str, str]]:
    """The question, and what each slip was read as. A word that `dictionary` knows is not a slip."""
    slips: dict[str, str] = {}
    is_in_english = language_of(question) == ENGLISH
    unknown = [found for found in _WORD.finditer(question) if not _is_written(found[0], index)]
    for found in unknown[:_MOST_SLIPS]:
        if better := _as_code(found[0], index) or (is_in_english and _as_word(found, index, dictionary)):
            slips[found[0]] = better
    return _WORD.sub(lambda found: slips.get(found[0], found[0]), question), slips


def _is_written(text: str, index: TextIndex) -> bool:
    terms = np.array([term for each in index_words(text) if (term := word(each).term)], np.uint32)
    return bool((find(index.terms, terms) >= 0).all())


def _as_code(written: str, index: TextIndex) -> str | None:
    """E4110 for E-4110, and the other way round. No character may differ."""
    code = _CODE.fullmatch(written)
    spellings = (f"{code[1]}-{code[2]}", code[1] + code[2]) if code else ()
    return next((each for each in spellings if _is_written(each, index)), None)


def _as_word(found: re.Match[str], index: TextIndex, dictionary: Embedder | None) -> str | None:
    written = found[0]
    if not (written.isalpha() and _SHORTEST <= len(written) <= _LONGEST) or written.isupper():
        return None
    if dictionary and dictionary.knows(written):
        return None
    near = [each.title() if written.istitle() else each for each in _one_slip_from(written.lower())]
    forms = np.array([word.__wrapped__(each).form for each in near], np.uint32)
    near = [each for each, place in zip(near, find(index.forms, forms), strict=True) if place >= 0]
    before, after = index_words(found.string[: found.start()]), index_words(found.string[found.end() :])
    in_names = [each for each in near if _completes_a_name(before, each, after, index)]
    if (
        len(written) < _SHORTEST_UNCHECKED
    ):  # one letter in the place of another often makes another short word
        near = [
            each
            for each in near
            if dictionary and (len(each) != len(written) or sorted(each) == sorted(written))
        ]
    # One that could be either of two words is left, since a guess would answer about the wrong thing.
    meant = {word(each).term: each for each in sorted(in_names or near, key=len, reverse=True)}
    return next(iter(meant.values())) if len(meant) == 1 and not is_english(written) else None


def _one_slip_from(written: str) -> Iterator[str]:
    """The first letter is seldom the wrong one."""
    for place in range(1, len(written) + 1):
        head, tail = written[:place], written[place:]
        yield from (head + letter + rest for letter in ascii_lowercase for rest in {tail, tail[1:]})
        yield from (head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:])


def _completes_a_name(before: list[str], written: str, after: list[str], index: TextIndex) -> bool:
    runs = [[*before[len(before) - back :], written, *after[:on]] for back in range(3) for on in range(3)]
    keys = np.array([key(run) for run in runs if len(run) > 1], np.uint64)
    return bool((find(index.keys, keys) >= 0).any())
