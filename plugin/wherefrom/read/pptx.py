"""PowerPoint's XML. Libraries for it lose the slides' numbers, or the bullets that a layout gives."""

import re
from collections.abc import Iterator

from lxml import etree

from wherefrom.language.text import clean, subscript, superscript
from wherefrom.limits import check_table
from wherefrom.read.archive import Archive, Element, R
from wherefrom.read.blocks import BULLET_MARKER, Block, Item, line_of
from wherefrom.read.cells import TableCell, cell_text
from wherefrom.read.content import Content
from wherefrom.read.drawings import drawing_blocks
from wherefrom.read.formulas import OFFICE_MATH, from_office_math
from wherefrom.read.numerals import numeral
from wherefrom.read.slides import Slide, deck_content
from wherefrom.read.symbols import as_drawn
from wherefrom.read.tables import table_paragraphs
from wherefrom.read.typed import listed, with_breaks

_A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_P = "{http://schemas.openxmlformats.org/presentationml/2006/main}"
_BULLETS = (f"{_A}buNone", f"{_A}buAutoNum", f"{_A}buChar", f"{_A}buBlip")
_KINDS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_AROUND = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def read_pptx(archive: Archive, main: str) -> Content:
    root, links = archive.xml(main), archive.links(main)
    size = _pair(root.find(f"{_P}sldSz"), "cx", "cy")
    names = (links.get(each.get(f"{R}id", ""), "") for each in root.iterfind(f"{_P}sldIdLst/{_P}sldId"))
    templates: dict[str | None, Element] = {}
    return deck_content(
        (_SlideReader(archive, name, size, templates).read() for name in names), archive.title()
    )


def _integer(element: Element | None, name: str, default: int = 0) -> int:
    value = "" if element is None else element.get(name, "")
    return int(value) if re.fullmatch(r"-?[0-9]{1,12}", value) else default


def _pair(element: Element | None, first: str, second: str) -> tuple[int, int]:
    return _integer(element, first), _integer(element, second)


def _is_set(element: Element | None, name: str) -> bool:
    return element is not None and element.get(name) in ("1", "true")


def _role(shape: Element) -> tuple[str | None, str | None]:
    """The type and the index of the placeholder that it fills."""
    placeholder = shape.find(f"*/{_P}nvPr/{_P}ph")
    return (None, None) if placeholder is None else (placeholder.get("type", "body"), placeholder.get("idx"))


class _SlideReader:
    def __init__(
        self, archive: Archive, name: str, size: tuple[int, int], templates: dict[str | None, Element]
    ) -> None:
        self._archive, self._size, self._links = archive, size, archive.links(name)
        self._root = archive.xml(name, required=True)
        layout = self._links.get("slideLayout")
        names = layout, archive.links(layout).get("slideMaster") if layout else None
        templates.update({each: archive.xml(each) for each in names if each not in templates})
        self._layout, self._master = (templates[each] for each in names)

    def read(self) -> Slide:
        etree.strip_elements(self._root, "{*}Fallback")
        slide = Slide(hidden=self._root.get("show") in ("0", "false"))
        for shape in self._root.iter(f"{_P}sp", f"{_P}graphicFrame"):
            role = _role(shape)[0]
            if role in ("sldNum", "dt", "ftr") or not self._is_seen(shape):
                continue
            blocks = list(
                self._frame(shape) if shape.tag != f"{_P}sp" else _blocks(shape, self._list_styles(shape))
            )
            if role in ("title", "ctrTitle") and not slide.title:
                slide.title = " ".join(map(line_of, blocks))
            else:
                slide.blocks += blocks
        notes = self._archive.xml(self._links.get("notesSlide")).iter(f"{_P}sp")
        slide.notes = [block for shape in notes if _role(shape)[0] == "body" for block in _blocks(shape, [])]
        return slide

    def _is_seen(self, shape: Element) -> bool:
        nested = [shape, *shape.iterancestors(f"{_P}grpSp")]
        if any(_is_set(each.find(f"*/{_P}cNvPr"), "hidden") for each in nested):
            return False
        place = nested[-1].find(f"{_P}xfrm" if nested[-1].tag == f"{_P}graphicFrame" else f"*/{_A}xfrm")
        if place is None or not all(self._size):
            return True
        corner, extent = _pair(place.find(f"{_A}off"), "x", "y"), _pair(place.find(f"{_A}ext"), "cx", "cy")
        return all(
            -length <= start < side for start, length, side in zip(corner, extent, self._size, strict=True)
        )

    def _list_styles(self, shape: Element) -> list[Element]:
        """Its own, then its layout's and its master's."""
        role, index = _role(shape)
        owners = [shape]
        if role:
            owners += [each for each in self._layout.iter(f"{_P}sp") if index and _role(each)[1] == index][:1]
            owners += [
                each for each in self._layout.iter(f"{_P}sp") if _role(each)[0] == role and not owners[1:]
            ][:1]
        found = [style for owner in owners for style in owner.iter(f"{_A}lstStyle")]
        return found + (list(self._master.iter(f"{_P}bodyStyle")) if role in ("body", "obj") else [])

    def _frame(self, frame: Element) -> Iterator[Block]:
        for table in frame.iter(f"{_A}tbl"):
            yield from table_paragraphs(_grid(table))
        for link in frame.iter("{*}relIds", "{*}chart"):
            yield from drawing_blocks(
                self._archive.xml(self._links.get(link.get(f"{R}dm") or link.get(f"{R}id", "")))
            )


