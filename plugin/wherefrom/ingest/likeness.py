"""Finds the document that a new file is a lightly edited copy of."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from heapq import nsmallest
from itertools import pairwise
from typing import Generic, TypeVar
from zlib import crc32

from wherefrom.language.words import tokens
from wherefrom.model.text import Part

K = TypeVar("K")

_ALIKE = 0.75  # the share that two must have in common: one word of six may change
_SKETCH = 32  # the smallest hashes of a text, by which those worth comparing are found
_COMPARED = 8


def features(parts: Iterable[Part]) -> frozenset[int]:
    """Its words, and each two in a row."""
    words = tokens(" ".join(part.text for part in parts))
    return hashed([*words, *map(" ".join, pairwise(["", *words, ""]))])


def hashed(items: Iterable[str]) -> frozenset[int]:
    return frozenset(crc32(item.encode()) for item in items)


def likeness(one: frozenset[int], other: frozenset[int]) -> float:
    """Dice's coefficient, or 0 if they are not alike."""
    share = 2 * len(one & other) / (len(one) + len(other) or 1)
    return share if share >= _ALIKE else 0


class Lookalikes(Generic[K]):
    def __init__(self, known: Mapping[K, frozenset[int]]) -> None:
        self._known = dict(known)
        self._holders: dict[int, list[K]] = defaultdict(list)
        for key, found in known.items():
            for feature in nsmallest(_SKETCH, found):
                self._holders[feature].append(key)

    def of(self, new: frozenset[int]) -> Iterator[tuple[float, K]]:
        votes = Counter(key for feature in nsmallest(_SKETCH, new) for key in self._holders.get(feature, ()))
        for key, _ in votes.most_common(_COMPARED):
            if share := likeness(new, self._known[key]):
                yield share, key
