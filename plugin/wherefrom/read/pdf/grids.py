"""Finds the rows and columns of a table from where its lines stand."""

from dataclasses import dataclass
from itertools import pairwise
from statistics import mode

from wherefrom.read.pdf.lines import Band, Line, bands_of, flat

_Cells = list[list[Line]]


@dataclass(frozen=True)
class Grid:
    rows: list[_Cells]


def is_tight(above: Line, line: Line) -> bool:
    """Whether a line is as close under another as the lines of one cell are."""
    return abs(line.size - above.size) < 0.5 and line.y - above.y < line.size * 1.45


def grid_of(bands: list[Band]) -> Grid | None:
    full = [band for band in bands if len(band) > 1]
    if len(bands) < 2 or all(map(_is_stretched, full)):
        return None
    spans = _column_spans(bands)
    if len(spans) < 2:
        return None
    columns = {line: _nearest(line, spans) for line in flat(bands)}
    rows: list[_Cells] = []
    for lines in _drawn_rows(columns) or bands:
        cells = [[line for line in lines if columns[line] == position] for position in range(len(spans))]
        if rows and _is_rest_of(rows[-1], cells):
            rows[-1] = [above + below for above, below in zip(rows[-1], cells, strict=True)]
        else:
            rows.append(cells)
    return Grid(rows) if sum(sum(map(bool, row)) > 1 for row in rows) > 1 else None


def _column_spans(bands: list[Band]) -> list[tuple[float, float]]:
    """The stretches of the page's width that the cells cover, leaving out the few that lie across columns."""
    usual = mode(len(band) for band in bands if len(band) > 1)
    typical = next(band for band in bands if len(band) == usual)
    spans: list[tuple[float, float]] = []
    for line in sorted(flat(bands), key=lambda line: line.left):
        if sum(other.left < line.right and line.left < other.right for other in typical) > 1:
            continue
        if spans and line.left < spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], line.right)
        else:
            spans.append((line.left, line.right))
    # A centred heading may stand clear of the short values below it.
    used = [{_nearest(line, spans) for line in band} for band in bands]
    for position in reversed(range(1, len(spans))):
        pair = {position - 1, position}
        in_one_band = any(sum(column in row for row in used) == 1 for column in pair)
        if in_one_band and not any(pair <= row for row in used):
            spans[position - 1 : position + 1] = [(spans[position - 1][0], spans[position][1])]
            used = [{column - (column >= position) for column in row} for row in used]
    return spans


def _nearest(line: Line, spans: list[tuple[float, float]]) -> int:
    overlaps = [min(line.right, right) - max(line.left, left) for left, right in spans]
    return overlaps.index(max(overlaps))


def _drawn_rows(columns: dict[Line, int]) -> list[list[Line]] | None:
    """A row ends where the drawing goes back to the left. None if the file draws in some other order."""
    drawn = sorted(columns, key=lambda line: line.order)
    rows = [drawn[:1]]
    for before, line in pairwise(drawn):
        below = line.y - max(other.y for other in rows[-1]) > line.size * 0.9
        same_cell = columns[line] == columns[before] and (line.y - before.y < line.size * 1.6)
        if columns[line] < columns[before] or (below and not same_cell):
            rows.append([])
        rows[-1].append(line)
    in_order = all(
        max(line.y for line in row) < min(line.y for line in after) for row, after in pairwise(rows)
    )
    by_column = len(rows) == 1 and len(bands_of(drawn)) > 1
    return rows if in_order and not by_column else None


def _is_rest_of(row: _Cells, cells: _Cells) -> bool:
    """Whether these are the second lines of wrapped cells, in a file that draws a table line by line."""
    first = min(flat(cells), key=lambda line: line.y)
    tight = is_tight(max(flat(row), key=lambda line: line.y), first)
    return tight and not all(cells) and (not cells[0] or cells[0][0].text[0].islower())


def _is_stretched(band: Band) -> bool:
    """Whether the gaps may be only the spaces of a justified line: all alike, and between single words."""
    gaps = [(after.left - line.right) / line.size for line, after in pairwise(band)]
    words = all(" " not in line.text for line in band) and any(line.text[0].islower() for line in band)
    return words and max(gaps) - min(gaps) < 0.3 and (len(gaps) > 1 or gaps[0] < 2.5)
