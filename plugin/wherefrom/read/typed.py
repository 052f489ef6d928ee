"""Lists and code that an author typed, where the format has no mark for them."""

import re
from collections.abc import Callable, Iterable, Iterator

from wherefrom.language.text import clean
from wherefrom.read.aligned import around_tables
from wherefrom.read.blocks import BULLET_MARKER, Block, Code, Item
from wherefrom.read.wrapping import BULLET, NUMBERED, paragraphs

_FENCED = re.compile(r"^ {0,3}(`{3,})[\w+#. -]*\n(.*?)\n {0,3}\1[ \t]*$", re.MULTILINE | re.DOTALL)
_WORDS = re.compile(r"(?:\b[^\W\d_]++[,.;]? ++){6}")

MONOSPACED = re.compile(
    r"courier|consolas|menlo|monaco|mono(?!type)|lucida ?console|cmtt|sftt", re.IGNORECASE
)


def is_prose(text: str) -> bool:
    """Whether text that is set like code is sentences, as laws, mail archives and typescripts are."""
    lines = [line for line in text.splitlines() if line.strip()]
    return sum(bool(_WORDS.search(line)) for line in lines) * 2 > len(lines) and not re.search(
        r"[{}=]| --?\w", text
    )


def with_breaks(text: str) -> list[str]:
    """The lines of one paragraph, but for those that only wrap."""
    return [clean(paragraph) for paragraph in paragraphs(text)]


def typed_blocks(text: str, prose: Callable[[str], Iterable[Block]] | None = None) -> list[Block]:
    """Of plain text. `prose` reads what is neither code nor a table, by default as having no headings."""
    blocks: list[Block] = []
    for piece in _around_code(text):
        for each in around_tables(piece) if isinstance(piece, str) else [[piece]]:
            if isinstance(each, str):
                blocks += prose(each) if prose else map(indented, paragraphs(each))
            else:
                blocks += each
    return blocks


def _around_code(text: str) -> Iterator[str | Code]:
    position = 0
    for fenced in _FENCED.finditer(text) if "```" in text else ():
        yield text[position : fenced.start()]
        yield Code(fenced[2])
        position = fenced.end()
    yield text[position:]


def indented(paragraph: str) -> Block:
    """A paragraph of plain text, whose spaces are its indent."""
    spaces = paragraph[: len(paragraph) - len(paragraph.lstrip())].expandtabs(4)
    return listed(clean(paragraph), len(spaces) / 3)  # so that " 9." and "10." are level


def listed(text: str, indent: float = 0) -> Block:
    """An item, if the text begins with a bullet or a number."""
    if (bullet := BULLET.match(text)) and text[bullet.end() :]:
        return Item(text[bullet.end() :], BULLET_MARKER, indent, rank=9)
    if number := NUMBERED.match(text):
        marker = number[0].strip()
        rank = marker.rstrip(".").count(".") if marker[0].isdigit() else 8
        return Item(text[number.end() :], marker, indent, rank)
    return Item(text, indent=indent) if indent else text
