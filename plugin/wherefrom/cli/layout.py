"""A trace as text, in the explainability specification's layout."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from wherefrom.cli.output import one_line

if TYPE_CHECKING:
    from wherefrom.model.edges import Evidence, Selected
    from wherefrom.model.trace import Trace

STEPS = ("session", "retrieval", "selection", "answer")


def step(name: str, trace: Trace, marks: Mapping[Evidence, str] | None = None) -> str:
    lines = [f"[{name}] {getattr(trace.iris, name).value}"]
    if name == "selection":
        lines.append(f"    Selected {len(trace.edges)} edge(s)")
        lines += (line for chosen in trace.edges for line in _edge(chosen, marks or {}))
    return "\n".join(lines) + "\n"


def _edge(chosen: Selected, marks: Mapping[Evidence, str]) -> Iterator[str]:
    yield f"      Edge: ({one_line(', '.join(chosen.edge.labels))})"
    yield f"        Reason: {one_line(chosen.reasoning)}"
    for item in chosen.edge.evidence:
        yield f"        Source: {one_line(item.source_chain)}"
        if item.quote is not None:
            yield f'        Quote: "{one_line(item.quote)}"'
        if item in marks:
            yield f"        Superseded: {marks[item]}"


def references(trace: Trace) -> str:
    """Where each number that the answer cites is from. Neighbours with one source share a line."""
    lines: dict[str, list[int]] = {}
    for number in trace.synthesis.cited if trace.synthesis else ():
        places = dict.fromkeys(one_line(_place(item)) for item in trace.edges[number - 1].edge.evidence)
        lines.setdefault("; ".join(places), []).append(number)
    return "\n".join(f"{''.join(f'[{n}]' for n in numbers)} {place}" for place, numbers in lines.items())


def _place(item: Evidence) -> str:
    within = f"page {item.page}" if item.page is not None else item.section or item.graph
    return f"{item.title}, {within}" if within and within != item.title else item.title
