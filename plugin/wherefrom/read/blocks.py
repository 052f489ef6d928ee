"""The blocks that every reader makes of a file, and how they are written in the stored text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from wherefrom.language.text import clean, clean_code

BULLET_MARKER = "•"

# Noncharacters, which no text holds, stand around a note's position among the notes.
_PLACEHOLDER = re.compile("\ufdd1(\\d+)\ufdd2")
_COUNT = re.compile(r"(.*?)([0-9]{1,9})([.)]?)")
_NO_HEADING = re.compile(r"^(#+) ")  # as in "# of units", where a no-break space keeps it from being one
_TYPED_NOTE = re.compile(r"\n\n(\*{1,3}|[†‡]) ?([^*\s][^*\n]*)(?=\n|$)")
_RUN_OF_NOTES = re.compile(r"\n\n[*†] ?[^*\s][^*†‡\n]*\. [*†‡].*")  # whose lines were joined
_MOST_TYPED = 20  # notes in a section; more such paragraphs are a list
_FENCE = re.compile(r"`{3,}")


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


@dataclass(frozen=True)
class Item:
    """A list's item or, with no marker, an indented paragraph that may belong to the item above it."""

    text: str
    marker: str = ""
    indent: float = 0  # of the marker, else of the text. Less than half a step is no difference
    rank: int = 0  # at one indent, an item of higher rank is nested, as "(a)" is under "1."


@dataclass(frozen=True)
class Code:
    text: str


Block = Heading | Item | Code | str


def line_of(block: Block) -> str:
    """The block as running text, for a cell, a note or a heading."""
    if isinstance(block, str):
        return block
    if isinstance(block, Item) and block.marker not in ("", BULLET_MARKER):
        return f"{block.marker} {block.text}"
    return block.text


def as_item(blocks: list[Block], marker: str) -> list[Block]:
    """An item's blocks: the first takes the marker, and the rest stand a step further in."""
    inner = [_stepped(block) for block in blocks]
    first = blocks[0] if blocks and marker else None
    if isinstance(first, str):
        inner[0] = Item(first, marker)
    elif isinstance(first, Heading) and marker != BULLET_MARKER:
        inner[0] = replace(first, text=f"{marker} {first.text}")
    elif isinstance(first, Item) and marker == BULLET_MARKER:  # its own number was typed
        return [replace(first, rank=0), *inner[1:]]
    elif isinstance(first, Item):
        inner[0] = Item(f"{first.marker} {first.text}", marker)
    return inner


def _stepped(block: Block) -> Block:
    if isinstance(block, Item):
        return replace(block, indent=block.indent + 1)
    return Item(block, indent=1) if isinstance(block, str) else block


class Notes:
    """Footnotes, on their way from where the file keeps them to the blocks that refer to them."""

    def __init__(self) -> None:
        self._notes: list[tuple[str, str]] = []

    def mark(self, label: str, text: str) -> str:
        """What stands for the note's mark until `placed`."""
        self._notes.append((re.sub(r"[\s\[\]()^]", "", label) or "*", clean(text)))
        return f"\ufdd1{len(self._notes) - 1}\ufdd2" if self._notes[-1][1] else ""

    def placed(self, blocks: Iterable[Block]) -> list[Block]:
        found: list[Block] = []
        for block in blocks:
            cited: list[int] = []
            text = self._marked(block if isinstance(block, str) else block.text, cited)
            found.append(text if isinstance(block, str) else replace(block, text=text) if cited else block)
            for position in cited:  # which grows if a note has notes
                label, note = self._notes[position]
                found.append(f"[^{label}]: {self._marked(note, cited)}")
        return found

    def _marked(self, text: str, cited: list[int]) -> str:
        def mark(placeholder: re.Match[str]) -> str:
            if (position := int(placeholder[1])) >= len(self._notes):
                return ""
            if position not in cited:
                cited.append(position)
            return f"[^{self._notes[position][0]}]"

        return _PLACEHOLDER.sub(mark, text) if "\ufdd1" in text else text


def with_typed_notes(text: str) -> str:
    """Makes a footnote of a paragraph that opens with the stars or daggers that an earlier word ends in."""
    text = _RUN_OF_NOTES.sub(lambda run: re.sub(r" (?=(?:\*{2,3}|[†‡]) ?[A-Z])", "\n\n", run[0]), text)
    for note in [*_TYPED_NOTE.finditer(text)][:_MOST_TYPED] if "```" not in text else ():
        before, _, after = text.partition(note[0])
        noted, count = re.subn(rf"(?<=[\w%).]){re.escape(note[1])}(?![\w*†‡(\]])", f"[^{note[1]}]", before)
        if count and not re.search(r"(?<!\S)\*+\w", before):  # which would be *emphasis*
            text = f"{noted}\n\n[^{note[1]}]: {note[2]}{after}"
    return text


def without_marks(text: str) -> str:
    """Without its footnotes' marks, placed or not."""
    return re.sub(r"\[\^[^\]\s]+\]", "", _PLACEHOLDER.sub("", text))


class Writer:
    """Writes blocks in order. It remembers which lists are open, since one may run over a page break."""

    def __init__(self) -> None:
        self._open: list[Item] = []

    def text(self, blocks: Sequence[Block], *, continued: bool = False) -> str:
        """If it is `continued`, the first block is the rest of the last one written."""
        rest = [clean(line_of(block)) for block in blocks[:continued]]
        return "\n\n".join(filter(None, [*rest, *self._written(blocks[continued:])]))

    def _written(self, blocks: Iterable[Block]) -> Iterator[str]:
        for block in blocks:
            if isinstance(block, Code):
                if code := clean_code(block.text):
                    fence = "`" * max([3, *(len(run) + 1 for run in _FENCE.findall(code))])
                    yield f"{fence}\n{code}\n{fence}"
            elif text := clean(block if isinstance(block, str) else block.text):
                if isinstance(block, Item):
                    yield "  " * self._level(block) + f"{clean(block.marker)} {text}".lstrip()
                    continue
                if not text.startswith("[^"):
                    self._open.clear()
                if isinstance(block, Heading):
                    yield f"{'#' * block.level} {text}"
                elif not _FENCE.fullmatch(text):  # which would turn the rest into code
                    yield _NO_HEADING.sub("\\1\xa0", text) if text[0] == "#" else text

    def _level(self, item: Item) -> int:
        while self._open and not _is_within(item, self._open[-1]):
            if _is_next(item, self._open.pop()):
                break
        level = len(self._open)
        if item.marker:
            self._open.append(item)
        return level


def _is_within(item: Item, outer: Item) -> bool:
    step = item.indent - outer.indent
    is_deeper = step >= 0.5 or (step > -0.5 and bool(item.marker) and item.rank > outer.rank)
    return is_deeper and not _is_next(item, outer)


def _is_next(item: Item, before: Item) -> bool:
    """Whether its number follows on, which outweighs a stray indent."""
    count = _COUNT.fullmatch(before.marker)
    return count is not None and item.marker == f"{count[1]}{int(count[2]) + 1}{count[3]}"
