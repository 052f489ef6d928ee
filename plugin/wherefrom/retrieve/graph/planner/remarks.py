"""Finds what a message says around its question: "I'm writing a leaflet, so when was it founded?"."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from wherefrom.language.closed_classes import ANAPHORS
from wherefrom.retrieve.graph.planner.words import ASKING, AUXILIARIES, ENGLISH_WORDS, REQUESTS, Word

_PAUSE = re.compile(r"[,;:.?!–—]\s|\s-\s")
_SUBJECTS = ("i", "we", "my", "our", "it", "you")
_BACK_REFERENCES = {*ANAPHORS, "them"} - {"that", "this"}


def remarks(words: Sequence[Word], is_occasion: Callable[[str], bool]) -> set[int]:
    """Their places. `is_occasion` is true of a word for a report, a meeting or the like."""
    clauses = list(_clauses(words))
    found: list[Word] = []
    for clause, after in pairwise([*clauses, ()]):
        text = " ".join(word.token for word in clause)
        is_remark = bool(after) and after[0].token == "so"
        if not _asks(clause):
            is_remark |= clause[0].token in _SUBJECTS or text.startswith(tuple(ENGLISH_WORDS["remarks"]))
            is_remark |= clause[0].token in ("for", "before") and is_occasion(clause[-1].token)
        found += clause if is_remark else ()
    others = [word for word in words if word not in found]
    # "We have some late orders. What is their total?"
    refers_back = not _BACK_REFERENCES.isdisjoint(word.token for word in others)
    is_needed = refers_back and not any(word.stands_out for word in words)
    if is_needed or all(word.is_function for word in others):
        return set()
    return {word.place for word in found}


def _clauses(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    start = 0
    for word in words[1:]:
        goes_on = word.token in ("i", "we") and words[start].token == "for"  # "for the report I need"
        if (_PAUSE.search(word.gap) and not word.quote) or goes_on:
            yield words[start : word.place]
            start = word.place
    yield from [words[start:]] if words else []


def _asks(clause: Sequence[Word]) -> bool:
    return clause[0].token in AUXILIARIES or any(
        word.token in ASKING or (word.token in REQUESTS and word.is_function) for word in clause
    )
