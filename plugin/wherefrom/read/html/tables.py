"""Where each cell of an HTML table stands, as a browser lays it out."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby

from lxml.etree import _Element as Element

from wherefrom.limits import check_table
from wherefrom.read.cells import Row, TableCell

_GROUPS = ("thead", "tbody", "tfoot", "table")


@dataclass(frozen=True)
class SourceRow:
    group: Element
    cells: list[Element] = field(default_factory=list)


def rows_of(table: Element) -> list[SourceRow]:
    """Authors wrap cells in a form, or leave out the <tr> of a header, and browsers still show a row."""
    rows: dict[Element, SourceRow] = {}
    for element in table.iter("tr", "td", "th"):
        if next(element.iterancestors("table")) is not table:
            continue
        owner = element if element.tag == "tr" else next(element.iterancestors("tr", *_GROUPS))
        if owner not in rows:
            rows[owner] = SourceRow(next(element.iterancestors(*_GROUPS)))
        if element is not owner:
            rows[owner].cells.append(element)
    return sorted(rows.values(), key=lambda row: row.group.tag == "tfoot")


def is_layout(table: Element, rows: list[SourceRow]) -> bool:
    if table.get("role") == "presentation" or all(len(row.cells) < 2 for row in rows):
        return True
    if any(cell.tag == "th" for row in rows for cell in row.cells):
        return False
    inner = table.iterdescendants("table", "h1", "h2", "h3", "h4", "h5", "h6")
    return len(rows) == 1 or next(inner, None) is not None


def grid_of(rows: list[SourceRow], read: Callable[[Element], TableCell]) -> list[Row]:
    """A merged cell ends with its group of rows, however many it claims."""
    groups = groupby(rows, key=lambda row: row.group)
    return [row for _, group in groups for row in _placed(list(group), read)]


def _placed(rows: list[SourceRow], read: Callable[[Element], TableCell]) -> list[Row]:
    grid: list[dict[int, TableCell]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for element in row.cells:
            while left in grid[top]:
                left += 1
            right = left + min(_span(element, "colspan") or 1, 1000)  # where browsers cap it
            check_table(right, len(rows))
            places = dict.fromkeys(range(left, right), read(element))
            for covered in grid[top : top + (_span(element, "rowspan") or len(rows))]:
                covered.update(places)
    blank = TableCell("")
    return [[row.get(column, blank) for column in range(max(row, default=-1) + 1)] for row in grid]


def _span(cell: Element, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,6})", cell.get(name, ""))
    return int(digits[1]) if digits else 1
