"""A small graph, random plans over it, and what plain Python makes of them."""

import operator
import random
from collections import defaultdict
from dataclasses import replace
from decimal import Decimal

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from wherefrom.errors import StoreError
from wherefrom.model import plan as p
from wherefrom.model.edges import Question
from wherefrom.model.plan import Column, Condition, Plan, Step, Thing
from wherefrom.retrieve.graph.checking import fault
from wherefrom.retrieve.graph.running import Run
from wherefrom.vocab import OWL, RDF, RDFS, XSD, Namespace

X = Namespace("https://example.org/plans/")
COMPARE = dict(
    zip(
        p.COMPARISONS,
        (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge),
        strict=True,
    )
)
# What each kind of thing may lead to.
STEPS = {
    "person": [
        (X.worksAt, True, "firm"), (X.knows, True, "person"), (X.knows, False, "person"),
        (X.age, True, "number"), (X.badge, True, "number"), (X.joined, True, "date"), (X.town, True, "text"),
        (X.employs, False, "firm"),
    ],
    "firm": [
        (X.worksAt, False, "person"), (X.sales, True, "number"), (X.town, True, "text"),
        (X.partOf, True, "firm"),
        (X.partOf, False, "firm"),
    ],
}  # fmt: skip
KINDS = {"person": [X.Person, X.Manager], "firm": [X.Firm]}
TOWNS = [Literal("Ely"), Literal('St "Ives" } \\u0022'), Literal("Köln", language="de")]
AXIOMS = [
    Triple(X.Manager, RDFS.subClassOf, X.Person),
    Triple(X.employs, OWL.inverseOf, X.worksAt),
    Triple(X.runs, RDFS.subPropertyOf, X.worksAt),
    Triple(X.partOf, RDF.type, OWL.TransitiveProperty),
]
NODES = {"person": [getattr(X, f"p{n}") for n in range(9)], "firm": [getattr(X, f"f{n}") for n in range(5)]}


def _triples():
    chance, people, firms = random.Random(1), NODES["person"], NODES["firm"]
    for person in people:
        yield Triple(person, RDF.type, chance.choice(KINDS["person"]))
        values = [
            *((X.worksAt, firm) for firm in chance.sample(firms[:4], 2)),
            *((X.knows, other) for other in chance.sample(people, 2)),
            (X.runs, chance.choice(firms[:4])),
            (X.age, Literal(chance.choice([9, 30, 30, 41, 100]))),
            (X.badge, Literal(chance.choice(["7", "12", "12", "105", "n/a"]))),
            (
                X.joined,
                Literal(f"{chance.choice([2019, 2020, 2021])}-0{chance.randint(1, 3)}-15", datatype=XSD.date),
            ),
            (X.town, chance.choice(TOWNS)),
        ]
        yield from (Triple(person, *each) for each in values if chance.random() < 0.75)
    for number, firm in enumerate(firms):
        yield Triple(firm, RDF.type, X.Firm)
        yield Triple(firm, X.town, chance.choice(TOWNS))
        yield Triple(firm, X.sales, Literal(chance.choice(["2.5", "30.25", "100.5"]), datatype=XSD.decimal))
        yield from [Triple(firm, X.partOf, firms[number + 1])] if number < 3 else []


TRIPLES = [*_triples(), *AXIOMS]


def ntriples(triples=TRIPLES):
    return serialize(triples, format=RdfFormat.N_TRIPLES).decode()


def _inferred():
    found = set(TRIPLES)
    found |= {Triple(s, X.worksAt, o) for s, v, o in found if v == X.runs}
    found |= {Triple(o, X.employs, s) for s, v, o in found if v == X.worksAt}
    found |= {Triple(s, RDF.type, X.Person) for s, v, o in found if (v, o) == (RDF.type, X.Manager)}
    for _ in NODES["firm"]:
        parts = [(s, o) for s, v, o in found if v == X.partOf]
        found |= {Triple(a, X.partOf, d) for a, b in parts for c, d in parts if b == c}
    edges = defaultdict(list)
    for subject, predicate, value in found:
        edges[subject, Step(predicate, True)].append(value)
        edges[value, Step(predicate, False)].append(subject)
    return edges


EDGES = _inferred()


