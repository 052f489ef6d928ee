"""A question to a graph, as data, and what the store made of it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyoxigraph
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple

Node = NamedNode | Literal

REQUIRED, OPTIONAL, ABSENT = PRESENCES = "required", "optional", "absent"
COUNT, SUM, AVERAGE, MINIMUM, MAXIMUM = AGGREGATES = "count", "sum", "average", "minimum", "maximum"
AMONG, NOT_AMONG = "is", "is not"  # the very terms
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")  # of values
TEXT_TESTS = ("contains", "starts with", "ends with")  # whatever the case
OPERATORS = (AMONG, NOT_AMONG, *COMPARISONS, *TEXT_TESTS)
PERIODS = {"year": 4, "month": 7, "day": 10}  # the length of each at the start of an ISO date
RESULT = (-1, 0)  # among the marks on a trace's evidence, the key of that on its result as a whole


class Step(NamedTuple):
    predicate: NamedNode
    forward: bool  # from subject to object

    @property
    def back(self) -> "Step":
        return Step(self.predicate, not self.forward)

    @property
    def order(self) -> tuple[str, bool]:
        return self.predicate.value, not self.forward

    def triple(self, near: Node, far: Node) -> Triple:
        subject, value = (near, far) if self.forward else (far, near)
        assert isinstance(subject, NamedNode)
        return Triple(subject, self.predicate, value)


class Thing(NamedTuple):
    """A variable. The things of a plan form a tree: the first is its root, and each follows its parent."""

    parent: int | None = None
    step: Step | None = None  # from the parent
    kind: NamedNode | None = None  # a class that it is a member of
    presence: str = REQUIRED  # of it, together with all that hangs on it


@dataclass(frozen=True)
class Column:
    thing: int
    aggregate: str | None = None


class Condition(NamedTuple):
    """`operand` is terms, another column, or a plan whose one value is compared with."""

    column: Column
    operator: str
    operand: "tuple[Node, ...] | Column | Plan"


@dataclass(frozen=True)
class Plan:
    """With no columns, it asks whether anything matches."""

    things: tuple[Thing, ...]
    conditions: tuple[tuple[Condition, ...], ...] = ()  # all must hold; of each, any one alternative
    columns: tuple[Column, ...] = ()
    per: tuple[int, ...] = ()  # things that part the groups, beside the columns that are no aggregates
    order: Column | None = None
    descending: bool = False
    top: int | None = None  # only the first so many in that order, and any that tie with the last of them
    periods: tuple[tuple[int, str], ...] = ()  # dates that are shown and grouped as their year, month or day

    def all_columns(self) -> Iterator[Column]:
        """Shown, ordered by or tested."""
        yield from self.columns
        if self.order:
            yield self.order
        for condition in self.all_conditions():
            yield condition.column
            if isinstance(condition.operand, Column):
                yield condition.operand

    def all_conditions(self) -> Iterator[Condition]:
        return (condition for alternatives in self.conditions for condition in alternatives)

    @property
    def counts_groups(self) -> bool:
        """Whether it asks how many groups pass a test: "how many teams run over two sites"."""
        is_tested = any(each.column.aggregate for each in self.all_conditions())
        is_counted = len(self.per) == 1 and self.columns == (Column(self.per[0], COUNT),)
        return is_tested and is_counted and not self.order

    def lineage(self, thing: int) -> list[int]:
        """The thing, its parent, and so on to the root."""
        found = [thing]
        while (parent := self.things[found[-1]].parent) is not None:
            found.append(parent)
        return found

    def is_required(self, thing: int) -> bool:
        """Whether every match has it."""
        return all(self.things[each].presence == REQUIRED for each in self.lineage(thing))

    def ruled_out_by(self, thing: int) -> int | None:
        """The nearest absent thing that it is, or hangs on."""
        return next((each for each in self.lineage(thing) if self.things[each].presence == ABSENT), None)

    def to_json(self) -> str:
        return json.dumps(_plain(self), ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> "Plan":
        return _plan(json.loads(text))


class Cell(NamedTuple):
    text: str  # a node's label, or a literal's plain value
    node: str | None = None  # its IRI


@dataclass(frozen=True)
class ResultTable:
    columns: tuple[str, ...]
    rows: tuple[tuple[Cell | None, ...], ...]

    def identities(self) -> frozenset[tuple[str | None, ...]]:
        """Its rows, with nodes by their IRIs: equal for two results that differ only in labels or order."""
        return frozenset(tuple(cell and (cell.node or cell.text) for cell in row) for row in self.rows)

    def to_json(self) -> dict[str, Any]:
        return {
            "columns": list(self.columns),
            "rows": [[cell and cell.text for cell in row] for row in self.rows],
            "nodes": [[cell and cell.node for cell in row] for row in self.rows],
        }

    @classmethod
    def from_json(cls, table: dict[str, Any]) -> "ResultTable":
        rows = (
            tuple(None if text is None else Cell(text, node) for text, node in zip(*row, strict=True))
            for row in zip(table["rows"], table["nodes"], strict=True)
        )
        return cls(tuple(table["columns"]), tuple(rows))


@dataclass(frozen=True)
class Computation:
    """A query that was run, and its result. `forget` leaves None, or a mark, for what it erased."""

    reading: str  # the plan in plain words
    query: str
    table: ResultTable | None
    versions: tuple[NamedNode, ...]  # of all graphs that it read, whether or not they gave a witness
    plan: str | None = None  # as JSON; None for a query that is no plan, such as all the facts of one node


def _plain(value: Any) -> Any:
    if isinstance(value, Plan):
        return {name: _plain(part) for name, part in vars(value).items()}
    if isinstance(value, Column):
        return vars(value)
    if isinstance(value, tuple):
        return [_plain(part) for part in value]
    return str(value) if isinstance(value, NamedNode | Literal) else value


def _plan(plain: dict[str, Any]) -> Plan:
    def operand(given: Any) -> "tuple[Node, ...] | Column | Plan":
        if isinstance(given, list):
            return tuple(map(_term, given))
        return _plan(given) if "things" in given else Column(**given)

    return Plan(
        tuple(
            Thing(parent, step and Step(_term(step[0]), step[1]), kind and _term(kind), presence)
            for parent, step, kind, presence in plain["things"]
        ),
        tuple(
            tuple(Condition(Column(**column), operator, operand(given)) for column, operator, given in each)
            for each in plain["conditions"]
        ),
        tuple(Column(**column) for column in plain["columns"]),
        tuple(plain["per"]),
        plain["order"] and Column(**plain["order"]),
        plain["descending"],
        plain["top"],
        tuple(map(tuple, plain.get("periods", ()))),
    )


def _term(text: str) -> Any:
    return next(pyoxigraph.parse(f"<urn:s> <urn:p> {text} .", RdfFormat.N_TRIPLES)).object
