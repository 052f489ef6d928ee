"""A version's text as sentences, each with the section and lead-ins that it stands under.

What an edit elsewhere can change is left out: page breaks, bullets, and the numbers of clauses, headings,
footnotes, slides and a sheet's rows.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from operator import attrgetter

from wherefrom.language.layout import NOTE_MARK, Block, Kind, blocks
from wherefrom.language.sentences import sentences
from wherefrom.model.text import Part, Span

_HEADING_NUMBER = re.compile(r"^\d{1,2}(?:(?:\.\d{1,2})+\.?|[.)]) +(?=[^\Wa-z\d])")
_BARE_HEADING = re.compile(r"[^\Wa-z\d](?:[^\d.!?:;。！？：]{0,58}[^\W\d])")
_SHEET_ROW = re.compile(r"(?:^| › )rows? [\d–-]+$")
_SLIDE_NUMBER = re.compile(r"(?<=Slide) \d+")
_ROW_NAME = re.compile(r"(.*?) — ([^:]*):")
_SECTION = attrgetter("section")


@dataclass(frozen=True)
class Statement:
    """Or a whole table row, heading or block of code."""

    text: str
    section: int  # counts up through the version
    headings: tuple[str, ...]
    lead_ins: tuple[str, ...]  # the sentences that introduce its list or table, outermost first
    page: int | None
    is_note: bool = False
    row: tuple[str, str] | None = None  # its name, and the heading of its first value


@dataclass
class _Paragraph:
    block: Block
    text: str
    part: Part
    places: list[tuple[int, Span]]  # more than one if it runs over a page break
    notes: list["_Paragraph"] = field(default_factory=list)
    level: int | None = None  # if it is a heading


class VersionOutline:
    def __init__(
        self, parts: Sequence[Part], continued: Container[int], title: str | None, *, marked: bool
    ) -> None:
        """`continued` holds the positions of the parts that begin in mid-sentence. Unless the text is taken
        as `marked`, a page's headings are only guessed at, to compare with text that has no marks."""
        self.title = title
        self.sentences: list[Statement] = []
        self._places: dict[int, list[tuple[Span, range]]] = defaultdict(list)
        paragraphs = _with_notes(_paragraphs(parts, continued))
        _unnumber(paragraphs)
        for each in paragraphs:
            if marked and each.block.kind is Kind.HEADING and each.part.page is not None:
                each.level = each.block.level
        if not any(each.level or each.part.heading for each in paragraphs):
            _guess_headings(paragraphs)
        self._add_all(paragraphs)
        self._by_text: dict[str, list[int]] = defaultdict(list)
        self._by_headings: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for position, sentence in enumerate(self.sentences):
            self._by_text[sentence.text].append(position)
            self._by_headings[sentence.headings].append(position)

    def at(self, part: int, span: Span, quote: str) -> range:
        """The positions of the sentences that hold a quote."""
        ranges = [
            found for place, found in self._places[part] if place.start < span.end and span.start < place.end
        ]
        whole = (
            range(min(each.start for each in ranges), max(each.stop for each in ranges))
            if ranges
            else range(0)
        )
        wanted = plain(quote)
        own = [each for each in whole if (text := self.sentences[each].text) in wanted or wanted in text]
        exact = [each for each in own if self.sentences[each].text == wanted]
        own = exact[:1] or own
        return range(own[0], own[-1] + 1) if own else whole

    def runs_of(self, texts: Sequence[str]) -> Iterator[range]:
        """Wherever these sentences stand in a row."""
        for start in self._by_text.get(texts[0], ()):
            if [each.text for each in self.sentences[start : start + len(texts)]] == list(texts):
                yield range(start, start + len(texts))

    def around(self, run: range) -> tuple[list[str], list[str]]:
        """The rest of the section, before and after. A table's other rows speak of other things."""
        first, last = self.sentences[run[0]], self.sentences[run[-1]]

        def is_apart(row: tuple[str, str]) -> bool:
            return bool(first.row and first.row[0] != row[0] and first.row[1] == row[1])

        start = bisect_left(self.sentences, first.section, key=_SECTION)
        end = bisect_right(self.sentences, last.section, key=_SECTION)
        before, after = (
            [each for each in side if not (each.row and is_apart(each.row))]
            for side in (self.sentences[start : run.start], self.sentences[run.stop : end])
        )
        notes = [each.text for each in (*before, *after) if each.is_note]
        return [each.text for each in before if not each.is_note], [
            each.text for each in after if not each.is_note
        ] + notes

    def above(self, run: range) -> list[list[str]]:
        """The text of each section that this one is a subsection of, outermost first."""
        path = self.sentences[run[0]].headings
        return [
            [self.sentences[each].text for each in self._by_headings[path[:depth]] if each < run.start]
            for depth in range(len(path))
        ]

    def _add_all(self, paragraphs: Sequence[_Paragraph]) -> None:
        section, last_heading = 0, None
        above: list[tuple[int, str]] = []  # headings within pages, with their levels
        leading: list[tuple[int, str]] = []
        for each in paragraphs:
            heading = _SHEET_ROW.sub("", each.part.heading or "")
            if heading != last_heading:
                above = []
            if each.level:
                above = [*(item for item in above if item[0] < each.level), (each.level, each.text)]
            names = [*_SLIDE_NUMBER.sub("", heading).split(" › "), *(name for _, name in above)]
            path = tuple(
                _HEADING_NUMBER.sub("", plain(name)) for name in names if name and name != self.title
            )
            if each.level or heading != last_heading:
                section, last_heading, leading = section + 1, heading, []
            leading = [item for item in leading if item[0] < each.block.level]
            lead_ins = tuple(text for _, text in leading)
            for paragraph in (each, *each.notes):
                self._add(paragraph, section, path, lead_ins)
                if paragraph is each and not each.level and self.sentences:
                    leading.append((each.block.level, self.sentences[-1].text))

    def _add(self, each: _Paragraph, section: int, path: tuple[str, ...], lead_ins: tuple[str, ...]) -> None:
        kind, start = each.block.kind, len(self.sentences)
        if each.level:
            texts = [_HEADING_NUMBER.sub("", each.text)]
        else:
            texts = (
                [each.text]
                if kind in (Kind.ROW, Kind.CODE)
                else [span.of(each.text) for span in sentences(each.text)]
            )
        named = _ROW_NAME.match(each.text) if kind is Kind.ROW else None
        row = (named[1], named[2]) if named else None
        self.sentences += (
            Statement(text, section, path, lead_ins, each.part.page, kind is Kind.NOTE, row) for text in texts
        )
        for part, span in each.places:
            self._places[part].append((span, range(start, len(self.sentences))))


