"""Tells a table's titles and header from its rows."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise, zip_longest

from wherefrom.read.cells import YEAR, Row, TableCell, filled, has_figures, is_amount

_DEEPEST = 4
_SYMBOL = (
    r"[kMGcdmµμn]?(?:[mgsltLWVAJN]|Wh|Pa|Hz|B|bar|mol)[²³23]?|h|hr|min|d|yr|ha|lbs?|oz|ft|in|mi|mph|rpm|ppm"
    r"|Nm|°[CF]?|[$€£¥]m?|EUR|USD|GBP|CHF|JPY"
)
_UNIT = re.compile(rf"[(\[].*[)\]]|-|%|(?:{_SYMBOL})(?:/(?:{_SYMBOL}))*")


def header_depth(rows: list[Row], *, headed: bool, guess: bool) -> int:
    """`headed` says that a header is expected. Without `guess`, only one that the author set apart counts."""
    depth = _marked_depth(rows) or (_guessed_depth(rows, headed) if guess and len(rows) > 1 else 0)
    return depth + (0 < depth < len(rows) - 1 and _gives_years(rows[depth], rows[depth + 1 :]))


def _gives_years(row: Row, below: list[Row]) -> bool:
    """Whether the row dates the columns of accounts, under names such as "This year" and "Last year"."""
    years = filled(row)
    if row[0].text or len(years) < 2 or not all(YEAR.fullmatch(cell.text) for cell in years):
        return False
    cells = [cell for each in below for cell in filled(each[1:])]
    return any(each[0].text for each in below) and sum(is_amount(cell.text) for cell in cells) * 2 > len(
        cells
    )


def leading_header(rows: list[Row]) -> list[Row]:
    """The rows to repeat where the table goes on: those set apart, or words that stand over figures."""
    rows = [row for row in rows if filled(row)]
    if depth := _marked_depth(rows):
        return rows[:depth]
    return rows[: _guessed_depth(rows, False)] if len(rows) > 1 and has_figures(rows[-1]) else []


def rows_above_header(rows: Sequence[Row]) -> int:
    """How many rows of titles and notes, such as "Exported,2024-05-01", come before the header."""
    widths = [sum(bool(cell.text) for cell in row) for row in rows[:200]]
    usual = sorted(widths)[len(widths) * 3 // 4] if widths else 0
    for position, width in enumerate(widths):
        if width >= usual or width > 2 or not all(cell.text for cell in rows[position][:width]):
            return position
    return 0


def is_written_as_data(first: Row, second: Row) -> bool:
    """A header's names all begin with a capital, or none does, and no value repeats its column's name."""
    pairs = [
        (one.text, other.text) for one, other in zip(first, second, strict=False) if one.text and other.text
    ]
    cases = [(one[0].isupper(), other[0].isupper()) for one, other in pairs if other[0].isalpha()]
    is_mixed = set(cases) == {(True, True), (False, False)}
    return is_mixed or any(one == other for one, other in pairs)


def with_whole_header(rows: Sequence[Row]) -> Sequence[Row]:
    """Marks a header of two rows: groups above the names, as merged cells are saved, or units below them.

    In doubt the second row is data, since its words would otherwise be put on every other row."""
    if len(rows) < 3 or has_figures(rows[1]) or not has_figures(rows[2]):
        return rows
    first = [cell.text if cell is not before else "" for before, cell in pairwise([None, *rows[0]]) if cell]
    second = [cell.text for cell in rows[1]]
    names = list(filter(None, second[1:]))
    unnamed = [
        below for above, name, below in list(zip_longest(first, second, rows[2]))[1:] if name and not above
    ]
    has_groups = not (first[0] and second[0]) or (
        len(unnamed) > 1 and not is_written_as_data(rows[1], rows[2])
    )
    if all(map(_UNIT.fullmatch, filter(None, second))) and second[0] in ("", "-") and names:
        header = [first, [f"({unit})" if (unit := text.strip("()[]-")) else "" for text in second]]
    elif has_groups and has_figures(list(filter(None, unnamed))):
        groups: Iterable[str] = accumulate(first, lambda group, text: text or group)
        header = [["", *list(groups)[1:]] if second[0] else list(groups), second]
    else:
        return rows
    return [*([TableCell(text, header=True) for text in row] for row in header), *rows[2:]]


def is_marked(row: Row) -> bool:
    return bool(row) and all(cell.header for cell in row)


def is_title(rows: list[Row]) -> bool:
    """Whether the first row stands above the header, rather than being a header that names one column."""
    row = rows[0]
    if len(filled(row)) > 1 or (len(row) == 2 and not row[0].text):
        return False
    if not row[0].text and sum(bool(cell.text) for cell in row) > 1:  # merged, over some columns or over all
        names = rows[-1]
        uncovered = [name for cell, name in zip(row, names, strict=True) if name.text and not cell.text]
        return not is_marked(row) and all(name is names[0] for name in uncovered)
    return row[0] is row[-1] or not is_marked(row) or all(cell.stands_out for cell in filled(rows[-1]))


def _marked_depth(rows: list[Row]) -> int:
    """How many rows the author set apart as the header."""
    cells = [cell for row in rows for cell in filled(row)]
    if all(cell.header for cell in cells):
        return 0
    is_all_bold = all(cell.stands_out for cell in cells)
    for depth, row in enumerate(rows):
        if (
            depth and filled(row) == [row[0]] and row[0] is not rows[depth - 1][0]
        ):  # it names rows, not columns
            return depth
        if all(cell.header for cell in filled(row)):
            continue
        if is_all_bold or not all(cell.stands_out for cell in filled(row)):
            return depth
        if depth and _is_stressed_data(row, rows[depth - 1]):
            return depth
    return 0


def _is_stressed_data(row: Row, above: Row) -> bool:
    """Whether a bold row under the header is a total or the like, and not units or the names in a group."""
    if any(is_amount(cell.text) for cell in row):
        return True
    has_groups = len(filled(above[1:])) < len(above) - 1
    if has_groups or not row[0].text or row[0] is above[0]:
        return False
    return has_figures(row) or is_marked(above)


def _guessed_depth(rows: list[Row], headed: bool) -> int:
    first = rows[0]
    values = [cell.text for cell in filled(first[1:])]
    if not headed and first[0].text:
        if first[0].stands_out and rows[1][0].stands_out and not first[1].stands_out:
            return 0
        is_form = first[0].text.endswith(":") or all(": " in cell.text for cell in filled(first))
        if is_form or any(len(value) > 60 for value in values):
            return 0
        if len(first) == 2 and not _heads_numbers(rows):
            return 0
        if all(is_amount(value) or len(value) < 2 for value in values) and re.search("[.,]", "".join(values)):
            return 0
    if is_like_data(first, rows[1]):
        return 0
    depth = 1
    while depth < min(_DEEPEST, len(rows) - 1) and _names_columns_of(rows[depth - 1], rows[depth]):
        depth += 1
    return depth


def _names_columns_of(above: Row, row: Row) -> bool:
    """Whether the row names the columns of the groups that are merged above it."""
    has_groups = any(
        one is other and one.text and one is not above[0] and left is not right
        for (one, left), (other, right) in pairwise(
            pair for pair in zip(above, row, strict=True) if pair[1].text
        )
    )
    has_no_name = not row[0].text or row[0] is above[0] or not above[0].text
    return has_groups and has_no_name and not any(is_amount(cell.text) for cell in row)


def is_like_data(first: Row, second: Row) -> bool:
    """To take a row of data for the header would put false words on every other row."""
    figures = [(cell, below) for cell, below in zip(first, second, strict=False) if "0" in _shape(below)]
    alike = [
        cell for cell, below in figures if _shape(cell) == _shape(below) and not YEAR.fullmatch(cell.text)
    ]
    return bool(first[0].text and alike) and all("0" in _shape(cell) for cell, _ in figures)


def _shape(cell: TableCell) -> str:
    return re.sub(r"\d[\d.,]*", "0", cell.text)


def _heads_numbers(rows: list[Row]) -> bool:
    """Two unmarked columns are names and values, unless a word stands over nothing but figures."""
    figures = [any(map(str.isdigit, row[1].text)) for row in rows]
    return len(rows) > 2 and not figures[0] and all(figures[1:])
