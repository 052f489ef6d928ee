"""Puts a page's lines in reading order, as columns and tables.

White space shows where a page could be cut. The order of drawing shows which kind of cut it is: a file draws
one column after another, but a table row by row.
"""

from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from statistics import median

from wherefrom.read.pdf.lines import Band, Line, bands_of, flat, is_right_to_left, merged

_GUTTER = 5  # points


@dataclass(frozen=True)
class Column:
    lines: list[Line]
    left: float
    right: float


@dataclass(frozen=True)
class Grid:
    rows: list[list[list[Line]]]  # a cell is its lines


Region = Column | Grid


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
            if isinstance(item, Column) and isinstance(last, Column) and last.right == item.right:
                last.lines.extend(item.lines)
            else:
                regions.append(item)
        elif item:
            start, end, inner = _cut(item)
            plain = Column([merged(band) for band in item[start:end]], left, right)
            pending += [item[end:], *reversed(inner or [plain]), item[:start]]
    return regions


def _cut(bands: list[Band]) -> tuple[int, int, list[Region]]:
    """The stretch of bands along the longest gutter, and its regions if it is more than plain lines."""
    gutter = _longest_gutter(bands)
    if gutter is None:
        return 0, len(bands), []
    x, start, end = gutter
    run = bands[start:end]
    top, bottom = max(_drawn_together(run), key=lambda span: span[1] - span[0])
    if not _is_columns(run[top:bottom], x, whole=run):
        top, bottom = _two_sided(run, x)
        if not all(_runs_on(side) for side in _sides(run[top:bottom], x)) or _is_cellwise(run[top:bottom]):
            return start + top, start + bottom, _grid(run[top:bottom])
    sides = _sides(run[top:bottom], x)
    if sum(is_right_to_left(line.text) for line in flat(run)) * 2 > len(flat(run)):
        sides = sides[::-1]
    return start + top, start + bottom, [region for side in sides for region in arrange(side)]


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
    """Trims a caption or a heading from each end, but keeps the wrapped lines of the last row."""
    spans = [span for span in _drawn_together(bands) if all(_sides(bands[slice(*span)], x))]
    if not spans:
        return 0, len(bands)
    top, bottom = spans[0][0], spans[-1][1]
    while bottom < len(bands) and _wraps(bands[bottom - 1], bands[bottom], bands[bottom][0].left >= x):
        bottom += 1
    return top, bottom


def _wraps(above: Band, band: Band, indented: bool) -> bool:
    return band[0].y - above[0].y < band[0].size * 1.45 and (indented or band[0].text[0].islower())


def _grid(bands: list[Band]) -> list[Region]:
    full = [band for band in bands if len(band) > 1]
    if len(full) < 2 or _is_justified(full):
        return []
    usual = median(map(len, full))
    spans: list[tuple[float, float]] = []
    for line in sorted(flat(band for band in full if len(band) >= usual), key=lambda line: line.left):
        if spans and line.left < spans[-1][1]:
            spans[-1] = spans[-1][0], max(spans[-1][1], line.right)
        else:
            spans.append((line.left, line.right))
    if len(spans) < 2:
        return []

    def column(line: Line) -> int:
        overlaps = [min(line.right, right) - max(line.left, left) for left, right in spans]
        return overlaps.index(max(overlaps))

    rows: list[list[list[Line]]] = []
    for top, bottom in _drawn_together(bands):
        # A table drawn column by column is one stretch, in which each band is a row.
        for start, end in pairwise(range(top, bottom + 1)) if bottom - top == len(bands) else [(top, bottom)]:
            lines = flat(bands[start:end])
            filled = set(map(column, lines))
            if not (
                rows and len(filled) < len(spans) and _wraps(bands[start - 1], bands[start], 0 not in filled)
            ):
                rows.append([[] for _ in spans])
            for line in lines:
                rows[-1][column(line)].append(line)
    return [Grid(rows)]


def _is_justified(bands: list[Band]) -> bool:
    """Whether the gaps are only stretched spaces that happen to line up."""
    gaps = [(after.left - line.right) / line.size for band in bands for line, after in pairwise(band)]
    flush = max(band[-1].right for band in bands) - min(band[-1].right for band in bands) < 2
    return (
        len(bands) < 5 and flush and median(gaps) < 2.5 and any(band[-1].text[0].islower() for band in bands)
    )
