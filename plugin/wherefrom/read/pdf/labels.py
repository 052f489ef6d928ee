"""Numbers beside the text that make no table with it: of lines, of clauses, and of pages in contents."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from wherefrom.read.cells import is_figure
from wherefrom.read.pdf.lines import Band, Line, bands_of, merged
from wherefrom.read.wrapping import BULLET, NUMBERED, breaks_off

_BARE_LABEL = re.compile(r"\d{1,2}|[A-Z]\.?|[IVX]{1,5}\.?|[A-Z](\.\d{1,2})+")
_CONTENTS = re.compile(
    r"(table of )?contents|list of \w+|inhalt(sverzeichnis)?|sommaire|[ií]ndice", re.IGNORECASE
)
_ENTRY = re.compile(r".*?[^\W\d_].*?(?<!\d)(\d{1,4}|(?<= )[ivx]{1,5})")


def without_line_numbers(lines: list[Line]) -> list[Line]:
    """As bills, pleadings and transcripts have them in the margin."""
    bands = bands_of(lines)
    numbered = [band for band in bands if band[0].text.isdecimal() and len(band[0].text) < 5]
    if len(numbered) < 4:
        return lines
    edge = min((band[1].left for band in numbered if len(band) > 1), default=math.inf)
    numbered = [band for band in numbered if band[0].right < edge]
    steps = [int(after[0].text) - int(band[0].text) for band, after in pairwise(numbered)]
    beside = [band for band in numbered if len(band) > 1]
    if (
        len(steps) < 3
        or not beside
        or set(steps) not in ({1}, {5})
        or sum(len(band) > 2 for band in beside) * 2 > len(beside)
    ):
        return lines
    following = {id(band): after for band, after in pairwise(bands)}
    # The numbers of a list or a table stand by whole items, and these by lines that break off.
    wraps = sum(
        breaks_off(band[-1].text, after[-1].text) and (steps[0] == 5 or after[0].text.isdecimal())
        for band in beside
        if (after := following.get(id(band)))
    )
    if wraps * 4 < len(beside) and not (len(numbered) >= 20 and len(beside) < len(numbered)):
        return lines
    dropped = {id(band[0]) for band in numbered}
    return [line for line in lines if id(line) not in dropped]


def with_labels_joined(lines: list[Line]) -> list[Line]:
    """A clause's number belongs with its text, however far it hangs to the left of it."""
    joined: dict[int, Line | None] = {}
    header: Band | None = None
    for band in bands_of(lines):
        if len(band) == 1:
            header = header if header and band[0].left > header[0].right else None
        elif len(band) == 2 and header is None and _is_label(*band):
            label, text = band
            joined[id(label)] = None
            joined[id(text)] = replace(merged(band), order=text.order, bold=text.bold, size=text.size)
        else:
            header = band
    return [kept for line in lines if (kept := joined.get(id(line), line))]


def _is_label(label: Line, text: Line) -> bool:
    words = len(text.text.split())
    if is_figure(text.text) or text.left - label.right > text.size * 12:
        return False
    if BULLET.fullmatch(f"{label.text} ") or (
        NUMBERED.fullmatch(f"{label.text} ") and label.text[-1] in ".)"
    ):
        return True
    is_number = _BARE_LABEL.fullmatch(label.text) or NUMBERED.fullmatch(f"{label.text} ")
    return bool(is_number) and (words > 5 or text.bold or text.text.isupper())


def without_contents(pages: Sequence[list[Line]]) -> list[list[Line]]:
    """Leaves out the table of contents: under its heading, the lines that end in rising numbers of pages."""
    dropped: set[int] = set()
    entries: list[tuple[int, list[Line]]] = []
    pending: list[Line] | None = None  # since the heading or the last entry

    def close() -> None:
        numbers = [number for number, _ in entries]
        if (
            entries
            and sum(a > b for a, b in pairwise(numbers)) * 5 < len(numbers)
            and (len(numbers) > 3 or dropped)
        ):
            dropped.update(id(line) for _, lines in entries for line in lines)
        entries.clear()

    for band in (band for lines in pages[:20] for band in bands_of(lines)):
        text = merged(band).text
        entry = _ENTRY.fullmatch(text) if pending is not None and len(text) < 200 else None
        number = int(entry[1]) if entry and entry[1].isdigit() else 0
        if _CONTENTS.fullmatch(text):
            close()
            pending = list(band)
        elif pending is not None and entry and number <= len(pages) and len(pages) > 3:
            entries.append((number, [*pending, *band]))
            pending = []
        elif pending is not None and len(pending) < 4 and not text.endswith("."):
            pending += band
        elif pending is not None:
            close()
            pending = None
    close()
    return [[line for line in lines if id(line) not in dropped] for lines in pages]
