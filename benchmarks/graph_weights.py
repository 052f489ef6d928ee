"""Fits the graph planner's weights and its confidence, and measures both on other graphs, with no judge.

    python benchmarks/graph_weights.py DATA WORK [--share 0.4] [--write]

DATA holds spider/, ck25/ and metaqa/, each with its graphs and questions. WORK keeps the loaded graphs and
the results of plans between runs. No gold query is used: a plan is right if it gives the gold answers.
"""

import argparse
import json
import pickle
import re
import tomllib
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from zlib import crc32

import numpy as np

from graph_cases import FOLDS, HERE, Graphs, ask, cases, spoilt
from wherefrom.model.chains import ANSWERED_FROM
from wherefrom.retrieve.graph.planner import search as searching
from wherefrom.score import graph as scoring
from wherefrom.score.weights import read_tables

PRIORS = tomllib.loads((HERE / "graph_priors.toml").read_text("utf-8"))
PRIORS["search"] |= {
    re.sub(r"\brelation\b|(?<=^against:)(?!alike)", lambda found: "key" if found[0] else "key ", name): weight
    for name, weight in PRIORS["search"].items()
    if "so called" not in name
}
ROUNDS = 2  # with fitted weights; the last is measured
FEWEST_GRAPHS = 4  # in which a feature with no prior must occur
SIMPLE = ("lookup", "list", "count", "filter", "aggregate", "superlative")


def asked(everything, weights, work):
    """The cases once they are asked, each with its fold's weights. A fold has a process and a store."""
    folds = [[each for each in everything if each.fold == fold] for fold in range(FOLDS)]
    with ProcessPoolExecutor(2) as pool:
        return [
            each for some in pool.map(partial(_ask_fold, work), range(FOLDS), folds, weights) for each in some
        ]


def _ask_fold(work, fold, some, weights):
    with closing(Graphs(work / str(fold))) as graphs:
        for each in some:
            ask(each, graphs, weights)
    return some


class Rows:
    """A sparse matrix, of the features that have a prior or occur in several graphs."""

    def __init__(self, rows, graphs, prior):
        spread = defaultdict(set)
        for row, graph in zip(rows, graphs, strict=True):
            for name in row:
                spread[name].add(graph)
        self.names = sorted({name for name in spread if len(spread[name]) >= FEWEST_GRAPHS} | prior.keys())
        places = {name: place for place, name in enumerate(self.names)}
        cells = [
            (n, places[name], value)
            for n, row in enumerate(rows)
            for name, value in row.items()
            if name in places
        ]
        self._row, self._column, self._value = (np.array(each) for each in zip(*cells, strict=True))
        self._count, self.prior = len(rows), np.array([prior.get(name, 0.0) for name in self.names], float)

    def fitted(self, slope, pull, steps=120):
        """Adam on a loss whose derivative by each row's score is `slope(scores)`."""
        weights, mean, square = self.prior.copy(), 0, 0
        for step in range(1, steps + 1):
            scores = np.bincount(self._row, weights[self._column] * self._value, self._count)
            gradient = np.bincount(self._column, slope(scores)[self._row] * self._value, len(weights))
            gradient += pull * (weights - self.prior)
            mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
            rate = 0.12 * (1 - step / (steps + 1))
            weights -= rate * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-6)
        return {
            name: round(float(w), 2) for name, w in zip(self.names, weights, strict=True) if abs(w) >= 0.03
        }


def fit_search(training):
    """Raises the share of a question's plans that give the right result."""
    usable = [
        each for each in training if each.weight and len({right for _, right in each.plans.values()}) == 2
    ]
    owners = np.array([number for number, each in enumerate(usable) for _ in each.plans])
    plans = [found for each in usable for found in each.plans.values()]
    right, weight = (
        np.array([right for _, right in plans]),
        np.array([each.weight for each in usable])[owners],
    )

    def slope(scores):
        odds = np.exp(scores - (np.bincount(owners, scores) / np.bincount(owners))[owners])
        return weight * (
            odds / np.bincount(owners, odds)[owners]
            - odds * right / np.bincount(owners, odds * right)[owners]
        )

    rows = Rows(
        [features for features, _ in plans], [usable[each].graph for each in owners], PRIORS["search"]
    )
    return rows.fitted(slope, pull=3.0)


