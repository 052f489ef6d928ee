"""Times `ingest` and `load`, as whole processes, and leaves their stores for the other parts."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import pyoxigraph

import growth
from flat import chunk_units, embed
from text_sets import records
from timing import Bench, Process, Row, command, ratio, timed
from wherefrom import Wherefrom
from wherefrom.inference import embedder

_LOADS = {"1×": 3, "10×": 1}  # the median of so many
_EMBEDDED = 7000  # chunks at most; the time for more is scaled from an even sample


def ingest_rows(bench: Bench) -> Iterator[Row]:
    files, model = [bench.data / "2wiki/corpus.jsonl"], embedder.Embedder(embedder.DEFAULT)
    for size, store in bench.stores("text").items():
        if size == "10×":
            more = bench.work / "more.jsonl"
            files.append(growth.more_text(files[0], more, lambda word: len(model.token_ids(word))))
        run = _afresh(store, "ingest", *files)
        used = sum(file.stat().st_size for file in store.rglob("*") if file.is_file())
        text = sum(len(line["text"].encode()) for file in files for line in records(file))
        yield ratio(f"`ingest` / (embedding + bulk load), {size}", run.seconds, _baseline(store))
        yield f"`ingest`: peak memory, {size}", f"{run.megabytes:,.0f} MB", ""
        figures = f"{used / 1e6:,.0f} MB for {text / 1e6:.1f} MB"
        yield f"disk for each MB of text, {size}", f"{used / text:.0f} MB", figures


def load_rows(bench: Bench) -> Iterator[Row]:
    file = bench.data / "metaqa/graph.ttl"
    for size, store in bench.stores("graph").items():
        if size == "10×":
            file = growth.larger_graph(file, bench.work / "larger.ttl")
        runs = [(_bulk_load(file, store), _afresh(store, "load", file)) for _ in range(_LOADS[size])]
        bulk, loads = zip(*runs, strict=True)
        yield ratio(f"`load` / `bulk_load`, {size}", median(load.seconds for load in loads), median(bulk))
        yield f"`load`: peak memory, {size}", f"{max(load.megabytes for load in loads):,.0f} MB", ""


def _afresh(store: Path, *arguments: object) -> Process:
    shutil.rmtree(store, ignore_errors=True)
    return command(store, *arguments)


def _bulk_load(file: Path, beside: Path) -> float:
    scratch = beside.with_name("scratch")
    seconds = timed(lambda: pyoxigraph.Store(scratch).bulk_load(path=file))
    shutil.rmtree(scratch)
    return seconds


def _baseline(store: Path) -> float:
    """The seconds to embed the store's chunks and then to bulk-load its quads."""
    quads = store.with_suffix(".nq")
    with Wherefrom(store) as app:
        app.export(quads)
        units, _ = chunk_units(app)
    sample = units[:: len(units) // _EMBEDDED + 1]
    seconds = timed(embed, sample) * len(units) / len(sample) + _bulk_load(quads, store)
    quads.unlink()
    return seconds
