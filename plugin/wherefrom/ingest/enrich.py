"""Adds a model's extractions to stored chunks. Each is stored at once, so a rerun pays only for the rest."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from itertools import islice
from threading import Thread
from typing import Protocol

from pyoxigraph import NamedNode, Quad

from wherefrom.catalog.chunks import StoredChunk, chunks_of
from wherefrom.catalog.collection import Collection
from wherefrom.extract.chunks import chunks
from wherefrom.inference.chat.errors import STALLED, ServerError
from wherefrom.ingest import failures, provenance
from wherefrom.ingest.commit import latest
from wherefrom.ingest.contents import extraction_digest
from wherefrom.ingest.documents import rehearse
from wherefrom.ingest.reading import FileSet
from wherefrom.ingest.sealing import addition
from wherefrom.model.calls import ModelCall, ModelError, total
from wherefrom.model.report import ChunkFailure, Estimate, Failure, Progress, Report
from wherefrom.model.text import Chunk, Extraction, Extractor
from wherefrom.store import format
from wherefrom.trace.entries import EXTRACTION
from wherefrom.trace.seal import Heads

log = logging.getLogger(__name__)


class PaidExtractor(Extractor, Protocol):
    def estimate(self, chunk: Chunk) -> int:
        """The tokens of its prompt."""


@dataclass
class _Job:
    """One subgraph to make. A chunk that a document repeats is extracted once."""

    subgraph: NamedNode
    extractor: Extractor
    title: str
    chunks: list[StoredChunk] = field(default_factory=list)

    @property
    def source(self) -> str:
        return f"{self.title}, chunk {self.chunks[0].index}, {self.extractor.name}"


def enrich(
    collection: Collection, extractors: Sequence[Extractor], report: Report, *, jobs: int, progress: Progress
) -> None:
    documents = [NamedNode(iri) for iri in report.current]
    waiting = {job.subgraph: job for job in _jobs(collection, documents, extractors)}
    expected = len(waiting)
    calls: list[ModelCall] = []
    unusable: list[ServerError] = []
    stalled = 0
    progress("chunks", 0, expected)
    try:
        for job, outcome in _in_parallel(list(waiting.values()), jobs, stop=lambda: bool(unusable)):
            del waiting[job.subgraph]
            try:
                extraction = outcome.result()
            except ModelError as error:
                calls += error.work.calls
                if isinstance(error, ServerError):
                    unusable.append(error)
                report.failures.append(ChunkFailure(job.source, str(error)))
                _fail(collection, job, str(error))
            else:
                calls += extraction.work.calls
                report.edges += len(extraction.facts)
                report.rejected += extraction.rejected
                report.ungrounded += extraction.ungrounded
                stalled += any(note.startswith(STALLED) for note in extraction.work.dropped)
                _store(collection, job, extraction)
            progress("chunks", expected - len(waiting), expected)
        if waiting:
            cause = f"not tried, because the server failed: {unusable[0]}"
            report.failures.append(ChunkFailure(f"{len(waiting)} more chunk(s)", cause, len(waiting)))
            for job in waiting.values():
                _fail(collection, job, cause)
    finally:
        if expected:
            collection.store.flush()
    if stalled:
        log.warning("the model read only part of %d chunk(s); `wherefrom status` lists them", stalled)
    report.calls = len(calls)
    report.in_token = total(call.in_token for call in calls)
    report.out_token = total(call.out_token for call in calls)


def estimate(collection: Collection, extractors: Sequence[PaidExtractor], files: FileSet) -> Estimate:
    """Writes nothing and calls no model."""
    stored = collection.store.exists() and format.format_of(collection.store) is not None
    found = Estimate()
    costs: dict[NamedNode, int] = {}

    def add(key: str, chunk: Chunk) -> None:
        found.chunks += 1
        costs.update(
            {provenance.subgraph_iri(key, each.fingerprint): each.estimate(chunk) for each in extractors}
        )

    read = set()
    for document in rehearse(collection if stored else None, files, found):
        read.add(document.iri)
        for chunk in chunks(document):
            add(provenance.chunk_key(collection.graphs, NamedNode(document.iri), chunk), chunk)
    unread = latest(collection, [NamedNode(iri) for iri in found.unchanged if iri not in read])
    found.documents = len(read) + len(unread)
    for kept in chunks_of(collection, [version.iri for version in unread.values()]):
        add(kept.key, kept.chunk)
    for row in collection.select_each("ingest/extracted.rq", list(costs) if stored else []):
        costs.pop(row["subgraph"], None)
    found.calls, found.in_token = len(costs), sum(costs.values())
    found.most_out_token = len(costs) * collection.store.settings.llm_max_tokens
    return found


def _jobs(
    collection: Collection, documents: Sequence[NamedNode], extractors: Sequence[Extractor]
) -> list[_Job]:
    """What is still to be extracted. A subgraph that an older version had is linked again, not paid for."""
    titles = {version.iri: version.title for version in latest(collection, documents).values()}
    order = {version: place for place, version in enumerate(titles)}
    jobs: dict[NamedNode, _Job] = {}
    for stored in sorted(chunks_of(collection, titles), key=lambda stored: order[stored.version]):
        for extractor in extractors:
            subgraph = provenance.subgraph_iri(stored.key, extractor.fingerprint)
            jobs.setdefault(subgraph, _Job(subgraph, extractor, titles[stored.version])).chunks.append(stored)
    linked = defaultdict(set)
    for row in collection.select_each("ingest/extracted.rq", jobs):
        linked[row["subgraph"]].add(row["chunk"])
    for subgraph, done in linked.items():
        if any(stored.iri not in done for stored in jobs[subgraph].chunks):
            _link(collection, jobs[subgraph], [])
    return [job for job in jobs.values() if job.subgraph not in linked]


def _in_parallel(
    jobs: Sequence[_Job], width: int, stop: Callable[[], bool]
) -> Iterator[tuple[_Job, Future[Extraction]]]:
    """In daemon threads rather than a pool, so that Ctrl-C does not wait for a slow model."""
    remaining = iter(jobs)
    running: dict[Future[Extraction], _Job] = {}
    while True:
        for job in islice(remaining, 0 if stop() else width - len(running)):
            outcome: Future[Extraction] = Future()
            running[outcome] = job
            Thread(target=_run, args=(job, outcome), daemon=True).start()
        if not running:
            return
        for outcome in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(outcome), outcome


def _run(job: _Job, outcome: Future[Extraction]) -> None:
    try:
        outcome.set_result(job.extractor.extract(job.chunks[0].chunk))
    except BaseException as error:  # a Rust library's panic too, or the result would be awaited for ever
        outcome.set_exception(error)


def _store(collection: Collection, job: _Job, extraction: Extraction) -> None:
    graphs, extractor = collection.graphs, job.extractor
    quads = provenance.activity_quads(
        graphs, job.subgraph, job.chunks[0].iri, extractor.name, extractor.fingerprint
    )
    evidence = provenance.evidence_of(job.subgraph, extraction)
    quads += provenance.extraction_quads(graphs, job.subgraph, extraction, evidence)
    _link(collection, job, quads, extraction_digest(job.subgraph, job.chunks[0].key, evidence))


def _link(collection: Collection, job: _Job, quads: list[Quad], digest: str = "") -> None:
    """Writes and seals `quads`, and attaches the subgraph to its chunks, in one update."""
    with collection.store.exclusive():
        if not _still_current(collection, job):
            return
        if collection.select("ingest/extracted.rq", items=[job.subgraph]):
            quads = []  # one reply is kept for a subgraph: the first
        heads = Heads.of(collection.store)
        sealed = [(EXTRACTION, job.subgraph, digest)] if quads else []
        collection.update(
            "ingest/link.ru",
            quads=quads,
            sealing=addition(heads, heads.next_time(), sealed),
            subgraph=job.subgraph,
            chunks=[stored.iri for stored in job.chunks],
            failure=failures.of_chunk(job.chunks[0], job.extractor.name),
        )


def _fail(collection: Collection, job: _Job, cause: str) -> None:
    with collection.store.writing():
        if _still_current(collection, job):
            failures.record_chunk(collection, job.chunks[0], job.extractor.name, Failure(job.source, cause))


def _still_current(collection: Collection, job: _Job) -> bool:
    """The document may have been revised or erased while the model was at work."""
    return bool(collection.select("ingest/is-current.rq", version=job.chunks[0].version))
