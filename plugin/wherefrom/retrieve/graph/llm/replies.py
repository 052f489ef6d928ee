"""Reads a model's JSON as a Plan, taking only what the graph has."""

from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from typing import Any, TypeVar

from pyoxigraph import Literal

from wherefrom.index.graph.indexing import name_tokens
from wherefrom.index.graph.summary import DIGITS, NUMERIC, Role
from wherefrom.language.words import stem
from wherefrom.model.plan import (
    AGGREGATES,
    AMONG,
    COMPARISONS,
    COUNT,
    NOT_AMONG,
    OPERATORS,
    PRESENCES,
    REQUIRED,
    Column,
    Condition,
    Node,
    Plan,
    Thing,
)
from wherefrom.retrieve.graph.checking import fault, profile_of, roles_of
from wherefrom.retrieve.graph.llm.excerpt import SchemaExcerpt
from wherefrom.retrieve.graph.view import View
from wherefrom.vocab import XSD

T = TypeVar("T")

_MOST_PARTS = 24  # things, conditions or columns
_MOST_NAMESAKES = 50


class PlanError(ValueError):
    """The message is sent back to the model."""


def plan_of(reply: Any, excerpt: SchemaExcerpt, view: View) -> Plan:
    plan = _PlanReader(reply, excerpt, view, may_nest=True).plan()
    if found := fault(plan, view.index.schema):
        raise PlanError(found)
    return plan


class _PlanReader:
    def __init__(self, reply: Any, excerpt: SchemaExcerpt, view: View, *, may_nest: bool) -> None:
        self._reply = _object(reply, "things", "conditions", "columns", "per", "order", "top")
        self._excerpt, self._view, self._schema, self._may_nest = excerpt, view, view.index.schema, may_nest
        self._ids: dict[str, int] = {}
        self._bare = Plan(tuple(map(self._thing, _list(self._reply, "things"))))
        if not self._bare.things:
            raise PlanError('"things" is empty')
        for name, number in self._ids.items():
            roles = roles_of(self._bare, number, self._schema)
            if clash := next(
                ((one, other) for one in roles for other in roles if not self._schema.fit(one, other)), None
            ):
                both = " and ".join(map(self._told, clash))
                raise PlanError(f'nothing in the graph is, as "{name}" would be, both {both}')

    def plan(self) -> Plan:
        reply, top = self._reply, self._reply.get("top")
        if top is not None and (type(top) is not int or not 0 < top <= 10_000):
            raise PlanError('"top" is a whole number from 1 to 10000')
        order = _object(reply["order"], "thing", "aggregate", "descending") if reply.get("order") else None
        return Plan(
            self._bare.things,
            tuple(map(self._alternatives, _list(reply, "conditions"))),
            tuple(self._column(_object(each, "thing", "aggregate")) for each in _list(reply, "columns")),
            tuple(_known(each, self._ids, "thing") for each in _list(reply, "per")),
            self._column(order) if order else None,
            bool(order and order.get("descending") is True),
            top,
        )

    def _thing(self, given: Any) -> Thing:
        given = _object(given, "id", "class", "from", "property", "reverse", "presence")
        name, is_first = given.get("id"), not self._ids
        if not isinstance(name, str) or name in self._ids:
            raise PlanError('each thing needs an "id" of its own')
        kind = self._schema.term(self._role(given["class"], "class")) if given.get("class") else None
        presence = _one_of(given.get("presence") or REQUIRED, PRESENCES)
        if is_first and (given.get("from") or given.get("property") or presence != REQUIRED):
            raise PlanError('the first thing is required, and has no "from" and no "property"')
        thing = Thing(kind=kind)
        if not is_first:
            step = self._schema.step(
                self._role(given.get("property"), "property") + (given.get("reverse") is True)
            )
            thing = Thing(_known(given.get("from"), self._ids, "earlier thing"), step, kind, presence)
        self._ids[name] = len(self._ids)
        return thing

    def _role(self, name: Any, sort: str) -> Role:
        return _known(
            name,
            {key: role for key, role in self._excerpt.roles.items() if (role < 0) == (sort == "class")},
            sort,
        )

    def _told(self, role: Role) -> str:
        name = next(
            key for key, own in self._excerpt.roles.items() if own == (role if role < 0 else role & ~1)
        )
        return f"a {name}" if role < 0 else f"a value of {name}" if role % 2 else f"something that has {name}"

    def _column(self, given: Mapping[str, Any]) -> Column:
        aggregate = given.get("aggregate")
        return Column(
            _known(given.get("thing"), self._ids, "thing"),
            _one_of(aggregate, AGGREGATES) if aggregate else None,
        )

    def _alternatives(self, given: Any) -> tuple[Condition, ...]:
        listed = _list(given, "any") if isinstance(given, dict) and given.keys() == {"any"} else [given]
        if not listed:
            raise PlanError('"any" is empty')
        return tuple(map(self._condition, listed))

    def _condition(self, given: Any) -> Condition:
        given = _object(given, "thing", "aggregate", "operator", "values", "other", "plan")
        column, operator = self._column(given), _one_of(given.get("operator"), OPERATORS)
        if given.get("plan") and self._may_nest:
            return Condition(
                column, operator, _PlanReader(given["plan"], self._excerpt, self._view, may_nest=False).plan()
            )
        if given.get("other"):
            return Condition(column, operator, Column(_known(given["other"], self._ids, "thing")))
        values = _list(given, "values")
        if not values or not all(isinstance(each, str | int | float) for each in values):
            raise PlanError(
                'a condition needs "values" that are texts or numbers, "other", or a "plan" with none in it'
            )
        if operator in ("=", "!=") and isinstance(values[0], bool):
            operator = AMONG if operator == "=" else NOT_AMONG
        if operator in (AMONG, NOT_AMONG):
            return Condition(
                column, operator, tuple(node for each in values for node in self._nodes(each, column))
            )
        scale = (
            NUMERIC if column.aggregate == COUNT else profile_of(self._bare, column.thing, self._schema).scale
        )
        is_number = operator in COMPARISONS and scale in (NUMERIC, DIGITS)
        texts = (
            self._view.label(self._excerpt.nodes[each]) if each in self._excerpt.nodes else str(each)
            for each in values
        )
        return Condition(
            column, operator, tuple(_number(each) if is_number else _literal(each) for each in texts)
        )

    def _nodes(self, value: str | float, column: Column) -> list[Node]:
        """Those of this name that the thing could be."""
        if isinstance(value, bool):
            return [Literal(value)]
        found: list[Node] = (
            [self._excerpt.nodes[value]] if isinstance(value, str) and value in self._excerpt.nodes else []
        )
        tokens = name_tokens(self._view.label(found[0]) if found else str(value))
        spelt = self._view.index.spelt([" ".join(map(stem, tokens))], _MOST_NAMESAKES)
        namesakes = list(dict.fromkeys(each.node for each in spelt if name_tokens(each.text) == tokens))
        self._view.look_at([*found, *namesakes])
        needed = roles_of(self._bare, column.thing, self._schema)

        def fits(node: Node) -> bool:
            own = self._schema.roles_of(self._view.outlines[node].steps, self._view.outlines[node].classes)
            return all(role in own or any(self._schema.fit(role, each) for each in own) for role in needed)

        if fitting := list(filter(fits, found)) or list(filter(fits, namesakes)):
            return fitting
        roles = " and ".join(map(self._told, needed)) or "anything"
        raise PlanError(f"the graph has nothing called {value!r} that is {roles}")


