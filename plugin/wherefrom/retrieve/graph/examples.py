"""An example of each query that a question sends to an attached graph, for its administrator to read."""

from pyoxigraph import NamedNode

from wherefrom.retrieve.graph.live.blanks import DEEPEST
from wherefrom.retrieve.graph.source import Scope, by_direction, follow_values
from wherefrom.retrieve.graph.terms import Step
from wherefrom.vocab import RDF, RDFS


def question_examples(scope: Scope) -> dict[str, dict[str, object]]:
    """The values of each template. Terms under urn:example: stand for the endpoint's own."""
    node, hub, predicate = (NamedNode(f"urn:example:{name}") for name in ("node", "hub", "predicate"))
    move, wide = (node, Step(predicate, True)), (hub, Step(predicate, False))
    return {
        "attach/outlines.rq": {
            "nodes": [(0, node)],
            "resources": [(0, node)],
            "describing": [RDF.type, RDFS.label],
        },
        "graph/follow.rq": follow_values([move, wide], [wide], {wide}, sample=True),
        "attach/blanks.rq": {"whole": by_direction([(0, move)]), "deepest": DEEPEST},
    }
