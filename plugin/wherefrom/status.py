"""What a store holds, and what failed on the way in."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from wherefrom.catalog.collection import Collection
from wherefrom.inference.chat.errors import STALLED
from wherefrom.ingest.report import Failure
from wherefrom.store import Row, Store, format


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


@dataclass(frozen=True)
class Status:
    store: str
    format: int
    collections: list[CollectionStatus]


def status(store: Store) -> Status:
    names = sorted({row["name"].value for row in store.select("catalog/collections.rq")})
    return Status(store.name, format.FORMAT, [_of(Collection(store, name)) for name in names])


def failures(collection: Collection) -> list[Failure]:
    rows = collection.select("catalog/failures.rq")
    failed = [Failure(row["source"].value, row["cause"].value) for row in rows]
    return sorted([*failed, *_partly_read(collection)], key=str)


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


def _of(collection: Collection) -> CollectionStatus:
    counts: Counter[str] = Counter()
    for row in collection.select("catalog/counts.rq"):
        counts[row["what"].value] += int(row["count"].value)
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
    )
