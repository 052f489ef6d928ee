"""Measures the JSONL parser and grounding on triples that a real model wrote.

python benchmarks/jsonl.py DATA/musique

The folder holds corpus.jsonl (`id`, `title`, `text`) and gpt-3.5-triples.jsonl (`id`, `triples`).
"""

import json
import random
import sys
import time
from collections import Counter
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from wherefrom.extract.llm.grounding import Passage, Ungrounded
from wherefrom.extract.llm.records import OpenRecords, Rejected
from wherefrom.inference.chat.jsonl import RecordParser
from wherefrom.inference.chat.prompts import Prompts
from wherefrom.model.text import Chunk

CUTS = 10
SCHEMA = Prompts().get("agent-kg-extract").schema
JUNK = {
    "prose": "The model talks and talks, and {says} nothing.\n",
    "open brackets": "[",
    "open objects": '{"a":',
    "open strings": '{"a": "b\n',
    "escapes": '{"\\',
    "think tags": '{"a": 1}</think>',
    "digits": "1",
}


def as_record(triple):
    """A triple with too few or too many parts becomes a record that breaks the schema."""
    fields = ("subject", "predicate", "object") if len(triple) == 3 else map(str, range(len(triple)))
    return {"type": "relationship", **dict(zip(fields, triple, strict=True))}


def parse(reply):
    parser = RecordParser(SCHEMA)
    parser.feed(reply)
    parser.close()
    return parser.records


def recovery(replies):
    chance, counts = random.Random(0), Counter()
    for records in filter(None, replies):
        lines = [json.dumps(record, ensure_ascii=False) for record in records]
        as_lines, as_array = "\n".join(lines), "[" + ",".join(lines) + "]"
        ends = [end - 1 for end in accumulate(len(line) + 1 for line in lines)]
        for _ in range(CUTS):
            cut = chance.randrange(len(as_lines))
            whole = [r for r, end in zip(records, ends, strict=True) if end <= cut and not SCHEMA.fault(r)]
            found = parse(as_lines[:cut])
            counts.update({"cuts": 1, "complete records": len(whole), "JSONL": len(found)})
            counts["cuts with any other result than the complete records"] += found != whole
            counts["array, this parser"] += len(parse(as_array[: cut + 1]))
            counts["array, json.loads"] += 0
            with suppress(ValueError):
                counts["array, json.loads"] += len(json.loads(as_array[: cut + 1]))
    print("Recovery at random cuts:", dict(counts))


def grounding(documents, replies):
    counts, reader = Counter(), OpenRecords()
    for document, records in zip(documents, replies, strict=True):
        passage = Passage(Chunk(0, 0, document["text"], document["title"]))
        for record in records:
            try:
                if SCHEMA.fault(record):
                    raise Rejected("the schema")
                reader.read(record, passage)
                counts["grounded"] += 1
            except (Rejected, Ungrounded) as fault:
                counts[f"{type(fault).__name__}: {' '.join(str(fault).split()[:5])}"] += 1
    print(f"Grounded: {counts['grounded'] / counts.total():.1%} of {counts.total()}", dict(counts))


def seconds(work, text):
    def once():
        start = time.process_time()
        work(text)
        return time.process_time() - start

    return min(once() for _ in range(5))


def speed(replies):
    reply = "\n".join(json.dumps(record, ensure_ascii=False) for records in replies for record in records)
    bare = seconds(lambda text: [json.loads(line) for line in text.split("\n")], reply)
    ours = seconds(parse, reply)
    print(f"Parse and validate: {ours * 1000:.0f} ms, {ours / bare:.1f} times json.loads on each line")
    for name, unit in {"records": reply[:100_000], **JUNK}.items():
        small = unit * (100_000 // len(unit))
        times = [seconds(parse, text) for text in (small, small * 10)]
        print(f"  {name}: {times[1] * 1000:.0f} ms a megabyte, {times[1] / times[0]:.1f} times a tenth of it")


def main(folder):
    def rows(name):
        return [json.loads(line) for line in (folder / name).read_bytes().splitlines()]

    corpus, recorded = {row["id"]: row for row in rows("corpus.jsonl")}, rows("gpt-3.5-triples.jsonl")
    replies = [[as_record(triple) for triple in row["triples"]] for row in recorded]
    recovery(replies)
    grounding([corpus[row["id"]] for row in recorded], replies)
    speed(replies)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
