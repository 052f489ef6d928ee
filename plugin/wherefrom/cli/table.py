"""The rows of a SELECT, laid out for reading. No value is shortened."""

import shutil
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from wherefrom.cli.output import one_line
from wherefrom.model.terminal import visible

_WIDTH_OF_A_PIPE = 200


def table(variables: Sequence[str], rows: Iterable[Iterable[Any]]) -> str:
    """Columns where they fit the terminal, and otherwise a block for each row."""
    cells = [[visible(one_line(_shown(term))) for term in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(variables, *cells, strict=True)]
    room = shutil.get_terminal_size((_WIDTH_OF_A_PIPE, 0)).columns
    if cells and len(widths) > 1 and sum(widths) + 2 * (len(widths) - 1) > room:
        margin = [max(map(_width, variables)), 0]
        return "\n\n".join(
            "\n".join(_line(pair, margin) for pair in zip(variables, row, strict=True) if pair[1])
            for row in cells
        )
    rule = ["-" * min(width, room) for width in widths]
    return "\n".join(_line(row, widths) for row in (variables, rule, *cells))


def _line(cells: Sequence[str], widths: Sequence[int]) -> str:
    padded = (cell + " " * (width - _width(cell)) for cell, width in zip(cells, widths, strict=True))
    return "  ".join(padded).rstrip()


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    letters = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)


def _shown(term: Any, *, nested: bool = False) -> str:
    from pyoxigraph import Literal, NamedNode, Triple

    from wherefrom.vocab import PREFIXES

    match term:
        case None:
            return ""
        case Triple():
            return f"<<( {' '.join(_shown(part, nested=True) for part in term)} )>>"
        case Literal() if not nested:
            return term.value + (f" @{term.language}" if term.language else "")
        case NamedNode():
            for prefix, base in PREFIXES.items():
                if term.value.startswith(base):
                    return f"{prefix}:{term.value.removeprefix(base)}"
            return str(term) if nested else term.value
    return str(term)
