"""Links the entities that texts mention to the nodes of loaded and attached graphs, in the store."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pyoxigraph import NamedNode, Quad

from wherefrom import iris
from wherefrom.catalog.collection import Collection, State
from wherefrom.catalog.holdings import stated_by
from wherefrom.catalog.versions import versions_by
from wherefrom.index.graph.index import Index
from wherefrom.index.graph.indexing import name_tokens
from wherefrom.language.words import STOP_WORDS, stem
from wherefrom.store import Row
from wherefrom.store.base import batches
from wherefrom.store.describe import describe
from wherefrom.vocab import RDF, SKOS, WF

METHOD = "the whole name, without case or accents, is that of exactly one node"
_MOST_SPELLINGS = 50
_FEW_DOCUMENTS = 200


class TextChange(NamedTuple):
    since: str | None  # the collection's revision before it
    documents: Sequence[str]


def are_behind(collection: Collection) -> bool:
    """As they are if a command was killed between its commit and its linking."""
    state = collection.state() if collection.store.exists() else State(None, None)
    return state.embedder is not None and _linked_at(collection) != state.revision


def write_links(collection: Collection, index: Index | None, state: State, change: TextChange | None) -> None:
    """They depend on what is current, not on the order of arrival."""
    graph = collection.graphs.links
    with collection.store.writing():
        linked_at = _linked_at(collection)
        if index is None:
            if linked_at or collection.select("graph/links.rq"):
                collection.update("store/drop.ru", graph=graph)
                collection.update("graph/linked.ru", revision=None)
            return
        among = None
        if change and linked_at and change.since == linked_at:  # so nothing else has changed
            among = _entities_of(collection, change.documents)
        if among is None:
            labels = collection.store.fold("forget/labels.rq", _by_entity, g=collection.graphs, unused=False)
            among = {*_matches(labels, index), *(entity for entity, _ in collection.select("graph/links.rq"))}
        named = _by_entity(collection.select_each("graph/entities.rq", among))
        wanted, held = (
            {Quad(entity, SKOS.exactMatch, node, graph) for entity, node in pairs}
            for pairs in (_matches(named, index).items(), collection.select_each("graph/links.rq", among))
        )
        for some in batches(held - wanted, collection.store.most_values):
            collection.update("ingest/remove.ru", quads=some)
        if wanted - held:
            method = describe(graph, graph, (RDF.type, WF.Linking), (WF.linkMethod, METHOD))
            collection.store.add([*method, *(wanted - held)])
        collection.update("graph/linked.ru", revision=state.revision)


def _linked_at(collection: Collection) -> str | None:
    return min((revision.value for (revision,) in collection.select("graph/linking.rq")), default=None)


def _entities_of(collection: Collection, documents: Sequence[str]) -> set[NamedNode] | None:
    """In any version, if they are a few texts."""
    if not 0 < len(documents) <= _FEW_DOCUMENTS:
        return None
    versions = versions_by(collection, "document", map(NamedNode, documents))
    if any(each.kind != "text" for each in versions):
        return None
    edges = stated_by(collection, (each.iri for each in versions))
    return {term for triple, _ in edges for term in triple if isinstance(term, NamedNode)}


def _by_entity(rows: Iterable[Row]) -> dict[NamedNode, str]:
    return {entity: label.value for entity, label in rows}


def linked_names(collection: Collection, names: Iterable[str], index: Index) -> list[str]:
    """Those of the names that stand for a node. A store of release 0.1.0 has no links until it changes."""
    entities = {iris.entity(name): name for name in names}
    linked = {row["entity"] for row in collection.select_each("graph/links.rq", entities)}
    linked = linked or set(_matches(entities, index))
    return [name for entity, name in entities.items() if entity in linked]


def _matches(labels: dict[NamedNode, str], index: Index) -> dict[NamedNode, NamedNode]:
    names = {entity: tuple(name_tokens(label)) for entity, label in labels.items()}
    nodes: dict[tuple[str, ...], set[NamedNode]] = defaultdict(set)
    for some in batches({name for name in names.values() if not STOP_WORDS.issuperset(name)}, 5000):
        for found in index.spelt((" ".join(map(stem, name)) for name in some), _MOST_SPELLINGS):
            if isinstance(found.node, NamedNode) and found.node not in index.classes:
                nodes[tuple(name_tokens(found.text))].add(found.node)
    only = {name: next(iter(found)) for name, found in nodes.items() if len(found) == 1}
    return {
        entity: only[name]
        for entity, name in names.items()
        if name in only and entity == iris.entity(labels[entity])  # a relation has a label too
    }
