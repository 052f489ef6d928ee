"""What retrievers propose, the scorer ranks and a selector picks from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from wherefrom.model.edges import Selected, Value


@dataclass(frozen=True)
class Chain:
    """Edges that together could answer the question."""

    edges: tuple[Selected, ...]  # in the order in which an answer cites them, each with its reason
    features: Mapping[str, float] = field(default_factory=dict)  # general signs, for the scorer
    values: tuple[Value, ...] = ()  # short answers, best first
    complete: bool = True  # whether no limit cut its list
    doubt: str | None = None  # a cause for which it cannot be the answer, whatever its score
    confidence: float = 0.0  # set by the scorer: the calibrated probability that it is right
