"""Gives an attached graph's blank nodes IRIs made of what they hold, the same in every question."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pyoxigraph import BlankNode, Literal, NamedNode

from wherefrom import iris
from wherefrom.retrieve.graph.terms import Node, Step
from wherefrom.store import Row

DEEPEST = 3  # blank nodes within blank nodes


class Blanks:
    """`rows` come from attach/blanks.rq: a blank node's label means something only within one result."""

    def __init__(self, rows: Sequence[Row], document: NamedNode) -> None:
        self._rows = [row for row in rows if isinstance(row["far"], NamedNode | Literal | BlankNode)]
        self._around: dict[BlankNode, set[tuple[Step, Node | BlankNode]]] = defaultdict(set)
        for row in self._rows:
            self._around[_blank(row)].add((_step(row), row["far"]))
        self._names = {
            blank: iris.minted("genid", document, self._shape(blank, DEEPEST)) for blank in self._around
        }

    def entries(self) -> set[tuple[int, NamedNode]]:
        """The blank nodes that each numbered move leads to."""
        return {(int(row["move"].value), self._names[row["b0"]]) for row in self._rows}

    def edges(self) -> Iterator[tuple[NamedNode, Step, Node, NamedNode | None]]:
        """Each with its graph. An edge to a blank node that lay too deep to be fetched is left out."""
        for row in self._rows:
            far = self._names.get(row["far"], row["far"])
            if not isinstance(far, BlankNode):
                yield self._names[_blank(row)], _step(row), far, row["g"]

    def _shape(self, blank: BlankNode, depth: int) -> str:
        def told(step: Step, far: Node | BlankNode) -> str:
            if not isinstance(far, BlankNode):
                return str(far)
            return self._shape(far, depth - 1) if step.forward and depth > 1 else ""

        around = self._around.get(blank, ())
        return iris.digest(*sorted(f"{step.order} {told(step, far)}" for step, far in around))


def _blank(row: Row) -> BlankNode:
    """The innermost one, whose edge the row gives."""
    found: BlankNode = next(filter(None, (row[f"b{level}"] for level in reversed(range(DEEPEST)))))
    return found


def _step(row: Row) -> Step:
    return Step(row["out"] or row["in"], row["out"] is not None)
