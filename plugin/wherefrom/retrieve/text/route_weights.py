"""How much each sign of a step counts. benchmarks/fit_text.py fits the numbers in route_weights.json."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wherefrom.index.arrays import Array

Features = dict[str, Array]

FILE = Path(__file__).with_suffix(".json")
WITH_VECTORS, WORDS_ONLY = "with vectors", "words only"


@dataclass(frozen=True)
class RouteWeights:
    """Each is in natural log odds. A sign that is not listed counts for nothing."""

    first: Mapping[str, float]  # the step that starts a route
    later: Mapping[str, float]  # the other steps, and the choice to end


def score(features: Features, weights: Mapping[str, float]) -> Array:
    counted = np.array([weights.get(name, 0.0) for name in features])
    # Rounded, so that equals stay equal whatever the order in which their parts were summed.
    return np.asarray(counted @ np.array(list(features.values()), float)).round(6)


def softmax(scores: Array) -> Array:
    odds: Array = np.exp(scores - scores.max())
    return odds / float(odds.sum())


FITTED = {mode: RouteWeights(**tables) for mode, tables in json.loads(FILE.read_bytes()).items()}
