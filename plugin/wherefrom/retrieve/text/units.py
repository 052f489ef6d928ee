"""Gives a sentence what a reader needs to trust it alone: its lead-in, list, footnote and condition."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import pairwise, takewhile

from wherefrom.language.closed_classes import (
    ADOPTING,
    ANAPHORS,
    CARDINALS,
    ORDINALS,
    PROPOSING,
    REFUSING,
    THE_PROPOSAL,
    any_of,
    number_of,
)
from wherefrom.language.layout import BODY, NOTE_MARK, Kind
from wherefrom.language.sentences import TAKES_BACK
from wherefrom.language.words import tokens
from wherefrom.model.chains import length
from wherefrom.model.edges import Limits
from wherefrom.retrieve.text.outline import Outline, Paragraph, Sentence, ancestors, descendants

_SHORT_LIST = 45  # words; an item of a list this short comes with the others, which may be its conditions
_FARTHEST = 2  # sentences after the one that was found, which are shown if they bear on the question
_LONGEST_LABEL = 6  # words, as in "12.1 Late fees."
_LONG_CLAUSE = 30  # words; a numbered paragraph of this length is a clause of its own, and not an item
_ANOTHER = re.compile(rf"(?:An?|Another) (?:\w+ )?{any_of('proposing')}")
_COUNT = re.compile(rf"(?i)\b(?:{'|'.join(CARDINALS[1:])})\b")
_NUMBERING = re.compile(r"[A-Z][a-z]+ [A-Z]?\d[\d.-]*\.")  # "Table 3."
_DEFINITE = re.compile(r"The [a-z]+ (?:is|was|has|had|[a-z]+ed)\b")


class Need(Enum):
    """Why a sentence is in a unit, as its edge's reason gives it."""

    CORE = ""
    PIECE = "Is the other part of a selected sentence, which runs over a page or chunk break."
    LIMIT = "Qualifies the selected sentence before it."
    OUTCOME = "Says what became of the proposal in a selected sentence."
    ITEM = "Is in the list that a selected sentence introduces, or is an item of."
    LEAD_IN = "Introduces the list, table or clause that a selected sentence is in."
    ANTECEDENT = "Shows what a selected sentence refers to."
    BESIDE = "Stands beside a selected sentence, and has a word of the question that that lacks."
    REPLY = "Is the rest of the answer that the document gives to its own question."
    NOTE = "Is a footnote to a selected sentence."
    NOTED = "Is the sentence that a selected footnote belongs to."


@dataclass
class Draft:
    """A unit, before its edges are fetched."""

    core: Sentence
    needs: dict[Sentence, Need] = field(default_factory=dict)
    omitted: str = ""
    is_cut: bool = False
    is_list: bool = False  # it gives a list for its own sake

    @property
    def sentences(self) -> list[Sentence]:
        return sorted(self.needs, key=lambda each: (each.paragraph.kind == Kind.NOTE, each.row, each.number))

    @property
    def words(self) -> int:
        return sum(length(each.text) for each in self.needs)

    def add(self, sentences: Iterable[Sentence], need: Need) -> None:
        for sentence in sentences:
            for piece in sentence.whole:
                self.needs.setdefault(piece, need if piece is sentence else Need.PIECE)


def can_answer(sentence: Sentence) -> bool:
    """A heading, a clause's label, a question and a page number cannot."""
    paragraph = sentence.paragraph
    has_more = paragraph.kind == Kind.ITEM and (paragraph.children or paragraph.sentences[1:])
    is_question = sentence.text.endswith("?") and (paragraph.kind == Kind.TEXT or has_more)
    is_number = not re.search(r"[^\W\d_]", re.sub(r"(?i)^(?:page|p\.) |\d of \d", "", sentence.text))
    is_bare = is_number and paragraph.kind == Kind.TEXT and paragraph.level <= BODY
    return not (paragraph.kind == Kind.HEADING or is_question or is_bare or _is_label(sentence))


def headings(sentence: Sentence) -> list[str]:
    """Those within the text that it stands under, the highest first."""
    return [each.text for each in ancestors(sentence.paragraph) if each.kind == Kind.HEADING][::-1]


