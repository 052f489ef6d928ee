"""One store interface over a folder, an open pyoxigraph store, or a SPARQL endpoint."""

from pathlib import Path

import pyoxigraph

from wherefrom.settings import Settings
from wherefrom.store.base import Row, Store
from wherefrom.store.embedded import EmbeddedStore
from wherefrom.store.folder import FolderStore

__all__ = ["Row", "Store", "open_store"]


def open_store(settings: Settings, database: pyoxigraph.Store | None = None) -> Store:
    """Nothing is opened, created or contacted until the store is first used."""
    if database is not None:
        return EmbeddedStore(settings, database)
    if settings.store.lower().startswith(("http://", "https://")):
        from wherefrom.store.remote import RemoteStore

        return RemoteStore(settings)
    return FolderStore(settings, Path(settings.store).expanduser().resolve())
