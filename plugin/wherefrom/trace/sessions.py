"""Lists past questions."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from wherefrom.iris import TraceIris
from wherefrom.store import Store
from wherefrom.store.describe import text
from wherefrom.store.graphs import Graphs
from wherefrom.trace.read import unfinished_status


@dataclass(frozen=True)
class SessionSummary:
    session: str
    question: str
    status: str
    asked: datetime
    collection: str
    explain_collection: str
    replay_of: str | None
    redacted: bool
    stale: bool = False  # some evidence of its answer is not in the current version of its document

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"asked": self.asked.isoformat()}


def list_sessions(store: Store) -> list[SessionSummary]:
    """Of every explain collection, oldest first."""
    found = {}
    for row in store.select("trace/sessions.rq"):
        asked = datetime.fromisoformat(row["started"].value)
        found[row["session"]] = SessionSummary(
            session=row["session"].value,
            question=row["question"].value,
            status=text(row["status"]) or unfinished_status(store, TraceIris.parse(row["session"]), asked),
            asked=asked,
            collection=row["collection"].value,
            explain_collection=Graphs.holding(row["g"]).name,
            replay_of=text(row["replayOf"]),
            redacted=row["redacted"] is not None,
        )
    return sorted(found.values(), key=lambda summary: (summary.asked, summary.session))
