"""Scores a walk against a question.

A walk gains by each word that it accounts for, and pays for each step that no word of its own asks for. Words
nearer the name should go with earlier steps, and the words that say what is wanted with the last.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from pyoxigraph import Literal, NamedNode

from wherefrom.retrieve.graph.linking import Mention
from wherefrom.retrieve.graph.meaning import Meanings
from wherefrom.retrieve.graph.terms import INSTANCES, Step, naming_rank
from wherefrom.retrieve.graph.view import View
from wherefrom.retrieve.graph.walks import Walk
from wherefrom.retrieve.graph.wording import Asked, Word

_STEP = 0.6  # what a step costs; a word of its own pays up to 1 towards it
_FREE = 0.5  # paid for a step that needs no word: back the way it came, or into a node that has no name
_CLASS = 0.7  # the share that the class of the node reached pays
_OUT_OF_ORDER = 0.35
_WRONG_WAY = 0.2
_FOCUS = 0.8
_SHARING = 0.8
_WHOLE_QUESTION = 1.5
_FAINT = 0.12
_MOST_WORDS = 16
_MOST_SURROUNDINGS = 24

_DATE = re.compile(r"-?(?:1\d|20)\d\d(?:-\d\d.*)?|.*\b\d\d?\b.*\b(?:1\d|20)\d\d")
_NUMBER = re.compile(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?")


@dataclass(frozen=True)
class Reading:
    """A walk, as an account of the question."""

    walk: Walk
    asked: Asked
    score: float
    covered: Mapping[Word, float]  # how well each word is accounted for, from 0 to 1
    heads: Sequence[Word | None]  # the word that asks for each step, the branches' last
    support: Sequence[float]  # how well each of those steps is asked for
    focus: float  # how well the ends are what is wanted; below 0 if they cannot be

    @property
    def order(self) -> tuple[object, ...]:
        return -round(self.score, 3), self.walk.order


class Scorer:
    def __init__(self, words: tuple[Word, ...], mentions: Sequence[Mention], view: View, meanings: Meanings) -> None:
        self.words = words
        self.meanings = meanings
        self._view = view
        self._asked: dict[frozenset[int], Asked] = {}
        self._fits: dict[NamedNode, dict[int, float]] = {}
        best = mentions[0]
        self._unnamed = self.asked(frozenset()).content
        if best.is_sure and len(mentions) == 1:
            self._unnamed = self.asked(best.places).content
        self._unnamed = sorted(self._unnamed, key=lambda word: abs(word.place - best.words[0].place))[:_MOST_WORDS]
        self._named = {p for mention in mentions if mention.is_sure for p in mention.places if words[p].capital}
        self._usual: dict[int, float] = {}
        self._around: list[NamedNode] = []

    def surround(self, predicates: Sequence[NamedNode]) -> None:
        """Sets the labels against which a word's fit is measured. Call it before `read`."""
        self._around = list(predicates)[:_MOST_SURROUNDINGS]

    def asked(self, named: frozenset[int]) -> Asked:
        if named not in self._asked:
            self._asked[named] = Asked(self.words, named)
        return self._asked[named]

    def usual(self, word: Word) -> float:
        if word.place not in self._usual:
            self._usual[word.place] = self.meanings.usual(word.meaning, self._around)
        return self._usual[word.place]

    def fits(self, term: NamedNode) -> dict[int, float]:
        """The fit of each word that has any, by its place."""
        if term not in self._fits:
            found = {word.place: self._fit(word, term) for word in self._unnamed}
            self._fits[term] = {place: fit for place, fit in found.items() if fit > _FAINT}
        return self._fits[term]

    def _fit(self, word: Word, term: NamedNode) -> float:
        if word.place in self._named:
            return self.meanings.spelling(word.token, term)
        own = self.meanings.spelling(word.token, term) if word.meaning != word.token else 0.0
        return max(own, self.meanings.fit(word.meaning, term, self.usual(word)))

    def read(self, walk: Walk) -> Reading:
        asked = self.asked(walk.named)
        steps = list(walk.all_steps())
        kinds = [kinds for part in (walk, *walk.branches) for kinds in part.kinds]
        by_class = [self._class_fits(shared) for shared in kinds]
        covered = dict.fromkeys((word.place for word in asked.content), 0.0)
        for fits in (*(self.fits(step.predicate) for step in steps), *by_class):
            for place, fit in fits.items():
                if fit > covered.get(place, 1):
                    covered[place] = fit
        gain, heads, support = self._align(walk, asked, steps, by_class)
        focus = self._focus(walk, asked, by_class[len(walk.steps)])
        turns = any(one == other.back for one, other in zip(walk.steps, walk.steps[1:], strict=False))
        score = (
            sum(mention.worth for mention in walk.mentions)
            + sum(covered.values())
            + gain
            - _STEP * len(steps)
            + _FOCUS * focus
            + _SHARING * (asked.shares and turns)
            + _WHOLE_QUESTION * self._closeness(walk, steps)
        )
        words = {self.words[place]: fit for place, fit in covered.items()}
        return Reading(walk, asked, score, words, heads, support, focus)

    def ends_in_numbers(self, walk: Walk) -> bool:
        return all(_NUMBER.fullmatch(self._view.label(end)) for end in islice(walk.routes, 5))

    def _closeness(self, walk: Walk, steps: Sequence[Step]) -> float:
        text = self.asked(frozenset(self._named) or walk.mention.places).text[:300]
        predicates = dict.fromkeys(step.predicate for step in steps)
        return sum(self.meanings.closeness(text, [each]) for each in predicates) / max(len(predicates), 1)

    def _class_fits(self, kinds: frozenset[NamedNode]) -> dict[int, float]:
        best: dict[int, float] = {}
        for kind in kinds:
            for place, fit in self.fits(kind).items():
                best[place] = max(fit, best.get(place, 0))
        return best

    def _align(
        self, walk: Walk, asked: Asked, steps: Sequence[Step], by_class: Sequence[Mapping[int, float]]
    ) -> tuple[float, list[Word | None], list[float]]:
        """Gives each step at most one word, and each word at most one step."""
        start = walk.mention.words[0].place
        focus = {word.place for word in asked.focus}
        states: list[tuple[float, list[int | None], list[float]]] = [(0.0, [], [])]
        for number, step in enumerate(steps):
            main = number < len(walk.steps)
            offers = {place: _CLASS * fit for place, fit in by_class[number + 1].items()} if main else {}
            for place, fit in self.fits(step.predicate).items():
                wrong = main and self._is_wrong_way(step, asked.far_end_acts(self.words[place], start))
                offers[place] = max(fit * (1 - _WRONG_WAY * wrong), offers.get(place, 0))
            unasked = self._unasked(walk, asked, number) if main else _FREE / 2
            longer = []
            for gain, places, support in states:
                longer.append((gain + unasked, [*places, None], [*support, unasked]))
                for place, fit in offers.items():
                    if place in places or place in asked.named or fit <= unasked:
                        continue
                    crossed = main and any(
                        earlier in focus and place not in focus
                        or (place not in focus and (start < place < earlier or earlier < place < start))
                        for earlier in places
                        if earlier is not None
                    )
                    longer.append((gain + fit - _OUT_OF_ORDER * crossed, [*places, place], [*support, fit]))
            states = sorted(longer, key=lambda state: -state[0])[:6]
        gain, places, support = states[0]
        return gain, [None if place is None else self.words[place] for place in places], support

    def _is_wrong_way(self, step: Step, far_end_acts: bool | None) -> bool:
        return far_end_acts is (self.meanings.term(step.predicate).object_acts != step.forward)

    def _unasked(self, walk: Walk, asked: Asked, number: int) -> float:
        """What is paid for a step that no word asks for."""
        step = walk.steps[number]
        if number == 0 and (step == INSTANCES or (not step.forward and naming_rank(step.predicate) is not None)):
            return _FREE
        neighbours = walk.steps[max(number - 1, 0) : number + 2]
        if step.back in neighbours:
            return _FREE if asked.shares else 0.05
        return _FREE if number in walk.nameless else 0.0

    def _focus(self, walk: Walk, asked: Asked, by_class: Mapping[int, float]) -> float:
        if not walk.steps:
            return 0.0
        last, asking = walk.steps[-1], asked.asking.token if asked.asking else ""
        ends = list(islice(walk.routes, 5))
        labels = [self._view.label(end) for end in ends]
        if ends and asking == "when":
            return 1.0 if 2 * sum(bool(_DATE.fullmatch(label)) for label in labels) > len(ends) else -0.5
        if ends and asking in ("who", "whom", "where") and self.ends_in_numbers(walk):
            return -0.5
        term = self.meanings.term(last.predicate)
        by_step = self.fits(last.predicate)
        # "Directed by" says what its objects are, but not what its subjects are.
        names_end = term.object_acts == last.forward
        best = 0.0
        for word in asked.focus:
            share = 1.0 if word is asked.focus[-1] else 0.7
            fit = by_step.get(word.place, 0) * (1.0 if names_end else 0.6 if last.forward else 0.25)
            best = max(best, share * fit, share * by_class.get(word.place, 0))
        if asked.wants_a_kind and asking in ("what", "which", "how", "") and not last.forward and not walk.kinds[-1]:
            best = max(best, 0.4)
        if asking in ("who", "whom") and not asked.focus and ends:
            best = 0.3 * (last.forward == term.object_acts and not isinstance(ends[0], Literal))
        return best
