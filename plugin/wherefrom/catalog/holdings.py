"""All that a collection holds, including what a killed command left and no list shows."""

from collections.abc import Iterable, Iterator
from itertools import starmap

from pyoxigraph import NamedNode, Triple

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import text_versions


def unlisted_versions(collection: Collection) -> set[NamedNode]:
    """Those that are being written or erased."""
    return {row["version"] for row in collection.select("forget/versions.rq")}


def held_versions(collection: Collection) -> set[NamedNode]:
    return {version for (version,) in collection.select("catalog/listed.rq")} | unlisted_versions(collection)


def stated_by(collection: Collection, versions: Iterable[NamedNode]) -> Iterator[tuple[Triple, bool]]:
    """The edge of each piece of evidence, and whether it is a loaded file's."""
    for subject, predicate, value, loaded in collection.select_each("verify/triples.rq", versions):
        yield Triple(subject, predicate, value), loaded is not None


def asserted_facts(collection: Collection) -> set[Triple]:
    return collection.store.fold(
        "verify/facts.rq", lambda rows: set(starmap(Triple, rows)), facts=collection.graphs.facts
    )


def fact_drift(collection: Collection) -> tuple[set[Triple], set[Triple]]:
    """The edges of current evidence that the graph of facts lacks, and those that it has besides."""

    def stated(versions: Iterable[NamedNode]) -> set[Triple]:
        return {triple for triple, loaded in stated_by(collection, versions) if not loaded}

    due, asserted = stated(text_versions(collection)), asserted_facts(collection)
    changing = stated(unlisted_versions(collection))
    return due - asserted - changing, asserted - due - changing
