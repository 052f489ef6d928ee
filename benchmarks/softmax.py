"""Fits the weights of a choice among options by maximum likelihood, with Newton's method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wherefrom.index.arrays import Array, firsts
from wherefrom.retrieve.text.route_weights import Features

_STEPS = 8


@dataclass(frozen=True)
class Choice:
    blocks: list[Features]  # together they have a value for each option
    outcomes: Array  # options with one outcome count as the best of them
    right: Array
    open: Array  # the options that count
    weight: float
    later: bool = False

    def table(self, names: Sequence[str]) -> tuple[Array, Array, Array]:
        """The open options' features, outcomes and rightness, with equal outcomes side by side."""
        sizes = [len(next(iter(block.values()))) for block in self.blocks]
        columns = [
            np.concatenate(
                [block.get(name, np.zeros(size)) for block, size in zip(self.blocks, sizes, strict=True)]
            )
            for name in names
        ]
        order = np.flatnonzero(self.open)[self.outcomes[self.open].argsort(kind="stable")]
        return np.array(columns, np.float32).T[order], self.outcomes[order], self.right[order]


def fit(choices: Sequence[Choice], start: Mapping[str, float], penalty: float) -> dict[str, float]:
    """`penalty` is on the weights' squares."""
    names = sorted({name for choice in choices for block in choice.blocks for name in block})
    tables = [choice.table(names) for choice in choices]
    features, outcomes, right = map(np.concatenate, zip(*tables, strict=True))
    owner = np.arange(len(choices)).repeat([len(table[1]) for table in tables])
    counts = np.array([choice.weight for choice in choices])
    starts = firsts(owner * 2**32 + outcomes)
    outcome = np.arange(len(starts)).repeat(np.diff(starts, append=len(owner)))

    def judged(weights: Array) -> tuple[float, Array, Array, Array]:
        """The loss; the best option of each outcome; its chance; and its chance among the right ones."""
        scores = features @ weights.astype(np.float32)
        best = np.flatnonzero(scores == np.maximum.reduceat(scores, starts)[outcome])
        best = best[firsts(outcome[best])]
        choice, scores = owner[best], scores[best].astype(float)
        odds = np.exp(scores - np.maximum.reduceat(scores, firsts(choice))[choice])
        total, wanted = np.bincount(choice, odds), np.bincount(choice, odds * right[best])
        loss = counts @ np.log(total / wanted) + penalty / 2 * weights @ weights
        return loss, best, odds / total[choice], odds * right[best] / wanted[choice]

    weights = np.array([start.get(name, 0.0) for name in names])
    for _ in range(_STEPS):
        loss, best, chance, due = judged(weights)
        values, count = features[best], counts[owner[best]]
        slope = (count * (chance - due)) @ values + penalty * weights
        means = np.add.reduceat(values * chance[:, None], firsts(owner[best]))
        curve = (values.T * count * chance) @ values - (means.T * counts) @ means
        step = np.linalg.solve(curve + penalty * np.eye(len(names)), slope)
        weights = next(
            (new for shrink in range(8) if judged(new := weights - step / 2**shrink)[0] < loss), weights
        )
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}
