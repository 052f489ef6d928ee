"""Reads the structure that readers keep in stored text: headings, list items, rows, code and footnotes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from wherefrom.model.text import Span

BODY = 10  # the level of a plain paragraph; headings are above it, and lists below
QUOTED = "quoted from an earlier message"  # the heading of such a part of a mail
NOTE_MARK = re.compile(r"\[\^([^\]\s]{1,30})\]")

_GAP = re.compile(r"\n(?:[^\S\n]*\n)+|\r\r+|\u2029")
_CODE = re.compile(r"( *)(`{3,})\n(.+?)\n *\2(?=\n\n|\s*\Z)", re.DOTALL)
_OPENING = re.compile(
    rf"(?P<hashes>#{{1,6}}) (?=\S)|{NOTE_MARK.pattern}: "
    r"|(?P<indent> *)(?:(?P<bullet>[•*–-]) (?=\S)"
    r"|(?=(?P<number>\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{1,5})[.)]) \S"
    r"|(?P<dotted>\d{1,3}(?:\.\d{1,3})+\.?) [\"“‘']?[^\Wa-z\d]))?"
)
_ROW = re.compile(r"[^\n]{1,200}? — [^:\n]{1,120}: \S")


class Kind(Enum):
    TEXT = auto()
    HEADING = auto()
    ITEM = auto()
    ROW = auto()
    CODE = auto()
    NOTE = auto()


@dataclass(frozen=True)
class Block:
    kind: Kind
    span: Span
    body: Span  # without indentation, fences, or a mark that the page does not show as text
    level: int  # a block stands under the nearest earlier one of a lower level
    marker: str = ""  # an item's bullet or number, or a footnote's mark


def blocks(text: str) -> Iterator[Block]:
    """
    >>> [(each.kind.name, each.level) for each in blocks("Bring:\\n\\n• a tent\\n\\n  (a) with pegs")]
    [('TEXT', 10), ('ITEM', 11), ('ITEM', 12)]
    """
    start = 0
    while start < len(text):
        code = _CODE.match(text, start) if text.startswith(("```", " "), start) else None
        gap = _GAP.search(text, code.end() if code else start)
        end = gap.start() if gap else len(text)
        if code:
            yield Block(Kind.CODE, Span(start, end), Span(*code.span(3)), BODY + 1 + len(code[1]) // 2)
        elif text[start:end].strip():
            yield _block(text, start, end)
        start = gap.end() if gap else end


def _block(text: str, start: int, end: int) -> Block:
    opening = _OPENING.match(text, start, end)
    assert opening
    span, body = Span(start, end), Span(opening.end(), end)
    if opening["hashes"]:
        return Block(Kind.HEADING, span, body, len(opening["hashes"]))
    if opening[2]:
        return Block(Kind.NOTE, span, body, 255, opening[2])
    depth = min(len(opening["indent"]) // 2, 100)
    if number := opening["number"] or opening["dotted"]:
        # "2.4" stands under "2." though neither is indented.
        return Block(Kind.ITEM, span, body, BODY + 1 + max(depth, number.rstrip(".").count(".")), number)
    if opening["bullet"]:
        return Block(Kind.ITEM, span, body, BODY + 1 + depth, "•")
    if _ROW.match(text, body.start, end):
        return Block(Kind.ROW, span, body, BODY + 1 + depth)
    return Block(Kind.TEXT, span, body, BODY + depth + (depth > 0))


def row_name(row: str) -> str:
    """What its first column says."""
    return row.partition(" — ")[0]


def cells(row: str) -> list[tuple[str, str]]:
    """The heading and the value of each of its other columns."""
    parts = (cell.partition(": ") for cell in row.partition(" — ")[2].split("; "))
    return [(heading, value) for heading, _, value in parts]
