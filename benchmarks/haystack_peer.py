"""The peer: Haystack's extractive pipeline with wherefrom's default models. It writes no trace.

python benchmarks/haystack_peer.py INDEX [CHUNKS] < questions

It runs in an environment of its own, which docs/benchmarks.md describes. With CHUNKS, it writes the index.
Else it prints a JSON line for each line of standard input: the seconds, and the sentence with the best span.
"""

import json
import os
import re
import sys
import time
from pathlib import Path

os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"

from haystack import Document, ExtractedAnswer, Pipeline
from haystack.components.joiners import DocumentJoiner
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever, InMemoryEmbeddingRetriever
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack.document_stores.types import DuplicatePolicy
from haystack_integrations.components.embedders.sentence_transformers import SentenceTransformersTextEmbedder
from haystack_integrations.components.rankers.sentence_transformers import (
    SentenceTransformersSimilarityRanker,
)
from haystack_integrations.components.readers.transformers import TransformersExtractiveReader

RETRIEVED = 10  # by each retriever
READ = 5  # of the ranker's best; Haystack's default of ten takes a third longer
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\s+(?=[^a-z])|\n\s*\n")


def write_index(chunks: Path, index: str) -> None:
    store = InMemoryDocumentStore()
    lines = map(json.loads, chunks.read_text("utf-8").split("\n"))
    documents = [Document(content=text, embedding=vector) for text, vector in lines]
    store.write_documents(documents, DuplicatePolicy.SKIP)
    store.save_to_disk(index)


def pipeline(index: str) -> Pipeline:
    store, line = InMemoryDocumentStore.load_from_disk(index), Pipeline()
    parts = {
        "embedder": SentenceTransformersTextEmbedder(
            model="sentence-transformers/all-MiniLM-L6-v2", progress_bar=False
        ),
        "vectors": InMemoryEmbeddingRetriever(store, top_k=RETRIEVED),
        "words": InMemoryBM25Retriever(store, top_k=RETRIEVED),
        "joiner": DocumentJoiner(),
        "ranker": SentenceTransformersSimilarityRanker(
            model="cross-encoder/ms-marco-MiniLM-L6-v2", top_k=READ
        ),
        "reader": TransformersExtractiveReader(model="deepset/tinyroberta-squad2", top_k=1, no_answer=False),
    }
    for name, part in parts.items():
        line.add_component(name, part)
    line.connect("embedder.embedding", "vectors.query_embedding")
    for source, target in (("vectors", "joiner"), ("words", "joiner"), ("joiner", "ranker")):
        line.connect(f"{source}.documents", f"{target}.documents")
    line.connect("ranker.documents", "reader.documents")
    return line


def sentence_of(answer: ExtractedAnswer) -> str:
    text, span = answer.document.content, answer.document_offset
    cuts = [0, *(gap.end() for gap in _BETWEEN_SENTENCES.finditer(text)), len(text)]
    return text[max(cut for cut in cuts if cut <= span.start) : min(cut for cut in cuts if cut >= span.end)]


def main(index: str, chunks: str = "") -> None:
    if chunks:
        write_index(Path(chunks), index)
        return
    line = pipeline(index)
    for question in map(str.strip, sys.stdin):
        started = time.perf_counter()
        queries = {name: {"query": question} for name in ("words", "ranker", "reader")}
        answers = line.run(queries | {"embedder": {"text": question}})["reader"]["answers"]
        seconds = time.perf_counter() - started
        print(json.dumps({"seconds": seconds, "answer": "".join(map(sentence_of, answers))}), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
