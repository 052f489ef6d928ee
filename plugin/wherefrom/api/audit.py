"""Verifying and erasing."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from wherefrom.api.base import Base, PathName
from wherefrom.ingest.report import Progress, no_progress

if TYPE_CHECKING:
    from wherefrom.audit.erasure.report import Erasure
    from wherefrom.audit.problems import Verification


class Audit(Base):
    def verify(self, *, head: str | None = None, progress: Progress = no_progress) -> Verification:
        """Checks seals, spans and shapes, and that `head`, from an earlier run, is still in the chain."""
        from wherefrom.audit.verify import verify

        self._check()
        return verify(self.store, head, progress)

    def preview_forget(self, target: PathName, *, collection: str | None = None) -> Erasure:
        """What `forget` would erase. Changes nothing."""
        from wherefrom.audit.erasure.forget import preview

        self._check()
        return preview(self.store, _name(target), collection)

    def forget(self, target: PathName, *, collection: str | None = None) -> Erasure:
        """Erases a session's content, a document or a folder's documents, from all collections or one."""
        from wherefrom.audit.erasure.forget import forget

        self._check()
        erased = forget(self.store, _name(target), collection)
        self._retrievers.clear()
        return erased


def _name(target: PathName) -> str:
    """Path("") prints as ".", which would stand for every document under the current folder."""
    return "" if target == Path() else str(target)
