"""The query behind a graph's answer, as quads: a `prov:Plan`, with its result and the versions read."""

import json

from pyoxigraph import Quad

from wherefrom.iris import TraceIris
from wherefrom.model.plan import Computation, ResultTable
from wherefrom.store.describe import Description, describe
from wherefrom.store.graphs import Graphs
from wherefrom.vocab import PROV, RDF, RDFS, WF


def computation_quads(iris: TraceIris, graphs: Graphs, computation: Computation | None) -> list[Quad]:
    if computation is None:
        return []
    node, table = iris.own("plan"), computation.table
    return [
        *describe(graphs.traces, iris.selection, (WF.queryPlan, node)),
        *describe(
            graphs.traces,
            node,
            (RDF.type, [PROV.Plan, WF.QueryPlan]),
            (RDFS.label, "Query"),
            (WF.readVersion, list(computation.versions)),
        ),
        *describe(
            graphs.content,
            node,
            (WF.readAs, computation.reading),
            (WF.sparql, computation.query),
            (WF.planJson, computation.plan),
            (WF.resultJson, json.dumps(table.to_json(), ensure_ascii=False) if table else None),
        ),
    ]


def read_computation(found: Description, iris: TraceIris) -> Computation | None:
    node = found.one(iris.selection, WF.queryPlan)
    if node is None:
        return None
    table = found.text(node, WF.resultJson)
    return Computation(
        reading=found.one(node, WF.readAs).value,
        query=found.one(node, WF.sparql).value,
        table=ResultTable.from_json(json.loads(table)) if table else None,
        versions=tuple(found.all(node, WF.readVersion)),
        plan=found.text(node, WF.planJson),
    )
