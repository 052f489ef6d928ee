"""Lists past questions."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pyoxigraph import NamedNode

from wherefrom.iris import TraceIris
from wherefrom.model.trace import Trace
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
    trimmed: bool = False  # `forget` took only what its answer did not rest on
    stale: bool = False  # some evidence of its answer does not stand in the current version of its document

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"asked": self.asked.isoformat()}


def trimmed_sessions(store: Store, only: NamedNode | None = None) -> dict[NamedNode, datetime]:
    rows = store.select("audit/trimmed.rq", session=only)
    return {row["session"]: datetime.fromisoformat(row["time"].value) for row in rows}


def trimming(store: Store, trace: Trace) -> str | None:
    """What to tell the reader of a trace that was trimmed."""
    time = trimmed_sessions(store, trace.iris.session).get(trace.iris.session)
    if time is None:
        return None
    count = sum(candidate.triple is None for candidate in trace.candidates or ())
    what = (
        f"{count:,} of the edges that were retrieved but not selected"
        if count
        else "the names of sources that gave nothing to the answer"
    )
    models = ", and what a model said of them" if trace.calls else ""
    return (
        f"On {time.astimezone():%Y-%m-%d %H:%M:%S %Z}, forget erased {what}{models}. "
        "The question, the answer and the selected evidence are untouched."
    )


def list_sessions(store: Store) -> list[SessionSummary]:
    """Of every explain collection, oldest first."""
    found, trimmed = {}, trimmed_sessions(store)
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
            trimmed=row["session"] in trimmed,
        )
    return sorted(found.values(), key=lambda summary: (summary.asked, summary.session))
