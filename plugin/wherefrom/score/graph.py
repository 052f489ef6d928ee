"""The probability that a graph's plan answers the question. benchmarks/graph_weights.py fits it."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from hashlib import sha256
from pathlib import Path

from wherefrom.inference.checker import Checker
from wherefrom.model.calls import Method
from wherefrom.model.chains import Chain
from wherefrom.score import weights
from wherefrom.score.verdicts import is_open, with_verdict
from wherefrom.score.weights import Table, read_tables
from wherefrom.settings import Settings

WEIGHTS = Path(__file__).with_name("graph_weights.json")
# Signs that bear on how far the checker is trusted.
KINDS = "any loose word", "counted or summed", "no asking word"
_RULED_OUT = 0.1  # of the probability is left to a plan with a doubt, so that its edges can still be shown
_UNFITTED = 0.9


def scored(chain: Chain, settings: Settings) -> tuple[Chain, tuple[Method, ...]]:
    """With what scored it. A chain without features was not chosen among rivals: a model wrote it, or it is
    an overview."""
    if chain.computation is None:
        return replace(chain, share=1.0), ()
    chance, methods, is_calibrated = _UNFITTED, list[Method](), False
    if chain.features:
        chance, is_calibrated = probability(chain.features, _tables()["confidence"]), True
        if chain.stated and not chain.doubt and is_open(chance) and (checker := Checker.chosen(settings)):
            question, statement = chain.stated
            signs = with_verdict(chain.features, checker.answers(question, [statement])[0], KINDS)
            chance, is_calibrated = probability(signs, _tables()["checked"]), checker.is_default
            methods.append(checker.method)
        methods.append(_method())
    confidence = chance * (_RULED_OUT if chain.doubt else 1) * bool(chain.facts or chain.values)
    return replace(chain, share=1.0, confidence=confidence, is_calibrated=is_calibrated), tuple(methods)


def probability(features: Mapping[str, float], table: Table) -> float:
    return weights.probability({**features, "bias": 1}, table)


@cache
def _method() -> Method:
    return Method("scorer", "graph weights", sha256(WEIGHTS.read_bytes()).hexdigest())


@cache
def _tables() -> dict[str, Table]:
    return read_tables(WEIGHTS)
