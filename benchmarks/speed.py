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
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from statistics import mean, median

import numpy as np
import pyoxigraph

import growth
from flat import FlatSearch, Unit, chunk_units, edge_units, embed
from wherefrom import Trace, Wherefrom
from wherefrom.inference import embedder

Row = tuple[str, str, str]  # the measure, the result, and the figures behind it

QUESTIONS = 60
LOADS = {"1×": 5, "10×": 3}  # the median of so many


@dataclass(frozen=True)
class Process:
    seconds: float
    megabytes: float


@dataclass
class Asking:
    asks: list[float] = field(default_factory=list)
    shots: list[Process] = field(default_factory=list)
    flat: float = 0
    queries: int = 0
    writes: int = 0
    shipped: dict[str, float] = field(default_factory=dict)

    @property
    def warm(self) -> float:
        return median(self.asks)

    @property
    def one_shot(self) -> Process:
        return sorted(self.shots, key=lambda shot: shot.seconds)[len(self.shots) // 2]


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


def asking(sizes: dict[Path, FlatSearch], questions: Sequence[str]) -> list[Asking]:
    """For each store. They take turns at every question, so that a change in the machine's speed meets all
    alike. Each question is timed the first time that it is asked."""
    found = {store: Asking() for store in sizes}
    for question, store in product(questions[:5], sizes):
        found[store].shots.append(command(store, "ask", question))
    with ExitStack() as stack:
        apps = {store: stack.enter_context(Wherefrom(store)) for store in sizes}
        traces = {
            store: next(trace for question in questions if (trace := app.ask(question)).edges)
            for store, app in apps.items()
        }
        for question, (store, app) in product(questions[5:], apps.items()):
            before, asked = (app.store.requests, app.store.writes), found[store]
            asked.asks.append(timed(app.ask, question))
            writes = app.store.writes - before[1]
            asked.queries = max(asked.queries, app.store.requests - before[0] - writes)
            asked.writes = max(asked.writes, writes)
        for store, app in apps.items():
            found[store].shipped = dict(shipped_queries(app, traces[store]))
    for store, flat in sizes.items():
        found[store].flat = median(timed(flat.hybrid, question) for question in questions)
    return list(found.values())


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


def asking_rows(kind: str, sizes: Sequence[Asking]) -> Iterator[Row]:
    for size, asked in zip(("1×", "10×"), sizes, strict=False):
        shot, writes = asked.one_shot, f"and {asked.writes} writes"
        yield ratio(f"{kind}: warm ask / flat hybrid search, {size}", asked.warm, asked.flat)
        yield f"{kind}: most store queries for one ask, {size}", str(asked.queries), writes
        yield f"{kind}: one-shot ask, {size}", f"{shot.seconds:.2f} s", f"{shot.megabytes:,.0f} MB of memory"
    for one, ten in pairwise(sizes):
        yield ratio(f"{kind}: warm ask, 10× / 1×", ten.warm, one.warm)
        yield ratio(f"{kind}: one-shot ask, 10× / 1×", ten.one_shot.seconds, one.one_shot.seconds)
        name = max(one.shipped, key=lambda name: ten.shipped[name] / one.shipped[name])
        yield ratio(f"{kind}: worst shipped query (`{name}`), 10× / 1×", ten.shipped[name], one.shipped[name])


def bulk_load(file: Path, scratch: Path) -> float:
    seconds = timed(lambda: pyoxigraph.Store(scratch).bulk_load(path=file))
    shutil.rmtree(scratch)
    return seconds


def afresh(store: Path, *arguments: object) -> Process:
    shutil.rmtree(store, ignore_errors=True)
    return command(store, *arguments)


def load_without_index(file: Path, scratch: Path) -> float:
    """All else that the command does, compaction included. The index stands in for embedding the labels."""
    script = (
        "import wherefrom.cli, wherefrom.retrieve as module;"
        "module.Retriever.warm = module.FreshGraphs.note = lambda *_, **__: None; wherefrom.cli.main()"
    )
    line = [sys.executable, "-c", script, "--store", scratch, "load", file]
    seconds = timed(partial(subprocess.run, line, check=True, capture_output=True))
    shutil.rmtree(scratch)
    return seconds


def ingest_baseline(store: Path, scratch: Path) -> float:
    """The seconds to embed the store's chunks and then to bulk-load its quads."""
    quads = scratch.with_suffix(".nq")
    with Wherefrom(store) as app:
        app.export(quads)
        units, _ = chunk_units(app)
    seconds = timed(embed, units) + bulk_load(quads, scratch)
    quads.unlink()
    return seconds


def text_rows(data: Path, work: Path, small: bool) -> Iterator[Row]:
    corpus, stores = data / "2wiki/corpus.jsonl", [work / "text-1"]
    questions = questions_in(data / "2wiki/questions.jsonl")
    runs = [(afresh(stores[0], "ingest", corpus).seconds, ingest_baseline(stores[0], work / "b"))]
    if not small:
        model = embedder.Embedder(embedder.DEFAULT)
        more = growth.more_text(corpus, work / "more.jsonl", lambda word: len(model.token_ids(word)))
        stores.append(work / "text-10")
        ten = afresh(stores[1], "ingest", corpus, more)
        # Again, so that 1× is timed on either side of 10×.
        runs.append((afresh(stores[0], "ingest", corpus).seconds, ingest_baseline(stores[0], work / "b")))
    one, baseline = map(mean, zip(*runs, strict=True))
    yield ratio("ingest / (embedding + bulk load), 1×", one, baseline)
    if not small:
        baseline = ingest_baseline(stores[1], work / "b")
        yield ratio("ingest / (embedding + bulk load), 10×", ten.seconds, baseline)
        yield ratio("ingest, 10× / 1×", ten.seconds, one)
        yield "ingest: peak memory at 10×", f"{ten.megabytes:,.0f} MB", ""
    lines = filter(None, corpus.read_text("utf-8").split("\n"))
    size, text = disk(stores[0]), sum(len(json.loads(line)["text"].encode()) for line in lines)
    yield "disk for each MB of text", f"{size / text:.0f} MB", f"{size / 1e6:.0f} MB for {text / 1e6:.1f} MB"
    yield from asking_rows("text", asking({store: flat_text(store) for store in stores}, questions))
    yield trace_size(stores[0], questions)


def flat_text(store: Path) -> FlatSearch:
    with Wherefrom(store) as app:
        return FlatSearch(*chunk_units(app))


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
    files = {"1×": graph} | ({} if small else {"10×": growth.larger_graph(graph, work / "larger.ttl")})
    stores = {size: work / f"graph-{size[:-1]}" for size in files}
    for size, file in files.items():
        yield from load_rows(size, file, stores[size], work / "b")
    results = asking({stores[size]: timing_only(edge_units(file)) for size, file in files.items()}, questions)
    yield from asking_rows("graph", results)
    if not small:
        with Wherefrom(stores["10×"]) as app:
            app.ask(questions[0])
            hub = [timed(app.ask, f"What is listed in the {growth.HUB_LABEL}?") for _ in range(5)]
        yield ratio("graph: a question about the hub / warm ask at 1×", median(hub), results[0].warm)


def load_rows(size: str, file: Path, store: Path, scratch: Path) -> Iterator[Row]:
    runs = [
        (bulk_load(file, scratch), load_without_index(file, scratch), afresh(store, "load", file))
        for _ in range(LOADS[size])
    ]
    bulk, bare, loads = zip(*runs, strict=True)
    yield ratio(f"load / `bulk_load`, {size}", median(load.seconds for load in loads), median(bulk))
    yield ratio(f"load without the index of names / `bulk_load`, {size}", median(bare), median(bulk))
    yield f"load: peak memory at {size}", f"{max(load.megabytes for load in loads):,.0f} MB", ""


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