def numbers_of(sentence: Sentence, section: str | None, wanted: set[str]) -> set[str | None]:
    """Of the sections, clauses and items that it is in. The "(3)" of § 6 is not a section 3, unless § 6 is
    `wanted` too."""
    markers = (each.marker for each in (sentence.paragraph, *ancestors(sentence.paragraph)))
    labels = (*heading_path(sentence, section), *markers)
    outer = {number_of(label) for label in labels if not label.startswith("(")} - {None}
    return outer if outer and outer.isdisjoint(wanted) else set(map(number_of, labels)) - {None}


def heading_path(sentence: Sentence, section: str | None) -> list[str]:
    """Those of its section, and then those within the text."""
    return [*(section or "").split(" › "), *headings(sentence)]


def clause_of(sentence: Sentence) -> str | None:
    """Its place within its page or section: the last heading, and the numbers of the items that it is in."""
    trail = [sentence.paragraph, *ancestors(sentence.paragraph)][::-1]
    numbers = [each.marker for each in trail if each.kind == Kind.ITEM and each.marker != "•"]
    outer = [number for number, inner in pairwise([*numbers, ""]) if not inner.startswith(number)]
    return " › ".join([*headings(sentence)[-1:], *outer]) or None


class Drafter:
    def __init__(self, outline: Outline, limits: Limits) -> None:
        self._outline, self._limits = outline, limits

    def drafts(self, sentence: Sentence) -> Iterator[Draft]:
        """Its own unit and, if it opens a list that nothing introduces, that of the list."""
        yield (own := self.draft(sentence))
        paragraph = sentence.paragraph
        if own.omitted and not own.is_cut and sentence is paragraph.sentences[0]:
            siblings = _siblings(paragraph)
            if paragraph is siblings[0] and Need.LEAD_IN not in own.needs.values():
                yield self.draft(sentence, as_list=True)

    def draft(self, sentence: Sentence, *, as_list: bool = False) -> Draft:
        draft, paragraph = Draft(sentence), sentence.paragraph
        draft.add([sentence], Need.CORE)
        if paragraph.kind == Kind.NOTE:
            draft.add(self._noted(sentence), Need.NOTED)
        draft.add(_lead_ins(sentence), Need.LEAD_IN)
        draft.add(self._limiting(sentence), Need.LIMIT)
        draft.add(_outcome(sentence), Need.OUTCOME)
        self._add_notes(draft)
        if antecedent := _antecedent(sentence):
            self.add_if_room(draft, [antecedent], Need.ANTECEDENT)
        if items := _announced(sentence):
            draft.is_list = True
            draft.add(paragraph.sentences[-1:], Need.LEAD_IN)
            self._add_list(draft, items, paragraph.is_partial)
        elif paragraph.kind == Kind.ITEM and paragraph.parent and not _is_clause(paragraph):
            siblings = _siblings(paragraph)
            listed = list(descendants(siblings))
            is_short = sum(length(each.text) for each in listed) <= _SHORT_LIST
            if as_list or (is_short and not paragraph.parent.is_partial):
                draft.is_list = as_list
                self._add_list(draft, listed, paragraph.parent.is_partial)
            elif len(siblings) > 1:
                count = f"{'at least ' * paragraph.parent.is_partial}{len(siblings)}"
                draft.omitted = f"one of {count} items"
        draft.add(_enumerated(sentence), Need.ITEM)
        self._add_notes(draft)
        return draft

    def in_context(self, draft: Draft, bears: Callable[[str], bool], heading: str) -> Draft:
        """With what a reader needs of its paragraph, though it should not count towards its score: the
        neighbours that `bears` picks, the terms of a bare verdict, and the rest of the answer under a
        `heading` that is a question."""
        core, wider = draft.core, replace(draft, needs=dict(draft.needs))
        own = core.paragraph.sentences
        if core.paragraph.kind in (Kind.TEXT, Kind.ITEM) and not draft.is_list:
            place = own.index(core)
            for each in own[max(place - 1, 0) : place + 1 + _FARTHEST]:
                if bears(each.text):
                    self.add_if_room(wider, [each], Need.BESIDE)
            for verdict in (each for each in _outcome(core) if each.paragraph is not core.paragraph):
                self.add_if_room(wider, _after(verdict)[:1], Need.OUTCOME)
            if heading.endswith("?") and not place:
                self.add_if_room(wider, own[1 : 1 + _FARTHEST], Need.REPLY)
        return wider

    def add_if_room(self, draft: Draft, sentences: list[Sentence], need: Need) -> bool:
        pieces = [piece for each in sentences for piece in each.whole if piece not in draft.needs]
        fits = draft.words + sum(length(each.text) for each in pieces) <= self._limits.max_words
        if fits := fits and len(draft.needs) + len(pieces) <= self._limits.edge_limit:
            draft.add(sentences, need)
        return fits

    def _add_list(self, draft: Draft, items: list[Paragraph], is_partial: bool) -> None:
        """Whole if there is room; else the opening of each item, as far as those fit."""
        if not self.add_if_room(draft, [each for item in items for each in item.sentences], Need.ITEM):
            openings = (item.sentences[: 1 + _is_label(item.sentences[0])] for item in items)
            shown = sum(1 for _ in takewhile(lambda each: self.add_if_room(draft, each, Need.ITEM), openings))
            draft.omitted = "the items are shortened" if shown == len(items) else "the list goes on"
        if is_partial:
            draft.omitted = "the list goes on"
        draft.is_cut = bool(draft.omitted)

    def _limiting(self, sentence: Sentence) -> list[Sentence]:
        last = sentence.whole[-1]
        following = self._outline.sentences[last.row][last.number :][:1] or _after(sentence)[:1]
        return [each for each in following if TAKES_BACK.match(each.text) and not each.head]

    def _add_notes(self, draft: Draft) -> None:
        for sentence in list(draft.needs):
            for mark in NOTE_MARK.findall(sentence.text):
                notes = [each for each in self._outline.notes if each.marker == mark and each.sentences]
                near = [each for each in notes if 0 <= each.sentences[0].row - sentence.row <= 3]
                for note in near[:1]:
                    draft.add(note.sentences[:1], Need.NOTE)
                    self.add_if_room(draft, note.sentences, Need.NOTE)

    def _noted(self, note: Sentence) -> list[Sentence]:
        mark, rows = f"[^{note.paragraph.marker}]", range(note.row - 3, note.row + 1)
        found = (each for row in rows for each in self._outline.sentences.get(row, ()) if mark in each.text)
        return [each.head or each for each in found][-1:]


