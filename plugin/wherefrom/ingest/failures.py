"""Keeps the files and chunks that failed in the store, for `status`, until they succeed."""

from collections.abc import Sequence
from pathlib import Path

from pyoxigraph import NamedNode

from wherefrom import iris
from wherefrom.catalog.chunks import StoredChunk
from wherefrom.catalog.collection import Collection
from wherefrom.ingest.rdf_files import format_of
from wherefrom.ingest.report import Failure, Report
from wherefrom.ingest.uploads import Upload
from wherefrom.read import Unreadable
from wherefrom.read.files import file_iri
from wherefrom.store.describe import describe
from wherefrom.vocab import PROV, RDF, RDFS, WF


def add_to(report: Report, unreadable: Sequence[Unreadable], upload: Upload | None = None) -> None:
    for item in unreadable:
        (report.skipped if item.skipped else report.failures).append(_failure(item, upload))


def _failure(item: Unreadable, upload: Upload | None) -> Failure:
    # A name that is not valid Unicode cannot be stored as it is.
    path = upload.name if upload else str(item.path).encode(errors="replace").decode()
    return Failure(f"{path}, line {item.line}" if item.line else path, item.cause)


def record_files(
    collection: Collection,
    paths: Sequence[str | Path],
    unreadable: Sequence[Unreadable],
    upload: Upload | None = None,
) -> None:
    """Replaces what is on record about the files at and under `paths`. A mistyped path is not kept."""
    roots = {upload.location} if upload else {file_iri(path) for path in paths}
    folders = tuple(root.rstrip("/") + "/" for root in roots)
    # A skipped file was not tried: it may be an RDF file that `load` refused.
    skipped = {item.path.as_uri() for item in unreadable if item.skipped and format_of(item.path)}
    old = {
        row["failure"]
        for row in collection.select("ingest/failed-files.rq")
        if (place := row["location"].value) not in skipped and (place in roots or place.startswith(folders))
    }
    new = {
        iris.minted("failure", collection.name, _failure(item, upload)): item
        for item in unreadable
        if not item.skipped and item.path.exists()
    }
    quads = [
        quad
        for node, item in new.items()
        if node not in old
        for quad in describe(
            collection.graphs.provenance,
            node,
            (PROV.atLocation, NamedNode(upload.location if upload else file_iri(item.path))),
            (RDFS.label, _failure(item, upload).source),
            (WF.cause, item.cause),
            (RDF.type, WF.Failure),
        )
    ]
    if quads:  # so that `status` lists a collection in which nothing has succeeded yet
        quads += collection.graphs.listing
    if quads or old - new.keys():
        collection.update("ingest/failures.ru", cleared=old - new.keys(), quads=quads)
        collection.store.flush()


def record_chunk(collection: Collection, chunk: StoredChunk, extractor: str, failure: Failure) -> None:
    node = of_chunk(chunk, extractor)
    quads = describe(
        collection.graphs.provenance,
        node,
        (WF.failedChunk, chunk.iri),
        (RDFS.label, failure.source),
        (WF.cause, failure.cause),
        (RDF.type, WF.Failure),
    )
    collection.update("ingest/failures.ru", cleared={node}, quads=quads)


def of_chunk(chunk: StoredChunk, extractor: str) -> NamedNode:
    """Not of the model, so that success with a corrected setting clears it."""
    return iris.minted("failure", chunk.key, extractor)
