"""Links the entities that texts mention to the nodes of loaded and attached graphs, in the store."""

from collections import defaultdict
from collections.abc import Iterable

from pyoxigraph import NamedNode, Quad

from wherefrom import iris
from wherefrom.catalog.collection import Collection
from wherefrom.index.graph.index import Index
from wherefrom.index.graph.indexing import name_tokens
from wherefrom.language.words import STOP_WORDS, stem
from wherefrom.store.base import batches
from wherefrom.store.describe import describe
from wherefrom.vocab import RDF, SKOS, WF

METHOD = "the whole name, without case or accents, is that of exactly one node"
_MOST_SPELLINGS = 50


def write_links(collection: Collection, index: Index | None) -> None:
    """Replaces them if they have changed. They depend on what is current, not on the order of arrival."""
    graph = collection.graphs.links
    with collection.store.writing():
        rows = collection.select("graph/entities.rq") if index else []
        wanted = _matches({row["entity"]: row["label"].value for row in rows}, index) if index else {}
        if wanted == {row["entity"]: row["node"] for row in collection.select("graph/links.rq")}:
            return
        collection.update("store/drop.ru", graph=graph)
        if wanted:
            method = describe(graph, graph, (RDF.type, WF.Linking), (WF.linkMethod, METHOD))
            collection.store.add(
                [*method, *(Quad(entity, SKOS.exactMatch, node, graph) for entity, node in wanted.items())]
            )


def linked_names(collection: Collection, names: Iterable[str], index: Index) -> list[str]:
    """Those of the names that stand for a node. A store of release 0.1.0 has no links until it changes."""
    entities = {iris.entity(name): name for name in names}
    linked = {row["entity"] for row in collection.select_each("graph/links.rq", entities)}
    linked = linked or set(_matches(entities, index))
    return [name for entity, name in entities.items() if entity in linked]


def _matches(labels: dict[NamedNode, str], index: Index) -> dict[NamedNode, NamedNode]:
    names = {
        entity: tuple(name_tokens(label)) for entity, label in labels.items() if entity == iris.entity(label)
    }
    nodes: dict[tuple[str, ...], set[NamedNode]] = defaultdict(set)
    for some in batches({name for name in names.values() if not STOP_WORDS.issuperset(name)}, 5000):
        for found in index.spelt((" ".join(map(stem, name)) for name in some), _MOST_SPELLINGS):
            if isinstance(found.node, NamedNode) and found.node not in index.classes:
                nodes[tuple(name_tokens(found.text))].add(found.node)
    only = {name: next(iter(found)) for name, found in nodes.items() if len(found) == 1}
    return {entity: only[name] for entity, name in names.items() if name in only}