def _after(sentence: Sentence) -> list[Sentence]:
    own = sentence.paragraph.sentences
    return own[own.index(sentence) + 1 :]


def _decides(sentence: Sentence) -> bool:
    return bool(ADOPTING.search(sentence.text) or REFUSING.search(sentence.text))


def _outcome(sentence: Sentence) -> list[Sentence]:
    """The last sentence of its paragraph that decides, before any other proposal is put. Failing that, the
    bare verdict with which the next paragraph opens, such as "Response: Not agreed."."""
    if _decides(sentence):
        return []
    if not PROPOSING.search(sentence.text):
        return [each for each in _after(sentence)[:1] if _refuses_it(each, sentence)]
    before_another = takewhile(lambda each: not _ANOTHER.match(each.text), _after(sentence))
    verdicts = (each.sentences[0] for each in _later(sentence.paragraph)[:1])
    bare = [each for each in verdicts if _decides(each) and len(each.text.split()) <= _LONGEST_LABEL]
    return [*filter(_decides, before_another)][-1:] or bare


def _refuses_it(verdict: Sentence, sentence: Sentence) -> bool:
    """Whether "the proposal" that it turns down can only be that sentence."""
    own = sentence.paragraph.sentences
    return bool(REFUSING.search(verdict.text) and THE_PROPOSAL.search(verdict.text)) and not any(
        PROPOSING.search(each.text) for each in own[: own.index(sentence)]
    )


def _later(paragraph: Paragraph) -> list[Paragraph]:
    """Those that follow it under the same parent."""
    family = paragraph.parent.children if paragraph.parent else [paragraph]
    return family[family.index(paragraph) + 1 :]


