"""Every kind of query that an attached endpoint is sent, for its administrator to read."""

from pyoxigraph import NamedNode

from wherefrom.attach.predicates import MOST_TRIPLES, SAMPLE
from wherefrom.retrieve.graph.examples import question_examples
from wherefrom.retrieve.graph.live import pages
from wherefrom.retrieve.graph.live.attachment import Attachment
from wherefrom.retrieve.graph.source import MOST_ROWS
from wherefrom.store.templates import PROLOGUE, Templates
from wherefrom.vocab import RDFS


def queries(templates: Templates, attachment: Attachment) -> list[str]:
    """Nodes and predicates under urn:example: stand for the endpoint's own."""
    predicate = NamedNode("urn:example:predicate")
    scope = attachment.scope
    _, page, _ = pages.Page(RDFS.label, "pairs").split(3)
    examples: dict[str, dict[str, object]] = {
        "attach/named-graphs.rq": {"graphs": [*scope.include, *scope.exclude]},
        "attach/takes-graph.rq": {},
        "attach/default-graph.rq": {},
        "attach/sample.rq": {"known": [predicate], "limit": SAMPLE},
        "attach/count.rq": {"predicate": predicate, "limit": MOST_TRIPLES},
        "attach/names.rq": {"limit": pages.ROWS, **page.values},
        **question_examples(scope),
        "store/rows.rq": {"count": 1000, "digits": 3},
    }
    if not (scope.include or scope.exclude):
        del examples["attach/named-graphs.rq"]
    if scope.include or scope.exclude or not scope.default:
        del examples["attach/takes-graph.rq"]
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
