"""In the worker: hands a query to a remote store, so that the same limits hold while it is waited for."""

import re
from typing import Any

from pyoxigraph import NamedNode, Quad, Store, Triple

from wherefrom.query import guard
from wherefrom.query.formats import Solutions
from wherefrom.query.prefixes import STRINGS_AND_IRIS, with_prefixes
from wherefrom.vocab import PREFIXES, RDF

# A SPARQL 1.1 engine expands these before it parses, so they could end a string or a comment that we checked.
_ESCAPED_DELIMITER = re.compile(r"\\(?:u00|U000000)(?:22|27|5C|0A|0D|3C|3E)", re.IGNORECASE)
_RDF_1_2 = re.compile(
    r"<<|\{\||~|(?<![\w?$:])VERSION\b|\b(?:(?:is)?TRIPLE|SUBJECT|PREDICATE|OBJECT)\s*\(", re.IGNORECASE
)


def can_run(query: str, base: str | None = None, *, triple_terms: bool) -> bool:
    """Whether the remote engine would read the query as ours does, and keep to the graphs it is given."""
    if _ESCAPED_DELIMITER.search(query) or guard.names_its_dataset(query):
        return False
    if not triple_terms and ("reifies" in query or _RDF_1_2.search(re.sub(STRINGS_AND_IRIS, " ", query))):
        return False
    try:
        Store().query(query, base_iri=base, prefixes=PREFIXES)
    except RuntimeError:  # an extension function: ours, or the server's, which could do anything
        return False
    return True


def evaluated(job: dict[str, Any]) -> Solutions:
    from wherefrom.store.endpoint import Endpoint

    base = f"BASE {NamedNode(job['base'])}\n" if job["base"] else ""
    return Endpoint(**job["remote"]).query(
        base + with_prefixes(job["query"]),
        default_graphs=list(map(NamedNode, job["default_graphs"])),
        named_graphs=list(map(NamedNode, job["named_graphs"])),
    )


def add_rdf_1_1(copy: Store) -> None:
    """A copy is RDF 1.2. This lets a query in the store's own dialect match it too."""
    copy.bulk_extend(
        Quad(quad.subject, predicate, term, quad.graph_name)
        for quad in list(copy.quads_for_pattern(None, RDF.reifies, None))
        if isinstance(quad.object, Triple)
        for predicate, term in zip((RDF.subject, RDF.predicate, RDF.object), quad.object, strict=True)
    )
