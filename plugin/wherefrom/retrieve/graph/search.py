"""Grows walks from the names in a question, one request a step, along the predicates that fit it best."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from pyoxigraph import Literal

from wherefrom.retrieve.graph.fitting import Fits
from wherefrom.retrieve.graph.intersections import hubs_among, intersections
from wherefrom.retrieve.graph.linking import Mention
from wherefrom.retrieve.graph.scoring import Reading, read
from wherefrom.retrieve.graph.terms import INSTANCES, WIDEST, Move, Step, naming_rank
from wherefrom.retrieve.graph.view import View
from wherefrom.retrieve.graph.walks import Walk

T = TypeVar("T")

_BEAM = 5  # walks that go on from one step to the next
_MOST_PLANS = 30  # walks fetched in one step
_MOST_STEPS = 150  # of one walk, compared by meaning; the others only by spelling
_EDGES = 600  # fetched in one step
_EDGES_OF_A_WALK = 300
_EDGES_ON_A_GUESS = 40  # along a step that no word asks for
_HOPELESS = 2.0  # how far behind the best a walk is given up


class _Plan(NamedTuple):
    promise: float
    reading: Reading  # of the walk once the step is taken
    before: Walk
    moves: list[Move]
    most_edges: int


class Search:
    def __init__(self, mentions: Sequence[Mention], view: View, fits: Fits) -> None:
        self._mentions = mentions
        self._view = view
        self._fits = fits

    def run(self, most_steps: int) -> list[Reading]:
        """Every walk that was found to have edges, best first."""
        view, hubs = self._view, hubs_among(self._mentions, self._view)
        frontier = self._read(Walk.start(mention, view) for mention in self._mentions)
        found = list(frontier)
        for _ in range(most_steps):
            least = max(reading.score for reading in found) - _HOPELESS
            frontier.sort(key=lambda each: -self._promise(each) - self._is_near(each))
            hopeful = _in_turns(frontier, lambda each: each.walk)[: _BEAM + 2 * len(self._mentions) - 2]
            offers = (plan for each in hopeful if self._promise(each) > least for plan in self._plans(each))
            if not (plans := self._affordable(plan for plan in offers if plan.promise > least)):
                break
            view.follow((move for plan in plans for move in plan.moves), hubs)
            frontier = self._read(walk for plan in plans for walk in self._grow(plan))
            if len(self._mentions) > 1:
                frontier += intersections(frontier, found, hubs, self._fits, view)
            found = [*found, *frontier]
        return sorted((reading for reading in found if reading.walk.steps), key=lambda reading: reading.order)

    def _read(self, walks: Iterable[Walk]) -> list[Reading]:
        return sorted((read(walk, self._fits, self._view) for walk in walks), key=lambda each: each.order)

    def _plans(self, reading: Reading) -> Iterator[_Plan]:
        walk, wanting = reading.walk, self._is_wanting(reading)
        guessing = wanting and (len(self._mentions) > 1 or not self._is_near(reading))
        onward = walk.onward(self._view)
        for place, step in enumerate(sorted(onward, key=lambda step: step.order)):
            if (place >= _MOST_STEPS and not self._fits.is_spelt(step.predicate)) or not self._may_take(
                reading, step
            ):
                continue
            open_ended = not walk.steps or guessing or (wanting and step.back == walk.steps[-1])
            if not (open_ended or self._fits.of(step.predicate) or step.back == walk.steps[-1]):
                continue
            plan = read(walk.planned(step), self._fits, self._view)
            asked_for = not walk.steps or _support(plan) > _support(reading) + 0.2
            # The look of its values cannot be known yet, so a plan is not held to the focus it had.
            gains = plan.score - min(plan.focus, 0.4) > reading.score - reading.focus - 0.2
            if open_ended or (asked_for and (wanting or gains)):
                most = _EDGES_OF_A_WALK if asked_for else _EDGES_ON_A_GUESS
                yield _Plan(self._promise(plan), plan, walk, onward[step], most)

    def _affordable(self, offers: Iterable[_Plan]) -> list[_Plan]:
        """The most promising plans, each with as many of its moves as one request has room for."""
        plans, room = [], _EDGES
        ranked = sorted(offers, key=lambda plan: (-plan.promise, plan.reading.order))
        for plan in _in_turns(ranked, lambda plan: plan.before)[:_MOST_PLANS]:
            allowed, taken = min(room, plan.most_edges), []
            for move in plan.moves:
                cost = 0 if self._view.has_followed(move) else min(self._view.degree(move), WIDEST)
                if cost <= allowed:
                    taken.append(move)
                    allowed, room = allowed - cost, room - cost
            if taken:
                plans.append(plan._replace(moves=taken))
        return plans

    def _may_take(self, reading: Reading, step: Step) -> bool:
        walk = reading.walk
        if step.forward and naming_rank(step.predicate) is not None:
            return self._fits.is_spelt(step.predicate)
        if not walk.steps:
            return step == INSTANCES or not walk.mention.is_class
        if isinstance(next(iter(walk.routes)), Literal):
            return step == walk.steps[-1].back and reading.asked.shares
        return step != INSTANCES

    def _is_wanting(self, reading: Reading) -> bool:
        """Whether something in the question is left that a step which no word asks for might lead to."""
        walk, focus = reading.walk, reading.asked.focus
        if len(walk.steps) - 1 in walk.nameless:
            return True
        if sum(not ask.support for ask in reading.asks) > 1:
            return False
        unfocused = bool(focus) and reading.focus < 0.35 and not any(map(self._fits.is_background, focus))
        return unfocused or self._promise(reading) > reading.score + 0.9

    def _grow(self, plan: _Plan) -> Iterator[Walk]:
        """The longer walk, and the parts of it that end in a class which the question names."""
        view = self._view
        walk = plan.before.extended(plan.reading.walk.steps[-1], view)
        if walk.routes:
            yield walk
            classes = frozenset().union(*(view.outlines[node].classes for node in walk.routes))
            for kind in sorted(classes - walk.kinds[-1], key=str):
                if self._fits.of_classes(frozenset([kind])):
                    yield walk.narrowed(kind, view)

    def _is_near(self, reading: Reading) -> bool:
        """Whether one more step could account for a word that is left."""
        spare = [word.token for word, fit in reading.covered.items() if fit < 0.4]
        onward = reading.walk.onward(self._view) if spare else ()
        return any(self._fits.meanings.spelling(token, step.predicate) for step in onward for token in spare)

    def _promise(self, reading: Reading) -> float:
        """Its score, and what it would gain by the names and the words that it has not met yet."""
        gain, named = 0.0, reading.walk.named
        for mention in self._mentions:
            if mention.is_sure and not mention.places & named:
                gain += mention.worth + (len(reading.walk.steps) <= 2)
                named |= mention.places
        spare = (word for word, fit in reading.covered.items() if fit < 0.4 and word.place not in named)
        gain += sum(word.is_stand_in or self._fits.meanings.is_vocabulary(word.token) for word in spare)
        gain += 0.8 * (reading.asked.shares and not reading.walk.turns)
        gain += 0.8 * (bool(reading.asked.focus) and reading.focus < 0.35)
        return round(reading.score + gain, 3)


def _in_turns(ranked: Sequence[T], walk_of: Callable[[T], Walk]) -> list[T]:
    """The best from each name, then the second best from each: walks must both go on to meet."""
    seen: Counter[frozenset[int]] = Counter()

    def turn(item: T) -> int:
        named = walk_of(item).named
        seen[named] += 1
        return seen[named]

    return sorted(ranked, key=turn)


def _support(reading: Reading) -> float:
    return sum(ask.support for ask in reading.asks)
