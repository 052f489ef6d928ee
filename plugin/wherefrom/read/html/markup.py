"""Walks an HTML tree into headings and paragraphs."""

import re
from collections.abc import Iterator
from itertools import chain, groupby

from lxml import etree

from wherefrom.errors import InputError
from wherefrom.language.text import clean, subscript, superscript
from wherefrom.limits import check_nesting, too_deep
from wherefrom.read.blocks import BULLET_MARKER, Block, Code, Heading, as_item, line_of
from wherefrom.read.cells import TableCell, cell_text, is_figure
from wherefrom.read.html.emphasis import indent_of, is_bold
from wherefrom.read.html.lists import markers_of
from wherefrom.read.html.tables import SourceRow, grid_of, is_layout, rows_of
from wherefrom.read.symbols import is_symbol_font
from wherefrom.read.tables import table_paragraphs
from wherefrom.read.typed import is_prose, listed, typed_blocks
from wherefrom.read.wrapping import BULLET, NUMBERED

Element = etree._Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCK = re.compile(
    "address|article|aside|blockquote|body|caption|center|dd|details|div|dt|fieldset|figcaption|figure"
    "|footer|form|header|hgroup|hr|legend|li|main|nav|ol|p|section|summary|td|th|tr|ul"
)
_NOTE_MARK = re.compile(r"(\[[^\]]{1,30}\])+|↩\ufe0e?|[¶#^↑🔗]")
_CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01]|6553[45])(?!\d)|x0*(?:[1-8bcef]|1[\da-f]|fff[ef])(?![\da-f]));?",
    re.IGNORECASE,
)
_BREAK = "\ufdd0"  # a noncharacter, which stands for <br> while the source's own line breaks are folded


