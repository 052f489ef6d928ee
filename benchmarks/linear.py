"""Fits linear models over named signs: one that ranks options, and one that gives a probability."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

Signs = Mapping[str, float]


def ranking(choices: Sequence[Sequence[tuple[Signs, bool]]], penalty: float) -> dict[str, float]:
    """Makes the right options of each choice likely, under a softmax."""
    choices = [each for each in choices if len({right for _, right in each}) == 2]
    right = np.array([right for each in choices for _, right in each])
    owner = np.arange(len(choices)).repeat([len(each) for each in choices])

    def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(scores - scores.max()) + 1e-200
        total, wanted = np.bincount(owner, odds), np.bincount(owner, odds * right)
        return np.log(total / wanted).sum(), odds / total[owner] - odds * right / wanted[owner]

    return _minimised([signs for each in choices for signs, _ in each], loss, penalty)


def logistic(cases: Sequence[tuple[Signs, bool]], penalty: float) -> dict[str, float]:
    right = np.array([right for _, right in cases], float)

    def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
        return (np.logaddexp(0, scores) - right * scores).sum(), expit(scores) - right

    return _minimised([signs for signs, _ in cases], loss, penalty)


def _minimised(rows: Sequence[Signs], loss: Callable, penalty: float) -> dict[str, float]:
    places = {name: place for place, name in enumerate(sorted({name for row in rows for name in row}))}
    table = np.zeros((len(rows), len(places)))
    for values, row in zip(table, rows, strict=True):
        values[[places[name] for name in row]] = list(row.values())
    spread = np.maximum(table.std(axis=0), 0.2)  # so that the search converges; the penalty is unchanged
    shrunk = penalty * np.array([name != "bias" for name in places])

    def penalised(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights = scaled / spread
        value, slope = loss(table @ weights)
        return value + shrunk @ weights**2 / 2, (slope @ table + shrunk * weights) / spread

    found = minimize(penalised, np.zeros(len(places)), jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    return {
        name: weight
        for name, weight in zip(places, (found.x / spread).round(2).tolist(), strict=True)
        if weight
    }
