"""Excel's XML. Libraries for it give no row numbers, or no struck text, or not the displayed value."""

import math
import re
from collections.abc import Iterator

from wherefrom.read.archive import Archive, Element, R
from wherefrom.read.content import Content
from wherefrom.read.drawings import words_of
from wherefrom.read.failures import damaged
from wherefrom.read.sheets.cells import CellFont, CellStyle, Placed, Runs, fill
from wherefrom.read.sheets.display import BUILT_IN
from wherefrom.read.sheets.rows import Worksheet, workbook_content

_X = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_REFERENCE = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,7})")
_ESCAPE = re.compile(r"_x([0-9A-Ca-c][0-9A-Fa-f]{3})_")
_LAST_COLUMN = 16_384


def read_xlsx(archive: Archive, main: str) -> Content:
    try:
        return workbook_content(_Workbook(archive, main).sheets(), archive.title())
    except (ValueError, IndexError, KeyError):  # a number that is none, or a link that leads nowhere
        raise damaged() from None


class _Workbook:
    def __init__(self, archive: Archive, main: str) -> None:
        self._archive, self._root, self._links = archive, archive.xml(main), archive.links(main)
        self._strings = [_runs(item) for item in archive.xml(self._links.get("sharedStrings"))]
        styles = archive.xml(self._links.get("styles"))
        fonts = [_font(font) for font in styles.iterfind(f"{_X}fonts//{_X}font")] or [CellFont()]
        own = styles.iterfind(f"{_X}numFmts/{_X}numFmt")
        codes = BUILT_IN | {int(each.get("numFmtId", 0)): each.get("formatCode", "General") for each in own}
        self._styles = [
            CellStyle(
                fonts[int(style.get("fontId", 0))],
                codes.get(int(style.get("numFmtId", 0)), "General"),
                sum(int(each.get("indent", 0)) for each in style.iter(f"{_X}alignment")),
            )
            for style in styles.iterfind(f"{_X}cellXfs//{_X}xf")
        ] or [CellStyle(fonts[0])]

    def sheets(self) -> Iterator[Worksheet]:
        from_1904 = any(_is_set(each.get("date1904")) for each in self._root.iter(f"{_X}workbookPr"))
        for entry in self._root.iter(f"{_X}sheet"):
            name = self._links[entry.get(f"{R}id", "")]
            root = self._archive.xml(name, required=True)
            sheet = Worksheet(entry.get("name", ""), hidden=entry.get("state", "visible") != "visible")
            fill(sheet, self._values(root, sheet), from_1904=from_1904)
            for column in root.iterfind(f"{_X}cols/{_X}col"):
                if _is_set(column.get("hidden")) or column.get("width") == "0":
                    last = min(int(column.get("max", 0)), _LAST_COLUMN)
                    sheet.hidden_columns.update(range(max(0, int(column.get("min", 1)) - 1), last))
            for merged in root.iterfind(f"{_X}mergeCells/{_X}mergeCell"):
                corners = [_place(corner) for corner in merged.get("ref", "").split(":")]
                (top, left), (bottom, right) = corners[0], corners[-1]
                sheet.merged.append((range(top, bottom + 1), range(left, right + 1)))
            drawing = self._archive.xml(self._archive.links(name).get("drawing"))
            sheet.notes = [words_of(paragraph) for paragraph in drawing.iter("{*}p")]
            yield sheet

    def _values(self, root: Element, sheet: Worksheet) -> Iterator[Placed]:
        number = -1
        for row in root.iterfind(f"{_X}sheetData/{_X}row"):
            number, column = int(row.get("r", number + 2)) - 1, -1
            if _is_set(row.get("hidden")) or row.get("ht") == "0":
                sheet.hidden_rows.add(number)
            for cell in row.iterchildren(f"{_X}c"):
                column = _place(reference)[1] if (reference := cell.get("r")) else column + 1
                if len(cell) and (value := self._value(cell)) is not None:
                    yield (number, column), value, self._styles[int(cell.get("s", 0))]
                elif len(cell) and cell.get("t") != "str" and cell.find(f"{_X}f") is not None:
                    sheet.uncomputed += 1

    def _value(self, cell: Element) -> float | Runs | None:
        kind, value = cell.get("t", "n"), cell.findtext(f"{_X}v")
        if kind == "inlineStr":
            return [run for inline in cell.iterchildren(f"{_X}is") for run in _runs(inline)]
        if not value:
            return None
        if kind == "s":
            return self._strings[int(value)]
        if kind == "n" and math.isfinite(float(value)):
            return float(value)
        return [(("TRUE" if _is_set(value) else "FALSE") if kind == "b" else value, None)]


def _is_set(value: str | None) -> bool:
    return value in ("1", "true")


def _place(reference: str) -> tuple[int, int]:
    if not (found := _REFERENCE.fullmatch(reference)):
        raise damaged()
    column = 0
    for letter in found[1]:
        column = column * 26 + ord(letter) - 64
    return int(found[2]) - 1, column - 1


def _font(font: Element) -> CellFont:
    values = {each.tag.removeprefix(_X): each.get("val", "1") for each in font}
    name = values.get("name") or values.get("rFont")
    return CellFont(name, _is_set(values.get("b")), _is_set(values.get("strike")), values.get("vertAlign"))


def _runs(item: Element) -> Runs:
    runs: Runs = []
    for run in (item, *item.iterchildren(f"{_X}r")):
        if text := run.findtext(f"{_X}t"):
            font = None if run is item else run.find(f"{_X}rPr")
            runs.append(
                (_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text), None if font is None else _font(font))
            )
    return runs
