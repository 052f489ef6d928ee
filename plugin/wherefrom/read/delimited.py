"""CSV and TSV, read as one table."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import dropwhile, islice, pairwise

from wherefrom.errors import InputError
from wherefrom.language.text import clean
from wherefrom.limits import MAX_TEXT_BYTES, check_table
from wherefrom.read.cells import TableCell, cell_text, has_figures
from wherefrom.read.content import Content, sections
from wherefrom.read.data_tables import data_tables
from wherefrom.read.headers import is_like_data, is_written_as_data, rows_above_header, with_whole_header
from wherefrom.read.tables import table_paragraphs
from wherefrom.read.wrapping import paragraphs

_NO_DELIMITER = "\x1f"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)


def read_delimited(text: str) -> Content:
    csv.field_size_limit(MAX_TEXT_BYTES)
    if hint := _EXCEL_HINT.match(text):
        delimiter, text = hint[1], text[hint.end() :]
    else:
        delimiter = max("\t;,|", key=lambda candidate: _fit(text[:100_000], candidate))
        if _is_one_column(text[:100_000], delimiter):
            delimiter = _NO_DELIMITER
    written = _rows(text, delimiter)
    rows = list(filter(_width, written))
    above = rows_above_header(rows)
    follows_on = any(
        _width(before) and _width(row) and row is rows[above] for before, row in pairwise(written)
    )
    if follows_on and _is_short_header(*rows[above - 1 : above + 2]):
        above -= 1
    titles = [" ".join(cell.text for cell in row if cell.text) for row in rows[:above]]
    numbers = [number for number, row in enumerate(written, 1 + bool(hint)) if _width(row)]
    return Content(
        sections([*titles, *table_paragraphs(with_whole_header(rows[above:]), headed=True)]),
        tables=data_tables("", rows[above:], numbers[above:]),
    )


def _fit(sample: str, delimiter: str) -> tuple[int, int]:
    """How many rows agree on a width. csv.Sniffer is misled by title rows and by decimal commas."""
    rows = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    widths = Counter(len(row) for row in islice(filter(None, rows), 200))
    unsplit = widths.pop(1, 0)
    if widths.total() * 2 <= unsplit:  # one column of text, with its own semicolons
        return 0, delimiter == ","
    return max(widths.values()), delimiter != "|"


def _is_one_column(sample: str, delimiter: str) -> bool:
    """Typed lines under a heading, whose commas are punctuation: a space follows each, and their number
    varies."""
    first, *lines = [line for line in sample.split("\n")[:200] if line.strip()] or [""]
    counts = {line.count(delimiter) for line in dropwhile(lambda line: delimiter not in line, lines)}
    is_spaced = all(line.count(delimiter) == line.count(f"{delimiter} ") for line in lines)
    return (
        delimiter in ",;" and delimiter not in first and is_spaced and len(counts) > 1 and '"' not in sample
    )


def _width(row: list[TableCell]) -> int:
    return sum(bool(cell.text) for cell in row)


def _rows(text: str, delimiter: str) -> list[list[TableCell]]:
    if _has_lone_quotes(text, delimiter):
        rows = [_line_values(line, delimiter) for line in text.split("\n")]
    else:
        rows = _tabbed_values(text) if delimiter == "\t" else _values(text, delimiter)
    check_table(max((sum(map(bool, row)) for row in rows), default=0), sum(map(any, rows)))
    return [
        [TableCell(cell_text(paragraphs(value)) if "\n" in value else clean(value)) for value in row]
        for row in rows
    ]


def _has_lone_quotes(text: str, delimiter: str) -> bool:
    """Whether a quote is a cell by itself, as a ditto mark is, in a file whose every line is a whole row."""
    if '"' not in text or not re.search(rf'(?m)(^|{re.escape(delimiter)})"({re.escape(delimiter)}|$)', text):
        return False
    return len({len(_line_values(line, delimiter)) for line in text.split("\n") if line.strip()}) == 1


def _line_values(line: str, delimiter: str) -> list[str]:
    if line.count('"') > line.split(delimiter).count('"'):
        with suppress(csv.Error):
            return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
    return line.split(delimiter)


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
    with suppress(csv.Error):
        rows = list(csv.reader(io.StringIO(text), delimiter="\t", skipinitialspace=True, strict=True))
        if not any("\t" in value for row in rows for value in row):
            return rows
    return [_line_values(line, "\t") for line in text.split("\n")]


def _is_short_header(
    row: list[TableCell], first: list[TableCell], second: list[TableCell] | None = None
) -> bool:
    """Whether a row of two cells names the first two columns, and is no note above a header."""
    if _width(row) != 2 or has_figures(row) or row[0].text.endswith(":") or second is None:
        return False
    if has_figures(first) or has_figures(second):
        return is_like_data(first, second) or is_written_as_data(first, second)
    raise InputError(
        f'the row "{row[0].text}, {row[1].text}" could be a note or the header; '
        "give every column a name, or leave an empty row above the header"
    )
