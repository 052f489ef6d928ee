"""Works out what only the documents to be erased support, by reading them and then all that stays."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

from pyoxigraph import Literal, NamedNode, Triple

from wherefrom.audit.erasure.phrases import Phrases
from wherefrom.audit.erasure.targets import Target
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.holdings import held_versions, stated_by
from wherefrom.catalog.labels import local_name
from wherefrom.catalog.versions import text_versions
from wherefrom.vocab import WF

Edges = Iterable[Iterable[Any]]

EVIDENCE_LAYER, SUBGRAPH_LAYER = 1, 4  # in forget/nodes.rq
_ALL = {"subjects": None}


@dataclass
class Share:
    """What goes from one collection."""

    target: Target
    layers: dict[int, set[NamedNode]] = field(default_factory=lambda: defaultdict(set))
    edges: set[Triple] = field(default_factory=set)  # that no other document states
    nodes: set[str] = field(default_factory=set)  # the IRIs in the documents' edges
    labels: dict[NamedNode, str] = field(default_factory=dict)  # that nothing will use
    # A loaded file may have named the terms of edges that came from another.
    names: dict[object, set[str]] = field(default_factory=lambda: defaultdict(set))


@dataclass(frozen=True)
class Survey:
    shares: dict[str, Share]  # by collection
    phrases: Phrases


def survey(collections: Sequence[Collection], targets: Sequence[Target]) -> Survey:
    shares = {target.collection.name: _share(target) for target in targets}
    phrases = Phrases(chain.from_iterable(map(_own, shares.values())), _others(collections, shares))
    for share in shares.values():
        _spare(share)
    return Survey(shares, phrases)


def _share(target: Target) -> Share:
    """All that the documents have."""
    collection, share = target.collection, Share(target)
    for row in collection.select_each("forget/nodes.rq", target.versions):
        share.layers[int(row["layer"].value)].add(row["node"])
    # Every label, and not only the documents' own: a killed `ingest` leaves some that nothing leads to.
    is_withdrawn = target.versions.isdisjoint(text_versions(collection))
    share.labels = collection.store.fold(
        "forget/labels.rq",
        lambda rows: {node: label.value for node, label in rows},
        g=collection.graphs,
        unused=is_withdrawn,
    )
    for triple, loaded in stated_by(collection, target.versions):
        share.edges.add(triple)
        if loaded and isinstance(triple.object, Literal):
            share.names[triple.subject].add(triple.object.value)
    share.nodes = {term.value for triple in share.edges for term in triple if isinstance(term, NamedNode)}
    return share


def _spare(share: Share) -> None:
    """Takes out what the collection's other documents have too, in any version."""

    def spare(edges: Edges) -> None:
        for subject, predicate, value in edges:
            for term in (subject, predicate, value):
                share.labels.pop(term, None)
            if subject.value in share.nodes:
                share.edges.discard(Triple(subject, predicate, value))
                if subject in share.names and isinstance(value, Literal):
                    share.names[subject].discard(value.value)

    collection, subjects = share.target.collection, {triple.subject for triple in share.edges}
    are_few = 0 < len(subjects) + len(share.labels) <= collection.store.most_values
    about = {"subjects": subjects, "terms": set(share.labels)} if are_few else _ALL
    _show_edges(collection, held_versions(collection) - share.target.versions, spare, about)


def _show_edges(
    collection: Collection,
    versions: set[NamedNode],
    take: Callable[[Edges], None],
    about: Mapping[str, object],
) -> None:
    """From the graphs of facts where those serve, which is quicker and keeps them out of memory. Of those,
    only the edges that are `about` some terms may be wanted: see forget/edges.rq."""
    fold, current = collection.store.fold, set(text_versions(collection))
    read: set[NamedNode] = set()
    if current <= versions:
        fold("forget/edges.rq", take, facts=collection.graphs.facts, **about)
        read = current
    for row in collection.select("graph/sources.rq", current=True):
        if row["facts"] and row["version"] in versions:
            fold("forget/edges.rq", take, facts=row["facts"], **about)
            read.add(row["version"])
    take(triple for triple, _ in stated_by(collection, versions - read))


def _others(collections: Sequence[Collection], shares: Mapping[str, Share]) -> Iterator[str]:
    for collection in collections:
        share, terms = shares.get(collection.name), set[Any]()
        versions = held_versions(collection) - (share.target.versions if share else set())
        yield from _texts(collection, versions)
        _show_edges(collection, versions, partial(_add_terms, terms), _ALL)
        yield from map(_wording, terms)


def _own(share: Share) -> Iterator[str]:
    yield from _texts(share.target.collection, share.target.versions)
    yield from map(_wording, {term for triple in share.edges for term in triple})


def _texts(collection: Collection, versions: Iterable[NamedNode]) -> Iterator[str]:
    return (_wording(text) for (text,) in collection.select_each("forget/texts.rq", versions))


def _add_terms(terms: set[Any], edges: Edges) -> None:
    """A statement's value is a sentence of the texts."""
    for subject, predicate, value in edges:
        terms.update((subject, predicate) if predicate == WF.statement else (subject, predicate, value))


def _wording(term: Any) -> str:
    if isinstance(term, Triple):
        return " ".join(map(_wording, term))
    return local_name(term) if isinstance(term, NamedNode) else str(term.value)
