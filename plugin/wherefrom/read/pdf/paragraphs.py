"""Joins lines into paragraphs, also across columns, footnotes and pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise

from wherefrom.model.text import Part
from wherefrom.read.blocks import Block, Code, Heading, Item, Writer, line_of
from wherefrom.read.cells import Row, TableCell, cell_text, is_amount
from wherefrom.read.headers import leading_header
from wherefrom.read.pdf.grids import Grid
from wherefrom.read.pdf.headings import CAPTION, HeadingLevels
from wherefrom.read.pdf.hyphens import Hyphenation
from wherefrom.read.pdf.layout import Region, TextColumn
from wherefrom.read.pdf.lines import Line, bands_of, is_right_to_left, merged
from wherefrom.read.tables import table_paragraphs
from wherefrom.read.typed import is_prose, listed
from wherefrom.read.wrapping import BULLET, NUMBERED, SENTENCE_END

_STEP = 18  # the smallest usual indent, in points
_ITEM_END = re.compile(r"([;,]|[;,] (and|or))$")
_DANGLING = re.compile(r" (an|the|of|for|our|their|its|by|with|from|than)$")
_LETTERED = re.compile(r"\(([b-z])\) ")


@dataclass
class _PageParagraph:
    lines: list[Line]
    column: TextColumn  # in which its last line stands
    margin: float  # from which its indent is measured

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
class _PageTable:
    rows: list[Row]


_Item = _PageParagraph | _PageTable


def page_parts(
    pages: Sequence[list[Region]], spelling: Hyphenation, body: float, title: str | None
) -> list[Part]:
    leading = _leading(pages)
    items = [_items(regions, leading, spelling) for regions in pages]
    paragraphs = [[item.lines if isinstance(item, _PageParagraph) else [] for item in page] for page in items]
    outline = HeadingLevels(paragraphs, body, title)
    continued = [False, *(_carry_over(before, after, outline) for before, after in pairwise(items))]
    blocks = [[block for item in page for block in _blocks(item, spelling, outline)] for page in items]
    for number, (before, after) in enumerate(pairwise(blocks), 1):
        if continued[number]:
            continued[number] = _mend_word(before, after, spelling)
    writer = Writer()
    return [
        Part(text, page=number + 1, continued=continued[number])
        for number, page in enumerate(blocks)
        if (text := writer.text(page, continued=continued[number]))
    ]


def _mend_word(before: list[Block], after: list[Block], spelling: Hyphenation) -> bool:
    """Moves the end of a broken word back to its page, and says whether the sentence still runs over."""
    last = before[-1]
    text = last if isinstance(last, str) else last.text
    word, _, rest = line_of(after[0]).partition(" ")
    joined = spelling.join(text, word)
    if not text.endswith(("-", "‐", "\xad")) or joined.endswith(f" {word}"):
        return True
    before[-1] = joined if isinstance(last, str) else replace(last, text=joined)
    after[:1] = [rest] if rest else []
    return bool(rest) and not SENTENCE_END.search(word)


def _leading(pages: Sequence[list[Region]]) -> dict[float, float]:
    """For each size of type, the usual step between two lines of one sentence."""
    steps: dict[float, Counter[float]] = defaultdict(Counter)
    for column in (region for regions in pages for region in regions if isinstance(region, TextColumn)):
        for line, after in pairwise(column.lines):
            if after.text[0].lower() == after.text[0] and after.text[0].isalpha() and len(line.text) > 20:
                steps[line.size][round(after.y - line.y)] += not SENTENCE_END.search(line.text[-4:])
    return {
        size: min(counts.most_common(1)[0][0], size * 2.6) for size, counts in steps.items() if counts.total()
    }


def _items(regions: list[Region], leading: dict[float, float], spelling: Hyphenation) -> list[_Item]:
    items: list[_Item] = []
    for region in regions:
        if isinstance(region, Grid):
            items.append(_table(region, spelling))
            continue
        current = None
        for line in region.lines:
            if not (current and _runs_on(current, line, leading.get(line.size, line.size * 1.35))):
                current = _interrupted(items, line, region)
            if current is None:
                items.append(current := _PageParagraph([], region, region.left if region.left > 200 else 0))
            current.lines.append(line)
            current.column = region
    return items


def _table(grid: Grid, spelling: Hyphenation) -> _PageTable:
    cells: dict[int, TableCell] = {}
    for lines in (lines for row in grid.rows for lines in row):
        if id(lines) not in cells:
            cells[id(lines)] = _cell(lines, spelling)
    return _PageTable([[cells[id(lines)] for lines in row] for row in grid.rows])


def _cell(lines: list[Line], spelling: Hyphenation) -> TableCell:
    texts: list[str] = []
    for line in map(merged, bands_of(lines)):
        if not texts or (len(line.text) > 2 and line.text[0] not in "-+–" and BULLET.match(line.text)):
            texts.append(line.noted if line.text[0] in "-+–" else line_of(listed(line.noted)))
        else:
            texts[-1] = spelling.join(texts[-1], line.noted)
    is_bold = bool(lines) and all(line.bold for line in lines)
    return TableCell(cell_text(texts), bold=is_bold, indent=lines[0].left if lines else 0)


def _same_type(line: Line, other: Line) -> bool:
    return abs(line.size - other.size) <= line.size * 0.07 and (
        line.bold == other.bold or other.text[0].islower()
    )


def _starts_item(line: Line) -> bool:
    return line.starts_note or bool(BULLET.match(line.text))


def _runs_on(paragraph: _PageParagraph, line: Line, leading: float) -> bool:
    """Whether a line belongs to the paragraph right above it."""
    last = paragraph.lines[-1]
    step = line.y - last.y
    if line.monospaced or last.monospaced:
        is_code = all(each.monospaced for each in paragraph.lines)
        if is_code or (line.monospaced and (last.text[-1] in ".:" or not paragraph.has_no_room_for(line))):
            return is_code and line.monospaced and step < line.size * 3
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
        return not ended and full and _goes_on_counting(paragraph, line)
    if not ended:
        if _breaks_off(last, line):
            return True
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


def _breaks_off(last: Line, line: Line) -> bool:
    """Beside a picture no line reaches the margin, so only the words show that a sentence runs on."""
    is_open = _DANGLING.search(last.text) or (line.text[0] == "(" and line.text[1:2].islower())
    return bool(is_open) and len(last.text.split()) > 3 and not NUMBERED.match(line.text)


def _goes_on_counting(paragraph: _PageParagraph, line: Line) -> bool:
    """Whether its "(c)" begins a line by chance, since "(b)" stands within one."""
    label = _LETTERED.match(line.text)
    return bool(label and f" ({chr(ord(label[1]) - 1)}) " in paragraph.lines[-1].text[10:])


def _interrupted(items: list[_Item], line: Line, column: TextColumn | None) -> _PageParagraph | None:
    """The paragraph whose sentence this line takes up, after a column's end, notes, a table or a caption."""
    if _starts_item(line) or CAPTION.match(line.text) or line.monospaced:
        return None
    lower = line.text[0].islower() and not NUMBERED.match(line.text)
    for item in reversed(items[-40:]):
        if isinstance(item, _PageTable) or CAPTION.match(item.lines[0].text):
            continue
        last = item.lines[-1]
        if last.monospaced:
            return None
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


