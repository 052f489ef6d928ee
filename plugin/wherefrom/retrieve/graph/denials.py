"""What a "no" rests on: what the graph has in place of what was asked."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from wherefrom.model.plan import Condition, Plan
from wherefrom.retrieve.graph.checking import anchors, fault, profile_of
from wherefrom.retrieve.graph.crossing_sources import StoppedError
from wherefrom.retrieve.graph.running import Run, Witness
from wherefrom.retrieve.graph.view import View

_MOST_SHOWN = 5  # matches; some of many would not show that none is the one asked about
_FEW_MATCHES = 500


class Denial(NamedTuple):
    run: Run  # that gave the witnesses
    witnesses: list[Witness]
    unknown: str | None = None  # the property that is tested, if what is named has no value for it


def is_no(run: Run) -> bool:
    return not run.plan.columns and [cell and cell.value for (cell,) in run.rows] == ["no"]


def denial(run: Run, view: View) -> Denial:
    """The fewest matches that the plan has with one test less, if it then still names something."""
    plan, schema = run.plan, view.index.schema
    found: list[Denial] = []
    unknown = None
    for tests in plan.conditions:
        looser = replace(plan, conditions=tuple(each for each in plan.conditions if each != tests))
        names_a_node = any(not profile_of(looser, thing, schema).literal for thing in anchors(looser))
        if not (names_a_node and plan.is_required(tests[0].column.thing)) or fault(looser, schema):
            continue
        with suppress(StoppedError):  # too many to show
            other = Run(looser, view, 1, _FEW_MATCHES)
            if not is_no(other):
                found.append(Denial(other, other.witnesses()))
            elif len(plan.conditions) == 2:
                unknown = _tested_property(plan, tests[0], view)
    few = (each for each in found if len(each.witnesses) <= _MOST_SHOWN)
    return min(few, key=lambda each: len(each.witnesses), default=Denial(run, [], unknown))


def _tested_property(plan: Plan, test: Condition, view: View) -> str | None:
    """Not a flag that has only one value, since a graph leaves that out to say no."""
    thing = test.column.thing
    profile = profile_of(plan, thing, view.index.schema)
    steps = [plan.things[thing].step, *(each.step for each in plan.things if each.parent == thing)]
    step = next(filter(None, steps), None)
    return view.label(step.predicate) if step and profile.literal and len(profile.examples) > 1 else None
