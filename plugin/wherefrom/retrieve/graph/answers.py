"""Makes a chain of a plan that was run: its table, its values, and the edges that bear them out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal, InvalidOperation

from pyoxigraph import Literal, NamedNode, Triple

from wherefrom.catalog.labels import UNNAMED
from wherefrom.index.graph.terms import key_of
from wherefrom.model.chains import Chain
from wherefrom.model.edges import Limits, Selected, Value
from wherefrom.model.plan import AVERAGE, COUNT, SUM, Cell, Computation, Node, Plan, ResultTable
from wherefrom.retrieve.graph.checking import anchors
from wherefrom.retrieve.graph.denials import denial, is_no
from wherefrom.retrieve.graph.describing import PlanWords
from wherefrom.retrieve.graph.running import ResultRow, Run, Witness
from wherefrom.retrieve.graph.view import View
from wherefrom.vocab import RDF, XSD

_INSTEAD = "What the graph has in place of what was asked."
_DIGITS = 8  # of an average in a value; the table has them all


def chain_of(
    run: Run,
    view: View,
    limits: Limits,
    words: Mapping[NamedNode, str],
    guessed: Sequence[tuple[str, NamedNode]] = (),
    notes: Sequence[str] = (),
) -> Chain:
    """`words` are those of the question that stand for each predicate or class, some of them `guessed`.
    The `notes` are added to its reading."""
    plan = run.plan
    denied = denial(run, view) if is_no(run) else None
    found = denied.witnesses if denied else run.witnesses() if run.rows else []
    view.look_at(named_by(plan))
    rows = in_order(run, view)
    cited = _cited(plan, rows, found, limits, every=bool(denied))
    homes = {
        triple: graphs
        for each in cited.values()
        for witness in each
        for triple, graphs in _needed(witness).items()
    }
    view.look_at(
        end
        for triple in homes
        for end in (triple.subject, triple.object)
        if isinstance(end, NamedNode | Literal)
    )
    edges = view.edges({(denied.run if denied else run).source: homes})
    described = PlanWords(plan, view)
    reading = described.reading()
    taken = [f"“{word}” is taken for “{view.label(term)}”" for word, term in guessed]
    joins = (view.index.schema.references.get(each.step.predicate) for each in plan.things if each.step)
    taken += (*notes, *(each.said for each in joins if each))
    shown = sum(map(len, cited.values()))
    is_a_sample = shown < len(found) and any(each.aggregate in (COUNT, SUM, AVERAGE) for each in plan.columns)
    taken += [f"computed from all matches, of which {shown} are cited"] * is_a_sample
    values: dict[str, list[Triple]] = defaultdict(list)
    unknown = denied and denied.unknown
    for row in () if unknown else rows:
        path = (triple for witness in cited.get(row, ()) for triple in _needed(witness) if triple in edges)
        values[_value(plan, row, view)] += path
    return Chain(
        facts=tuple(
            Selected(edges[each], _INSTEAD if denied else _reason(each, homes[each], words, view))
            for each in homes
            if each in edges
        ),
        values=tuple(Value(label, tuple(dict.fromkeys(path))) for label, path in values.items()),
        complete=not (run.is_cut or any(each.is_deepest for each in found)),
        doubt=f"the graph gives it no “{unknown}”" if unknown else _doubt(rows, reading, view),
        computation=Computation(
            "; ".join([reading, *dict.fromkeys(taken), *_namesakes(plan, found, view)]),
            run.query(),
            table_of(described.headings(), rows, view),
            run.source.versions,
            plan.to_json(),
        ),
    )


def _doubt(rows: Sequence[ResultRow], reading: str, view: View) -> str | None:
    if not rows:
        return f"the graph has nothing for the closest query: {reading}"
    cells = (cell for row in rows for cell in row if cell)
    is_blank = all(isinstance(cell, NamedNode) and view.label(cell).startswith(UNNAMED) for cell in cells)
    return "the closest query gives only things that have no name" if is_blank else None


def in_order(run: Run, view: View) -> list[ResultRow]:
    """By their labels, unless the plan has an order. What the question names comes last."""
    view.look_at(cell for row in run.rows for cell in row if isinstance(cell, NamedNode))
    if run.plan.order:
        return run.rows
    named = set(named_by(run.plan))

    def order(row: ResultRow) -> tuple[object, ...]:
        cells = [
            (_number(cell), view.label(cell).casefold(), key_of(cell)) if cell else (0, "", "")
            for cell in row
        ]
        return row[0] in named, cells

    return sorted(run.rows, key=order)


def table_of(columns: tuple[str, ...], rows: Sequence[ResultRow], view: View) -> ResultTable:
    def cell(node: Node) -> Cell:
        return Cell(view.label(node), node.value if isinstance(node, NamedNode) else None)

    return ResultTable(columns, tuple(tuple(cell(each) if each else None for each in row) for row in rows))


def named_by(plan: Plan) -> Iterator[Node]:
    for condition in plan.all_conditions():
        if isinstance(condition.operand, Plan):
            yield from named_by(condition.operand)
        elif isinstance(condition.operand, tuple):
            yield from (each for each in condition.operand if isinstance(each, NamedNode))


def _number(node: Node) -> Decimal | int:
    try:
        number = Decimal(node.value) if isinstance(node, Literal) else Decimal(0)
    except InvalidOperation:
        return 0
    return number if number.is_finite() else 0


def _value(plan: Plan, row: ResultRow, view: View) -> str:
    def text(node: Node, aggregate: str | None) -> str:
        if isinstance(node, Literal) and node.datatype == XSD.boolean:
            return "yes" if node.value in ("true", "1") else "no"
        if aggregate in (AVERAGE, SUM) and (number := Decimal(_number(node))):
            places = max(_DIGITS - number.adjusted() - 1, 2)
            return f"{number:.{places}f}".rstrip("0").rstrip(".")
        return view.label(node)

    aggregates = [each.aggregate for each in plan.columns] or [None]
    # A gap is marked, or the cells after it would stand under the wrong headings.
    end = max(place for place, cell in enumerate(row, 1) if cell)
    cells = zip(row[:end], aggregates, strict=False)
    return ", ".join(text(cell, aggregate) if cell else "(none)" for cell, aggregate in cells)


def _needed(witness: Witness) -> dict[Triple, set[NamedNode | None]]:
    """Without the classes of nodes that other edges show, unless a class is inferred."""
    others = [triple for triple in witness.homes if triple.predicate != RDF.type]
    ends = {end for triple in others for end in (triple.subject, triple.object)}
    return {
        triple: graphs
        for triple, graphs in witness.homes.items()
        if triple.predicate != RDF.type
        or triple.subject not in ends
        or triple.object in ends
        or triple.object in witness.things
        or not graphs
    }


def _cited(
    plan: Plan, rows: Sequence[ResultRow], found: Sequence[Witness], limits: Limits, *, every: bool
) -> dict[ResultRow, list[Witness]]:
    """Whole matches, within the limits: one for a row, but for an aggregate or namesakes all that fit."""
    is_outward = 0 in anchors(plan) or not anchors(plan)
    by_row: dict[ResultRow, list[Witness]] = defaultdict(list)
    for witness in found:
        by_row[witness.row].append(
            witness if is_outward else replace(witness, homes=dict(reversed(witness.homes.items())))
        )
    waiting = {
        row: list(
            by_row[
                tuple(None if each.aggregate else cell for each, cell in zip(plan.columns, row, strict=False))
            ]
        )
        for row in rows
    }
    is_many = every or any(each.aggregate not in (None, "minimum", "maximum") for each in plan.all_columns())
    is_many |= any(
        isinstance(each.operand, tuple) and len(each.operand) > 1 for each in anchors(plan).values()
    )
    most = min(limits.edge_limit, limits.max_subgraph_size)
    taken: set[Triple] = set()
    along: Counter[tuple[object, ...]] = Counter()
    cited: dict[ResultRow, list[Witness]] = defaultdict(list)
    while waiting := {row: left for row, left in waiting.items() if left and (is_many or row not in cited)}:
        for row, left in waiting.items():
            witness = (
                left[0]
                if plan.order or (plan.columns and plan.columns[0].aggregate)
                else min(left[:20], key=lambda each: len(_needed(each).keys() - taken))
            )
            left.remove(witness)
            new = _needed(witness).keys() - taken
            ends = Counter(
                end for each in new for end in ((each.subject, each.predicate), (each.predicate, each.object))
            )
            if len(taken) + len(new) <= most and all(
                along[end] + ends[end] <= limits.triple_limit for end in ends
            ):
                taken |= new
                along += ends
                cited[row].append(witness)
            else:
                left.clear()
    return cited


def _reason(triple: Triple, graphs: object, words: Mapping[NamedNode, str], view: View) -> str:
    if not graphs:
        return "An axiom by which the query takes in the other edges."
    term = triple.object if triple.predicate == RDF.type and triple.object in words else triple.predicate
    assert isinstance(term, NamedNode)
    if term in words:
        return f"Matches the query, which takes “{words[term]}” for “{view.label(term)}”."
    return f"Matches the query, which goes by way of “{view.label(term)}”."


def _namesakes(plan: Plan, found: Sequence[Witness], view: View) -> Iterator[str]:
    for thing in anchors(plan):
        nodes = {node for each in found if isinstance(node := each.things[thing], NamedNode)}
        for label, count in sorted(Counter(map(view.label, nodes)).items()):
            if count > 1:
                yield f"{count} different things are called “{label}”"
