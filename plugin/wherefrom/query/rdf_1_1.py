"""A result for a client that reads only RDF 1.1, in the form that a store without RDF 1.2 holds."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from pyoxigraph import Literal, QueryResultsFormat, QuerySolutions, Triple, parse_query_results

from wherefrom.vocab import RDF

_RDF_1_2 = re.compile(rb'"triple"|<triple>|<<\(|its:dir|--(?:ltr|rtl)')


def plain_triples(triples: Iterable[Triple]) -> Iterator[Triple]:
    for triple in triples:
        subject, predicate, value = triple.subject, triple.predicate, triple.object
        if predicate == RDF.reifies and isinstance(value, Triple):
            for part, term in zip((RDF.subject, RDF.predicate, RDF.object), value, strict=True):
                yield Triple(subject, part, _plain(term))
        else:
            yield Triple(subject, predicate, _plain(value))


def plain_table(body: bytearray, format: QueryResultsFormat) -> Any:
    """The written table as solutions without RDF 1.2 terms, or None if it has none, as most have."""
    if format == QueryResultsFormat.CSV or not _RDF_1_2.search(body):
        return None
    table = parse_query_results(bytes(body), format)
    assert isinstance(table, QuerySolutions)
    rows = [table.variables, *([_plain(term) for term in row] for row in table)]
    lines = ("\t".join("" if term is None else str(term) for term in row) + "\n" for row in rows)
    return parse_query_results("".join(lines), QueryResultsFormat.TSV)


def _plain(term: Any) -> Any:
    if not (isinstance(term, Triple) or (isinstance(term, Literal) and term.direction)):
        return term
    from wherefrom.store.dialect import Dialect  # only now, since the store's package is slow to import

    return Dialect(triple_terms=False).stored(term)
