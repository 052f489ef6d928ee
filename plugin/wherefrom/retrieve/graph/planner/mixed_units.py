"""Numbers whose currency or unit is another property of the same thing, and is not the same for all."""

from collections.abc import Iterator
from dataclasses import replace

from wherefrom.index.graph.summary import NUMBER, Role
from wherefrom.index.graph.terms import node_of
from wherefrom.language.words import tokens
from wherefrom.model.plan import (
    AVERAGE,
    COMPARISONS,
    COUNT,
    OPTIONAL,
    SUM,
    Column,
    Condition,
    Plan,
    Step,
    Thing,
)
from wherefrom.retrieve.graph.checking import fault, profile_of
from wherefrom.retrieve.graph.planner.predicate_match import Lexicon
from wherefrom.retrieve.graph.planner.words import CURRENCIES, ENGLISH_WORDS, UNITS
from wherefrom.retrieve.graph.running import Run
from wherefrom.retrieve.graph.view import View

_QUANTITY = ENGLISH_WORDS["stand_ins"]["quantity"].split()
_MOST_NAMED = 4


def in_one_unit(run: Run, lexicon: Lexicon, view: View, most_rows: int) -> tuple[Run, str | None]:
    """A total or an average is parted by the unit. What would rank numbers of several units has a doubt."""
    plan = run.plan
    for number, owner, step in _unit_steps(plan, lexicon):
        things = plan.things
        said = (place for place, each in enumerate(things) if (each.parent, each.step) == (owner, step))
        if (unit := next(said, len(things))) == len(things):
            things += (Thing(owner, step, None, OPTIONAL),)
        left_out = {
            each for each in plan.all_conditions() if each.column.aggregate or each.column.thing == number
        }
        tests = tuple(each for each in plan.conditions if left_out.isdisjoint(each))
        listing = Plan(things, tests, (Column(unit),))
        if Column(unit) in plan.columns or fault(listing, lexicon.schema):
            continue
        units = [cell for (cell,) in Run(listing, view, _MOST_NAMED).rows if cell]
        if len(units) < 2:
            continue
        *plain, last = plan.columns or [Column(unit)]
        parted = replace(plan, things=things, columns=(*plain, Column(unit), last))
        is_a_total = last.aggregate in (SUM, AVERAGE) and not (plan.order or any(map(_compares, left_out)))
        if is_a_total and not fault(parted, lexicon.schema):
            return Run(parted, view, most_rows), None
        view.look_at(units)
        return run, f"the closest query compares amounts in {', '.join(map(view.label, units))}; ask of one"
    return run, None


def _compares(test: Condition) -> bool:
    """Nothing is nothing in every unit."""
    is_zero = isinstance(test.operand, tuple) and all(each.value == "0" for each in test.operand)
    return bool(test.column.aggregate) or (test.operator in COMPARISONS and not is_zero)


def _unit_steps(plan: Plan, lexicon: Lexicon) -> Iterator[tuple[int, int, Step]]:
    """Each number that is added or compared, its owner, and the step from there to its unit."""
    schema = lexicon.schema
    compared = [plan.order, *(each.column for each in plan.all_conditions() if _compares(each))]
    used = (each for each in plan.all_columns() if each.aggregate != COUNT)
    for thing in dict.fromkeys(each.thing for each in used if each.aggregate or each in compared):
        own = plan.things[thing]
        if own.step and own.parent is not None and profile_of(plan, thing, schema).look == NUMBER:
            number = schema.role(own.step)
            beside = [each for each in schema.beside(number) if each >= 0 and each % 2 == 0]
            is_alone = len(schema.properties(number, NUMBER)) == 1
            units = (each for each in beside if _is_unit_of(each, number, lexicon, is_alone=is_alone))
            yield from ((thing, own.parent, schema.step(each)) for each in units)


def _is_unit_of(role: Role, number: Role, lexicon: Lexicon, *, is_alone: bool) -> bool:
    """Of a row's several numbers, a unit is that of its quantity, and a currency that of the others."""
    profile, words = lexicon.schema.profile(role + 1), lexicon.term(number).label.split()
    if len(profile.examples) < 2 or profile.scale or not UNITS.isdisjoint(words):
        return False
    values = {token for key in profile.examples for token in tokens(node_of(key).value)[-1:]}
    is_quantity = lexicon.nearness(_QUANTITY, number) == 1
    if "currency" in lexicon.term(role).label.split() or values <= CURRENCIES:
        return not is_quantity
    is_so_called = lexicon.term(role).label in ENGLISH_WORDS["unit_labels"]
    return (values <= UNITS or is_so_called) and (is_alone or is_quantity)
