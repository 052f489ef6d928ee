"""Passing copies of a store's text, kept in its folder, where `forget` reaches them even after a kill."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from wherefrom.query.process import Data
from wherefrom.store import Store
from wherefrom.store.folder import FolderStore

_THIS_PROCESS = f"query-{uuid4().hex[:12]}-"


@contextmanager
def snapshot(store: FolderStore) -> Iterator[Data]:
    """Hard links, so it costs no space and little time. One for each query, so that it sees every write."""
    if store.read_only:
        with store.reading():
            yield Data(snapshot=store.folder)
        return
    with _place(store) as path:
        # As a writer: it must not fall between the steps of `forget`, and beside a flush both would hang.
        with store.writing(), store.using():
            path.parent.mkdir(exist_ok=True)
            store.database.backup(path)
            # Nobody opens this, so `forget` can delete it even on Windows, which keeps a file that is open.
            (marker := path / "wanted").touch()
        yield Data(snapshot=path, marker=marker)


@contextmanager
def scratch_folder(store: Store) -> Iterator[Path]:
    """For a file on its way in."""
    if isinstance(store, FolderStore):
        with _place(store) as path:
            path.mkdir(parents=True)
            yield path
    else:
        with TemporaryDirectory(prefix="wherefrom-") as folder:
            yield Path(folder)


@contextmanager
def _place(store: FolderStore) -> Iterator[Path]:
    path = store.folder / "snapshots" / (_THIS_PROCESS + uuid4().hex[:12])
    with store.reading():  # names a missing store, before `running` would make its folder
        _sweep(store, path.parent)
    with store.running(path.name):
        try:
            yield path
        finally:
            shutil.rmtree(path, ignore_errors=True)


def _sweep(store: FolderStore, folder: Path) -> None:
    """Removes what killed processes left. A snapshot that is still being made ends in `.tmp`."""
    for path in folder.glob("*"):
        if not path.name.startswith(_THIS_PROCESS) and not store.is_running(path.stem):
            shutil.rmtree(path, ignore_errors=True)
