"""Turns proposals into chains: their edges, the reason for each, and their wording for the models."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.edges import Source, edges_at, spelled_labels
from wherefrom.errors import StoreError
from wherefrom.index.arrays import Array
from wherefrom.index.text.names import keys_of
from wherefrom.language.closed_classes import ENGLISH, number_of, status_mark
from wherefrom.language.layout import BODY, NOTE_MARK, Kind
from wherefrom.model.chains import Chain, Piece, Unit, Wording
from wherefrom.model.edges import Edge
from wherefrom.model.text import Span
from wherefrom.retrieve.text.doubts import Doubts
from wherefrom.retrieve.text.outline import Outline, Sentence, ancestors
from wherefrom.retrieve.text.parsed import ParsedQuestion
from wherefrom.retrieve.text.proposals import Proposal
from wherefrom.retrieve.text.reasons import Reasons
from wherefrom.retrieve.text.routes import Routes, RouteStep
from wherefrom.retrieve.text.signs import Signs
from wherefrom.retrieve.text.units import Draft, Need, clause_of, headings
from wherefrom.vocab import WF

_FILE_NAME = re.compile(r"(\S+|.+)\.(?:[a-z]{2,4}|jsonl|markdown)", re.IGNORECASE)
_LONGEST_HEAD = 200  # characters of a title, and of the headings under it


class ChainMaker:
    def __init__(
        self,
        collection: Collection,
        asked: ParsedQuestion,
        found: Routes,
        outline: Outline,
        sources: Mapping[int, Source],
        is_respelt: bool,
    ) -> None:
        self._collection, self._asked, self._found = collection, asked, found
        self._outline, self._sources = outline, sources
        self._reasons = Reasons(asked, found, outline, sources)
        self._signs = Signs(asked, found, outline, is_respelt)
        self._doubts = Doubts(
            asked, {int(asked.index.document[row]): _title(own) for row, own in sources.items()}
        )
        self._edges: dict[object, list[Edge]] = defaultdict(list)  # by chunk and span
        self._head = cache(self._head_of)
        self._bridges: dict[int, tuple[Unit, ...]] = {}

    def of(self, proposed: Iterable[Proposal]) -> tuple[Chain, ...]:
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
        self._fetch(list(distinct.values()))
        return tuple(map(self._chain, distinct.values()))

    def _chain(self, proposal: Proposal) -> Chain:
        draft, row = proposal.draft, proposal.row
        if proposal.bridges and row not in self._bridges:
            links = zip(proposal.bridges, proposal.path, proposal.path[1:], strict=False)
            self._bridges[row] = tuple(self._unit(bridge, step, onward) for bridge, step, onward in links)
        unit, head = self._unit(draft, proposal.path[-1]), self._head(draft.core)
        before = "".join(
            f"{self._head(each.core)} {_laid_out(each.sentences)[0]} " for each in proposal.bridges
        )
        shown = _wording(self._asked, f"{before}{head} ", draft)
        own = self._edges[draft.core.row, draft.core.span.start]
        lacks = ~self._asked.terms_in(shown.text)
        subject = self._subject(draft.core)
        if subject.any() and not (proposal.bridges or subject.all()):
            unnamed = (
                self._asked.without(subject),
                f"{self._path(draft.core)}: {shown.text[len(head) + 1 :]}".lstrip(": "),
            )
            shown = replace(shown, unnamed=unnamed)
        numbers = self._numbers(draft.core)
        doubts = self._doubts.about(draft, head, shown.text, numbers)
        signs = self._signs.of(proposal, head, shown.text, subject, numbers)
        if signs["polar_branches"]:
            doubts["polar_branches"] = "it takes a comparison to say yes or no"
        return Chain(
            units=(*(self._bridges[row] if proposal.bridges else ()), unit),
            features=signs | dict.fromkeys(doubts, 1.0),
            wording=shown,
            beside=tuple(
                each
                for each in own
                if each.triple != unit.edge.triple and each.triple.predicate != WF.mentions
            ),
            branch=self._found.branch_of(row) if self._found.is_branched else self._asked.side_of(shown.text),
            complete=not draft.is_cut,
            doubt=next(iter(doubts.values()), None),
            unmatched=tuple(self._asked.spelled(lacks)),
        )

    def _subject(self, sentence: Sentence) -> Array:
        return self._asked.subject_of(sentence.row, sentence.text)

    def _headings(self, sentence: Sentence) -> list[str]:
        return [*(self._sources[sentence.row].origin.section or "").split(" › "), *headings(sentence)]

    def _numbers(self, sentence: Sentence) -> set[str | None]:
        """Of the sections, clauses and items that it is in, if the question gives any. The "(3)" of § 6 is
        not a section 3."""
        if not self._asked.divisions:
            return set()
        markers = (each.marker for each in (sentence.paragraph, *ancestors(sentence.paragraph)))
        labels = (*self._headings(sentence), *markers)
        outer = {number_of(label) for label in labels if not label.startswith("(")} - {None}
        is_elsewhere = outer and outer.isdisjoint(self._asked.divisions)
        return outer if is_elsewhere else set(map(number_of, labels)) - {None}

    def _path(self, sentence: Sentence) -> str:
        *upper, parent, own = ["", *self._headings(sentence)]
        telling = [each for each in upper if self._asked.terms_in(each).any() or status_mark(each)]
        return " › ".join(filter(None, (*telling, parent, own)))[-_LONGEST_HEAD:]

    def _head_of(self, sentence: Sentence) -> str:
        title, path = _title(self._sources[sentence.row])[:_LONGEST_HEAD], self._path(sentence)
        subject = self._asked.spelled(self._subject(sentence) & ~self._asked.terms_in(f"{title} {path}"))
        return " › ".join(dict.fromkeys(filter(None, (" ".join(subject), title, path)))) + ":"

    def _unit(self, draft: Draft, step: RouteStep, onward: RouteStep | None = None) -> Unit:
        sentences, core = draft.sentences, draft.core
        top = min(max(each.paragraph.level, BODY + 1) for each in sentences)
        pieces = []
        for before, sentence in zip([None, *sentences], sentences, strict=False):
            need = draft.needs[sentence]
            edge = self._stating(sentence, onward if need == Need.CORE else None)
            edge = replace(
                edge, evidence=(replace(edge.evidence[0], clause=clause_of(sentence)), *edge.evidence[1:])
            )
            reason = need.value or self._reasons.of(sentence, step, onward)
            pieces.append(
                Piece(edge, reason, _opening(before, sentence, top), sentence.paragraph.kind == Kind.CODE)
            )
        origin = self._sources[core.row].origin
        path = self._headings(core)
        # A heading that the question has a word of may be what makes the text apply.
        shown = [each for each in path[:-1] if self._asked.terms_in(each).any() or not sentences[0].is_ended]
        shown = [each for each in (*shown[-1:], path[-1]) if each and each != origin.title]
        if core.paragraph.marker not in ("", "•") and core.paragraph.kind == Kind.ITEM:
            shown += [core.paragraph.marker] * (core.paragraph.sentences[0] not in draft.needs)
        return Unit(tuple(pieces), sentences.index(core), " › ".join(shown), draft.omitted, draft.is_cut)

    def _fetch(self, proposed: Sequence[Proposal]) -> None:
        spans: dict[int, list[Span]] = defaultdict(list)
        for draft in (draft for each in proposed for draft in (each.draft, *each.bridges)):
            for sentence in draft.needs:
                spans[sentence.row].append(sentence.span)
        stretches = {self._sources[row]: Span(min(own).start, max(own).end) for row, own in spans.items()}
        linking = {self._sources[bridge.core.row] for each in proposed for bridge in each.bridges}
        rows = {source.chunk: row for row, source in self._sources.items()}
        labels = spelled_labels(self._collection)
        for edge in edges_at(self._collection, stretches, labels, with_mentions=linking):
            for item in edge.evidence:
                assert item.span and item.found_in
                # The same words elsewhere in one document may stand under another heading.
                others = (each for each in edge.evidence if each.version != item.version)
                self._edges[rows[item.found_in], item.span.start].append(
                    replace(edge, evidence=(item, *others))
                )

    def _stating(self, sentence: Sentence, onward: RouteStep | None) -> Edge:
        """The edge of a sentence that best shows what it is wanted for: the link, or else what is asked."""
        edges = self._edges[sentence.row, sentence.span.start]
        stated = next((each for each in edges if each.triple.predicate == WF.statement), None)
        if stated is None:
            raise StoreError("a stored document has lost some of its edges; `wherefrom verify` says more")
        if len(edges) == 1:
            return stated
        others = [
            each for each in edges if each is not stated and each.evidence[0].span == stated.evidence[0].span
        ]
        claims = sorted(others, key=lambda each: (each.triple.predicate == WF.mentions, each.labels))
        return next(self._telling(claims, sentence, onward), stated)

    def _telling(self, claims: list[Edge], sentence: Sentence, onward: RouteStep | None) -> Iterator[Edge]:
        asked = self._asked
        if onward:
            link = int(asked.index.keys[onward.key])
            yield from (each for each in claims if any(key == link for key, _, _ in keys_of(each.labels[2])))
        elif (wanted := asked.terms_in(sentence.text)).any():
            claims = [each for each in claims if each.triple.predicate != WF.mentions]
            yield from (each for each in claims if asked.terms_in(each.labels[1]).any())
            yield from (each for each in claims if asked.terms_in(" ".join(each.labels))[wanted].all())


def _title(source: Source) -> str:
    """A file's name is read as words, since it may be all that says whose document it is."""
    name = _FILE_NAME.fullmatch(source.origin.title)
    return re.sub(r"[-_]+", " ", name[1]) if name else source.origin.title


def _opening(before: Sentence | None, sentence: Sentence, top: int) -> str:
    paragraph = sentence.paragraph
    if before and before.paragraph is paragraph:
        is_next = sentence.head or before.row != sentence.row or before.number + 1 == sentence.number
        return " " if is_next else " … "
    if paragraph.kind == Kind.NOTE:
        return f"\nNote {paragraph.marker}: "
    if paragraph.level <= BODY or paragraph.kind == Kind.CODE:
        return "\n" if before else " "
    if not before and paragraph.marker != "•" and sentence is not paragraph.sentences[0]:
        return " … "
    indent = "\n" + "  " * (paragraph.level - top)
    return indent + "• " if paragraph.marker == "•" else indent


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
