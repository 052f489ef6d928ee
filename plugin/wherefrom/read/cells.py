"""A table's cells, from any format."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wherefrom.language.text import clean

YEAR = re.compile(r"(19|20)\d\d([-/]\d\d)?")
_FIGURE = re.compile(r"[-−–+(<>~ ]*([A-Z]{0,2}[$€£¥₹])?[-−( ]*\.?\d[\d.,' ]*[%€)*×⁰¹²³⁴-⁹ ]*|[-−–—]{1,2}")


@dataclass(frozen=True, eq=False)
class TableCell:
    """A merged cell is one object that stands in each place that it covers."""

    text: str
    header: bool = False  # marked as one
    bold: bool = False  # as a header may be, and so may a total
    indent: float = 0  # in points

    @property
    def stands_out(self) -> bool:
        return self.header or self.bold


Row = Sequence[TableCell]


def cell_text(paragraphs: Iterable[str]) -> str:
    """A cell's paragraphs on one line, still told apart."""
    texts = [text for paragraph in paragraphs if (text := clean(paragraph))]
    return " ".join([*(text if text[-1] in ".,;:!?" else f"{text}," for text in texts[:-1]), *texts[-1:]])


def filled(row: Row) -> list[TableCell]:
    return [cell for cell in dict.fromkeys(row) if cell.text]


def has_figures(row: Row) -> bool:
    return any(cell.text[:1].isdigit() or is_amount(cell.text) for cell in row)


def is_figure(text: str) -> bool:
    """A number with its signs, or the dash that stands for none."""
    return bool(_FIGURE.fullmatch(text))


def is_amount(text: str) -> bool:
    """A figure that would not head a column, as a year does."""
    return is_figure(text) and any(map(str.isdigit, text)) and not YEAR.fullmatch(text)
