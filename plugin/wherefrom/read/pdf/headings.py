"""Tells which paragraphs are headings, and of which level, from their type and their numbers."""

import re
from collections.abc import Sequence

from wherefrom.read.pdf.lines import Line
from wherefrom.read.wrapping import BULLET

CAPTION = re.compile(r"(fig(ure|\.)|table|chart|exhibit) [\dA-Z][\d.-]*([.:—]| (?-i:[A-Z]))", re.IGNORECASE)

_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z](?=\.\d))((?:\.\d{1,2})*)\.? ")
_Type = tuple[int, int, bool, bool]  # sorts from the highest heading to the lowest


class HeadingLevels:
    def __init__(self, pages: Sequence[list[list[Line]]], body: float, title: str | None) -> None:
        """A page is its paragraphs, in which a table is an empty one."""
        paragraphs = [(page, lines) for page, each in enumerate(pages) for lines in each]
        stands_out = [_stands_out(lines, body) and _text(lines) != title for _, lines in paragraphs]
        found = [
            (page, lines)
            for position, (page, lines) in enumerate(paragraphs)
            # Not the lines of a cover or of a list, which have no text under them.
            if stands_out[position] and not all(stands_out[position + 1 : position + 4])
        ]
        if len(pages) > 3:  # nor what is on a cover, or in a size that only the title pages have
            is_cover = not any(lines[-1].text[-1] == "." for lines in pages[0] if lines)
            sizes = {round(body), *(round(lines[0].size) for page, lines in found if page > 1)}
            found = [
                (page, lines)
                for page, lines in found
                if _NUMBER.match(lines[0].text) or (round(lines[0].size) in sizes and (page or not is_cover))
            ]
        self._levels: dict[int, int] = {}
        trail: list[list[Line]] = []
        for _, lines in found:
            trail = [*(outer for outer in trail if _is_above(outer, lines)), lines]
            self._levels[id(lines)] = min(len(trail), 6)

    def level(self, lines: list[Line]) -> int | None:
        return self._levels.get(id(lines))


def _text(lines: list[Line]) -> str:
    return " ".join(line.text for line in lines)


def _stands_out(lines: list[Line], body: float) -> bool:
    if not 0 < len(lines) <= 3 or lines[0].starts_note or lines[0].monospaced:
        return False
    text = _text(lines)
    is_large = all(line.size > body * 1.12 for line in lines)
    is_bold = all(line.bold and line.size > body * 0.88 for line in lines)
    if not (is_large or is_bold) or len(text) > 160 or BULLET.match(text) or CAPTION.match(text):
        return False
    is_sentence = text[-1] in ".,;"
    is_field = not is_large and bool(re.search(r":$|: .*\d", text))
    return not (is_sentence or is_field or text[0].islower()) and bool(re.search(r"[^\W\d_]{2}", text))


def _is_above(outer: list[Line], lines: list[Line]) -> bool:
    one, other = _type(outer), _type(lines)
    is_aside = one[0] == other[0] and _NUMBER.match(lines[0].text) and not _NUMBER.match(outer[0].text)
    return one < other and not (is_aside and one[2:] == other[2:])


def _type(lines: list[Line]) -> _Type:
    """Of one size, numbered headings rank by their numbers."""
    text = _text(lines)
    number = _NUMBER.match(text)
    return -round(lines[0].size), number[1].count(".") if number else 0, not lines[0].bold, not text.isupper()
