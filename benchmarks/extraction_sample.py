"""Prints a seeded sample of the local extractor's definitions and relationships, each with its quote.

Usage: python benchmarks/extraction_sample.py DATA [--seed N] [--size N]

DATA holds documents/ and 2wiki/corpus.jsonl. Half of the sample comes from each.
"""

import argparse
import random
import time
from collections.abc import Iterable
from pathlib import Path

from pyoxigraph import Literal

from wherefrom.extract.chunks import chunks
from wherefrom.extract.local import LocalExtractor
from wherefrom.model.text import Document
from wherefrom.read import read
from wherefrom.vocab import WF


def edges(name: str, paths: Iterable[Path]) -> list[str]:
    documents = []
    for each in (each for path in paths for each in read(path)):
        if isinstance(each, Document):
            documents.append(each)
        else:
            print(f"left out: {each}")
    started = time.process_time()
    extracted = [(chunk, LocalExtractor().extract(chunk)) for each in documents for chunk in chunks(each)]
    seconds = time.process_time() - started
    found, statements = [], 0
    for chunk, extraction in extracted:
        for fact in extraction.facts:
            statements += fact.predicate == WF.statement
            if fact.predicate not in (WF.statement, WF.mentions):
                labels = extraction.labels
                value = f'"{fact.object.value}"' if isinstance(fact.object, Literal) else labels[fact.object]
                edge = f"{labels[fact.subject]} | {labels.get(fact.predicate, 'definition')} | {value}"
                found.append(f"{edge}\n    {fact.span.of(chunk.text)}")
    print(
        f"{name}: {statements} sentences, {len(found)} definitions and relationships "
        f"({100 * len(found) / statements:.1f} per 100 sentences), {seconds:.1f} s of CPU"
    )
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=int, default=200)
    options = parser.parse_args()
    sources = {
        "documents": sorted((options.data / "documents").iterdir()),
        "2wiki": [options.data / "2wiki" / "corpus.jsonl"],
    }
    for name, paths in sources.items():
        found = edges(name, paths)
        sample = random.Random(options.seed).sample(found, min(options.size // 2, len(found)))
        for number, edge in enumerate(sample, 1):
            print(f"{number}. {edge}")


if __name__ == "__main__":
    main()
