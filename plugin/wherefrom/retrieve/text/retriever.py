"""Finds chains of chunks, scores their sentences, and fetches those sentences' edges."""

import numpy as np

from wherefrom.catalog.collection import Collection, State
from wherefrom.catalog.edges import Source, edges_at, sources_of, spelled_labels
from wherefrom.errors import StoreError
from wherefrom.inference.embedder import Embedder
from wherefrom.model.edges import RANKED_DOCUMENTS, Question, Retrieval
from wherefrom.retrieve.text import weights
from wherefrom.retrieve.text.asked import Asked
from wherefrom.retrieve.text.candidates import Candidates, offered, stretches
from wherefrom.retrieve.text.chains import Found, Search
from wherefrom.retrieve.text.fresh import FreshPassages
from wherefrom.retrieve.text.index import Index
from wherefrom.retrieve.text.indexes import Indexes
from wherefrom.retrieve.text.meaning import reconsidered, understands
from wherefrom.retrieve.text.reading import Reading, runs_into
from wherefrom.retrieve.text.reasons import Reasons
from wherefrom.retrieve.text.sentences import sentences_of
from wherefrom.retrieve.text.support import has_anything_in_common, refusal_of

_CHUNKS = 8  # after these, a chunk is read only if its document is new


class TextRetriever:
    """Safe to call from several threads."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self._indexes = Indexes(collection)

    def warm(self, state: State, fresh: FreshPassages | None) -> None:
        """Brings the index up to date, so that the next question does not have to."""
        self._indexes.current(state, fresh)

    def __call__(self, question: Question, state: State, embedder: Embedder | None) -> Retrieval:
        index = self._indexes.scoped(question, state) if question.scoped else self._indexes.current(state)
        if not (embedder and index.passages.vector.size and understands(embedder, question.text)):
            embedder = None
        asked = Asked(question.text, index, embedder.embed_one(question.text) if embedder else None)
        if not has_anything_in_common(asked):
            return Retrieval()

        fitted = weights.FITTED[weights.WITH_VECTORS if embedder else weights.WORDS_ONLY]
        found = Search(asked, question.limits, fitted).run()
        rows = worth_reading(index, found)
        sources = self._sources(index, [*rows, *(other for row in rows for other in runs_into(index, row))])
        if not sources.keys() >= set(rows):
            return self._again(question, state, embedder)

        scored = sentences_of(asked, found, {row: sources[row] for row in rows})
        chances = weights.softmax(weights.score(scored.features, fitted.sentence))
        cosines = np.zeros(len(chances))
        if embedder:
            chances, cosines = reconsidered(chances, scored, found, embedder, asked)
        refusal = refusal_of(asked, found.chains[0], float(cosines.max()))
        reading = Reading(asked, found, scored, sources, question.limits)
        picks = [] if refusal else reading.picks(chances)

        sentences = offered(found, scored, chances, picks)
        linking = {pick.sentence.text for pick in picks if pick.leads_to}
        bridges = {sources[each.row] for each in sentences if each.text in linking}  # in any document
        labels = spelled_labels(self.collection)
        edges = edges_at(self.collection, stretches(sentences, sources), labels, with_mentions=bridges)
        reasons = Reasons(asked, found, scored, cosines, sources, refusal)
        candidates = Candidates(asked, found, sources, edges, reasons)
        limit = question.limits.max_subgraph_size
        return Retrieval(candidates.of(sentences, picks, limit))

    def _sources(self, index: Index, rows: list[int]) -> dict[int, Source]:
        chunks = {row: index.chunk(row) for row in rows}
        found = sources_of(self.collection, chunks.values())
        return {row: found[chunk] for row, chunk in chunks.items() if chunk in found}

    def _again(self, question: Question, state: State, embedder: Embedder | None) -> Retrieval:
        """A chunk has gone since `state` was read, which a store that others share allows."""
        if (now := self.collection.state()) == state:
            raise StoreError("a stored document has lost part of its text; `wherefrom verify` says more")
        return self(question, now, embedder)


def worth_reading(index: Index, found: Found) -> list[int]:
    rows: list[int] = []
    documents: set[np.int32] = set()
    for row in found.chances:
        if len(rows) < _CHUNKS or (
            index.document[row] not in documents and len(documents) < RANKED_DOCUMENTS
        ):
            rows.append(row)
            documents.add(index.document[row])
    return rows
