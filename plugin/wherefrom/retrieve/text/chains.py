"""Grows chains of chunks a step at a time, keeping the likeliest few.

A step goes to a chunk that shares a name with one already in the chain, or to one that the question finds by
itself. So a question that names two things gets one chain with two branches.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from wherefrom.model.edges import Limits
from wherefrom.retrieve.text.arrays import Array, best, best_of_each
from wherefrom.retrieve.text.asked import Asked
from wherefrom.retrieve.text.index import Index
from wherefrom.retrieve.text.links import links_from
from wherefrom.retrieve.text.passages import Role
from wherefrom.retrieve.text.steps import Anchoring, Steps, steps_to
from wherefrom.retrieve.text.weights import Features, Weights, score, softmax

_BEAM = 4
_LINK_MERIT = 0.1
_BESIDE = 3  # chunks of one document that are this near mostly say the same
_ROUGH = 8  # about what the full score gives for a cosine, or for words, of 1
_NEGLIGIBLE = 0.06  # a chain that is less likely is not grown further


@dataclass(frozen=True)
class Step:
    row: int
    chance: float  # given the steps before it
    source: int | None = None  # the chunk that it was reached from
    key: int | None = None  # the name that the two share, as a position in Index.keys
    place: int | None = None  # the word of the source at which that name is written


@dataclass(frozen=True)
class Chain:
    steps: tuple[Step, ...]
    chance: float
    uncovered: Array  # from 0 to 1 for each term of the question
    unnamed: Array  # from 0 to 1 for each name of the question

    @property
    def rows(self) -> list[int]:
        return [step.row for step in self.steps]


@dataclass(frozen=True)
class Found:
    chains: list[Chain]  # that have ended, likeliest first
    chances: dict[int, float]  # that each chunk is in the right chain, likeliest first
    ends: dict[int, float]  # that each chunk ends a branch of the right chain
    likeliest: dict[int, tuple[Step, ...]]  # the steps of the best chain that has each chunk

    @classmethod
    def of(
        cls, chains: list[Chain], chances: dict[int, float], reached: dict[int, tuple[Step, ...]]
    ) -> "Found":
        chains = sorted(chains, key=lambda chain: -chain.chance)
        ends = dict(chances)
        for chain in chains:
            for source in {step.source for step in chain.steps if step.source is not None}:
                ends[source] = max(ends[source] - chain.chance, 0)
        ranked = dict(sorted(chances.items(), key=lambda item: (-item[1], item[0])))
        return cls(
            chains, ranked, ends, reached | (dict.fromkeys(chains[0].rows, chains[0].steps) if chains else {})
        )

    def path_to(self, row: int) -> list[Step]:
        """The links that lead to a chunk, from one that the question found by itself."""
        steps = {step.row: step for step in self.likeliest[row]}
        path = [steps[row]]
        while path[0].source is not None:
            path.insert(0, steps[path[0].source])
        return path

    def arrival(self, index: Index, row: int) -> tuple[Role, int]:
        """What the name that led to a chunk is to it, and the sentence that has it, or else 0."""
        key = self.path_to(row)[-1].key
        return (key is not None and index.name_in(row, key)) or (Role.MENTION, 0)


class Search:
    def __init__(self, asked: Asked, limits: Limits, weights: Weights) -> None:
        self.asked, self.limits, self.weights = asked, limits, weights
        self.anchoring = Anchoring(asked)
        rough = asked.bm25 + asked.cosine.clip(0)
        named = np.maximum(self.anchoring.about, self.anchoring.singles_out).max(axis=1, initial=0)
        rough[self.anchoring.rows] += (named + self.anchoring.introduces)[:-1]
        rows = best(rough, limits.entity_limit)
        self.starts = steps_to(asked, self.anchoring, rows[rough[rows] > 0])
        self.empty = Chain((), 1.0, np.ones(len(asked.terms)), np.ones(len(asked.anchors)))
        self._linked: dict[int, Steps] = {}

    def run(self) -> Found:
        chances: dict[int, float] = defaultdict(float)
        reached: dict[int, tuple[float, tuple[Step, ...]]] = {}
        beam, ended = [self.empty], []
        for _ in range(self.limits.max_path_length):
            grown: dict[frozenset[int], tuple[float, Chain, Steps, int, Step]] = {}
            sums: dict[frozenset[int], float] = defaultdict(float)
            for chain in beam:
                stop, options = self._options(chain)
                if chain.steps:
                    ended.append(Chain(chain.steps, chain.chance * stop, chain.uncovered, chain.unnamed))
                for steps, place, step in options:
                    chance, rows = chain.chance * step.chance, frozenset((*chain.rows, step.row))
                    chances[step.row] += chance
                    sums[rows] += chance
                    # A link from a likely chain explains a chunk better than a faint match of its own.
                    merit = chance + _LINK_MERIT * chain.chance * (step.source is not None)
                    if step.row not in reached or merit > reached[step.row][0]:
                        reached[step.row] = merit, (*chain.steps, step)
                    if rows not in grown or chance > grown[rows][0]:
                        grown[rows] = chance, chain, steps, place, step
            kept = sorted(sums, key=lambda rows: -sums[rows])[:_BEAM]
            least = _NEGLIGIBLE * (1 if ended else max(sums.values(), default=1))
            beam = [self.extended(*grown[rows][1:], sums[rows]) for rows in kept if sums[rows] >= least]
        return Found.of([*ended, *beam], chances, {row: steps for row, (_, steps) in reached.items()})

    def extended(self, chain: Chain, steps: Steps, place: int, step: Step, chance: float) -> Chain:
        covered = np.maximum(steps.together[place], 0.7 * steps.present[place])
        named = (np.minimum(2 * steps.about[place], 1)[:, None] * self.anchoring.overlap).max(
            axis=0, initial=0
        )
        return Chain(
            (*chain.steps, step), chance, chain.uncovered * (1 - covered), chain.unnamed * (1 - named)
        )

    def offers(self, chain: Chain) -> list[tuple[Steps, Features]]:
        """Every step that may follow, with the features that depend on the chain."""
        weight = self.asked.weight * chain.uncovered
        offers = []
        for steps in (self.starts, *map(self._steps_from, chain.rows)):
            features = {
                "new_terms": steps.present @ weight,
                "new_in_head": steps.head @ weight,
                "new_together": steps.together @ weight,
                "about_name": (steps.about * chain.unnamed).max(axis=1, initial=0),
                "rare_name": (steps.singles_out * chain.unnamed).max(axis=1, initial=0),
                "mentions_name": (steps.mentions * chain.unnamed).max(axis=1, initial=0),
            }
            if chain.steps:
                document = self.asked.index.document
                beside = abs(steps.rows[:, None] - chain.rows) <= _BESIDE
                features["beside_chain"] = (
                    beside & (document[steps.rows, None] == document[chain.rows])
                ).any(axis=1)
            if steps.source is not None:
                ones = np.ones(len(steps.rows))
                features["second_branch"] = ones * any(step.source == steps.source for step in chain.steps)
                features["onward"] = ones * (chain.steps[chain.rows.index(steps.source)].source is not None)
                features["link_left"] = ones * (weight.sum() / max(self.asked.weight.sum(), 1e-9))
            offers.append((steps, features))
        return offers

    def ending(self, chain: Chain) -> Features:
        weight = self.asked.weight
        features = {
            "end": 1,
            "end_first": len(chain.steps) == 1,
            "end_left": weight @ chain.uncovered,
            "end_absent": float(self.asked.rarity @ (self.asked.counts == 0)) > 0,
            "end_length": np.log(len(self.asked.terms) + 1),
            "end_clauses": self.asked.clauses / len(chain.steps),
        }
        return {name: np.array([value], float) for name, value in features.items()}

    def _options(self, chain: Chain) -> tuple[float, list[tuple[Steps, int, Step]]]:
        """The chance that the chain ends here, and its likeliest next steps."""
        weights = self.weights.later if chain.steps else self.weights.first
        offers = self.offers(chain)
        rows = np.concatenate([steps.rows for steps, _ in offers])
        scores = np.concatenate([score(steps.features | features, weights) for steps, features in offers])
        sizes = [len(steps.rows) for steps, _ in offers]
        offer = np.arange(len(offers)).repeat(sizes)
        chosen = best_of_each(rows, scores)
        chosen = chosen[(rows[chosen, None] != np.array(chain.rows)).all(axis=1)]
        ending = score(self.ending(chain), weights) if chain.steps else np.array([-1e9])
        chances = softmax(np.concatenate((scores[chosen], ending)).round(6))
        options = []
        for rank in best(chances[:-1], 10 if chain.steps else 30).tolist():
            number = offer[chosen[rank]]
            steps, place = offers[number][0], int(chosen[rank]) - sum(sizes[:number])
            link = (int(steps.links.keys[place]), int(steps.links.places[place])) if steps.links else ()
            options.append(
                (steps, place, Step(int(steps.rows[place]), float(chances[rank]), steps.source, *link))
            )
        return float(chances[-1]), options

    def _steps_from(self, source: int) -> Steps:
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
