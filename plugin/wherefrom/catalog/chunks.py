"""Stored chunks, as they were when they were extracted."""

from collections.abc import Iterable
from dataclasses import dataclass

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection
from wherefrom.model.text import Chunk
from wherefrom.store.describe import text


@dataclass(frozen=True)
class StoredChunk:
    iri: NamedNode
    version: NamedNode
    index: int  # from 1, through the whole document
    key: str  # equal for chunks of one document from which the same would be extracted
    chunk: Chunk
    vector: str | None  # packed


def chunks_of(collection: Collection, versions: Iterable[NamedNode]) -> list[StoredChunk]:
    """In reading order within each version."""
    rows = list(collection.select_each("catalog/chunks.rq", versions))
    continued = {row["next"] for row in rows}
    found = [
        StoredChunk(
            iri=row["chunk"],
            version=row["version"],
            index=int(row["index"].value),
            key=row["key"].value,
            chunk=Chunk(
                part=int(row["position"].value) - 1 if row["position"] else 0,
                offset=int(row["offset"].value),
                text=row["text"].value,
                title=text(row["ownTitle"]),
                heading=text(row["heading"]),
                continued=row["chunk"] in continued,
                continues=row["next"] is not None,
            ),
            vector=text(row["vector"]),
        )
        for row in rows
    ]
    return sorted(found, key=lambda stored: (stored.version.value, stored.index))
