"""Turns proposals into chains that can be scored: their signs, and their wording for the models."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from wherefrom.catalog.edges import Source
from wherefrom.index.arrays import Array
from wherefrom.language.closed_classes import ENGLISH, is_tentative, status_mark
from wherefrom.language.layout import NOTE_MARK, QUOTED
from wherefrom.model.chains import Chain, Wording
from wherefrom.model.text import Span
from wherefrom.retrieve.text.doubts import Doubts
from wherefrom.retrieve.text.outline import Outline, Sentence
from wherefrom.retrieve.text.parsed import ParsedQuestion
from wherefrom.retrieve.text.precedence import Precedence
from wherefrom.retrieve.text.proposals import Proposal
from wherefrom.retrieve.text.routes import Routes
from wherefrom.retrieve.text.signs import Signs
from wherefrom.retrieve.text.units import Draft, Need, heading_path, numbers_of

_LONGEST_HEAD = 200  # characters of a title, and of the headings under it

Made = Sequence[tuple[Chain, Proposal]]


class ChainMaker:
    def __init__(
        self,
        asked: ParsedQuestion,
        found: Routes,
        outline: Outline,
        sources: Mapping[int, Source],
        titles: Mapping[int, str],
        precedence: Precedence,
        is_respelt: bool,
    ) -> None:
        self._asked, self._found, self._sources = asked, found, sources
        self._signs = Signs(asked, found, outline, is_respelt)
        self._titles, self._precedence = titles, precedence
        places = {row: (self._titles[row], own.origin.section or "") for row, own in sources.items()}
        firsts = (row for row, own in sources.items() if own.origin.chunk_index == 1)
        openings = {int(asked.index.document[row]): sources[row].text for row in firsts}
        self._doubts, self._head = Doubts(asked, places, openings), cache(self._head_of)

    def of(self, proposed: Iterable[Proposal]) -> Made:
        """A text that a document repeats under one heading is proposed once."""
        distinct: dict[object, Proposal] = {}
        for each in proposed:
            texts = tuple(sentence.text for sentence in each.draft.sentences)
            key = (
                each.draft.core.text,
                texts,
                self._head(each.draft.core),
                self._asked.index.document[each.row],
            )
            distinct.setdefault(key, each)
        made = [(self._chain(each), each) for each in distinct.values()]
        return [(self._with_later(chain, each, made), each) for chain, each in made]

    def _with_later(self, chain: Chain, proposal: Proposal, made: Made) -> Chain:
        if not (rows := self._precedence.later_than(proposal.row)):
            return chain
        later = tuple(_wordings(made, rows))
        is_restated = bool(chain.wording and self._precedence.is_restated(chain.wording, later))
        return replace(chain, later=later, features={**chain.features, "restated": is_restated})

    def _chain(self, proposal: Proposal) -> Chain:
        draft, row = proposal.draft, proposal.row
        head = self._head(draft.core)
        before = "".join(
            f"{self._head(each.core)} {_laid_out(each.sentences)[0]} " for each in proposal.bridges
        )
        shown = _wording(self._asked, f"{before}{head} ", draft)
        lacks = ~self._asked.terms_in(shown.text)
        subject = self._subject(draft.core)
        if subject.any() and not (proposal.bridges or subject.all()):
            unnamed = (
                self._asked.without(subject),
                f"{self._path(draft.core)}: {shown.text[len(head) + 1 :]}".lstrip(": "),
            )
            shown = replace(shown, unnamed=unnamed)
        wanted, section = self._asked.divisions, self._sources[draft.core.row].origin.section
        numbers = numbers_of(draft.core, section, wanted) if wanted else set()
        signs = self._signs.of(proposal, head, shown.text, subject, numbers)
        doubts = self._doubts.about(proposal, head, shown.text, numbers, signs)
        lacks &= ~(self._signs.thresholds.terms & bool(signs.get("in_band")))
        origin = self._sources[row].origin
        signs |= {"quoted": QUOTED in (origin.section or ""), "tentative": is_tentative(origin.title)}
        if self._precedence.is_a_recital(row, draft.core.text):
            doubts["recital"] = "the closest text says what was so before an amendment"
        if signs["polar_branches"]:
            doubts["polar_branches"] = "it takes a comparison to say yes or no"
        return Chain(
            features=signs | dict.fromkeys(doubts, 1.0),
            wording=shown,
            branch=self._found.branch_of(row) if self._found.is_branched else self._asked.side_of(shown.text),
            complete=not draft.is_cut,
            doubt=next(iter(doubts.values()), None),
            unmatched=tuple(self._asked.spelled(lacks)),
        )

    def _subject(self, sentence: Sentence) -> Array:
        return self._asked.subject_of(sentence.row, sentence.text)

    def _path(self, sentence: Sentence) -> str:
        *upper, parent, own = ["", *heading_path(sentence, self._sources[sentence.row].origin.section)]
        telling = [each for each in upper if self._asked.terms_in(each).any() or status_mark(each)]
        return " › ".join(filter(None, (*telling, parent, own)))[-_LONGEST_HEAD:]

    def _head_of(self, sentence: Sentence) -> str:
        title, path = self._titles[sentence.row][:_LONGEST_HEAD], self._path(sentence)
        subject = self._asked.spelled(self._subject(sentence) & ~self._asked.terms_in(f"{title} {path}"))
        return " › ".join(dict.fromkeys(filter(None, (" ".join(subject), title, path)))) + ":"


def _wordings(made: Made, rows: set[int]) -> Iterator[Wording]:
    """Of the chains in these chunks that could be an answer by themselves."""
    own = (chain for chain, its in made if its.row in rows and not (chain.doubt or its.bridges))
    return (each.wording for each in own if each.wording)


def _laid_out(sentences: Sequence[Sentence]) -> tuple[str, dict[Sentence, Span]]:
    """As running text, which is what the models were trained on."""
    text, spans = "", {}
    for sentence in sentences:
        said = " ".join(NOTE_MARK.sub("", sentence.text).split())
        spans[sentence] = Span(len(text), len(text) + len(said))
        is_open = (
            sentence.is_ended or sentence.introduces or sentence is not (sentence.head or sentence).whole[-1]
        )
        text += said + (" " if is_open else ". ")
    return text.rstrip(), spans


def _wording(asked: ParsedQuestion, before: str, draft: Draft) -> Wording:
    text, spans = _laid_out(draft.sentences)
    listed = (each for each, need in draft.needs.items() if draft.is_list and need == Need.ITEM)
    own = [spans[each] for each in (*draft.core.whole, *listed)]
    core = Span(len(before) + min(own).start, len(before) + max(own).end)
    return Wording(asked.text, before + text, core, asked.language == ENGLISH)
