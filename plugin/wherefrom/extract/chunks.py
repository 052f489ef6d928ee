"""Cuts a document into chunks of whole sentences, at places that its content decides.

Gaps between sentences are ranked: headings, paragraph ends, then by a hash of the next sentence. They are
tried in that order, and one is cut while the text around it is too long. No cut depends on an offset, so an
edit moves only the cuts near it, and a new version of a long document reuses nearly every chunk.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, pairwise
from zlib import crc32

from wherefrom.language.layout import blocks
from wherefrom.language.sentences import sentences_of, trimmed
from wherefrom.model.text import Chunk, Document, Span

# Sizes are in Latin characters. The embedder reads 256 tokens, which is about 1,200 of them.
LONGEST = 1200
_SHORTEST = 400
# A sentence that is a little too long stays whole: its condition matters more than its vector.
LONGEST_SENTENCE = 2000

_OTHER_SCRIPTS = re.compile("[\u0370-\u1dff]")
_IDEOGRAPHS = re.compile("[\u2e80-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff]")
_PARAGRAPH_END = re.compile(r"[\n\r]\s*\n|\r\r|\u2029")
_HEADING = re.compile("#{1,6} ")
_PAUSES = tuple(map(re.compile, (r"[;:]\s|[；：]", r"[,،]\s|[，、]", r"\s")))


def chunks(document: Document) -> list[Chunk]:
    title = document.title if document.titled else None
    runs_on = [part.continued for part in document.parts[1:]] + [False]
    found = []
    for index, part in enumerate(document.parts):
        whole = list(_with_marks(part.text))
        pieces = [piece for sentence in whole for piece in _pieces(part.text, sentence)]
        starts = {sentence.start for sentence in whole[part.continued :]}
        ends = {sentence.end for sentence in whole[: len(whole) - runs_on[index]]}
        for first, after in pairwise(_cuts(part.text, pieces)):
            start, end = pieces[first].start, pieces[after - 1].end
            text = part.text[start:end]
            found.append(Chunk(index, start, text, title, part.heading, start not in starts, end not in ends))
    return found


def _with_marks(text: str) -> Iterator[Span]:
    """The sentences, each block's first and last with the marks of its layout, so that a chunk has those."""
    for block in blocks(text):
        found = sentences_of(text, block)
        end = trimmed(text, block.span.start, block.span.end).end
        for place, span in enumerate(found, 1):
            yield Span(
                block.span.start if place == 1 else span.start, end if place == len(found) else span.end
            )


def _size(text: str) -> int:
    """The embedder spends more tokens on a character of other scripts."""
    if text.isascii():
        return len(text)
    return len(text) + len(_OTHER_SCRIPTS.findall(text)) + 3 * len(_IDEOGRAPHS.findall(text))


def _pieces(text: str, sentence: Span) -> Iterator[Span]:
    """The sentence itself or, if it is monstrous, its parts, cut at the strongest pause that fits."""
    start, end = sentence.start, sentence.end
    if _size(sentence.of(text)) > LONGEST_SENTENCE:
        while end - start > (room := _room(text[start : min(end, start + LONGEST)])):
            pauses = (list(pause.finditer(text, start + room // 2, start + room)) for pause in _PAUSES)
            cut = next((found[-1].end() for found in pauses if found), start + room)
            yield trimmed(text, start, cut)
            start = cut
            while text[start].isspace():
                start += 1
    yield Span(start, end)


def _room(sample: str) -> int:
    """How many characters of such text fill a chunk."""
    return LONGEST * len(sample) // _size(sample)


def _cuts(text: str, pieces: list[Span]) -> list[int]:
    """The position of each chunk's first piece, and then the number of pieces."""
    if not pieces:
        return []
    edges = [*(piece.start for piece in pieces), pieces[-1].end]
    sizes = [0, *accumulate(_size(text[start:end]) for start, end in pairwise(edges))]

    def rank(gap: int) -> tuple[bool, bool, int]:
        ends_paragraph = _PARAGRAPH_END.search(text, pieces[gap - 1].end, pieces[gap].start)
        # What a colon introduces is often the rule's conditions.
        binds = text[pieces[gap - 1].end - 1] in ":：" or text.startswith("[^", pieces[gap].start)
        heads = [bool(_HEADING.match(text, pieces[place].start)) for place in (gap - 1, gap)]
        return binds or heads[0] or not ends_paragraph, not heads[1], crc32(pieces[gap].of(text).encode())

    cuts = [0, len(pieces)]
    gaps = sorted(range(1, len(pieces)), key=rank) if sizes[-1] > LONGEST else []
    for shortest in (_SHORTEST, _SHORTEST // 2, 1):
        for gap in gaps:
            place = bisect(cuts, gap)
            left, right = sizes[gap] - sizes[cuts[place - 1]], sizes[cuts[place]] - sizes[gap]
            if left + right > LONGEST and min(left, right) >= shortest:
                cuts.insert(place, gap)
    return cuts
