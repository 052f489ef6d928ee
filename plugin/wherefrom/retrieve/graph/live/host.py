"""The graphs that an application keeps in the pyoxigraph store that it passed in."""

from itertools import chain, islice

from pyoxigraph import DefaultGraph, NamedNode, Quad

from wherefrom import iris
from wherefrom.store import Store
from wherefrom.store.embedded import EmbeddedStore

WATCHED = 10_000  # up to this many triples, every question looks for changed names


def own_quads(store: Store, most: int) -> list[Quad]:
    """Not through SPARQL, which would pass over wherefrom's own graphs to find them."""
    if not isinstance(store, EmbeddedStore):
        return []
    with store.using():
        named = [
            graph
            for graph in store.database.named_graphs()
            if not (isinstance(graph, NamedNode) and graph.value.startswith(iris.GRAPHS))
        ]
        graphs = (
            store.database.quads_for_pattern(None, None, None, graph) for graph in (DefaultGraph(), *named)
        )
        return list(islice(chain.from_iterable(graphs), most))


def fingerprint(store: Store) -> int | None:
    """Changes with the application's triples, within one process. None if they are too many to watch."""
    quads = own_quads(store, WATCHED + 1)
    return hash(frozenset(quads)) if len(quads) <= WATCHED else None
