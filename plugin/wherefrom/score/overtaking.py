"""Whether a later text changes an answer. It seldom repeats the question's words, as the first did."""

import re
from collections.abc import Sequence

from wherefrom.inference.cross_encoders import Ranker, Reader
from wherefrom.language.closed_classes import months_in
from wherefrom.language.words import terms
from wherefrom.model.chains import Wording

_MOST_RANKED, _MOST_READ = 12, 4
_AMOUNT = re.compile(r"([£$€¥]) ?\d[\d,.]*|\d[\d,.]* ?(%|[a-z]+)")


def overtaking(
    best: Wording, span: str, later: Sequence[Wording], ranker: Ranker, reader: Reader
) -> int | None:
    """The place of the one that gives another answer than `span`. It quotes that amount beside a new one; or
    it has a word of the question, and what the reader finds there is sure or else an amount of that kind."""
    said, asked = {*terms(best.core.of(best.text))}, {*terms(best.question)}
    cores = [each.core.of(each.text) for each in later]
    old = _amounts(span)
    for place, core in enumerate(cores):
        own = _amounts(core)
        if old.keys() & own and any(kind in old.values() for each, kind in own.items() if each not in old):
            return place
    shared = [len(asked.intersection(terms(core))) for core in cores]
    near = sorted((place for place, count in enumerate(shared) if count), key=lambda place: -shared[place])
    near = near[:_MOST_RANKED]
    scores = dict(zip(near, ranker.scores(best.question, [later[each].text for each in near]), strict=True))
    near = sorted(near, key=lambda place: -scores[place])[:_MOST_READ]
    for place, found in zip(
        near, reader.read(best.question, [later[each].text for each in near]), strict=True
    ):
        if read := found.best(later[place].core):
            other = read[0].of(later[place].text)
            if not said.issuperset(terms(other)) and (read[1] > 0 or _kinds(other) & _kinds(span)):
                return place
    return None


def _amounts(text: str) -> dict[str, str]:
    """Each with its currency or unit.

    >>> _amounts("£28, or 30 days")
    {'£28': '£', '30 days': 'days'}
    """
    return {found[0].rstrip(",."): found[1] or found[2] for found in _AMOUNT.finditer(text)}


def _kinds(text: str) -> set[str]:
    return {*_amounts(text).values(), *["a date"] * bool(months_in(f"on {text}"))}
