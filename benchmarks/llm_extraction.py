"""Scores `extract-with-ontologies` on Text2KGBench, with the model that WHEREFROM_LLM_URL names.

python benchmarks/llm_extraction.py DATA/text2kgbench/space.ttl [--sentences 50] [--log replies.jsonl]

Beside each NAME.ttl is NAME.jsonl, whose lines have `sent` and `triples` (`sub`, `rel`, `obj`).
"""

import argparse
import json
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from wherefrom.extract.llm import extractors
from wherefrom.extract.llm.matching import Searchable
from wherefrom.inference.chat.errors import ReplyError
from wherefrom.inference.chat.model import Model
from wherefrom.model.text import Chunk, Extraction
from wherefrom.settings import Settings
from wherefrom.vocab import RDF


def folded(*names):
    return tuple(Searchable(name).folded for name in names)


def score(extractor, row, log):
    counts = Counter(sentences=1)
    try:
        found = extractor.extract(Chunk(0, 0, row["sent"]))
    except ReplyError as error:
        found, counts["failed"] = Extraction((), work=error.work), 1
    facts = [(fact.subject, fact.predicate, fact.object) for fact in found.facts]
    triples = [[found.labels.get(term, term.value) for term in fact] for fact in facts if fact[1] != RDF.type]
    predicted = {folded(*triple) for triple in triples}
    gold = {folded(item["sub"], item["rel"], item["obj"]) for item in row["triples"]}
    (sentence,) = folded(row["sent"])
    counts.update(
        calls=len(found.work.calls),
        cut=sum(call.finish_reason == "length" for call in found.work.calls),
        facts=len(facts),
        rejected=found.rejected,
        ungrounded=found.ungrounded,
        predicted=len(predicted),
        gold=len(gold),
        right=len(predicted & gold),
        reachable=sum(subject in sentence and obj in sentence for subject, _, obj in gold),
    )
    if log:
        replies = [call.reply for call in found.work.calls]
        entry = {**row, "replies": replies, "predicted": triples, "dropped": found.work.dropped}
        print(json.dumps(entry, ensure_ascii=False) + "\n", end="", file=log, flush=True)
    return counts


def report(name, counts):
    precision, recall = counts["right"] / max(counts["predicted"], 1), counts["right"] / counts["gold"]
    f1 = 2 * counts["right"] / (counts["predicted"] + counts["gold"])
    print(f"{name}: precision {precision:.2f}, recall {recall:.2f}, F1 {f1:.2f}", dict(counts), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ontologies", type=Path, nargs="+")
    parser.add_argument("--sentences", type=int, default=50, help="for each ontology")
    parser.add_argument("--skip", type=int, default=0, help="start later in the shuffle, to try prompts")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--log", type=argparse.FileType("w", encoding="utf-8"))
    options = parser.parse_args()
    model, overall = Model(Settings.from_environment()), Counter()
    for ontology in options.ontologies:
        (extractor,) = extractors(model, ontology=ontology)
        rows = [json.loads(line) for line in ontology.with_suffix(".jsonl").read_bytes().splitlines()]
        random.Random(0).shuffle(rows)
        sample = rows[options.skip : options.skip + options.sentences]
        with ThreadPoolExecutor(options.jobs) as pool:
            counts = sum(pool.map(partial(score, extractor, log=options.log), sample), Counter())
        report(ontology.stem, counts)
        overall += counts
    report("all", overall)


if __name__ == "__main__":
    main()
