"""Finds the rows and columns of a table from where its lines stand."""

import re
from bisect import bisect
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import mode

from wherefrom.read.cells import is_amount, is_figure
from wherefrom.read.pdf.lines import Band, Line, bands_of, flat

Cells = list[list[Line]]  # a merged cell is one list, in each place that it covers
_Span = tuple[float, float]

_OPEN_END = re.compile(r"([,&/–-]|\b(of|and|or|to|in|by|for|with|from|on|the))$")


@dataclass(frozen=True)
class Grid:
    rows: list[Cells]


def is_tight(above: Line, line: Line) -> bool:
    """Whether a line is as close under another as the lines of one cell are."""
    return abs(line.size - above.size) < 0.5 and line.y - above.y < line.size * 1.45


def grid_of(bands: list[Band]) -> Grid | None:
    full = [band for band in bands if len(band) > 1]
    if len(bands) < 2 or all(map(_is_stretched, full)):
        return None
    head = _head_of_figures(bands)
    spans = _column_spans(bands[head:], bands[:head][-1:])
    if len(spans) < 2:
        return None
    columns = {line: _nearest(line, spans) for line in flat(bands[head:])}

    def cells(lines: list[Line]) -> Cells:
        return [[line for line in lines if columns[line] == position] for position in range(len(spans))]

    if ruled := _ruled_rows(bands[head:]):
        rows = list(map(cells, ruled))
    elif head or _is_figures(bands):
        rows = rows_by_baseline(cells(flat(bands[head:])))
    else:
        rows = _with_wraps_joined(list(map(cells, _drawn_rows(columns) or bands)))
    rows = [*_header(bands[:head], spans), *rows]
    return Grid(rows) if sum(sum(map(bool, row)) > 1 for row in rows) > 1 else None


def _is_figures(bands: list[Band]) -> bool:
    full = [band for band in bands if len(band) > 1]
    return sum(is_figure(band[-1].text) for band in full) >= max(2, len(full) * 0.6)


def _head_of_figures(bands: list[Band]) -> int:
    """In a table of figures, how many bands stand above the first row, with a name over a column."""
    first = next((n for n, band in enumerate(bands) if any(is_amount(line.text) for line in band[1:])), 0)
    if not _is_figures(bands) or first > 7:
        return 0
    edge = bands[first][0].right
    named = [n + 1 for n, band in enumerate(bands[:first]) if band[-1].left > edge]
    # A row whose values are words is not the header, which is bold or else ends with its first name.
    rows = [n for n in named if bands[n - 1][0].left < edge and len(bands[n - 1]) > 1]
    bold = [n for n in named if bands[n - 1][-1].bold]
    return max(bold) if bold else min(rows, default=max(named, default=0))


def _header(bands: list[Band], spans: list[_Span]) -> list[Cells]:
    """A name that is centred over several columns is merged over them. The lines over one column are one."""
    rows: list[Cells] = []
    for band in bands:
        row: Cells = [[] for _ in spans]
        names = [line for line in band if line.left > spans[0][1] or _nearest(line, spans)]
        for line in band:
            covered = _covered(line, names, spans) if band is not bands[-1] else [_nearest(line, spans)]
            cell = [*row[covered[0]], line]
            for position in covered:
                row[position] = cell
        if rows and not any(one and one is other for one, other in (*pairwise(row), *pairwise(rows[-1]))):
            row = [above + below for above, below in zip(rows.pop(), row, strict=True)]
        rows.append(row)
    return rows


def _covered(line: Line, names: list[Line], spans: list[_Span]) -> list[int]:
    if line in names:
        width, rest = divmod(len(spans) - 1, len(names))
        share = range(1 + names.index(line) * width, 1 + (names.index(line) + 1) * width)
        if width > 1 and not rest:
            left, right = spans[share[0]][0], spans[share[-1]][1]
            if abs(line.left + line.right - left - right) / 2 < (right - left) / width * 0.45:
                return list(share)
    crossed = [n for n, (left, right) in enumerate(spans) if line.left < right and left < line.right]
    return crossed or [_nearest(line, spans)]


