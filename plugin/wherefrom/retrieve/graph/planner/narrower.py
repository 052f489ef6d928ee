"""What is filed under a SKOS concept is also about every concept above that."""

from dataclasses import replace

from pyoxigraph import NamedNode

from wherefrom.model.plan import AMONG, NOT_AMONG, Column, Condition, Node, Plan, Step, Thing
from wherefrom.retrieve.graph.crossing_sources import StoppedError
from wherefrom.retrieve.graph.running import Run
from wherefrom.retrieve.graph.view import View
from wherefrom.vocab import SKOS

_DOWN = Step(SKOS.broader, False)
_MOST = 200  # concepts


def with_narrower(plan: Plan, view: View) -> Plan:
    """Each named concept that the plan only files things under comes with all those below it."""
    if SKOS.broader not in view.index.predicates:
        return plan

    def widened(test: Condition) -> Condition:
        is_named = test.operator in (AMONG, NOT_AMONG) and _is_a_heading(plan, test.column.thing)
        if is_named and isinstance(test.operand, tuple):
            return test._replace(operand=_and_below(test.operand, view))
        return test

    return replace(plan, conditions=tuple(tuple(map(widened, each)) for each in plan.conditions))


def _is_a_heading(plan: Plan, number: int) -> bool:
    """Whether it is not shown, and all its steps are edges that point to it from outside the scheme."""
    own = plan.things[number].step
    steps = [each.step for each in plan.things if each.parent == number] + ([own.back] if own else [])
    return (
        bool(steps)
        and all(each and not (each.forward or each.predicate.value.startswith(SKOS.base)) for each in steps)
        and all(each.thing != number for each in plan.columns)
    )


def _and_below(named: tuple[Node, ...], view: View) -> tuple[Node, ...]:
    schema, found, new = view.index.schema, dict.fromkeys(named), named
    view.look_at(each for each in named if isinstance(each, NamedNode))
    outlines = (view.outlines[each] for each in named if isinstance(each, NamedNode))
    if not any(schema.role(_DOWN) in schema.roles_of(each.steps, ()) for each in outlines):
        return named
    while new:
        below = Plan((Thing(), Thing(0, _DOWN)), ((Condition(Column(0), AMONG, new),),), (Column(1),))
        new = tuple(cell for (cell,) in Run(below, view, _MOST).rows if cell and cell not in found)
        found |= dict.fromkeys(new)
        if len(found) > _MOST:
            raise StoppedError(f"it would take in over {_MOST} narrower concepts; name one of those")
    return tuple(found)