def _object(given: Any, *keys: str) -> dict[str, Any]:
    """A key that is not understood would be a part of the question that is dropped."""
    if not isinstance(given, dict):
        raise PlanError(f"an object with {', '.join(keys)} is needed, not {str(given)[:40]!r}")
    if unknown := sorted(key for key, value in given.items() if key not in keys and value is not None):
        raise PlanError(f"{unknown[0]!r} is not one of {', '.join(keys)}")
    return given


def _list(given: Mapping[str, Any], key: str) -> list[Any]:
    found = given.get(key) or []
    if not isinstance(found, list) or len(found) > _MOST_PARTS:
        raise PlanError(f'"{key}" is a list of at most {_MOST_PARTS}')
    return found


def _known(name: Any, known: Mapping[str, T], sort: str) -> T:
    if not isinstance(name, str) or name not in known:
        raise PlanError(f"there is no {sort} {name!r}")
    return known[name]


def _one_of(given: Any, allowed: tuple[str, ...]) -> str:
    return _known(given, {each: each for each in allowed}, f"choice among {', '.join(allowed)} called")


def _literal(text: str) -> Literal:
    try:
        return Literal(text)
    except ValueError:
        raise PlanError("a value is not valid Unicode") from None


def _number(text: str) -> Literal:
    try:
        number = Decimal(text)
    except InvalidOperation:
        raise PlanError(f"{text!r} is not a number") from None
    if not number.is_finite() or abs(number.adjusted()) > 17:
        raise PlanError(f"{text!r} is out of range")
    return Literal(int(number)) if number == int(number) else Literal(f"{number:f}", datatype=XSD.decimal)
