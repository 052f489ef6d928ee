"""`forget`: the same updates for every back end, in an order that lets a rerun finish what a kill cut short.

For a folder they run on a copy, which then replaces the database.
"""

import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from uuid import uuid4

from pyoxigraph import NamedNode

from wherefrom.audit.erasure.record import put_on_record
from wherefrom.audit.erasure.report import ErasedDocument, Erasure
from wherefrom.audit.erasure.reseal import finish_redactions
from wherefrom.audit.erasure.sessions import redact_sessions, with_replays
from wherefrom.audit.erasure.survey import Share, Survey, survey
from wherefrom.audit.erasure.targets import Target, targets_named
from wherefrom.catalog.collection import Collection, collections_of
from wherefrom.errors import UsageError
from wherefrom.ingest.contents import Contents
from wherefrom.ingest.removal import fact_graphs, slices_in, thin
from wherefrom.ingest.repair import withdraw_strays
from wherefrom.ingest.sealing import breaches, upgrade
from wherefrom.iris import SESSIONS
from wherefrom.store import Store
from wherefrom.store.base import batches
from wherefrom.store.folder import FolderStore
from wherefrom.trace.erasures import TRUSTED_SECONDS, announce_erasure

_SESSION = re.compile(rf"({SESSIONS})?[0-9a-fA-F]{{8}}(-[0-9a-fA-F]{{4}}){{3}}-[0-9a-fA-F]{{12}}")


def preview(store: Store, names: Sequence[str], only: str | None) -> Erasure:
    """Changes nothing."""
    targets, sessions = _named(store, names, only)
    plan = survey(collections_of(store), targets)
    found = _summary(plan, *redact_sessions(store, plan, sessions, write=False))
    return replace(found, reaches_files=isinstance(store, FolderStore))


def forget(store: Store, names: Sequence[str], only: str | None) -> Erasure:
    with _exclusively(store):
        targets, sessions = _named(store, names, only)
        with _erasing(store) as copy:
            upgrade(copy)
            moved = [replace(each, collection=Collection(copy, each.collection.name)) for each in targets]
            done = _erase(copy, moved, sessions)
    return replace(done, reaches_files=isinstance(store, FolderStore))


def _named(store: Store, names: Sequence[str], only: str | None) -> tuple[list[Target], set[NamedNode]]:
    """Raises if any name stands for nothing, so that a slip erases none of the others."""
    if not names:
        raise UsageError("name a document, a folder or a session to forget")
    sessions = with_replays(store, [name for name in names if _SESSION.fullmatch(name)])
    collections = [Collection(store, only)] if only else collections_of(store)
    return targets_named(collections, [name for name in names if not _SESSION.fullmatch(name)]), sessions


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
    store.clear_caches()


def _erase(store: Store, targets: Sequence[Target], sessions: set[NamedNode]) -> Erasure:
    """Traces go before the text by which they are found, and a version after all that hangs on it."""
    for target in targets:
        is_damaged = not _is_intact(target)
        _hide(target)
        if is_damaged:  # so its evidence may no longer lead to all of its facts
            withdraw_strays(target.collection)
    if targets and not store.sole_writer:
        time.sleep(TRUSTED_SECONDS + 1)
    plan = survey(collections_of(store), targets)
    done = _summary(plan, *redact_sessions(store, plan, sessions, write=True))
    put_on_record(store, plan, done)
    for share in plan.shares.values():
        _delete(share)
    return done


def _is_intact(target: Target) -> bool:
    collection, texts = target.collection, [each.iri for each in target.committed if each.kind == "text"]
    contents = Contents(collection).read(texts)
    return not (target.unlisted or any(breaches(collection, texts, contents, required=True)))


def _hide(target: Target) -> None:
    collection = target.collection
    for versions in batches(target.versions, collection.store.most_values):
        collection.update("forget/hide.ru", versions=versions, token=uuid4().hex)
    graphs = fact_graphs(collection, target.versions)
    thin(collection, target.versions, slices_in(collection, graphs))
    for graph in (*graphs, collection.graphs.links):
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


def _summary(plan: Survey, sessions: tuple[str, ...], trimmed: tuple[str, ...]) -> Erasure:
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
        holders = {document for (document,) in target.collection.select_each("forget/copies.rq", hashes)}
        copies |= {document.value for document in holders - target.documents}
    return Erasure(
        documents=tuple(documents),
        edges=sum(len(share.edges) for share in shares),
        labels=tuple(sorted({label for share in shares for label in share.labels.values()})),
        failures=sum(len(share.target.failures) for share in shares),
        sessions=sessions,
        trimmed=trimmed,
        copies=tuple(sorted(copies)),
    )
