"""Scores a walk against a question.

A walk gains by each word that it accounts for, and pays for each step that no word of its own asks for. Words
nearer the name should go with earlier steps, and the words that say what is wanted with the last.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

from pyoxigraph import Literal

from wherefrom.retrieve.graph.fitting import Fits
from wherefrom.retrieve.graph.meaning import root
from wherefrom.retrieve.graph.terms import INSTANCES, Step, naming_rank
from wherefrom.retrieve.graph.view import View
from wherefrom.retrieve.graph.walks import Walk
from wherefrom.retrieve.graph.wording import Asked, Word

_STEP = 0.6  # what a step costs; a word of its own pays up to 1 towards it
_FREE = 0.5  # paid for a step that needs no word, such as one through a node that has no name
_CLASS = 0.7  # the share that the class of the nodes reached pays
_GUESS = 0.2  # the further cost of a step that nothing pays for
_MISSED = 0.2  # for a word that nothing on the walk accounts for
_OUT_OF_ORDER = 0.35
_WRONG_WAY = 0.8
_FOCUS = 0.8
_UNKNOWN_KIND = 0.4  # the fit of "which films" to nodes of which nothing says what they are
_SHARING = 0.8
_WHOLE_QUESTION = 1.5
_ALIGNMENTS = 5

_DATE = re.compile(r"-?(?:1\d|20)\d\d(?:-\d\d.*)?|\d\d?\W+\w+\W+(?:1\d|20)\d\d|\w+ \d\d?, \d{4}")
_NUMBER = re.compile(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?")


class Ask(NamedTuple):
    """What asks for one step."""

    step: Step
    word: Word | None = None
    support: float = 0.0
    wrong_way: bool = False  # the word asks for the step in the other direction
    shared: bool = False  # "same" or "also" asks for it


@dataclass(frozen=True)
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


class Scorer:
    def __init__(self, fits: Fits, view: View) -> None:
        self.fits = fits
        self._view = view

    def read(self, walk: Walk) -> Reading:
        fits, parts = self.fits, (walk, *walk.branches)
        asked = fits.asked(walk.named)
        predicates = dict.fromkeys(step.predicate for part in parts for step in part.steps)
        found = fits.of_any(
            [*predicates, *(kind for part in parts for kinds in part.kinds for kind in kinds)]
        )
        covered = {word: found.get(word, 0.0) for word in asked.content if not word.is_adverb}
        gain, asks = self._align(walk, asked)
        focus = self._focus(walk, asked)
        turns = any(one == other.back for one, other in pairwise(walk.steps))
        score = (
            sum(mention.worth for mention in walk.mentions)
            + sum(covered.values())
            + gain
            - _OUT_OF_ORDER * any(ask.word in asked.focus for ask in asks[: max(len(walk.steps) - 2, 0)])
            - _MISSED * sum(fit < 0.2 and not word.is_vague for word, fit in covered.items())
            + _FOCUS * (focus or -0.3 * any(not word.is_adverb for word in asked.focus))
            + _SHARING * (asked.shares and turns)
            + _WHOLE_QUESTION * max(map(fits.closeness, predicates), default=0)
        )
        return Reading(walk, asked, score, covered, asks, focus)

    def _align(self, walk: Walk, asked: Asked) -> tuple[float, tuple[Ask, ...]]:
        """Gives each step at most one word, and each word at most one step."""
        states: list[tuple[float, tuple[Ask, ...]]] = [(0.0, ())]
        for part in (walk, *walk.branches):
            start = part.mention.words[0].place
            for number in range(len(part.steps)):
                offers = list(self._offers(part, number, asked))
                longer = [
                    (gain + self._gain(offer, asks[len(asks) - number :], asked, start), (*asks, offer))
                    for gain, asks in states
                    for offer in offers
                    if not any(_clash(ask, offer, asked) for ask in asks)
                ]
                states = sorted(longer, key=lambda state: -state[0])[:_ALIGNMENTS]
        return states[0]

    def _offers(self, walk: Walk, number: int, asked: Asked) -> Iterator[Ask]:
        step, start = walk.steps[number], walk.mention.words[0].place
        names_start = step == INSTANCES or (not step.forward and naming_rank(step.predicate) is not None)
        passes_through = number in walk.nameless and number + 1 < len(walk.steps)
        yield Ask(step, None, _FREE * ((number == 0 and names_start) or passes_through))
        if asked.shares and step.back in walk.steps[max(number - 1, 0) : number + 2]:
            yield Ask(step, None, _FREE, shared=True)
        far_acts = self.fits.meanings.term(step.predicate).object_acts == step.forward
        for word, fit in self.fits.of(step.predicate).items():
            if word.place not in asked.named and not word.is_adverb:
                wrong = asked.far_end_acts(word, start) is (not far_acts)
                yield Ask(step, word, fit * (_WRONG_WAY if wrong else 1), wrong)
        turns_back = number and step.back == walk.steps[number - 1]
        for word, fit in self.fits.of_any(sorted(walk.kinds[number + 1], key=str)).items():
            if word.place not in asked.named and _certain(fit):
                yield Ask(step, word, fit * (_FREE if turns_back else _CLASS))

    def _gain(self, ask: Ask, earlier: Sequence[Ask], asked: Asked, start: int) -> float:
        if ask.word is None:
            turns = bool(earlier) and earlier[-1].step == ask.step.back
            return (ask.support or _GUESS * (turns / 2 - 1)) - _STEP
        place, words = ask.word.place, [each.word for each in earlier if each.word]
        crossed = ask.word not in asked.focus and any(
            word in asked.focus or start < place < word.place or word.place < place < start for word in words
        )
        return ask.support - _STEP - _OUT_OF_ORDER * crossed

    def _focus(self, walk: Walk, asked: Asked) -> float:
        if not walk.steps:
            return 0.0
        if (
            not asked.is_yes_or_no
            and any(not branch.steps for branch in walk.branches)
            and walk.met_at == len(walk.steps)
        ):
            return -0.5  # it ends in what the question names
        typed = self._by_type(walk, asked)
        if typed is not None:
            return typed
        last = walk.steps[-1]
        # "Directed by" says what its objects are, but not what its subjects are.
        names_end = self.fits.meanings.term(last.predicate).object_acts == last.forward
        by_step, by_class = self.fits.of(last.predicate), self.fits.of_any(walk.kinds[-1])
        start = walk.mention.words[0].place
        best = 0.0
        for word in asked.focus:
            share = 1.0 if word is asked.focus[-1] else 0.7
            agrees = names_end if word.is_adverb else asked.far_end_acts(word, start) in (names_end, None)
            weight = 1.0 if agrees else 0.6 if last.forward or word.is_adverb else 0.25
            best = max(best, share * weight * by_step.get(word, 0), share * _certain(by_class.get(word, 0)))
        if asked.wants_a_kind and not (names_end and last.forward):
            best = max(best, _UNKNOWN_KIND * (not walk.kinds[-1]), self._by_role(walk, asked.focus[-1]))
        return best

    def _by_type(self, walk: Walk, asked: Asked) -> float | None:
        """What the look of the values decides, if anything."""
        ends = list(islice(walk.routes, 5))
        if not ends or (len(walk.steps) - 1 in walk.nameless and not asked.opens_with("when")):
            return None
        labels = [self._view.label(end) for end in ends]
        dates = 2 * sum(bool(_DATE.fullmatch(label)) for label in labels) > len(ends)
        if asked.opens_with("when"):
            return 1.0 if dates else -0.5
        if (asked.wants_someone or asked.opens_with("where")) and (dates or self.ends_in_numbers(walk)):
            return -0.5
        if asked.wants_a_measure and not any(
            isinstance(end, Literal) or _NUMBER.search(self._view.label(end)) for end in ends
        ):
            return -0.5
        return None

    def _by_role(self, walk: Walk, word: Word) -> float:
        """What `country` points to is a country, whatever path led there."""
        own = {step.predicate for step in walk.steps}
        roles = [
            {
                step.predicate
                for step in self._view.outlines[end].steps
                if not step.forward and step.predicate not in own
            }
            for end in islice(walk.routes, 5)
        ]
        shared = set.intersection(*roles) if roles else ()
        spelt = (
            self.fits.meanings.spelling(word.token, role)
            for role in shared
            if self.fits.meanings.term(role).object_acts
        )
        return float(max(spelt, default=0) == 1) * 2

    def ends_in_numbers(self, walk: Walk) -> bool:
        return all(_NUMBER.fullmatch(self._view.label(end)) for end in islice(walk.routes, 5))


def _certain(class_fit: float) -> float:
    """A class that is only related to a word, as "organisation" is to "CEO", is not what it asks for."""
    return class_fit if class_fit > 0.65 else 0.0


def _clash(one: Ask, other: Ask, asked: Asked) -> bool:
    """Whether both rest on the same word, or on two that name one step between them: "year" and "released"."""
    if one.word is None or other.word is None:
        return one.shared and other.shared
    if one.word is other.word:
        return True
    if one.step.predicate != other.step.predicate:
        return False
    differ = root(one.word.token) != root(other.word.token)
    return asked.one_phrase(one.word.place, other.word.place) or (
        differ and not asked.wants_someone and (one.word in asked.focus or other.word in asked.focus)
    )
