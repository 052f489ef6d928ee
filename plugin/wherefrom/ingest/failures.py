"""Keeps the files, pages and chunks that were not read in the store, for `status`, until they succeed."""

import os
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from pathlib import Path

from pyoxigraph import NamedNode, Quad

from wherefrom import iris
from wherefrom.catalog.chunks import StoredChunk
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import Version, versions_by
from wherefrom.ingest.places import file_hash
from wherefrom.ingest.rdf_files import format_of
from wherefrom.ingest.uploads import Upload
from wherefrom.model.report import Changes, Failure
from wherefrom.read import Unreadable
from wherefrom.read.files import file_iri
from wherefrom.store.base import batches
from wherefrom.store.describe import describe, now
from wherefrom.vocab import PROV, RDF, RDFS, WF


def add_to(report: Changes, unreadable: Sequence[Unreadable], upload: Upload | None = None) -> None:
    for item in unreadable:
        (report.skipped if item.skipped else report.failures).append(_failure(item, upload))


def _failure(item: Unreadable, upload: Upload | None) -> Failure:
    # A name that is not valid Unicode cannot be stored as it is.
    path = upload.name if upload else str(item.path).encode(errors="replace").decode()
    return Failure(f"{path}, line {item.line}" if item.line else path, item.cause)


def record_files(
    collection: Collection,
    paths: Sequence[Path],
    unreadable: Sequence[Unreadable],
    upload: Upload | None = None,
    *,
    read: Container[str] = (),
) -> None:
    """Replaces what is on record about the files at and under `paths`. A mistyped path is not kept.

    `read` holds the documents that were read all the same, such as the good lines of a JSONL file."""
    roots = {upload.location} if upload else {file_iri(path) for path in paths}
    folders = tuple(root.rstrip("/") + "/" for root in roots)
    places = {
        item: upload.location if upload else file_iri(item.path) for item in unreadable if item.path.exists()
    }
    held: dict[str | None, list[Version]] = defaultdict(list)
    for version in versions_by(collection, "location", map(NamedNode, set(places.values()))):
        if version.until is None:
            held[version.location].append(version)
    rows = collection.select("ingest/failed-files.rq")
    # An RDF file in a folder was not tried, so what `load` said of it stands.
    untried = {place for item, place in places.items() if item.skipped and format_of(item.path)}
    refused = {row["location"].value for row in rows if not row["skipped"]} & untried
    # Nothing is known of the files in a folder that cannot be opened.
    closed = tuple(
        f"{place}/"
        for item, place in places.items()
        if item.path.is_dir() and not os.access(item.path, os.R_OK)
    )
    old = {
        row["failure"]
        for row in rows
        if (place := row["location"].value) not in refused and not place.startswith(closed)
        if place in roots or place.startswith(folders)
    }
    new: dict[NamedNode, list[Quad]] = {}
    for item, place in places.items():
        if place in refused or (place in untried and held[place]):
            continue
        unread = [each for each in held[place] if each.document.value not in read]
        digest = file_hash(item.path) if unread else None
        behind = [version.iri for version in unread if version.sha256 != digest]
        node = iris.minted("failure", collection.name, _failure(item, upload), *behind)
        new[node] = describe(
            collection.graphs.provenance,
            node,
            (PROV.atLocation, NamedNode(place)),
            (RDFS.label, _failure(item, upload).source),
            (WF.cause, item.cause),
            (WF.skipped, 1 if item.skipped else None),
            (WF.unreadRevisionOf, behind),
            (PROV.generatedAtTime, now() if behind else None),
            (RDF.type, WF.Failure),
        )
    if quads := [quad for node, about in new.items() if node not in old for quad in about]:
        # With the listing, so that `status` shows a collection in which nothing has succeeded yet.
        collection.store.add([*collection.graphs.listing, *quads])
    for cleared in batches(old - new.keys(), collection.store.most_values):
        collection.update("ingest/failures.ru", cleared=cleared, quads=[])
    if old != new.keys():
        collection.store.flush()


def skipped_in(collection: Collection, files: Mapping[str, Path]) -> list[Unreadable]:
    """The pages and attachments that were not read when these files last were. They are given by location."""
    rows = collection.select("ingest/failed-files.rq") if files else []
    return [
        Unreadable(files[row["location"].value], row["cause"].value, skipped=True)
        for row in rows
        if row["skipped"] and row["location"].value in files
    ]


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
