"""The store as a whole."""

from __future__ import annotations

from pathlib import Path

from wherefrom.api.base import Base, PathName
from wherefrom.errors import UsageError
from wherefrom.iris import TraceIris
from wherefrom.status import Status, status
from wherefrom.store import transfer
from wherefrom.trace.read import read_trace


class Whole(Base):
    def status(self) -> Status:
        self._check()
        return status(self.store)

    def export(self, path: PathName, *, form: str = "nquads", session: str | None = None) -> None:
        """Writes the store as `nquads`, a trace or the collection as `owl`, or a trace's `report`."""
        if form == "nquads" and not session:
            transfer.export(self.store, Path(path))
        elif form == "owl":
            from wherefrom.owl import export_owl

            export_owl(self.collection(), Path(path), TraceIris.parse(session) if session else None)
        elif form == "report" and session:
            from wherefrom.audit.report import write_report

            write_report(self.store, read_trace(self.store, TraceIris.parse(session)), Path(path))
        else:
            raise UsageError("export the whole store, or give --owl, or give --report with --session")

    def restore(self, path: PathName) -> int:
        """Reads an export into an empty store, and returns the number of quads."""
        return transfer.restore(self.store, Path(path))

    def drop(self) -> int:
        """Removes every graph that wherefrom wrote, and no other. Returns their number."""
        self._checked = False
        return transfer.drop_all(self.store)
