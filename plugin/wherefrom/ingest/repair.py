"""Puts a damaged version back as it was sealed, from the file that it was read from.

Nothing is touched unless what the file gives matches the seal. If it does not, say because a reader has
changed, the file becomes a new version, and `verify` goes on reporting the old one.
"""

from collections.abc import Callable, Iterable, Sequence
from uuid import uuid4

from pyoxigraph import NamedNode, Quad, Triple

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.edges import spelled_name
from wherefrom.catalog.holdings import fact_drift
from wherefrom.ingest.commit import NewVersion
from wherefrom.ingest.contents import UNSEALED, Contents, is_label_of
from wherefrom.ingest.removal import fact_graphs, slices_in, thin
from wherefrom.ingest.sealing import breaches
from wherefrom.store.base import batches
from wherefrom.store.describe import Description, describe, moment
from wherefrom.trace.entries import VERSION, sealed_entries
from wherefrom.vocab import PROV, RDFS, TG, WF

# The draft of a document, given the version before it.
Redraft = Callable[[NamedNode | None], NewVersion]

_HOW_READ = (WF.reader, WF.encoding, WF.encodingChosenFor)
_MOST_QUADS = 1000  # in one request


def damaged(collection: Collection, documents: Iterable[NamedNode]) -> dict[NamedNode, NamedNode]:
    """The current version of each document for which that fails its seal, or lacks its facts."""
    current = {
        row["version"]: row["document"] for row in collection.select_each("ingest/current.rq", documents)
    }

    def suspects(versions: Sequence[NamedNode]) -> set[NamedNode]:
        contents = Contents(collection).read(versions)
        contents.extractions.clear()  # no file gives back what a model said
        found = breaches(collection, versions, contents, required=False)
        return {version for version, _ in found} | contents.unasserted()

    if not (current and (found := suspects(list(current)))):
        return {}
    with collection.store.exclusive():  # another process may have been replacing them
        still = {row["version"] for row in collection.select_each("ingest/current.rq", current.values())}
        return {current[version]: version for version in suspects(list(found & still))}


def sealed_header(
    collection: Collection, version: NamedNode, redraft: Redraft, contents: Contents
) -> list[Quad] | None:
    """What was said of the version at first, if with the `contents` that its file gives that is as sealed."""
    stored = _description(collection, version)
    found = Description(stored)
    new = redraft(found.one(version, PROV.wasRevisionOf))
    seals = sealed_entries(collection.store, [version]).get((VERSION, version), [])
    if new.iri != version or not seals:
        return None
    header = [quad for quad in new.header if quad.predicate not in _HOW_READ]
    header += (quad for quad in stored if quad.predicate in _HOW_READ)
    contents.add_quads(version, header)
    # A version is sealed as it begins, unless it came from a format-1 store.
    for since in (seals[0].time, moment(found.one(version, PROV.generatedAtTime))):
        if all(seal.matches(contents.digest(version, since)) for seal in seals):
            return header + describe(collection.graphs.provenance, version, (PROV.generatedAtTime, since))
    return None


def restore_text(
    collection: Collection, version: NamedNode, redraft: Redraft, quads: list[Quad], contents: Contents
) -> bool:
    """`quads` and `contents` are of the version's source chain, made afresh."""
    store, header = collection.store, sealed_header(collection, version, redraft, contents)
    if header is None:
        return False
    wanted = [*quads, *header]
    with store.exclusive():
        if not collection.select("ingest/is-current.rq", version=version):
            return False
        for _ in range(2):  # what was cut off from the version is found only once it is joined again
            _remove(collection, _foreign(collection, version, set(wanted)))
            store.add(wanted)
        settle(collection, [version])
    return True


def restore_graphs(
    collection: Collection, version: NamedNode, header: list[Quad], stage: Callable[[], None]
) -> None:
    """`stage` writes a loaded file's graphs and evidence again."""
    with collection.store.exclusive():
        if not collection.select("ingest/is-current.rq", version=version):
            return
        graphs = fact_graphs(collection, [version])
        thin(collection, [version], slices_in(collection, graphs), evidence=True)
        collection.update("ingest/discard.ru", version=version, graphs=graphs, keep_description=True)
        stage()
        extra = set(_description(collection, version)) - set(header)
        _remove(collection, [quad for quad in extra if quad.predicate not in UNSEALED])
        collection.store.add(header)
        _announce(collection)


def settle(collection: Collection, versions: Sequence[NamedNode]) -> None:
    """Makes the facts what the current evidence states, and these versions' labels what their IRIs say."""
    store, graphs = collection.store, collection.graphs
    with store.exclusive():
        wrong = set().union(*Contents(collection).read(versions).mislabelled().values())
        rows = collection.select_each("catalog/labels.rq", wrong)
        _remove(
            collection,
            [
                Quad(node, RDFS.label, label, graphs.labels)
                for node, label in rows
                if not is_label_of(node, label.value)
            ],
        )
        spelt = [
            quad for node in wrong for quad in describe(graphs.labels, node, (RDFS.label, spelled_name(node)))
        ]
        missing = withdraw_strays(collection)
        store.add(spelt + [Quad(s, p, o, graphs.facts) for s, p, o in missing])
        _announce(collection)


def withdraw_strays(collection: Collection) -> set[Triple]:
    """Removes the facts that no evidence states, and returns those that are missing."""
    missing, stray = fact_drift(collection)
    _remove(collection, [Quad(s, p, o, collection.graphs.facts) for s, p, o in stray])
    return missing


def _foreign(collection: Collection, version: NamedNode, wanted: set[Quad]) -> list[Quad]:
    """What the version's chain holds that is not its own, not a model's, and not another version's."""
    contents = Contents(collection).read([version])
    models = contents.extractions[version]
    spared = models.union(*(contents.evidence[subgraph] for subgraph in models))
    stored = set(collection.store.quads("verify/sources.rq", g=collection.graphs, versions=[version]))
    chunks = {quad.subject for quad in stored if quad.predicate == TG.chunkIndex}
    own = {version, *chunks, *(quad.subject for quad in stored if quad.predicate == WF.position)}
    return [
        quad
        for quad in stored - wanted
        if quad.subject not in spared
        and quad.predicate not in {*UNSEALED, WF.currentVersion}
        and (quad.predicate != PROV.wasDerivedFrom or quad.subject in own or quad.object in chunks)
    ]


def _description(collection: Collection, version: NamedNode) -> list[Quad]:
    return collection.store.quads("ingest/description.rq", g=collection.graphs, version=version)


def _remove(collection: Collection, quads: Sequence[Quad]) -> None:
    for some in batches(quads, _MOST_QUADS):
        collection.update("ingest/remove.ru", quads=some)


def _announce(collection: Collection) -> None:
    """An index takes a version for unchanging, so those that were built from the damage must go."""
    store = collection.store
    collection.update("ingest/revise.ru", token=uuid4().hex)
    store.flush()
    store.clear_caches()
