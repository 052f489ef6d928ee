"""An example of each query that a question sends to an attached graph, for its administrator to read."""

from pyoxigraph import NamedNode, Triple

from wherefrom.catalog.labels import local_name
from wherefrom.index.graph.index import open_index
from wherefrom.index.graph.indexing import IndexBuilder
from wherefrom.model.plan import AMONG, Column, Condition, Plan, Step, Thing
from wherefrom.retrieve.graph.compiling import Compiled
from wherefrom.retrieve.graph.live.pages import KINDS
from wherefrom.retrieve.graph.live.samples import sample_values
from wherefrom.retrieve.graph.source import Engine
from wherefrom.vocab import RDF, RDFS


def question_examples() -> dict[str, dict[str, object]]:
    """The values of each template. Terms under urn:example: stand for the endpoint's own."""
    node, other, predicate = (NamedNode(f"urn:example:{name}") for name in ("node", "other", "predicate"))
    builder = IndexBuilder()
    builder.add_loaded(predicate, {(node.value, other.value)})
    builder.finish()
    schema = open_index(None, "", "", lambda: builder).schema
    plan = Plan(
        (Thing(), Thing(0, Step(predicate, True))), ((Condition(Column(0), AMONG, (node,)),),), (Column(1),)
    )
    query = Compiled(plan, schema, Engine(), local_name)
    return {
        "graph/members.rq": dict(KINDS),
        "graph/roles.rq": sample_values(predicate),
        "attach/outlines.rq": {
            "nodes": [(0, node)],
            "resources": [(0, node)],
            "describing": [RDF.type, RDFS.label],
        },
        "graph/plan.rq": {"q": query, "blanks": [], "unordered": False},
        "graph/witnesses.rq": {
            "q": query,
            "blanks": [],
            "unordered": False,
            "variables": query.variables,
            "order": query.variables,
        },
        "graph/homes.rq": {"triples": [Triple(predicate, RDFS.subPropertyOf, other)]},
        "graph/facts.rq": {"nodes": [node], "inward": True, "homes": True},
        "graph/properties.rq": {"predicates": [predicate]},
        "graph/edges.rq": {"predicate": predicate, "forward": True, "near": [node]},
    }
