"""`ingest`: reads files and hands their documents, in batches, to the writer."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection
from wherefrom.errors import InputError, UsageError
from wherefrom.ingest import failures, identity
from wherefrom.ingest.batch import BatchWriter, Note, Prepared
from wherefrom.ingest.commit import commit, sweep
from wherefrom.ingest.report import Progress, Report
from wherefrom.ingest.uploads import Upload
from wherefrom.model.text import Document
from wherefrom.read import Unreadable, discover, read
from wherefrom.read.files import JSONL, MEDIA_TYPES, is_line
from wherefrom.store import format

_BATCH_CHARACTERS = 400_000  # about 100,000 quads: enough for the bulk loader, and a few seconds' work
_BATCH_DOCUMENTS = 1000
_MOST_GROWTH = 4  # further on, batches are larger, since each one makes the store compact all that it holds


class Reading:
    """One pass over the user's paths."""

    def __init__(self, paths: Sequence[str | Path], upload: Upload | None = None) -> None:
        self.upload = upload
        found = list(discover(paths))
        self.files = [item for item in found if isinstance(item, Path)]
        self.unreadable = [item for item in found if isinstance(item, Unreadable)]
        self.seen: dict[str, tuple[str, str]] = {}  # the hash and location of each document

    def expected(self) -> int:
        """About how many documents there are, for a progress bar."""
        return sum(_count_lines(file) if _is_jsonl(file) else 1 for file in self.files)

    def batches(self) -> Iterator[list[Document]]:
        batch: list[Document] = []
        size, done, growth = 0, 0.0, 1.0
        for document in self._documents():
            batch.append(document)
            size += sum(len(part.text) for part in document.parts)
            if size >= _BATCH_CHARACTERS * growth or len(batch) >= _BATCH_DOCUMENTS * growth:
                yield batch
                done += growth
                batch, size, growth = [], 0, min(max(done / 5, 1), _MOST_GROWTH)
        if batch:
            yield batch

    def _documents(self) -> Iterator[Document]:
        for file in self.files:
            for found in read(file):
                item = self.upload.named(found) if self.upload and isinstance(found, Document) else found
                if isinstance(item, Unreadable):
                    self.unreadable.append(item)
                elif item.iri not in self.seen:
                    self.seen[item.iri] = item.sha256, item.location
                    yield item
                elif self.seen[item.iri][0] != item.sha256:
                    other = self.seen[item.iri][1]
                    self.unreadable.append(Unreadable(file, f"the id {item.iri} has other text in {other}"))


def ingest(
    collection: Collection,
    paths: Sequence[str | Path],
    *,
    replaces: str | None,
    progress: Progress,
    note: Note,
    upload: Upload | None = None,
) -> Report:
    reading, report = Reading(paths, upload), Report()
    if replaces and len(reading.files) > 1:
        raise UsageError("--replaces takes one file at a time")
    if reading.files or any(item.path.exists() for item in reading.unreadable):
        format.initialise(collection.store)
        sweep(collection)
        _write(collection, reading, report, replaces, progress, note)
        _retire_lost_lines(collection, reading, report)
        failures.record_files(collection, paths, reading.unreadable, upload)
    failures.add_to(report, reading.unreadable, upload)
    return report


def _write(
    collection: Collection,
    reading: Reading,
    report: Report,
    replaces: str | None,
    progress: Progress,
    note: Note,
) -> None:
    expected = reading.expected()
    progress("documents", 0, expected)
    pool = ThreadPoolExecutor((os.cpu_count() or 1) + 1)  # one often waits for the interpreter's lock
    try:
        writer = BatchWriter(collection, pool, report, note)
        batches = (identified(collection, batch, replaces) for batch in reading.batches())
        done = 0
        for batch, prepared in _one_ahead(writer, batches):
            reading.unreadable += _refused(writer, batch, prepared)
            done += len(batch)
            progress("documents", done, expected)
    finally:
        pool.shutdown(cancel_futures=True)
    progress("documents", len(reading.seen), len(reading.seen))


def _one_ahead(
    writer: BatchWriter, batches: Iterator[list[Document]]
) -> Iterator[tuple[list[Document], Prepared | None]]:
    """Gives each batch once the next is prepared, so that the pool has that to embed meanwhile."""
    waiting: list[tuple[list[Document], Prepared | None]] = []
    for batch in batches:
        try:
            waiting.append((batch, writer.prepare(batch)))
        except InputError:  # `_refused` meets it again, and finds the document
            waiting.append((batch, None))
        if len(waiting) > 1:
            yield waiting.pop(0)
    yield from waiting


def _refused(
    writer: BatchWriter, batch: Sequence[Document], prepared: Prepared | None = None
) -> list[Unreadable]:
    """Writes the batch, but for any document that a remote server cannot hold."""
    try:
        writer.write(prepared or writer.prepare(batch))
    except InputError as error:
        if len(batch) == 1:
            return [Unreadable(Path(batch[0].location), f"{batch[0].title}: {error}")]
        half = len(batch) // 2
        return _refused(writer, batch[:half]) + _refused(writer, batch[half:])
    return []


def identified(collection: Collection, batch: Sequence[Document], replaces: str | None) -> list[Document]:
    """Gives each whole file the IRI of the document that it is a version of."""
    if replaces:
        if any(is_line(new.media_type) for new in batch):
            raise UsageError("--replaces is for a whole file; a JSONL line is revised by keeping its id")
        return [replace(batch[0], iri=identity.replaced(collection, replaces, NamedNode(batch[0].iri)).value)]
    files = [NamedNode(new.iri) for new in batch if not is_line(new.media_type)]
    at = {file.value: document.value for file, document in identity.documents_at(collection, files).items()}
    return [replace(new, iri=at.get(new.iri, new.iri)) for new in batch]


def _retire_lost_lines(collection: Collection, reading: Reading, report: Report) -> None:
    """A JSONL line with no id is known only by its text, so its old text must go when it is edited."""
    troubled = {item.path for item in reading.unreadable}
    files = [file for file in reading.files if _is_jsonl(file) and file not in troubled]
    places = [NamedNode(reading.upload.location if reading.upload else file.as_uri()) for file in files]
    rows = collection.select_each("ingest/lines.rq", places)
    lost = sorted({row["document"] for row in rows if row["document"].value not in reading.seen}, key=str)
    if lost:
        commit(collection, [], retired=lost)
        report.retired += [document.value for document in lost]


def _is_jsonl(file: Path) -> bool:
    return MEDIA_TYPES.get(file.suffix.lower()) == JSONL


def _count_lines(file: Path) -> int:
    if not os.access(file, os.R_OK):
        return 1  # reading it will name the cause
    with file.open("rb") as lines:
        return sum(1 for line in lines if line.strip())
