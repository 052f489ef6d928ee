"""Finds the chunks worth reading, and proposes a chain for each sentence of theirs that could answer."""

from functools import partial

from wherefrom.catalog.collection import Collection, State
from wherefrom.catalog.versions import Timeline
from wherefrom.errors import StoreError
from wherefrom.index.arrays import best
from wherefrom.index.text.fresh import FreshPassages
from wherefrom.index.text.index import TextIndex
from wherefrom.index.text.indexes import Indexes
from wherefrom.inference.embedder import Embedder
from wherefrom.language.closed_classes import without_courtesies
from wherefrom.model.edges import RANKED_DOCUMENTS, Question, Retrieval
from wherefrom.retrieve.text import route_weights
from wherefrom.retrieve.text.amendments import amending_rows
from wherefrom.retrieve.text.parsed import ParsedQuestion
from wherefrom.retrieve.text.proposals import proposals
from wherefrom.retrieve.text.reading import ChunkGoneError, Reading
from wherefrom.retrieve.text.routes import Routes, RouteSearch
from wherefrom.retrieve.text.sequels import sequels_of
from wherefrom.retrieve.text.spelling import respelt

_BY_ROUTE, _NEAREST = 8, 18  # chunks: the likeliest to be on the route, and the nearest in one step
_AMENDED = 3  # of the likeliest chunks, for which changes are looked for
_FAINTEST = 0.12  # the cosine of unrelated texts is seldom above it


class TextRetriever:
    """Safe to call from several threads."""

    def __init__(self, collection: Collection, timeline: Timeline) -> None:
        self.collection = collection
        self._indexes = Indexes(collection, timeline)

    def warm(self, state: State, fresh: FreshPassages | None) -> None:
        """Brings the index up to date, so that the next question does not have to."""
        self._indexes.current(state, fresh)

    def __call__(self, question: Question, state: State, embedder: Embedder | None) -> Retrieval:
        index = self._indexes.scoped(question, state) if question.scoped else self._indexes.current(state)
        if not len(index.terms):
            return Retrieval()
        text, slips = respelt(without_courtesies(question.text), index, embedder)
        asked = ParsedQuestion(text, index, embedder)
        if not (asked.counts.any() or asked.cosine.max() >= _FAINTEST):
            return Retrieval(why="no document has any of the question's words")

        mode = route_weights.WITH_VECTORS if asked.embedder else route_weights.WORDS_ONLY
        found = RouteSearch(asked, question.limits, route_weights.FITTED[mode]).run()
        rows = _worth_reading(asked, found, question.limits.entity_limit)
        paths = {row: found.path_to(row) for row in rows}
        read = {step.row for path in paths.values() for step in path}
        leaders = _first_of_each_document(index, found)
        try:
            reading = Reading(self.collection, asked, found, question.limits, read, leaders)
        except ChunkGoneError:
            return self._again(question, state, embedder)
        sources = reading.sources
        proposed = proposals(asked, found, paths, reading.outline, sources, reading.drafter)
        chains, quoting = reading.chains(proposed, bool(slips))
        return Retrieval(
            chains=tuple(chains),
            quoted=quoting,
            sequels=partial(sequels_of, reading, quoting),
            ranking=tuple(sources[row].origin.document for row in leaders),
            slips=tuple(slips.items()),
            methods=(asked.embedder.method,) if asked.embedder else (),
        )

    def _again(self, question: Question, state: State, embedder: Embedder | None) -> Retrieval:
        """A chunk has gone since `state` was read, which a store that others share allows."""
        if (now := self.collection.state()) == state:
            raise StoreError("a stored document has lost part of its text; `wherefrom verify` says more")
        return self(question, now, embedder)


def _worth_reading(asked: ParsedQuestion, found: Routes, starts: int) -> list[int]:
    near = asked.nearness
    others = (row for row in best(near, min(_NEAREST, starts)).tolist() if near[row] > 0 and starts > 1)
    routed = list(found.chances)[:_BY_ROUTE]
    return list(dict.fromkeys([*routed, *others, *amending_rows(asked, routed[:_AMENDED])]))


def _first_of_each_document(index: TextIndex, found: Routes) -> list[int]:
    leaders: dict[int, int] = {}
    for row in found.chances:
        leaders.setdefault(int(index.document[row]), row)
    return list(leaders.values())[:RANKED_DOCUMENTS]
