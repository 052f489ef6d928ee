"""Checks versions against their seals, and that none which was sealed has gone."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pyoxigraph import NamedNode

from wherefrom.audit.chain import SealChain
from wherefrom.audit.problems import Problem
from wherefrom.catalog.collection import Collection, collections_of
from wherefrom.catalog.versions import versions_by
from wherefrom.ingest.contents import Contents
from wherefrom.ingest.sealing import breaches, false_endings
from wherefrom.store import Store, format
from wherefrom.trace.entries import EXTRACTION, VERSION, sealed_entries


class Standing:
    """How each version of a collection stands. A mark that it is being written or erased excuses it only
    from the checks that such work can upset, so that adding the mark hides no forgery."""

    def __init__(self, collection: Collection, only: Sequence[NamedNode] | None = None) -> None:
        self.states: dict[NamedNode, set[str]] = defaultdict(set)
        for version, state in collection.select("verify/states.rq", versions=only):
            self.states[version].add(state.value)
        marked = [version for version, states in self.states.items() if "pending" in states]
        sealed = sealed_entries(collection.store, marked)
        self.unfinished = {version for version in marked if (VERSION, version) not in sealed}
        self.hidden = {
            version
            for version, states in self.states.items()
            if "erasing" in states and not states & {"listed", "current"}
        }
        self.committed = [version for version in self.states if version not in self.unfinished | self.hidden]
        # A replaced file's triples go in steps.
        self.settled = [
            version
            for version in self.committed
            if self.states[version] & {"pending", "current"} != {"pending"}
        ]


def seal_problems(
    collection: Collection, nodes: Sequence[NamedNode], contents: Contents | None = None
) -> Iterator[Problem]:
    standing = Standing(collection, nodes)
    versions = {each.iri: each for each in versions_by(collection, "version", standing.committed)}
    contents = contents or Contents(collection).read(standing.committed)
    required = format.format_of(collection.store) == format.FORMAT
    found = [
        *breaches(collection, standing.committed, contents, required=required),
        *false_endings(collection, [versions[node] for node in standing.settled if node in versions]),
    ]
    for node, message in found:
        yield Problem(node.value, f"in {versions[node].title}: {message}" if node in versions else message)


def removed_versions(store: Store, chain: SealChain) -> Iterator[Problem]:
    entries = chain.entries.values()
    extractions = {entry.about for entry in entries if entry.kind == EXTRACTION}
    versions = {entry.about for entry in entries} - extractions
    for collection in collections_of(store):
        versions -= Standing(collection).states.keys()
        extractions -= {row["subgraph"] for row in collection.select_each("ingest/extracted.rq", extractions)}
    yield from (Problem(node.value, "the version was sealed, and has been removed") for node in versions)
    yield from (
        Problem(node.value, "a model's extraction was sealed, and has been removed") for node in extractions
    )
