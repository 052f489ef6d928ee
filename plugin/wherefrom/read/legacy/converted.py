"""anydoc's model of a document, as blocks."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import anydoc

from wherefrom.errors import InputError
from wherefrom.language.text import clean
from wherefrom.limits import check_nesting
from wherefrom.read.blocks import BULLET_MARKER, Block, Code, Heading, Notes, as_item, line_of
from wherefrom.read.cells import TableCell, cell_text
from wherefrom.read.failures import damaged, encrypted
from wherefrom.read.formulas import from_tex
from wherefrom.read.numerals import numeral
from wherefrom.read.symbols import CHECKED, UNCHECKED
from wherefrom.read.tables import table_paragraphs
from wherefrom.read.typed import listed, with_breaks
from wherefrom.read.unstyled import (
    capitals_heading,
    extend_mending,
    is_contents_entry,
    without_typed_contents,
)

_KINDS = {"lower_alpha": "a", "upper_alpha": "A", "lower_roman": "i", "upper_roman": "I"}


def converted(data: bytes, kind: Literal["doc", "rtf"], restore: Callable[[str], str]) -> list[Block]:
    """`restore` is given the text of each paragraph. `to_document` has no hosted OCR: nothing is sent."""
    try:
        document = anydoc.to_document(data, kind)
    except anydoc.EncryptedError:
        raise encrypted() from None
    except anydoc.ResourceLimitError as error:
        raise InputError(f"it is too large or too deeply nested to read ({error.limit}); split it") from None
    except anydoc.ConvertError:
        raise damaged() from None
    return _Converter(document, restore).read()


class _Converter:
    def __init__(self, document: anydoc.Document, restore: Callable[[str], str]) -> None:
        self._document, self._restore, self._notes = document, restore, Notes()
        self._unread = {note.id: note for note in document.notes}
        self._counts = {"footnote": 0, "endnote": 0}

    def read(self) -> list[Block]:
        blocks = without_typed_contents(self._notes.placed(self._blocks(self._document.blocks, 0)))
        first = blocks[0] if blocks else None
        # anydoc does not know the Title style.
        if (
            isinstance(first, str)
            and len(first) < 100
            and first[-1] not in ".:"
            and _is_bold(self._document.blocks[:1])
        ):
            blocks[0] = Heading(0, first)
        return blocks

    def _blocks(self, blocks: Sequence[anydoc.Block], depth: int) -> list[Block]:
        check_nesting(depth)
        found: list[Block] = []
        for block in blocks:
            extend_mending(found, list(self._block(block, depth + 1)))
        return found

    def _block(self, block: anydoc.Block, depth: int) -> Sequence[Block]:
        if block.list:
            return list(self._items(block.list, depth))
        if block.table:
            return self._table(block.table, depth)
        if block.kind == "code_block":
            return [Code(self._restore(block.text or ""))]
        if block.kind == "math":
            return [from_tex(block.text or "")]
        text = self._restore("".join(self._pieces(block.content or [], depth)))
        links = (each for each in block.content or () if each.target and each.target.kind == "anchor")
        linked = "".join(run.text or "" for link in links for run in link.content or ())
        if clean(text) and is_contents_entry(clean(text), linked):
            return []
        if block.kind == "paragraph" and depth == 1 and (typed := capitals_heading(clean(text))):
            return [typed]
        if block.kind == "heading" and len(text) < 200 and not re.search(r"(\S+ ){8}.*[.;]\s*$", text):
            return [Heading(block.level or 1, clean(text))]
        return [*map(listed, with_breaks(text)), *self._blocks(block.blocks or [], depth)]

    def _pieces(self, inlines: Sequence[anydoc.Inline], depth: int) -> Iterator[str]:
        for each in inlines:
            if each.kind == "text" and not (each.style and each.style.strike):
                yield each.text or ""
            elif each.kind == "link":
                yield from self._pieces(each.content or [], depth)
            elif each.kind == "line_break":
                yield "\n"
            elif each.kind == "math":
                yield from_tex(each.text or "")
            elif each.kind == "checkbox":
                yield CHECKED if each.checked else UNCHECKED
            elif each.kind == "note_ref" and (note := self._unread.pop(each.note_id or "", None)):
                self._counts[note.kind] += 1
                label = numeral(self._counts[note.kind], "1" if note.kind == "footnote" else "i")
                yield self._notes.mark(label, " ".join(map(line_of, self._blocks(note.blocks, depth))))

    def _items(self, items: anydoc.List, depth: int) -> Iterator[Block]:
        for count, item in enumerate(items.items, items.start):
            number = item.marker_label or f"{numeral(count, _KINDS.get(items.marker, '1'), doubled=True)}."
            yield from as_item(
                self._blocks(item.blocks, depth), BULLET_MARKER if items.marker == "bullet" else number
            )

    def _table(self, table: anydoc.Table, depth: int) -> Sequence[Block]:
        if table.kind == "layout" or all(len(row) < 2 for row in table.grid):
            cells = (slot.cell for row in table.grid for slot in row if slot.cell)
            return [block for cell in cells for block in self._blocks(cell.blocks, depth)]
        grid: list[list[TableCell]] = []
        for row in table.grid:
            grid.append([])
            for slot in row:
                if slot.cell is None:
                    grid[-1].append(grid[slot.origin_row or 0][slot.origin_col or 0])
                    continue
                text = cell_text(map(line_of, self._blocks(slot.cell.blocks, depth)))
                grid[-1].append(TableCell(text, bold=_is_bold(slot.cell.blocks)))
        return table_paragraphs(grid)


def _is_bold(blocks: Sequence[anydoc.Block]) -> bool:
    runs = [run for block in blocks for run in block.content or () if (run.text or "").strip()]
    return {bool(run.style and run.style.bold) for run in runs} == {True}
