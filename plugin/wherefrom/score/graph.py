"""The probability that a graph's plan answers the question. In benchmarks/, graph_weights.py and
judge_plans.py fit it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path

from wherefrom.model.calls import Method
from wherefrom.model.chains import Chain
from wherefrom.score import weights
from wherefrom.score.weights import Table, read_tables

WEIGHTS = Path(__file__).with_name("graph_weights.json")
_RULED_OUT = 0.1  # of the probability is left to a plan with a doubt, so that its edges can still be shown
_UNFITTED = 0.9


def scored(chain: Chain) -> tuple[Chain, tuple[Method, ...]]:
    """With what scored it. A chain without features was not chosen among rivals: a model wrote it, or it is
    an overview."""
    if chain.computation is None:
        return replace(chain, share=1.0), ()
    is_fitted = bool(chain.features)
    chance = probability(chain.features, _tables()) if is_fitted else _UNFITTED
    confidence = chance * (_RULED_OUT if chain.doubt else 1) * bool(chain.facts or chain.values)
    return replace(chain, share=1.0, confidence=confidence, is_calibrated=is_fitted), (_method(),) * is_fitted


def probability(features: Mapping[str, float], tables: Mapping[str, Table]) -> float:
    if "judge" in features:
        return weights.probability(judged_signs(features, tables["confidence"]), tables["judged"])
    return weights.probability({**features, "bias": 1}, tables["confidence"])


def judged_signs(features: Mapping[str, float], table: Table) -> dict[str, float]:
    """The judge's log odds, and those from the plan's own signs."""
    return {"bias": 1, "judge": features["judge"], "signs": weights.odds({**features, "bias": 1}, table)}


@cache
def _method() -> Method:
    return Method("scorer", "graph weights", sha256(WEIGHTS.read_bytes()).hexdigest())


@cache
def _tables() -> dict[str, Table]:
    return read_tables(WEIGHTS)
