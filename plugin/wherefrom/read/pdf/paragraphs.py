"""Joins lines into paragraphs, also across columns, footnotes and pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

from wherefrom.model.text import Part
from wherefrom.read.content import join_paragraphs
from wherefrom.read.pdf.grids import Grid
from wherefrom.read.pdf.hyphens import Spelling
from wherefrom.read.pdf.layout import Column, Region
from wherefrom.read.pdf.lines import Line, is_right_to_left
from wherefrom.read.tables import Cell, Row, table_paragraphs
from wherefrom.read.wrapping import BULLET, NUMBERED, SENTENCE_END, without_bullet

_CAPTION = re.compile(r"(fig(ure|\.)|table|chart|exhibit) [\dA-Z][\d.]*[.:—]", re.IGNORECASE)
_ITEM_END = re.compile(r"([;,]|[;,] (and|or))$")


@dataclass
class _Paragraph:
    lines: list[Line]
    column: Column  # in which its last line stands

    def has_no_room_for(self, line: Line) -> bool:
        """Whether its last line ended because that line's first word did not fit."""
        last, needed = self.lines[-1], line.first_word + line.size
        if is_right_to_left(last.text):
            return last.left - self.column.left < needed
        if len(self.lines) > 1 and len(last.text) > 30:
            # A quotation or a narrow box has a margin of its own.
            room = self.lines[-2].right - last.right
            if abs(room) < 0.5 or (room < needed and not SENTENCE_END.search(last.text[-4:])):
                return True
        if len(last.text) > 60 and not SENTENCE_END.search(last.text[-4:]):
            # One overlong line, such as an address, moves the column's edge past the true margin.
            needed = max(needed, (self.column.right - self.column.left) * 0.12)
        return self.column.right - last.right < needed


@dataclass
class _Table:
    rows: list[Row]


_Item = _Paragraph | _Table


def page_parts(pages: Sequence[list[Region]], spelling: Spelling) -> list[Part]:
    leading = _leading(pages)
    items = [_items(regions, leading, spelling) for regions in pages]
    continued = [False, *(_carry_over(before, after) for before, after in pairwise(items))]
    texts = [[text for item in page for text in _texts(item, spelling)] for page in items]
    for number, (before, after) in enumerate(pairwise(texts), 1):
        if continued[number]:
            word, _, rest = after[0].partition(" ")
            joined = spelling.join(before[-1], word)
            if before[-1].endswith(("-", "‐", "\xad")) and not joined.endswith(f" {word}"):
                before[-1] = joined
                after[:1] = [rest] if rest else []
                continued[number] = bool(rest) and not SENTENCE_END.search(word)
    return [
        Part(text, page=number + 1, continued=continued[number])
        for number, page in enumerate(texts)
        if (text := join_paragraphs(page))
    ]


def _leading(pages: Sequence[list[Region]]) -> dict[float, float]:
    """For each size of type, the usual step between two lines of one sentence."""
    steps: dict[float, Counter[float]] = defaultdict(Counter)
    for column in (region for regions in pages for region in regions if isinstance(region, Column)):
        for line, after in pairwise(column.lines):
            if after.text[0].lower() == after.text[0] and after.text[0].isalpha() and len(line.text) > 20:
                steps[line.size][round(after.y - line.y)] += not SENTENCE_END.search(line.text[-4:])
    return {
        size: min(counts.most_common(1)[0][0], size * 2.6) for size, counts in steps.items() if counts.total()
    }


def _items(regions: list[Region], leading: dict[float, float], spelling: Spelling) -> list[_Item]:
    items: list[_Item] = []
    for region in regions:
        if isinstance(region, Grid):
            items.append(_Table([[_cell(lines, spelling) for lines in row] for row in region.rows]))
            continue
        current = None
        for line in region.lines:
            if not (current and _runs_on(current, line, leading.get(line.size, line.size * 1.35))):
                current = _interrupted(items, line, region)
            if current is None:
                items.append(current := _Paragraph([], region))
            current.lines.append(line)
            current.column = region
    return items


def _cell(lines: list[Line], spelling: Spelling) -> Cell:
    text = reduce(spelling.join, [line.text for line in lines] or [""])
    return Cell(text, bold=bool(lines) and all(line.bold for line in lines))


