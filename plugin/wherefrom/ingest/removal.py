"""Removes what a version stored. Oxigraph holds an update in memory, so a large graph goes in slices."""

from collections.abc import Collection as Many

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection

_SLICE = 50_000  # triples


def fact_graphs(collection: Collection, versions: Many[NamedNode]) -> set[NamedNode]:
    return {row["factGraph"] for row in collection.select_each("ingest/fact-graphs.rq", versions)}


def slices_in(collection: Collection, graphs: Many[NamedNode]) -> int:
    """How many must go before one update can take the rest. A remote server manages its own memory."""
    if not collection.store.sole_writer:
        return 0
    rows = collection.select_each("graph/predicates.rq", graphs)
    return sum(int(row["count"].value) for row in rows) // _SLICE


def thin(collection: Collection, versions: Many[NamedNode], slices: int, *, evidence: bool = False) -> None:
    for _ in range(slices):
        collection.update("ingest/thin.ru", versions=list(versions), count=_SLICE, evidence=evidence)
        collection.store.flush()  # or the slices would pile up in the write buffers


def discard(collection: Collection, version: NamedNode) -> None:
    """All that was staged for a version that never became current."""
    graphs = fact_graphs(collection, [version])
    thin(collection, [version], slices_in(collection, graphs), evidence=True)
    collection.update("ingest/discard.ru", version=version, graphs=graphs)
