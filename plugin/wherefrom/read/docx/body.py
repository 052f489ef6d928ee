"""Walks a DOCX's body into blocks."""

import re
from collections import Counter
from collections.abc import Iterator

from wherefrom.language.text import clean
from wherefrom.limits import check_nesting, check_table
from wherefrom.read.archive import Archive, Element, R
from wherefrom.read.blocks import Block, Code, Heading, Item, Notes, line_of
from wherefrom.read.cells import Row, TableCell, cell_text
from wherefrom.read.content import Content, real_title, says_something, sections, title_of
from wherefrom.read.docx.changes import accept_changes
from wherefrom.read.docx.numbering import ListPlace, Numbering, formatted
from wherefrom.read.docx.package import Package, W, child, is_on, number, setting
from wherefrom.read.docx.runs import RunReader, Runs
from wherefrom.read.docx.styles import Styles
from wherefrom.read.drawings import drawing_blocks
from wherefrom.read.tables import table_paragraphs
from wherefrom.read.typed import MONOSPACED, is_prose, listed, with_breaks
from wherefrom.read.unstyled import (
    capitals_heading,
    extend_mending,
    is_contents_entry,
    looks_like_heading,
    without_typed_contents,
)

_LONGEST_HEADING = 200
_STEP = 360  # Word's smallest usual indent, in twentieths of a point
_CODE_STYLE = re.compile(r"\b(code|preformatted|verbatim|listing)\b")


def read_docx(archive: Archive) -> Content:
    walker = _Walker(Package(archive))
    blocks = without_typed_contents(walker.body(0))
    title = title_of(blocks, real_title(archive.title()))
    return Content(sections([*walker.margins(), *blocks], title), title)


