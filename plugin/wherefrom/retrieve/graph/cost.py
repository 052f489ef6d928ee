"""About how many matches a store must go through for a plan. A query cannot be cancelled once it runs."""

from wherefrom.model.plan import ABSENT, Column, Plan, Step
from wherefrom.retrieve.graph.checking import anchors, roles_of
from wherefrom.retrieve.graph.view import View


def cheapest_start(plan: Plan, view: View) -> tuple[float, int]:
    """The matches to expect, and the thing to start from. The view must have looked at the named nodes."""
    required = [thing for thing in range(len(plan.things)) if plan.is_required(thing)]
    cost, start = min((_from(thing, plan, view), thing) for thing in anchors(plan) or required)
    nested = (each.operand for each in plan.all_conditions() if isinstance(each.operand, Plan))
    return cost + sum(cheapest_start(each, view)[0] for each in nested), start


def _from(start: int, plan: Plan, view: View) -> float:
    schema, named = view.index.schema, anchors(plan).get(start)
    nodes = named.operand if named and isinstance(named.operand, tuple) else ()
    compared = {each.column.thing for each in plan.all_conditions() if isinstance(each.operand, Column)}

    def width(thing: int, step: Step) -> float:
        role = schema.role(step)
        if thing != start:
            return schema.spread(role)
        degrees = [view.outlines[node].steps.get(step, 0) for node in nodes if node in view.outlines]
        return sum(degrees) / len(degrees) if any(degrees) else schema.fan_out(role)

    def around(thing: int, came_from: int | None) -> tuple[float, float]:
        """The matches for one such node, and the work that is done once."""
        own, matches, once = plan.things[thing], 1.0, 0.0
        onward = [(number, each.step) for number, each in enumerate(plan.things) if each.parent == thing]
        onward += [(own.parent, own.step.back)] if own.parent is not None and own.step else []
        for other, step in onward:
            if other == came_from or step is None:
                continue
            further, more = around(other, thing)
            edges = schema.nodes(schema.role(step)) * schema.fan_out(schema.role(step))
            is_deep = any(each.parent == other for each in plan.things)
            if plan.things[other].presence != ABSENT or plan.things[other].parent != thing:
                matches *= max(width(thing, step), 1) * further
            elif is_deep and any(other in plan.lineage(each) for each in compared):
                matches *= edges * further  # NOT EXISTS, which reads them again for each row
            elif is_deep:
                more += edges * further
            once += more
        return matches, once

    matches, once = around(start, None)
    return (len(nodes) or min(map(schema.nodes, roles_of(plan, start, schema)), default=1)) * matches + once
