"""Linear models over named signs."""

import json
from collections.abc import Mapping
from math import exp
from pathlib import Path

Table = Mapping[str, float]  # in natural log odds; a sign that is not listed counts for nothing

TEXT_FILE = Path(__file__).with_name("text_weights.json")


def read_tables(path: Path) -> dict[str, Table]:
    tables: dict[str, Table] = json.loads(path.read_bytes())
    return tables


def odds(signs: Mapping[str, float], table: Table) -> float:
    # Rounded, so that equals stay equal whatever the order in which their parts were summed.
    return round(sum(value * table.get(name, 0.0) for name, value in signs.items()), 6)


def probability(signs: Mapping[str, float], table: Table) -> float:
    return 1 / (1 + exp(-max(odds(signs, table), -50)))
