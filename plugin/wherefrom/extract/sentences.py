"""Finds sentences. A false split can cut a condition off its rule, so a doubtful one is not made."""

import re
from collections.abc import Iterator

import sentencex

from wherefrom.model.text import Span

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r\r|\u2029")
_LINE_BREAKS = re.compile(r"[\n\r\v\f\x85\u2028]")
_LETTER = re.compile(r"[^\W\d_]")
# "2.", "(b).", "IV." or an Arabic initial: the label of what follows, not a sentence.
_LABEL = re.compile(r"\W*(?:[^\W\d_]|[IVXivx]{1,5})\W*")
_ARABIC_INITIAL = re.compile(r"\s[\u0621-\u064a]\.$")


def sentences(text: str) -> list[Span]:
    """In order, without outer whitespace. A blank line ends a sentence; a single line break does not."""
    found: list[Span] = []
    start = 0
    for end in [*(gap.start() for gap in _BLANK_LINE.finditer(text)), len(text)]:
        first = len(found)
        for span in _proposed(text, start, end):
            if len(found) > first and _runs_on(found[-1].of(text), span.of(text)):
                span = Span(found.pop().start, span.end)
            found.append(span)
        start = end
    return found


def trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end].lstrip()
    start = end - len(piece)
    return Span(start, start + len(piece.rstrip()))


def _proposed(text: str, start: int, end: int) -> Iterator[Span]:
    paragraph = _LINE_BREAKS.sub(" ", text[start:end])
    starts = [start + found["start_index"] for found in sentencex.get_sentence_boundaries("en", paragraph)]
    for left, right in zip([start, *starts], [*starts, end], strict=True):
        span = trimmed(text, left, right)
        if span.start < span.end:
            yield span


def _runs_on(before: str, after: str) -> bool:
    if not _LETTER.search(before) or _LABEL.fullmatch(before[:12]) or _ARABIC_INITIAL.search(before[-3:]):
        return True
    return after[0] in ",;:)]" or ("a" <= after[0] <= "z" and after[:12].split()[0].islower())
