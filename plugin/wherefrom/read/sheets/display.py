"""A cell's number, as its format displays it."""

import io
import re
import zipfile
from collections.abc import Iterable
from datetime import datetime, timedelta
from xml.sax.saxutils import quoteattr

import anydoc

from wherefrom.language.closed_classes import MONTHS

Formatted = tuple[float, str]  # a number and its format's code

_TOKEN = re.compile(r'(?i)"[^"]*"|\\.|[_*].|\[[^\]]*\]|general|e[+-]|am/pm|a/p|y+|m+|d+|h+|s+(?:\.0+)?|.')
_DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
# Those that a file names only by number. The short date is the reader's own, so here it is ISO 8601.
BUILT_IN = {
    1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?",
    13: "# ??/??", 14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm", 37: "#,##0;(#,##0)",
    38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)", 45: "mm:ss", 46: "[h]:mm:ss",
    47: "mm:ss.0", 48: "##0.0E+0",
} | dict.fromkeys([*range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd")  # fmt: skip


def displayed(numbers: Iterable[Formatted], *, from_1904: bool = False) -> dict[Formatted, str]:
    dates = {each: _date(*each, from_1904) for each in numbers}
    rest = [each for each, date in dates.items() if date is None]
    shown = {each: date for each, date in dates.items() if date is not None}
    for start in range(0, len(rest), 50_000):
        shown |= _numbers(rest[start : start + 50_000])
    return shown


def _numbers(numbers: list[Formatted]) -> dict[Formatted, str]:
    """anydoc knows the language of number formats, but only reads whole workbooks, so it is given one."""
    codes = {code: position for position, code in enumerate(dict.fromkeys(code for _, code in numbers))}
    forms = "".join(
        f'<numFmt numFmtId="{n + 200}" formatCode={quoteattr(code)}/>' for code, n in codes.items()
    )
    styles = "<xf/>" + "".join(f'<xf numFmtId="{n + 200}"/>' for n in codes.values())
    rows = "".join(
        f'<row r="{n}"><c r="A{n}" t="b"><v>0</v></c>'
        f'<c r="B{n}" s="{codes[code] + 1}"><v>{value!r}</v></c></row>'
        for n, (value, code) in enumerate(numbers, 1)
    )
    schema = "http://schemas.openxmlformats.org"
    kinds = f"{schema}/officeDocument/2006/relationships"

    def part(root: str, content: str) -> str:
        return f'<{root} xmlns="{schema}/spreadsheetml/2006/main" xmlns:r="{kinds}">{content}</{root}>'

    def links(**targets: str) -> str:
        each = (
            f'<Relationship Id="{kind}" Type="{kinds}/{kind}" Target="{to}"/>' for kind, to in targets.items()
        )
        return f'<Relationships xmlns="{schema}/package/2006/relationships">{"".join(each)}</Relationships>'

    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as book:
        book.writestr("_rels/.rels", links(officeDocument="xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", links(worksheet="sheet.xml", styles="styles.xml"))
        book.writestr(
            "xl/workbook.xml", part("workbook", '<sheets><sheet name="a" r:id="worksheet"/></sheets>')
        )
        book.writestr(
            "xl/styles.xml", part("styleSheet", f"<numFmts>{forms}</numFmts><cellXfs>{styles}</cellXfs>")
        )
        book.writestr("xl/sheet.xml", part("worksheet", f"<sheetData>{rows}</sheetData>"))
    (table,) = (block.table for block in anydoc.to_document(buffer.getvalue(), "xlsx").blocks if block.table)
    cells = ([slot.cell for slot in row[1:] if slot.cell] for row in table.grid)
    texts = (
        (run.text or "" for cell in row for block in cell.blocks for run in block.content or ())
        for row in cells
    )
    return dict(zip(numbers, map("".join, texts), strict=True))


def _date(serial: float, code: str, from_1904: bool) -> str | None:
    """None if the format is not that of a date or a time. anydoc would write every date as ISO 8601."""
    tokens = _TOKEN.findall(code)
    tokens = tokens[: tokens.index(";")] if ";" in tokens else tokens
    kinds = [
        found[1].lower() if (found := re.fullmatch(r"(?i)\[?([ymdhs])\1*(\.0+|\])?", each)) else ""
        for each in tokens
    ]
    if not any(kinds) or not 0 <= serial < 2_957_000:
        return None
    # Excel counts a 29 February in 1900.
    start = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 if serial >= 60 else 31)
    elapsed = timedelta(seconds=round(serial * 86_400, 3 if ".0" in code else 0))
    moment, is_12_hour = start + elapsed, any(each.lower() in ("am/pm", "a/p") for each in tokens)
    written = []
    for position, (token, kind) in enumerate(zip(tokens, kinds, strict=True)):
        before, after = "".join(kinds[:position])[-1:], "".join(kinds[position + 1 :])[:1]
        if kind and token[0] == "[":
            text = str(int(elapsed.total_seconds() // {"h": 3600, "m": 60}.get(kind, 1)))
        elif kind == "m" and len(token) < 3 and (before == "h" or after == "s"):
            text = f"{moment.minute:0{len(token)}}"
        elif kind:
            text = _field(moment, kind, token, is_12_hour)
        elif token.lower() in ("am/pm", "a/p"):
            text = token.upper().split("/")[moment.hour >= 12]
        else:
            text = {'"': token[1:-1], "\\": token[1:], "_": " ", "*": "", "[": ""}.get(token[0], token)
        written.append(text)
    return "".join(written)


def _field(moment: datetime, kind: str, token: str, is_12_hour: bool) -> str:
    letters, _, decimals = token.partition(".")
    if kind == "y":
        return str(moment.year)[-2 if len(letters) < 3 else 0 :]
    if kind in "md" and len(letters) > 2:
        name = MONTHS[moment.month - 1] if kind == "m" else _DAYS[moment.weekday()]
        return name[:3] if len(letters) == 3 else name
    hour = (moment.hour + 11) % 12 + 1 if is_12_hour else moment.hour
    value = {"m": moment.month, "d": moment.day, "h": hour, "s": moment.second}[kind]
    return f"{value:0{min(len(letters), 2)}}" + (
        f".{moment.microsecond:06}"[: len(decimals) + 1] if decimals else ""
    )
