"""Builds quads from Python values, and reads them back."""

from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad, Triple

from wherefrom.vocab import XSD

Value = NamedNode | Literal | Triple | str | int | float | datetime


def now() -> datetime:
    return datetime.now(UTC)


def term(value: Value) -> NamedNode | Literal | Triple:
    """Numbers and times are written in canonical form, which is how a store gives them back."""
    if isinstance(value, str | int):
        return Literal(value)
    if isinstance(value, float):
        return Literal(_trimmed(f"{round(value, 4) + 0.0:.4f}"), datatype=XSD.decimal)
    if isinstance(value, datetime):
        moment = value.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="microseconds")
        return Literal(_trimmed(moment) + "Z", datatype=XSD.dateTime)
    return value


def _trimmed(number: str) -> str:
    return number.rstrip("0").removesuffix(".")


def describe(
    graph: NamedNode, subject: NamedNode, *properties: tuple[NamedNode, Value | list[Any] | None]
) -> list[Quad]:
    """A value of None writes nothing, and a list writes one quad for each item."""
    return [
        Quad(subject, predicate, term(value), graph)
        for predicate, given in properties
        if given is not None
        for value in (given if isinstance(given, list) else (given,))
    ]


def text(found: Any) -> str | None:
    return None if found is None else str(found.value)


def number(found: Any) -> int | None:
    return None if found is None else int(found.value)


def moment(found: Any) -> datetime | None:
    return None if found is None else datetime.fromisoformat(found.value).astimezone(UTC)


class Description:
    """Some quads, looked up by subject and predicate."""

    def __init__(self, quads: Iterable[Iterable[Any]]) -> None:
        self.nodes: dict[Any, dict[Any, dict[Any, None]]] = {}  # the values as a set in order
        for subject, predicate, value, _ in quads:
            self.nodes.setdefault(subject, {}).setdefault(predicate, {})[value] = None

    def about(self, subject: object) -> Mapping[Any, Collection[Any]]:
        return self.nodes.get(subject) or {}

    def all(self, subject: NamedNode, predicate: NamedNode) -> list[Any]:
        return sorted(self.about(subject).get(predicate, ()), key=str)

    def one(self, subject: NamedNode, predicate: NamedNode) -> Any:
        return next(iter(self.about(subject).get(predicate, ())), None)

    def text(self, subject: NamedNode, predicate: NamedNode) -> str | None:
        return text(self.one(subject, predicate))

    def number(self, subject: NamedNode, predicate: NamedNode) -> int | None:
        return number(self.one(subject, predicate))

    def ordered(self, subject: NamedNode, predicate: NamedNode, by: NamedNode) -> list[Any]:
        return sorted(self.all(subject, predicate), key=lambda node: self.number(node, by) or 0)
