"""Properties that are true or false, whether as booleans or as a table's "Yes" and "No"."""

import re
from dataclasses import replace

from pyoxigraph import Literal

from wherefrom.index.graph.schema import GraphSchema
from wherefrom.index.graph.summary import BOOLEAN, NUMBER, NUMERIC, Profile
from wherefrom.index.graph.terms import node_of
from wherefrom.model.plan import ABSENT, AMONG, NOT_AMONG, REQUIRED, Condition, Node, Plan
from wherefrom.retrieve.graph.checking import profile_of

_ZERO = re.compile(r'"0+(?:\.0+)?"')
_TRUE, _FALSE = (Literal(True),), (Literal(False),)
_TRUTHS = {
    "yes": True,
    "y": True,
    "true": True,
    "t": True,
    "no": False,
    "n": False,
    "false": False,
    "f": False,
}


def is_truth(profile: Profile) -> bool:
    """Both must occur in a text, since an "F" alone may be anything."""
    found = {
        _TRUTHS.get(node_of(key).value.lower()) for key in profile.examples[: len(_TRUTHS)] if profile.literal
    }
    return profile.look == BOOLEAN or found == {True, False}


def may_be_zero(profile: Profile, values: int) -> bool:
    """Of many values, a profile has only a few."""
    is_number = profile.look == NUMBER and profile.scale == NUMERIC
    return is_number and (len(profile.examples) < values or any(map(_ZERO.match, profile.examples)))


def spellings(profile: Profile, truth: bool) -> tuple[Node, ...]:
    if profile.look == BOOLEAN:
        return (Literal(truth),)
    return tuple(node for node in map(node_of, profile.examples) if _TRUTHS.get(node.value.lower()) == truth)


def with_missing_flags(plan: Plan, schema: GraphSchema) -> Plan:
    """A flag that is only ever true is false of whatever lacks it."""
    things, conditions = list(plan.things), list(plan.conditions)
    for place, ((column, *test), *others) in enumerate(plan.conditions):
        if others or test not in ([AMONG, _FALSE], [NOT_AMONG, _TRUE]):
            continue
        flag, values = things[column.thing], profile_of(plan, column.thing, schema).examples
        if flag.presence == REQUIRED and tuple(map(node_of, values)) == _TRUE:
            things[column.thing] = flag._replace(presence=ABSENT)
            conditions[place] = (Condition(column, AMONG, _TRUE),)
    return replace(plan, things=tuple(things), conditions=tuple(conditions))
