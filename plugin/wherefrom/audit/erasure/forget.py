"""`forget`: the same updates for every back end, in an order that lets a rerun finish what a kill cut short.

For a folder they run on a copy, which then replaces the database.
"""

import re
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from uuid import uuid4

from pyoxigraph import NamedNode, Quad

from wherefrom.audit.erasure.redaction import without_content, without_documents
from wherefrom.audit.erasure.report import ErasedDocument, Erasure
from wherefrom.audit.erasure.reseal import finish_redactions, store_redacted
from wherefrom.audit.erasure.survey import Share, Survey, survey
from wherefrom.audit.erasure.targets import Target, targets_named
from wherefrom.audit.holdings import collections_of
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import all_versions
from wherefrom.ingest.removal import fact_graphs, slices_in, thin
from wherefrom.iris import SESSIONS, TraceIris
from wherefrom.store import Store
from wherefrom.store.base import batches
from wherefrom.store.describe import text
from wherefrom.store.folder import FolderStore
from wherefrom.trace.erasures import TRUSTED_SECONDS, announce_erasure
from wherefrom.trace.read import DAMAGE, parse_trace, quads_of, trace_quads

_SESSION = re.compile(rf"({SESSIONS})?[0-9a-fA-F]{{8}}(-[0-9a-fA-F]{{4}}){{3}}-[0-9a-fA-F]{{12}}")

Redact = Callable[[TraceIris, Sequence[Quad]], set[Quad]]


def preview(store: Store, name: str, only: str | None) -> Erasure:
    """Changes nothing."""
    if _SESSION.fullmatch(name):
        found = Erasure(sessions=_changed(store, _with_replays(store, name), _all_content))
    else:
        plan = survey(collections_of(store), targets_named(_collections(store, only), name))
        found = _summary(plan, _changed(store, _suspects(store, plan), _documents_of(plan)))
    return replace(found, reaches_files=isinstance(store, FolderStore))


def forget(store: Store, name: str, only: str | None) -> Erasure:
    with _exclusively(store):
        if _SESSION.fullmatch(name):
            sessions = _with_replays(store, name)
            with _erasing(store) as copy:
                done = Erasure(sessions=_changed(copy, sessions, _all_content, write=True))
        else:
            targets = targets_named(_collections(store, only), name)
            with _erasing(store) as copy:
                moved = [replace(each, collection=Collection(copy, each.collection.name)) for each in targets]
                done = _erase_documents(copy, moved)
    return replace(done, reaches_files=isinstance(store, FolderStore))


@contextmanager
def _exclusively(store: Store) -> Iterator[None]:
    with store.folder_lock.alone() if isinstance(store, FolderStore) else store.exclusive():
        announce_erasure()
        finish_redactions(store)
        yield


@contextmanager
def _erasing(store: Store) -> Iterator[Store]:
    if isinstance(store, FolderStore):
        with store.rebuilding() as copy:
            yield copy
        return
    yield store
    store.flush()
    if store.cache_folder and store.cache_folder.exists():
        shutil.rmtree(store.cache_folder)


def _erase_documents(store: Store, targets: Sequence[Target]) -> Erasure:
    """Traces go before the text by which they are found, and a version after all that hangs on it."""
    for target in targets:
        _hide(target)
    if not store.sole_writer:
        time.sleep(TRUSTED_SECONDS + 1)
    plan = survey(collections_of(store), targets)
    sessions = _changed(store, _suspects(store, plan), _documents_of(plan), write=True)
    for share in plan.shares.values():
        _delete(share)
    return _summary(plan, sessions)


def _hide(target: Target) -> None:
    collection = target.collection
    for versions in batches(target.versions, collection.store.most_values):
        collection.update("forget/hide.ru", versions=versions, token=uuid4().hex)
    graphs = fact_graphs(collection, target.versions)
    thin(collection, target.versions, slices_in(collection, graphs))
    for graph in graphs:
        collection.update("store/drop.ru", graph=graph)


def _delete(share: Share) -> None:
    collection = share.target.collection
    graphs = collection.graphs

    def delete(nodes: Iterable[NamedNode], *where: NamedNode) -> None:
        for batch in batches(nodes, collection.store.most_values):
            collection.update("forget/nodes.ru", nodes=batch, graphs=where)

    delete(share.labels, graphs.labels)
    layers = [share.layers[layer] for layer in sorted(share.layers)]
    for nodes in (share.target.failures, *layers, share.target.versions):
        delete(nodes, graphs.content, graphs.index, graphs.provenance)


def _changed(
    store: Store, sessions: Iterable[NamedNode], redact: Redact, write: bool = False
) -> tuple[str, ...]:
    changed = []
    for session in sorted(sessions, key=str):
        iris = TraceIris.parse(session)
        before = quads_of(store, iris)
        if before and (after := redact(iris, before)) != set(before):
            changed.append(session.value)
            if write:
                store_redacted(store, iris, before, after)
    return tuple(changed)


def _all_content(_: TraceIris, quads: Sequence[Quad]) -> set[Quad]:
    return without_content(quads)


def _documents_of(plan: Survey) -> Redact:
    def redact(iris: TraceIris, quads: Sequence[Quad]) -> set[Quad]:
        try:
            return without_documents(parse_trace(iris, quads), quads, plan)
        except DAMAGE:  # so there is no telling which parts are the documents'
            return without_content(quads)

    return redact


def _suspects(store: Store, plan: Survey) -> set[NamedNode]:
    """The sessions that may hold something of the documents."""
    targets = [share.target for share in plan.shares.values()]
    nodes = {node for target in targets for node in (*target.versions, *target.documents)}
    found = {row["session"] for row in store.select_each("forget/users.rq", nodes)}
    naming = {name for name, share in plan.shares.items() if any(share.names.values())}
    for row in store.select("forget/questions.rq"):
        if plan.phrases.in_(row["question"].value) or row["error"] or text(row["collection"]) in naming:
            found.add(row["session"])
    return found


def _with_replays(store: Store, session: str) -> set[NamedNode]:
    """A replay repeats the question."""
    iris = TraceIris.parse(session)
    trace_quads(store, iris)  # raises if there is none
    replays = [row for row in store.select("forget/questions.rq") if row["replayOf"]]
    found = {iris.session}
    while more := {row["session"] for row in replays if row["replayOf"] in found} - found:
        found |= more
    return found


def _collections(store: Store, only: str | None) -> list[Collection]:
    return [Collection(store, only)] if only else collections_of(store)


def _summary(plan: Survey, sessions: tuple[str, ...]) -> Erasure:
    shares = plan.shares.values()
    documents: list[ErasedDocument] = []
    copies: set[str] = set()
    for target in (share.target for share in shares):
        titles = defaultdict(list)
        for version in target.committed:
            titles[version.document].append(version.title)
        documents += (
            ErasedDocument(
                target.collection.name, node.value, next(reversed(titles[node]), None), len(titles[node])
            )
            for node in sorted(target.documents, key=str)
        )
        hashes = {version.sha256 for version in target.committed} - {None}
        copies |= {
            version.document.value
            for version in all_versions(target.collection)
            if version.sha256 in hashes and version.document not in target.documents
        }
    return Erasure(
        documents=tuple(documents),
        edges=sum(len(share.edges) for share in shares),
        labels=tuple(sorted({label for share in shares for label in share.labels.values()})),
        failures=sum(len(share.target.failures) for share in shares),
        sessions=sessions,
        copies=tuple(sorted(copies)),
    )