def random_plan(chance, *, nested=True):
    sorts = [chance.choice(list(KINDS))]
    things = [Thing(kind=chance.choice(KINDS[sorts[0]]))]
    for _ in range(chance.randint(1, 4)):
        parent = chance.choice([number for number, sort in enumerate(sorts) if sort in STEPS])
        predicate, forward, sort = chance.choice(STEPS[sorts[parent]])
        kind = chance.choice([None, None, *KINDS.get(sort, ())])
        presence = chance.choices(p.PRESENCES, (6, 1, 1))[0]
        things.append(Thing(parent, Step(predicate, forward), kind, presence))
        sorts.append(sort)

    def column(aggregated):
        thing = chance.randrange(len(things))
        choices = {"number": p.AGGREGATES, "date": (p.COUNT, p.MINIMUM, p.MAXIMUM)}.get(
            sorts[thing], [p.COUNT]
        )
        return Column(thing, chance.choice(choices) if aggregated else None)

    def condition():
        tested = column(chance.random() < 0.2)
        sort = "number" if tested.aggregate == p.COUNT else sorts[tested.thing]
        if sort in NODES or (sort == "text" and chance.random() < 0.6):
            terms = tuple(chance.sample(NODES.get(sort, TOWNS), 2))
            return Condition(tested, chance.choice([p.AMONG, p.NOT_AMONG]), terms)
        if sort == "text":
            return Condition(
                tested, chance.choice(p.TEXT_TESTS), (Literal(chance.choice(["e", "EL", '"iv', "n"])),)
            )
        operand = (
            (Literal(chance.choice([1, 2, 12, 30])),)
            if sort == "number"
            else (Literal(chance.choice(["2020", "2020-02"])),)
        )
        if sort == "number" and nested and chance.random() < 0.3:
            ages = Thing(kind=X.Person), Thing(0, Step(X.age, True))
            operand = Plan(ages, columns=(Column(1, chance.choice([p.AVERAGE, p.MINIMUM])),))
        return Condition(tested, chance.choice(p.COMPARISONS), operand)

    conditions = tuple(
        tuple(condition() for _ in range(chance.choice([1, 1, 1, 2]))) for _ in range(chance.randint(0, 2))
    )
    columns = tuple(column(chance.random() < 0.35) for _ in range(chance.choice([0, 1, 1, 1, 2, 2, 3])))
    order = column(chance.random() < 0.4) if columns and chance.random() < 0.4 else None
    return Plan(
        tuple(things),
        conditions,
        columns,
        (),
        order,
        chance.random() < 0.5,
        order and chance.choice([None, 1, 2]),
    )


def plans(seed, count, schema):
    chance, found = random.Random(seed), []
    while len(found) < count:
        plan = {0: _by_period, 5: _of_groups}.get(len(found) % 10, lambda *same: same[0])(
            random_plan(chance), chance
        )
        if plan and fault(plan, schema) is None:
            found.append(plan)
    return found


def _by_period(plan, chance):
    aggregated = {each.thing for each in plan.all_columns() if each.aggregate}
    keys = {each.thing for each in plan.columns if aggregated} - aggregated
    dates = [each for each in sorted(keys) if plan.things[each].step == Step(X.joined, True)]
    return dates and replace(plan, periods=((dates[0], chance.choice(list(p.PERIODS))),))


def _of_groups(plan, _chance):
    counting = replace(plan, columns=(Column(0, p.COUNT),), per=(0,), order=None, top=None)
    return counting.counts_groups and counting


def _value(term):
    """A number, a date's text, or None."""
    if term is None or not term.value[0].isdigit():
        return None
    return term.value if "-" in term.value else Decimal(term.value)


def _holds(condition, left):
    _, test, operand = condition
    if left is None:
        return False
    if test in (p.AMONG, p.NOT_AMONG):
        return (left in operand) == (test == p.AMONG)
    if test in p.TEXT_TESTS:
        method = dict(zip(p.TEXT_TESTS, (str.__contains__, str.startswith, str.endswith), strict=True))[test]
        return method(left.value.lower(), operand[0].value.lower())
    left = _value(left) if isinstance(left, Literal) else left
    if isinstance(left, str):
        return COMPARE[test](left[: len(operand[0].value)], operand[0].value)
    right = next(iter(_rows(operand)))[0] if isinstance(operand, Plan) else _value(operand[0])
    return left is not None and COMPARE[test](left, right)


