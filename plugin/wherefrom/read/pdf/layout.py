"""Puts a page's lines in reading order, as columns and tables.

White space shows where a page could be cut. The order of drawing shows which kind of cut it is: a file draws
one column after another, but most tables row by row. Those that it draws by columns are known by their
figures or their header.
"""

from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise
from statistics import median

from wherefrom.read.cells import is_figure
from wherefrom.read.pdf.grids import Grid, grid_of, is_tight
from wherefrom.read.pdf.headings import CAPTION
from wherefrom.read.pdf.lines import Band, Line, bands_of, flat, is_right_to_left, merged
from wherefrom.read.pdf.ruled import RuledTable

_GUTTER = 5  # points


@dataclass(frozen=True)
class TextColumn:
    lines: list[Line]
    left: float
    right: float


Region = TextColumn | Grid


def arrange_around(tables: list[RuledTable], lines: list[Line], right: float) -> list[Region]:
    """The lines, with each table in its place among them."""
    right = max([right, *(line.right for line in lines)])
    regions: list[Region] = []
    beside = []
    for table in tables:
        if any(table.top < line.y < table.bottom and len(line.text) > 20 for line in lines):
            beside.append(table)
        else:
            regions += [*arrange([line for line in lines if line.y < table.top], right), table.grid]
            lines = [line for line in lines if line.y >= table.top]
    regions += arrange(lines, right)
    for table in reversed(beside):
        _insert(regions, table)
    return regions


def _insert(regions: list[Region], table: RuledTable) -> None:
    """Under the nearest line above it in its own column, or else above the nearest one under it."""
    places = [
        (line.y > table.top, abs(line.y - table.top), position, index)
        for position, region in enumerate(regions)
        if isinstance(region, TextColumn)
        for index, line in enumerate(region.lines)
        if line.left < table.right and table.left < line.right
    ]
    is_below, _, position, index = min(places, default=(False, 0, len(regions), 0))
    column = regions[position] if places else None
    if isinstance(column, TextColumn):
        cut = index + (not is_below)
        halves = replace(column, lines=column.lines[:cut]), replace(column, lines=column.lines[cut:])
        regions[position : position + 1] = [halves[0], table.grid, halves[1]]
    else:
        regions.append(table.grid)


def arrange(lines: list[Line], right: float = 0) -> list[Region]:
    """`right` is the least that the right margin can be, for a page on which no line reaches it."""
    if not lines:
        return []
    left, right = min(line.left for line in lines), max(right, *(line.right for line in lines))
    regions: list[Region] = []
    pending: list[list[Band] | Region] = [bands_of(lines)]
    while pending:
        item = pending.pop()
        if not isinstance(item, list):
            last = regions[-1] if regions else None
            if isinstance(item, TextColumn) and isinstance(last, TextColumn) and last.right == item.right:
                last.lines.extend(item.lines)
            else:
                regions.append(item)
        elif item:
            start, end, inner = _cut(item)
            plain = TextColumn([merged(band) for band in item[start:end]], left, right)
            pending += [item[end:], *reversed(inner or [plain]), item[:start]]
    return regions


def _cut(bands: list[Band]) -> tuple[int, int, list[Region]]:
    """The stretch of bands along the longest gutter, and its regions if it is more than plain lines."""
    gutter = _longest_gutter(bands)
    if gutter is None:
        return 0, len(bands), []
    x, start, end = gutter
    run = bands[start:end]
    if (rows := _level_rows(run, x)) and (grid := grid_of(run[slice(*rows)])):
        return start + rows[0], start + rows[1], [grid]
    twins = _twin_columns(run, x)
    top, bottom = twins or max(_drawn_together(run), key=lambda span: span[1] - span[0])
    if not twins and not _is_columns(run[top:bottom], x, whole=run):
        top, bottom = _two_sided(run, x)
        if not all(_runs_on(side) for side in _sides(run[top:bottom], x)) or _is_cellwise(run[top:bottom]):
            grid = grid_of(run[top:bottom])
            return start + top, start + bottom, [grid] if grid else []
        bottom = len(run)  # one column may be longer than the other
    sides = _sides(run[top:bottom], x)
    if sum(is_right_to_left(line.text) for line in flat(run)) * 2 > len(flat(run)):
        sides = sides[::-1]
    return start + top, start + bottom, [region for side in sides for region in arrange(side)]


def _level_rows(bands: list[Band], x: int) -> tuple[int, int] | None:
    """The first stretch that is a table whatever its order of drawing: names level with figures, or rows
    that are all level under a bold header."""
    level = [n for n, band in enumerate(bands) if band[0].left < x <= band[-1].left]
    if not level:
        return None
    top, bottom = level[0], level[0] + 1
    for position in level[1:]:
        if any(_parts_tables(bands[n - 1], bands[n], bands[position]) for n in range(bottom, position + 1)):
            break
        bottom = position + 1
    rows = [bands[n] for n in level if n < bottom]
    left, right = _sides(bands[top:bottom], x)
    figures = sum(any(is_figure(line.text) for line in band[1:]) for band in rows)
    is_headed = all(line.bold for line in rows[0]) and not any(band[-1].bold for band in rows[1:])
    is_level = is_headed and len(rows) == bottom - top and not _runs_on(right) and len(rows) > 3
    if not (figures >= max(2, len(rows) * 0.6) or is_level) or _runs_on(left):
        return None
    # A header has no name over the first column, and may stand above the name of a first group.
    for position in reversed(range(max(0, top - 5), top)):
        if bands[position + 1][0].y - bands[position][0].y > bands[top][0].size * 2.4:
            break
        top = position if bands[position][0].left >= x else top
    while bottom < len(bands) and is_tight(bands[bottom - 1][0], line := bands[bottom][0]):
        if line.left < x and not line.text[0].islower():
            break
        bottom += 1
    return top, bottom


