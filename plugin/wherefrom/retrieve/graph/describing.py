"""A plan in plain words, and the headings of its columns."""

import re
from collections.abc import Callable

from wherefrom.index.graph.summary import DATE, YEAR
from wherefrom.language.english import PREPOSITIONS
from wherefrom.language.tables import CAMEL_HUMP
from wherefrom.model.plan import (
    ABSENT,
    AMONG,
    AVERAGE,
    COUNT,
    MAXIMUM,
    MINIMUM,
    NOT_AMONG,
    OPTIONAL,
    SUM,
    Column,
    Condition,
    Node,
    Plan,
    Step,
)
from wherefrom.retrieve.graph.checking import profile_of, roles_of
from wherefrom.retrieve.graph.view import View

_AGGREGATES = {COUNT: "number of", SUM: "total", AVERAGE: "average", MINIMUM: "lowest", MAXIMUM: "highest"}
_OPERATORS = {
    "=": "is",
    "!=": "is not",
    "<": "is under",
    "<=": "is at most",
    ">": "is over",
    ">=": "is at least",
}
_OF_DATES = {"<": "is before", "<=": "is not after", ">": "is after", ">=": "is not before"}
_MOST_NAMES = 4
ONE_OF = "one of the "
_NUMBER = re.compile(r"-?\d[\d.-]*")


