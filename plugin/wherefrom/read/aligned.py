"""Tables that are typed in plain text, with their columns lined up by spaces, or parted by tabs or bars."""

import re
from collections.abc import Iterator
from itertools import groupby, zip_longest

from wherefrom.language.text import clean
from wherefrom.read.cells import YEAR, Row, TableCell
from wherefrom.read.tables import table_paragraphs
from wherefrom.read.wrapping import BULLET, NUMBERED

_RULE = re.compile(r"[ +|:]*+[-=_]{2}[-=_ +|:]*+")
_GAP = re.compile(r"  |[\t|]")
_FEWEST_ROWS = 3
_WIDEST = 400  # characters


def around_tables(text: str) -> Iterator[str | list[str]]:
    """The text between tables, and a paragraph for each row of each table."""
    between: list[str] = []
    for _, run in groupby(text.splitlines(), lambda line: bool(line.strip())):
        lines = list(run)
        gapped = [at for at, line in enumerate(lines) if _GAP.search(line.strip()) or _RULE.fullmatch(line)]
        start, end = (gapped[0], gapped[-1] + 1) if gapped else (0, 0)
        if 2 * len(gapped) > end - start and (rows := _rows(lines[start:end])):
            yield "\n".join([*between, *lines[:start]])
            yield table_paragraphs(rows)
            between = lines[end:]
        else:
            between += lines
    yield "\n".join(between)


def _rows(lines: list[str]) -> list[Row]:
    """None for a list, or for prose that has two spaces after each sentence."""
    said = [line.rstrip() for line in lines if not _RULE.fullmatch(line)]
    if len(said) < _FEWEST_ROWS or max(map(len, said)) > _WIDEST:
        return []
    texts = _parted(said) or _lined_up([line.expandtabs() for line in said])
    firsts = [f"{row[0].strip()} " for row in texts]
    if max(map(len, texts)) < 2 or all(BULLET.match(each) or NUMBERED.match(each) for each in firsts):
        return []
    is_ruled = bool(_RULE.fullmatch(lines[1 + bool(_RULE.fullmatch(lines[0]))]))
    if not is_ruled and re.search(r"\d", YEAR.sub("", said[0])):
        texts, is_ruled = [[""], *texts], True  # an empty header says that it has none
    return [
        [TableCell(clean(text), header=is_ruled and not place) for text in row]
        for place, row in enumerate(texts)
    ]


def _parted(lines: list[str]) -> list[list[str]]:
    """By bars, or by the tabs of a pasted sheet. Tabs that line columns up come in runs of unequal length."""
    for mark in "|\t":
        is_even = len({line.count(mark) for line in lines}) == 1 or "\t\t" not in "".join(lines)
        if is_even and all(mark in line.strip() for line in lines):
            return [line.strip(" ").removeprefix("|").split(mark) for line in lines]
    return []


def _lined_up(lines: list[str]) -> list[list[str]]:
    """Two spaces in every line part the columns. A line with only a later cell goes on from the one above."""
    used = "".join("x" if "".join(down).strip() else " " for down in zip_longest(*lines, fillvalue=""))
    columns = [slice(*each.span()) for each in re.finditer("x+(?: x+)*", used)]
    rows: list[list[str]] = []
    for cells in ([line[each] for each in columns] for line in lines):
        if rows and not cells[0].strip() and sum(bool(each.strip()) for each in cells) == 1:
            cells = [" ".join(pair) for pair in zip(rows.pop(), cells, strict=True)]
        rows.append(cells)
    return rows
