"""Finds the running headers, footers and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from wherefrom.read.content import says_something
from wherefrom.read.pdf.lines import Band, Line, bands_of, flat, merged

_PAGE_NUMBER = re.compile(
    r"[-–—(\[ ]*((page|p\.|seite|página|pagina) ?)?(\d{1,4}|(?=[ivx])x{0,3}(ix|iv|v?i{0,3}))"
    r"( ?(of|/|von|de|sur) ?\d+)?[-–—)\] ]*",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d{1,9}")
_PAGE_LABEL = re.compile(r"(?i)\b(page|seite|página|pagina)[ |]+[\dA-Z-]*\d( ?(of|/|von|de|sur) ?\d+)?")
_FIRST_NUMBER = re.compile(r"^(\d{1,5})(?:[ |–-]+|$)")
_LAST_NUMBER = re.compile(r"(?:^|[ |–-]+)(\d{1,5})(?: ?(?:of|/) ?\d+)?$")
_NAMES_A_VALUE = re.compile(r"(?i)([:#№$€£]|\b(no|nr|ref)\.?|\b(number|total|due|invoice))\s*$")
_INCH = 72


def without_running_text(
    pages: Sequence[list[Line]], heights: Sequence[float], body: float
) -> tuple[list[list[Line]], list[list[Line]]]:
    """Drops what stands apart at the top or foot of a page, if it is a page number or recurs there.

    What recurs but says something is given apart, on its first page."""
    candidates = [
        (number, band, distance, apart)
        for number, (lines, height) in enumerate(zip(pages, heights, strict=True))
        for band, distance, apart in _outer_bands(bands_of(lines), height, body)
    ]
    places: dict[Hashable, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    offsets = Counter(
        int(end[1]) - number for number, band, _, _ in candidates for end in _ends(merged(band).text)
    )
    values: dict[str, set[str]] = defaultdict(set)
    for number, band, distance, apart in candidates:
        said = _without_page_number(band, number, offsets)
        values[_NUMBER.sub("#", said)].add(said)
        for key, _ in _signatures(band, number, distance, len(pages)) if apart else ():
            for nearby in range(round(distance) - 2, round(distance) + 3):
                places[key][nearby].add(number)

    dropped: set[int] = set()
    once: list[list[Line]] = [[] for _ in pages]
    last_said: dict[str, str] = {}
    for number, band, distance, apart in candidates:
        if abs(distance) > _INCH * 0.9 and merged(band).size > body * 1.15:
            continue  # a heading
        recurs = abs(distance) < heights[number] * 0.16 and any(
            (found := places[key][round(distance)]) and len(found) + (number not in found) >= needed
            for key, needed in _signatures(band, number, distance, len(pages))
        )
        if recurs or (apart and _is_page_number(band, number, distance)):
            said = _without_page_number(band, number, offsets)
            wording = _NUMBER.sub("#", said)
            if len(values[wording]) > 1 and said == merged(band).text:
                continue  # such as each page's total
            dropped.update(map(id, band))
            is_new = last_said.get(wording) != said or len(values[wording]) > 1
            if recurs and says_something(said) and is_new and not _PAGE_NUMBER.fullmatch(said):
                once[number].append(replace(merged(band), text=said, noted=said))
            last_said[wording] = said
    return [[line for line in lines if id(line) not in dropped] for lines in pages], once


def _without_page_number(band: Band, page: int, offsets: Counter[int]) -> str:
    """Its text, less what is called a page's number or stands at one end and could be this page's."""
    text = _PAGE_LABEL.sub("", " ".join(line.text for line in band if not _is_count(line, band)))
    for end in _ends(text):
        # A journal's pages are counted from far back, beside its long name. So are invoices, beside a word.
        runs_on = offsets[int(end[1]) - page] > 1 and len(text.split()) not in range(2, 6)
        if (runs_on or -3 < page + 1 - int(end[1]) < 30) and not _NAMES_A_VALUE.search(text[: end.start(1)]):
            text = text[: end.start()] + text[end.end() :]
            break
    return " ".join(text.split())


def _ends(text: str) -> list[re.Match[str]]:
    return [end for end in (_FIRST_NUMBER.search(text), _LAST_NUMBER.search(text)) if end]


def _is_count(line: Line, band: Band) -> bool:
    """Whether it is a number by itself at one end, and not the value of the words before it."""
    if line not in (band[0], band[-1]) or not _PAGE_NUMBER.fullmatch(line.text):
        return False
    return line is band[0] or not _NAMES_A_VALUE.search(band[-2].text)


def _outer_bands(bands: list[Band], height: float, body: float) -> Iterator[tuple[Band, float, bool]]:
    """The bands at each end, how far from it (negative from the foot), and whether they stand apart."""
    for ordered, edge in ((bands, 0.0), (bands[::-1], height)):
        outer = [band for band in ordered[:5] if abs(band[0].y - edge) < height * 0.25]
        count = next((n for n in range(len(outer)) if _is_body(ordered[n : n + 4], edge, body)), len(outer))
        while count and count < len(ordered) and not _stands_apart(ordered[count - 1], ordered[count], edge):
            count -= 1
        for band in outer[:count]:
            yield band, band[0].y - edge, True
        # On a crowded page, the text may come right up to a header that stands apart on the others.
        if outer and not count and abs(outer[0][0].y - edge) < _INCH * 0.7:
            yield outer[0], outer[0][0].y - edge, False


def _is_body(bands: list[Band], edge: float, body: float) -> bool:
    """Whether the first band is a row of a table, or one of several evenly spaced lines."""
    steps = [abs(after[0].y - band[0].y) for band, after in pairwise(bands)]
    if len(steps) == 3 and max(steps) - min(steps) < 1.5 and bands[0][0].size > body * 0.9:
        return True
    inside = abs(bands[0][0].y - edge) > _INCH * 0.9
    return inside and len(bands) > 1 and 1 < len(bands[0]) == len(bands[1]) and _aligned(*bands[:2])


def _stands_apart(band: Band, inner: Band, edge: float) -> bool:
    size = min(line.size for line in flat([band, inner]))
    return abs(band[0].y - inner[0].y) > size * (1.4 if abs(band[0].y - edge) < _INCH * 0.7 else 1.9)


def _aligned(band: Band, other: Band) -> bool:
    pairs = zip(band, other, strict=True)
    near = abs(band[0].y - other[0].y) < band[0].size * 3
    return near and all(one.left < two.right and two.left < one.right for one, two in pairs)


def _is_page_number(band: Band, page: int, distance: float) -> bool:
    text = merged(band).text
    if not _PAGE_NUMBER.fullmatch(text):
        return False
    # A year or a total may stand alone too, but not in the margin, and not by chance as the page's number.
    return abs(distance) < _INCH or not text.isdecimal() or 0 <= page + 1 - int(text) < 30


def _signatures(band: Band, page: int, distance: float, pages: int) -> Iterator[tuple[Hashable, float]]:
    """The ways in which a band may recur, each with the number of pages that it takes to be sure."""
    if band[0].starts_note:
        return
    text = merged(band).text
    in_margin = abs(distance) < _INCH
    most = max(2, pages * 0.5)
    is_prose = not in_margin and (text.endswith((".", ":")) or text[0].islower())
    yield text, max(3, most) if is_prose else 2 if in_margin else min(3, most)
    # Sorted, since facing pages mirror each other.
    wording = "".join(sorted(_NUMBER.sub("#", text).replace(" ", "")))
    if in_margin:
        yield wording, most
    if in_margin or re.search(r"(?i)\bpage \d", text):
        for number in _NUMBER.findall(text):
            yield (wording, int(number) - page), 2
    for end in (band[0], band[-1]):
        if _NUMBER.fullmatch(end.text):  # beside the name of the chapter, which changes
            yield int(end.text) - page, max(2, min(pages * 0.4, 8))
