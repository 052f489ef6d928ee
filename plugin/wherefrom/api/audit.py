"""Verifying and erasing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wherefrom.api.base import Base, PathName
from wherefrom.ingest.report import Progress, no_progress

if TYPE_CHECKING:
    from wherefrom.audit.erasure.report import Erasure
    from wherefrom.audit.problems import Verification


class Audit(Base):
    def verify(self, *, head: str | None = None, progress: Progress = no_progress) -> Verification:
        """Checks seals, spans and shapes. `head` is a digest from an earlier run, which must still be in the chain."""
        from wherefrom.audit.verify import verify

        self._check()
        return verify(self.store, head, progress)

    def preview_forget(self, target: PathName, *, collection: str | None = None) -> Erasure:
        """What `forget` would erase. Changes nothing."""
        from wherefrom.audit.erasure.forget import preview

        self._check()
        return preview(self.store, str(target), collection)

    def forget(self, target: PathName, *, collection: str | None = None) -> Erasure:
        """Erases a document, given by IRI or path, from every collection or from one; or a session's content."""
        from wherefrom.audit.erasure.forget import forget

        self._check()
        erased = forget(self.store, str(target), collection)
        self._retrievers.clear()
        return erased
