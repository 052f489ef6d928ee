"""Finds the running headers, footers and page numbers."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from wherefrom.read.pdf.lines import Band, Line, bands_of, flat, merged

_PAGE_NUMBER = re.compile(
    r"[-–—(\[ ]*((page|p\.|seite|página|pagina) ?)?(\d{1,4}|(?=[ivx])x{0,3}(ix|iv|v?i{0,3}))"
    r"( ?(of|/|von|de|sur) ?\d+)?[-–—)\] ]*",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d{1,9}")
_INCH = 72


def without_running_text(
    pages: Sequence[list[Line]], heights: Sequence[float], body: float
) -> list[list[Line]]:
    """Drops what stands apart at the top or foot of a page, if it is a page number or recurs in that place."""
    candidates = [
        (number, band, distance)
        for number, (lines, height) in enumerate(zip(pages, heights, strict=True))
        for band, distance in _outer_bands(bands_of(lines), height)
    ]
    places: dict[Hashable, list[tuple[int, float]]] = defaultdict(list)
    for number, band, distance in candidates:
        for key, _ in _signatures(band, number, distance, len(pages)):
            places[key].append((number, distance))

    dropped: set[int] = set()
    for number, band, distance in candidates:
        line = merged(band)
        if abs(distance) > _INCH * 0.9 and line.size > body * 1.15:
            continue  # a heading
        recurs = abs(distance) < heights[number] * 0.16 and any(
            len({page for page, other in places[key] if abs(other - distance) < 3}) >= needed
            for key, needed in _signatures(band, number, distance, len(pages))
        )
        if recurs or _is_page_number(band, number, distance):
            dropped.update(map(id, band))
    return [[line for line in lines if id(line) not in dropped] for lines in pages]


def _outer_bands(bands: list[Band], height: float) -> Iterator[tuple[Band, float]]:
    """Up to four bands at each end that white space sets apart, with their distance: negative from the foot."""
    for ordered, edge in ((bands, 0.0), (bands[::-1], height)):
        outer = [band for band in ordered[:4] if abs(band[0].y - edge) < height * 0.25]
        while outer and len(outer) < len(ordered) and not _stands_apart(outer[-1], ordered[len(outer)], edge):
            outer.pop()
        for position, band in enumerate(outer):
            # Further in, several cells in a row are the header of a table that runs over pages.
            in_table = len(band) > 1 and any(len(row) == len(band) for row in ordered[position + 1 :][:1])
            if abs(band[0].y - edge) > _INCH * 0.9 and in_table and _aligned(band, ordered[position + 1]):
                break
            yield band, band[0].y - edge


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
    wording = tuple(sorted(_NUMBER.sub("#", text).split()))
    if in_margin:
        yield wording, most
    if in_margin or re.search(r"(?i)\bpage \d", text):
        for number in _NUMBER.findall(text):
            yield (wording, int(number) - page), 2
    for end in (band[0], band[-1]):
        if _NUMBER.fullmatch(end.text):  # beside the name of the chapter, which changes
            yield int(end.text) - page, max(2, min(pages * 0.4, 8))