class _Walker:
    def __init__(self, package: Package) -> None:
        self._package, self._styles = package, Styles(package.styles)
        self._numbering = Numbering(package.numbering, self._styles)
        document, notes = package.document, (package.footnotes, package.endnotes)
        for root in (document, *notes):
            accept_changes(root, self._styles)
        self._unread = {(f"{note.tag}Reference", note.get(f"{W}id")): note for root in notes for note in root}
        self._notes, self._note_counts = Notes(), Counter[str]()
        is_backed = child(document, "background") is not None or any(
            is_on(anchor.get("behindDoc")) for anchor in document.iter("{*}anchor")
        )
        self._runs = RunReader(self._styles, self._note, on_white=not is_backed)
        # Many authors use no styles, and make a heading by setting a short line in bold.
        self._has_no_headings = not any(map(self._styles.heading_level, document.iter(f"{W}p")))

    def body(self, depth: int) -> list[Block]:
        return self._notes.placed(self._blocks(self._package.document, depth))

    def margins(self) -> list[Block]:
        """The lines of page headers and footers that are worth keeping."""
        found: list[str] = []
        for link in self._package.document.iter(f"{W}headerReference", f"{W}footerReference"):
            if link.get(f"{W}type") == "default" or self._is_in_use(link):
                part = self._package.archive.xml(self._package.links.get(link.get(f"{R}id", "")))
                accept_changes(part, self._styles)
                found += [line for line in self._texts(part, 1) if says_something(line)]
        return list(dict.fromkeys(found))

    def _is_in_use(self, link: Element) -> bool:
        return link.get(f"{W}type") == "first" and is_on(setting(link.getparent(), "titlePg"))

    def _blocks(self, container: Element, depth: int) -> list[Block]:
        check_nesting(depth)
        found: list[Block] = []
        for element in _children(container, "p", "tbl", "altChunk"):
            if element.tag == f"{W}tbl":
                found += self._table(element, depth + 1)
            elif element.tag == f"{W}altChunk":
                found += self._embedded(self._package.chunk(element.get(f"{R}id", "")), depth + 1)
            else:
                extend_mending(found, self._paragraph(element, depth + 1))
        return found

    def _embedded(self, name: str, depth: int) -> list[Block]:
        from wherefrom.read.docx.embedded import embedded_blocks

        archive = self._package.archive
        data = archive.read(name)
        if data.startswith(b"PK"):
            return _Walker(Package(Archive(data, archive))).body(depth + 20)
        return embedded_blocks(name, data)

    def _note(self, reference: Element) -> str:
        note = self._unread.pop((reference.tag, reference.get(f"{W}id")), None)
        if note is None:
            return ""
        kind = note.tag.removeprefix(W)
        if is_on(reference.get(f"{W}customMarkFollows")):
            label = "".join(each.text or "" for each in reference.itersiblings(f"{W}t"))
        else:
            options = child(self._package.document, "body", "sectPr", f"{kind}Pr")
            form = setting(options, "numFmt") or ("decimal" if kind == "footnote" else "lowerRoman")
            label = formatted(number(setting(options, "numStart"), 1) + self._note_counts[kind], form)
            self._note_counts[kind] += 1
        text = " ".join(self._texts(note, 1)).lstrip("/.) ")  # what is left of its own mark
        return self._notes.mark(label, text if label.isalnum() else text.removeprefix(label))

    def _paragraph(self, paragraph: Element, depth: int) -> list[Block]:
        runs = self._runs.read(paragraph)
        blocks = self._own_blocks(paragraph, runs, self._numbering.next(paragraph), depth)
        for box in runs.boxes:
            blocks += self._blocks(box, depth + 1)
        for link in runs.diagrams:
            blocks += drawing_blocks(self._package.archive.xml(self._package.links.get(link)))
        return blocks

    def _own_blocks(self, paragraph: Element, runs: Runs, place: ListPlace | None, depth: int) -> list[Block]:
        line, style, marker = clean(runs.text), self._styles.name(paragraph), place.marker if place else ""
        if not marker and _is_code(runs, style):
            return [Code(runs.text)]
        if not line or re.fullmatch(r"toc ?\d|toc ?heading|table of figures", style):
            return []
        links = (link for link in paragraph.iter(f"{W}hyperlink") if link.get(f"{W}anchor"))
        if is_contents_entry(line, "".join(text.text or "" for link in links for text in link.iter(f"{W}t"))):
            return []
        level, numbered = self._styles.heading_level(paragraph), line_of(Item(line, marker))
        # Contracts set whole clauses in a heading style, for its numbering.
        is_clause = len(line) > _LONGEST_HEADING or (line.endswith((".", ";")) and len(line.split()) > 8)
        if level is not None and not is_clause:
            return [Heading(level, numbered)]
        if depth == 1 and self._has_no_headings and runs.is_bold and looks_like_heading(line, marker):
            return [Heading(9, numbered)]
        if depth == 1 and (typed := capitals_heading(numbered)):
            return [typed]
        left, hanging = self._styles.indent(paragraph, place.level if place else None)
        indent = (left - hanging) / _STEP
        first, *rest = with_breaks(runs.text) if "\n" in runs.text else [line]
        own = Item(first, marker, indent, place.depth) if place and marker else listed(first, indent)
        return [own, *(listed(text, indent + bool(marker)) for text in rest)]

    def _texts(self, container: Element, depth: int) -> list[str]:
        return [line_of(block) for block in self._blocks(container, depth)]

    def _table(self, table: Element, depth: int) -> list[Block]:
        rows = list(_children(table, "tr"))
        if (len(rows) == 1 and len(list(rows[0].iter(f"{W}p"))) > 6) or all(
            len(list(_children(row, "tc"))) < 2 for row in rows
        ):  # a frame around ordinary text
            return [
                block for row in rows for cell in _children(row, "tc") for block in self._blocks(cell, depth)
            ]
        grid: list[Row] = []
        for row in rows:
            styled = not grid and self._styles.sets_first_row_apart(table)
            grid.append(self._row(row, grid[-1] if grid else [], depth, styled=styled))
        return list(table_paragraphs(grid))

    def _row(self, row: Element, above: Row, depth: int, *, styled: bool) -> Row:
        skipped = number(setting(row, "trPr", "gridBefore"), 0)
        check_table(skipped)
        cells = [TableCell("")] * skipped
        repeats = is_on(setting(row, "trPr", "tblHeader"))
        for element in _children(row, "tc"):
            if setting(element, "tcPr", "vMerge") not in (None, "restart") and len(cells) < len(above):
                cell = above[len(cells)]
            elif setting(element, "tcPr", "hMerge") not in (None, "restart") and cells:
                cell = cells[-1]
            else:
                pictures = (each.get("descr", "") for each in element.iter("{*}docPr"))  # such as a tick
                text = cell_text(self._texts(element, depth)) or cell_text(pictures)
                cell = TableCell(text, header=repeats, bold=styled or self._is_bold(element))
            span = number(setting(element, "tcPr", "gridSpan"), 1)
            check_table(len(cells) + span)
            cells += [cell] * max(1, span)
        return cells

    def _is_bold(self, cell: Element) -> bool:
        looks = [
            self._styles.look(child(run, "rPr"), self._styles.of(paragraph))
            for paragraph in cell.iter(f"{W}p")
            for run in paragraph.iter(f"{W}r")
            if (run.findtext(f"{W}t") or "").strip()
        ]
        return bool(looks) and all(look.bold for look in looks)


def _is_code(runs: Runs, style: str) -> bool:
    if _CODE_STYLE.search(style):
        return True
    is_monospaced = bool(runs.looks) and all(MONOSPACED.search(look.font or "") for look in runs.looks)
    return is_monospaced and not is_prose(runs.text)


def _children(container: Element, *names: str) -> Iterator[Element]:
    """Also those inside content controls and other wrappers."""
    tags = [W + name for name in names]
    for each in container:
        if each.tag in tags:
            yield each
        else:
            yield from _children(each, *names)
