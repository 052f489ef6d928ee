"""Runs a user's query against any back end, never in this process."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from pyoxigraph import RdfFormat

from wherefrom.query.model import Query, Result
from wherefrom.query.process import Dump, SnapshotGoneError, in_worker
from wherefrom.query.snapshots import snapshot
from wherefrom.store import Store
from wherefrom.store.embedded import EmbeddedStore
from wherefrom.store.folder import FolderStore


def run(store: Store, query: Query) -> Result:
    if isinstance(store, FolderStore):
        try:
            return _on_folder(store, query)
        except SnapshotGoneError:
            return _on_folder(store, query)
    if isinstance(store, EmbeddedStore):
        return _on_callers_store(store, query)
    return _result(query, copy=store.dump)


def _on_folder(store: FolderStore, query: Query) -> Result:
    with snapshot(store) as path:
        return _result(query, snapshot=path)


def _on_callers_store(store: EmbeddedStore, query: Query) -> Result:
    with TemporaryDirectory(prefix="wherefrom-") as folder:
        path = Path(folder, "snapshot")
        try:
            with store.using():
                store.database.backup(path)
        except RuntimeError:  # it is in memory, or read-only
            return _result(query, copy=partial(store.database.dump, format=RdfFormat.N_QUADS))
        return _result(query, snapshot=path)


def _result(query: Query, *, snapshot: Path | None = None, copy: Dump | None = None) -> Result:
    head, body = in_worker(query, snapshot=snapshot, copy=copy)
    return Result(head["format"], body)
