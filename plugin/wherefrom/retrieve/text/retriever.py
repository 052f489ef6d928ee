"""Retrieval over text: find chains of chunks, score their sentences, and fetch those sentences' edges."""

import numpy as np

from wherefrom.catalog.collection import Collection, State
from wherefrom.catalog.edges import Source, edges_at, sources_of, spelled_labels
from wherefrom.embedder import DEFAULT, Embedder, Vectors
from wherefrom.model.edges import Question, Retrieval
from wherefrom.retrieve.text import weights
from wherefrom.retrieve.text.asked import Asked
from wherefrom.retrieve.text.candidates import Candidates, offered, stretches
from wherefrom.retrieve.text.chains import Found, Search
from wherefrom.retrieve.text.index import Index
from wherefrom.retrieve.text.indexes import Indexes
from wherefrom.retrieve.text.reading import Reading, runs_into
from wherefrom.retrieve.text.reasons import Reasons
from wherefrom.retrieve.text.sentences import sentences_of
from wherefrom.retrieve.text.support import support
from wherefrom.retrieve.words import is_foreign

_DOCUMENTS = 10  # as many as `ranking` lists
_CHUNKS = 8  # after these, a chunk is read only if its document is new


class TextRetriever:
    """Safe to call from several threads."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self._indexes = Indexes(collection)

    def warm(self, state: State) -> None:
        """Brings the index up to date, so that the next question does not have to."""
        self._indexes.current(state)

    def __call__(self, question: Question, state: State, embedder: Embedder | None) -> Retrieval:
        index = self._indexes.scoped(question, state) if question.scoped else self._indexes.current(state)
        if not len(index):
            return Retrieval()
        asked = Asked(question.text, index, _meaning(question.text, index, embedder))
        fitted = weights.WORDS_ONLY if asked.vector is None else weights.WITH_VECTORS
        found = Search(asked, question.limits, fitted).run()
        rows = _worth_reading(index, found)
        sources = self._sources(index, [*rows, *(other for row in rows for other in runs_into(index, row))])
        if not (read := {row: sources[row] for row in rows if row in sources}):
            return Retrieval()

        scored = sentences_of(asked, found, read)
        chances = weights.chances(weights.score(scored.features, fitted.sentence))
        verdict = support(asked, found.chains[0])
        refusal = verdict.refusal
        picks = [] if refusal else Reading(asked, found, scored, sources, question.limits).picks(chances)

        sentences = offered(found, scored, chances, picks)
        edges = edges_at(self.collection, stretches(sentences, sources), spelled_labels(self.collection))
        reasons = Reasons(asked, found, scored, sources, edges, refusal)
        candidates = Candidates(asked, found, sources, edges, reasons)
        return Retrieval(
            candidates.of(sentences, picks, question.limits.max_subgraph_size), confidence=verdict.share
        )

    def _sources(self, index: Index, rows: list[int]) -> dict[int, Source]:
        chunks = {row: index.chunk(row) for row in rows}
        found = sources_of(self.collection, chunks.values())
        return {row: found[chunk] for row, chunk in chunks.items() if chunk in found}


def _meaning(text: str, index: Index, embedder: Embedder | None) -> Vectors | None:
    """To the default embedder, all text in one foreign language is much alike, which would bury the words."""
    if (
        embedder is None
        or not index.passages.vector.shape[1]
        or (embedder.name == DEFAULT and is_foreign(text))
    ):
        return None
    return embedder.embed_one(text)


def _worth_reading(index: Index, found: Found) -> list[int]:
    rows: list[int] = []
    documents: set[np.int32] = set()
    for row in found.chances:
        if len(rows) < _CHUNKS or (index.document[row] not in documents and len(documents) < _DOCUMENTS):
            rows.append(row)
            documents.add(index.document[row])
    return rows
