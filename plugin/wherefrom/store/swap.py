"""Replaces a folder's database with another, in steps that whoever opens it next can finish after a kill."""

import os
import re
from pathlib import Path

from wherefrom.store.removal import remove_folder

WORKSHOP = "wherefrom.rebuild"  # never more than a draft
_READY = "wherefrom.ready"  # once this exists, the store is the new one
_MOVING = "wherefrom.moving"  # and once this does, the old one is gone

_DERIVED = ("cache", "snapshots")
_ROCKSDB_FILE = re.compile(
    r"CURRENT|IDENTITY|LOCK|LOG(\.old\.\d+)?|MANIFEST-\d+|OPTIONS-\d+(\.dbtmp)?"
    r"|\d+\.(sst|log|blob|dbtmp)(\.trash)?"
    r"|bulk-\d+\.sst"
)


def commit(folder: Path, database: Path) -> None:
    """`database` is closed, and flushed."""
    sync(database)
    database.rename(folder / _READY)
    sync(folder)


def is_unfinished(folder: Path) -> bool:
    return (folder / _READY).is_dir() or (folder / _MOVING).is_dir()


def finish(folder: Path) -> None:
    """Call it with the database closed and the folder's lock held."""
    remove_folder(folder / WORKSHOP)
    if (folder / _READY).is_dir():
        for name in _DERIVED:
            remove_folder(folder / name)
        for file in folder.iterdir():
            if _ROCKSDB_FILE.fullmatch(file.name):
                file.unlink()
        sync(folder)
        (folder / _READY).rename(folder / _MOVING)
        sync(folder)
    if (folder / _MOVING).is_dir():
        for file in (folder / _MOVING).iterdir():
            file.replace(folder / file.name)
        sync(folder)
        (folder / _MOVING).rmdir()


def sync(path: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
