"""Finds the tables whose rules draw their cells, whatever the order in which their text is drawn."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from wherefrom.read.cells import is_amount, is_figure
from wherefrom.read.pdf.grids import Cells, Grid, rows_by_baseline
from wherefrom.read.pdf.lines import Line, bands_of, flat
from wherefrom.read.pdf.rules import NEAR, Rule, Ruling, between

_MOST_PLACES = 20_000  # more is graph paper


@dataclass(frozen=True)
class RuledTable:
    grid: Grid
    lines: list[Line]
    left: float
    top: float
    right: float
    bottom: float


def ruled_tables(lines: list[Line], ruling: Ruling) -> list[RuledTable]:
    found = []
    for frame in _frames(ruling):
        if table := _table(lines, frame):
            found.append(table)
            taken = set(map(id, table.lines))
            lines = [line for line in lines if id(line) not in taken]
    return sorted(found, key=lambda table: table.top)


def _frames(ruling: Ruling) -> Iterator[Ruling]:
    """Each set of rules that touch one another."""
    if len(ruling.across) * len(ruling.down) > _MOST_PLACES * 25:
        return
    frames: list[tuple[set[Rule], list[Rule]]] = []
    for down in ruling.down:
        met = {
            rule
            for rule in between(ruling.across, down.start - NEAR, down.end + NEAR)
            if rule.covers(down.at)
        }
        joined = [frame for frame in frames if frame[0] & met]
        frames = [frame for frame in frames if not frame[0] & met]
        if met:
            frames.append(
                (met.union(*(each for each, _ in joined)), [down, *(r for _, each in joined for r in each)])
            )
    yield from (Ruling(sorted(across), sorted(down)) for across, down in frames)


def _edges(positions: Iterable[float]) -> list[float]:
    edges: list[float] = []
    for position in sorted(positions):
        if not edges or position - edges[-1] > NEAR * 1.6:  # a double rule is one
            edges.append(position)
    return edges


def _is_ruled(rules: list[Rule], at: float, middle: float) -> bool:
    return any(rule.start < middle < rule.end for rule in between(rules, at - 0.1, at + NEAR * 1.6 + 0.1))


def _table(lines: list[Line], frame: Ruling) -> RuledTable | None:
    across, down = frame.across, frame.down
    xs = _edges([*(rule.at for rule in down), min(r.start for r in across), max(r.end for r in across)])
    ys = _edges([*(rule.at for rule in across), min(r.start for r in down), max(r.end for r in down)])
    if len(xs) < 3 or len(ys) < 3 or len(xs) * len(ys) > _MOST_PLACES:
        return None
    places: list[Cells] = []
    for top, bottom in pairwise(ys):
        row: Cells = []
        for column, (left, right) in enumerate(pairwise(xs)):
            if column and not _is_ruled(down, left, (top + bottom) / 2):
                row.append(row[-1])
            elif places and not _is_ruled(across, top, (left + right) / 2):
                row.append(places[-1][column])
            else:
                row.append([])
        places.append(row)
    inside = []
    for line in flat(bands_of(lines)):
        x, y = (line.left + line.right) / 2, line.y - line.size * 0.3
        if xs[0] < x < xs[-1] and ys[0] < y < ys[-1]:
            places[bisect(ys, y) - 1][bisect(xs, x) - 1].append(line)
            inside.append(line)
    rows = _rows([_unmerged(row, xs) for row in places if any(row)])
    if rows is None or sum(len(_distinct(row)) > 1 for row in rows) < 2:
        return None
    return RuledTable(Grid(rows), inside, xs[0], ys[0], xs[-1], ys[-1])


def _unmerged(row: Cells, xs: list[float]) -> Cells:
    """A shaded row often has no rules of its own between its columns."""
    if len(_distinct(row)) > 1 or not all(row):
        return row
    cells = [
        [line for line in row[0] if left <= line.left and line.right <= right] for left, right in pairwise(xs)
    ]
    return cells if len(flat(cells)) == len(row[0]) and sum(map(bool, cells)) > 1 else row


def _distinct(row: Cells) -> list[list[Line]]:
    return list({id(cell): cell for cell in row if cell}.values())


def _rows(places: list[Cells]) -> list[Cells] | None:
    """None if only some columns are ruled, so that white space tells more."""
    cells = _distinct([cell for row in places for cell in row])
    bands = [band for cell in cells for band in bands_of(cell)]
    if sum(map(_has_columns, bands)) > max(1, len(bands) * 0.12):
        return None
    rows: list[Cells] = []
    for position, row in enumerate(places):
        others = {
            id(cell)
            for other in places[max(0, position - 1) : position + 2]
            if other is not row
            for cell in other
        }
        own = [[] if id(cell) in others or (n and cell is row[n - 1]) else cell for n, cell in enumerate(row)]
        if _holds_rows(own, is_alone=len(places) < 4 and position > 0):
            shared = [cell if id(cell) in others else None for cell in row]
            rows += [
                [kept or cell for kept, cell in zip(shared, each, strict=True)]
                for each in rows_by_baseline(own)
            ]
        else:
            rows.append(row)
    return rows


def _has_columns(band: list[Line]) -> bool:
    return len([line for line in band if len(line.text) > 1 or line.text.isdigit()]) > 1 and (
        is_figure(band[-1].text) or any(b.left - a.right > a.size * 3 for a, b in pairwise(band))
    )


def _ends_in_figure(text: str) -> bool:
    """Such as "Up to $85", but not a line of a sentence."""
    *words, last = text.split()
    return is_figure(text) or (len(words) < 3 and is_amount(last) and not text[0].islower())


def _holds_rows(row: Cells, *, is_alone: bool) -> bool:
    """Whether it is many rows with no rules between them, as in statistics, and not cells that wrap."""
    filled = [cell for cell in row if cell]
    if len(filled) < 2:
        return False
    names = {id(line) for line in filled[0]}
    level = [band for band in bands_of(flat(filled)) if len(band) > 1 and id(band[0]) in names]
    if sum(_ends_in_figure(band[-1].text) for band in level) >= max(2, len(level) / 2):
        return True
    begin = sum(not any(line.text[0].islower() for line in band) for band in level)
    return is_alone and begin >= max(4, len(bands_of(flat(filled))) * 0.7)
