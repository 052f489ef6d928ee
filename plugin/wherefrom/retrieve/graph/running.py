"""Has the store compute a plan, and finds the triples that bear the result out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from heapq import nsmallest
from typing import Any

from pyoxigraph import BlankNode, Literal, NamedNode, Triple, Variable

from wherefrom.index.graph.summary import BOOLEAN, Role
from wherefrom.model.plan import MAXIMUM, MINIMUM, Node, Plan
from wherefrom.model.terms import written
from wherefrom.retrieve.graph.checking import anchors, profile_of, roles_of
from wherefrom.retrieve.graph.compiling import Compiled
from wherefrom.retrieve.graph.cost import cheapest_start
from wherefrom.retrieve.graph.crossing_sources import CopiedSource, StoppedError
from wherefrom.retrieve.graph.live.blanks import name_blanks
from wherefrom.retrieve.graph.source import GraphSource
from wherefrom.retrieve.graph.view import View
from wherefrom.store import Row
from wherefrom.store.dialect import canonical
from wherefrom.store.templates import PROLOGUE
from wherefrom.vocab import RDF, XSD

MOST_MATCHES = 2_000_000
_MULTIPLIED = 200_000  # matches, if they are more than the edges that they are made of
_MOST_WITNESSES = 1000
_MOST_SORTED = 10_000  # rows; Virtuoso refuses more
_MOST_UNORDERED = 200_000
_HELD = 20  # edges of a blank node, for which a row is repeated

Solution = dict[Variable, Any]
ResultRow = tuple[Node | None, ...]


@dataclass(frozen=True)
class Witness:
    """One match of the plan."""

    row: ResultRow  # the columns that are no aggregates; None for the others
    things: ResultRow
    homes: dict[Triple, set[NamedNode | None]]  # its triples in the plan's order; an axiom has no graph
    is_deepest: bool  # it reached the end of what was followed of a chain


class Run:
    """Raises StoppedError for a plan that is too large."""

    def __init__(self, plan: Plan, view: View, most_rows: int, most_matches: int = MOST_MATCHES) -> None:
        self.plan, self._view, self._most_rows = plan, view, most_rows
        schema = view.index.schema
        view.look_at(
            node
            for each in anchors(plan).values()
            if isinstance(each.operand, tuple)
            for node in each.operand
        )
        matches, start = cheapest_start(plan, view)
        edges = sum(schema.nodes(role) * max(schema.fan_out(role), 1) for role in _roles(plan, view))
        most_matches = min(most_matches, max(_MULTIPLIED, round(edges)))
        if matches > most_matches:
            raise StoppedError(f"it would go through over {most_matches:,} matches; name something narrower")
        holders = frozenset[str]().union(*map(schema.holders, _roles(plan, view)))
        sources = [source for source in view.sources if source.key in holders] or view.sources[:1]
        self.source: GraphSource = sources[0] if len(sources) == 1 else CopiedSource(plan, sources, view)
        self._compiled = compiled = Compiled(plan, schema, self.source.engine, view.label, start)
        names = [each.name for each in compiled.columns] or [Variable("answer")]
        found = self._select("graph/plan.rq", names, most_rows + 1, [] if plan.order else names)
        rows = list(dict.fromkeys(tuple(_cell(each[name]) for name in names) for each in found))
        self.is_cut = len(found) > most_rows
        self.rows: list[ResultRow] = [row for row in rows if any(cell is not None for cell in row)][
            :most_rows
        ]

    def query(self) -> str:
        source = self.source
        values: dict[str, object] = {
            "q": self._compiled,
            "scope": source.shown_scope,
            "blanks": [],
            "limit": self._most_rows,
        }
        return shown(source.templates.render("graph/plan.rq", unordered=False, **values), source)

    def witnesses(self) -> list[Witness]:
        compiled, schema = self._compiled, self._view.index.schema
        columns = [None if each.aggregate else each.variable for each in compiled.columns]
        ends = [
            end
            for each in compiled.witnessed
            for end in (each.subject, each.object)
            if isinstance(end, Variable)
        ]
        marks = [each.mark for each in compiled.witnessed if each.mark]
        graphs = [Variable(each.graph) for each in compiled.witnessed if self.source.document]
        order = list(dict.fromkeys([*filter(None, columns), *compiled.variables]))
        variables = list(dict.fromkeys([*order, *ends, *marks, *graphs]))
        kinds = dict(zip(compiled.variables, (thing.kind for thing in self.plan.things), strict=True))
        by_value = any(each.aggregate in (MINIMUM, MAXIMUM) for each in self.plan.columns)
        found = []
        for solution in self._select(
            "graph/witnesses.rq",
            variables,
            _MOST_WITNESSES,
            [] if by_value else order,
            variables=variables,
            order=order,
        ):
            homes: dict[Triple, set[NamedNode | None]] = defaultdict(set)
            is_deepest = False
            for pattern in compiled.witnessed:
                subject = solution[pattern.subject]
                value = solution[pattern.object] if isinstance(pattern.object, Variable) else pattern.object
                if subject is None or value is None or (pattern.mark and solution[pattern.mark] is None):
                    continue
                homes[Triple(subject, pattern.predicate, value)].add(solution.get(Variable(pattern.graph)))
                axioms, kind = pattern.axioms, kinds.get(pattern.subject)
                if pattern.predicate == RDF.type and kind:
                    axioms = schema.subclasses(kind).get(value, ())
                for axiom in axioms:
                    homes.setdefault(axiom, set())
                is_deepest |= pattern.is_deepest
            row = tuple(_cell(solution[each]) if each else None for each in columns)
            found.append(
                Witness(row, tuple(_cell(solution[each]) for each in compiled.variables), homes, is_deepest)
            )
        return found

    def _term(self, term: Any, name: Variable) -> Any:
        if self.source.engine.is_oxigraph or not isinstance(term, Literal):
            return term
        variables = self._compiled.variables
        if term.datatype == XSD.integer and name in variables:  # as Virtuoso gives a boolean that was tested
            look = profile_of(self.plan, variables.index(name), self._view.index.schema).look
            return Literal(term.value != "0") if look == BOOLEAN else canonical(term)
        return canonical(term)

    def _select(
        self,
        template: str,
        names: Sequence[Variable],
        limit: int,
        by_text: Sequence[Variable],
        /,
        **values: object,
    ) -> list[Solution]:
        """`by_text` gives the template's order, if that is by the text of variables alone. An endpoint's
        blank nodes come with IRIs, for which the query is sent again."""
        send = partial(self.source.select, template, q=self._compiled, scope=self.source.scope, **values)

        def first(blanks: list[tuple[Variable, ...]], most: int) -> list[Row]:
            # Oxigraph takes twenty times as long to order a hub's rows as to hand them all over.
            if by_text and self.source.engine.is_oxigraph:
                rows = send(blanks=blanks, limit=_MOST_UNORDERED, unordered=True)
                if len(rows) < _MOST_UNORDERED:
                    return nsmallest(most, rows, key=lambda row: [_text(row[each.value]) for each in by_text])
            return send(blanks=blanks, limit=most, unordered=False)

        def select(blanks: list[tuple[Variable, ...]], most: int) -> list[Solution]:
            wanted = [*names, *(each for blank in blanks for each in blank[1:])]
            rows = first(blanks, most)
            return [{name: self._term(row[name.value], name) for name in wanted} for row in rows]

        solutions = select([], limit)
        blank = [name for name in names if any(isinstance(each[name], BlankNode) for each in solutions)]
        if not blank:
            return solutions
        held: list[tuple[Variable, ...]] = [
            (name, Variable(f"{name.value}Has"), Variable(f"{name.value}Holds")) for name in blank
        ]
        described = select(held, most := min(_HELD * limit, _MOST_SORTED))
        if len(described) >= most:
            raise StoppedError("its blank nodes hold too much to be told apart")
        return name_blanks(described, names, held, self.source.document, self._view)[:limit]


def shown(query: str, source: GraphSource) -> str:
    """With the place to run it, instead of the template's comment."""
    text = tidied(query.removeprefix(PROLOGUE).strip().partition("\n")[2])
    return f"# {source.place}\n{text}" if source.place else text


def tidied(query: str) -> str:
    """Indented by its braces, and with only the prefixes that it uses."""
    body = list(filter(None, map(str.strip, query.removeprefix(PROLOGUE).split("\n"))))
    used = set(re.findall(r"[ (](\w+:)\w", " ".join(body)))
    lines = [line for line in PROLOGUE.splitlines() if line.split()[1] in used]
    depth = 0
    for line in body:
        depth -= line.startswith("}")
        lines.append("  " * depth + line)
        depth += line.endswith("{")
    return "\n".join(lines)


def _roles(plan: Plan, view: View) -> Iterator[Role]:
    for thing in range(len(plan.things)):
        yield from roles_of(plan, thing, view.index.schema)
    for condition in plan.all_conditions():
        if isinstance(condition.operand, Plan):
            yield from _roles(condition.operand, view)


def _text(term: Any) -> str:
    return str(getattr(term, "value", ""))


def _cell(term: Node | Triple | None) -> Node | None:
    """A value that is a triple term is shown as it is written."""
    return Literal(written(term)) if isinstance(term, Triple) else term
