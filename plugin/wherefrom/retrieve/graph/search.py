"""Grows walks from the names in a question, one request a step, along the predicates that fit it best."""

from collections.abc import Iterator, Sequence

from pyoxigraph import Literal

from wherefrom.retrieve.graph.linking import Mention
from wherefrom.retrieve.graph.scoring import Reading, Scorer
from wherefrom.retrieve.graph.terms import INSTANCES, WIDEST, Move, Step, naming_rank
from wherefrom.retrieve.graph.view import View
from wherefrom.retrieve.graph.walks import Walk

_BEAM = 6  # walks that go on from one step to the next
_MOST_PLANS = 30  # walks fetched in one step
_EDGES = 600  # fetched in one step
_EDGES_OF_A_WALK = 300
_EDGES_ON_A_GUESS = 40  # along a step that no word asks for
_HOPELESS = 2.0  # how far behind the best a walk is given up
_CLASS_NAMED = 0.6
_MOST_HUBS = 3


class Search:
    def __init__(self, mentions: Sequence[Mention], view: View, scorer: Scorer) -> None:
        self._mentions = mentions
        self._view = view
        self._scorer = scorer
        self._readings: list[Reading] = []

    def run(self, most_steps: int) -> list[Reading]:
        """Every walk that was found to have edges, best first."""
        view = self._view
        starts = [Walk.start(mention, view) for mention in self._mentions]
        frontier = self._readings = [self._scorer.read(walk) for walk in starts]
        for depth in range(most_steps):
            plans = self._plans(frontier, last=depth == most_steps - 1)
            if not plans:
                break
            hubs = self._hubs() if depth < 2 else []
            view.follow((move for _, _, moves in plans for move in moves), hubs)
            grown = [walk for before, step, _ in plans for walk in self._grow(before, step)]
            # A hub's own walk is made again, since it may now reach nodes that its sample did not.
            again = [
                start.extended(step, view) for start in starts for hub, step in hubs if hub in start.routes
            ]
            grown += self._meetings(grown, again)
            new = sorted(map(self._scorer.read, grown), key=lambda reading: reading.order)
            self._readings = [*self._readings, *new]
            frontier = self._worth_going_on(new)
        found = (reading for reading in self._readings if reading.walk.steps)
        return sorted(found, key=lambda reading: reading.order)

    def _plans(self, frontier: Sequence[Reading], last: bool) -> list[tuple[Walk, Step, list[Move]]]:
        offers = []
        for reading in frontier:
            walk = reading.walk
            wanting = self._is_wanting(reading)
            for step, moves in walk.onward(self._view).items():
                if not self._may_take(walk, step):
                    continue
                plan = self._scorer.read(walk.planned(step))
                asked_for = _support(plan) > _support(reading) + 0.2
                if asked_for or not walk.steps or (wanting and (not last or plan.asked.focus)):
                    offers.append(
                        ((-self._promise(plan), plan.order), walk, step, moves, asked_for or not walk.steps)
                    )
        offers.sort(key=lambda offer: offer[0])
        plans: list[tuple[Walk, Step, list[Move]]] = []
        room = _EDGES
        best = max(reading.score for reading in self._readings)
        for (doubt, _), walk, step, moves, asked_for in offers[:_MOST_PLANS]:
            if -doubt < best - _HOPELESS:
                break
            allowed, taken = min(room, _EDGES_OF_A_WALK if asked_for else _EDGES_ON_A_GUESS), []
            for move in moves:
                cost = 0 if self._view.has_followed(move) else min(self._view.degree(move), WIDEST)
                if cost <= allowed:
                    taken.append(move)
                    allowed -= cost
                    room -= cost
            if taken:
                plans.append((walk, step, taken))
        return plans

    def _may_take(self, walk: Walk, step: Step) -> bool:
        if walk.mention.is_class and not walk.steps:
            return step == INSTANCES
        if walk.steps and isinstance(next(iter(walk.routes)), Literal):
            return step == walk.steps[-1].back and self._scorer.fits.asked(walk.named).shares
        if step.forward and naming_rank(step.predicate) is not None:
            return any(fit > 0.8 for fit in self._scorer.fits.of(step.predicate).values())
        return not walk.steps or step != INSTANCES

    def _is_wanting(self, reading: Reading) -> bool:
        """Whether something in the question is left that a step which no word asks for might lead to."""
        scorer = self._scorer
        if len(reading.walk.steps) - 1 in reading.walk.nameless:
            return True
        if sum(not ask.support for ask in reading.asks) > 1:
            return False
        unmet = any(mention.is_sure and not mention.places & reading.walk.named for mention in self._mentions)
        spare = (word for word, fit in reading.covered.items() if fit < 0.6)
        return (
            unmet
            or (
                bool(reading.asked.focus)
                and reading.focus < 0.35
                and not any(map(scorer.fits.is_background, reading.asked.focus))
            )
            or any(scorer.fits.meanings.is_vocabulary(word.meaning) for word in spare)
        )

    def _hubs(self) -> list[Move]:
        """The steps from named nodes that are too wide to fetch whole, if there is another name to meet."""
        names = [mention for mention in self._mentions if not mention.is_class]
        wide = [
            (node, step)
            for mention in names
            if any(other.is_sure and not other.places & mention.places for other in names)
            for node in mention.nodes
            for step, degree in sorted(
                self._view.outlines[node].steps.items(), key=lambda item: item[0].order
            )
            if degree > WIDEST
        ]
        return wide[:_MOST_HUBS]

    def _grow(self, before: Walk, step: Step) -> Iterator[Walk]:
        walk = before.extended(step, self._view)
        if not walk.routes:
            return
        yield walk
        classes = {kind for node in walk.routes for kind in self._view.outlines[node].classes} - walk.kinds[
            -1
        ]
        for kind in sorted(classes, key=str):
            if any(fit >= _CLASS_NAMED for fit in self._scorer.fits.of(kind).values()):
                yield walk.narrowed(kind, self._view)

    def _meetings(self, grown: Sequence[Walk], again: Sequence[Walk]) -> list[Walk]:
        """Where walks from two names reach the same nodes, and then where a third does."""
        if len(self._mentions) < 2:
            return []
        older = [*again, *(reading.walk for reading in self._readings)]
        plain = [walk for walk in (*grown, *older) if not walk.branches and not walk.mention.is_class]
        pairs = [
            *((one, other) for one in grown for other in plain),
            *((one, other) for one in older for other in grown),
        ]
        met: list[Walk] = []
        for _ in range(2):
            new = [
                one.joined(other, self._view)
                for one, other in pairs
                if one.steps
                and not (
                    one.named & other.named
                    or other.branches
                    or one.mention.is_class
                    or other.mention.is_class
                )
                and not one.routes.keys().isdisjoint(other.routes)
            ]
            readings = [each for each in map(self._scorer.read, new) if _is_direct(each)]
            new = [each.walk for each in sorted(readings, key=lambda each: each.order)[:_BEAM]]
            met += new
            pairs = [(one, other) for one in new for other in plain]
        return met

    def _worth_going_on(self, new: Sequence[Reading]) -> list[Reading]:
        best = max(reading.score for reading in self._readings)
        hopeful = (reading for reading in new if self._promise(reading) > best - _HOPELESS)
        return sorted(hopeful, key=lambda reading: -self._promise(reading))[:_BEAM]

    def _promise(self, reading: Reading) -> float:
        """Its score, and what it would gain by the names and the words that it has not met yet."""
        gain, named = 0.0, reading.walk.named
        for mention in self._mentions:
            if mention.is_sure and not mention.places & named:
                gain += mention.worth + (len(reading.walk.steps) <= 2)
                named |= mention.places
        meanings = self._scorer.fits.meanings
        spare = (word for word, fit in reading.covered.items() if fit < 0.6 and word.place not in named)
        gain += sum(word.is_stand_in or meanings.is_vocabulary(word.token) for word in spare)
        if reading.asked.shares and not any(ask.shared for ask in reading.asks):
            gain += 0.5
        return round(reading.score + gain, 3)


def _support(reading: Reading) -> float:
    return sum(ask.support for ask in reading.asks)


def _is_direct(meeting: Reading) -> bool:
    """Any two things meet somewhere, so a meeting counts only if the question asks for most of its steps."""
    asks = iter(meeting.asks)
    guesses = [
        sum(not next(asks).support for _ in part.steps) for part in (meeting.walk, *meeting.walk.branches)
    ]
    return max(guesses) <= 1
