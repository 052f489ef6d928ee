"""The rows of a CSV file or a sheet as data, for `load`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from wherefrom.read.cells import Row, TableCell, filled
from wherefrom.read.headers import header_depth, with_whole_header

_TOTAL = re.compile(r"(grand |sub-?)?totals?:?", re.IGNORECASE)


@dataclass(frozen=True)
class DataTable:
    sheet: str  # empty for a file that has no sheets
    header: tuple[str, ...]
    rows: tuple[tuple[int, tuple[str, ...]], ...]  # each with its number in the file, from 1


def data_tables(sheet: str, grid: Sequence[Row], numbers: Sequence[int]) -> tuple[DataTable, ...]:
    """None if the grid has no header. A total is no row of data, nor is a repeated header or a merged row."""
    width = max(map(len, grid), default=0)
    rows: list[Row] = [[*row, *[TableCell("")] * (width - len(row))] for row in with_whole_header(grid)]
    if not (depth := header_depth(rows, headed=True, guess=True)):
        return ()
    names = ([cell.text.rstrip(":") for cell in row] for row in rows[:depth])
    header = tuple(" ".join(filter(None, column)) for column in zip_longest(*names))
    body = (
        (number, tuple(cell.text for cell in row))
        for number, row in zip(numbers[depth:], rows[depth:], strict=True)
        if filled(row) and not _TOTAL.fullmatch(filled(row)[0].text)
        if not (width > 1 and row[0].text and row[0] is row[-1])
    )
    return (DataTable(sheet, header, tuple(row for row in body if row[1] != header)),)