def _is_label(sentence: Sentence) -> bool:
    """The few words, or the question, with which a clause, an item or a caption opens."""
    paragraph = sentence.paragraph
    if sentence is not paragraph.sentences[0] or not (len(paragraph.sentences) > 1 or paragraph.children):
        return False
    words = sentence.text.split()
    is_titled = len(words) <= _LONGEST_LABEL and all(
        not each[0].islower() or len(each) < 5 for each in words[1:]
    )
    is_titled &= paragraph.kind == Kind.ITEM and not sentence.introduces
    return is_titled or sentence.text.endswith("?") or bool(_NUMBERING.fullmatch(sentence.text))


def _is_clause(item: Paragraph) -> bool:
    is_introduced = item.parent and item.parent.sentences and item.parent.sentences[-1].introduces
    is_long = length(item.text) >= _LONG_CLAUSE or len(item.sentences) > 1 or "." in item.marker.rstrip(".")
    is_long = is_long or _is_label(item.sentences[0])
    return item.marker != "•" and is_long and not is_introduced


def _siblings(item: Paragraph) -> list[Paragraph]:
    """The items of its list."""
    assert item.parent
    family = item.parent.children
    place = family.index(item)
    before = takewhile(lambda each: each.level >= item.level, reversed(family[:place]))
    after = takewhile(lambda each: each.level >= item.level, family[place:])
    return [each for each in (*reversed([*before]), *after) if each.kind == Kind.ITEM]


def _lead_ins(sentence: Sentence) -> Iterator[Sentence]:
    paragraph = sentence.paragraph
    first = paragraph.sentences[0]
    if _is_label(first) or (paragraph.kind == Kind.ROW and sentence is not first):
        yield first
    for parent in takewhile(lambda each: each.kind != Kind.HEADING, ancestors(paragraph)):
        last = parent.sentences[-1]
        is_caption = len(parent.sentences) <= 1 + _is_label(parent.sentences[0]) and not last.is_ended
        is_listed = paragraph.kind == Kind.CODE or (paragraph.kind == Kind.ITEM and not _is_clause(paragraph))
        is_asked = parent.kind == Kind.ITEM and last.text.endswith("?")
        if (
            last.introduces
            or is_asked
            or (can_answer(last) and (is_listed or (is_caption and length(last.text) < _LONG_CLAUSE)))
        ):
            yield last
        if _is_label(parent.sentences[0]):
            yield parent.sentences[0]
        paragraph = parent


def _announced(sentence: Sentence) -> list[Paragraph]:
    """What stands under its paragraph, if it is the sentence that introduces that, or gives its number."""
    paragraph = sentence.paragraph
    items = [each for each in paragraph.children if each.kind == Kind.ITEM]
    if sentence is paragraph.sentences[-1]:
        first = paragraph.children[0] if paragraph.children else None
        is_list = first and (first.kind == Kind.CODE or (first.kind == Kind.ITEM and not _is_clause(first)))
        announces = sentence.introduces or is_list
    else:
        announces = False
    if 1 < len(items) <= len(CARDINALS) and CARDINALS[len(items) - 1] in tokens(sentence.text):
        announces = True
    return list(descendants(paragraph.children)) if announces else []


def _enumerated(sentence: Sentence) -> list[Sentence]:
    """After "There are three conditions.", the sentences that open with "First", "Second" and so on."""
    if not _COUNT.search(sentence.text):
        return []
    later = [each for other in _later(sentence.paragraph)[: len(ORDINALS)] for each in other.sentences]
    following = [*_after(sentence), *later]
    counted = [each for each in following if not set(ORDINALS).isdisjoint(tokens(each.text[:30])[:2])]
    opens = counted and counted[0] is following[0] and ORDINALS[0] in tokens(counted[0].text[:30])
    return counted if opens and len(counted) > 1 else []


def refers_back(sentence: Sentence) -> bool:
    return bool({*tokens(sentence.text[:12])[:1]} & {*ANAPHORS} or _DEFINITE.match(sentence.text))


def _antecedent(sentence: Sentence) -> Sentence | None:
    """The earlier sentence without which this one would seem to be about something else."""
    own = sentence.paragraph.sentences
    if _decides(sentence) and (put := next((each for each in own if sentence in _outcome(each)), None)):
        return put
    earlier = own[: own.index(sentence)] if refers_back(sentence) else []
    return next((each for each in reversed(earlier) if not refers_back(each)), None)
