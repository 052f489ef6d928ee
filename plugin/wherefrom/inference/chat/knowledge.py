"""Edges as a model is shown them, and how many of them fit in a prompt."""

import hashlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from wherefrom.inference.chat.prompts import Request
from wherefrom.model.edges import Edge

T = TypeVar("T")
_MOST_QUOTES = 3


def edge_id(subject: str, predicate: str, obj: str) -> str:
    """The specification's id for an edge's three labels."""
    return hashlib.sha256(f"{subject}|{predicate}|{obj}".encode()).hexdigest()[:8]


def ids(labels: Iterable[Iterable[str]]) -> list[str]:
    """Namesakes have the same labels, so the second gets the suffix `-2`, and so on."""
    uses: Counter[str] = Counter()
    found = []
    for name in (edge_id(*each) for each in labels):
        uses[name] += 1
        found.append(f"{name}-{uses[name]}" if uses[name] > 1 else name)
    return found


def shown(edge: Edge, clean: Callable[[str], str] = str) -> dict[str, object]:
    subject, predicate, obj = map(clean, edge.labels)
    found: dict[str, object] = {"s": subject, "p": predicate, "o": obj}
    # A statement's quote is its object.
    if quotes := [clean(quote) for quote in edge.quotes if quote.split() != edge.labels[2].split()]:
        found["quotes"] = quotes[:_MOST_QUOTES]
    return found | ({"source": clean(source_of(edge))} if edge.quotes else {})


def source_of(edge: Edge) -> str:
    """The document and the headings that a quote stands under."""
    item = edge.evidence[0]
    return " › ".join(dict.fromkeys(filter(None, (item.dated_title, item.section, item.clause))))


def fitting(items: Sequence[T], render: Callable[[Sequence[T]], Request], budget: int) -> int:
    """How many of the first items make a prompt within the budget."""
    if render(items).tokens <= budget:
        return len(items)
    return bisect_right(range(1, len(items)), budget, key=lambda size: render(items[:size]).tokens)
