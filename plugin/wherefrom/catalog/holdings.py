"""All that a collection holds, including what a killed command left and no list shows."""

from collections.abc import Iterable, Iterator

from pyoxigraph import NamedNode, Triple

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import all_versions


def unlisted_versions(collection: Collection) -> set[NamedNode]:
    """Those that are being written or erased."""
    return {row["version"] for row in collection.select("forget/versions.rq")}


def stated_by(collection: Collection, versions: Iterable[NamedNode]) -> Iterator[tuple[Triple, bool]]:
    """The edge of each piece of evidence, and whether it is a loaded file's."""
    for row in collection.select_each("verify/triples.rq", versions):
        yield Triple(row["s"], row["p"], row["o"]), row["loaded"] is not None


def fact_drift(collection: Collection) -> tuple[set[Triple], set[Triple]]:
    """The edges of current evidence that the graph of facts lacks, and those that it has besides."""

    def stated(versions: set[NamedNode]) -> set[Triple]:
        return {triple for triple, loaded in stated_by(collection, versions) if not loaded}

    due = stated({each.iri for each in all_versions(collection) if each.kind == "text" and not each.until})
    asserted = {Triple(row["s"], row["p"], row["o"]) for row in collection.select("verify/facts.rq")}
    changing = stated(unlisted_versions(collection))
    return due - asserted - changing, asserted - due - changing
