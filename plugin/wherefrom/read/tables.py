"""Turns a table into one paragraph a row, in which each cell keeps its row and column headings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from wherefrom.language.text import clean
from wherefrom.limits import check_table

_YEAR = re.compile(r"(19|20)\d\d([-/]\d\d)?")


@dataclass(frozen=True, eq=False)
class Cell:
    """A merged cell is one object that stands in each place that it covers."""

    text: str
    header: bool = False  # marked as one
    bold: bool = False  # as a header may be, and so may a total

    @property
    def stands_out(self) -> bool:
        return self.header or self.bold


Row = Sequence[Cell]


def cell_text(paragraphs: Iterable[str]) -> str:
    """A cell's paragraphs on one line, still told apart."""
    texts = [text for paragraph in paragraphs if (text := clean(paragraph))]
    return " ".join([*(text if text[-1] in ".,;:!?" else f"{text}," for text in texts[:-1]), *texts[-1:]])


def table_paragraphs(table: Sequence[Row], *, headed: bool = False) -> list[str]:
    """Rows like "Pump P-200 — Flow: 40 m³/h; Supplier: Acme". `headed` says that a header is expected."""
    rows = _trimmed(table)
    titles = 0
    while titles < len(rows) and _is_title(rows[titles : titles + 2]):
        titles += 1
    found, rows = [_filled(row)[0].text for row in rows[:titles]], rows[titles:]
    depth = _marked_depth(rows)
    # Markdown has no table without a header, so its authors leave that row empty.
    if not depth and len(rows) > 1 and (_filled(table[0]) or not _is_marked(table[0])):
        depth = _guessed_depth(rows, headed)
    return found + list(_body(rows[:depth], rows[depth:]))


def _body(header: list[Row], rows: list[Row]) -> Iterator[str]:
    columns, group = _columns(header), ""
    repeats = [[cell.text for cell in row] for row in header]
    for row, below in zip_longest(rows, rows[1:]):
        if len(_filled(row)) == 1 and row[0] is row[-1]:
            group = row[0].text if columns and below and len(row[0].text) <= 60 else ""
            yield row[0].text
        elif [cell.text for cell in row] in repeats:
            columns = _columns(header)
        elif columns and below and _is_new_header(row, below):
            columns = _columns([row])
        else:
            yield _sentence(row, columns, group) if columns else _unheaded(row)


def _columns(header: list[Row]) -> list[str]:
    return [
        " ".join(cell.text.rstrip(":") for cell in _filled(column)) for column in zip(*header, strict=True)
    ]


def _is_new_header(row: Row, below: Row) -> bool:
    """Of a second table within the frame of the first."""
    names_each_column = len(_filled(row[1:])) == len(row) - 1
    return _is_marked(row) and not _is_marked(below) and names_each_column and not has_figures(row)


def has_figures(row: Row) -> bool:
    return any(cell.text[:1].isdigit() for cell in row)


def _is_marked(row: Row) -> bool:
    return bool(row) and all(cell.header for cell in row)


def _filled(row: Row) -> list[Cell]:
    return [cell for cell in dict.fromkeys(row) if cell.text]


def _trimmed(table: Iterable[Row]) -> list[Row]:
    """Rows of one length, without the empty rows and columns."""
    rows = [row for row in table if any(cell.text for cell in row)]
    used = sorted({position for row in rows for position, cell in enumerate(row) if cell.text})
    check_table(len(used), len(rows))
    blank = Cell("")
    return [[row[position] if position < len(row) else blank for position in used] for row in rows]


def _is_title(rows: list[Row]) -> bool:
    """Whether the first row stands above the header, rather than being a header that names one column."""
    row = rows[0]
    if len(_filled(row)) > 1 or (len(row) == 2 and not row[0].text):
        return False
    return row[0] is row[-1] or not _is_marked(row) or all(cell.stands_out for cell in _filled(rows[-1]))


def _marked_depth(rows: list[Row]) -> int:
    """How many rows the author set apart as the header."""
    cells = [cell for row in rows for cell in _filled(row)]
    if all(cell.header for cell in cells):
        return 0
    is_all_bold = all(cell.stands_out for cell in cells)
    for depth, row in enumerate(rows):
        if depth and row[0] is row[-1]:  # a heading across the whole table names rows, not columns
            return depth
        if all(cell.header for cell in _filled(row)):
            continue
        if is_all_bold or not all(cell.stands_out for cell in _filled(row)):
            return depth
        if depth and _is_stressed_data(row, rows[depth - 1]):
            return depth
    return 0


def _is_stressed_data(row: Row, above: Row) -> bool:
    """Whether a bold row under the header is a total or the like, and not units or the names in a group."""
    has_groups = len(_filled(above[1:])) < len(above) - 1
    if has_groups or not row[0].text or row[0] is above[0]:
        return False
    return has_figures(row) or _is_marked(above)


def _guessed_depth(rows: list[Row], headed: bool) -> int:
    first = rows[0]
    values = [cell.text for cell in _filled(first[1:])]
    if not headed and first[0].text:
        if first[0].stands_out and rows[1][0].stands_out and not first[1].stands_out:
            return 0
        if first[0].text.endswith(":") or any(len(value) > 60 for value in values):
            return 0
        if len(first) == 2 and not _heads_numbers(rows):
            return 0
    if is_like_data(first, rows[1]):
        return 0
    has_groups = len(_filled(first)) < sum(bool(cell.text) for cell in first)
    return 2 if has_groups and len(rows) > 2 and (rows[1][0] is first[0] or not rows[1][0].text) else 1


def is_like_data(first: Row, second: Row) -> bool:
    """To take a row of data for the header would put false words on every other row."""
    figures = [(cell, below) for cell, below in zip(first, second, strict=False) if "0" in _shape(below)]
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
