"""Every kind of query that an attached endpoint is sent, for its administrator to read."""

from pyoxigraph import NamedNode

from wherefrom.attach.predicates import MOST_TRIPLES, SAMPLE
from wherefrom.retrieve.graph.examples import question_examples
from wherefrom.retrieve.graph.live import pages
from wherefrom.retrieve.graph.live.attachment import Attachment
from wherefrom.retrieve.graph.running import tidied
from wherefrom.retrieve.graph.source import MOST_ROWS
from wherefrom.store.templates import Templates
from wherefrom.vocab import RDFS


def queries(templates: Templates, attachment: Attachment) -> list[str]:
    """Nodes and predicates under urn:example: stand for the endpoint's own. Each LIMIT is the largest."""
    predicate = NamedNode("urn:example:predicate")
    scope = attachment.scope
    _, page, _ = pages.Page(RDFS.label, "pairs").split(3)
    examples: dict[str, dict[str, object]] = {
        "attach/named-graphs.rq": {"graphs": [*scope.include, *scope.exclude]},
        "attach/takes-graph.rq": {},
        "attach/default-graph.rq": {},
        "attach/sample.rq": {"known": [predicate], "limit": SAMPLE},
        "attach/count.rq": {"predicate": predicate, "limit": MOST_TRIPLES},
        "attach/names.rq": {"limit": pages.MANY_ROWS, **page.values},
        **question_examples(),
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
    return [tidied(text) for text in texts]