def _matches(plan):
    """A condition on one thing belongs to that thing's part; any other, to the whole or absent part."""
    own, scoped = defaultdict(list), defaultdict(list)
    for alternatives in plan.conditions:
        first = alternatives[0]
        if len(alternatives) == 1 and not first.column.aggregate and not isinstance(first.operand, Plan):
            own[first.column.thing].append(first)
        elif not first.column.aggregate:
            scoped[plan.ruled_out_by(first.column.thing) or 0].append(alternatives)
    computed = {each.thing for each in plan.all_columns() if each.aggregate not in (None, p.COUNT)}
    computed |= {plan.order.thing} if plan.top and not plan.order.aggregate else set()

    def at(thing, node):
        kind = plan.things[thing].kind
        if kind and kind not in EDGES[node, Step(RDF.type, True)]:
            return []
        if not all(_holds(each, node) for each in own[thing]) or (thing in computed and _value(node) is None):
            return []
        found = [{thing: node}]
        for child, (parent, step, _, presence) in enumerate(plan.things):
            if parent == thing:
                below = [match for far in EDGES[node, step] for match in at(child, far)]
                if presence == p.ABSENT:
                    below = [] if below else [{}]
                found = [one | other for one in found for other in below or [{}] * (presence == p.OPTIONAL)]
        return [
            match
            for match in found
            if all(
                any(_holds(each, match.get(each.column.thing)) for each in any_of) for any_of in scoped[thing]
            )
        ]

    return [match for nodes in NODES.values() for node in nodes for match in at(0, node)]


def _aggregate(plan, column, matches):
    if column.aggregate is None:
        return matches[0].get(column.thing)
    if column.aggregate == p.COUNT:
        return Decimal(len({match[column.thing] for match in matches if column.thing in match}))
    owner = plan.things[column.thing].parent
    values = [
        _value(value) for _, value in {(m[owner], m[column.thing]) for m in matches if column.thing in m}
    ]
    how = {p.SUM: sum, p.MINIMUM: min, p.MAXIMUM: max, p.AVERAGE: lambda some: sum(some) / len(some)}
    return how[column.aggregate](values) if values else Decimal(0) if column.aggregate == p.SUM else None


def _rows(plan):
    plain = [each.thing for each in (*plan.columns, plan.order) if each and not each.aggregate]
    plain += plan.per
    aggregates = [each for each in plan.all_columns() if each.aggregate]
    if plan.top and not aggregates:  # the top 2 are two things, though they may have one value
        plain.append(plan.things[plan.order.thing].parent)
    groups = defaultdict(list)
    for match in _matches(plan):
        for thing, period in plan.periods:
            match |= {thing: Literal(match[thing].value[: p.PERIODS[period]])} if thing in match else {}
        groups[tuple(map(match.get, plain))].append(match)
    kept = list(groups.values())
    if aggregates and not plain and not kept and all(each.aggregate == p.COUNT for each in aggregates):
        kept = [[]]
    for any_of in (each for each in plan.conditions if each[0].column.aggregate):
        kept = [
            group
            for group in kept
            if any(_holds(each, _aggregate(plan, each.column, group)) for each in any_of)
        ]
    if plan.top:
        keys = [_aggregate(plan, plan.order, group) for group in kept]
        keys = [_value(key) if isinstance(key, Literal) else key for key in keys]
        best = sorted((key for key in keys if key is not None), reverse=plan.descending)[: plan.top]
        kept = [group for group, key in zip(kept, keys, strict=True) if key in best]
    if plan.per:
        return {(Decimal(len(kept)),)}
    if not plan.columns:
        return {("yes" if kept else "no",)}
    return {tuple(_aggregate(plan, column, group) for column in plan.columns) for group in kept}


def comparable(rows):
    def cell(value):
        if isinstance(value, NamedNode | Literal):
            value = value.value if _value(value) is None else _value(value)
        return round(value, 4) if isinstance(value, Decimal) else value

    return {tuple(map(cell, row)) for row in rows if any(each is not None for each in row)}


def expected(plan):
    return comparable(_rows(plan))


def view_of(app, collection="default", **scope):
    graphs = app.retriever(collection).graph.graphs(
        Question("?", **scope), app.collection(collection).state()
    )
    return graphs.view()


def check(view, seed, count, refusals=0):
    """Every plan gives the rows that Python does, and witnesses that the graph states. Returns the runs.
    The server may answer so many with an error."""
    runs = []
    for plan in plans(seed, count, view.index.schema):
        try:
            run = Run(plan, view, 1000)
            witnesses = run.witnesses()
        except StoreError:
            if (refusals := refusals - 1) < 0:
                raise
            continue
        runs.append(run)
        assert comparable(run.rows) == expected(plan), (
            f"{comparable(run.rows)}, not {expected(plan)}\n{run.query()}"
        )
        invented = {triple for each in witnesses for triple in each.homes} - set(TRIPLES)
        assert not invented, f"{invented}\n{run.query()}"
        if (
            not any(each.aggregate for each in run.plan.columns)
            and run.plan.columns
            and len(witnesses) < 1000
        ):
            assert comparable(each.row for each in witnesses) >= comparable(run.rows), run.query()
    assert sum(len(run.rows) > 1 for run in runs) > count / 5
    return runs
