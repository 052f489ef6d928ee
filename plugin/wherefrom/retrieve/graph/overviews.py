"""Answers that need no plan of the question's own: all that is stated of a node, and what a graph holds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from pyoxigraph import Literal, NamedNode, Triple

from wherefrom.index.graph.terms import is_label
from wherefrom.model.chains import Chain
from wherefrom.model.edges import Limits, Selected, Value
from wherefrom.model.plan import COUNT, NOT_AMONG, Column, Computation, Condition, Plan, Step, Thing
from wherefrom.retrieve.graph.answers import chain_of, table_of
from wherefrom.retrieve.graph.running import Run, shown
from wherefrom.retrieve.graph.source import GraphSource
from wherefrom.retrieve.graph.view import View
from wherefrom.store.dialect import canonical
from wherefrom.vocab import RDF

_MOST_INWARD = 200  # edges


def facts_of(nodes: Sequence[NamedNode], view: View, limits: Limits, *, both_ways: bool = True) -> Chain:
    """From the first source that has any; the chain is incomplete if another has more."""
    view.look_at(nodes)
    arriving = sum(
        count for node in nodes for step, count in view.outlines[node].steps.items() if not step.forward
    )
    asked = {"nodes": list(nodes), "inward": both_ways and 0 < arriving <= _MOST_INWARD}
    found = [
        (source, homes) for source in view.sources if (homes := _stated(source, asked, limits.max_rows + 1))
    ]
    if not found:
        return Chain(doubt="the graph states nothing of what is named")
    source, homes = found[0]
    triples = sorted(homes, key=lambda each: each.subject not in nodes)[: limits.max_rows]
    view.look_at(end for each in triples for end in (each.subject, each.object) if isinstance(end, NamedNode))
    cited = triples[: min(limits.edge_limit, limits.max_subgraph_size)]
    edges = view.edges({source: {each: homes[each] for each in cited}})
    names = ", ".join(dict.fromkeys(f"“{view.label(node)}”" for node in nodes))
    names += f", but for the {arriving:,} edges that lead there" * (arriving > _MOST_INWARD)
    values = {**asked, "homes": False, "limit": limits.max_rows}
    query = shown(source.templates.render("graph/facts.rq", scope=source.shown_scope, **values), source)
    rows = [(each.subject, each.predicate, each.object) for each in triples]
    table = table_of(("thing", "property", "value"), rows, view)  # type: ignore[arg-type]
    return Chain(
        facts=tuple(
            Selected(edges[each], "Stated of what the question names.") for each in cited if each in edges
        ),
        complete=len(found) == 1 and len(homes) <= limits.max_rows,
        computation=Computation(f"all that the graph states of {names}", query, table, source.versions),
    )


def _stated(
    source: GraphSource, asked: Mapping[str, object], most: int
) -> dict[Triple, set[NamedNode | None]]:
    homes = defaultdict(set)
    for row in source.select("graph/facts.rq", scope=source.scope, homes=True, limit=most, **asked):
        if isinstance(row["value"], NamedNode | Literal):
            homes[Triple(row["thing"], row["property"], canonical(row["value"]))].add(row["g"])
    return homes


def contents(view: View, limits: Limits) -> Chain:
    """Its classes with the number of their members or, if it has none, its properties."""
    schema = view.index.schema
    if any(role < 0 for role in schema.askable):
        machinery = tuple(kind for kind in view.index.classes if not schema.has_members(kind))
        conditions = ((Condition(Column(1), NOT_AMONG, machinery),),) if machinery else ()
        count = Column(0, COUNT)
        plan = Plan(
            (Thing(), Thing(0, Step(RDF.type, True))), conditions, (Column(1), count), (), count, True
        )
        chain = chain_of(Run(plan, view, limits.max_rows), view, limits, {})
        assert chain.computation and chain.computation.table
        table = replace(chain.computation.table, columns=("class", "members"))
        reading = "each class, with the number of its members"
        return replace(chain, computation=replace(chain.computation, reading=reading, table=table))
    source = view.sources[0]
    predicates = [schema.term(role) for role in sorted(schema.askable) if role % 2 == 0]
    values = {"predicates": [each for each in predicates if not is_label(each)], "limit": limits.max_rows}
    rows = [
        (row["property"], row["things"])
        for row in source.select("graph/properties.rq", scope=source.scope, **values)
    ]
    query = shown(source.templates.render("graph/properties.rq", scope=source.shown_scope, **values), source)
    reading = "each property, with the number of things that have it"
    return Chain(
        values=tuple(Value(f"{view.label(predicate)}, {count.value}", ()) for predicate, count in rows),
        complete=len(view.sources) == 1 and len(rows) < limits.max_rows,
        computation=Computation(
            reading, query, table_of(("property", "things"), rows, view), source.versions
        ),
    )
