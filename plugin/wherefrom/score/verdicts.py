"""The last word on the leading chain of text: the checker's, where that could matter."""

from collections.abc import Mapping
from math import log

from wherefrom.inference.checker import Verdict

_KINDS = "asks_polar", "row", "list", "route_length"  # signs that bear on how far the checker is trusted
_OPEN = 0.25, 0.95  # outside these, it hardly ever changes whether a question is answered


def is_open(confidence: float) -> bool:
    return _OPEN[0] <= confidence < _OPEN[1]


def with_verdict(signs: Mapping[str, float], odds: float) -> dict[str, float]:
    depending = {f"checker: {name}": signs.get(name, 0) * odds / 4 for name in _KINDS}
    return {**signs, "checker": odds / 4, **depending}


def with_agreement(signs: Mapping[str, float], verdict: Verdict) -> dict[str, float]:
    """For the reader's span, which is likelier right if the checker would give the same."""
    own = {
        "agrees": verdict.in_span,
        "agrees at all": log(verdict.in_span + 0.01) / 2,
        "sure": verdict.likeliest,
    }
    return {**signs, **{f"checker {name}": value for name, value in own.items()}}
