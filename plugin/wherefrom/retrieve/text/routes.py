"""Grows routes of chunks a step at a time, keeping the likeliest few.

A step goes to a chunk that shares a name with one already in the route, or to one that the question finds by
itself. So a question that names two things gets one route with two branches.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from wherefrom.index.arrays import Array, best, best_of_each
from wherefrom.index.text.index import TextIndex
from wherefrom.index.text.passages import Role
from wherefrom.model.edges import Limits
from wherefrom.retrieve.text.links import links_from
from wherefrom.retrieve.text.parsed import ParsedQuestion
from wherefrom.retrieve.text.route_weights import Features, RouteWeights, score, softmax
from wherefrom.retrieve.text.steps import Anchoring, NextSteps, steps_to

_BEAM = 4
_BESIDE = 3  # chunks of one document that are this near mostly say the same
_ROUGH = 8  # about what the full score gives for a cosine, or for words, of 1
_FAINT = 0.04  # a chunk that is less likely is read for itself, and not as the end of a link
_NEGLIGIBLE = 0.06  # a route that is less likely is not grown further


@dataclass(frozen=True)
class RouteStep:
    row: int
    chance: float  # given the steps before it
    source: int | None = None  # the chunk that it was reached from
    key: int | None = None  # the name that the two share, as a position in TextIndex.keys
    place: int | None = None  # the word of the source at which that name is written


@dataclass(frozen=True)
class Route:
    steps: tuple[RouteStep, ...]
    chance: float
    uncovered: Array  # from 0 to 1 for each term of the question
    unnamed: Array  # from 0 to 1 for each name of the question

    @property
    def rows(self) -> list[int]:
        return [step.row for step in self.steps]


@dataclass(frozen=True)
class Routes:
    routes: list[Route]  # that have ended, likeliest first
    chances: dict[int, float]  # that each chunk is in the right route, likeliest first
    ends: dict[int, float]  # that each chunk ends a branch of the right route
    likeliest: dict[int, tuple[RouteStep, ...]]  # the steps of the best route that has each chunk

    @classmethod
    def of(
        cls, routes: list[Route], chances: dict[int, float], reached: dict[int, tuple[RouteStep, ...]]
    ) -> "Routes":
        routes = sorted(routes, key=lambda route: -route.chance)
        ends = dict(chances)
        for route in routes:
            for source in {step.source for step in route.steps if step.source is not None}:
                ends[source] = max(ends[source] - route.chance, 0)
        ranked = dict(sorted(chances.items(), key=lambda item: (-item[1], item[0])))
        return cls(
            routes, ranked, ends, reached | (dict.fromkeys(routes[0].rows, routes[0].steps) if routes else {})
        )

    def path_to(self, row: int) -> list[RouteStep]:
        """The links that lead to a chunk, from one that the question found by itself."""
        if self.chances.get(row, 0) < _FAINT:
            return [RouteStep(row, 0)]
        steps = {step.row: step for step in self.likeliest[row]}
        path = [steps[row]]
        while path[0].source is not None:
            path.insert(0, steps[path[0].source])
        return path

    @property
    def is_branched(self) -> bool:
        """Whether the best route starts from several things, as that of a comparison does."""
        return sum(step.source is None for step in self.routes[0].steps) > 1

    def branch_of(self, row: int) -> int | None:
        """The chunk that its branch starts from, if it ends one of the best route's several."""
        steps = self.routes[0].steps
        is_end = row in self.routes[0].rows and all(step.source != row for step in steps)
        return self.path_to(row)[0].row if is_end and self.is_branched else None

    def arrival(self, index: TextIndex, path: list[RouteStep]) -> tuple[Role, int]:
        """What the name that led to a chunk is to it, and the sentence that has it, or else 0."""
        row, key = path[-1].row, path[-1].key
        return (key is not None and index.name_in(row, key)) or (Role.MENTION, 0)


