"""Tells when a numbered clause no longer stands under the numbered heading before it."""

import re

_NUMBER = re.compile(r" *(\d{1,3}(?:\.\d{1,3})*)(?:\.|(?<=\.\d)|(?<=\.\d\d)|(?= [A-Z]{2}))\s")

Number = tuple[int, ...]


def number_in(text: str) -> Number:
    """
    >>> number_in("7.3 On notice"), number_in("8. Secrecy"), number_in("14 Canal Street")
    ((7, 3), (8,), ())
    """
    found = _NUMBER.match(text)
    return tuple(map(int, found[1].split("."))) if found else ()


def outruns(clause: Number, heading: Number, before: Number) -> bool:
    """As 7.3 and 8 do the heading 7.2. `before` is the last clause under it: a list may count past it."""
    if not (clause and heading) or clause[: len(heading)] <= heading:
        return False
    goes_on_a_list = len(clause) == 1 and before == (clause[0] - 1,)
    return clause[0] - heading[0] <= 1 and not goes_on_a_list
