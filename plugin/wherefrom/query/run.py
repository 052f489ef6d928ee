"""Runs a user's query against any back end, never in this process."""

import logging
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, cast

from pyoxigraph import RdfFormat

from wherefrom import iris
from wherefrom.query.errors import NeedsCopyError
from wherefrom.query.model import Query, Result
from wherefrom.query.process import Data, SnapshotGoneError, in_worker
from wherefrom.query.snapshots import snapshot
from wherefrom.store import Store
from wherefrom.store.embedded import EmbeddedStore
from wherefrom.store.folder import FolderStore

if TYPE_CHECKING:
    from wherefrom.store.remote import RemoteStore

_NO_GRAPH = (iris.GRAPHS + "none",)  # an empty list would leave the choice of graphs to the server

log = logging.getLogger(__name__)


def run(store: Store, query: Query) -> Result:
    if isinstance(store, EmbeddedStore):
        return _on_callers_store(store, query)
    if not isinstance(store, FolderStore):
        return _on_remote_store(cast("RemoteStore", store), query)
    try:
        return _on_folder(store, query)
    except SnapshotGoneError:
        return _on_folder(store, query)


def _on_folder(store: FolderStore, query: Query) -> Result:
    with snapshot(store) as data:
        return in_worker(query, data, store.settings.languages)


def _on_callers_store(store: EmbeddedStore, query: Query) -> Result:
    with TemporaryDirectory(prefix="wherefrom-") as folder:
        path = Path(folder, "snapshot")
        data = Data(snapshot=path)
        try:
            with store.writing(), store.using():
                store.database.backup(path)
        except RuntimeError:  # it is in memory, or read-only
            data = Data(copy=partial(store.database.dump, format=RdfFormat.N_QUADS))
        return in_worker(query, data, store.settings.languages)


def _on_remote_store(store: "RemoteStore", query: Query) -> Result:
    """Only wherefrom's graphs are in reach: our credentials may open others' graphs in a shared store."""
    if not store.holds_wrapped_literals():
        with suppress(NeedsCopyError):
            return _handed_on(store, query)
    log.warning(
        "%s cannot run this query as it stands, so it runs on a copy of wherefrom's graphs", store.name
    )
    copy = Data(copy=store.dump, triple_terms=store.dialect.triple_terms)
    return in_worker(query, copy, store.settings.languages)


def _handed_on(store: "RemoteStore", query: Query) -> Result:
    settings = store.settings
    own = tuple(graph.value for graph in store.own_graphs())
    chosen = query.default_graphs, query.named_graphs
    default, named = (tuple(filter(own.__contains__, some)) if any(chosen) else own for some in chosen)
    endpoint = {
        "url": settings.store,
        "user": settings.store_user,
        "password": settings.store_password,
        "token": settings.store_token,
        "timeout": settings.store_timeout,
        "templates": settings.templates,
        "contact": settings.contact,
    }
    confined = replace(query, default_graphs=default or _NO_GRAPH, named_graphs=named or _NO_GRAPH)
    return in_worker(
        confined, Data(remote=endpoint, triple_terms=store.dialect.triple_terms), settings.languages
    )