def _parts_tables(above: Band, band: Band, row: Band) -> bool:
    size = row[0].size
    return (
        band[0].size > size * 1.15 or band[0].y - above[0].y > size * 3.4 or bool(CAPTION.match(band[0].text))
    )


def _longest_gutter(bands: list[Band]) -> tuple[int, int, int] | None:
    """An x that stays clear, with text on both sides, and the first and last band of that stretch."""
    drawn = sorted(flat(bands), key=lambda line: line.order)
    starts = [line for band in bands for line in band[1:]]
    starts += [line for before, line in pairwise(drawn) if line.left > before.right or line.y < before.y]
    best, found = 0, None
    for x in sorted({int(line.left) - 1 for line in starts}):
        position = 0
        for clear, group in groupby(bands, lambda band: _is_clear(band, x)):  # noqa: B023
            run = list(group)
            if clear and len(run) > best:
                score = min(sum(band[0].left < x for band in run), sum(band[-1].left >= x for band in run))
                if score > best:
                    best, found = score, (x, position, position + len(run))
            position += len(run)
    return found


def _is_clear(band: Band, x: int) -> bool:
    return not any(line.left < x and line.right > x - _GUTTER for line in band)


def _sides(bands: list[Band], x: int) -> tuple[list[Line], list[Line]]:
    lines = flat(bands)
    return [line for line in lines if line.left < x], [line for line in lines if line.left >= x]


def _drawn_together(bands: list[Band]) -> list[tuple[int, int]]:
    """Stretches of bands within which the drawing goes back up: a set of columns, or one row of a table."""
    drawn = sorted((line.order, position) for position, band in enumerate(bands) for line in band)
    rises, falls = [0] * (len(bands) + 1), [0] * (len(bands) + 1)
    for (_, before), (_, after) in pairwise(drawn):
        counts = rises if after < before else falls
        counts[min(before, after) + 1] += 1
        counts[max(before, after) + 1] -= 1
    # One rise with no fall is a block drawn out of turn, such as a table at the foot of the page.
    crossings = enumerate(zip(accumulate(rises), accumulate(falls), strict=True))
    return list(pairwise(position for position, (up, down) in crossings if not (up and down)))


def _is_columns(bands: list[Band], x: int, whole: list[Band]) -> bool:
    sides = _sides(bands, x)
    if len(bands) < 2 or not all(sides):
        return False
    others = [band for band in whole if band not in bands and band[0].left < x <= band[-1].left]
    if len(bands) < 8 and others and not all(_is_prose(side) for side in sides):
        return False  # one tall row among other rows
    if len(bands) < 12 and len(others) >= max(2, len(bands) / 2) and _is_cellwise(whole):
        return False
    level = sum(band[0].left < x <= band[-1].left for band in bands)
    return _is_prose(sides[0]) or (len(bands) >= 8 and (level < len(bands) * 0.8 or len(bands) > 25))


def _twin_columns(bands: list[Band], x: int) -> tuple[int, int] | None:
    """The first stretch with lines of prose of one width on both sides, unless a header is above it."""
    for top, bottom in _drawn_together(bands):
        left, right = _sides(bands[top:bottom], x)
        if left and right and bottom - top <= 3 and all(line.bold for line in left + right):
            return None
        if len(left) > 1 and right and max(len(line.text) for line in left) >= 30:
            width = max(line.right for line in left) - min(line.left for line in left)
            edge = min(line.left for line in right)
            beside = max(line.right for line in right if line.left < edge + width / 2) - edge
            if abs(beside - width) < width * 0.2 and len(bands_of(left)) * 1.2 > len(left):
                return top, bottom
    return None


def _is_prose(lines: list[Line]) -> bool:
    return median(len(line.text) for line in lines) >= 16


def _is_cellwise(bands: list[Band]) -> bool:
    return sum(bottom - top > 1 for top, bottom in _drawn_together(bands)) > 1


def _runs_on(lines: list[Line]) -> bool:
    """Whether sentences run from line to line, as they do in columns that a file draws straight across."""
    if len(lines) < 3 or median(len(line.text.split()) for line in lines) < 4:
        return False
    return sum(line.text[0].islower() for line in lines) > len(lines) * 0.4 and any(
        not line.text[0].islower() or ". " in line.text for line in lines
    )


def _two_sided(bands: list[Band], x: int) -> tuple[int, int]:
    """The first table: without a caption above it, and up to a heading or a wide space below it."""
    spans = [span for span in _drawn_together(bands) if all(_sides(bands[slice(*span)], x))]
    if not spans:
        return 0, len(bands)
    top, bottom = spans[0]
    for start, end in spans[1:]:
        size = bands[start][0].size
        if any(band[0].size > size * 1.1 for band in bands[bottom:start]) or (
            start > bottom and bands[bottom][0].y - bands[bottom - 1][0].y > size * 2.8
        ):
            break
        bottom = end
    while (
        top and bands[top][0].bold and bands[top - 1][0].bold and is_tight(bands[top - 1][0], bands[top][0])
    ):
        top -= 1
    while bottom < len(bands) and is_tight(bands[bottom - 1][0], line := bands[bottom][0]):
        if line.left < x and not line.text[0].islower() and line.order > bands[bottom - 1][-1].order:
            break
        bottom += 1
    return top, bottom
