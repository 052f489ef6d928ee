"""Lets processes take turns at a folder that only one of them can have open.

Whoever has the database open holds the owner lock. Whoever wants it holds the queue lock while waiting. The
owner watches the queue, and closes the database between two operations when somebody is there. So a server, a
long ingest and a one-shot question interleave, none of them is special, and a kill frees every lock.
"""

import logging
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyoxigraph
from filelock import BaseFileLock, FileLock, Timeout

from wherefrom.errors import StoreError
from wherefrom.store.read_only import ReadOnlyLock

OWNER_FILE = "wherefrom.lock"

_SHORTEST_TURN = 0.25  # seconds; several times what opening costs, so that busy processes still progress
_WATCH_INTERVAL = 0.03
_QUIET_WAIT = 5

AnyLock = BaseFileLock | ReadOnlyLock

log = logging.getLogger(__name__)


def lock_at(path: Path, *, read_only: bool) -> AnyLock:
    return ReadOnlyLock(path) if read_only else FileLock(path, thread_local=False, preserve_lock_file=True)


class FolderLock:
    def __init__(
        self, folder: Path, opener: Callable[[], pyoxigraph.Store], timeout: float, *, read_only: bool
    ) -> None:
        self._folder, self._opener, self._timeout = folder, opener, timeout
        self._owner = lock_at(folder / OWNER_FILE, read_only=read_only)
        self._queue = lock_at(folder / "wherefrom.queue", read_only=read_only)
        self._changed = threading.Condition()
        self._this_thread = threading.local()
        self._users = 0
        self._leaving = False
        self._reserved = False
        self.turn = 0  # changes whenever another process may have had the database
        self.database: pyoxigraph.Store | None = None

    @contextmanager
    def held(self) -> Iterator[None]:
        """`database` is open inside. Re-entrant, but do not wait in here for a thread that needs it too."""
        nested = getattr(self._this_thread, "holds", False)
        with self._changed:
            self._changed.wait_for(lambda: nested or not (self._leaving or self._reserved))
            if self.database is None:
                self._take()
            self._users += 1
        try:
            self._this_thread.holds = True
            yield
        finally:
            self._this_thread.holds = nested
            with self._changed:
                self._users -= 1
                self._changed.notify_all()

    @contextmanager
    def alone(self) -> Iterator[None]:
        """As `held`, with this process's other threads kept out too. Not to be entered inside `held`."""
        with self._changed:
            self._changed.wait_for(lambda: not (self._leaving or self._reserved))
            self._reserved = True
        try:
            with self._changed:
                self._changed.wait_for(lambda: not self._users)
            self._this_thread.holds = True
            with self.held():
                yield
        finally:
            self._this_thread.holds = False
            with self._changed:
                self._reserved = False
                self._changed.notify_all()

    def reopen(self) -> None:
        """Inside `alone`: closes the database and opens it again, with no other process in between."""
        self.database = None
        self.database = self._opener()

    def release(self) -> None:
        """Waits for the operations under way, then closes the database."""
        with self._changed:
            self._leaving = True
            try:
                self._changed.wait_for(lambda: not self._users)
                self.database = None  # pyoxigraph has no close()
                self.turn += 1
                self._owner.release(force=True)
            finally:
                self._leaving = False
                self._changed.notify_all()

    def _take(self) -> None:
        self._wait_for(self._queue)
        try:
            self._wait_for(self._owner)
        finally:
            self._queue.release()
        try:
            self.database = self._opener()
        except BaseException:
            self._owner.release()
            raise
        threading.Thread(target=_watch, args=(weakref.ref(self), self.turn), daemon=True).start()

    def _wait_for(self, lock: AnyLock) -> None:
        if _acquired(lock, min(_QUIET_WAIT, self._timeout)):
            return
        if self._timeout > _QUIET_WAIT:
            log.warning("waiting for another wherefrom process to finish a step in %s", self._folder)
            if _acquired(lock, self._timeout - _QUIET_WAIT):
                return
        raise StoreError(
            f"the store {self._folder} is locked by another wherefrom process; "
            "let it finish, or raise WHEREFROM_STORE_TIMEOUT"
        )

    def _give_way(self, turn: int) -> bool:
        """Ends the turn if somebody waits. Returns whether it is over."""
        with self._changed:
            if turn != self.turn:
                return True
            if self._folder.is_dir() and _acquired(self._queue, 0):
                self._queue.release()
                return False
            self.release()
            return True


def _acquired(lock: AnyLock, timeout: float) -> bool:
    try:
        lock.acquire(timeout, poll_interval=0.005)
    except Timeout:
        return False
    return True


def _watch(reference: "weakref.ref[FolderLock]", turn: int) -> None:
    time.sleep(_SHORTEST_TURN)
    while (lease := reference()) and not lease._give_way(turn):
        del lease  # so that a store which its program has dropped is closed
        time.sleep(_WATCH_INTERVAL)
