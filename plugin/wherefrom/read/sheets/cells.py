"""A cell of Excel's, in either of its formats."""

from collections.abc import Iterable
from dataclasses import dataclass

from wherefrom.language.text import subscript, superscript
from wherefrom.read.cells import TableCell, cell_text
from wherefrom.read.sheets.display import displayed
from wherefrom.read.sheets.rows import Worksheet
from wherefrom.read.symbols import as_drawn
from wherefrom.read.wrapping import paragraphs


@dataclass(frozen=True)
class CellFont:
    name: str | None = None
    bold: bool = False
    struck: bool = False
    position: str | None = None

    def shown(self, text: str) -> str:
        text = "" if self.struck else as_drawn(text, self.name)
        if self.position == "superscript":
            return superscript(text)
        return subscript(text) if self.position == "subscript" else text


@dataclass(frozen=True)
class CellStyle:
    font: CellFont
    code: str = "General"  # of its number format
    indent: int = 0


Runs = list[tuple[str, CellFont | None]]  # with no font where it is the cell's own
Placed = tuple[tuple[int, int], float | Runs, CellStyle]


def fill(sheet: Worksheet, values: Iterable[Placed], *, from_1904: bool) -> None:
    values = list(values)
    numbers = {(value, style.code) for _, value, style in values if isinstance(value, float)}
    shown = displayed(numbers, from_1904=from_1904)
    for place, value, style in values:
        runs: Runs = [(shown[value, style.code], None)] if isinstance(value, float) else value
        text = "" if style.code == ";;;" else "".join((font or style.font).shown(run) for run, font in runs)
        spaces = 0 if isinstance(value, float) else len(text) - len(text.lstrip(" "))
        if any(run.strip() for run, _ in runs):
            lines = paragraphs(text) if "\n" in text else [text]
            sheet.cells[place] = TableCell(
                cell_text(lines), bold=style.font.bold, indent=9 * style.indent + 3 * spaces
            )
