"""Scores a walk: it gains by each word that it accounts for, and pays for each step that no word asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wherefrom.retrieve.graph.alignment import Ask, align
from wherefrom.retrieve.graph.ends import fit_of_ends
from wherefrom.retrieve.graph.fitting import Fits
from wherefrom.retrieve.graph.view import View
from wherefrom.retrieve.graph.walks import Walk
from wherefrom.retrieve.graph.wording import Asked, Word

_MISSED = 0.2  # for a word that nothing on the walk accounts for
_FOCUS = 0.8
_SHARING = 0.8
_WHOLE_QUESTION = 1.5


@dataclass(frozen=True, eq=False)
class Reading:
    """A walk, as an account of the question."""

    walk: Walk
    asked: Asked
    score: float
    covered: Mapping[Word, float]  # how well each word is accounted for, from 0 to 1
    asks: Sequence[Ask]  # for each step, the branches' last
    focus: float  # how well the ends are what is wanted; below 0 if they cannot be

    @property
    def order(self) -> tuple[object, ...]:
        return -round(self.score, 3), self.walk.order

    @property
    def guesses(self) -> list[int]:
        """The steps before the last that nothing asks for."""
        return [number for number, ask in enumerate(self.asks[: len(self.walk.steps) - 1]) if not ask.support]


def read(walk: Walk, fits: Fits, view: View) -> Reading:
    parts, asked = (walk, *walk.branches), fits.asked(walk.named)
    predicates = dict.fromkeys(step.predicate for part in parts for step in part.steps)
    found = [
        *map(fits.of, predicates),
        *(fits.of_classes(kinds) for part in parts for kinds in part.kinds if kinds),
    ]
    covered = {
        word: max([each.get(word, 0.0) for each in found], default=0.0)
        for word in asked.content
        if not word.is_adverb
    }
    gain, asks = align(walk, asked, fits)
    focus = fit_of_ends(walk, asked, fits, view)
    wants_a_noun = any(not word.is_adverb for word in asked.focus)
    score = (
        sum(mention.worth for mention in walk.mentions)
        + sum(fit - _MISSED * (fit < _MISSED and not word.is_vague) for word, fit in covered.items())
        + gain
        + (_FOCUS * focus or -_MISSED * wants_a_noun)
        + _SHARING * (asked.shares and bool(walk.turns))
        + _WHOLE_QUESTION * max(map(fits.closeness, predicates), default=0)
    )
    return Reading(walk, asked, score, covered, asks, focus)
