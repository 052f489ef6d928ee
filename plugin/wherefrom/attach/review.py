"""Every kind of query that an attached endpoint is sent, for its administrator to read."""

from pyoxigraph import NamedNode

from wherefrom.attach.predicates import MOST_TRIPLES, SAMPLE
from wherefrom.retrieve.graph.live import pages
from wherefrom.retrieve.graph.live.attachment import Attachment
from wherefrom.retrieve.graph.live.blanks import DEEPEST
from wherefrom.retrieve.graph.source import MOST_ROWS, by_direction, follow_values
from wherefrom.retrieve.graph.terms import Step
from wherefrom.store.templates import PROLOGUE, Templates
from wherefrom.vocab import RDF, RDFS


def queries(templates: Templates, attachment: Attachment) -> list[str]:
    """Nodes and predicates under urn:example: stand for the endpoint's own."""
    node, hub, predicate = (NamedNode(f"urn:example:{name}") for name in ("node", "hub", "predicate"))
    move, wide = (node, Step(predicate, True)), (hub, Step(predicate, False))
    scope = attachment.scope
    _, page, _ = pages.Page(RDFS.label, "pairs").split(3)
    examples: dict[str, dict[str, object]] = {
        "attach/named-graphs.rq": {"graphs": [*scope.include, *scope.exclude]},
        "attach/default-graph.rq": {},
        "attach/sample.rq": {"known": [predicate], "limit": SAMPLE},
        "attach/count.rq": {"predicate": predicate, "limit": MOST_TRIPLES},
        "attach/names.rq": {"limit": pages.ROWS, **page.values},
        "attach/outlines.rq": {
            "nodes": [(0, node)],
            "resources": [(0, node)],
            "describing": [RDF.type, RDFS.label],
        },
        "graph/follow.rq": follow_values([move, wide], [wide], {wide}, sample=True),
        "attach/blanks.rq": {"whole": by_direction([(0, move)]), "deepest": DEEPEST},
        "store/rows.rq": {"count": 1000, "digits": 3},
    }
    if not (scope.include or scope.exclude):
        del examples["attach/named-graphs.rq"]
    if not scope.default:
        del examples["attach/default-graph.rq"]
    texts = (
        templates.render(name, **{"scope": scope, "limit": MOST_ROWS, **values})
        for name, values in examples.items()
    )
    return [_tidied(text) for text in texts]


def _tidied(query: str) -> str:
    """Indented by its braces, and with only the prefixes that it uses."""
    body = query.removeprefix(PROLOGUE)
    lines = [line for line in PROLOGUE.splitlines() if f" {line.split()[1]}" in body]
    depth = 0
    for line in filter(None, map(str.strip, body.splitlines())):
        lines.append("  " * (depth - line.startswith("}")) + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines)
