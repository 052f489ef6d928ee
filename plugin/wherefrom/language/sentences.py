"""Finds sentences. A false split can cut a condition off its rule, so a doubtful one is not made."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from wherefrom.language.layout import NOTE_MARK, Block, Kind, blocks
from wherefrom.model.text import Span

# The opening of a sentence that limits the one before it.
TAKES_BACK = re.compile(
    r"\s*(?i:however|but|except|unless|provided|only if"
    r"|(?:this|that|these)(?: \w+)? (?:does|do|is|was) not|\w+ applies only)\b"
)

_WINDOW = 4000  # sentencex takes quadratic time over a paragraph's quotation marks
_LONGEST_QUOTATION = 400
_LONGEST_ROW = 700
_OPENING_QUOTE = re.compile(r"[“‘«「]|(?<!\S)[\"']+(?=\w)")
_ODD_SPACE = re.compile(r"[^\S ]")
# "2.", "(b).", "IV." or an Arabic initial: the label of what follows, not a sentence.
_LABEL = re.compile(r"[\W\d]*(?:[A-Za-z\u0621-\u064a]|[IVXivx]{1,5})?\W*")
_BEFORE_A_NUMBER = re.compile(r"(?i)\b(?:approx|max|min|est|ca?|b|d|fl|r|para|cl|ch|rd)\.$")
_IN_A_CITATION = re.compile(r"\b(?:Fed|Bankr|Civ|Crim|Evid|Reg|Supp|Pub|Stat|cf|viz|incl|excl|esp)\.$")
_AFTER_A_WORD = re.compile(r"(?:[^\W\d_]{2}|[\d%)\]])(?<!\betc)(?<!\bvs)[.?!][\"”’)]*$")
_ARABIC_INITIAL = re.compile(r"\s[\u0621-\u064a]\.$")


def sentences(text: str) -> list[Span]:
    """In order, without outer whitespace or the marks of the layout. A blank line ends a sentence; a single
    line break does not."""
    return [span for block in blocks(text) for span in sentences_of(text, block)]


def sentences_of(text: str, block: Block) -> list[Span]:
    """Code, a heading and a table's row are each one sentence, whatever stops they have."""
    whole = trimmed(text, block.body.start, block.body.end)
    if block.kind in (Kind.CODE, Kind.HEADING) or (
        block.kind == Kind.ROW and len(whole.of(text)) < _LONGEST_ROW
    ):
        return [whole] if whole.start < whole.end else []
    found: list[Span] = []
    piece, is_uncased = "", whole.of(text).islower()
    for span in _proposed(text, whole):
        before, piece = piece, span.of(text)
        if before and (
            _runs_on(before, piece, found[-1].end - found[-1].start == len(before))
            or (_starts_small(piece) and not (is_uncased and _ends_plainly(before[-12:])))
        ):
            span = Span(found.pop().start, span.end)
        found.append(span)
    return found


def plainly_spaced(text: str) -> str:
    """The text with every kind of space as U+0020, and so with the same offsets."""
    return _ODD_SPACE.sub(" ", text)


def trimmed(text: str, start: int, end: int) -> Span:
    piece = text[start:end].lstrip()
    start = end - len(piece)
    return Span(start, start + len(piece.rstrip()))


def _proposed(text: str, paragraph: Span) -> Iterator[Span]:
    for span in _split(text, paragraph, paragraph.of(text)):
        # sentencex keeps a quotation whole, however long. Without its opening mark it splits like any text.
        if span.end - span.start > _LONGEST_QUOTATION:
            yield from _split(text, span, _OPENING_QUOTE.sub(" ", span.of(text)))
        else:
            yield span


def _split(text: str, span: Span, read_as: str) -> Iterator[Span]:
    # A footnote's mark is read as spaces, which stay with the sentence before them.
    read_as = NOTE_MARK.sub(lambda mark: " " * len(mark[0]), plainly_spaced(read_as))
    starts = (span.start + len(read_as) - len(read_as[offset:].lstrip()) for offset in _starts(read_as))
    pieces = (trimmed(text, *ends) for ends in pairwise([span.start, *starts, span.end]))
    return (piece for piece in pieces if piece.start < piece.end)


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
    if _IN_A_CITATION.search(before[-8:]):
        return True
    if _BEFORE_A_NUMBER.search(before[-12:]) and after[0] in "0123456789$€£§(":
        return True
    return after[0] in ",;:)]"


def _ends_plainly(sentence: str) -> bool:
    """In a paragraph with no capitals only the stop tells, so it must not be an abbreviation's."""
    return bool(_AFTER_A_WORD.search(sentence)) and not _BEFORE_A_NUMBER.search(sentence)


def _starts_small(sentence: str) -> bool:
    return "a" <= sentence[0] <= "z" and sentence[:12].split()[0].islower()
