"""Removes a folder in which another process may still have a file open."""

import shutil
import time
from pathlib import Path

_PATIENCE = 30  # seconds
_PAUSE = 0.05


def remove_folder(folder: Path) -> None:
    """Windows refuses to delete an open file. Deleting the others tells its reader to let go, as a query's
    marker does, so each round goes on past a refusal."""
    deadline = time.monotonic() + _PATIENCE
    while folder.is_dir() and time.monotonic() < deadline:
        shutil.rmtree(folder, ignore_errors=True)
        if folder.is_dir():
            time.sleep(_PAUSE)
    if folder.is_dir():
        shutil.rmtree(folder)  # which names the file and the cause
