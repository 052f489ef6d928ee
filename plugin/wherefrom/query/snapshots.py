"""A store's state at one moment, for a worker to read: hard links, so it costs no space and little time."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from wherefrom.store.folder import FolderStore

_THIS_PROCESS = f"query-{uuid4().hex[:12]}-"


@contextmanager
def snapshot(store: FolderStore) -> Iterator[Path]:
    """One for each query, so that it sees every write and no copy of erased text outlives it."""
    path = store.folder / "snapshots" / (_THIS_PROCESS + uuid4().hex[:12])
    with store.reading():  # names a missing store, before `running` would make its folder
        _sweep(store, path.parent)
    with store.running(path.name):
        try:
            # As a writer: it must not fall between the steps of `forget`, and beside a flush both would hang.
            with store.writing(), store.using():
                path.parent.mkdir(exist_ok=True)
                store.database.backup(path)
            yield path
        finally:
            shutil.rmtree(path, ignore_errors=True)


def _sweep(store: FolderStore, folder: Path) -> None:
    """Removes what killed processes left. A snapshot that is still being made ends in `.tmp`."""
    for path in folder.glob("*"):
        if not path.name.startswith(_THIS_PROCESS) and not store.is_running(path.stem):
            shutil.rmtree(path, ignore_errors=True)