def _column_spans(bands: list[Band], names: list[Band]) -> list[_Span]:
    """The stretches of the page's width that the cells cover, leaving out the few that lie across columns."""
    usual = mode([len(band) for band in bands if len(band) > 1] or [len(bands[0])])
    typical = next(band for band in bands if len(band) == usual)
    lines = [line for line in flat(bands) if sum(_overlap(line, other) for other in typical) < 2]
    # A column with no values has only its name.
    lines += [name for name in flat(names) if not any(_overlap(name, line) for line in lines)]
    spans: list[_Span] = []
    for line in sorted(lines, key=lambda line: line.left):
        if spans and line.left < spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], line.right)
        else:
            spans.append((line.left, line.right))
    # A centred heading may stand clear of the short values below it.
    used = [{_nearest(line, spans) for line in band} for band in (*names, *bands)]
    for position in reversed(range(1, len(spans))):
        pair = {position - 1, position}
        in_one_band = any(sum(column in row for row in used) == 1 for column in pair)
        if in_one_band and not any(pair <= row for row in used):
            spans[position - 1 : position + 1] = [(spans[position - 1][0], spans[position][1])]
            used = [{column - (column >= position) for column in row} for row in used]
    return spans


def _overlap(line: Line, other: Line) -> bool:
    return other.left < line.right and line.left < other.right


def _nearest(line: Line, spans: list[_Span]) -> int:
    overlaps = [min(line.right, right) - max(line.left, left) for left, right in spans]
    return overlaps.index(max(overlaps))


def _ruled_rows(bands: list[Band]) -> list[list[Line]] | None:
    """The rows, if there is a rule between each two of them."""
    full = [band for band in bands if len(band) > 1]
    rules = sorted({band[0].under_rule or 0 for band in full})
    if len(rules) < 3 or any(line.under_rule != band[0].under_rule for band in full for line in band):
        return None  # such as the lines under links
    groups = [list(group) for _, group in groupby(bands, lambda band: bisect(rules, band[0].y))]
    for group in groups:
        level = [band for band in group if len(band) > 1]
        if sum(not any(line.text[0].islower() for line in band) for band in level) > 2:
            return None
        if len(group) > 1 and _is_figures(bands):
            return None
    return list(map(flat, groups))


def rows_by_baseline(columns: Cells) -> list[Cells]:
    """A row is where its values are. A name that wraps may end or begin on that line, or stand around it."""
    places = {id(line): position for position, cell in enumerate(columns) for line in cell}
    rows = [
        [[line for line in band if places[id(line)] == position] for position in range(len(columns))]
        for band in bands_of(flat(columns))
    ]
    return _with_wraps_joined(rows)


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


def _with_wraps_joined(rows: list[Cells]) -> list[Cells]:
    """Joins the further lines of wrapped cells to their row."""
    joined: list[Cells] = []
    width = max((line.right for cells in rows for line in cells[0]), default=0)
    for cells, following in zip(rows, [*rows[1:], None], strict=True):
        if joined and _is_rest_of(joined[-1], cells, following, width):
            joined[-1] = [above + below for above, below in zip(joined[-1], cells, strict=True)]
        else:
            joined.append(cells)
    return joined


def _is_rest_of(row: Cells, cells: Cells, following: Cells | None, edge: float) -> bool:
    """`edge` is where the longest name in the first column ends."""
    last, first = max(flat(row), key=lambda line: line.y), min(flat(cells), key=lambda line: line.y)
    if not is_tight(last, first):
        return False
    if any(
        is_figure(a[-1].text) and is_figure(b[0].text) for a, b in zip(row, cells, strict=True) if a and b
    ):
        return False
    if not cells[0] or first.y - last.y < first.size * 0.8:  # or it is centred beside two lines
        return True
    name, before = cells[0][0], row[0][-1] if row[0] else None
    if before is None or (all(cells) and any(row[1:])):
        return False
    if _OPEN_END.search(before.text):
        return True
    if before.right + name.first_word < edge:  # its first word would have fitted on the line above
        return False
    if name.text[0].islower() or (name.text[0] == "(" and not any(cells[1:])):
        return True
    # A name alone, closer to the row above it than rows are to each other.
    gap = min(line.y for line in flat(following)) - first.y if following else 0
    return not any(cells[1:]) and gap > (first.y - last.y) * 1.2 and name.bold == last.bold


def _is_stretched(band: Band) -> bool:
    """Whether the gaps may be only the spaces of a justified line: all alike, and between single words."""
    gaps = [(after.left - line.right) / line.size for line, after in pairwise(band)]
    words = all(" " not in line.text for line in band) and any(line.text[0].islower() for line in band)
    return words and max(gaps) - min(gaps) < 0.3 and (len(gaps) > 1 or gaps[0] < 2.5)
