"""Makes a version appear whole or not at all.

A version is first marked as pending, then its data is written in bulk where no question looks, and one update
makes it current and seals it. Whatever a killed process left pending is swept away by the next
writer.

A remote server may stop part way through that update, and a large file's old triples go only after it. So the
marks go last, and the next writer finishes the work for a version that is both marked and committed.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from collections.abc import Collection as Many
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import uuid4

from pyoxigraph import Literal, NamedNode, Quad

from wherefrom import iris
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import Version, versions_by
from wherefrom.errors import StoreError
from wherefrom.ingest.contents import Contents, retirement_digest
from wherefrom.ingest.removal import discard, fact_graphs, slices_in, thin
from wherefrom.ingest.sealing import addition, seal_unsealed, upgrade
from wherefrom.store import format
from wherefrom.store.base import batches
from wherefrom.store.describe import describe, now, term
from wherefrom.trace.entries import RETIREMENT, VERSION
from wherefrom.trace.seal import Heads
from wherefrom.vocab import DC, PROV, RDF, RDFS, TG, WF

Terms = tuple[NamedNode, NamedNode, NamedNode | Literal]  # of a triple

_LONGEST_REMOTE_JOB = timedelta(days=1)
_MOST_REMOTE_VERSIONS = 50  # in one update: Virtuoso refuses a request that compiles to 10,000 lines
# What each property says of a version. A later one overrules an earlier one.
_STATES = {WF.pendingFor: "pending", PROV.generatedAtTime: "current", PROV.invalidatedAtTime: "superseded"}


class _ErasedError(StoreError):
    pass


@dataclass(frozen=True)
class NewVersion:
    """A version that is about to be written."""

    iri: NamedNode
    document: NamedNode
    header: tuple[Quad, ...]  # what makes it a tg:Document, kept back until the commit


def draft(
    collection: Collection,
    document: NamedNode,
    previous: Version | NamedNode | None,
    *,
    kind: str,
    title: str,
    location: str,
    sha256: str | None = None,
    media_type: str | None = None,
    page_count: int | None = None,
    reader: str | None = None,
    encoding: str | None = None,
    encoding_chosen_for: str | None = None,
) -> NewVersion:
    """`previous` is the document's latest version, and part of the IRI, so old text can come back."""
    before = previous.iri if isinstance(previous, Version) else previous
    version = iris.minted("version", collection.name, document, sha256, before)
    graph = collection.graphs.provenance
    header = describe(
        graph,
        version,
        (RDF.type, [TG.Document, PROV.Entity]),
        (RDFS.label, title),
        (DC.title, title),
        (PROV.specializationOf, document),
        (PROV.atLocation, NamedNode(location)),
        (PROV.wasRevisionOf, before),
        (WF.kind, kind),
        (WF.sha256, sha256),
        (TG.mimeType, media_type),
        (TG.pageCount, page_count),
        (WF.reader, reader),
        (WF.encoding, encoding),
        (WF.encodingChosenFor, encoding_chosen_for),
    )
    return NewVersion(version, document, tuple(header))


def latest(collection: Collection, documents: Sequence[NamedNode]) -> dict[NamedNode, Version]:
    """The current version of each document that has one, else its last."""
    versions = sorted(versions_by(collection, "document", documents), key=lambda found: found.until is None)
    return {version.document: version for version in versions}


def publish(
    collection: Collection,
    drafts: Sequence[NewVersion],
    stage: Callable[[], None],
    *,
    facts: Many[Terms] = (),
    embedder: str | None = None,
    known: Contents | None = None,
) -> None:
    """Marks the drafts as pending, calls `stage` to write their data, and commits them."""
    job = uuid4().hex
    with collection.store.running(job):
        _mark(collection, {new.iri: new.document for new in drafts}, job)
        stage()
        try:
            commit(collection, drafts, facts=facts, embedder=embedder, known=known)
        except _ErasedError:
            # On a remote store, `forget` may have cut the links to what was staged after it. Written again,
            # the versions are whole, and so can be found and removed.
            standing = _standing(collection, [new.iri for new in drafts])
            erased = {new.iri: new.document for new in drafts if new.iri not in standing}
            _mark(collection, erased, job)
            stage()
            for version in erased:
                discard(collection, version)
            raise


def commit(
    collection: Collection,
    drafts: Sequence[NewVersion],
    *,
    facts: Many[Terms] = (),
    retired: Sequence[NamedNode] = (),
    embedder: str | None = None,
    known: Contents | None = None,
) -> None:
    """Makes the drafts current, asserts their new `facts`, and withdraws the facts that only the
    versions they replace, or those of the `retired` documents, supported. What is not `known` of the drafts
    is read back, to be sealed."""
    store, contents = collection.store, known or Contents(collection)
    contents.read([new.iri for new in drafts if new.iri not in contents])
    with store.exclusive():
        if store.sole_writer:
            _commit(collection, drafts, retired, contents, facts, embedder)
        else:
            if embedder and collection.state().embedder not in (None, embedder):
                raise StoreError("another process began this collection with another embedder; run again")
            # All of a version's facts: another process may have withdrawn those of the subgraphs it reuses.
            for some in batches(drafts, _MOST_REMOTE_VERSIONS):
                _commit(collection, some, (), contents, None, embedder)
            for documents in batches(retired, _MOST_REMOTE_VERSIONS):
                _commit(collection, (), documents, contents, None, embedder)
        store.flush()


