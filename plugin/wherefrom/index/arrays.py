"""Lists of lists, kept as one flat array and the position where each list starts."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def starts_of(lengths: ArrayLike) -> Array:
    """Where each list starts, and then where the last one ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def ranges(starts: Array, lengths: Array) -> tuple[Array, Array]:
    """The positions in several ranges, and which range each is from.

    >>> [each.tolist() for each in ranges(np.array([7, 2]), np.array([2, 1]))]
    [[7, 8, 2], [0, 0, 1]]
    """
    owner = np.arange(len(lengths)).repeat(lengths)
    return np.arange(len(owner)) + (starts - lengths.cumsum() + lengths)[owner], owner


def members(starts: Array, lists: Array) -> tuple[Array, Array]:
    """The positions of the members of some lists, and which of `lists` each is from."""
    return ranges(starts[lists], starts[lists + 1] - starts[lists])


def find(ordered: Array, wanted: Array) -> Array:
    """The position of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    place = np.minimum(ordered.searchsorted(wanted), len(ordered) - 1)
    return np.where(ordered[place] == wanted, place, -1)


def firsts(grouped: Array) -> Array:
    """Where each run of equal values starts."""
    return np.flatnonzero(np.concatenate(([len(grouped) > 0], grouped[1:] != grouped[:-1])))


def best_of_each(groups: Array, scores: Array) -> Array:
    """The position of the highest score in each group, the earliest of equals, in the order of the groups."""
    order = np.lexsort((-scores, groups))
    return order[firsts(groups[order])]


def best(scores: Array, count: int) -> Array:
    """The positions of the highest scores, highest first, and earliest first among equals."""
    among = np.arange(len(scores))
    if len(scores) > 4 * count:
        among = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return among[np.argsort(-scores[among], kind="stable")[:count]]
