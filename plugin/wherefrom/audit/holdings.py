"""All that a store holds, including what a killed command left and no list shows."""

from collections.abc import Iterable, Iterator

from pyoxigraph import NamedNode, Triple

from wherefrom.catalog.collection import Collection
from wherefrom.store import Store
from wherefrom.store.graphs import Graphs


def collections_of(store: Store) -> list[Collection]:
    """Those with sources. This goes by the graphs, since one is not listed until its first commit."""
    names = (
        Graphs.holding(graph).name for graph in store.own_graphs() if graph.value.endswith(":provenance")
    )
    return [Collection(store, name) for name in names]


def unlisted_versions(collection: Collection) -> set[NamedNode]:
    """Those that are being written or erased."""
    return {row["version"] for row in collection.select("forget/versions.rq")}


def stated_by(collection: Collection, versions: Iterable[NamedNode]) -> Iterator[tuple[Triple, bool]]:
    """The edge of each piece of evidence, and whether it is a loaded file's."""
    for row in collection.select_each("verify/triples.rq", versions):
        yield Triple(row["s"], row["p"], row["o"]), row["loaded"] is not None
