"""Stored text, cut for display. It is cut here because offsets count code points, and JavaScript's do not."""

from dataclasses import dataclass

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection
from wherefrom.errors import NotFoundError, StoreError
from wherefrom.model.edges import Evidence
from wherefrom.model.text import Span
from wherefrom.store.describe import number, text

CONTEXT = 6_000  # characters on each side of a quote: more than a printed page holds
SHEET = 20_000  # characters of a long section that are read at a time


@dataclass(frozen=True)
class Passage:
    """A quote in the page or section that it was pinned to."""

    before: str
    quote: str
    after: str
    cut_before: bool
    cut_after: bool
    part: int  # with `sheet`, where `reading` finds it
    sheet: int


@dataclass(frozen=True)
class Reading:
    """One sheet of one page or section."""

    parts: list[str | None]  # the name of each; empty if the document is undivided
    part: int  # from 1, as is `sheet`
    sheet: int
    sheets: int
    text: str


def passage(collection: Collection, item: Evidence) -> Passage:
    if item.found_in is None or item.span is None:
        raise NotFoundError("this evidence has no text behind it")
    rows = collection.select("page/passage.rq", chunk=item.found_in)
    if not rows:
        raise NotFoundError("the store no longer holds the text that this quote came from")
    whole, offset = rows[0]["text"].value, int(rows[0]["offset"].value)
    span = Span(offset + item.span.start, offset + item.span.end)
    if span.of(whole) != item.quote:
        raise StoreError("the stored text does not have this quote at its place; run `wherefrom verify`")
    start, end = _word_start(whole, span.start - CONTEXT), _word_start(whole, span.end + CONTEXT)
    sheet = span.start // SHEET + 1
    return Passage(
        before=whole[start : span.start],
        quote=span.of(whole),
        after=whole[span.end : end],
        cut_before=start > 0,
        cut_after=end < len(whole),
        part=number(rows[0]["position"]) or 1,
        sheet=sheet + (span.start >= _word_start(whole, sheet * SHEET)),
    )


def reading(collection: Collection, version: NamedNode, part: int, sheet: int) -> Reading:
    """A part or sheet past the end is taken as the last."""
    parts = sorted(
        collection.select("page/parts.rq", version=version), key=lambda row: int(row["position"].value)
    )
    part = max(min(part, len(parts)), 1)
    rows = collection.select("page/text.rq", part=parts[part - 1]["part"] if parts else version)
    whole = rows[0]["text"].value if rows else ""
    sheets = max(len(whole) - 1, 0) // SHEET + 1
    sheet = max(min(sheet, sheets), 1)
    span = Span(_word_start(whole, (sheet - 1) * SHEET), _word_start(whole, sheet * SHEET))
    return Reading([text(row["label"]) for row in parts], part, sheet, sheets, span.of(whole))


def _word_start(whole: str, place: int) -> int:
    """At or shortly before `place`; a script without spaces is cut where it falls."""
    if not 0 < place < len(whole):
        return max(min(place, len(whole)), 0)
    return whole.rfind(" ", max(place - 50, 0), place) + 1 or place
