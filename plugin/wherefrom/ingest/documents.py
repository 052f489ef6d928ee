"""`ingest`: reads files, hands their documents in batches to the writer, and retires those that have gone."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection
from wherefrom.errors import InputError
from wherefrom.inference.encoder import background_pool
from wherefrom.ingest import failures
from wherefrom.ingest.batch import BatchWriter, Note, Prepared
from wherefrom.ingest.changes import changes_in
from wherefrom.ingest.commit import begin_writing, commit
from wherefrom.ingest.following import Follower
from wherefrom.ingest.reading import FileSet
from wherefrom.ingest.retiring import losses
from wherefrom.ingest.unchanged import chosen_encodings, unchanged_files
from wherefrom.model.report import Changes, Progress, Report
from wherefrom.model.text import Document
from wherefrom.read import Unreadable

_BATCH_DOCUMENTS = 1000


def ingest(collection: Collection, files: FileSet, *, progress: Progress, note: Note) -> Report:
    report = Report()
    if files.files or any(item.path.exists() for item in files.unreadable):
        begin_writing(collection)
        follower = _begin(collection, files, report)
        _write(collection, files, follower, report, progress, note)
        former = _conclude(files, follower, report)
        if report.retired:
            commit(collection, [], retired=[NamedNode(document) for document in report.retired])
        roots = [*files.roots, *former]
        failures.record_files(collection, roots, files.unreadable, files.upload, read=follower.present)
    failures.add_to(report, files.unreadable, files.upload)
    return report


def rehearse(collection: Collection | None, files: FileSet, report: Changes) -> Iterator[Document]:
    """Gives the documents that have to be read, and fills in the report as `ingest` would. Writes nothing."""
    follower = _begin(collection, files, report)
    for batch in map(follower.identified, files.batches(_BATCH_DOCUMENTS)):
        for change in changes_in(collection, batch):
            change.add_to(report, replacing=bool(files.replaces))
        yield from batch
    _conclude(files, follower, report)
    failures.add_to(report, files.unreadable)


def _begin(collection: Collection | None, files: FileSet, report: Changes) -> Follower:
    """Accounts for the files that need no reading."""
    follower = Follower(collection, files)
    if collection:
        files.chosen = chosen_encodings(collection)
        for file, version in unchanged_files(collection, files):
            files.passed_over.add(file)
            follower.present[version.document.value] = version.sha256 or "", str(file)
            report.unchanged.append(version.document.value)
        files.unreadable += failures.skipped_in(
            collection, {files.location_of(file): file for file in files.passed_over}
        )
    return follower


def _conclude(files: FileSet, follower: Follower, report: Changes) -> list[Path]:
    """Returns where the folders and files that have moved were."""
    lost = losses(files, follower, report.moved)
    report.retired += [document.value for document in lost.retired]
    report.unchanged += sorted(follower.copies - follower.present.keys() - set(report.retired))
    report.encodings |= {
        files.upload.name if files.upload else str(file): name for file, name in files.legacy.items()
    }
    report.kept += lost.kept
    return lost.former


def _write(
    collection: Collection, files: FileSet, follower: Follower, report: Report, progress: Progress, note: Note
) -> None:
    expected = files.expected()
    progress("documents", 0, expected)
    pool = background_pool()
    try:
        writer = BatchWriter(collection, files, pool, report, note)
        done = 0
        for batch, prepared in _one_ahead(writer, map(follower.identified, files.batches(_BATCH_DOCUMENTS))):
            files.unreadable += _refused(writer, files, batch, prepared)
            done += len(batch)
            progress("documents", done, expected)
    finally:
        pool.shutdown(cancel_futures=True)
    progress("documents", len(follower.present), len(follower.present))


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
    writer: BatchWriter, files: FileSet, batch: Sequence[Document], prepared: Prepared | None = None
) -> list[Unreadable]:
    """Writes the batch, but for any document that a remote server cannot hold."""
    try:
        writer.write(prepared or writer.prepare(batch))
    except InputError as error:
        if len(batch) == 1:
            return [Unreadable(files.path_of(batch[0]), f"{batch[0].title}: {error}")]
        half = len(batch) // 2
        return _refused(writer, files, batch[:half]) + _refused(writer, files, batch[half:])
    return []
