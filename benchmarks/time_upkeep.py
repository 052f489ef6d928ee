"""Times small changes to a large store, and the commands that look after it. Each is a whole process."""

import shutil
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from text_sets import HERE, records
from timing import Bench, Process, Row, command, middle, ratio, shown
from wherefrom import Wherefrom

SMALL_QUESTION = "Who is the treasurer of Tarnbya?"
SMALL = {
    "text": ("ingest", ".txt", "Lena Maro{0} is the treasurer of the Tarnby{0} rowing club."),
    "graph": (
        "load",
        ".ttl",
        '<urn:x:club{0}> <urn:x:treasurer> <urn:x:maro{0}> ; <urn:x:name> "Tarnby{0}" .',
    ),
}


def upkeep_rows(bench: Bench) -> Iterator[Row]:
    yield from _revision(bench)
    for kind, (verb, *_) in SMALL.items():
        files, added, asked = small_files(bench, kind), [], []
        for size, store in bench.stores(kind).items():
            added.append(middle([command(store, verb, file) for file in files]).seconds)
            asked.append(command(store, "ask", SMALL_QUESTION).seconds)
            yield _row(
                f"{kind}: `forget` of three small files, {size}", command(store, "forget", "--yes", *files)
            )
        for measure, times in ((f"`{verb}` of a small file", added), ("the one-shot `ask` after it", asked)):
            yield from (ratio(f"{kind}: {measure}, 10× / 1×", ten, one) for one, ten in pairwise(times))
        yield _row(f"{kind}: `verify`, 1×", command(bench.stores(kind)["1×"], "verify"))


def small_files(bench: Bench, kind: str) -> list[Path]:
    _, suffix, content = SMALL[kind]
    files = [bench.work / f"small-{letter}{suffix}" for letter in "abc"]
    for file in files:
        file.write_text(content.format(file.stem[-1]))
    return files


def revised(novel: Path) -> Path:
    text = novel.read_bytes()
    half = text.index(b". ", len(text) // 2) + 2
    novel.write_bytes(text[:half] + b"It had begun to rain again. " + text[half:])
    return novel


def _revision(bench: Bench) -> Iterator[Row]:
    store = bench.work / "novel"
    shutil.rmtree(store, ignore_errors=True)
    novel = Path(shutil.copyfile(bench.data / "documents/sherlock-holmes.txt", bench.work / "novel.txt"))
    first = command(store, "ingest", novel)
    with Wherefrom(store, ranker="none", reader="none") as app:
        for line in records(HERE / "text/documents.jsonl"):
            app.ask(line["question"])
        count = len(app.sessions())
    again = command(store, "ingest", revised(novel))
    yield ratio("revising a paragraph of the novel / its first `ingest`", again.seconds, first.seconds)
    yield _row(f"`sessions --stale` after that, of {count}", command(store, "sessions", "--stale"))


def _row(measure: str, run: Process) -> Row:
    return measure, shown(run.seconds), f"{run.cpu_seconds:.1f} CPU s, {run.megabytes:,.0f} MB of memory"
