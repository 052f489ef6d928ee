"""Makes a graph of a CSV file or a workbook: a class for each table, a node for each row, and a property
for each column."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Triple

from wherefrom.errors import InputError
from wherefrom.ingest.cell_values import has_decimal_commas, values_of, with_iso_dates
from wherefrom.ingest.row_names import row_names, row_noun
from wherefrom.language.english import singular
from wherefrom.language.tables import in_words
from wherefrom.read.data_tables import DataTable
from wherefrom.read.encodings import is_unicode
from wherefrom.read.files import MEDIA_TYPES
from wherefrom.read.formats import content_of_file
from wherefrom.vocab import RDF, RDFS, SKOS

log = logging.getLogger(__name__)


def table_triples(path: Path, data: bytes, location: str) -> Iterator[Triple]:
    """A row's IRI is the file's with a fragment such as `#row=5`, or `#Sheet1/row=5`."""
    content = content_of_file(data, MEDIA_TYPES[path.suffix.lower()])
    if not any(table.rows for table in content.tables):
        raise InputError("it has no table with a header and rows")
    for omission in content.omitted:
        log.warning("%s: %s", path.name, omission)
    if content.encoding and not is_unicode(content.encoding):
        log.warning(
            "read %s as %s; if its letters come out wrong, save it as UTF-8", path.name, content.encoding
        )
    seen: Counter[str] = Counter()
    for table in content.tables:
        seen[table.sheet] += 1
        sheet = quote(table.sheet, safe="") + f"/{seen[table.sheet]}" * (seen[table.sheet] > 1)
        yield from _triples(
            table, f"{location}#{sheet}{'/' * bool(sheet)}", re.sub(r"[\W_]+", " ", path.stem)
        )


def _triples(table: DataTable, base: str, file: str) -> Iterator[Triple]:
    kind = NamedNode(f"{base}rows")
    nodes = [NamedNode(f"{base}row={number}") for number, _ in table.rows]
    written = list(zip_longest(*(cells for _, cells in table.rows), fillvalue=""))
    columns = with_iso_dates(written, table.sheet or file)
    headed = [
        (in_words(heading or ""), cells) for heading, cells in zip_longest(table.header, columns) if cells
    ]
    nouns = [
        *dict.fromkeys(filter(None, [row_noun(headed), singular(table.sheet or file), table.sheet, file]))
    ]
    yield from _names(kind, [*nouns, "row"])
    names = row_names(headed, nouns) or [tuple(f"row {number}" for number, _ in table.rows)]
    for node, *own in zip(nodes, *names, strict=True):
        yield Triple(node, RDF.type, kind)
        yield from _names(node, own)
    decimal_commas = has_decimal_commas(columns)
    for number, cells in enumerate(columns, 1):
        heading = "".join(table.header[number - 1 : number]) or f"column {number}"
        predicate, (values, unit) = (
            NamedNode(f"{base}col={number}"),
            values_of(cells, heading, decimal_commas=decimal_commas),
        )
        yield from _names(predicate, [f"{heading} ({unit})" if unit not in heading else heading, heading])
        yield from (Triple(node, predicate, each) for node, each in zip(nodes, values, strict=True) if each)


def _names(node: NamedNode, names: Sequence[str]) -> Iterator[Triple]:
    label, *others = dict.fromkeys(names)
    yield Triple(node, RDFS.label, Literal(label))
    yield from (Triple(node, SKOS.altLabel, Literal(each)) for each in others)
