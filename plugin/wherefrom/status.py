"""What a store holds, and what failed on the way in."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import all_versions, source_counts
from wherefrom.inference.chat.errors import STALLED
from wherefrom.ingest.places import shown
from wherefrom.ingest.unchanged import outdated
from wherefrom.model.report import Failure
from wherefrom.read import is_outdated
from wherefrom.store import Row, Store, format
from wherefrom.store.describe import text
from wherefrom.trace.entries import erasure_records


@dataclass(frozen=True)
class CollectionStatus:
    name: str
    embedder: str | None
    documents: int  # current, as are graphs, chunks and edges
    graphs: int  # loaded files and attached endpoints
    superseded: int  # older versions, kept for old traces
    chunks: int
    edges: int
    sessions: int
    rejected: int  # a model's records that broke the schema or the ontology
    ungrounded: int  # a model's records that could not be located in their chunk
    failures: list[Failure]
    skipped: list[Failure]  # files of other types, and pages that are pictures
    outdated: list[Failure]  # documents that a newer reader may read differently


@dataclass(frozen=True)
class Status:
    store: str
    format: int
    collections: list[CollectionStatus]
    erasures: list[dict[str, Any]]  # the time and counts of each


def status(store: Store) -> Status:
    names = sorted({row["name"].value for row in store.select("catalog/collections.rq")})
    return Status(
        store.name,
        format.format_of(store) or format.FORMAT,
        [_of(Collection(store, name)) for name in names],
        [record.to_json() for record in erasure_records(store)],
    )


def failures(collection: Collection) -> list[Failure]:
    return sorted([*_on_record(collection, False), *_partly_read(collection)], key=str)


def skipped(collection: Collection) -> list[Failure]:
    return sorted(_on_record(collection, True), key=str)


def _on_record(collection: Collection, untried: bool) -> Iterator[Failure]:
    rows = collection.select("catalog/failures.rq")
    return (
        Failure(row["source"].value, row["cause"].value) for row in rows if bool(row["skipped"]) == untried
    )


def _partly_read(collection: Collection) -> Iterator[Failure]:
    """From the extraction's own notes, which go wherever a revision reuses it. The latest run counts."""
    runs: dict[tuple[object, str], list[Row]] = defaultdict(list)
    for row in collection.select("audit/stalled.rq", opening=STALLED):
        runs[row["chunk"], row["extractor"].value].append(row)
    for (_, extractor), rows in runs.items():
        last = max(rows, key=lambda row: datetime.fromisoformat(row["ended"].value))
        if notes := sorted({row["note"].value for row in rows if row["stalled"] == last["activity"]}):
            source = f"{last['title'].value}, chunk {last['index'].value}, {extractor}"
            yield Failure(source, f"read only in part: {'; '.join(notes)}")


def _outdated(collection: Collection) -> list[Failure]:
    read = ((text(kind), text(reader)) for kind, reader in collection.select("catalog/formats.rq"))
    kinds = {kind for kind, reader in read if is_outdated(kind, reader)}
    found = all_versions(collection) if kinds else []
    current = [each for each in found if each.media_type in kinds and each.kind == "text" and not each.until]
    places = sorted({shown(version.location) for version in outdated(collection, current)})
    return [Failure(place, "its reader has changed; ingest it again") for place in places]


def _of(collection: Collection) -> CollectionStatus:
    counted = {what.value: int(count.value) for what, count in collection.select("catalog/counts.rq") if what}
    counts = Counter(counted | source_counts(collection))
    dropped = collection.select("catalog/dropped-records.rq")
    return CollectionStatus(
        name=collection.name,
        embedder=collection.state().embedder,
        documents=counts["text"],
        graphs=counts["rdf"] + counts["attached"],
        superseded=counts["superseded"],
        chunks=counts["chunks"],
        edges=counts["edges"],
        sessions=counts["sessions"],
        rejected=sum(int(row["rejected"].value) for row in dropped),
        ungrounded=sum(int(row["ungrounded"].value) for row in dropped),
        failures=failures(collection),
        skipped=skipped(collection),
        outdated=_outdated(collection),
    )
