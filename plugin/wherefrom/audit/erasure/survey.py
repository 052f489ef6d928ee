"""Works out what only the documents to be erased support, by reading them and then all that stays."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pyoxigraph import Literal, NamedNode, Triple

from wherefrom.audit.erasure.phrases import Phrases
from wherefrom.audit.erasure.targets import Target
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.holdings import stated_by, unlisted_versions
from wherefrom.catalog.labels import local_name
from wherefrom.catalog.versions import all_versions
from wherefrom.vocab import WF

EVIDENCE_LAYER, SUBGRAPH_LAYER = 1, 4  # in forget/nodes.rq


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
    phrases = Phrases()
    shares = {target.collection.name: _share(target, phrases) for target in targets}
    for collection in collections if shares else ():
        _spare(collection, shares.get(collection.name), phrases)
    return Survey(shares, phrases)


def _share(target: Target, phrases: Phrases) -> Share:
    """All that the documents have."""
    collection, share = target.collection, Share(target)
    for row in collection.select_each("forget/nodes.rq", target.versions):
        share.layers[int(row["layer"].value)].add(row["node"])
    # Every label, and not only the documents' own: a killed `ingest` leaves some that nothing leads to.
    share.labels = {row["node"]: row["label"].value for row in collection.select("forget/labels.rq")}
    for row in collection.select_each("forget/texts.rq", target.versions):
        phrases.add(_wording(row["text"]))
    for triple, loaded in stated_by(collection, target.versions):
        share.edges.add(triple)
        if loaded and isinstance(triple.object, Literal):
            share.names[triple.subject].add(triple.object.value)
    for term in {term for triple in share.edges for term in triple}:
        phrases.add(_wording(term))
        if isinstance(term, NamedNode):
            share.nodes.add(term.value)
    return share


def _spare(collection: Collection, share: Share | None, phrases: Phrases) -> None:
    """Takes out what the collection's other documents have too, in any version."""
    versions = {version.iri for version in all_versions(collection)}
    versions |= unlisted_versions(collection)
    if share:
        versions -= share.target.versions
    for row in collection.select_each("forget/texts.rq", versions):
        phrases.discard(_wording(row["text"]))
    terms: set[Any] = set()
    for triple, _ in stated_by(collection, versions):
        subject, predicate, value = triple
        terms.update((subject, predicate) if predicate == WF.statement else (subject, predicate, value))
        if share:
            share.edges.discard(triple)
            if subject in share.names and isinstance(value, Literal):
                share.names[subject].discard(value.value)
    for term in terms:
        phrases.discard(_wording(term))
        if share:
            share.labels.pop(term, None)


def _wording(term: Any) -> str:
    if isinstance(term, Triple):
        return " ".join(map(_wording, term))
    return local_name(term) if isinstance(term, NamedNode) else str(term.value)
