"""Opens an OpenDocument file, and reads it as a text, a spreadsheet or a presentation."""

from collections.abc import Iterator
from dataclasses import replace

from wherefrom.errors import InputError
from wherefrom.limits import MAX_CELLS, check_table
from wherefrom.read.archive import Archive, Element
from wherefrom.read.blocks import line_of
from wherefrom.read.content import Content, real_title, says_something, sections, title_of
from wherefrom.read.failures import damaged, encrypted
from wherefrom.read.odf.styles import (
    DRAW,
    OFFICE,
    PRESENTATION,
    STYLE,
    TABLE,
    StyleSheet,
    count,
    local,
    points,
)
from wherefrom.read.odf.text import TextWalker
from wherefrom.read.sheets.rows import Worksheet, workbook_content
from wherefrom.read.slides import Slide, deck_content
from wherefrom.read.unstyled import without_typed_contents

_LAST_COLUMN = 16_384


def read_odf(archive: Archive) -> Content:
    if next(archive.xml("META-INF/manifest.xml").iter("{*}encryption-data"), None) is not None:
        raise encrypted()
    common, content = archive.xml("styles.xml"), archive.xml("content.xml", required=True)
    styles = StyleSheet([common, content])
    walker = TextWalker(archive, content, styles)
    body = content.find(f"{OFFICE}body/*")
    if body is None:
        raise damaged()
    if body.tag == f"{OFFICE}spreadsheet":
        tables = body.iterchildren(f"{TABLE}table")
        return workbook_content((_sheet(table, walker, styles) for table in tables), archive.title())
    if body.tag != f"{OFFICE}text":
        pages = body.iterchildren(f"{DRAW}page")
        return deck_content(
            (_slide(page, walker, styles, _page_size(common)) for page in pages), archive.title()
        )
    blocks = without_typed_contents(walker.notes.placed(walker.blocks(body)))
    title = title_of(blocks, real_title(archive.title()))
    margins = (
        each
        for each in common.iter(f"{STYLE}header", f"{STYLE}footer")
        if each.get(f"{STYLE}display") != "false"
    )
    running = TextWalker(archive, common, StyleSheet([common]))
    lines = (line_of(block) for margin in margins for block in running.blocks(margin))
    return Content(sections([*dict.fromkeys(filter(says_something, lines)), *blocks], title), title)


def _repeated(elements: Iterator[Element], name: str) -> Iterator[tuple[range, Element]]:
    start = 0
    for each in elements:
        places = range(start, start + count(each, f"{TABLE}number-{name}-repeated"))
        yield places, each
        start = places.stop


def _is_hidden(element: Element) -> bool:
    return element.get(f"{TABLE}visibility", "visible") != "visible"


def _sheet(table: Element, walker: TextWalker, styles: StyleSheet) -> Worksheet:
    """The file has each cell's text as it was displayed."""
    is_shown = styles.of("table", table.get(f"{TABLE}style-name")).get("display") != "false"
    sheet = Worksheet(table.get(f"{TABLE}name", ""), hidden=not is_shown)
    defaults: dict[int, str | None] = {}
    for columns, column in _repeated(table.iter(f"{TABLE}table-column"), "columns"):
        columns = range(columns.start, min(columns.stop, _LAST_COLUMN))
        defaults.update(dict.fromkeys(columns, column.get(f"{TABLE}default-cell-style-name")))
        sheet.hidden_columns.update(columns if _is_hidden(column) else ())
    for rows, row in _repeated(table.iter(f"{TABLE}table-row"), "rows"):
        for columns, each in _repeated(iter(row), "columns"):
            if each.tag != f"{TABLE}table-cell" or not "".join(map(str, each.itertext())).strip():
                continue
            check_table(len(columns), len(rows))
            if len(sheet.cells) + len(columns) * len(rows) > MAX_CELLS:
                raise InputError(f"a sheet has more than the limit of {MAX_CELLS:,} cells; split it")
            look = styles.of("table-cell", each.get(f"{TABLE}style-name", defaults.get(columns.start)))
            cell = replace(walker.cell(each, look), indent=points(look.get("margin-left")))
            sheet.cells.update({(y, x): replace(cell) for y in rows for x in columns})
            sheet.hidden_rows.update(rows if _is_hidden(row) else ())
            down, across = (count(each, f"{TABLE}number-{name}-spanned") for name in ("rows", "columns"))
            if down * across > 1:
                sheet.merged.append(
                    (range(rows.start, rows.start + down), range(columns.start, columns.start + across))
                )
    sheet.notes = [
        line_of(block) for shapes in table.iterchildren(f"{TABLE}shapes") for block in walker.blocks(shapes)
    ]
    return sheet


def _page_size(common: Element) -> tuple[float, float]:
    master = next(common.iter(f"{STYLE}master-page"), common).get(f"{STYLE}page-layout-name")
    layouts = (each for each in common.iter(f"{STYLE}page-layout") if each.get(f"{STYLE}name") == master)
    stated = next((local(properties) for layout in layouts for properties in layout), {})
    return points(stated.get("page-width")), points(stated.get("page-height"))


def _slide(page: Element, walker: TextWalker, styles: StyleSheet, size: tuple[float, float]) -> Slide:
    slide = Slide(
        hidden=styles.of("drawing-page", page.get(f"{DRAW}style-name")).get("visibility") == "hidden"
    )
    for shape in page:
        role, place = shape.get(f"{PRESENTATION}class"), local(shape)
        corner = [points(place.get(name)) for name in ("x", "y")]
        extent = [points(place.get(name)) for name in ("width", "height")]
        is_on = all(-length <= start < side for start, length, side in zip(corner, extent, size, strict=True))
        if shape.tag == f"{PRESENTATION}notes":
            frames = (frame for frame in shape if frame.get(f"{PRESENTATION}class") == "notes")
            slide.notes = [block for frame in frames for block in walker.blocks(frame)]
        elif role == "title" and not slide.title:
            slide.title = " ".join(map(line_of, walker.blocks(shape)))
        elif role not in ("page-number", "date-time", "footer") and (is_on or not all(size)):
            slide.blocks += walker.blocks(shape) if place.get("display") != "none" else []
    return slide
