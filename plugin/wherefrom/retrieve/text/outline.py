"""A stretch of a document as blocks that stand under each other, across the chunks that it was cut into."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from wherefrom.catalog.edges import Source
from wherefrom.index.text.index import TextIndex
from wherefrom.language.clauses import Number, number_in, outruns
from wherefrom.language.layout import BODY, Kind, blocks
from wherefrom.language.sentences import trimmed
from wherefrom.model.text import Span

_FARTHEST = 2000  # chunks that are searched for a heading or a lead-in
_LONGEST_RUN = 3  # chunks of a list, or of one sentence, after the one that was found
_LONGEST_LABEL = 7  # words
_ENDED = re.compile(r"[.!?;,。！？；؟]['\"”’)\]]*\s*(?:\[\^[^\]]+\])*$")
_ADDRESS = re.compile(r" https?://\S+$")  # after which a full stop is often left out
_INTRODUCES = re.compile(r"[:：]\s*(?:\[\^[^\]]+\])*$")
_LABEL = re.compile(r"(?:[\d.()]+ )?[^\W\da-z][^\d:=@]*")


@dataclass(eq=False)
class Sentence:
    """As far as it is in one chunk."""

    row: int
    number: int  # from 1, in its chunk
    span: Span
    text: str
    paragraph: "Paragraph"
    rest: list["Sentence"] = field(default_factory=list)  # its pieces after a page or chunk break
    head: "Sentence | None" = None  # set on those pieces

    @property
    def whole(self) -> list["Sentence"]:
        return [self, *self.rest]

    @property
    def introduces(self) -> bool:
        return bool(_INTRODUCES.search(self.whole[-1].text[-40:]))

    @property
    def is_ended(self) -> bool:
        text = self.whole[-1].text
        return bool(_ENDED.search(text[-40:]) or ("://" in text and _ADDRESS.search(text)))


@dataclass(eq=False)
class Paragraph:
    kind: Kind
    level: int
    marker: str
    sentences: list[Sentence] = field(default_factory=list)
    parent: "Paragraph | None" = None
    children: list["Paragraph"] = field(default_factory=list)
    is_partial: bool = False  # it may have more children than were read

    @property
    def text(self) -> str:
        return " ".join(piece.text for sentence in self.sentences for piece in sentence.whole)


def context_rows(index: TextIndex, row: int) -> set[int]:
    """The chunks with the headings and lead-ins that a chunk stands under, and with the rest of its list."""
    passages, rows = index.passages, {row}
    first = max(int(index.document.searchsorted(index.document[row])), row - _FARTHEST)
    level, before = 255, row
    while len(lower := np.flatnonzero(passages.level[first:before] < level)):
        before = first + int(lower[-1])
        level = passages.level[before]
        rows.add(before)
    for way in (-1, 1):
        for other in range(row + way, row + way * (_LONGEST_RUN + 1), way):
            if not 0 <= other < len(index) or index.document[other] != index.document[row]:
                break
            rows.add(other)
            is_one_sentence = passages.sentence_starts[other + 1] - passages.sentence_starts[other] == 1
            if passages.level[other] <= BODY and not is_one_sentence:
                break
    return rows


class Outline:
    def __init__(self, index: TextIndex, sources: Mapping[int, Source]) -> None:
        self._index, self._sources = index, sources
        self.sentences: dict[int, list[Sentence]] = {}  # by row
        self.notes: list[Paragraph] = []
        self._paragraphs: list[Paragraph] = []
        self._gaps: set[Paragraph] = set()  # those after which some text was not read
        for row, following in pairwise([*sorted(sources), len(index)]):
            self._read(row)
            if following != row + 1 and self._is_same_flow(row, row + 1):
                self._gaps.update(self._paragraphs[-1:])
            if not self._is_same_flow(row, following):
                self._nest()

    def _is_same_flow(self, first: int, second: int) -> bool:
        """Pages run on into each other, and sections do not."""
        index, part = self._index, self._index.passages.part
        if second >= len(index):
            return False
        is_paged = self._sources[first].origin.page is not None
        return bool(
            index.document[first] == index.document[second] and (is_paged or part[first] == part[second])
        )

    def _read(self, row: int) -> None:
        passages, text = self._index.passages, self._sources[row].text
        offsets = passages.sentence_offset[slice(*passages.sentence_starts[row : row + 2])].tolist()
        own = self.sentences[row] = []
        for place, block in enumerate(blocks(text)):
            starts = [offset for offset in offsets if block.span.start <= offset < block.span.end]
            previous = self.sentences.get(row - 1, [])[-1:] if place == 0 and self._paragraphs else []
            cut = previous[0].head or previous[0] if previous and passages.continues[row - 1] else None
            if previous and (cut or self._shares_a_paragraph(row)):
                paragraph = previous[0].paragraph
            else:
                paragraph = Paragraph(block.kind, block.level, block.marker)
                if starts:
                    (self.notes if block.kind == Kind.NOTE else self._paragraphs).append(paragraph)
            for start, end in pairwise([*starts, block.body.end]):
                span = trimmed(text, start, end)
                own.append(Sentence(row, len(own) + 1, span, span.of(text), paragraph, head=cut))
                (cut.rest if cut else paragraph.sentences).append(own[-1])
                cut = None

    def _shares_a_paragraph(self, row: int) -> bool:
        passages = self._index.passages
        gap = passages.start[row] - passages.start[row - 1] - len(self._sources[row - 1].text)
        return bool(passages.part[row] == passages.part[row - 1] and gap < 2)

    def _nest(self) -> None:
        """Gives each paragraph of one flow its parent."""
        paragraphs, self._paragraphs = self._paragraphs, []
        _mark_implied(paragraphs)
        _nest_under_clauses(paragraphs)
        open_ = [Paragraph(Kind.HEADING, 0, "")]
        before: Number = ()
        for paragraph in paragraphs:
            own = number_in(paragraph.sentences[0].text)
            numbered = (each for each in open_[1:] if own and each.kind == Kind.HEADING)
            if ended := next((each for each in numbered if outruns(own, number_in(each.text), before)), None):
                del open_[open_.index(ended) :]
            before = () if paragraph.kind == Kind.HEADING else own or before
            while open_[-1].level >= paragraph.level:
                open_.pop()
            paragraph.parent = open_[-1]
            open_[-1].children.append(paragraph)
            open_.append(paragraph)
            if paragraph in self._gaps and paragraph.level > BODY:
                for each in open_[:-1]:
                    each.is_partial = True


def _mark_implied(paragraphs: list[Paragraph]) -> None:
    """Structure that the text has and its file does not mark: a line that is set as a heading, a question
    above its answer, and the lines that follow a colon."""
    for before, paragraph, after in zip(
        [None, *paragraphs], paragraphs, [*paragraphs[1:], None], strict=False
    ):
        last = before.sentences[-1] if before else None
        if paragraph.kind == Kind.TEXT and before and last and before.kind != Kind.HEADING:
            runs_on = before.level > paragraph.level and not last.text.endswith((".", "。"))
            if last.introduces and before.level >= paragraph.level:
                paragraph.level = before.level + 1
                continue
            if runs_on and before.kind == Kind.TEXT and not before.marker and len(paragraph.sentences) == 1:
                paragraph.level = before.level
                continue
        is_within = (
            before and before.kind == Kind.ITEM and before.level < paragraph.level and not paragraph.marker
        )
        if after and paragraph.level <= BODY + 2 and len(paragraph.sentences) == 1 and not is_within:
            is_question = (
                paragraph.kind == Kind.TEXT and paragraph.text.endswith("?") and not after.text.endswith("?")
            )
            if is_question or _is_label(paragraph, after):
                paragraph.kind, paragraph.level = Kind.HEADING, BODY - 1


def _nest_under_clauses(paragraphs: list[Paragraph]) -> None:
    """The "(a)" after "3.3" is a part of it, however it is indented. So is a bullet after its colon."""
    shift = 0
    for before, paragraph in pairwise(paragraphs):
        if paragraph.kind != Kind.ITEM or paragraph.marker[0].isdigit():
            shift *= paragraph.level > BODY and not paragraph.marker
        elif before.kind == Kind.ITEM and before.marker[0].isdigit():
            is_part = before.sentences[-1].introduces or (
                "." in before.marker[:-1] and paragraph.marker != "•"
            )
            shift = max(before.level + 1 - paragraph.level, 0) * is_part
        paragraph.level += shift


def _is_label(paragraph: Paragraph, after: Paragraph) -> bool:
    if paragraph.kind == Kind.TEXT:
        has_text_under_it = (
            after.kind != Kind.TEXT or after.sentences[-1].is_ended or after.sentences[-1].introduces
        )
    else:
        is_numbered = paragraph.kind == Kind.ITEM and paragraph.marker[0].isdigit()
        has_text_under_it = is_numbered and after.kind == Kind.TEXT and after.sentences[-1].is_ended
    text = paragraph.text
    is_bare = not paragraph.sentences[0].is_ended and len(text.split()) <= _LONGEST_LABEL
    return has_text_under_it and after.kind != Kind.HEADING and is_bare and bool(_LABEL.fullmatch(text))


def ancestors(paragraph: Paragraph) -> Iterator[Paragraph]:
    """The nearest first."""
    while paragraph.parent and paragraph.parent.sentences:
        paragraph = paragraph.parent
        yield paragraph


def descendants(paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """These, each followed by all that stands under it."""
    for paragraph in paragraphs:
        yield paragraph
        yield from descendants(paragraph.children)
