"""Gives the chains that are kept their edges, and the reason for each."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.edges import Source, edges_at, spelled_labels
from wherefrom.errors import StoreError
from wherefrom.index.text.names import keys_of
from wherefrom.language.bands import amounts_in
from wherefrom.language.layout import BODY, Kind
from wherefrom.model.chains import Chain, Piece, Unit, Wording
from wherefrom.model.edges import Edge
from wherefrom.model.text import Span
from wherefrom.retrieve.text.outline import Sentence
from wherefrom.retrieve.text.parsed import ParsedQuestion
from wherefrom.retrieve.text.proposals import Proposal
from wherefrom.retrieve.text.reasons import Reasons
from wherefrom.retrieve.text.routes import RouteStep
from wherefrom.retrieve.text.titles import has_dated_heading
from wherefrom.retrieve.text.units import Draft, Drafter, Need, clause_of, heading_path
from wherefrom.vocab import WF


class Quoting:
    def __init__(
        self,
        collection: Collection,
        asked: ParsedQuestion,
        sources: Mapping[int, Source],
        dates: Mapping[NamedNode, str],
        reasons: Reasons,
        drafter: Drafter,
        proposed: Mapping[Wording | None, Proposal],
    ) -> None:
        self._collection, self._asked, self._sources = collection, asked, sources
        self._reasons, self._drafter, self.proposed, self._dates = reasons, drafter, proposed, dates
        self._edges: dict[object, list[Edge]] = defaultdict(list)  # by chunk and span

    def __call__(self, chains: Sequence[Chain]) -> list[Chain]:
        proposed = list(map(self._in_context, chains))
        self._fetch(proposed)
        return list(map(self._quoted, chains, proposed))

    def _in_context(self, chain: Chain) -> Proposal:
        assert chain.wording
        proposal, asked = self.proposed[chain.wording], self._asked
        core, lacks = proposal.draft.core, ~asked.terms_in(chain.wording.text)
        heading = heading_path(core, self._sources[core.row].origin.section)[-1]

        def bears(text: str) -> bool:
            return bool(asked.terms_in(text)[lacks].any()) and not proposal.bridges

        return replace(proposal, draft=self._drafter.in_context(proposal.draft, bears, heading))

    def _quoted(self, chain: Chain, proposal: Proposal) -> Chain:
        draft, path = proposal.draft, proposal.path
        bridges, unit = map(self._unit, proposal.bridges, path, path[1:]), self._unit(draft, path[-1])
        own = self._edges[draft.core.row, draft.core.span.start]
        others = (each for each in own if each.triple != unit.edge.triple)
        beside = tuple(each for each in others if each.triple.predicate != WF.mentions)
        near = " ".join(each.text for each, need in draft.needs.items() if need == Need.BESIDE)
        met = self._asked.spelled(self._asked.terms_in(near))
        return replace(
            chain,
            units=(*bridges, unit),
            beside=beside,
            unmatched=tuple(word for word in chain.unmatched if word not in met),
            features={**chain.features, "amount_beside": any(each.unit for each in amounts_in(near))},
        )

    def _unit(self, draft: Draft, step: RouteStep, onward: RouteStep | None = None) -> Unit:
        sentences, core = draft.sentences, draft.core
        top = min(max(each.paragraph.level, BODY + 1) for each in sentences)
        pieces = []
        for before, sentence in zip([None, *sentences], sentences, strict=False):
            need = draft.needs[sentence]
            edge = self._stating(sentence, onward if need == Need.CORE else None)
            item, *others = edge.evidence
            date = "" if has_dated_heading(item) else self._dates.get(item.document, "")
            edge = replace(edge, evidence=(replace(item, clause=clause_of(sentence), date=date), *others))
            reason = need.value or self._reasons.of(sentence, step, onward)
            pieces.append(
                Piece(edge, reason, _opening(before, sentence, top), sentence.paragraph.kind == Kind.CODE)
            )
        # A footnote stands under the heading and the number of the sentence that it belongs to.
        placed = next((each for each in sentences if draft.needs[each] == Need.NOTED), core)
        origin, paragraph = self._sources[placed.row].origin, placed.paragraph
        path = heading_path(placed, origin.section)
        # A heading that the question has a word of may be what makes the text apply.
        shown = [each for each in path[:-1] if self._asked.terms_in(each).any() or not sentences[0].is_ended]
        shown = [each for each in (*shown[-1:], path[-1]) if each and each != origin.title]
        if paragraph.marker not in ("", "•") and paragraph.kind == Kind.ITEM:
            shown += [paragraph.marker] * (paragraph.sentences[0] not in draft.needs)
        return Unit(tuple(pieces), sentences.index(core), " › ".join(shown), draft.omitted, draft.is_cut)

    def _fetch(self, proposed: Sequence[Proposal]) -> None:
        self._edges.clear()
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
