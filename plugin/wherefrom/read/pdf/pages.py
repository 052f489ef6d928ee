"""Takes the pages of a PDF, or of a scan, through each step."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from wherefrom.read.content import Content, real_title
from wherefrom.read.pdf.grids import Grid
from wherefrom.read.pdf.hyphens import Hyphenation
from wherefrom.read.pdf.labels import with_labels_joined, without_contents, without_line_numbers
from wherefrom.read.pdf.layout import Region, arrange, arrange_around
from wherefrom.read.pdf.lines import Line, bands_of, lines_of, merged
from wherefrom.read.pdf.margins import without_running_text
from wherefrom.read.pdf.paragraphs import page_parts
from wherefrom.read.pdf.ruled import ruled_tables
from wherefrom.read.pdf.seen import SeenPage
from wherefrom.read.wrapping import breaks_off


class _Page:
    """What is kept of a page once its words, which take far more memory, have been made into lines."""

    def __init__(self, view: SeenPage) -> None:
        words = view.words
        if sum(word.monospaced for word in words) > len(words) * 0.9:  # a typescript, and not code
            words = [replace(word, monospaced=False) for word in words]
        self.lines = without_line_numbers(lines_of(words, view.ruling))
        self.sideways = [lines_of(words) for words in view.sideways]
        self.view = replace(view, words=[], sideways=[])

    def regions(self, lines: list[Line]) -> list[Region]:
        tables, width = ruled_tables(lines, self.view.ruling), self.view.width
        taken = {id(line) for table in tables for line in table.lines}
        lines = with_labels_joined([line for line in lines if id(line) not in taken])
        # Where no sentence wraps, the longest line says nothing of where the right margin is.
        wraps = any(
            breaks_off(line.text, after.text) for line, after in pairwise(lines) if len(line.text) > 25
        )
        margin = width if wraps else max(min((line.left for line in lines), default=0), width * 0.2)
        return [
            *arrange_around(tables, lines, width - margin),
            *(part for rest in self.sideways for part in arrange(rest)),
        ]


def content_of(views: Iterable[SeenPage], stated_title: str = "") -> Content:
    pages = [_Page(view) for view in views]
    lines = [line for page in pages for line in page.lines]
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0.0)
    heights = [page.view.height for page in pages]
    kept, once = without_running_text([page.lines for page in pages], heights, body)
    regions = [
        [*(Grid([[[line]]]) for line in running), *page.regions(own)]
        for page, own, running in zip(pages, without_contents(kept), once, strict=True)
    ]
    title = real_title(stated_title) or (_printed_title(kept[0], body) if kept else None)
    parts = page_parts(regions, Hyphenation(line.text for line in lines), body, title)
    return Content(
        tuple(replace(part, ocr=pages[(part.page or 1) - 1].view.ocr) for part in parts),
        title,
        page_count=len(pages),
        unread_pages=tuple(number for number, page in enumerate(pages, 1) if page.view.is_scan),
    )


def _printed_title(lines: list[Line], body: float) -> str | None:
    """The lines in the largest type on the first page, if they stand together near its top."""
    largest = max((line.size for line in lines), default=0)
    bands = bands_of(lines)
    found = [position for position, band in enumerate(bands) if any(line.size == largest for line in band)]
    if largest < body * 1.3 or not found or found[0] > 4 or found[-1] - found[0] > 2:
        return None
    text = " ".join(merged([line for line in bands[n] if line.size == largest]).text for n in found)
    is_heading = re.match(r"(?i)(\d+\.?|chapter \w+) |(introduction|contents|abstract|summary)$", text)
    return None if is_heading else real_title(text)
