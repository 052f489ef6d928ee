"""The store as a whole."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from wherefrom.api.base import Base, PathName
from wherefrom.errors import UsageError
from wherefrom.iris import TraceIris
from wherefrom.store import transfer
from wherefrom.store.export_files import NQUADS, OWL, REPORT, check_name, replacing

if TYPE_CHECKING:
    from wherefrom.api import Operations
    from wherefrom.status import Status

_FORMS = {"nquads": NQUADS, "owl": OWL, "report": REPORT}


class Whole(Base):
    def status(self) -> Status:
        from wherefrom.status import status

        self._check()
        return status(self.store)

    def export(
        self,
        path: PathName,
        *,
        form: str = "nquads",
        session: str | Sequence[str] | None = None,
        rejected: bool = False,
    ) -> None:
        """Writes the store as `nquads`, a trace or the collection as `owl`, or a `report` of some traces.

        A file that holds anything but an earlier export of that form is never replaced."""
        sessions = [session] if isinstance(session, str) else list(session or ())
        if rejected and not (form == "owl" and sessions):
            raise UsageError("--rejected goes with --owl and --session")
        if form in _FORMS:
            check_name(Path(path), _FORMS[form])
        if form == "nquads" and not sessions:
            transfer.export(self.store, Path(path))
        elif form == "owl":
            from wherefrom.owl import export_owl

            if len(sessions) > 1:
                raise UsageError("--owl writes one session at a time")
            export_owl(
                self.collection(),
                Path(path),
                TraceIris.parse(sessions[0]) if sessions else None,
                rejected=rejected,
            )
        elif form == "report" and sessions:
            page = cast("Operations", self).report(sessions)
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
