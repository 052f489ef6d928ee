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
from wherefrom.read.data_tables import DataTable
from wherefrom.read.files import MEDIA_TYPES
from wherefrom.read.formats import content_of_file
from wherefrom.vocab import RDF, RDFS, SKOS, XSD

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")

# No leading zero, which a code has. A comma parts thousands.
_AMOUNT = re.compile(
    r"(-?)([$€£¥₹]?) ?((?:0|[1-9]\d{0,2}(?:,\d{3}){1,4}|[1-9]\d{0,14})(?:\.\d{1,15})?)"
    r"( [^\W\d]{1,4}| ?[%$€£])?"
)

log = logging.getLogger(__name__)


def table_triples(path: Path, data: bytes, location: str) -> Iterator[Triple]:
    """A row's IRI is the file's with a fragment such as `#row=5`, or `#Sheet1/row=5`."""
    content = content_of_file(data, MEDIA_TYPES[path.suffix.lower()])
    if not any(table.rows for table in content.tables):
        raise InputError("it has no table with a header and rows")
    for omission in content.omitted:
        log.warning("%s: %s", path.name, omission)
    seen: Counter[str] = Counter()
    for table in content.tables:
        seen[table.sheet] += 1
        sheet = quote(table.sheet, safe="") + f"/{seen[table.sheet]}" * (seen[table.sheet] > 1)
        yield from _triples(
            table, f"{location}#{sheet}{'/' * bool(sheet)}", re.sub(r"[\W_]+", " ", path.stem)
        )


def _triples(table: DataTable, base: str, file: str) -> Iterator[Triple]:
    kind = NamedNode(f"{base}rows")
    yield Triple(kind, RDFS.label, Literal(table.sheet or file))
    yield from (Triple(kind, SKOS.altLabel, Literal(name)) for name in (file, "row"))
    nodes = [NamedNode(f"{base}row={number}") for number, _ in table.rows]
    columns = list(zip_longest(*(cells for _, cells in table.rows), fillvalue=""))
    names = next(filter(_are_names, columns), [f"row {number}" for number, _ in table.rows])
    for node, name in zip(nodes, names, strict=True):
        yield Triple(node, RDF.type, kind)
        yield Triple(node, RDFS.label, Literal(name))
    for number, cells in enumerate(columns, 1):
        heading = "".join(table.header[number - 1 : number]) or f"column {number}"
        predicate, (values, unit) = NamedNode(f"{base}col={number}"), _values(cells)
        if unit:
            yield Triple(predicate, SKOS.altLabel, Literal(heading))
        yield Triple(predicate, RDFS.label, Literal(f"{heading} ({unit})" if unit else heading))
        yield from (Triple(node, predicate, each) for node, each in zip(nodes, values, strict=True) if each)


def _are_names(cells: Sequence[str]) -> bool:
    is_text = all(any(map(str.isalpha, cell)) and not _AMOUNT.fullmatch(cell) for cell in cells)
    return is_text and len(set(cells)) == len(cells)


def _values(cells: Sequence[str]) -> tuple[list[Literal | None], str]:
    """Numbers and their unit, if every cell that has a digit is an amount in one unit. Otherwise text."""
    amounts = {cell: _AMOUNT.fullmatch(cell) for cell in cells if any(map(str.isdigit, cell))}
    units = {found and found[2] + (found[4] or "").strip() for found in amounts.values()}
    numbers = {
        cell: Literal(
            found[1] + found[3].replace(",", ""), datatype=XSD.decimal if "." in cell else XSD.integer
        )
        for cell, found in amounts.items()
        if found and len(units) == 1
    }
    values = [numbers.get(cell) or (Literal(cell) if cell else None) for cell in cells]
    return values, (units.pop() or "") if numbers else ""
