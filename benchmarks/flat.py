"""The baselines: BM25 and flat hybrid search in memory, with no provenance."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import bm25s
import numpy as np
import pyoxigraph
import Stemmer

from wherefrom import Wherefrom
from wherefrom.catalog.chunks import chunks_of
from wherefrom.catalog.labels import local_name
from wherefrom.inference import embedder
from wherefrom.vocab import RDFS


@dataclass(frozen=True)
class Unit:
    """What flat search ranks: a chunk, or an edge written as words."""

    text: str
    document: str = ""
    ends: tuple[str, ...] = ()


def chunk_units(app: Wherefrom) -> tuple[list[Unit], embedder.Vectors]:
    """The store's own chunks and vectors, so that the baselines differ from wherefrom in method alone."""
    documents = {version.iri: version.document.value for version in app.documents()}
    chunks = chunks_of(app.collection(), documents)
    units = [Unit(each.chunk.with_context, documents[each.version]) for each in chunks]
    return units, np.array([embedder.unpack(each.vector or "") for each in chunks])


def edge_units(graph: Path) -> list[Unit]:
    triples = [quad.triple for quad in pyoxigraph.parse(path=graph)]
    labels = {triple.subject: triple.object.value for triple in triples if triple.predicate == RDFS.label}

    def label(term: object) -> str:
        named = isinstance(term, pyoxigraph.NamedNode)
        return labels.get(term) or (local_name(term) if named else term.value)

    edges = (tuple(map(label, triple)) for triple in triples if triple.predicate != RDFS.label)
    return [Unit(" ".join(edge), ends=(edge[0], edge[2])) for edge in dict.fromkeys(edges)]


def embed(units: Sequence[Unit]) -> embedder.Vectors:
    """On every core."""
    model = embedder.Embedder(embedder.DEFAULT)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return np.array(list(pool.map(model.embed_one, (unit.text for unit in units))), dtype=np.float32)


def embedded(units: Sequence[Unit], kept: Path) -> embedder.Vectors:
    """Their vectors, kept in a file for the next run."""
    if not kept.exists():
        np.save(kept, embed(units))
    return np.load(kept)


class FlatSearch:
    def __init__(self, units: Sequence[Unit], vectors: embedder.Vectors) -> None:
        self._stemmer = Stemmer.Stemmer("english")
        self._embedder = embedder.Embedder(embedder.DEFAULT)
        self._units, self._vectors = units, vectors
        self._bm25 = bm25s.BM25()
        self._bm25.index(self._tokens([unit.text for unit in units]), show_progress=False)

    def bm25(self, question: str) -> list[Unit]:
        return self._best(self._word_scores(question))

    def hybrid(self, question: str) -> list[Unit]:
        """BM25, scaled so that the best is 1, plus cosine."""
        words = self._word_scores(question)
        return self._best(
            words / (words.max() or 1) + np.vecdot(self._vectors, self._embedder.embed_one(question))
        )

    def _word_scores(self, question: str) -> embedder.Vectors:
        (tokens,) = self._tokens([question])
        return self._bm25.get_scores(tokens) if tokens else np.zeros(len(self._vectors), np.float32)

    def _tokens(self, texts: list[str]) -> list[list[str]]:
        return bm25s.tokenize(
            texts, stopwords="en", stemmer=self._stemmer, return_ids=False, show_progress=False
        )

    def _best(self, scores: embedder.Vectors, count: int = 25) -> list[Unit]:
        top = np.argpartition(-scores, count)[:count]
        return [self._units[row] for row in top[np.lexsort((top, -scores[top]))]]
