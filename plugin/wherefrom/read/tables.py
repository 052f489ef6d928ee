"""Turns a table into one paragraph a row, in which each cell keeps its row and column headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from wherefrom.limits import check_table
from wherefrom.read.cells import Row, TableCell, filled, has_figures, is_figure
from wherefrom.read.headers import header_depth, is_marked, is_title

_CURRENCY = re.compile(r"[A-Z]{0,2}[$€£¥₹]\(?|\(")
_CLOSING = re.compile(r"\)?%?\)?")


def table_paragraphs(table: Sequence[Row], *, headed: bool = False) -> list[str]:
    """Rows like "Pump P-200 — Flow: 40 m³/h; Supplier: Acme". `headed` says that a header is expected."""
    return [text for _, text in numbered_paragraphs(table, headed=headed)]


def numbered_paragraphs(table: Sequence[Row], *, headed: bool = False) -> list[tuple[int, str]]:
    """Each with its row's position in the table."""
    positions = [position for position, row in enumerate(table) if any(cell.text for cell in row)]
    rows = _trimmed([table[position] for position in positions])
    titles = 0
    while titles < len(rows) and is_title(rows[titles : titles + 2]):
        titles += 1
    texts, rows = [filled(row)[0].text for row in rows[:titles]], rows[titles:]
    # Markdown has no table without a header, so its authors leave that row empty.
    has_none = bool(table) and is_marked(table[0]) and not filled(table[0])
    depth = header_depth(rows, headed=headed, guess=not has_none)
    texts += [*[""] * depth, *_body(rows[:depth], rows[depth:])]
    return [(position, text) for position, text in zip(positions, texts, strict=True) if text]


def _trimmed(rows: list[Row]) -> list[Row]:
    """Rows of one length, without the empty columns."""
    used = sorted({position for row in rows for position, cell in enumerate(row) if cell.text})
    check_table(len(used), len(rows))
    blank = TableCell("")
    return [[row[position] if position < len(row) else blank for position in used] for row in rows]


def _body(header: list[Row], rows: list[Row]) -> Iterator[str]:
    """One text for each row, which is empty for a header."""
    named = columns = _with_inner_columns(_columns(header), rows)
    group = ""
    repeats = [[cell.text for cell in row] for row in header]
    for row, below, parent in zip_longest(rows, rows[1:], _parents(rows)):
        if len(filled(row)) == 1 and row[0] is row[-1]:
            group = row[0].text if columns and below and len(row[0].text) <= 60 else ""
            yield row[0].text
        elif [cell.text for cell in row] in repeats:
            columns = named
            yield ""
        elif columns and below and _is_new_header(row, below):
            columns = _columns([row])
            yield ""
        else:
            row = _with_signs_joined(row, columns or [""] * len(row))
            within = (group if parent is None else parent).rstrip(": ")
            yield _sentence(row, columns, within) if columns else _unheaded(row, within)


def _parents(rows: list[Row]) -> Iterator[str]:
    """The row under which each is indented, in a table that has names of groups, as accounts have."""
    if not any(
        filled(row) == [row[0]] and below[0].text and below[0].indent > row[0].indent + 2
        for row, below in pairwise(rows)
    ):
        return
    trail: list[TableCell] = []
    for first in (row[0] for row in rows):
        if first.text:
            trail = [*(outer for outer in trail if outer.indent < first.indent - 2), first]
        yield trail[-2].text if len(trail) > 1 and len(trail[-2].text) <= 60 else ""


def _with_signs_joined(row: Row, columns: list[str]) -> Row:
    """Accounts set "$", ")" and "%" in cells of their own, to line up the digits."""
    if not any(0 < len(cell.text) < 5 and cell.text[-1] in "$€£¥₹()%" for cell in row):
        return row
    joined = list(row)
    for one, other in pairwise(position for position, cell in enumerate(row) if cell.text):
        left, right = joined[one], joined[other]
        is_one_column = len({columns[one], columns[other]} - {""}) < 2
        is_sign = (_CURRENCY.fullmatch(left.text) and is_figure(right.text)) or (
            is_figure(left.text) and _CLOSING.fullmatch(right.text)
        )
        if left is not right and is_one_column and is_sign:
            whole = replace(right, text=left.text + right.text)
            joined = [whole if cell is left or cell is right else cell for cell in joined]
    return joined


def _columns(header: list[Row]) -> list[str]:
    return [
        " ".join(cell.text.rstrip(":") for cell in filled(column)) for column in zip(*header, strict=True)
    ]


def _with_inner_columns(columns: list[str], rows: list[Row]) -> list[str]:
    """Accounts set a year's items in a column with no name, to the left of the one that has its totals."""
    named = list(columns)
    for position in range(1, len(columns) - 1):
        if not columns[position] and columns[position + 1]:
            pairs = [(row[position].text, row[position + 1].text) for row in rows if row[position].text]
            if all(is_figure(item) and not total for item, total in pairs):
                named[position] = columns[position + 1]
    return named


def _is_new_header(row: Row, below: Row) -> bool:
    """Of a second table within the frame of the first."""
    names_each_column = len(filled(row[1:])) == len(row) - 1
    return is_marked(row) and not is_marked(below) and names_each_column and not has_figures(row)


def _sentence(row: Row, columns: list[str], group: str) -> str:
    headings: dict[TableCell, list[str]] = {}
    for cell, column in zip(row, columns, strict=True):
        if cell.text and column not in headings.setdefault(cell, []):
            headings[cell].append(column)
    (first, name), *rest = [(cell.text, " / ".join(filter(None, names))) for cell, names in headings.items()]
    fields = [f"{column}: {text}" if column else text for text, column in rest]
    if not row[0].text:
        subject, fields = group, [f"{name}: {first}" if name else first, *fields]
    else:
        subject = _within(_subject(first, name), group)
    # A full stop before a semicolon would cut the row into sentences that have lost their headings.
    said = "; ".join([*(re.sub(r"(?<=[a-z]{4})\.$", "", field) for field in fields[:-1]), *fields[-1:]])
    return " — ".join(filter(None, (subject, said)))


def _within(subject: str, group: str) -> str:
    is_named = not group or f" {group.casefold()} " in f" {subject.casefold()} "
    return subject if is_named else f"{subject} ({group})"


def _subject(text: str, column: str) -> str:
    if not column or column.casefold() in text.casefold().split():
        return text
    if column[0] + column[-1] == "()":  # as in "(in thousands)"
        return f"{text} {column}"
    # "Pump P-200" and "Year 2024" read as names; "Site Northgate" would make a name that nobody uses.
    is_code = " " not in text and any(map(str.isdigit, text))
    return f"{column} {text}" if is_code else f"{text} ({column})"


def _unheaded(row: Row, group: str) -> str:
    texts = [cell.text for cell in filled(row)]
    first, *rest = texts
    if all(": " in text for text in texts):
        return "; ".join(texts)
    if len(rest) == 1:
        is_marker = len(first) <= 5 and (first[-1] in ".)" or not any(map(str.isalnum, first)))
        return f"{first} {rest[0]}" if is_marker else f"{_within(first.rstrip(': '), group)}: {rest[0]}"
    if all(text.endswith(":") for text in texts[::2]) and len(rest) % 2:
        return "; ".join(f"{name} {value}" for name, value in zip(texts[::2], texts[1::2], strict=True))
    return " — ".join(filter(None, (_within(first, group), "; ".join(rest))))
