"""Sums up a graph for the planner: which classes and predicates meet at a node, and their values.

A *role* is what a node can be: a member of a class, or one end of a predicate. Roles are numbered: twice a
predicate's number for its subjects, one more for its objects, and `~n` for the members of the class `n`.
"""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple
from zlib import crc32

from wherefrom.vocab import XSD

Role = int

# What values look like, whether they are literals or the names of nodes.
THING, TEXT, NUMBER, YEAR, DATE, BOOLEAN = "thing", "text", "number", "year", "date", "boolean"
# How literals can be ordered: as they are, as numbers once they are cast, or as ISO 8601 text.
NUMERIC, DIGITS, ISO = "numeric", "digits", "iso"

DEEPEST_CHAIN = 30
_COMMON_OUTLINES = 3000
_OUTLINES_OF_A_ROLE = 30
_SAMPLE = 200
_EXAMPLES = 40
_COUNTS = {name: name for name in ("nodes", "edges", "widest", "squares", "seen", "named")} | {
    "depths": "depth"
}

_NUMERIC_TYPE = re.compile(
    re.escape(XSD.base) + r"(?:\w*[iI]nteger|decimal|double|float|(?:unsigned)?(?i:int|long|short|byte))"
)
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")
_YEAR = re.compile(r"(?:1\d|20)\d\d")
_ISO = re.compile(r"\d{4}(?:-\d\d(?:-\d\d(?:[T Z+-].*)?)?)?")
_DATE = re.compile(r"\d\d?\W+\w+\W+(?:\d\d)?\d\d\b.*|[^\W\d]+\.? (?:\d\d?, )?\d{4}|\d{4}[-/.]\d\d?\b.*")


class Profile(NamedTuple):
    """What a predicate leads to."""

    literal: bool = False
    look: str = THING
    scale: str | None = None
    examples: tuple[str, ...] = ()  # keys of its values: all of them, if they are few


class Summary:
    def __init__(self) -> None:
        self.nodes: Counter[Role] = Counter()
        self.edges: Counter[Role] = Counter()
        self.widest: dict[Role, int] = {}  # the most edges of one node, where every node was seen
        self.squares: Counter[Role] = Counter()  # the sum of each node's edges, squared
        self.seen: Counter[Role] = Counter()  # nodes that `together` and `named` were counted over
        self.together: dict[Role, Counter[Role]] = defaultdict(Counter)
        self.named: Counter[Role] = Counter()
        self.depths: dict[Role, int] = {}  # of the longest chain, where every edge was seen
        self.holders: dict[Role, set[str]] = defaultdict(set)
        self.is_exact = True
        self._samples: dict[Role, list[str]] = defaultdict(list)
        self._scales: dict[Role, set[str | None]] = defaultdict(set)

    @classmethod
    def from_json(cls, written: Mapping[str, Any], values: Iterable[Any]) -> "Summary":
        """From what `to_json` and `values` gave."""
        summary = cls()
        summary.is_exact = written["exact"]
        for found in written["roles"]:
            role = found["role"]
            for name, key in _COUNTS.items():
                if found[key] is not None:
                    getattr(summary, name)[role] = found[key]
            summary.holders[role].update(found["holders"])
            summary.together[role].update(dict(found["together"]))
        for role, samples, scales in values:
            summary._samples[role], summary._scales[role] = samples, set(scales)
        return summary

    @property
    def values(self) -> list[Any]:
        return [
            (role, samples, sorted(self._scales[role], key=str)) for role, samples in self._samples.items()
        ]

    @property
    def sampled(self) -> set[str]:
        return set().union(*self._samples.values())

    def add_degrees(self, role: Role, degrees: Mapping[str, int], times: int = 1) -> None:
        self.nodes[role] += times * len(degrees)
        self.edges[role] += times * sum(degrees.values())
        self.squares[role] += times * sum(degree * degree for degree in degrees.values())
        self.widest[role] = max(self.widest.get(role, 0), max(degrees.values(), default=0))

    def add_values(self, role: Role, keys: Collection[str]) -> None:
        known = {*self._samples[role], *keys}
        self._samples[role] = heapq.nsmallest(_SAMPLE, known, key=lambda key: (crc32(key.encode()), key))
        self._scales[role].update(_scale(key) for key in keys if key[0] == '"')

    def add_chains(self, role: Role, edges: Collection[tuple[str, str]], subjects: Collection[str]) -> None:
        depth, left = 1, [edge for edge in edges if edge[1] in subjects]
        while left and depth < DEEPEST_CHAIN:
            depth, starts = depth + 1, {subject for subject, _ in left}
            longer = [edge for edge in left if edge[1] in starts]
            depth, left = (DEEPEST_CHAIN, []) if len(longer) == len(left) else (depth, longer)  # a cycle
        self.depths[role] = max(depth, self.depths.get(role, 0))

    def add_outlines(self, outlines: Counter[tuple[bool, tuple[Role, ...]]]) -> None:
        """How many nodes, with a name or without, have each set of roles. Of many sets, the common count."""
        taken: Counter[Role] = Counter()
        ranked = sorted(outlines.items(), key=lambda item: (-item[1], item[0]))
        for place, ((is_named, roles), count) in enumerate(ranked):
            self.nodes.update({role: count for role in roles if role < 0})
            if place >= _COMMON_OUTLINES and all(taken[role] >= _OUTLINES_OF_A_ROLE for role in roles):
                self.is_exact = False
                continue
            taken.update(roles)
            self._count(is_named, roles, count)

    def take_outlines(self, outlines: Counter[tuple[bool, tuple[Role, ...]]]) -> None:
        """Undoes `add_outlines`, as far as it is known that these were counted."""
        for (is_named, roles), count in outlines.items():
            self.nodes.subtract({role: count for role in roles if role < 0})
            if self.is_exact:
                self._count(is_named, roles, -count)

    def _count(self, is_named: bool, roles: tuple[Role, ...], count: int) -> None:
        counts = dict.fromkeys(roles, count)
        self.seen.update(counts)
        self.named.update(counts if is_named else {})
        for role in roles:
            self.together[role].update(counts)

    def to_json(self, name_of: Callable[[str], str | None]) -> dict[str, Any]:
        roles = sorted(self.nodes.keys() | self.seen.keys())
        return {
            "exact": self.is_exact,
            "roles": [
                {
                    "role": role,
                    "nodes": self.nodes[role],
                    "edges": self.edges[role],
                    "widest": self.widest.get(role),
                    "squares": self.squares[role],
                    "seen": self.seen[role],
                    "named": self.named[role],
                    "depth": self.depths.get(role),
                    "holders": sorted(self.holders[role]),
                    "together": sorted(self.together[role].items()),
                    "profile": _profile(self._samples[role], self._scales[role], name_of),
                }
                for role in roles
            ],
        }


