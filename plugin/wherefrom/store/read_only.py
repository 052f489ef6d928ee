"""A store's folder that may be read but not written, such as an auditor's copy."""

import os
import stat
import time
from pathlib import Path

from filelock import Timeout

_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def is_read_only(*paths: Path) -> bool:
    """By the mode too, so that the superuser leaves such a copy as it is."""
    try:
        return any(
            path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & _WRITE_BITS)
            for path in paths
        )
    except OSError:
        return False  # opening it names the cause


class ReadOnlyLock:
    """The lock that `FileLock` takes, with no write: the folder's owner may be using it all the same."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._descriptor: int | None = None

    def acquire(self, timeout: float, poll_interval: float = 0.005) -> None:
        if os.name != "posix" or not self._path.exists():
            return
        import fcntl

        descriptor, deadline = os.open(self._path, os.O_RDONLY), time.monotonic() + timeout
        while True:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if time.monotonic() < deadline:
                    time.sleep(poll_interval)
                    continue
                os.close(descriptor)
                raise Timeout(str(self._path)) from None
            except OSError:
                pass  # a medium without locks, which has no writers either
            self._descriptor = descriptor
            return

    def release(self, force: bool = False) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None
