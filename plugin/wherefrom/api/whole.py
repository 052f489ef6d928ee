"""The store as a whole."""

from __future__ import annotations

from pathlib import Path

from wherefrom.api.base import Base, PathName
from wherefrom.errors import UsageError
from wherefrom.iris import TraceIris
from wherefrom.status import Status, status
from wherefrom.store import transfer
from wherefrom.store.export_files import NQUADS, OWL, REPORT, check_name, replacing
from wherefrom.trace.read import read_trace

_FORMS = {"nquads": NQUADS, "owl": OWL, "report": REPORT}


class Whole(Base):
    def status(self) -> Status:
        self._check()
        return status(self.store)

    def export(self, path: PathName, *, form: str = "nquads", session: str | None = None) -> None:
        """Writes the store as `nquads`, a trace or the collection as `owl`, or a trace's `report`.

        A file that holds anything but an earlier export of that form is never replaced."""
        if form in _FORMS:
            check_name(Path(path), _FORMS[form])
        if form == "nquads" and session is None:
            transfer.export(self.store, Path(path))
        elif form == "owl":
            from wherefrom.owl import export_owl

            export_owl(self.collection(), Path(path), None if session is None else TraceIris.parse(session))
        elif form == "report" and session:
            from wherefrom.audit.report import report_of

            page = report_of(self.store, read_trace(self.store, TraceIris.parse(session)))
            with replacing(Path(path), REPORT) as output:
                output.write(page.encode())
        else:
            raise UsageError("export the whole store, or give --owl, or give --report with --session")

    def restore(self, path: PathName) -> int:
        """Reads an export into an empty store, and returns the number of quads."""
        return transfer.restore(self.store, Path(path))

    def drop(self) -> int:
        """Removes every graph that wherefrom wrote, and no other. Returns their number."""
        self._checked = self._host_is_known = False
        self._retrievers.clear()
        return transfer.drop_all(self.store)