def _scale(key: str) -> str | None:
    """A literal with no digit, such as "n/a", says that there is no value, and so fits any scale."""
    text, _, datatype = key[1:].rpartition('"')
    if _NUMERIC_TYPE.fullmatch(datatype):
        return NUMERIC
    if _NUMBER.fullmatch(text):
        return YEAR if _YEAR.fullmatch(text) else DIGITS
    return ISO if _ISO.fullmatch(text) else TEXT if any(map(str.isdigit, text)) else None


def _look(key: str, name: str | None) -> str:
    text, _, datatype = key[1:].rpartition('"') if key[0] == '"' else (name or "", "", "")
    if datatype == XSD.boolean.value:
        return BOOLEAN
    if _NUMBER.fullmatch(text) or _NUMERIC_TYPE.fullmatch(datatype):
        return YEAR if _YEAR.fullmatch(text) else NUMBER
    return DATE if _DATE.fullmatch(text) else TEXT if datatype else THING


def _profile(keys: Iterable[str], scales: set[str | None], name_of: Callable[[str], str | None]) -> Profile:
    if not (sample := sorted(set(keys))):
        return Profile()
    looks = Counter(_look(key, name_of(key)) for key in sample)
    if looks[YEAR] < 0.9 * (looks[YEAR] + looks[NUMBER]):
        looks[NUMBER] += looks.pop(YEAR, 0)
    look, literal = looks.most_common(1)[0][0], 2 * sum(key[0] == '"' for key in sample) > len(sample)
    scale = None
    if literal and look in (NUMBER, YEAR) and scales <= {NUMERIC, DIGITS, YEAR, None}:
        scale = NUMERIC if scales == {NUMERIC} else DIGITS
    elif literal and look in (DATE, YEAR) and scales <= {ISO, YEAR, None}:
        scale = ISO
    short = [key for key in sample if len(key) < 200]
    return Profile(literal, look, scale, tuple(short if len(sample) <= _EXAMPLES else short[:3]))
