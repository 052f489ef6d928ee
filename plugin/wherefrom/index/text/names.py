"""Gives each name a key, and more keys for the shorter ways in which it may be written.

Two names meet only where one of them is written in full. So "Ada King" meets "Ada Augusta King", but
"Ada Augusta King" and "Ada Louise King" stay apart, as do "Perth, Scotland" and "Perth, Ontario".
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from wherefrom.index.arrays import Array, ranges
from wherefrom.language import english
from wherefrom.language.words import STOP_WORDS, fold, stem, written_words

LONGEST = 12  # words in a name
_BASE = 0x9E3779B97F4A7C15
_ARTICLES = ("the", "a", "an")
_TITLES = {word.lower() for word in english.RANKS | english.SHORT_FORMS} | english.words(
    "king queen lord lady dame emperor empress president general captain saint jr sr inc ltd llc plc gmbh"
)
_ASIDE = re.compile(r"\s*\(([^()]*)\)")
_NICKNAME = re.compile(r'(?<=\w) ?["“] ?(\w+) ?["”] ?(?=\w)')
_QUALIFIER = re.compile(r", |: | [-–—|] ")
_OF = re.compile(r" (?:of|in) (?:the )?")


class NameForm(IntEnum):
    FULL = 0
    SHORT = 1  # without a middle name, a rank or a qualifier; or as initials
    WORD = 2  # its first or last word alone
    PART = 3  # another name inside it: the "Kenya" of "Bank of Kenya"


class IndexedWord(NamedTuple):
    form: int  # for names: folded, and without a plural's s
    term: int  # for search: stemmed, or 0 for a stop word
    capital: bool


def index_words(text: str) -> list[str]:
    return written_words(text, dotted=True)


@lru_cache(maxsize=200_000)
def word(written: str) -> IndexedWord:
    token = fold(written)
    # "US" and "WHO" are names.
    stop = token in STOP_WORDS and not (len(written) > 1 and written.isupper())
    form = token.removesuffix("s") if len(token) > 3 else token
    return IndexedWord(_number(form), 0 if stop else _number(stem(token)), not written[0].islower())


def _number(text: str) -> int:
    return crc32(text.encode()) or 1


def key(words: Sequence[str]) -> int:
    value = 0
    for written in words:
        value = (value * _BASE + word(written).form) % 2**64
    return value


def division_key(number: str) -> int:
    """Of the section, clause or item that has this number."""
    return key(["§", number])


def phrases(forms: Array, longest: int = LONGEST) -> tuple[Array, Array, Array]:
    """The key, start and length of every run of words."""
    wide = forms.astype(np.uint64)
    keys = [wide]
    for length in range(1, min(longest, len(forms))):
        keys.append(keys[-1][:-1] * np.uint64(_BASE) + wide[length:])
    counts = np.array([len(each) for each in keys])
    starts, extra = ranges(np.zeros_like(counts), counts)
    return np.concatenate(keys), starts, extra + 1


@lru_cache(maxsize=50_000)
def keys_of(name: str) -> tuple[tuple[int, NameForm, int], ...]:
    """Each key with its form and, if it is of one word, that word's term."""
    found: dict[int, tuple[int, NameForm, int]] = {}
    for words, form in sorted(_spellings(name), key=lambda spelling: spelling[1]):
        if len(words) > 1 and words[0].lower() in _ARTICLES:
            words = words[1:]
        if len(words) <= LONGEST and any(word(each).term for each in words):
            value = key(words)
            found.setdefault(value, (value, form, word(words[0]).term if len(words) == 1 else 0))
    return tuple(found.values())


def _spellings(name: str) -> Iterator[tuple[list[str], NameForm]]:
    yield index_words(name), NameForm.FULL
    if "(" in name:
        yield from (
            (index_words(aside), NameForm.PART) for aside in _ASIDE.findall(name) if aside[:1].isupper()
        )
        name = _ASIDE.sub("", name)
        yield index_words(name), NameForm.FULL
    if nickname := _NICKNAME.search(name):
        yield [nickname[1], *index_words(name)[-1:]], NameForm.SHORT
        name = _NICKNAME.sub(" ", name)
    words = index_words(name)
    initials = "".join(each[0] for each in words if each[0].isupper() and word(each).term)
    if len(initials) > 1:
        yield [initials], NameForm.SHORT
    if len(words) < 2 or not any(each[0].isupper() for each in words):
        return
    head, *qualifiers = _QUALIFIER.split(name)
    owner, *places = _OF.split(head)
    for part in (*qualifiers, *places, *_OF.split(name)[1:]):
        yield index_words(part), NameForm.PART
    for shorter in dict.fromkeys((head, owner)):
        words = index_words(shorter)
        yield words, NameForm.SHORT if len(words) > 1 or shorter == head else NameForm.WORD
        words = [each for each in words if each.lower() not in _TITLES]
        if len(words) > 1:
            yield words, NameForm.SHORT
            yield from _personal(words, whole=shorter == head)


def _personal(words: list[str], *, whole: bool) -> Iterator[tuple[list[str], NameForm]]:
    *given, last = words
    if not (given[0][0].isupper() and last[0].isupper()) or len(words) > 6 or last.isupper():
        return
    if whole:
        yield from (([each], NameForm.WORD) for each in (given[0], last) if len(each) > 2)
        yield [*(each[0] for each in given), last], NameForm.SHORT
    if len(words) > 2:
        yield from (([each, last], NameForm.SHORT) for each in given if each[0].isupper())
        yield words[:2], NameForm.SHORT
        yield [given[0], *(each[0] for each in given[1:]), last], NameForm.SHORT
