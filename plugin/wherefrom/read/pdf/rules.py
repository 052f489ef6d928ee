"""The straight lines on a page, in the positions that its words have."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from wherefrom.read.pdf.graphics import Point

NEAR = 2.5  # points, within which two rules meet


class Rule(NamedTuple):
    at: float  # y for one that runs across, x for one that runs down
    start: float
    end: float

    def covers(self, position: float) -> bool:
        return self.start - NEAR <= position <= self.end + NEAR


@dataclass(frozen=True)
class Ruling:
    across: list[Rule] = field(default_factory=list)  # each sorted
    down: list[Rule] = field(default_factory=list)

    def divides(self, left: float, right: float, y: float) -> bool:
        return any(rule.start < y < rule.end for rule in between(self.down, left, right))

    def above(self, x: float, y: float) -> float | None:
        """Where the nearest rule above a point is."""
        return next((rule.at for rule in reversed(between(self.across, y - 300, y)) if rule.covers(x)), None)


def between(rules: list[Rule], low: float, high: float) -> list[Rule]:
    return rules[bisect_left(rules, (low,)) : bisect_left(rules, (high,))]


def ruling_of(segments: Iterable[tuple[Point, Point]]) -> Ruling:
    across, down = [], []
    for (x1, y1), (x2, y2) in segments:
        if abs(x2 - x1) > abs(y2 - y1):
            across.append(Rule(y1, min(x1, x2), max(x1, x2)))
        else:
            down.append(Rule(x1, min(y1, y2), max(y1, y2)))
    return Ruling(_joined(across), _joined(down))


def _joined(pieces: list[Rule]) -> list[Rule]:
    """A border is often drawn cell by cell."""
    levelled: list[Rule] = []
    for piece in sorted(pieces):
        is_level = levelled and piece.at - levelled[-1].at < 0.8
        levelled.append(piece._replace(at=levelled[-1].at) if is_level else piece)
    rules: list[Rule] = []
    for piece in sorted(levelled):
        if rules and rules[-1].at == piece.at and piece.start <= rules[-1].end + NEAR:
            rules[-1] = rules[-1]._replace(end=max(rules[-1].end, piece.end))
        else:
            rules.append(piece)
    return rules
