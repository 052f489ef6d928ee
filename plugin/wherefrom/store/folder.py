"""The default store: a pyoxigraph database in a folder, which any number of processes may share."""

import os
from collections.abc import Container, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import pyoxigraph
from filelock import FileLock, Timeout

from wherefrom.errors import StoreError
from wherefrom.settings import Settings
from wherefrom.store import swap
from wherefrom.store.embedded import OxigraphStore
from wherefrom.store.folder_lock import OWNER_FILE, FolderLock
from wherefrom.store.read_only import ReadOnlyLock, is_read_only

_DATABASE_FILE = "CURRENT"
_BYTES_PER_QUAD = 250
_LONGEST_LOG = 8_000_000  # bytes; the next process to open the store has to replay it


class FolderStore(OxigraphStore):
    is_folder = True

    def __init__(self, settings: Settings, folder: Path) -> None:
        super().__init__(settings)
        self.name = str(folder)
        self.folder = folder
        self.cache_folder = folder / "cache"
        self.read_only = is_read_only(folder, folder / OWNER_FILE, folder / _DATABASE_FILE) and self.exists()
        opener = partial(_open, folder, self.read_only)
        self.folder_lock = FolderLock(folder, opener, settings.store_timeout, read_only=self.read_only)

    @property
    def database(self) -> pyoxigraph.Store:
        assert self.folder_lock.database is not None
        return self.folder_lock.database

    @contextmanager
    def using(self, template: str = "") -> Iterator[None]:
        with super().using(template), self.reading():
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self.reading(), super().writing():
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        if self.folder_lock.database is None and not self.exists():
            raise StoreError(
                f"there is no store at {self.folder}; make one with `wherefrom ingest` or `wherefrom load`, "
                "or point WHEREFROM_STORE at yours"
            )
        with self.folder_lock.held():
            yield

    def exists(self) -> bool:
        return (self.folder / OWNER_FILE).exists() or (self.folder / _DATABASE_FILE).exists()

    def require_writable(self) -> None:
        if self.read_only:
            raise StoreError(
                f"the store {self.name} is read-only, and this has to write to it; use a copy that is not"
            )

    def create(self) -> None:
        self.require_writable()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if any(not file.name.startswith(".") for file in self.folder.iterdir()) and not self.exists():
                raise StoreError(f"{self.folder} holds other files; give the store a new or empty folder")
            (self.folder / OWNER_FILE).touch()
        except OSError as error:
            raise StoreError(f"cannot make a store at {self.folder}: {error.strerror}") from error

    def flush(self) -> None:
        """Syncs the write-ahead log, which is as durable as writing the tables out. That would leave a file
        in each index after every question, and cost more to compact than the question did."""
        with self.writing(), self.using():
            logs = list(self.folder.glob("[0-9]*.log"))
            if os.name != "posix" or not logs or sum(map(_size, logs)) > _LONGEST_LOG:
                super().flush()
                return
            for path in (*logs, self.folder):
                with suppress(FileNotFoundError):  # deleted, so its writes are in synced tables
                    swap.sync(path)

    def tidy(self) -> None:
        """Compaction speeds queries up several times but rewrites all, so it waits for a large share."""
        staged, self._staged = self._staged, 0
        with self.writing(), self.using():  # beside a backup in another thread, it would never return
            if staged > 100_000 and 4 * staged * _BYTES_PER_QUAD > self.size():
                self.database.optimize()

    def size(self) -> int:
        """Bytes on disk."""
        return sum(map(_size, self.folder.rglob("*")))

    @contextmanager
    def running(self, job: str) -> Iterator[None]:
        self.require_writable()
        lock = self._job_lock(job)
        try:
            with lock:
                yield
        finally:
            _discard(Path(lock.lock_file))

    def is_running(self, job: str) -> bool:
        path = self.folder / "running" / job
        lock = ReadOnlyLock(path) if self.read_only else self._job_lock(job)
        try:
            lock.acquire(timeout=0.05)  # long enough for another process that is only looking
        except Timeout:
            return True
        lock.release()
        if not self.read_only:
            _discard(path)
        return False

    def _job_lock(self, job: str) -> FileLock:
        return FileLock(self.folder / "running" / job, thread_local=False)

    @contextmanager
    def rebuilding(self, without: Container[object] = ()) -> Iterator["FolderStore"]:
        """Inside `folder_lock.alone`. Gives a copy to change, then replaces the database with what it holds,
        but for the graphs in `without`.

        RocksDB keeps deleted text in its files, so the quads go into a database that never saw it.
        """
        self.require_writable()
        workshop = self.folder / swap.WORKSHOP
        copy, fresh = (FolderStore(self.settings, workshop / name) for name in ("copy", "fresh"))
        with self.using():
            try:
                workshop.mkdir()
                with closing(copy), closing(fresh):
                    self.database.backup(copy.folder)
                    yield copy
                    fresh.create()
                    fresh.copy_from(copy, without)
                    with fresh.using():
                        fresh.database.optimize()
                        fresh.database.flush()
                for lock in fresh.folder.glob("wherefrom.*"):  # or they would replace those that are held
                    lock.unlink()
                swap.commit(self.folder, fresh.folder)
            finally:
                self.folder_lock.reopen()

    def close(self) -> None:
        self.folder_lock.release()


def _discard(lock: Path) -> None:
    with suppress(PermissionError):  # on Windows, while another process that is only looking has it open
        lock.unlink(missing_ok=True)


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except FileNotFoundError:  # compacted away just now
        return 0


def _open(folder: Path, read_only: bool) -> pyoxigraph.Store:
    try:
        if read_only:
            if swap.is_unfinished(folder):
                raise StoreError(
                    f"{folder} was copied in the middle of `forget`; open a writable copy once to finish it"
                )
            return pyoxigraph.Store.read_only(str(folder))
        swap.finish(folder)
        database = pyoxigraph.Store(folder)
    except OSError as error:
        if "LOCK" in str(error):
            raise StoreError(
                f"the store {folder} is locked by another program; close it there, "
                "or point WHEREFROM_STORE at that program's SPARQL endpoint"
            ) from error
        raise StoreError(f"cannot open the store {folder}: {error}") from error
    except RuntimeError as error:
        raise StoreError(f"the store {folder} is damaged ({error}); restore it from an export") from error
    for file in folder.glob("bulk-*.sst"):  # of a load that was killed, or that filled the disk
        file.unlink()
    return database
