"""Keeps an index's arrays in one file beside the store. Deleting the file changes no result."""

import json
import logging
import mmap
import os
from collections.abc import Mapping
from dataclasses import dataclass
from math import prod
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
from numpy.typing import NDArray

from wherefrom import iris
from wherefrom.catalog.collection import Collection, State
from wherefrom.version import __version__

Arrays = Mapping[str, NDArray[Any]]

_ALIGNMENT = 64

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cached:
    revision: str | None
    arrays: Arrays  # read-only, and read from the disk only where they are used


class Cache:
    """`layout` is to be raised whenever the same store would give other arrays."""

    def __init__(self, collection: Collection, name: str, layout: int) -> None:
        self._collection, self._layout = collection, layout
        folder = collection.store.cache_folder
        self._file = folder / f"{name}-{iris.digest(collection.name)}.arrays" if folder else None

    def load(self, state: State) -> Cached | None:
        """What was saved last, which may be of an earlier revision. None if it is missing or of no use."""
        if self._file is None:
            return None
        try:
            header, arrays = _read(self._file)
            return Cached(header["revision"], arrays) if header["made"] == self._made(state) else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def save(self, state: State, arrays: Arrays) -> None:
        """Replaces the file in one step. A process that has the old one mapped goes on reading it."""
        if self._file is None:
            return
        # The lock and the check keep an erased document from coming back.
        with self._collection.store.writing():
            if self._collection.state() != state:
                return
            try:
                if self._collection.store.sole_writer:  # so any draft is a killed process's
                    for draft in self._file.parent.glob("*.draft"):
                        draft.unlink()
                _write(self._file, {"revision": state.revision, "made": self._made(state)}, arrays)
            except OSError as error:
                log.warning("cannot save the search index, so each command builds it again: %s", error)

    def _made(self, state: State) -> str:
        return iris.digest(__version__, self._layout, state.embedder)


def _write(file: Path, header: dict[str, Any], arrays: Arrays) -> None:
    """One line of JSON, then each array's bytes."""
    shapes = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(f".{uuid4().hex}.draft")
    try:
        with draft.open("wb") as output:
            output.write(json.dumps(header | {"arrays": shapes}).encode() + b"\n")
            for array in arrays.values():
                output.write(bytes(-output.tell() % _ALIGNMENT))
                output.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
            output.flush()
            os.fsync(output.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _read(file: Path) -> tuple[dict[str, Any], Arrays]:
    with file.open("rb") as opened:
        content = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
    header = json.loads(content.readline())
    arrays, offset = {}, content.tell()
    for name, (kind, shape) in header["arrays"].items():
        offset += -offset % _ALIGNMENT
        arrays[name] = np.frombuffer(content, kind, prod(shape), offset).reshape(shape)
        offset += arrays[name].nbytes
    return header, arrays
