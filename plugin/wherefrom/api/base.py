"""What every operation needs: the settings, the store and its collections."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Self

import pyoxigraph

from wherefrom.catalog.collection import Collection
from wherefrom.settings import Settings
from wherefrom.store import format, open_store
from wherefrom.store.embedded import EmbeddedStore

if TYPE_CHECKING:
    from wherefrom.inference.chat.model import Model
    from wherefrom.retrieve import Retriever


PathName = str | Path
Paths = PathName | Iterable[PathName]


class Base:
    def __init__(self, store: PathName | pyoxigraph.Store | None = None, **settings: Any) -> None:
        database = store if isinstance(store, pyoxigraph.Store) else None
        location = None if store is None or database is not None else str(store)
        self.settings = Settings.from_environment(store=location, **settings)
        self.store = open_store(self.settings, database)
        self._retrievers: dict[str, Retriever] = {}
        self._lock = Lock()
        self._checked = self._host_is_known = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    def collection(self, name: str | None = None) -> Collection:
        """A collection of a store that exists. An application's own graphs are attached on first use."""
        if isinstance(self.store, EmbeddedStore) and not self._host_is_known:
            from wherefrom.attach.register import attach_host

            self._host_is_known = attach_host(self._writable(None))
        self._check()
        return self._writable(name)

    def retriever(self, collection: str) -> Retriever:
        """One for each collection, so that its indexes stay warm."""
        from wherefrom.retrieve import Retriever

        with self._lock:
            if collection not in self._retrievers:
                self._retrievers[collection] = Retriever(self.collection(collection))
            return self._retrievers[collection]

    def _writable(self, name: str | None) -> Collection:
        return Collection(self.store, name or self.settings.collection)

    def _check(self) -> None:
        if not self._checked:
            format.require(self.store)
            self._checked = True

    @cached_property
    def _model(self) -> Model:
        from wherefrom.inference.chat.model import Model

        return Model(self.settings)


def listed(paths: Paths) -> list[PathName]:
    return [paths] if isinstance(paths, str | Path) else list(paths)