def begin_writing(collection: Collection) -> None:
    """Makes the store, or brings it up to date."""
    format.initialise(collection.store)
    sweep(collection)
    upgrade(collection.store)


def sweep(collection: Collection) -> None:
    """Finishes the commits of processes that have died, and removes what they had only staged."""
    store = collection.store
    if not collection.select("ingest/pending.rq"):
        return
    with store.exclusive():
        alive: dict[NamedNode, bool] = defaultdict(bool)
        committed = set()
        for row in collection.select("ingest/pending.rq"):
            recent = now() - datetime.fromisoformat(row["since"].value) < _LONGEST_REMOTE_JOB
            alive[row["version"]] |= store.is_running(row["job"].value) or (recent and not store.sole_writer)
            if row["committed"]:
                committed.add(row["version"])
        for versions in batches(committed, _MOST_REMOTE_VERSIONS):
            seal_unsealed(collection, versions)
            _switch(collection, [], [], _standing(collection, versions), Contents(collection), None, None)
        for version, lives in alive.items():
            if not lives and version not in committed:
                discard(collection, version)


def _mark(collection: Collection, documents: dict[NamedNode, NamedNode], job: str) -> None:
    """`documents` gives the document of each version."""
    graph, marks = collection.graphs.provenance, ((WF.job, job), (WF.pendingSince, now()))
    described = (describe(graph, version, (WF.pendingFor, of), *marks) for version, of in documents.items())
    collection.store.add([quad for quads in described for quad in quads])


def _standing(collection: Collection, versions: Sequence[NamedNode]) -> dict[NamedNode, str]:
    """Whether each is "pending", "current" or "superseded". One that was erased is left out."""
    rows = list(collection.select_each("ingest/staged.rq", versions))
    return {row["version"]: state for mark, state in _STATES.items() for row in rows if row["p"] == mark}


def _commit(
    collection: Collection,
    drafts: Sequence[NewVersion],
    retired: Sequence[NamedNode],
    contents: Contents,
    facts: Many[Terms] | None,
    embedder: str | None,
) -> None:
    standing = _standing(collection, [new.iri for new in drafts])
    if len(standing) < len(drafts):
        raise _ErasedError("the document was erased while it was being written; run the command again")
    incoming = [new for new in drafts if standing[new.iri] == "pending"]  # the rest another process committed
    rows = collection.select_each("ingest/current.rq", [*retired, *(new.document for new in incoming)])
    outgoing = {row["version"]: row["document"] for row in rows}
    standing |= {new.iri: "current" for new in incoming} | dict.fromkeys(outgoing, "superseded")
    _switch(collection, incoming, list(outgoing.items()), standing, contents, facts, embedder)


def _switch(
    collection: Collection,
    incoming: Sequence[NewVersion],
    outgoing: Sequence[tuple[NamedNode, NamedNode]],
    standing: dict[NamedNode, str],
    contents: Contents,
    facts: Many[Terms] | None,
    embedder: str | None,
) -> None:
    """`standing` is what the marked versions will be once `incoming` has replaced `outgoing`. Without
    `facts`, those of every current one are read from its evidence."""
    superseded = [version for version, state in standing.items() if state == "superseded"]
    current = [version for version, state in standing.items() if state == "current"]
    graphs = fact_graphs(collection, superseded)
    slices = slices_in(collection, graphs)
    if outgoing and (slices or not collection.store.sole_writer):
        _mark(collection, dict(outgoing), uuid4().hex)
    heads = Heads.of(collection.store)
    time, replaced = heads.next_time(), {new.document for new in incoming}
    for new in incoming:
        contents.add_quads(new.iri, new.header)
    sealed = [(VERSION, new.iri, contents.digest(new.iri, time)) for new in incoming]
    sealed += ((RETIREMENT, old, retirement_digest(old, time)) for old, of in outgoing if of not in replaced)
    only_adds = collection.store.sole_writer and incoming and facts is not None and not superseded
    collection.update(
        "ingest/commit-new.ru" if only_adds else "ingest/commit.ru",
        headers=[quad for new in incoming for quad in new.header],
        incoming=[(new.iri, new.document) for new in incoming],
        outgoing=outgoing,
        current=current,
        superseded=superseded,
        graphs=graphs,
        finish=not slices,
        facts=None if facts is None else list(map(list, facts)),
        embedder=embedder,
        now=term(time),
        sealing=addition(heads, time, sealed),
        token=uuid4().hex,
    )
    if slices:
        thin(collection, superseded, slices)
        collection.update("ingest/finish.ru", graphs=graphs, current=current, superseded=superseded)
