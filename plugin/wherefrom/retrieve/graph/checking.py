"""Whether a plan means something in a graph."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace

from pyoxigraph import Literal

from wherefrom.index.graph.schema import GraphSchema
from wherefrom.index.graph.summary import DIGITS, ISO, NUMERIC, Profile, Role
from wherefrom.model.plan import (
    AMONG,
    AVERAGE,
    COUNT,
    NOT_AMONG,
    OPTIONAL,
    REQUIRED,
    SUM,
    TEXT_TESTS,
    Column,
    Condition,
    Plan,
)
from wherefrom.vocab import XSD

_ISO_DATE = re.compile(r"\d{4}(?:-\d\d){0,2}(?:[T ][\d:]+)?")
_NUMBERS = (XSD.integer, XSD.decimal)


def roles_of(plan: Plan, thing: int, schema: GraphSchema) -> list[Role]:
    own = plan.things[thing]
    terms = [
        own.kind,
        own.step and own.step.back,
        *(each.step for each in plan.things if each.parent == thing),
    ]
    return [schema.role(term) for term in terms if term]


def profile_of(plan: Plan, thing: int, schema: GraphSchema) -> Profile:
    profiles = (schema.profile(role) for role in roles_of(plan, thing, schema) if role >= 0 and role % 2)
    return next(profiles, Profile())


def anchors(plan: Plan) -> dict[int, Condition]:
    """The things that must be there, and are given by their terms."""
    return {
        first.column.thing: first
        for first, *others in plan.conditions
        if not others
        and first.operator == AMONG
        and isinstance(first.operand, tuple)
        and plan.is_required(first.column.thing)
    }


def fault(plan: Plan, schema: GraphSchema) -> str | None:
    """Why it cannot be run, or would mislead. Its predicates and classes must be the graph's."""
    return next(_faults(plan, schema), None)


def relaxed(plan: Plan, optional: Container[int], schema: GraphSchema) -> Plan:
    """With these things no longer required, unless the plan would then be at fault."""
    things = tuple(
        thing._replace(presence=OPTIONAL) if number in optional and thing.presence == REQUIRED else thing
        for number, thing in enumerate(plan.things)
    )
    changed = replace(plan, things=things)
    return plan if changed == plan or fault(changed, schema) else changed


def _faults(plan: Plan, schema: GraphSchema) -> Iterator[str]:
    things, columns = plan.things, list(plan.all_columns())
    bound = any(each.parent == 0 and each.presence == REQUIRED for each in things)
    if not (things[0].kind or bound or 0 in anchors(plan)):
        yield "the first thing needs a class, a name or a required step"
    shown = [*plan.columns, *filter(None, [plan.order]), *(each for each in columns if each.aggregate)]
    if any(plan.ruled_out_by(thing) is not None for thing in (*(each.thing for each in shown), *plan.per)):
        yield "an absent thing cannot be shown, counted or ordered by"
    if len(set(plan.columns)) < len(plan.columns):
        yield "a column is given twice"
    if plan.top and not plan.order:
        yield "the first rows of no order mean nothing"
    if plan.top and plan.order and plan.order.aggregate != COUNT and not plan.is_required(plan.order.thing):
        yield "the first rows cannot be chosen by a value that is optional"
    plain = [each.thing for each in plan.columns if not each.aggregate]
    aggregated = {each.thing for each in columns if each.aggregate}
    tests_groups = any(each.column.aggregate for each in plan.all_conditions())
    if aggregated and not (plain or plan.per) and (plan.order or tests_groups):
        yield "there are no groups to order or to test"
    within = columns[1:] if plan.counts_groups else columns
    if any(each.aggregate == COUNT and each.thing in (*plain, *plan.per) for each in within):
        yield "a thing is counted for each of itself"
    for column in columns:
        scale = profile_of(plan, column.thing, schema).scale
        if column.aggregate in (SUM, AVERAGE):
            if scale not in (NUMERIC, DIGITS):
                yield "only numbers can be added"
            if any(_multiplies(plan, column.thing, other, schema) for other in aggregated - {column.thing}):
                yield "a sum cannot stand beside an aggregate of other rows, which would repeat its values"
        elif (
            column.aggregate != COUNT
            and not scale
            and (column.aggregate or (plan.top and column == plan.order))
        ):
            yield "only numbers and ISO dates have a least and a most"
    for alternatives in plan.conditions:
        if len({bool(each.column.aggregate) for each in alternatives}) > 1:
            yield "a test of groups and a test of things cannot be alternatives"
        if len({plan.ruled_out_by(each.column.thing) for each in alternatives}) > 1:
            yield "alternatives must lie in the same absent part"
        for condition in alternatives:
            yield from _faults_of_condition(plan, condition, schema)


def _multiplies(plan: Plan, summed: int, other: int, schema: GraphSchema) -> bool:
    """Whether one owner of the summed value can have several of the other thing."""
    owner = plan.things[summed].parent
    if owner is None:
        return True
    up, down = plan.lineage(owner), plan.lineage(other)
    steps = [step.back for each in up if each not in down and (step := plan.things[each].step)]
    steps += (step for each in down if each not in up and (step := plan.things[each].step))
    return any(schema.fan_out(schema.role(step)) > 1 for step in steps)


def _faults_of_condition(plan: Plan, condition: Condition, schema: GraphSchema) -> Iterator[str]:
    column, operator, operand = condition
    by_term = operator in (AMONG, NOT_AMONG)
    if by_term and column.aggregate:
        yield "an aggregate is compared with =, <, > and the like"
    elif isinstance(operand, Plan):
        if column.aggregate or plan.ruled_out_by(column.thing) is not None or operator == NOT_AMONG:
            yield "a nested plan can only be compared with a thing that is there, and not by 'is not'"
        elif len(operand.columns) != 1:
            yield "a nested plan has one column"
        elif (
            not by_term
            and not _scale(plan, column, schema) == _scale(operand, operand.columns[0], schema) != ""
        ):
            yield "the nested plan gives another kind of value"
        yield from _faults(operand, schema)
    elif isinstance(operand, Column):
        if bool(column.aggregate) != bool(operand.aggregate):
            yield "an aggregate can only be compared with another"
        if not by_term and not _scale(plan, column, schema) == _scale(plan, operand, schema) != "":
            yield "the two values cannot be compared"
        absent = {plan.ruled_out_by(each.thing) for each in (column, operand)} - {None}
        if len(absent) > 1:
            yield "things of two absent parts cannot be compared"
    elif not operand:
        yield "a condition has no value"
    elif not by_term:
        value, scale = operand[0], _scale(plan, column, schema)
        if len(operand) > 1 or not isinstance(value, Literal):
            yield f"'{operator}' takes one plain value"
        elif operator in TEXT_TESTS or (not scale and operator in ("=", "!=")):
            if column.aggregate or not profile_of(plan, column.thing, schema).literal:
                yield f"'{operator}' with a text tests only a property that has plain values"
        elif not (
            value.datatype in _NUMBERS if scale == NUMERIC else scale and _ISO_DATE.fullmatch(value.value)
        ):
            yield f"these values cannot be compared with {value.value}"


def _scale(plan: Plan, column: Column, schema: GraphSchema) -> str:
    scale = NUMERIC if column.aggregate == COUNT else profile_of(plan, column.thing, schema).scale
    return ISO if scale == ISO else NUMERIC if scale else ""
