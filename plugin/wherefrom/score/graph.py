"""The probability that a graph's plan answers the question. benchmarks/graph_weights.py fits it."""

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


def scored(chain: Chain) -> Chain:
    """A chain without features was not chosen among rivals: a model wrote it, or it is an overview."""
    if chain.computation is None:
        return replace(chain, share=1.0)
    chance = probability(chain.features, _table()) if chain.features else _UNFITTED
    has_result = bool(chain.facts or chain.values)
    confidence = chance * (_RULED_OUT if chain.doubt else 1) * has_result
    return replace(chain, share=1.0, confidence=confidence, is_calibrated=bool(chain.features))


def probability(features: Mapping[str, float], table: Table) -> float:
    return weights.probability({**features, "bias": 1}, table)


@cache
def method() -> Method:
    return Method("scorer", "graph weights", sha256(WEIGHTS.read_bytes()).hexdigest())


@cache
def _table() -> Table:
    return read_tables(WEIGHTS)["confidence"]