class RouteSearch:
    def __init__(self, asked: ParsedQuestion, limits: Limits, weights: RouteWeights) -> None:
        self.asked, self.limits, self.weights = asked, limits, weights
        self.anchoring = Anchoring(asked)
        rough = asked.bm25_within + asked.cosine_within.clip(0)
        named = np.maximum(self.anchoring.about, self.anchoring.singles_out).max(axis=1, initial=0)
        rough[self.anchoring.rows] += (named + self.anchoring.introduces)[:-1]
        rows = best(rough, limits.entity_limit)
        self.starts = steps_to(asked, self.anchoring, rows[rough[rows] > 0])
        self.empty = Route((), 1.0, np.ones(len(asked.terms)), np.ones(len(asked.anchors)))
        self._linked: dict[int, NextSteps] = {}

    def run(self) -> Routes:
        chances: dict[int, float] = defaultdict(float)
        reached: dict[int, tuple[float, tuple[RouteStep, ...]]] = {}
        beam, ended = [self.empty], []
        for _ in range(self.limits.max_path_length):
            grown: dict[frozenset[int], tuple[float, Route, NextSteps, int, RouteStep]] = {}
            sums: dict[frozenset[int], float] = defaultdict(float)
            for route in beam:
                stop, options = self._options(route)
                if route.steps:
                    ended.append(Route(route.steps, route.chance * stop, route.uncovered, route.unnamed))
                for steps, place, step in options:
                    chance, rows = route.chance * step.chance, frozenset((*route.rows, step.row))
                    chances[step.row] += chance
                    sums[rows] += chance
                    if step.row not in reached or chance > reached[step.row][0]:
                        reached[step.row] = chance, (*route.steps, step)
                    if rows not in grown or chance > grown[rows][0]:
                        grown[rows] = chance, route, steps, place, step
            kept = sorted(sums, key=lambda rows: -sums[rows])[:_BEAM]
            least = _NEGLIGIBLE * (1 if ended else max(sums.values(), default=1))
            beam = [self.extended(*grown[rows][1:], sums[rows]) for rows in kept if sums[rows] >= least]
        return Routes.of([*ended, *beam], chances, {row: steps for row, (_, steps) in reached.items()})

    def extended(self, route: Route, steps: NextSteps, place: int, step: RouteStep, chance: float) -> Route:
        covered = np.maximum(steps.together[place], 0.7 * steps.present[place])
        named = (np.minimum(2 * steps.about[place], 1)[:, None] * self.anchoring.overlap).max(
            axis=0, initial=0
        )
        return Route(
            (*route.steps, step), chance, route.uncovered * (1 - covered), route.unnamed * (1 - named)
        )

    def offers(self, route: Route) -> list[tuple[NextSteps, Features]]:
        """Every step that may follow, with the features that depend on the route."""
        weight = self.asked.weight * route.uncovered
        offers = []
        for steps in (self.starts, *map(self._steps_from, route.rows)):
            features = {
                "new_terms": steps.present @ weight,
                "new_in_head": steps.head @ weight,
                "new_together": steps.together @ weight,
                "about_name": (steps.about * route.unnamed).max(axis=1, initial=0),
                "rare_name": (steps.singles_out * route.unnamed).max(axis=1, initial=0),
                "mentions_name": (steps.mentions * route.unnamed).max(axis=1, initial=0),
            }
            if route.steps:
                document = self.asked.index.document
                beside = abs(steps.rows[:, None] - route.rows) <= _BESIDE
                features["beside_route"] = (
                    beside & (document[steps.rows, None] == document[route.rows])
                ).any(axis=1)
            if steps.source is not None:
                ones = np.ones(len(steps.rows))
                features["second_branch"] = ones * any(step.source == steps.source for step in route.steps)
                features["onward"] = ones * (route.steps[route.rows.index(steps.source)].source is not None)
                features["link_left"] = ones * (weight.sum() / max(self.asked.weight.sum(), 1e-9))
            offers.append((steps, features))
        return offers

    def ending(self, route: Route) -> Features:
        weight = self.asked.weight
        features = {
            "end": 1,
            "end_first": len(route.steps) == 1,
            "end_left": weight @ route.uncovered,
            "end_absent": float(self.asked.rarity @ (self.asked.counts == 0)) > 0,
            "end_length": np.log(len(self.asked.terms) + 1),
            "end_clauses": self.asked.clauses / len(route.steps),
        }
        return {name: np.array([value], float) for name, value in features.items()}

    def _options(self, route: Route) -> tuple[float, list[tuple[NextSteps, int, RouteStep]]]:
        """The chance that the route ends here, and its likeliest next steps."""
        weights = self.weights.later if route.steps else self.weights.first
        offers = self.offers(route)
        rows = np.concatenate([steps.rows for steps, _ in offers])
        scores = np.concatenate([score(steps.features | features, weights) for steps, features in offers])
        sizes = [len(steps.rows) for steps, _ in offers]
        offer = np.arange(len(offers)).repeat(sizes)
        chosen = best_of_each(rows, scores)
        chosen = chosen[(rows[chosen, None] != np.array(route.rows)).all(axis=1)]
        ending = score(self.ending(route), weights) if route.steps else np.array([-1e9])
        chances = softmax(np.concatenate((scores[chosen], ending)).round(6))
        options = []
        for rank in best(chances[:-1], 10 if route.steps else 30).tolist():
            number = offer[chosen[rank]]
            steps, place = offers[number][0], int(chosen[rank]) - sum(sizes[:number])
            link = (int(steps.links.keys[place]), int(steps.links.places[place])) if steps.links else ()
            options.append(
                (steps, place, RouteStep(int(steps.rows[place]), float(chances[rank]), steps.source, *link))
            )
        return float(chances[-1]), options

    def _steps_from(self, source: int) -> NextSteps:
        if source not in self._linked:
            asked, weights = self.asked, self.weights.later
            links = links_from(asked, source)
            scores = score(links.features, weights)
            chosen = best_of_each(links.rows, scores)
            rows = links.rows[chosen]
            beyond = (asked.weight * (asked.strength[:, source] == 0)) @ asked.strength[:, rows]
            rough = scores[chosen] + _ROUGH * (asked.cosine[rows] + beyond)
            links = links.take(chosen[best(rough.round(6), self.limits.triple_limit)])
            self._linked[source] = steps_to(asked, self.anchoring, links.rows, source, links)
        return self._linked[source]