def fit_confidence(training):
    usable = [each for each in training if each.weight and each.signs is not None]
    right, weight = np.array([each.is_right for each in usable]), np.array([each.weight for each in usable])
    rows = Rows(
        [{**each.signs, "bias": 1} for each in usable], [each.graph for each in usable], PRIORS["confidence"]
    )
    return {"confidence": rows.fitted(lambda scores: weight * (1 / (1 + np.exp(-scores)) - right), pull=8.0)}


def confidence(case, tables):
    return 0 if case.signs is None else scoring.probability(case.signs, tables)


def without(fold, everything):
    return [each for each in everything if each.fold != fold]


def report(everything, confidences):
    print(
        "| questions | number | right | precision | best plan right | any plan right | declined |\n"
        + "| --- " * 7
        + "|"
    )
    groups = defaultdict(list)
    for each in everything:
        groups[each.group].append(each)
        if each.group == "spider":
            groups[f"spider, {'simple kinds' if each.kind in SIMPLE else each.kind}"].append(each)
    for name, group in sorted(groups.items()):
        answered = [each for each in group if confidence(each, confidences[each.fold]) >= ANSWERED_FROM]
        hits = [each.first_is_right if name.startswith("metaqa") else each.is_right for each in answered]
        answerable = sum(bool(each.gold) for each in group)
        shares = (
            (sum(hits), answerable),
            (sum(hits), len(answered) * bool(answerable)),
            (sum(each.is_right for each in group), answerable),
            (sum(any(right for _, right in each.plans.values()) for each in group), answerable),
            (len(group) - answerable - sum(not each.gold for each in answered), len(group) - answerable),
        )
        cells = (f"{100 * part / whole:.0f}" if whole else "" for part, whole in shares)
        print(f"| {name} | {len(group)} | {' | '.join(cells)} |")


def calibration(everything, confidences):
    print("\n| confidence | answers | right |\n" + "| --- " * 3 + "|")
    bands = defaultdict(list)
    for each in everything:
        if each.signs is not None:
            chance = confidence(each, confidences[each.fold])
            bands[max(low for low in (0, 0.4, 0.6, 0.8, 0.9) if low <= chance)].append(each.is_right)
    for low, found in sorted(bands.items()):
        print(f"| from {low} | {len(found)} | {100 * np.mean(found):.0f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--share", type=float, default=0.4, help="of the large sets, in the first round")
    parser.add_argument("--write", action="store_true", help="replace the package's weights")
    options = parser.parse_args()
    first, later = [], []  # the first round searches by the priors, to find right plans. Later ones find more
    for each in cases(options.data):
        is_first = each.weight > 1 or crc32(each.question.encode()) % 100 < 100 * options.share
        (first if is_first else later).append(each)
    everything = asked(first, [PRIORS["search"]] * FOLDS, options.work) + later
    everything += spoilt([each for each in everything if each.group == "spider"])
    for _ in range(ROUNDS):
        weights = [fit_search(without(fold, everything)) for fold in range(FOLDS)]
        everything = asked(everything, weights, options.work)
    confidences = [fit_confidence(without(fold, everything)) for fold in range(FOLDS)]
    (options.work / "folds.pickle").write_bytes(pickle.dumps((everything, weights, confidences)))
    report(everything, confidences)
    calibration(everything, confidences)
    if options.write:
        for file, fitted in (
            (searching.WEIGHTS, fit_search(everything)),
            (scoring.WEIGHTS, read_tables(scoring.WEIGHTS) | fit_confidence(everything)),
        ):
            file.write_text(json.dumps(fitted, indent=0, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
