"""Verifying, replaying everything, reporting and erasing."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from wherefrom.api.base import Base, PathName, Paths, listed
from wherefrom.catalog.versions import source_counts
from wherefrom.errors import UsageError
from wherefrom.iris import TraceIris
from wherefrom.model.report import Progress, no_progress
from wherefrom.model.trace import REDACTED, RUNNING, QuestionError, Trace
from wherefrom.trace.entries import ErasureRecord, erasure_records, last_erasure
from wherefrom.trace.read import read_trace
from wherefrom.trace.sessions import list_sessions, trimming

if TYPE_CHECKING:
    from wherefrom.api import Operations
    from wherefrom.audit.erasure.report import Erasure
    from wherefrom.audit.problems import Verification
    from wherefrom.audit.replay import Replays


class Audit(Base):
    def verify(self, *, head: str | None = None, progress: Progress = no_progress) -> Verification:
        """Checks seals, spans and shapes, and that `head`, from an earlier run, is still in the chain."""
        from wherefrom.audit.verify import verify

        self._check()
        return verify(self.store, head, progress)

    def seal(self, session: str) -> dict[str, Any]:
        """A trace's seal, and how the trace or the versions that it cites fail theirs, if they do."""
        from wherefrom.audit import seal_of, verify_trace

        self._check()
        iris = TraceIris.parse(session)
        found, problems = seal_of(self.store, iris), verify_trace(self.store, iris)
        return {"seal": found and found.to_json(), "problems": [problem.message for problem in problems]}

    def report(self, sessions: str | Iterable[str]) -> str:
        """One self-contained HTML page about these traces, for an auditor."""
        from wherefrom.audit.report import report_of

        self._check()
        named = dict.fromkeys(map(TraceIris.parse, [sessions] if isinstance(sessions, str) else sessions))
        if not named:
            raise UsageError("a report needs a session")
        return report_of(
            self.store, *(read_trace(self.store, iris) for iris in named), retrievers=self.retriever
        )

    def replay_all(self, *, collection: str | None = None, progress: Progress = no_progress) -> Replays:
        """Asks every past question again, of all collections or one. Earlier replays are not repeated."""
        from wherefrom.audit.replay import Replays

        self._check()
        past = [
            each
            for each in list_sessions(self.store)
            if not each.replay_of and each.status != RUNNING and collection in (None, each.collection)
        ]
        erased = {each.session: None for each in past if each.redacted and REDACTED in each.question}
        sessions = [each.session for each in past if each.session not in erased]
        changed, failed = [], []
        for done, session in enumerate(sessions):
            progress("questions", done, len(sessions))
            try:
                comparison = cast("Operations", self).replay(session)
            except QuestionError as error:
                failed.append((session, str(error)))
            else:
                changed += [comparison] * comparison.changed
        return Replays(len(sessions), tuple(changed), tuple(erased), tuple(failed))

    def preview_forget(self, target: Paths, *, collection: str | None = None) -> Erasure:
        """What `forget` would erase. Changes nothing."""
        from wherefrom.audit.erasure.forget import preview

        self._check()
        return preview(self.store, list(map(_name, listed(target))), collection)

    def forget(self, target: Paths, *, collection: str | None = None) -> Erasure:
        """Erases sessions' content, documents or folders' documents, from all collections or one."""
        from wherefrom.audit.erasure.forget import forget

        self._check()
        erased = forget(self.store, list(map(_name, listed(target))), collection)
        self._retrievers.clear()
        for name in {each.collection for each in erased.documents}:
            kinds = source_counts(self._writable(name))
            if "text" in kinds and len(kinds) > 1:
                self.retriever(name).warm()  # which links the names of text to graphs again
        return erased

    def erasures(self) -> list[ErasureRecord]:
        """The time and counts of each `forget`, oldest first."""
        self._check()
        return erasure_records(self.store)

    def last_erasure(self) -> str | None:
        """Changes with each `forget`, so that whoever holds text from the store knows to drop it."""
        self._check()
        return last_erasure(self.store)

    def trimmed(self, trace: Trace) -> str | None:
        """What to tell the reader, if `forget` took only what the trace's answer did not rest on."""
        return trimming(self.store, trace)


def _name(target: PathName) -> str:
    """Path("") prints as ".", which would stand for every document under the current folder."""
    return "" if target == Path() else str(target)
