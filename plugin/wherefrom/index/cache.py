"""Keeps an index's arrays in one file beside the store. Deleting the file changes no result."""

import json
import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wherefrom import iris
from wherefrom.catalog.collection import Collection, State
from wherefrom.version import __version__

Arrays = Mapping[str, NDArray[Any]]

_ALIGNMENT = 64
_LONGEST_HEADER = 10_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cached:
    revision: str | None
    arrays: Arrays  # read-only


class Cache:
    """For one reading and one saving. `layout` is to be raised whenever a store would give other arrays."""

    def __init__(self, collection: Collection, state: State, name: str, layout: int) -> None:
        self._collection, self._state, self._files = collection, state, collection.store.cache_files()
        self._name = f"{name}-{iris.digest(collection.name)}.arrays"
        self._made = iris.digest(__version__, layout, state.embedder)

    def load(self) -> Cached | None:
        """What was saved last, which may be of an earlier revision."""
        if not (content := self._files and self._files.read(self._name)):
            return None
        offset = bytes(content[:_LONGEST_HEADER]).index(b"\n") + 1
        header, arrays = json.loads(bytes(content[:offset])), {}
        for name, (kind, shape) in header["arrays"].items():
            offset += -offset % _ALIGNMENT
            arrays[name] = np.frombuffer(content, kind, prod(shape), offset).reshape(shape)
            offset += arrays[name].nbytes
        return Cached(header["revision"], arrays) if header["made"] == self._made else None

    def save(self, arrays: Arrays) -> None:
        if self._files is None:
            return
        # The lock and the check keep an erased document from coming back.
        with self._collection.store.writing():
            if self._collection.state() != self._state:
                return
            try:
                if self._collection.store.sole_writer:  # so any draft is a killed process's
                    for draft in self._files.folder.glob("*.draft"):
                        draft.unlink()
                self._files.write(self._name, self._pieces(arrays))
            except OSError as error:
                log.warning("cannot save the search index, so each command builds it again: %s", error)

    def _pieces(self, arrays: Arrays) -> Iterator[Any]:
        """One line of JSON, and then each array's bytes."""
        shapes = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
        header = {"revision": self._state.revision, "made": self._made, "arrays": shapes}
        piece: Any = json.dumps(header).encode() + b"\n"
        yield piece
        for array in arrays.values():
            yield bytes(-len(piece) % _ALIGNMENT)
            yield (piece := np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
