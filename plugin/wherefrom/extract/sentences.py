"""Finds sentences. A false split can cut a condition off its rule, so a doubtful one is not made."""

import re
from collections.abc import Iterator

import sentencex

from wherefrom.model.text import Span

_WINDOW = 4000  # sentencex takes quadratic time over a paragraph's quotation marks
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r\r|\u2029")
_ODD_SPACE = re.compile(r"[^\S ]")
# "2.", "(b).", "IV." or an Arabic initial: the label of what follows, not a sentence.
_LABEL = re.compile(r"[\W\d]*(?:[A-Za-z\u0621-\u064a]|[IVXivx]{1,5})?\W*")
_BEFORE_A_NUMBER = re.compile(
    r"(?i)\b(?:approx|max|min|incl|excl|est|ca?|b|d|fl|r|para|cl|ch|reg|stat|rd)\.$"
)
_ARABIC_INITIAL = re.compile(r"\s[\u0621-\u064a]\.$")


def sentences(text: str) -> list[Span]:
    """In order, without outer whitespace. A blank line ends a sentence; a single line break does not."""
    found: list[Span] = []
    start = 0
    for end in [*(gap.start() for gap in _BLANK_LINE.finditer(text)), len(text)]:
        piece = ""
        for span in _proposed(text, start, end):
            before, piece = piece, span.of(text)
            if before and _runs_on(before, piece, found[-1].end - found[-1].start == len(before)):
                span = Span(found.pop().start, span.end)
            found.append(span)
        start = end
    return found


def plainly_spaced(text: str) -> str:
    """The text with every kind of space as U+0020, and so with the same offsets."""
    return _ODD_SPACE.sub(" ", text)


def trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end].lstrip()
    start = end - len(piece)
    return Span(start, start + len(piece.rstrip()))


def _proposed(text: str, start: int, end: int) -> Iterator[Span]:
    starts = [start + offset for offset in _starts(plainly_spaced(text[start:end]))]
    for left, right in zip([start, *starts], [*starts, end], strict=True):
        span = trimmed(text, left, right)
        if span.start < span.end:
            yield span


def _starts(paragraph: str) -> Iterator[int]:
    """Where sentencex begins sentences. It panics on some no-break spaces, so it must be given none."""
    position = 0
    while position < len(paragraph):
        window = paragraph[position : position + _WINDOW]
        found = [each["start_index"] for each in sentencex.get_sentence_boundaries("en", window)][1:]
        if position + _WINDOW >= len(paragraph):
            yield from (position + offset for offset in found)
            return
        # The window's end may have cut a word or a quotation, so its last stretch is read again.
        sure = [offset for offset in found if 0 < offset < _WINDOW * 3 // 4]
        yield from (position + offset for offset in sure)
        position += sure[-1] if sure else _WINDOW // 2


def _runs_on(before: str, after: str, opens: bool) -> bool:
    """Whether two proposed sentences are one. `opens` says that the first was joined to nothing before it."""
    if (opens and len(before) < 12 and _LABEL.fullmatch(before)) or _ARABIC_INITIAL.search(before[-3:]):
        return True
    if _BEFORE_A_NUMBER.search(before[-12:]) and after[0] in "0123456789$€£§(":
        return True
    return after[0] in ",;:)]" or ("a" <= after[0] <= "z" and after[:12].split()[0].islower())
