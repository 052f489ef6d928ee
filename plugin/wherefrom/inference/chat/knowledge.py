"""Edges as a model is shown them, and how many of them fit in a prompt."""

import hashlib
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from wherefrom.inference.chat.prompts import Request
from wherefrom.model.edges import Edge

T = TypeVar("T")
_MOST_QUOTES = 3


def edge_id(subject: str, predicate: str, obj: str) -> str:
    """The specification's id for an edge's three labels."""
    return hashlib.sha256(f"{subject}|{predicate}|{obj}".encode()).hexdigest()[:8]


def by_id(edges: Iterable[Edge]) -> dict[str, Edge]:
    """Namesakes have the same labels, so the second gets the suffix `-2`, and so on."""
    found: dict[str, Edge] = {}
    for edge in edges:
        name = base = edge_id(*edge.labels)
        clashes = 1
        while name in found:
            clashes += 1
            name = f"{base}-{clashes}"
        found[name] = edge
    return found


def shown(name: str | int, edge: Edge, clean: Callable[[str], str] = str) -> dict[str, object]:
    subject, predicate, obj = map(clean, edge.labels)
    # A statement's quote is its object.
    quotes = [clean(quote) for quote in edge.quotes if quote.split() != edge.labels[2].split()][:_MOST_QUOTES]
    return {"id": name, "s": subject, "p": predicate, "o": obj, **({"quotes": quotes} if quotes else {})}


def fitting(items: Sequence[T], render: Callable[[Sequence[T]], Request], budget: int) -> int:
    """How many of the first items make a prompt within the budget."""
    if render(items).tokens <= budget:
        return len(items)
    return bisect_right(range(1, len(items)), budget, key=lambda size: render(items[:size]).tokens)