def _carry_header(before: list[_Item], after: list[_Item]) -> None:
    ends = [item for item in before if not _is_aside(item)][-1:] + [
        item for item in after if not _is_aside(item)
    ][:1]
    if (
        len(ends) == 2
        and isinstance(first := ends[0], _PageTable)
        and isinstance(rest := ends[1], _PageTable)
    ):
        header, row = leading_header(first.rows), rest.rows[0]
        said = {cell.text for each in header for cell in each}
        has_own = any(cell.bold and not is_amount(cell.text) for cell in row[1:]) or row[-1].text in said - {
            ""
        }
        if header and len(header[0]) == len(row) and not has_own:
            rest.rows[:0] = header


def _is_aside(item: _Item) -> bool:
    """A footnote, or a running header that is kept."""
    return len(item.rows[0]) == 1 if isinstance(item, _PageTable) else item.lines[0].starts_note


def _carry_over(before: list[_Item], after: list[_Item], outline: HeadingLevels) -> bool:
    """Brings the halves of a sentence to the page break, and a table's header to the rest of its rows."""
    _carry_header(before, after)
    passed: list[Line] = []
    for item in after:
        if isinstance(item, _PageTable) or CAPTION.match(item.lines[0].text):
            continue
        if outline.level(item.lines):
            return False
        line = item.lines[0]
        may_continue = not any(_same_type(other, line) for other in passed) and (
            not passed or (line.text[0].islower() and line.size >= min(other.size for other in passed))
        )
        first_half = _interrupted(before, line, None) if may_continue else None
        if first_half and not outline.level(first_half.lines):
            before.sort(key=lambda other: other is first_half)
            after.sort(key=lambda other: other is not item)
            return True
        passed.append(line)
    return False


def _blocks(item: _Item, spelling: Hyphenation, outline: HeadingLevels) -> list[Block]:
    if isinstance(item, _PageTable):
        return list(table_paragraphs(item.rows))
    first = item.lines[0]
    if all(line.monospaced for line in item.lines) and not is_prose(code := _code(item.lines)):
        return [Code(code)]
    text = reduce(spelling.join, (line.noted for line in item.lines))
    if level := outline.level(item.lines):
        return [Heading(level, text)]
    block = listed(text, (first.left - item.margin) / _STEP)
    if isinstance(block, Item) and not block.marker:  # an indented first line alone is a new paragraph
        return [replace(block, indent=(min(line.left for line in item.lines) - item.margin) / _STEP)]
    return [text if first.starts_note else block]


def _code(lines: list[Line]) -> str:
    left, step = min(line.left for line in lines), min((b.y - a.y for a, b in pairwise(lines)), default=0)
    return "".join(
        "\n" * (1 + (line.y - above.y > step * 1.7))
        + " " * round((line.left - left) / line.size / 0.6)
        + line.text
        for above, line in zip([lines[0], *lines], lines, strict=False)
    )
