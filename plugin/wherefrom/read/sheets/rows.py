"""Finds the tables on a sheet, and makes a part of each row, so that a citation can name it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from wherefrom.language.text import clean
from wherefrom.limits import check_table
from wherefrom.model.text import Part
from wherefrom.read.blocks import Writer
from wherefrom.read.cells import Row, TableCell, filled, has_figures, is_amount
from wherefrom.read.content import Content, real_title
from wherefrom.read.data_tables import DataTable, data_tables
from wherefrom.read.headers import rows_above_header, with_whole_header
from wherefrom.read.tables import numbered_paragraphs

_NOTE = re.compile(r"(?:(\*{1,3}|[†‡]) ?|(\d\d?)[.)] )([^*\s].*)")
_MARK = re.compile(r"(?<=[\w%).])(?:\*{1,3}|[†‡])(?![\w*(])|(?:(?<=[Nn]ote: )|(?<=[Nn]otes: ))\d\d?(?=;|$)")
_BLANK = TableCell("")
_Rows = dict[int, dict[int, TableCell]]


@dataclass
class Worksheet:
    """Rows and columns are counted from 0."""

    name: str
    hidden: bool = False
    cells: dict[tuple[int, int], TableCell] = field(default_factory=dict)  # those that hold something
    merged: list[tuple[range, range]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)  # text boxes
    uncomputed: int = 0  # formulas that were saved without their results


def workbook_content(sheets: Iterable[Worksheet], title: str | None) -> Content:
    parts: list[Part] = []
    tables: list[DataTable] = []
    omitted = []
    for sheet in sheets:
        name = clean(sheet.name)
        if sheet.hidden:
            omitted += [f'the hidden sheet "{name}" was not read'] if sheet.cells else []
            continue
        if any(row in sheet.hidden_rows or column in sheet.hidden_columns for row, column in sheet.cells):
            omitted.append(f'the hidden rows and columns of the sheet "{name}" were not read')
        if sheet.uncomputed:
            omitted.append(f'formulas of the sheet "{name}" have no results; open it and save it again')
        own: list[Part] = []
        for side in (side for rows in _tables(_shown(sheet)) for side in _sides(rows)):
            grid, above = _grid(side)
            own += _parts(name, list(side), grid, above)
            tables += data_tables(name, grid[above:], [number + 1 for number in side][above:])
        parts += _with_their_notes(own)
        if notes := Writer().text(sheet.notes):
            parts.append(Part(notes, heading=name))
    return Content(tuple(parts), real_title(title), omitted=tuple(omitted), tables=tuple(tables))


def _with_their_notes(rows: list[Part]) -> Iterator[Part]:
    """A row repeats the notes under its table that it refers to, by a star or in a column of notes."""
    notes = {found[1] or found[2]: found[3] for row in rows if (found := _NOTE.fullmatch(row.text))}
    for row in rows:
        cited = [mark for mark in dict.fromkeys(_MARK.findall(row.text)) if mark in notes] if notes else []
        if cited:
            text = _MARK.sub(lambda found: f"[^{found[0]}]" if found[0] in notes else found[0], row.text)
            row = replace(row, text="\n\n".join([text, *(f"[^{mark}]: {notes[mark]}" for mark in cited)]))
        yield row


def _shown(sheet: Worksheet) -> _Rows:
    cells = dict(sheet.cells)
    rows, columns = (sorted({place[axis] for place in cells}) for axis in (0, 1))
    check_table(len(columns), len(rows))
    used, last = set(rows), columns[-1] if columns else 0
    for down, across in sheet.merged:
        if cell := sheet.cells.get((down.start, across.start)):
            reach = range(across.start, min(across.stop, last + 1))
            spanned = [row for row in down[: len(used) * 2] if row in used]
            check_table(min(len(reach), len(columns)), len(spanned))
            cells.update({(row, column): cell for row in spanned for column in columns if column in reach})
    found: _Rows = {}
    for (row, column), cell in sorted(cells.items(), key=lambda each: each[0]):
        if row not in sheet.hidden_rows and column not in sheet.hidden_columns and cell.text:
            found.setdefault(row, {})[column] = cell
    # A row that is hidden or struck out leaves no gap in its table.
    return dict(sorted(({row: {} for row in used} | found).items()))


def _tables(rows: _Rows) -> Iterator[_Rows]:
    """An empty row may be within a table, so a new one begins only with a header of its own."""
    table: _Rows = {}
    titles: _Rows = {}
    for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
        block = {row: rows[row] for _, row in run if rows[row]}
        wide = [list(cells.values()) for cells in block.values() if len(set(cells.values())) > 1]
        if not wide:
            titles |= block
            continue
        if table and _begins_table(wide, table):
            yield table
            table = {}
        table, titles = table | titles | block, {}
    yield from filter(None, (table, titles))


def _begins_table(rows: list[list[TableCell]], before: _Rows) -> bool:
    first, width = rows[0], max(map(len, before.values()))
    if len(rows) < 2 or any(is_amount(cell.text) for cell in first):
        return False
    is_set_apart = all(cell.bold for cell in first) or (has_figures(rows[1]) and not has_figures(first))
    return is_set_apart or len(first) > width == 2


def _sides(rows: _Rows) -> list[_Rows]:
    """Tables side by side have an empty column between them, and each has its own names down its left."""
    wide = {row: cells for row, cells in rows.items() if len(set(cells.values())) > 1}
    columns = sorted({column for cells in wide.values() for column in cells})
    for position, (before, edge) in enumerate(pairwise(columns), 1):
        if edge - before > 1 and 1 < position < len(columns) - 1:
            left = {
                row: kept for row, cells in rows.items() if (kept := {c: cells[c] for c in cells if c < edge})
            }
            right = {
                row: kept
                for row, cells in rows.items()
                if (kept := {c: cells[c] for c in cells if c >= edge})
            }
            if not has_figures([cells[edge] for cells in right.values() if edge in cells]):
                return [left, *_sides(right)]
    return [rows]


def _grid(rows: _Rows) -> tuple[list[Row], int]:
    """With the number of its rows that are above the header."""
    columns = sorted({column for cells in rows.values() for column in cells})
    grid: list[Row] = [[cells.get(column, _BLANK) for column in columns] for cells in rows.values()]
    return grid, rows_above_header([filled(row) if len(filled(row)) == 1 else row for row in grid[:200]])


def _parts(sheet: str, numbers: list[int], grid: list[Row], above: int) -> Iterator[Part]:
    texts = [
        (n, ": ".join(cell.text.rstrip(":") for cell in filled(row))) for n, row in enumerate(grid[:above])
    ]
    texts += [
        (above + position, text) for position, text in numbered_paragraphs(with_whole_header(grid[above:]))
    ]
    # The table's title says what its rows are of.
    titled = len(grid[0]) > 1 and len(filled(grid[0])) == 1 and texts[:1] == [(0, filled(grid[0])[0].text)]
    title = [texts[0][1]] if titled and len(texts[0][1]) <= 80 and texts[0][1] != sheet else []
    for position, text in texts:
        path = [sheet, *(title if position else []), f"row {numbers[position] + 1}"]
        if written := Writer().text([text]):
            yield Part(written, heading=" › ".join(path))
