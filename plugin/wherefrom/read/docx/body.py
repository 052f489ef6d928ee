"""Walks a DOCX's body into headings and paragraphs, as it reads with every tracked change accepted."""

import re
from collections.abc import Iterator

from lxml import etree

from wherefrom.language.text import clean, superscript
from wherefrom.limits import check_nesting, check_table
from wherefrom.read.content import Block, Content, Heading, real_title, sections
from wherefrom.read.docx.package import Element, Package, W, is_on, number, open_package, setting
from wherefrom.read.docx.styles import Styles
from wherefrom.read.docx.unstyled import (
    capitals_heading,
    extend_mending,
    is_bold,
    is_contents_entry,
    looks_like_heading,
    without_typed_contents,
)
from wherefrom.read.tables import Cell, Row, cell_text, table_paragraphs
from wherefrom.read.wrapping import paragraphs, without_bullet

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_CHARACTERS = {f"{W}tab": " ", f"{W}ptab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_SYMBOL_FONT = {"F0A3": "≤", "F0B3": "≥", "F0B1": "±", "F0B0": "°", "F0B4": "×", "F06D": "μ", "F0B9": "≠"}
_LONGEST_HEADING = 200


def read_docx(data: bytes) -> Content:
    package = open_package(data)
    blocks = without_typed_contents(_Walker(package).blocks(package.document, 0))
    headings = [block for block in blocks if isinstance(block, Heading)]
    printed = next((heading.text for heading in headings if heading.level == 0), None)
    tops = [heading for heading in headings if heading.level == 1]
    # The printed title first: the property is often left over from the file that this one was copied from.
    title = printed or real_title(package.title) or (tops[0].text if tops and tops == blocks[:1] else None)
    return Content(sections(blocks, title), title)


class _Walker:
    def __init__(self, package: Package) -> None:
        self._styles = Styles(package)
        self._notes = {
            (f"{note.tag}Reference", note.get(f"{W}id")): note for notes in package.notes for note in notes
        }
        self._pending_notes: list[Element] = []
        for root in (package.document, *package.notes):
            _accept_changes(root)
        # Many authors use no styles, and make a heading by setting a short line in bold.
        self._has_no_headings = not any(map(self._styles.heading_level, package.document.iter(f"{W}p")))

    def blocks(self, container: Element, depth: int) -> list[Block]:
        check_nesting(depth)
        found: list[Block] = []
        for element in _children(container, "p", "tbl"):
            if element.tag == f"{W}tbl":
                found += self._table(element, depth + 1)
            else:
                extend_mending(
                    found, self._paragraph(element, depth + 1), is_item=self._styles.is_listed(element)
                )
            if depth == 0:  # notes follow the paragraph or the table that refers to them
                while self._pending_notes:
                    found += self._texts(self._pending_notes.pop(0), 1)
        return found

    def _paragraph(self, paragraph: Element, depth: int) -> list[Block]:
        boxes: list[Element] = []
        text = "".join(self._pieces(paragraph, boxes))
        label = self._styles.next_label(paragraph)
        boxed = [block for box in boxes for block in self.blocks(box, depth + 1)]
        line = clean(text)
        if not line or re.fullmatch(r"toc ?\d|toc ?heading|table of figures", self._styles.name(paragraph)):
            return boxed
        if is_contents_entry(paragraph, line):
            return boxed
        level, numbered = self._styles.heading_level(paragraph), f"{label} {line}".strip()
        # Contracts set whole clauses in a heading style, for its numbering.
        is_clause = len(line) > _LONGEST_HEADING or (line.endswith((".", ";")) and len(line.split()) > 8)
        if level is not None and not is_clause:
            return [Heading(level, numbered), *boxed]
        if depth == 1 and self._has_no_headings and looks_like_heading(paragraph, line):
            return [Heading(9, numbered), *boxed]
        if depth == 1 and line.isupper() and line[-1].isalpha() and (typed := capitals_heading(numbered)):
            return [typed, *boxed]
        text = f"{label} {text}"
        return [*(paragraphs(text) if "\n" in text else [without_bullet(clean(text))]), *boxed]

    def _pieces(self, element: Element, boxes: list[Element]) -> Iterator[str]:
        for child in element:
            if child.tag in (f"{W}t", f"{_MATH}t"):
                raised = setting(element, "rPr", "vertAlign") == "superscript"
                yield superscript(child.text or "") if raised else child.text or ""
            elif child.tag in _CHARACTERS:
                yield " " if child.get(f"{W}type") in ("page", "column") else _CHARACTERS[child.tag]
            elif child.tag == f"{W}sym":
                is_symbol = child.get(f"{W}font") == "Symbol"
                yield _SYMBOL_FONT.get(child.get(f"{W}char", "").upper(), " ") if is_symbol else " "
            elif child.tag == f"{W}txbxContent":
                boxes.append(child)
            elif child.tag in (f"{W}footnoteReference", f"{W}endnoteReference"):
                note = self._notes.pop((child.tag, child.get(f"{W}id")), None)
                self._pending_notes += [] if note is None else [note]
            elif child.tag not in (f"{W}pPr", f"{W}rPr"):
                yield from self._pieces(child, boxes)

    def _texts(self, container: Element, depth: int) -> list[str]:
        return [block if isinstance(block, str) else block.text for block in self.blocks(container, depth)]

    def _table(self, table: Element, depth: int) -> list[Block]:
        rows = list(_children(table, "tr"))
        if (len(rows) == 1 and len(list(rows[0].iter(f"{W}p"))) > 6) or all(
            len(list(_children(row, "tc"))) < 2 for row in rows
        ):  # a frame around ordinary text
            return [
                block for row in rows for cell in _children(row, "tc") for block in self.blocks(cell, depth)
            ]
        grid: list[Row] = []
        for row in rows:
            styled = not grid and self._styles.sets_first_row_apart(table)
            grid.append(self._row(row, grid[-1] if grid else [], depth, styled=styled))
        return list(table_paragraphs(grid))

    def _row(self, row: Element, above: Row, depth: int, *, styled: bool) -> Row:
        skipped = number(setting(row, "trPr", "gridBefore"), 0)
        check_table(skipped)
        cells = [Cell("")] * skipped
        repeats = is_on(setting(row, "trPr", "tblHeader"))
        for element in _children(row, "tc"):
            text = cell_text(self._texts(element, depth))
            cell = Cell(text, header=repeats, bold=styled or is_bold(element))
            if (
                not text
                and setting(element, "tcPr", "vMerge") not in (None, "restart")
                and len(cells) < len(above)
            ):
                cell = above[len(cells)]
            elif not text and setting(element, "tcPr", "hMerge") not in (None, "restart") and cells:
                cell = cells[-1]
            span = number(setting(element, "tcPr", "gridSpan"), 1)
            check_table(len(cells) + span)
            cells += [cell] * max(1, span)
        return cells


def _children(container: Element, *names: str) -> Iterator[Element]:
    """Also those inside content controls and other wrappers."""
    tags = [W + name for name in names]
    for child in container:
        if child.tag in tags:
            yield child
        else:
            yield from _children(child, *names)


def _accept_changes(root: Element) -> None:
    """Leaves what a reader sees: no deleted or hidden text, no placeholder, and each drawing once."""
    marks = root.iter(f"{W}del", f"{W}vanish", f"{W}showingPlcHdr")
    for mark in list(marks):
        properties, owner = [*mark.iterancestors(), mark, mark][:2]
        hides = (properties.tag, owner.tag) in (
            (f"{W}trPr", f"{W}tr"),
            (f"{W}rPr", f"{W}r"),
            (f"{W}sdtPr", f"{W}sdt"),
        )
        if hides and is_on(mark.get(f"{W}val", "1")):
            owner.tag = f"{W}del"
    etree.strip_elements(
        root, f"{W}del", f"{W}moveFrom", f"{W}rt", f"{W}pPrChange", f"{W}rPrChange", _FALLBACK
    )
