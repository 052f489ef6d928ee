"""Speed, memory and disk in local mode, at one and at ten times the data, as ratios from one run.

python benchmarks/speed.py DATA WORK [--only text|graph|revision] [--small]

DATA holds 2wiki/, metaqa/ and documents/. WORK must be a new folder; the run needs about 10 GB there.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pyoxigraph

import growth
from flat import FlatSearch, Unit, chunk_units, edge_units, embed
from wherefrom import Trace, Wherefrom

Row = tuple[str, str, str]  # the measure, the result, and the figures behind it

QUESTIONS = 60
LOADS = 5  # at 1×, where one is too short to time well


@dataclass(frozen=True)
class Process:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Asking:
    warm: float
    flat: float
    one_shot: Process
    queries: int
    writes: int
    shipped: dict[str, float]


def timed(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def command(store: Path, *arguments: object) -> Process:
    """Started by a small launcher, because a child's peak memory begins at that of its parent."""
    launcher = (
        "import resource, subprocess, sys, time; started = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)"
    )
    line = [sys.executable, "-c", launcher, sys.executable, "-m", "wherefrom", "--store", store, *arguments]
    return Process(*map(float, subprocess.check_output(list(map(str, line))).split()))


def disk(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def questions_in(*files: Path) -> list[str]:
    lines = [
        line for file in files for line in file.read_text("utf-8").split("\n")[: QUESTIONS // len(files)]
    ]
    return [json.loads(line)["question"] for line in lines]


def asking(store: Path, questions: Sequence[str], flat: FlatSearch) -> Asking:
    """Medians. Each question is timed the first time that it is asked."""
    shots = sorted(
        (command(store, "ask", question) for question in questions[:5]), key=lambda shot: shot.seconds
    )
    with Wherefrom(store) as app:
        trace = next(trace for question in questions if (trace := app.ask(question)).edges)
        warm, queries, writes = [], [], []
        for question in questions[5:]:
            before = app.store.requests, app.store.writes
            warm.append(timed(app.ask, question))
            writes.append(app.store.writes - before[1])
            queries.append(app.store.requests - before[0] - writes[-1])
        shipped = dict(shipped_queries(app, trace))
    searches = [timed(flat.hybrid, question) for question in questions]
    return Asking(median(warm), median(searches), shots[2], max(queries), max(writes), shipped)


def shipped_queries(app: Wherefrom, trace: Trace) -> Iterator[tuple[str, float]]:
    """Run on the store itself: the fixed cost of the process that guards users' queries would hide growth."""
    evidence = trace.edges[0].edge.evidence[0]
    known = {"session": trace.session, "edge": trace.iris.edge(0).value, "document": evidence.document.value}
    for query in app.queries():
        names = [parameter.name for parameter in query.parameters]
        # A loaded file's facts, and the answers that used it, are the whole store: they must grow with it.
        if names and set(names) <= known.keys() and (evidence.quote or "document" not in names):
            text = app.query_text(query.name, **{name: known[name] for name in names})
            with app.store.using():
                times = [timed(lambda text: list(app.store.database.query(text)), text) for _ in range(15)]
            yield query.name, median(times)


def ratio(measure: str, ours: float, theirs: float) -> Row:
    def shown(seconds: float) -> str:
        return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.1f} s"

    return measure, f"{ours / theirs:.2f}×", f"{shown(ours)} / {shown(theirs)}"


def asking_rows(kind: str, size: str, asked: Asking) -> Iterator[Row]:
    yield ratio(f"{kind}: warm ask / flat hybrid search, {size}", asked.warm, asked.flat)
    yield f"{kind}: most store queries for one ask, {size}", str(asked.queries), f"and {asked.writes} writes"
    shot = asked.one_shot
    yield f"{kind}: one-shot ask, {size}", f"{shot.seconds:.2f} s", f"{shot.megabytes:,.0f} MB of memory"


def growth_rows(kind: str, one: Asking, ten: Asking) -> Iterator[Row]:
    yield ratio(f"{kind}: warm ask, 10× / 1×", ten.warm, one.warm)
    yield ratio(f"{kind}: one-shot ask, 10× / 1×", ten.one_shot.seconds, one.one_shot.seconds)
    name = max(one.shipped, key=lambda name: ten.shipped[name] / one.shipped[name])
    yield ratio(f"{kind}: worst shipped query (`{name}`), 10× / 1×", ten.shipped[name], one.shipped[name])


def bulk_load(file: Path, scratch: Path) -> float:
    seconds = timed(lambda: pyoxigraph.Store(scratch).bulk_load(path=file))
    shutil.rmtree(scratch)
    return seconds


def fresh_load(file: Path, store: Path) -> Process:
    shutil.rmtree(store, ignore_errors=True)
    return command(store, "load", file)


def load_without_index(file: Path, scratch: Path) -> float:
    """All else that the command does, compaction included. The index stands in for embedding the labels."""
    script = (
        "import sys, wherefrom.cli, wherefrom.retrieve as module;"
        "module.Retriever.warm = lambda _: None; wherefrom.cli.main()"
    )
    line = [sys.executable, "-c", script, "--store", scratch, "load", file]
    seconds = timed(partial(subprocess.run, line, check=True, capture_output=True))
    shutil.rmtree(scratch)
    return seconds


def text_rows(data: Path, work: Path, small: bool) -> Iterator[Row]:
    corpus, store = data / "2wiki/corpus.jsonl", work / "text"
    questions = questions_in(data / "2wiki/questions.jsonl")
    first = command(store, "ingest", corpus)
    size = disk(store)
    with Wherefrom(store) as app:
        app.export(work / "text.nq")
        units, vectors = chunk_units(app)
    embedding = timed(embed, units)
    yield ratio(
        "ingest / (embedding + bulk load)", first.seconds, embedding + bulk_load(work / "text.nq", work / "b")
    )
    text = sum(
        len(json.loads(line)["text"].encode()) for line in corpus.read_text("utf-8").split("\n") if line
    )
    yield "disk for each MB of text", f"{size / text:.0f} MB", f"{size / 1e6:.0f} MB for {text / 1e6:.1f} MB"

    one = asking(store, questions, FlatSearch(units, vectors))
    yield from asking_rows("text", "1×", one)
    yield trace_size(store, questions)
    if small:
        return
    # The other nine tenths go on top of the first.
    rest = command(store, "ingest", growth.more_text(corpus, work / "more.jsonl"))
    yield ratio("ingest, 10× / 1×", first.seconds + rest.seconds, first.seconds)
    with Wherefrom(store) as app:
        flat = FlatSearch(*chunk_units(app))
    ten = asking(store, questions, flat)
    yield from asking_rows("text", "10×", ten)
    yield from growth_rows("text", one, ten)
    yield (
        "text: peak memory at 10×",
        f"{rest.megabytes:,.0f} MB",
        f"ingest; ask {ten.one_shot.megabytes:,.0f} MB",
    )


def trace_size(store: Path, questions: Sequence[str]) -> Row:
    """By the growth of a compacted copy."""
    copy = shutil.copytree(store, store.with_name("copy"))
    sizes = []
    for batch in ((), questions):
        with Wherefrom(copy) as app:
            for question in batch:
                app.ask(question)
            with app.store.using():
                app.store.database.optimize()
        sizes.append(sum(file.stat().st_size for file in copy.glob("*.sst")))
    shutil.rmtree(copy)
    return (
        "disk for each trace",
        f"{(sizes[1] - sizes[0]) / len(questions) / 1000:.0f} kB",
        f"over {len(questions)}",
    )


def graph_rows(data: Path, work: Path, small: bool) -> Iterator[Row]:
    graph = data / "metaqa/graph.ttl"
    questions = questions_in(*sorted(data.glob("metaqa/questions-*.jsonl")))
    questions = [
        question for group in zip(*np.array_split(questions, 3), strict=True) for question in map(str, group)
    ]
    results = []
    for name in ("1×", "10×"):
        file = graph if name == "1×" else growth.larger_graph(graph, work / "larger.ttl")
        store = work / f"graph-{name[:-1]}"
        runs = [
            (bulk_load(file, work / "b"), load_without_index(file, work / "b"), fresh_load(file, store))
            for _ in range(LOADS if name == "1×" else 1)
        ]
        bulk, bare = (median(run[part] for run in runs) for part in (0, 1))
        load = max((run[2] for run in runs), key=lambda process: process.megabytes)
        yield ratio(f"load / `bulk_load`, {name}", median(run[2].seconds for run in runs), bulk)
        yield ratio(f"load without the index of names / `bulk_load`, {name}", bare, bulk)
        results.append(asking(store, questions, timing_only(edge_units(file))))
        yield from asking_rows("graph", name, results[-1])
        if small:
            return
    yield from growth_rows("graph", *results)
    with Wherefrom(store) as app:
        app.ask(questions[0])
        hub = [timed(app.ask, f"What is listed in the {growth.HUB_LABEL}?") for _ in range(5)]
    yield ratio("graph: a question about the hub / warm ask at 1×", median(hub), results[0].warm)
    memory = f"load; ask {results[1].one_shot.megabytes:,.0f} MB"
    yield "graph: peak memory at 10×", f"{load.megabytes:,.0f} MB", memory


def timing_only(units: list[Unit]) -> FlatSearch:
    """With random vectors: a search takes as long whatever they hold."""
    return FlatSearch(units, np.random.default_rng(0).random((len(units), 384), np.float32))


def revision_rows(data: Path, work: Path, _small: bool) -> Iterator[Row]:
    novel, store = (
        Path(shutil.copyfile(data / "documents/sherlock-holmes.txt", work / "novel.txt")),
        work / "novel",
    )
    first = command(store, "ingest", novel)
    text = novel.read_bytes()
    middle = text.index(b". ", len(text) // 2) + 2
    novel.write_bytes(text[:middle] + b"It had begun to rain again. " + text[middle:])
    yield ratio(
        "revising a paragraph of the novel / its first ingest",
        command(store, "ingest", novel).seconds,
        first.seconds,
    )


def main() -> None:
    parts = {"revision": revision_rows, "text": text_rows, "graph": graph_rows}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--small", action="store_true", help="leave out ten times the data")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True)
    print(f"{os.cpu_count()} cores\n\n| measure | result | figures |\n| --- | --- | --- |")
    for name, rows in parts.items():
        for row in (
            rows(arguments.data, arguments.work, arguments.small) if arguments.only in (None, name) else ()
        ):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
