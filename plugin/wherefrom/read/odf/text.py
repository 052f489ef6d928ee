"""Walks OpenDocument text into blocks, as it reads with every tracked change accepted."""

import posixpath
import re
from collections.abc import Iterator

from wherefrom.language.text import clean, subscript, superscript
from wherefrom.limits import check_nesting, check_table
from wherefrom.read.archive import Archive, Element
from wherefrom.read.blocks import BULLET_MARKER, Block, Code, Heading, Item, Notes, line_of
from wherefrom.read.cells import TableCell, cell_text
from wherefrom.read.formulas import from_mathml
from wherefrom.read.numerals import numeral
from wherefrom.read.odf.styles import DRAW, OFFICE, STYLE, TABLE, TEXT, Properties, StyleSheet, count, local
from wherefrom.read.symbols import CHECKED, UNCHECKED, as_drawn
from wherefrom.read.tables import table_paragraphs
from wherefrom.read.typed import MONOSPACED, is_prose, listed, with_breaks
from wherefrom.read.unstyled import (
    PAGE,
    capitals_heading,
    extend_mending,
    is_contents_entry,
    without_page_label,
)

_UNSEEN = {
    f"{OFFICE}annotation",
    f"{OFFICE}forms",
    *(TEXT + name for name in ("tracked-changes", "table-of-content", "number")),
    *(TEXT + name for name in ("ruby-text", "placeholder", "script")),
}
_SPACES = re.compile(r"[ \t\r\n]+")


