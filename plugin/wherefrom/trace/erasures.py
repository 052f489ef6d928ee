"""Tells a question in flight when `forget` may have run, so that it need not look before every write."""

import time
from uuid import uuid4

from wherefrom.errors import StoreError
from wherefrom.store import Store
from wherefrom.store.folder import FolderStore

# Nothing keeps other processes out of a remote store. There, a question trusts what it has read for this many
# seconds, and `forget` hides a document for longer than that before it looks for the traces that used it.
TRUSTED_SECONDS = 2.0

_latest = uuid4()


class ErasedError(StoreError):
    def __init__(self) -> None:
        super().__init__("`forget` erased something that this question drew on; ask it again")


def announce_erasure() -> None:
    """To the questions of this process. Call it while writing."""
    global _latest
    _latest = uuid4()


class Lookout:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._seen, self._since = self._sign(), time.monotonic()

    def in_doubt(self) -> bool:
        """Call it while writing."""
        if not self._store.sole_writer and time.monotonic() - self._since > TRUSTED_SECONDS:
            return True
        return self._seen != self._sign()

    def _sign(self) -> object:
        return _latest, self._store.folder_lock.turn if isinstance(self._store, FolderStore) else None
