"""Turns a table into one paragraph a row, in which each cell keeps its row and column headings."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wherefrom.errors import InputError
from wherefrom.read.limits import MAX_COLUMNS
from wherefrom.read.text import clean

_YEAR = re.compile(r"(19|20)\d\d([-/]\d\d)?")


@dataclass(frozen=True, eq=False)
class Cell:
    """A merged cell is one object that stands in each place that it covers."""

    text: str
    header: bool = False  # marked as one, or set in bold


Row = Sequence[Cell]


def cell_text(paragraphs: Iterable[str]) -> str:
    """A cell's paragraphs on one line, still told apart."""
    texts = [text for paragraph in paragraphs if (text := clean(paragraph))]
    return " ".join([*(text if text[-1] in ".,;:!?" else f"{text}," for text in texts[:-1]), *texts[-1:]])


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"a table is wider than the limit of {MAX_COLUMNS} columns")


def table_paragraphs(table: Iterable[Row], *, headed: bool = False) -> list[str]:
    """Rows like "Pump P-200 — Flow: 40 m³/h; Supplier: Acme". `headed` says that a header is expected."""
    rows = _trimmed(table)
    found = []
    while rows and len(_filled(rows[0])) == 1 and not _heads_values(rows):
        found.append(_filled(rows.pop(0))[0].text)  # a title above the header
    depth = _header_depth(rows, headed)
    columns = [
        " ".join(cell.text.rstrip(":") for cell in _filled(column))
        for column in zip(*rows[:depth], strict=True)
    ]
    header = [[cell.text for cell in row] for row in rows[:depth]]
    group = ""
    for position, row in enumerate(rows[depth:], depth + 1):
        if [cell.text for cell in row] in header:
            continue
        if len(_filled(row)) == 1 and row[0] is row[-1]:
            group = row[0].text if columns and position < len(rows) and len(row[0].text) <= 60 else ""
            found.append(row[0].text)
        else:
            found.append(_sentence(row, columns, group) if columns else _unheaded(row))
    return found


def _filled(row: Row) -> list[Cell]:
    return [cell for cell in dict.fromkeys(row) if cell.text]


def _trimmed(table: Iterable[Row]) -> list[Row]:
    """Rows of one length, without the empty rows and columns."""
    rows = [row for row in table if any(cell.text for cell in row)]
    used = sorted({position for row in rows for position, cell in enumerate(row) if cell.text})
    check_width(len(used))
    blank = Cell("")
    return [[row[position] if position < len(row) else blank for position in used] for row in rows]


def _heads_values(rows: list[Row]) -> bool:
    """Whether a first row with one cell heads the second of two columns, under an empty corner."""
    return len(rows[0]) == 2 and not rows[0][0].text


def _header_depth(rows: list[Row], headed: bool) -> int:
    if len(rows) < 2:
        return 0
    marked = next((n for n, row in enumerate(rows) if not all(cell.header for cell in _filled(row))), 0)
    if marked:
        # A heading across the whole table names the rows below it, not the columns.
        return next((n for n in range(1, marked) if rows[n][0] is rows[n][-1]), marked)
    first = rows[0]
    values = [cell.text for cell in _filled(first[1:])]
    if not headed and first[0].text:
        if first[0].header and rows[1][0].header and not first[1].header:
            return 0
        if first[0].text.endswith(":") or any(len(value) > 60 for value in values):
            return 0
        if len(first) == 2 and not _heads_numbers(rows):
            return 0
    if _is_like_data(first, rows[1]):
        return 0
    has_groups = len(_filled(first)) < sum(bool(cell.text) for cell in first)
    return 2 if has_groups and len(rows) > 2 and (rows[1][0] is first[0] or not rows[1][0].text) else 1


def _is_like_data(first: Row, second: Row) -> bool:
    """To take a row of data for the header would put false words on every other row."""
    figures = [(cell, below) for cell, below in zip(first, second, strict=True) if "0" in _shape(below)]
    alike = [
        cell for cell, below in figures if _shape(cell) == _shape(below) and not _YEAR.fullmatch(cell.text)
    ]
    return bool(first[0].text and alike) and all("0" in _shape(cell) for cell, _ in figures)


def _shape(cell: Cell) -> str:
    return re.sub(r"\d[\d.,]*", "0", cell.text)


def _heads_numbers(rows: list[Row]) -> bool:
    """Two unmarked columns are names and values, unless a word stands over nothing but figures."""
    figures = [any(map(str.isdigit, row[1].text)) for row in rows]
    return len(rows) > 2 and not figures[0] and all(figures[1:])


def _sentence(row: Row, columns: list[str], group: str) -> str:
    headings: dict[Cell, list[str]] = {}
    for cell, column in zip(row, columns, strict=True):
        if cell.text and column not in headings.setdefault(cell, []):
            headings[cell].append(column)
    (first, name), *rest = [(cell.text, " / ".join(filter(None, names))) for cell, names in headings.items()]
    fields = [f"{column}: {text}" if column else text for text, column in rest]
    if not row[0].text:
        subject, fields = group, [f"{name}: {first}" if name else first, *fields]
    else:
        subject = _subject(first, name) + (f" ({group})" if group else "")
    # A full stop before a semicolon would cut the row into sentences that have lost their headings.
    said = "; ".join([*(re.sub(r"(?<=[a-z]{4})\.$", "", field) for field in fields[:-1]), *fields[-1:]])
    return " — ".join(filter(None, (subject, said)))


def _subject(text: str, column: str) -> str:
    if not column or column.casefold() in text.casefold().split():
        return text
    # "Pump P-200" and "Year 2024" read as names; "Site Northgate" would make a name that nobody uses.
    is_code = " " not in text and any(map(str.isdigit, text))
    return f"{column} {text}" if is_code else f"{text} ({column})"


def _unheaded(row: Row) -> str:
    first, *rest = (cell.text for cell in _filled(row))
    if len(rest) == 1:
        is_marker = len(first) <= 4 and (first[-1] in ".)" or not first[0].isalnum())
        return f"{first} {rest[0]}" if is_marker else f"{first.rstrip(': ')}: {rest[0]}"
    if all(text.endswith(":") for text in [first, *rest][::2]) and len(rest) % 2:
        return "; ".join(
            f"{name} {value}" for name, value in zip([first, *rest[1::2]], rest[::2], strict=True)
        )
    return " — ".join(filter(None, (first, "; ".join(rest))))