def _grid(table: Element) -> list[list[TableCell]]:
    grid: list[list[TableCell]] = []
    for row in table.iterchildren(f"{_A}tr"):
        cells: list[TableCell] = []
        for each in row.iterchildren(f"{_A}tc"):
            if _is_set(each, "hMerge") and cells:
                cells.append(cells[-1])
            elif _is_set(each, "vMerge") and grid and len(cells) < len(grid[-1]):
                cells.append(grid[-1][len(cells)])
            else:
                runs = [_is_set(run.find(f"{_A}rPr"), "b") for run in each.iter(f"{_A}r")]
                is_bold = set(runs) == {True} or (not grid and _is_set(table.find(f"{_A}tblPr"), "firstRow"))
                cells.append(TableCell(cell_text(map(line_of, _blocks(each, []))), bold=is_bold))
        grid.append(cells)
        check_table(len(cells), len(grid))
    return grid


def _blocks(shape: Element, styles: list[Element]) -> Iterator[Block]:
    counts: dict[int, tuple[str, int]] = {}
    for paragraph in shape.iter(f"{_A}p"):
        if not clean("".join(text.text or "" for text in paragraph.iter("{*}t"))):
            continue
        own = paragraph.find(f"{_A}pPr")
        level = _integer(own, "lvl")
        levels = [own, *(style.find(f"{_A}lvl{min(abs(level), 8) + 1}pPr") for style in styles)]
        bullet = next(
            (mark for each in levels if each is not None for mark in each.iterchildren(*_BULLETS)), None
        )
        before = counts.get(level)
        counts = {outer: count for outer, count in counts.items() if outer < level}
        marker = "" if bullet is None or bullet.tag == f"{_A}buNone" else BULLET_MARKER
        if bullet is not None and bullet.tag == f"{_A}buAutoNum":
            scheme, start = bullet.get("type", ""), _integer(bullet, "startAt", 1)
            series = f"{scheme}{start}"
            counts[level] = series, before[1] + 1 if before and before[0] == series else start
            around = next((form for ending, form in _AROUND.items() if scheme.endswith(ending)), "{}.")
            marker = around.format(numeral(counts[level][1], _KINDS.get(scheme[:7], "1"), doubled=True))
        for position, line in enumerate(with_breaks("".join(_pieces(paragraph)))):
            yield Item(line, marker, level) if marker and not position else listed(line, level + bool(marker))


def _pieces(paragraph: Element) -> Iterator[str]:
    for each in paragraph.iter(f"{_A}r", f"{_A}fld", f"{_A}br", f"{OFFICE_MATH}oMath"):
        look = each.find(f"{_A}rPr")
        if each.tag == f"{OFFICE_MATH}oMath":
            yield from_office_math(each)
        elif each.tag == f"{_A}br":
            yield "\n"
        elif look is None:
            yield each.findtext(f"{_A}t") or ""
        elif look.get("strike", "noStrike") == "noStrike":
            fonts = {font.tag: font.get("typeface") for font in look}
            text = as_drawn(each.findtext(f"{_A}t") or "", fonts.get(f"{_A}latin"))
            text = re.sub("[\uf000-\uf0ff]+", lambda codes: as_drawn(codes[0], fonts.get(f"{_A}sym")), text)  # noqa: B023
            lift = _integer(look, "baseline")
            yield superscript(text) if lift > 0 else subscript(text) if lift < 0 else text
