"""Finds what a message says around its question: "I'm writing a leaflet, so when was it founded?"."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from wherefrom.language.closed_classes import ANAPHORS, MONTHS
from wherefrom.retrieve.graph.planner.words import ASKING, AUXILIARIES, ENGLISH_WORDS, REQUESTS, Word

_PAUSE = re.compile(r"[,;:.?!–—]\s|\s-\s")
_SUBJECTS = ("i", "we", "my", "our", "it", "you")
_BACK_REFERENCES = {*ANAPHORS, "them", "him"} - {"that", "this"}
_RESTRICTING = {
    *ENGLISH_WORDS["restricting"],
    *ENGLISH_WORDS["operators"]["not"],
    *(month.lower() for month in MONTHS if month != "May"),
}


def remarks(words: Sequence[Word], is_occasion: Callable[[str], bool]) -> set[int]:
    """The places of those that can be passed over. `is_occasion` is true of a word such as "meeting"."""
    found: list[Word] = []
    for clause, after in pairwise([*_clauses(words), ()]):
        tokens = [word.token for word in clause]
        is_marked = " ".join(tokens).startswith(tuple(ENGLISH_WORDS["remarks"]))
        is_marked |= bool({"for", "before"} & {*tokens}) and is_occasion(tokens[-1])
        # What follows a question is more often a condition than a remark.
        is_told = tokens[0] in _SUBJECTS and bool(after)
        is_remark = _goes_on(after) or ((is_marked or is_told) and not _asks(clause, is_marked and not after))
        found += clause if is_remark and _RESTRICTING.isdisjoint(tokens) else ()
    others = [word for word in words if word not in found]
    # "We have some late orders. What is their total?"
    is_needed = _refers_back(others) and not any(word.stands_out for word in words)
    return set() if is_needed or all(word.is_function for word in others) else {word.place for word in found}


def background(words: Sequence[Word]) -> set[int]:
    """The places of the statements before a question that does not refer to them. A name in those may be no
    part of it: "Ann is away. How many jobs are open?"."""
    clauses = list(_clauses(words))
    for before, clause in pairwise(clauses):
        rest = words[clause[0].place :]
        if _goes_on(clause) or (clause[0].opens and not _asks(before) and _asks(rest)):
            is_whole = not _refers_back(rest) and not all(word.is_function for word in rest)
            return set(range(clause[0].place)) if is_whole else set()
        if _asks(before):
            break
    return set()


def conditions(words: Sequence[Word]) -> Iterator[range]:
    """The places of each statement that narrows the question: "I only need the insured ones"."""
    for clause in _clauses(words):
        tokens = [word.token for word in clause]
        if tokens[0] in _SUBJECTS and not _asks(clause) and {*tokens} & {*ENGLISH_WORDS["restricting"]}:
            yield range(clause[0].place, clause[-1].place + 1)


def asking_clause(words: Sequence[Word]) -> set[int]:
    """The places of the first that asks, or else of the last."""
    clauses = list(_clauses(words))
    return {word.place for word in next(filter(_asks, clauses), clauses[-1])}


def _clauses(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    start = 0
    for word in words[1:]:
        goes_on = word.token in ("i", "we") and words[start].token == "for"  # "for the report I need"
        if (_PAUSE.search(word.gap) and not word.quote) or goes_on:
            yield words[start : word.place]
            start = word.place
    yield from [words[start:]] if words else []


def _goes_on(clause: Sequence[Word]) -> bool:
    return bool(clause) and clause[0].token == "so"


def _refers_back(words: Sequence[Word]) -> bool:
    return not _BACK_REFERENCES.isdisjoint(word.token for word in words)


def _asks(clause: Sequence[Word], gives_a_reason: bool = False) -> bool:
    """A request is none where it only gives a reason: "I need it for a meeting"."""
    is_a_request = any(word.token in REQUESTS and word.is_function for word in clause)
    is_a_request &= not (gives_a_reason and _refers_back(clause))
    return is_a_request or clause[0].token in AUXILIARIES or any(word.token in ASKING for word in clause)
