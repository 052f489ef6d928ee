"""Keeps an index's arrays in one file beside the store. Deleting the file changes no result."""

import json
import logging
import os
import zlib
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
    arrays: Arrays  # read-only


class Cache:
    """`layout` is to be raised whenever the same store would give other arrays."""

    def __init__(self, collection: Collection, name: str, layout: int) -> None:
        self._collection, self._layout = collection, layout
        folder = collection.store.cache_folder
        self._file = folder / f"{name}-{iris.digest(collection.name)}.arrays" if folder else None

    def load(self, state: State) -> Cached | None:
        """What was saved last, which may be of an earlier revision. None if it is missing or damaged."""
        if self._file is None:
            return None
        try:
            header, arrays = _read(self._file)
            return Cached(header["revision"], arrays) if header["made"] == self._made(state) else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def save(self, state: State, arrays: Arrays) -> None:
        """Replaces the file in one step."""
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
    """One line of JSON, then each array's bytes, then a checksum of it all."""
    shapes = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(f".{uuid4().hex}.draft")
    try:
        with draft.open("wb") as output:
            checksum = 0
            for piece in (
                json.dumps(header | {"arrays": shapes}).encode() + b"\n",
                *map(_bytes, arrays.values()),
            ):
                for part in (bytes(-output.tell() % _ALIGNMENT), piece):
                    checksum = zlib.crc32(part, checksum)
                    output.write(part)
            output.write(checksum.to_bytes(4))
            output.flush()
            os.fsync(output.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _bytes(array: NDArray[Any]) -> Any:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8).data


def _read(file: Path) -> tuple[dict[str, Any], Arrays]:
    """Read and not mapped, since Windows lets no other process replace or delete a mapped file."""
    content = file.read_bytes()
    if zlib.crc32(memoryview(content)[:-4]).to_bytes(4) != content[-4:]:
        raise ValueError("the checksum differs")
    arrays, offset = {}, content.index(b"\n") + 1
    header = json.loads(content[:offset])
    for name, (kind, shape) in header["arrays"].items():
        offset += -offset % _ALIGNMENT
        arrays[name] = np.frombuffer(content, kind, prod(shape), offset).reshape(shape)
        offset += arrays[name].nbytes
    return header, arrays
