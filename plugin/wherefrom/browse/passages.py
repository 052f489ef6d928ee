"""Stored text, cut for display. It is cut here because offsets count code points, and JavaScript's do not."""

from dataclasses import dataclass
from itertools import pairwise

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.edges import edges_in, spelled_labels
from wherefrom.errors import NotFoundError, StoreError
from wherefrom.model.edges import Evidence
from wherefrom.model.text import Span
from wherefrom.model.trace import TracedCandidate
from wherefrom.store import Row
from wherefrom.store.describe import number, text

CONTEXT = 6_000  # characters on each side of a quote: more than a printed page holds
SHEET = 20_000  # characters of a long section that are read at a time


@dataclass(frozen=True)
class Excerpt:
    """A quote in the page or section that it was pinned to."""

    before: str
    quote: str
    after: str
    cut_before: bool
    cut_after: bool


@dataclass(frozen=True)
class Highlight:
    part: int  # from 1
    span: Span  # in the part's text


@dataclass(frozen=True)
class Sheet:
    """As much of one page or section as is read at a time."""

    parts: list[str | None]  # the name of each; empty if the document is undivided
    part: int  # from 1, as is `sheet`
    sheet: int
    sheets: int
    pieces: list[str]  # its text; or what is before the highlight, the highlight, and what is after


def excerpt(collection: Collection, item: Evidence, context: int = CONTEXT) -> Excerpt:
    whole, found = _pinned(collection, item)
    span = found.span
    start, end = _word_start(whole, span.start - context), _word_start(whole, span.end + context)
    return Excerpt(
        whole[start : span.start], span.of(whole), whole[span.end : end], start > 0, end < len(whole)
    )


def highlight(collection: Collection, item: Evidence, version: NamedNode) -> Highlight | None:
    """Where a version has the quote. In another than its own, that is by its words, nearest its old place."""
    pinned = _pinned(collection, item)[1]
    if version == item.version:
        return pinned
    quote = item.quote or ""
    found = [
        Highlight(position, Span(start, start + len(quote)))
        for position, _, whole in parts_of(collection, version)
        if (start := whole.find(quote)) >= 0
    ]
    return min(found, key=lambda each: abs(each.part - pinned.part), default=None)


def stated(collection: Collection, candidate: TracedCandidate, version: NamedNode) -> Evidence | None:
    """A trace pins no quote for an edge that it did not select, so this looks for one."""
    if candidate.triple is None:
        return None
    rows = collection.select("page/chunks.rq", triple=candidate.triple, version=version)
    edges = edges_in(collection, sorted({row["chunk"] for row in rows}, key=str), spelled_labels(collection))
    return next((edge.evidence[0] for edge in edges if edge.triple == candidate.triple), None)


def sheet_of(
    collection: Collection, version: NamedNode, part: int, sheet: int, marked: Highlight | None
) -> Sheet:
    """With no part given, the sheet that holds the highlight. A part or sheet past the end is the last."""
    parts = _in_order(collection.select("page/parts.rq", version=version))
    opens_at = None if part else marked
    part = max(min(opens_at.part if opens_at else part, len(parts)), 1)
    rows = collection.select("page/text.rq", part=parts[part - 1]["part"] if parts else version)
    whole = rows[0]["text"].value if rows else ""
    cuts = [0, *(_word_start(whole, place) for place in range(SHEET, len(whole), SHEET)), len(whole)]
    span = marked.span if marked and marked.part == part else None
    if span:  # a quote is never cut in two
        cuts = sorted({span.start if span.start < cut < span.end else cut for cut in cuts})
    if span and opens_at:
        sheet = sum(cut <= span.start for cut in cuts)
    sheet = max(min(sheet, len(cuts) - 1), 1)
    start, end = cuts[sheet - 1 : sheet + 1]
    bounds = [start, span.start, span.end, end] if span and start <= span.start < end else [start, end]
    pieces = [whole[first:last] for first, last in pairwise(bounds)]
    return Sheet([text(row["label"]) for row in parts], part, sheet, len(cuts) - 1, pieces)


def parts_of(collection: Collection, version: NamedNode) -> list[tuple[int, str | None, str]]:
    """The position, name and text of each page or section. An undivided document is one part."""
    if rows := collection.select("page/parts.rq", version=version, with_text=True):
        return [
            (int(row["position"].value), text(row["label"]), row["text"].value) for row in _in_order(rows)
        ]
    return [(1, None, row["text"].value) for row in collection.select("page/text.rq", part=version)]


def _in_order(parts: list[Row]) -> list[Row]:
    return sorted(parts, key=lambda row: int(row["position"].value))


def _pinned(collection: Collection, item: Evidence) -> tuple[str, Highlight]:
    if item.found_in is None or item.span is None:
        raise NotFoundError("this evidence has no text behind it")
    rows = collection.select("page/passage.rq", chunk=item.found_in)
    if not rows:
        raise NotFoundError("the store no longer holds the text that this quote came from")
    whole, offset = rows[0]["text"].value, int(rows[0]["offset"].value)
    span = Span(offset + item.span.start, offset + item.span.end)
    if span.of(whole) != item.quote:
        raise StoreError("the stored text does not have this quote at its place; run `wherefrom verify`")
    return whole, Highlight(number(rows[0]["position"]) or 1, span)


def _word_start(whole: str, place: int) -> int:
    """At or shortly before `place`; a script without spaces is cut where it falls."""
    if not 0 < place < len(whole):
        return max(min(place, len(whole)), 0)
    return whole.rfind(" ", max(place - 50, 0), place) + 1 or place
