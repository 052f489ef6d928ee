"""Seals versions into the chain, and holds them against their seals."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from pyoxigraph import NamedNode, Quad

from wherefrom.catalog.collection import Collection, collections_of
from wherefrom.catalog.source_chains import VERSIONS_AT_ONCE
from wherefrom.catalog.versions import Version, all_versions, versions_by
from wherefrom.ingest.contents import Contents, retirement_digest
from wherefrom.store import Store, format
from wherefrom.store.base import batches
from wherefrom.trace.entries import EXTRACTION, RETIREMENT, VERSION, Entry, sealed_entries
from wherefrom.trace.seal import Heads, Seal, head_quads

_SEALS_AT_ONCE = 200  # in one update: Virtuoso refuses a request that compiles to 10,000 lines

log = logging.getLogger(__name__)

Sealable = tuple[str, NamedNode, str]  # the kind of entry, what it is about, and the digest of that


@dataclass(frozen=True)
class Addition:
    """What to insert and to delete, in one update, to lengthen the chain."""

    quads: list[Quad]
    old_heads: list[Quad]


def addition(heads: Heads, time: datetime, items: Iterable[Sealable]) -> Addition:
    quads, previous = [], heads.digests
    for kind, about, digest in items:
        entry = Entry.new(kind, about)
        seal = Seal(entry.iri, entry.salted(digest), time, previous)
        quads += entry.quads() + seal.quads()
        previous = (seal.digest,)
    return Addition(quads + head_quads(previous), head_quads(heads.digests)) if quads else Addition([], [])


def upgrade(store: Store) -> None:
    """Format 1 did not seal versions, so those that it stored are sealed as they now stand."""
    if (old := format.format_of(store)) in (None, format.FORMAT):
        return
    log.warning("sealing the documents in %s; this is done once, and raises the store's format", store.name)
    for collection in collections_of(store):
        for versions in batches(all_versions(collection), VERSIONS_AT_ONCE):
            with store.exclusive():
                seal_unsealed(collection, [version.iri for version in versions])
    store.update("seal/upgrade.ru", old=old, new=format.FORMAT)
    store.flush()


def seal_unsealed(collection: Collection, nodes: Sequence[NamedNode]) -> None:
    """Call it with the store held exclusively."""
    store, versions = collection.store, versions_by(collection, "version", nodes)
    sealed = sealed_entries(store, nodes)
    unsealed = [version.iri for version in versions if (VERSION, version.iri) not in sealed]
    contents = Contents(collection).read(unsealed)
    extractions = sorted(set().union(*contents.extractions.values()), key=str)
    sealed |= sealed_entries(store, extractions)
    items = [(VERSION, node, contents.digest(node)) for node in unsealed]
    items += ((EXTRACTION, node, contents.digest(node)) for node in extractions)
    successors = _successors(collection, versions)
    items += (
        (RETIREMENT, version.iri, retirement_digest(version.iri, version.until))
        for version in versions
        if version.until and successors.get(version.iri) != version.until
    )
    for some in batches((item for item in items if item[:2] not in sealed), _SEALS_AT_ONCE):
        heads = Heads.of(store)
        time = max(heads.next_time(), *(version.until or version.since for version in versions))
        store.update("seal/append.ru", **vars(addition(heads, time, some)))


def breaches(
    collection: Collection, versions: Sequence[NamedNode], contents: Contents, *, required: bool
) -> Iterator[tuple[NamedNode, str]]:
    """How versions differ from their seals. `required` says that each must have one."""
    sealed = sealed_entries(collection.store, [*versions, *set().union(*contents.extractions.values())])
    mislabelled = contents.mislabelled()
    for version in versions:
        covered = [
            (VERSION, version),
            *((EXTRACTION, node) for node in contents.extractions.get(version, ())),
        ]
        for kind, node in covered:
            what = "the version" if kind == VERSION else f"the model's extraction {node.value}"
            if (kind, node) not in sealed:
                if required:
                    yield version, f"{what} has no seal"
            elif not all(each.matches(contents.digest(node)) for each in sealed[kind, node]):
                yield version, f"{what} was altered after it was sealed"
        for node in mislabelled.get(version, ()):
            yield version, f"the label of {node.value} was altered or removed"


def false_endings(collection: Collection, versions: Sequence[Version]) -> Iterator[tuple[NamedNode, str]]:
    """A sealed version ends when the next begins, or as the seal of its retirement says."""
    sealed = sealed_entries(collection.store, [version.iri for version in versions])
    successors = _successors(collection, versions)
    for version in versions:
        until = version.until
        if retirements := sealed.get((RETIREMENT, version.iri)):
            true = until and all(each.matches(retirement_digest(version.iri, until)) for each in retirements)
        else:
            true = (VERSION, version.iri) not in sealed or until == successors.get(version.iri)
            true = true or _ended_by_a_rival(collection, version)
        if not true:
            yield version.iri, "the time at which the version stopped being current was altered"


def _ended_by_a_rival(collection: Collection, version: Version) -> bool:
    """Processes that revise one document at once all name the same predecessor, and each ends the last."""
    others = versions_by(collection, "document", [version.document])
    later = [each.since for each in others if each.since > version.since]
    return bool(later) and version.until == min(later)


def _successors(collection: Collection, versions: Sequence[Version]) -> dict[NamedNode, datetime]:
    """When the version after each began."""
    rows = collection.select_each("seal/successors.rq", [version.iri for version in versions])
    return {row["version"]: datetime.fromisoformat(row["since"].value) for row in rows}
