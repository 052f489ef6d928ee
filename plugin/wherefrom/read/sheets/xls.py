"""Excel's binary format, by xlrd."""

import io
import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd

from wherefrom.read.content import Content
from wherefrom.read.failures import damaged, encrypted
from wherefrom.read.sheets.cells import CellFont, CellStyle, Placed, Runs, fill
from wherefrom.read.sheets.display import BUILT_IN
from wherefrom.read.sheets.rows import Worksheet, workbook_content

_POSITIONS = {1: "superscript", 2: "subscript"}


def read_xls(data: bytes) -> Content:
    try:
        book = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception as error:  # xlrd meets damage with every kind of error
        raise (encrypted() if "encrypted" in str(error) else damaged()) from None
    try:
        return workbook_content(_sheets(book), None)
    except LookupError:
        raise damaged() from None


def _sheets(book: Any) -> Iterator[Worksheet]:
    fonts = [
        CellFont(font.name, font.weight > 500, bool(font.struck_out), _POSITIONS.get(font.escapement))
        for font in book.font_list
    ]
    codes = {key: form.format_str for key, form in book.format_map.items() if form.format_str} | BUILT_IN
    styles = [
        CellStyle(
            fonts[style.font_index], codes.get(style.format_key, "General"), style.alignment.indent_level
        )
        for style in book.xf_list
    ]
    for each in book.sheets():
        sheet = Worksheet(
            each.name,
            hidden=each.visibility > 0,
            merged=[
                (range(top, bottom), range(left, right)) for top, bottom, left, right in each.merged_cells
            ],
            hidden_rows={number for number, row in each.rowinfo_map.items() if row.hidden},
            hidden_columns={number for number, column in each.colinfo_map.items() if column.hidden},
        )
        fill(sheet, _values(each, styles, fonts), from_1904=bool(book.datemode))
        yield sheet


def _values(sheet: Any, styles: list[CellStyle], fonts: list[CellFont]) -> Iterator[Placed]:
    for row in range(sheet.nrows):
        for column, cell in enumerate(sheet.row(row)):
            value: float | Runs
            if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE) and math.isfinite(cell.value):
                value = float(cell.value)
            elif cell.ctype == xlrd.XL_CELL_TEXT:
                starts = [(0, None), *sheet.rich_text_runlist_map.get((row, column), ()), (None, None)]
                value = [
                    (cell.value[start:end], None if font is None else fonts[font])
                    for (start, font), (end, _) in pairwise(starts)
                ]
            elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
                value = [("TRUE" if cell.value else "FALSE", None)]
            elif cell.ctype == xlrd.XL_CELL_ERROR:
                value = [(xlrd.error_text_from_code.get(cell.value, "#N/A"), None)]
            else:
                continue
            yield (row, column), value, styles[cell.xf_index]
