"""The formats of a query's result, and writing one within a limit."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

from pyoxigraph import QueryBoolean, QueryResultsFormat, QuerySolutions, QueryTriples, RdfFormat, serialize

from wherefrom.query.errors import FormatError, TooCostlyError
from wherefrom.query.rdf_1_1 import plain_table, plain_triples

Solutions = QuerySolutions | QueryBoolean | QueryTriples

TABLES = {
    "json": QueryResultsFormat.JSON,
    "xml": QueryResultsFormat.XML,
    "raw-csv": QueryResultsFormat.CSV,
    "csv": QueryResultsFormat.CSV,  # with no cell that a spreadsheet would run
    "tsv": QueryResultsFormat.TSV,
}
GRAPHS = {
    "turtle": RdfFormat.TURTLE,
    "ntriples": RdfFormat.N_TRIPLES,
    "rdfxml": RdfFormat.RDF_XML,
    "jsonld": RdfFormat.JSON_LD,
}
FORMATS: dict[str, QueryResultsFormat | RdfFormat] = {**TABLES, **GRAPHS}
DEFAULTS = ("json", "turtle")

_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


def written(
    solutions: Solutions, wanted: Sequence[str], megabytes: int, *, rdf_1_2: bool = True
) -> tuple[str, bytes]:
    """The first of the wanted formats that fits the form of the query, and the whole result in it."""
    fitting = GRAPHS if isinstance(solutions, QueryTriples) else TABLES
    name = next((name for name in wanted if name in fitting), None)
    if name is None:
        raise FormatError(f"the result of this form of query can be given only as {', '.join(fitting)}")
    output: Any = _Bounded(megabytes)
    try:
        if isinstance(solutions, QueryTriples):
            serialize(solutions if rdf_1_2 else plain_triples(solutions), output, GRAPHS[name])
        else:
            solutions.serialize(output, TABLES[name])
            if not rdf_1_2 and (plain := plain_table(output.body, TABLES[name])):
                plain.serialize(output := _Bounded(megabytes), TABLES[name])
    except OSError as error:
        if error.errno is None and name in ("rdfxml", "jsonld"):  # these cannot write every triple
            raise FormatError(f"this result cannot be given as {name} ({error}); ask for turtle") from error
        raise
    body = bytes(output.body)
    if name.endswith("xml") and _NOT_IN_XML.search(body):
        raise FormatError(
            "the result holds a control character that XML cannot carry; ask for another format"
        )
    return name, _without_formulas(body) if name == "csv" else body


class _Bounded:
    def __init__(self, megabytes: int) -> None:
        self.megabytes = megabytes
        self.body = bytearray()

    def write(self, data: bytes) -> int:
        self.body += data
        if len(self.body) > self.megabytes << 20:
            raise TooCostlyError(
                f"the result is larger than {self.megabytes} MB; add a LIMIT, or raise --max-result"
            )
        return len(data)

    def flush(self) -> None:
        pass


def _without_formulas(body: bytes) -> bytes:
    csv.field_size_limit(len(body) + 1)
    output = io.StringIO()
    csv.writer(output).writerows(
        ["'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell for cell in row]
        for row in csv.reader(io.StringIO(body.decode(), newline=""))
    )
    return output.getvalue().encode()