def _same_type(line: Line, other: Line) -> bool:
    return abs(line.size - other.size) <= line.size * 0.07 and (
        line.bold == other.bold or other.text[0].islower()
    )


def _starts_item(line: Line) -> bool:
    return line.starts_note or bool(BULLET.match(line.text))


def _runs_on(paragraph: _Paragraph, line: Line, leading: float) -> bool:
    """Whether a line belongs to the paragraph right above it."""
    last = paragraph.lines[-1]
    step = line.y - last.y
    ended = SENTENCE_END.search(last.text[-4:])
    full = paragraph.has_no_room_for(line)
    mid_sentence = not ended and line.text[0].islower() and not NUMBERED.match(line.text)
    if _starts_item(line) and not (full and not ended and line.text[0] == "–"):
        return False
    if mid_sentence and full and _same_type(last, line) and step < line.size * 2.5:
        return True
    if not _same_type(last, line) or step > leading + line.size * 0.25:
        return False
    if mid_sentence:
        return len(last.text.split()) > 3 or last.text.endswith(("-", ",")) or line.size > 13
    if NUMBERED.match(line.text) and (ended or _ITEM_END.search(last.text)):
        return False
    if not ended:
        centred = abs(last.left + last.right - line.left - line.right) < 4 and last.left != line.left
        return (
            full
            or last.text.endswith("-")
            or (centred and line.bold)
            or (line.size > 15 and len(last.text) > 15)
        )
    shift = 0 if is_right_to_left(line.text) else line.left - last.left
    if len(paragraph.lines) > 1:
        return full and abs(shift) < line.size * 0.6
    hangs = last.starts_note or BULLET.match(last.text) or NUMBERED.match(last.text)
    return full and (shift < line.size * 0.6 or bool(hangs))


def _interrupted(items: list[_Item], line: Line, column: Column | None) -> _Paragraph | None:
    """The paragraph whose sentence this line takes up, after a column's end, notes, a table or a caption."""
    if _starts_item(line) or _CAPTION.match(line.text):
        return None
    lower = line.text[0].islower() and not NUMBERED.match(line.text)
    for item in reversed(items[-40:]):
        if isinstance(item, _Table) or _CAPTION.match(item.lines[0].text):
            continue
        last = item.lines[-1]
        if _same_type(last, line):
            if SENTENCE_END.search(last.text[-4:]) and not (
                lower and item.has_no_room_for(line) and last.text[-1] == "."
            ):
                return None
            if item.column is column and (item is items[-1] or not lower):
                return None
            if lower:
                return (
                    item
                    if item.has_no_room_for(line) or len(last.text.split()) > 3 or last.text[-1] in "-,"
                    else None
                )
            is_item = NUMBERED.match(line.text) and _ITEM_END.search(last.text)
            wraps = item.has_no_room_for(line) and len(last.text) > 20
            return item if wraps and not is_item and not line.bold else None
        if last.size >= line.size and last.bold and not lower:
            return None  # a heading came between
    return None


def _carry_over(before: list[_Item], after: list[_Item]) -> bool:
    """Brings the halves of a sentence to the page break, and a table's header to the rest of its rows."""
    if before and after and isinstance(before[-1], _Table) and isinstance(after[0], _Table):
        header, rows = before[-1].rows[0], after[0].rows
        is_header = all(cell.bold for cell in header if cell.text)
        if is_header and len(header) == len(rows[0]) and not any(cell.bold for cell in rows[0][1:]):
            rows.insert(0, header)
    passed: list[Line] = []
    for item in after:
        if isinstance(item, _Table) or _CAPTION.match(item.lines[0].text):
            continue
        line = item.lines[0]
        may_continue = not any(_same_type(other, line) for other in passed) and (
            not passed or (line.text[0].islower() and line.size >= min(other.size for other in passed))
        )
        if may_continue and (first_half := _interrupted(before, line, None)):
            before.sort(key=lambda other: other is first_half)
            after.sort(key=lambda other: other is not item)
            return True
        passed.append(line)
    return False


def _texts(item: _Item, spelling: Spelling) -> list[str]:
    if isinstance(item, _Table):
        return table_paragraphs(item.rows)
    return [without_bullet(reduce(spelling.join, (line.text for line in item.lines)))]
