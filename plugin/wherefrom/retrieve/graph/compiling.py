"""Turns a Plan into the parts that sparql/graph/plan-parts.rq writes out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from markupsafe import Markup
from pyoxigraph import Literal, NamedNode, Variable

from wherefrom.index.graph.schema import GraphSchema
from wherefrom.index.graph.summary import DIGITS, ISO, NUMERIC
from wherefrom.model.plan import (
    ABSENT,
    AMONG,
    AVERAGE,
    COUNT,
    NOT_AMONG,
    PERIODS,
    REQUIRED,
    SUM,
    TEXT_TESTS,
    Column,
    Condition,
    Node,
    Plan,
)
from wherefrom.retrieve.graph.checking import profile_of
from wherefrom.retrieve.graph.patterns import Alternatives, Pattern, Patterns, TriplePattern, ValuesPattern
from wherefrom.retrieve.graph.source import Engine, spellings
from wherefrom.store.templates import syntax, tag_spellings
from wherefrom.vocab import XSD


@dataclass(frozen=True)
class Expression:
    variable: Variable
    name: Variable  # of the variable that holds its value
    form: str = "term"  # or "cast" to a number, "text", "lower" case, or a "prefix" of `length`
    length: int = 0
    aggregate: str | None = None
    is_optional: bool = False


@dataclass(frozen=True)
class Test:
    left: Expression
    operator: str
    right: Expression | None = None
    terms: Sequence[object] = ()


@dataclass
class Group:
    """A group graph pattern."""

    parts: list[Pattern] = field(default_factory=list)
    optional: list["Group"] = field(default_factory=list)
    absent: list["Group"] = field(default_factory=list)
    cuts: list[Expression] = field(default_factory=list)  # of dates, to their periods
    numbers: list[Expression] = field(default_factory=list)  # that must not be "n/a" or the like
    filters: list[list[Test]] = field(default_factory=list)
    looks_outside: bool = False  # a filter in it reads a variable that it does not bind

    @property
    def is_joined(self) -> bool:
        return _has_a_join(self.parts) and not self.looks_outside


class Compiled:
    """The plan must have passed `checking.fault`. `label` gives the words that variables are named after.
    Of several things that are named, the store is to look up `start`, and only test the others."""

    def __init__(
        self,
        plan: Plan,
        schema: GraphSchema,
        engine: Engine,
        label: Callable[[NamedNode], str],
        start: int | None = None,
        patterns: Patterns | None = None,
    ) -> None:
        self.plan, self._schema, self._engine, self._label = plan, schema, engine, label
        self._start = start
        self._patterns = patterns = patterns or Patterns(schema)
        self._expressions: dict[tuple[Column, str], Expression] = {}
        self.variables = [patterns.variable(self._name(number)) for number in range(len(plan.things))]
        self._matched = list(self.variables)  # which differs for a date that is shown as its period
        self.block = Group()
        for thing, period in plan.periods:
            self.variables[thing] = name = patterns.variable(period)
            self.block.cuts.append(Expression(self._matched[thing], name, "prefix", PERIODS[period]))
        self._blocks: list[Group] = []  # of each thing
        self.witnessed: list[TriplePattern] = []
        self._add_things()

        self.nested: list[tuple[Compiled, Variable]] = []
        self.late: list[list[Test]] = []  # those that compare with a nested plan
        self.having: list[list[Test]] = []
        for alternatives in plan.conditions:
            self._add_condition(alternatives)

        self.columns = [
            self._ordered(each) if each.aggregate else self._term(each.thing) for each in plan.columns
        ]
        self.key = self._ordered(plan.order) if plan.order else None
        self.descending, self.top = plan.descending, plan.top
        self.last = patterns.variable("last")
        aggregates = [each for each in plan.all_columns() if each.aggregate]
        self.is_grouped = bool(aggregates)
        plain = [each.thing for each in (*plan.columns, plan.order) if each and not each.aggregate]
        owners = [plan.things[plan.order.thing].parent] if plan.order and plan.top and not aggregates else []
        self.groups = self._of([*plain, *plan.per, *owners])
        # An unbound variable would join with anything.
        self.bound_groups = [each for each in self.groups if plan.is_required(self.variables.index(each))]
        self.counts_groups = plan.counts_groups
        shown = [] if self.counts_groups else [*self.columns, *filter(None, [self.key])]
        self.computed = list(dict.fromkeys(each for each in shown if each.name != each.variable))
        summed = [each.thing for each in aggregates if each.aggregate in (SUM, AVERAGE)]
        distinct = self._of(
            [*(each.thing for each in aggregates), *(plan.things[each].parent for each in summed)]
        )
        self.summed_over = list(dict.fromkeys([*self.groups, *distinct])) if summed else []
        self.needs_a_match = not self.groups and any(each.aggregate != COUNT for each in aggregates)
        self.has_rows = bool(self.computed or self.top or self.having)
        self.is_one_row = self.is_grouped and not self.groups

    def _of(self, things: Sequence[int | None]) -> list[Variable]:
        return list(dict.fromkeys(self.variables[each] for each in things if each is not None))

    def _name(self, number: int) -> str:
        thing = self.plan.things[number]
        term = thing.kind or (thing.step.predicate if thing.step and thing.step.forward else None)
        return self._label(term) if term else "thing"

    def _add_things(self) -> None:
        patterns = self._patterns
        for number, (thing, variable) in enumerate(zip(self.plan.things, self._matched, strict=True)):
            block = self.block if thing.parent is None else self._blocks[thing.parent]
            if thing.presence != REQUIRED:
                (block.absent if thing.presence == ABSENT else block.optional).append(block := Group())
            self._blocks.append(block)
            before = len(patterns.triples)
            if thing.parent is not None and thing.step:
                block.parts += patterns.step(self._matched[thing.parent], thing.step, variable)
            if thing.kind and not self._is_implied(number, thing.kind):
                block.parts += patterns.membership(variable, thing.kind)
            if self.plan.ruled_out_by(number) is None:
                self.witnessed += patterns.triples[before:]

    def _is_implied(self, number: int, kind: NamedNode) -> bool:
        """Whether every node with one of the thing's edges is of the class."""
        schema, things = self._schema, self.plan.things
        steps = [each.step for each in things if each.parent == number and each.presence == REQUIRED]
        steps.append(step.back if (step := things[number].step) else None)
        members = schema.role(kind)
        return schema.is_exact and any(schema.is_always(schema.role(step), members) for step in steps if step)

    def _add_condition(self, alternatives: Sequence[Condition]) -> None:
        plan, first = self.plan, alternatives[0]
        things = [each.column.thing for each in alternatives]
        things += (each.operand.thing for each in alternatives if isinstance(each.operand, Column))
        deepest = max(
            things, key=lambda thing: (plan.ruled_out_by(thing) is not None, len(plan.lineage(thing)))
        )
        block = self._blocks[deepest]
        if len(alternatives) > 1:
            absent = plan.ruled_out_by(deepest)
            block = self.block if absent is None else self._blocks[absent]
        is_lookup = len(alternatives) == 1 and first.operator == AMONG and isinstance(first.operand, tuple)
        tests = [self._of_matched(self._test(each), each.column.thing) for each in alternatives]
        if first.column.aggregate:
            self.having.append(tests)
        elif any(isinstance(each.operand, Plan) for each in alternatives):
            self.late.append(tests)
        elif is_lookup and block is self.block and self._start in (None, deepest):
            block.parts.insert(0, ValuesPattern(tests[0].left.variable, list(tests[0].terms)))
        else:
            block.filters.append(tests)
            for thing in plan.lineage(deepest):
                if plan.things[thing].presence == ABSENT:
                    self._blocks[thing].looks_outside |= any(
                        thing not in plan.lineage(each) for each in things
                    )

    def _of_matched(self, test: Test, thing: int) -> Test:
        return replace(test, left=replace(test.left, variable=self._matched[thing]))

    def _test(self, condition: Condition) -> Test:
        column, operator, operand = condition
        by_term = operator in (AMONG, NOT_AMONG) and not column.aggregate
        if isinstance(operand, tuple):
            if by_term:
                terms = [each for term in operand for each in self._spellings(term)]
                return Test(self._term(column.thing), operator, terms=terms)
            return self._test_of_value(column, operator, operand[0])
        left = self._term(column.thing) if by_term else self._ordered(column)
        if isinstance(operand, Column):
            return Test(left, operator, self._term(operand.thing) if by_term else self._ordered(operand))
        inner = Compiled(operand, self._schema, self._engine, self._label, None, self._patterns)
        variable = self._patterns.variable("compared")
        self.nested.append((inner, variable))
        form = "term" if by_term or operand.columns[0].aggregate else inner._ordered(operand.columns[0]).form
        return Test(left, operator, Expression(variable, variable, form))

    def _test_of_value(self, column: Column, operator: str, term: Node) -> Test:
        left = self._ordered(column)
        if operator in TEXT_TESTS or (left.form == "text" and not self._scale(column)):
            return Test(replace(left, form="lower"), operator, terms=[term.value.lower()])
        if left.form == "text":  # "after 2005" leaves out all of that year
            return Test(replace(left, form="prefix", length=len(term.value)), operator, terms=[term.value])
        return Test(left, operator, terms=[int(term.value) if _is_integer(term) else term])

    def _term(self, thing: int) -> Expression:
        return Expression(self.variables[thing], self.variables[thing])

    def _scale(self, column: Column) -> str | None:
        return profile_of(self.plan, column.thing, self._schema).scale

    def _ordered(self, column: Column) -> Expression:
        """The column's value in a form that can be ordered and, if it is a number, added."""
        scale, variable = self._scale(column), self.variables[column.thing]
        casts = scale == DIGITS or (scale == NUMERIC and self._engine.alters_literals)
        form = (
            "term"
            if column.aggregate == COUNT
            else "cast"
            if casts
            else "term"
            if scale == NUMERIC
            else "text"
        )
        if (column, form) not in self._expressions:
            is_term = form == "term" and not column.aggregate
            name = (
                variable
                if is_term
                else self._patterns.variable(f"{column.aggregate or 'key'} {variable.value}")
            )
            is_optional = not self.plan.is_required(column.thing)
            found = self._expressions[column, form] = Expression(
                variable, name, form, 0, column.aggregate, is_optional
            )
            numbers = self._blocks[column.thing].numbers
            only_sorts = column == self.plan.order and not self.plan.top and not column.aggregate
            if form != "term" and scale in (DIGITS, ISO) and not only_sorts:
                matched = replace(found, variable=self._matched[column.thing])
                numbers += [matched] * all(each.variable != matched.variable for each in numbers)
        return self._expressions[column, form]

    def _spellings(self, term: Node) -> list[object]:
        if self._engine.is_oxigraph or not isinstance(term, Literal):
            return [term]
        if term.language and not term.direction:
            return [Markup(f"{syntax(term.value)}@{tag}") for tag in tag_spellings(term.language)]
        return spellings(term)


def _has_a_join(parts: Sequence[Pattern]) -> bool:
    ways = (way for each in parts if isinstance(each, Alternatives) for way in each.alternatives)
    return len(parts) > 1 or any(map(_has_a_join, ways))


def _is_integer(term: Node) -> bool:
    return isinstance(term, Literal) and term.datatype == XSD.integer