def plain(text: str) -> str:
    return " ".join(NOTE_MARK.sub("†", text).split())


def _paragraphs(parts: Sequence[Part], continued: Container[int]) -> list[_Paragraph]:
    found: list[_Paragraph] = []
    for position, part in enumerate(parts):
        for number, block in enumerate(blocks(part.text)):
            text = block.body.of(part.text)
            runs_on = not number and position in continued
            before = (
                next((each for each in reversed(found) if each.block.kind is not Kind.NOTE), None)
                if runs_on
                else None
            )
            if before:
                before.text += f" {text}"
                before.places.append((position, block.span))
            else:
                found.append(_Paragraph(block, text, part, [(position, block.span)]))
    return found


def _with_notes(paragraphs: Sequence[_Paragraph]) -> list[_Paragraph]:
    """Puts each footnote under every paragraph that refers to it. In a PDF it is at the page's foot."""
    body: list[_Paragraph] = []
    referring: dict[str, list[_Paragraph]] = defaultdict(list)
    notes: dict[str, _Paragraph] = {}
    for each in paragraphs:
        if each.block.kind is Kind.NOTE and (waiting := referring.pop(each.block.marker, None)):
            notes[each.block.marker] = each
            for paragraph in waiting:
                paragraph.notes.append(each)
        else:
            body.append(each)
        for mark in dict.fromkeys(NOTE_MARK.findall(each.text)):
            referring[mark].append(body[-1])
        each.text = each.text if each.block.kind is Kind.CODE else plain(each.text)
    for mark, late in referring.items():  # which refer back to a note that was given before
        for paragraph in late if mark in notes else ():
            paragraph.notes.append(notes[mark])
    return body


def _unnumber(paragraphs: Sequence[_Paragraph]) -> None:
    """Only where the numbers are plainly those of a list: "2.4 GHz" and "A. Smith" begin sentences too."""
    items = [each for each in paragraphs if each.block.kind is Kind.ITEM and each.block.marker != "•"]
    dotted = [each for each in items if "." in each.block.marker.rstrip(".")]
    order = [tuple(map(int, each.block.marker.rstrip(".").split("."))) for each in dotted]
    counted = len(order) > 2 and all(one < two for one, two in pairwise(order))
    for each in items:
        marker = each.block.marker
        if (
            counted
            if "." in marker.rstrip(".")
            else marker.endswith(")") or (marker[0].isdigit() and len(items) > 1)
        ):
            each.text = each.text.removeprefix(marker).lstrip()


def _guess_headings(paragraphs: Sequence[_Paragraph]) -> None:
    """Takes one or two bare lines for headings, if text follows and no colon leads in."""

    def is_bare(position: int) -> bool:
        each = paragraphs[position]
        return each.block.kind in (Kind.TEXT, Kind.HEADING) and bool(_BARE_HEADING.fullmatch(each.text))

    runs = [
        [paragraphs[position] for position in run]
        for run in (list(run) for bare, run in groupby(range(len(paragraphs)), is_bare) if bare)
        if len(run) <= 2 and run[-1] + 1 < len(paragraphs)
        if not (run[0] and paragraphs[run[0] - 1].text.endswith((":", "：")))
    ]
    # One that comes again, such as "Meals", stands under the one before it that does not.
    count = Counter(each.text for run in runs for each in run)
    for run in runs:
        for each in run:
            each.level = 1 if each is not run[-1] else 2 if count[each.text] == 1 else 3