class PlanWords:
    """The view must have looked at the nodes that the plan names. `call` gives a name in place of a label."""

    def __init__(self, plan: Plan, view: View, call: Callable[[Node], str] | None = None) -> None:
        self._plan, self._view, self._call = plan, view, call or view.label
        plain = [each.thing for each in plan.columns if not each.aggregate]
        first = next(iter((*plan.per, *plain, *(each.thing for each in plan.columns))), 0)
        self._main = first if not self._is_value(first) else self._owner(first)
        if self._is_value(first) and len(plan.columns) == 1 and plan.columns[0].aggregate == COUNT:
            self._main = self._owner(first)

    def headings(self) -> tuple[str, ...]:
        """Of two that would be the same, the later is told by the step that leads to it."""
        found: list[str] = []
        for column in self._plan.columns:
            heading, edges = self._heading(column), self._edges(column.thing)
            if heading in found and edges and not column.aggregate:
                step, label = edges[0][0], self._label(edges[0][0])
                heading = (
                    f"{heading} ({label} it)" if step.forward and _is_verb(label) else f"{heading} ({label})"
                )
            found.append(heading)
        return tuple(found) or ("answer",)

    def reading(self) -> str:
        plan, subject = self._plan, self._phrase(self._main, None)
        if not plan.columns:
            text = (
                f"whether the graph has {subject}"
                if self._names(self._main)
                else f"whether there is {_a(subject)}"
            )
        elif plan.columns == (Column(self._main),):
            text = subject if self._names(self._main) else f"each {subject}"
        elif plan.columns == (Column(self._main, COUNT),):
            text = f"a count of every {subject}"
        else:
            owner = subject if self._names(self._main) else f"each {subject}"
            text = f"the {_listed([*self.headings()], 'and')} of {owner}"
        plain = [each for each in plan.columns if not each.aggregate]
        if (
            any(each.aggregate for each in plan.all_columns())
            and (plain or plan.per)
            and not plan.counts_groups
        ):
            keys = plan.per or [each.thing for each in plain]
            text += f", grouped by {_listed([*map(self._noun, keys)], 'and')}"
            counted = (each.thing for each in plan.columns if each.aggregate == COUNT)
            text += " where there are any" * (not plan.top and any(map(plan.is_required, counted)))
        for alternatives in plan.conditions:
            if len(alternatives) > 1 or alternatives[0].column.aggregate:
                text += ", where " + " or ".join(
                    f"the {self._heading(each.column)} {self._test(each)}" for each in alternatives
                )
        return text + self._order()

    def _order(self) -> str:
        plan = self._plan
        if plan.order is None:
            return ""
        key = self._heading(plan.order)
        if not plan.top:
            return f", in {'descending' if plan.descending else 'ascending'} order of {key}"
        dated = plan.order.aggregate != COUNT and self._is_date(plan.order.thing)
        end = (("lowest", "highest"), ("earliest", "latest"))[dated][plan.descending]
        among = " among those that have any" * (plan.order.aggregate == COUNT and not plan.descending)
        return f", keeping {'only that' if plan.top == 1 else f'the {plan.top}'} with the {end} {key}{among}"

    def _heading(self, column: Column) -> str:
        noun = self._noun(column.thing)
        if self._is_value(column.thing) and (owner := self._owner(column.thing)) != self._main:
            own = self._noun(owner)
            noun = noun if own == "thing" or own in noun else f"{own} {noun}"
        if column.aggregate == COUNT:
            return f"{noun} count"
        return f"{_AGGREGATES[column.aggregate]} {noun}" if column.aggregate else noun

    def _noun(self, thing: int) -> str:
        labels = (self._label(step) for step, _ in self._edges(thing) if not step.forward)
        nouns = [each for each in labels if self._is_value(thing) or not _is_verb(each)]
        noun = nouns[0] if nouns and not self._plan.things[thing].kind else self._class(thing)
        return f"{period} of {noun}" if (period := dict(self._plan.periods).get(thing)) else noun

    def _class(self, thing: int) -> str:
        """The one that the plan gives it or, failing that, the narrowest that all such things are of."""
        schema, kind = self._view.index.schema, self._plan.things[thing].kind
        shared = [
            each
            for role in roles_of(self._plan, thing, schema)
            for each in schema.beside(role)
            if each < 0 and schema.share(role, each) == 1
        ]
        kind = kind or (schema.term(min(shared, key=schema.nodes)) if shared else None)
        return CAMEL_HUMP.sub(" ", self._call(kind)).lower() if kind else "thing"

    def _phrase(self, thing: int, came_from: int | None) -> str:
        """The thing, and all that is asked of it but by way of `came_from`."""
        kind = self._plan.things[thing].kind
        head = self._names(thing) or self._class(thing)
        clauses = [f"that {self._test(each)}" for each in self._tests(thing) if not self._is_name(each)]
        clauses += filter(
            None, (self._clause(thing, step, far) for step, far in self._edges(thing) if far != came_from)
        )
        if (
            not self._names(thing)
            and len(clauses) == 1
            and clauses[0].startswith("that is the ")
            and (not kind or clauses[0].startswith(f"that is the {head} of "))
            and not re.search(" of (no|none) ", clauses[0])
        ):
            return clauses[0].removeprefix("that is the ")
        if not self._names(thing) and _ends_in_s(head):  # as the name of a table does
            head = ONE_OF + head
        return f"{head} {' and '.join(clauses)}".strip()

    def _clause(self, thing: int, step: Step, far: int) -> str | None:
        label, plan = self._label(step), self._plan
        presence = plan.things[far].presence if plan.things[far].parent == thing else None
        if self._is_value(far) and len(self._edges(far)) == 1:
            tests = " and ".join(map(self._test, self._tests(far)))
            if presence == ABSENT:
                return f"that has no {label}" + f" that {tests}" * (tests not in ("", "is not 0"))
            is_used = any(each.thing == far for each in plan.all_columns())
            return f"whose {label} {tests}" if tests else None if is_used else f"that has {_a(label)}"
        other = self._phrase(far, thing)
        if other in ("thing", label) and step.forward and not _is_verb(label):
            return f"that has no {label}" if presence == ABSENT else f"that has {_a(label)}"
        other = other if self._names(far) else _no(other) if presence == ABSENT else _a(other)
        other = f"({other})" if " and " in other and len(self._edges(far)) > 2 else other
        lacks = "not " * (presence == ABSENT and bool(self._names(far)))
        if not _is_verb(label):
            clause = (
                f"whose {label} is {lacks}{other}"
                if step.forward
                else f"that is {lacks}the {label} of {other}"
            )
        else:
            verb = label if label.split()[0].endswith("s") else f"is {label}"
            clause = f"that {verb} {other}" if step.forward else f"that {other} {verb}"
            clause = f"for which it is not so {clause}" if lacks else clause
        return clause + ", if any" * (presence == OPTIONAL and not plan.things[far].kind)

    def _test(self, condition: Condition) -> str:
        column, operator, operand = condition
        dated = not column.aggregate and self._is_date(column.thing)
        words = (_OPERATORS | (_OF_DATES if dated else {})).get(operator, operator)
        if isinstance(operand, Plan):
            return f"{words} ({PlanWords(operand, self._view, self._call).reading()})"
        if isinstance(operand, Column):
            return f"{words} {self._names(operand.thing) or f'its {self._heading(operand)}'}"
        return f"{words} {self._terms(operand, 'nor' if operator == NOT_AMONG else 'or')}"

    def _names(self, thing: int) -> str:
        operands = (each.operand for each in self._tests(thing) if self._is_name(each))
        return next((self._terms(each, "or") for each in operands if isinstance(each, tuple)), "")

    def _terms(self, nodes: tuple[Node, ...], joiner: str) -> str:
        labels = list(dict.fromkeys(map(self._call, nodes)))
        more = [f"{len(labels) - _MOST_NAMES} more"] * (len(labels) > _MOST_NAMES)
        quoted = [each if _NUMBER.fullmatch(each) else f"“{each}”" for each in labels[:_MOST_NAMES]]
        return _listed(quoted + more, joiner)

    def _is_name(self, condition: Condition) -> bool:
        return (
            condition.operator == AMONG
            and isinstance(condition.operand, tuple)
            and not self._is_value(condition.column.thing)
        )

    def _tests(self, thing: int) -> list[Condition]:
        return [
            first for first, *others in self._plan.conditions if not others and first.column == Column(thing)
        ]

    def _edges(self, thing: int) -> list[tuple[Step, int]]:
        things, own = self._plan.things, self._plan.things[thing]
        found = [(own.step.back, own.parent)] if own.step and own.parent is not None else []
        return found + [
            (each.step, number) for number, each in enumerate(things) if each.parent == thing and each.step
        ]

    def _owner(self, value: int) -> int:
        owners = (other for step, other in self._edges(value) if not step.forward)
        return min(owners, key=lambda each: self._plan.ruled_out_by(each) is not None, default=value)

    def _is_value(self, thing: int) -> bool:
        return profile_of(self._plan, thing, self._view.index.schema).literal

    def _is_date(self, thing: int) -> bool:
        return profile_of(self._plan, thing, self._view.index.schema).look in (DATE, YEAR)

    def _label(self, step: Step) -> str:
        label = self._call(step.predicate)
        first, _, rest = label.partition(" ")
        return rest if first in ("has", "is") and rest else label


def _is_verb(label: str) -> bool:
    words = label.lower().split() or [""]
    return words[-1] in PREPOSITIONS or (len(words) == 1 and _ends_in_s(words[0]))


def _ends_in_s(text: str) -> bool:
    """As a plural does, or a verb."""
    return text.endswith("s") and not text.endswith(("ss", "us"))


def _a(phrase: str) -> str:
    return (
        phrase if phrase.startswith(ONE_OF) else f"{'an' if phrase[:1].lower() in 'aeiou' else 'a'} {phrase}"
    )


def _no(phrase: str) -> str:
    return f"n{phrase}" if phrase.startswith(ONE_OF) else f"no {phrase}"


def _listed(items: list[str], joiner: str) -> str:
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else items[0]
