"""Gives an attached graph's blank nodes IRIs made of what they hold, the same in every question."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from pyoxigraph import BlankNode, NamedNode, Variable

from wherefrom import iris
from wherefrom.retrieve.graph.live.source import outline_of
from wherefrom.retrieve.graph.view import View


def name_blanks(
    solutions: Sequence[dict[Variable, Any]],
    names: Sequence[Variable],
    held: Sequence[tuple[Variable, ...]],
    document: NamedNode | None,
    view: View,
) -> list[dict[Variable, Any]]:
    """The solutions are those of one result, since a blank node's label means nothing outside it. `held`
    gives the variables for a blank node, its predicate and its value. The view learns each node's outline."""
    edges: dict[BlankNode, set[tuple[NamedNode, Any]]] = defaultdict(set)
    for solution in solutions:
        for blank, predicate, value in held:
            if isinstance(solution[blank], BlankNode):
                own = edges[solution[blank]]
                own |= {(solution[predicate], solution[value])} if solution[predicate] else set()
    minted: dict[object, NamedNode] = {}
    for node, own in edges.items():
        shape = sorted(
            f"{predicate} {'' if isinstance(value, BlankNode) else value}" for predicate, value in own
        )
        minted[node] = iris.minted("genid", document, *shape)
        view.outlines[minted[node]] = outline_of({}, list(own), view.index)
    rows = dict.fromkeys(tuple(minted.get(each[name], each[name]) for name in names) for each in solutions)
    return [dict(zip(names, row, strict=True)) for row in rows]
