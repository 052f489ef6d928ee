"""Retrieval over text."""

from collections import Counter
from math import log

from wherefrom.catalog.chunks import chunks_of
from wherefrom.catalog.collection import Collection, State
from wherefrom.catalog.edges import edges_in
from wherefrom.catalog.labels import extracted_labels
from wherefrom.catalog.versions import in_scope
from wherefrom.embedder import Embedder, unpack
from wherefrom.model.edges import Candidate, Question, Retrieval
from wherefrom.retrieve.words import terms
from wherefrom.vocab import WF


class TextRetriever:
    def __init__(self, collection: Collection) -> None:
        self.collection = collection

    def warm(self, state: State) -> None:
        """Brings the index up to date."""

    def __call__(self, question: Question, state: State, embedder: Embedder | None) -> Retrieval:
        versions = [each.iri for each in in_scope(self.collection, question) if each.kind == "text"]
        chunks = sorted(chunks_of(self.collection, versions), key=lambda each: (each.key, each.index))
        asked = set(terms(question.text))
        found = [asked.intersection(terms(each.chunk.with_context)) for each in chunks]
        counts = Counter(term for words in found for term in words)
        weight = {term: log(1 + len(chunks) / (counts[term] + 0.5)) for term in asked}
        total = sum(weight.values()) or 1.0
        scores = [sum(weight[term] for term in sorted(words)) / total for words in found]
        if embedder and chunks:
            vector = embedder.embed_one(question.text)
            for row, each in enumerate(chunks):
                scores[row] += float(unpack(each.vector) @ vector) if each.vector else 0
        best = sorted((row for row in range(len(chunks)) if found[row]), key=lambda row: -scores[row])[:10]
        edges = edges_in(
            self.collection, [chunks[row].iri for row in best], extracted_labels(self.collection)
        )
        shared = [(edge, asked.intersection(terms(edge.quotes[0]))) for edge in edges]
        shared.sort(key=lambda pair: -len(pair[1]))
        candidates: list[Candidate] = []
        for edge, words in shared:
            if edge.triple.predicate != WF.mentions:
                placed = sum(each.place is not None for each in candidates)
                take = edge.triple.predicate == WF.statement and words and placed < 3
                reason = f"Has the question's words: {', '.join(sorted(words)) or 'none'}."
                candidates.append(Candidate(edge, len(words) / len(asked), reason, placed if take else None))
        top = tuple(candidates[: min(question.limits.max_subgraph_size, 50)])
        return Retrieval(top, confidence=top[0].score if top else 0.0)
