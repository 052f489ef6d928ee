"""CSV and TSV, read as one table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, islice

from wherefrom.errors import InputError
from wherefrom.read.content import Content, sections
from wherefrom.read.limits import MAX_TEXT_BYTES, check_table
from wherefrom.read.tables import Cell, cell_text, has_figures, table_paragraphs
from wherefrom.read.text import clean
from wherefrom.read.wrapping import paragraphs

_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)


def read_delimited(text: str) -> Content:
    csv.field_size_limit(MAX_TEXT_BYTES)
    if hint := _EXCEL_HINT.match(text):
        delimiter, text = hint[1], text[hint.end() :]
    else:
        delimiter = max("\t;,|", key=lambda candidate: _fit(text[:100_000], candidate))
    rows = _rows(text, delimiter)
    above = _above_header(rows)
    titles = [" ".join(cell.text for cell in row if cell.text) for row in rows[:above]]
    return Content(sections([*titles, *table_paragraphs(_with_whole_header(rows[above:]), headed=True)]))


def _fit(sample: str, delimiter: str) -> tuple[int, int]:
    """How many rows agree on a width. csv.Sniffer is misled by title rows and by decimal commas."""
    rows = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    widths = Counter(len(row) for row in islice(filter(None, rows), 200))
    unsplit = widths.pop(1, 0)
    if widths.total() * 2 <= unsplit:  # one column of text, with its own semicolons
        return 0, delimiter == ","
    return max(widths.values()), delimiter != "|"


def _rows(text: str, delimiter: str) -> list[list[Cell]]:
    rows = _tabbed_values(text) if delimiter == "\t" else _values(text, delimiter)
    check_table(max((sum(map(bool, row)) for row in rows), default=0), sum(map(any, rows)))
    cells = [
        [Cell(cell_text(paragraphs(value)) if "\n" in value else clean(value)) for value in row]
        for row in rows
    ]
    return [row for row in cells if any(cell.text for cell in row)]


def _values(text: str, delimiter: str) -> list[list[str]]:
    # The last line shows a quote that was never closed: it is swallowed with the rows after that quote.
    reader = csv.reader(io.StringIO(text + "\n\0"), delimiter=delimiter, skipinitialspace=True)
    starts, rows = [1], []
    for row in reader:
        starts.append(reader.line_num + 1)
        rows.append(row)
    if rows.pop() != ["\0"]:
        raise InputError(f"a quote in the row at line {starts[-2]} is never closed")
    return rows


def _tabbed_values(text: str) -> list[list[str]]:
    """A spreadsheet quotes its cells by the rules. Other programs write a quote as any other character."""
    try:
        return list(csv.reader(io.StringIO(text), delimiter="\t", skipinitialspace=True, strict=True))
    except csv.Error:
        return [line.split("\t") for line in text.split("\n")]


def _above_header(rows: list[list[Cell]]) -> int:
    """How many rows of titles and notes, such as "Exported,2024-05-01", come before the header."""
    widths = [sum(bool(cell.text) for cell in row) for row in rows[:200]]
    usual = sorted(widths)[len(widths) * 3 // 4] if widths else 0
    for position, width in enumerate(widths):
        if width >= usual or width > 2 or not all(cell.text for cell in rows[position][:width]):
            return position
    return 0


def _with_whole_header(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Marks a header of two rows: groups above the names, as merged cells are saved, or units below them."""
    if len(rows) < 3:
        return rows
    first, second, third = rows[:3]
    names = [cell.text for cell in second if cell.text]
    if has_figures(second) or not has_figures(third):
        return rows
    if sum(bool(cell.text) for cell in first) < len(names) - (not first[0].text):
        texts = [cell.text for cell in first]
        groups: Iterable[str] = accumulate(texts, lambda group, text: text or group)
        header = [
            [Cell(text, header=True) for text in groups],
            [Cell(cell.text, header=True) for cell in second],
        ]
    elif not second[0].text and all(len(name) <= 10 for name in names):
        units = [f"({unit})" if (unit := cell.text.strip("()[]-")) else "" for cell in second]
        header = [
            [Cell(cell.text, header=True) for cell in first],
            [Cell(unit, header=True) for unit in units],
        ]
    else:
        return rows
    return [*header, *rows[2:]]