def parse(html: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # The parser drops whatever follows these end tags, which browsers show.
    html = re.sub(r"(?i)</(body|html)\s*>", "", html)
    html = _CONTROL.sub(lambda found: " " * (found[0] in "\v\f"), html)  # which the tree cannot be given back
    root: Element | None = etree.fromstring(html.encode(), parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise too_deep()
    if root is None:
        raise InputError("the file has no text")
    for font in root.iter("font"):
        if is_symbol_font(face := font.get("face")):
            font.set("style", f"font-family:{clean(face or '')}")
        if font.get("style") and font.find("font") is None:
            font.tag = "span"
    etree.strip_tags(root, "font")  # old pages never close it, and so nest without end
    return root


def text_of(element: Element) -> str:
    return clean(etree.tostring(element, method="text", encoding="unicode", with_tail=False))


def empty(element: Element) -> None:
    """The text that follows it stays."""
    tail = element.tail
    element.clear()
    element.tail = tail


def blocks_in(element: Element, depth: int = 0) -> list[Block]:
    return _gathered(_flow(element, depth))


def _gathered(flow: Iterator[str | list[Block]]) -> list[Block]:
    blocks: list[Block] = []
    for inline, run in groupby(flow, key=lambda item: isinstance(item, str)):
        if inline:
            blocks.extend(_lines("".join(item for item in run if isinstance(item, str))))
        else:
            blocks.extend(block for item in run if isinstance(item, list) for block in item)
    return blocks


def _lines(text: str) -> list[Block]:
    if "\n" in text and not text.isascii():
        text = re.sub(r"(?<=[\u3000-\u9fff\uff00-\uffef])\n *(?=[\u3000-\u9fff\uff00-\uffef])", "", text)
    if _BREAK in text:
        return typed_blocks("\n".join(map(clean, text.split(_BREAK))))
    return [text if text[0] in "-+*–" else listed(text)] if (text := clean(text)) else []


def _flow(element: Element, depth: int) -> Iterator[str | list[Block]]:
    """Pieces of running text, and between them the finished blocks that interrupt it."""
    check_nesting(depth)
    yield element.text or ""
    for child in element:
        yield from _flow_of(child, depth)
        yield child.tail or ""


def _flow_of(child: Element, depth: int) -> Iterator[str | list[Block]]:
    if child.tag in HEADINGS:
        yield [Heading(int(child.tag[1]), " ".join(_texts(child, depth)))]
    elif child.tag == "table":
        yield _table(child, depth + 1)
    elif child.tag == "pre":
        yield _preformatted(child)
    elif child.tag in ("ol", "ul", "menu"):
        yield _list(child, depth + 1)
    elif child.tag == "dl":
        yield _definitions(child, depth + 1)
    elif _BLOCK.fullmatch(child.tag):
        yield blocks_in(child, depth + 1)
    elif child.tag == "br":
        yield _BREAK
    elif _is_note_mark(child):
        pass
    elif child.tag == "sup":
        yield superscript(text_of(child))
    elif child.tag == "sub":
        yield subscript(text_of(child))
    else:
        yield from _flow(child, depth + 1)


def _texts(element: Element, depth: int) -> list[str]:
    return [line_of(block) for block in blocks_in(element, depth + 1)]


def _preformatted(element: Element) -> list[Block]:
    for line_break in element.iter("br"):
        line_break.text = "\n"
    text = "".join(map(str, element.itertext()))
    return typed_blocks(text) if element.find(".//code") is None and is_prose(text) else [Code(text)]


def _list(element: Element, depth: int) -> list[Block]:
    markers = markers_of(element)
    blocks = _lines(element.text or "")
    for child in element:
        if child.tag in ("ol", "ul"):  # where old editors put a nested list
            blocks += as_item(_list(child, depth + 1), "")
        elif child in markers:
            blocks += as_item(blocks_in(child, depth + 1), markers[child])
        else:
            blocks += _gathered(_flow_of(child, depth))
        blocks += _lines(child.tail or "")
    return blocks


def _is_note_mark(element: Element) -> bool:
    if element.tag == "sup":
        links = [element, *element.iter("a"), *element.iterancestors("a")]
        text = text_of(element)
        return bool(_NOTE_MARK.fullmatch(text)) or (len(text) < 9 and any(map(_points_within, links)))
    return element.tag == "a" and _points_within(element) and bool(_NOTE_MARK.fullmatch(text_of(element)))


def _points_within(link: Element) -> bool:
    return "#" in link.get("href", "")


def _definitions(element: Element, depth: int) -> list[Block]:
    """A term stays with its description."""
    blocks = blocks_in(element, depth)
    terms = {text_of(term) for term in element.iter("dt")}
    joined: list[Block] = []
    for block in blocks:
        if joined and joined[-1] in terms and isinstance(block, str) and block not in terms:
            joined[-1] = f"{str(joined[-1]).rstrip(':')}: {block}"
        else:
            joined.append(block)
    return joined


def _table(table: Element, depth: int) -> list[Block]:
    rows = rows_of(table)
    if table.find("caption") is None and (items := _hanging_items(rows, depth)):
        return items
    if is_layout(table, rows):
        return blocks_in(table, depth)
    grid = grid_of(rows, lambda cell: _cell(cell, depth + 2))
    for cell in chain.from_iterable(row.cells for row in rows):
        empty(cell)
    # What is left is the caption, and whatever strayed between the rows, which browsers show above them.
    return [*_texts(table, depth), *table_paragraphs(grid)]


def _hanging_items(rows: list[SourceRow], depth: int) -> list[Block] | None:
    """Word processors save a bullet or a clause's number in a cell beside its text."""
    pairs = []
    for row in rows:
        if cells := [cell for cell in row.cells if text_of(cell)]:
            label = f"{text_of(cells[0])} " if len(cells) == 2 else ""
            if not (BULLET.fullmatch(label) or NUMBERED.fullmatch(label)) or is_figure(text_of(cells[1])):
                return None
            pairs.append((BULLET_MARKER if BULLET.match(label) else label.strip(), cells[1]))
    return [block for marker, cell in pairs for block in as_item(blocks_in(cell, depth + 2), marker)]


def _cell(element: Element, depth: int) -> TableCell:
    text = cell_text(_texts(element, depth))
    if not text and element.get("colspan") is None:  # such as a tick
        text = cell_text(image.get("alt", "") for image in element.iter("img"))
    in_head = next(element.iterancestors("thead", "table")).tag == "thead"
    is_header = in_head or element.tag == "th"
    indent = indent_of(element) if text and element.getprevious() is None else 0
    return TableCell(text, header=is_header, bold=not is_header and is_bold(element), indent=indent)
