"""Makes a version appear whole or not at all.

A version is first marked as pending, then its data is written in bulk where no question looks, and one update
makes it current. Whatever a killed process left pending is swept away by the next writer.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import uuid4

from pyoxigraph import NamedNode, Quad

from wherefrom import iris
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import Version, versions_by
from wherefrom.errors import StoreError
from wherefrom.store.describe import describe, now, term
from wherefrom.vocab import DC, PROV, RDF, RDFS, TG, WF

_LONGEST_REMOTE_JOB = timedelta(days=1)


@dataclass(frozen=True)
class Draft:
    """A version that is about to be written."""

    iri: NamedNode
    document: NamedNode
    previous: Version | None
    header: tuple[Quad, ...]  # what makes it a tg:Document, kept back until the commit


def draft(
    collection: Collection,
    document: NamedNode,
    previous: Version | None,
    *,
    kind: str,
    title: str,
    location: str,
    sha256: str | None = None,
    media_type: str | None = None,
    page_count: int | None = None,
) -> Draft:
    """`previous` is the document's latest version, and part of the IRI: going back to old text is a revision."""
    version = iris.minted("version", collection.name, document, sha256, previous and previous.iri)
    graph = collection.graphs.provenance
    header = describe(
        graph,
        version,
        (RDF.type, [TG.Document, PROV.Entity]),
        (RDFS.label, title),
        (DC.title, title),
        (PROV.specializationOf, document),
        (PROV.atLocation, NamedNode(location)),
        (PROV.wasRevisionOf, previous.iri if previous else None),
        (WF.kind, kind),
        (WF.sha256, sha256),
        (TG.mimeType, media_type),
        (TG.pageCount, page_count),
    )
    return Draft(version, document, previous, (*header, Quad(document, WF.currentVersion, version, graph)))


def latest(collection: Collection, documents: Sequence[NamedNode]) -> dict[NamedNode, Version]:
    """The current version of each document that has one, else its last."""
    versions = sorted(versions_by(collection, "document", documents), key=lambda found: found.until is None)
    return {version.document: version for version in versions}


@contextmanager
def pending(collection: Collection, drafts: Sequence[Draft]) -> Iterator[None]:
    """Stage the drafts' data, and commit them, inside this."""
    job, since = uuid4().hex, now()
    with collection.store.running(job):
        marks = (WF.job, job), (WF.pendingSince, since)
        graph = collection.graphs.provenance
        collection.store.add(
            [
                quad
                for new in drafts
                for quad in describe(graph, new.iri, (WF.pendingFor, new.document), *marks)
            ]
        )
        yield


def commit(
    collection: Collection,
    drafts: Sequence[Draft],
    *,
    subgraphs: Sequence[NamedNode] = (),
    retired: Sequence[NamedNode] = (),
    embedder: str | None = None,
) -> None:
    """Makes the drafts current, asserts the facts of `subgraphs`, and withdraws the facts that only the
    versions they replace, or those of the `retired` documents, supported."""
    versions = [new.iri for new in drafts]
    with collection.store.writing():
        if len({row["version"] for row in collection.select_each("ingest/staged.rq", versions)}) < len(
            drafts
        ):
            raise StoreError("the document was erased while it was being written; run the command again")
        documents = [*retired, *(new.document for new in drafts)]
        outgoing = [
            row
            for row in collection.select_each("ingest/current.rq", documents)
            if row["version"] not in versions
        ]
        collection.update(
            "ingest/commit.ru",
            versions=versions,
            headers=[quad for new in drafts for quad in new.header],
            subgraphs=list(subgraphs),
            outgoing={row["version"] for row in outgoing},
            outgoing_graphs={row["factGraph"] for row in outgoing} - {None},
            embedder=embedder,
            now=term(now()),
            token=uuid4().hex,
        )
        collection.store.flush()


def sweep(collection: Collection) -> None:
    """Removes what was staged by processes that have died."""
    store = collection.store
    with store.writing():
        alive: dict[NamedNode, bool] = defaultdict(bool)
        for row in collection.select("ingest/pending.rq"):
            recent = now() - datetime.fromisoformat(row["since"].value) < _LONGEST_REMOTE_JOB
            alive[row["version"]] |= store.is_running(row["job"].value) or (recent and not store.sole_writer)
        for version in (version for version, lives in alive.items() if not lives):
            graphs = [row["factGraph"] for row in collection.select("ingest/fact-graphs.rq", version=version)]
            collection.update("ingest/discard.ru", version=version, graphs=graphs)