class TextWalker:
    def __init__(self, archive: Archive, content: Element, styles: StyleSheet) -> None:
        self._archive, self._styles, self.notes = archive, styles, Notes()
        self._controls = {
            local(each).get("id"): each for forms in content.iter(f"{OFFICE}forms") for each in forms.iter()
        }
        self._chapters: dict[int, int] = {}
        self._lists: dict[str | None, dict[int, int]] = {}  # the counts, by a list's id and by its style

    def blocks(self, container: Element, depth: int = 0, look: Properties | None = None) -> list[Block]:
        found: list[Block] = []
        for each in container:
            extend_mending(found, self._element(each, depth + 1, look or {}))
        return found

    def cell(self, element: Element, look: Properties, *, header: bool = False, depth: int = 0) -> TableCell:
        text = cell_text(map(line_of, self.blocks(element, depth, look)))
        runs = [each for each in element.iter(f"{TEXT}p", f"{TEXT}span") if (each.text or "").strip()]
        looks = (
            {**look, **self._look(next(run.iterancestors(f"{TEXT}p"), run)), **self._look(run)}
            for run in runs
        )
        return TableCell(text, header, bold={each.get("font-weight") for each in looks} == {"bold"})

    def _look(self, element: Element) -> Properties:
        family = "text" if element.tag == f"{TEXT}span" else "paragraph"
        return self._styles.of(family, element.get(f"{TEXT}style-name"))

    def _element(self, element: Element, depth: int, look: Properties) -> list[Block]:
        check_nesting(depth)
        if (
            element.tag in _UNSEEN
            or element.get(f"{TEXT}display") == "none"
            or element.get(f"{TEXT}is-hidden") == "true"
        ):
            return []
        if element.tag in (f"{TEXT}p", f"{TEXT}h"):
            return self._paragraph(element, depth, look)
        if element.tag == f"{TEXT}list":
            return self._list(element, depth, look)
        if element.tag == f"{TABLE}table":
            return self._table(element, depth)
        if element.tag == f"{DRAW}object":  # a chart keeps a table of its values
            tables = self._embedded(element).iterfind(f".//{{*}}chart/{TABLE}table")
            return [block for table in tables for block in self._table(table, depth)]
        return self.blocks(element, depth, look)

    def _embedded(self, drawn: Element) -> Element:
        name = posixpath.normpath(f"{local(drawn).get('href', 'none')}/content.xml")
        return next(drawn.iterchildren("{*}math", "{*}document"), self._archive.xml(name))

    def _paragraph(
        self, paragraph: Element, depth: int, outer: Properties, marker: str | None = None
    ) -> list[Block]:
        look, boxes = {**outer, **self._look(paragraph)}, list[Element]()
        text = without_page_label("".join(self._pieces(paragraph, look, boxes, depth)))
        boxed = [block for box in boxes for block in self.blocks(box, depth)]
        styles, line = look["lineage"].split(), clean(text)
        links = (link for link in paragraph.iter(f"{TEXT}a") if local(link).get("href", "").startswith("#"))
        if line and is_contents_entry(line, "".join(str(each) for link in links for each in link.itertext())):
            return boxed
        if paragraph.tag == f"{TEXT}h" and line:
            level = count(paragraph, f"{TEXT}outline-level")
            is_counted = (
                paragraph.get(f"{TEXT}is-list-header") != "true" and look.get("list-style-name") != ""
            )
            if marker is None and is_counted:
                marker = _label(self._styles.outline, level, self._chapters, paragraph)
            if len(line) < 200 and not (line.endswith((".", ";")) and len(line.split()) > 8):
                return [Heading(level, line_of(Item(line, marker or ""))), *boxed]
        if "Title" in styles and line:
            return [Heading(0, line), *boxed]
        if depth == 1 and (typed := capitals_heading(line)):
            return [typed, *boxed]
        is_typed = MONOSPACED.search(look.get("font-family", "")) and not is_prose(text)
        if (
            not marker
            and (is_typed or "Preformatted_20_Text" in styles)
            and not paragraph.xpath("ancestor::*[local-name()='table']")
        ):
            return [Code(text), *boxed]
        lines = with_breaks(text) if "\n" in text else [line] if line else []
        if marker:
            return [*(Item(each, "" if n else marker, bool(n)) for n, each in enumerate(lines)), *boxed]
        return [*(each if each[0] in "-+–" else listed(each) for each in lines), *boxed]

    def _pieces(self, element: Element, look: Properties, boxes: list[Element], depth: int) -> Iterator[str]:
        check_nesting(depth)
        yield _shown(element.text, look)
        for each in element:
            if each.tag == f"{TEXT}span":
                yield from self._pieces(each, {**look, **self._look(each)}, boxes, depth + 1)
            elif each.tag in _UNSEEN or each.get(f"{TEXT}is-hidden") == "true" or _is_gone(look):
                pass
            elif each.tag in (f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break"):
                yield {"s": " " * min(count(each, f"{TEXT}c"), 200), "tab": "\t"}.get(
                    each.tag.removeprefix(TEXT), "\n"
                )
            elif each.tag in (f"{TEXT}page-number", f"{TEXT}page-count"):
                yield PAGE
            elif each.tag == f"{TEXT}note":
                body = (
                    block
                    for note in each.iterchildren(f"{TEXT}note-body")
                    for block in self.blocks(note, depth)
                )
                yield self.notes.mark(
                    each.findtext(f"{TEXT}note-citation") or "", " ".join(map(line_of, body))
                )
            elif each.tag.startswith(DRAW):
                yield self._drawn(each, boxes)
            elif "FORMCHECKBOX" in local(each).get("type", ""):
                values = {local(option).get("name"): local(option).get("value") for option in each}
                yield CHECKED if values.get("Checkbox_Checked") == "true" else UNCHECKED
            else:
                yield from self._pieces(each, look, boxes, depth + 1)
            yield _shown(each.tail, look)

    def _drawn(self, drawing: Element, boxes: list[Element]) -> str:
        if drawing.tag == f"{DRAW}control":
            control = self._controls.get(drawing.get(f"{DRAW}control"))
            values = {} if control is None else local(control)
            if control is not None and control.tag.endswith(("}checkbox", "}radio")):
                is_checked = (
                    values.get("current-state") == "checked" or values.get("current-selected") == "true"
                )
                return f" {CHECKED if is_checked else UNCHECKED} {values.get('label', '')} "
            return f" {values.get('current-value', '')} "
        for each in drawing.iterchildren(f"{DRAW}object"):
            if (math := self._embedded(each)).tag.endswith("}math"):
                return from_mathml(math)
        boxes.append(drawing)
        return ""

    def _list(self, element: Element, depth: int, look: Properties) -> list[Block]:
        first = next(element.iter(f"{TEXT}p", f"{TEXT}h"), element)
        name = element.get(f"{TEXT}style-name") or self._look(first).get("list-style-name")
        goes_on = name if element.get(f"{TEXT}continue-numbering") == "true" else ""
        counts = self._lists.get(element.get(f"{TEXT}continue-list", goes_on), {})
        self._lists[name] = self._lists[local(element).get("id")] = counts
        return list(self._items(element, self._styles.lists.get(name), counts, 1, depth, look))

    def _items(
        self,
        element: Element,
        style: Element | None,
        counts: dict[int, int],
        level: int,
        depth: int,
        look: Properties,
    ) -> Iterator[Block]:
        check_nesting(depth + level)
        for item in element:
            is_counted = item.tag == f"{TEXT}list-item"
            for each in item.iterchildren(f"{TEXT}list", f"{TEXT}p", f"{TEXT}h"):
                if each.tag == f"{TEXT}list":
                    yield from self._items(each, style, counts, level + 1, depth, look)
                else:
                    marker = _label(style, level, counts, item) if is_counted else ""
                    for block in self._paragraph(each, depth + level, look, marker):
                        block = Item(block) if isinstance(block, str) else block
                        if isinstance(block, Item):
                            block = Item(block.text, block.marker, level + block.indent + (not marker))
                        yield block
                is_counted = False

    def _table(self, table: Element, depth: int) -> list[Block]:
        rows = [row for row in table.iter(f"{TABLE}table-row") if next(row.iterancestors(table.tag)) is table]
        if all(len(row) < 2 for row in rows):  # a frame around ordinary text
            return [block for row in rows for block in self.blocks(row, depth)]
        places: dict[tuple[int, int], TableCell] = {}
        for number, row in enumerate(rows):
            in_head, column = next(row.iterancestors()).tag == f"{TABLE}table-header-rows", 0
            for each in row:
                repeats = count(each, f"{TABLE}number-columns-repeated")
                across, down = (count(each, f"{TABLE}number-{name}-spanned") for name in ("columns", "rows"))
                check_table(column + repeats + across, len(rows))
                if each.tag == f"{TABLE}table-cell":
                    cell = self.cell(each, {}, header=in_head, depth=depth + 1)
                    covered = range(number, min(number + down, len(rows)))
                    places |= {
                        (y, x): cell for y in covered for x in range(column, column + max(repeats, across))
                    }
                column += repeats
        width = max((column for _, column in places), default=0) + 1
        grid = [[places.get((y, x), TableCell("")) for x in range(width)] for y in range(len(rows))]
        return list(table_paragraphs(grid, headed=table.get(f"{TABLE}use-first-row-styles") == "true"))


def _is_gone(look: Properties) -> bool:
    return look.get("display") == "none" or look.get("text-line-through-style", "none") != "none"


def _shown(text: str | None, look: Properties) -> str:
    if not text or _is_gone(look):
        return ""
    text = as_drawn(_SPACES.sub(" ", text), look.get("font-family"))
    position = look.get("text-position", "0")
    if position.startswith(("sub", "-")):
        return subscript(text)
    return text if position.startswith("0") else superscript(text)


def _label(style: Element | None, level: int, counts: dict[int, int], item: Element) -> str:
    """Counts the item, and gives its bullet or its number."""
    levels = {count(each, f"{TEXT}level"): each for each in (() if style is None else style)}
    own = levels.get(level)
    if own is None or own.get(f"{STYLE}num-format") is None:
        return "" if item.tag == f"{TEXT}h" else BULLET_MARKER

    def first(position: int) -> int:
        return count(levels.get(position, own), f"{TEXT}start-value")

    def printed(position: int) -> str:
        kind = levels.get(position, own).get(f"{STYLE}num-format", "")
        doubled = own.get(f"{STYLE}num-letter-sync") == "true"
        return kind and numeral(
            counts.setdefault(position, first(position)), kind.split(",")[0], doubled=doubled
        )

    counts[level] = count(item, f"{TEXT}start-value", counts.get(level, first(level) - 1) + 1)
    for deeper in [position for position in counts if position > level]:
        del counts[deeper]
    if template := local(own).get("num-list-format"):
        return re.sub(r"%(\d{1,2})%", lambda position: printed(int(position[1])), template).strip()
    shown = range(max(1, level - min(count(own, f"{TEXT}display-levels"), 10) + 1), level + 1)
    numbers = ".".join(filter(None, map(printed, shown)))
    return f"{own.get(f'{STYLE}num-prefix', '')}{numbers}{own.get(f'{STYLE}num-suffix', '')}".strip()
