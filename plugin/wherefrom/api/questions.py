"""Asking, and reading what was asked."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wherefrom.answer.local import answer_locally
from wherefrom.api.base import Base, PathName, Paths, listed
from wherefrom.ask import Messages, Pipeline, answered, result_of
from wherefrom.audit.replay import Comparison, compare
from wherefrom.audit.staleness import Marks, Staleness, with_staleness
from wherefrom.catalog import versions
from wherefrom.errors import NotFoundError, UsageError
from wherefrom.iris import TraceIris
from wherefrom.model.edges import Answerer, Limits, Question, Selector, askable
from wherefrom.model.lines import BadLine, QuestionLine
from wherefrom.model.report import Progress, no_progress
from wherefrom.model.trace import REDACTED, Trace
from wherefrom.select.local import select_locally
from wherefrom.store.format import FORMAT, format_of
from wherefrom.trace.read import read_trace
from wherefrom.trace.sessions import SessionSummary, list_sessions

if TYPE_CHECKING:
    from wherefrom.audit.why_not import WhyNot
    from wherefrom.evaluation import Evaluation
    from wherefrom.retrieve import Retriever
    from wherefrom.score import Scorer

_CLOCK = re.compile(r"(?<=\d[Tt _])[\d:.,]+")
_TICK = timedelta(microseconds=1)
# By the number of digits in the time of day.
_UNITS = {0: timedelta(days=1), 2: timedelta(hours=1), 4: timedelta(minutes=1), 6: timedelta(seconds=1)}


class Questions(Base):
    _is_upgraded = False

    def ask(self, question: str, **options: Any) -> Trace:
        """Answers, and returns the stored trace. Takes the options of `events`. Raises QuestionError."""
        return answered(self.events(question, **options))

    def events(
        self,
        question: str,
        *,
        collection: str | None = None,
        explain_collection: str | None = None,
        as_of: datetime | str | None = None,
        documents: Paths = (),
        streaming: bool = False,
        **limits: int,
    ) -> Messages:
        """Answers, as messages that arrive as each step ends. `limits` are the fields of Limits."""
        source = self.collection(collection)
        chosen = [node for name in listed(documents) for node in versions.documents_named(source, name)]
        asked = Question(askable(question), Limits(**limits), _moment(as_of), tuple(chosen))
        _require_begun(self.retriever(source.name), asked)
        streaming = streaming and self.settings.uses_llm(self.settings.answerer)
        return self.pipeline(source.name, explain_collection).ask(asked, streaming=streaming)

    def explain(self, session: str) -> Trace:
        self._check()
        return read_trace(self.store, TraceIris.parse(session))

    def marks(self, trace: Trace) -> Marks:
        """Which of a trace's evidence came from a version that has since been superseded."""
        return Staleness(self.store, self.retriever).marks(trace)

    def why_not(self, session: str, fact: str) -> WhyNot:
        """Whether a fact was never extracted, not retrieved, not selected or not cited."""
        from wherefrom.audit.why_not import why_not

        trace = self.explain(session)
        return why_not(self.retriever(trace.collection), self._scorer, trace, fact)

    def replay(self, session: str) -> Comparison:
        """Asks again, from today's versions, as a new trace that names the old one."""
        old = self.explain(session)
        if old.redacted and REDACTED in old.question.text:
            raise UsageError("words of this session's question were erased, so it cannot be asked again")
        pipeline = self.pipeline(old.collection, old.explain_collection)
        new = answered(pipeline.ask(replace(old.question, as_of=None), replay_of=old.iris.session))
        return compare(self.store, old, new)

    def compare(self, session: str) -> Comparison:
        """What `replay` showed, for a session that was a replay."""
        new = self.explain(session)
        if new.replay_of is None:
            raise UsageError(f"{new.session} is not a replay")
        return compare(self.store, self.explain(new.replay_of.value), new)

    def sessions(self, *, stale: bool = False) -> list[SessionSummary]:
        """Past questions of every collection, oldest first."""
        self._check()
        found = with_staleness(self.store, list_sessions(self.store), self.retriever)
        return [summary for summary in found if summary.stale or not stale]

    def eval(self, path: PathName, *, progress: Progress = no_progress, **options: Any) -> Evaluation:
        """Asks every question of a file, with the options of `events`, and scores the answers."""
        from wherefrom.evaluation import Evaluation, score
        from wherefrom.questions import gold_questions

        lines = gold_questions(Path(path), self.collection(options.get("collection")))
        scored = []
        for done, line in enumerate(lines):
            progress("questions", done, len(lines))
            scored.append(score(line, lambda question: result_of(self.events(question, **options))))
        return Evaluation(tuple(scored))

    def questions_in(self, path: PathName) -> Iterator[QuestionLine | BadLine]:
        """The lines of a file for `ask --batch`."""
        from wherefrom.questions import read_questions

        return read_questions(Path(path))

    def prompt(self, prompt_id: str, /, **variables: object) -> object:
        """Runs one prompt: text, a JSON value, or a list of records."""
        return self._model.prompt(prompt_id, variables)

    def pipeline(self, collection: str, explain_collection: str | None = None) -> Pipeline:
        traces = explain_collection or self.settings.explain_collection
        planner = self._model if self.settings.uses_llm(self.settings.selector) else None
        pipeline = Pipeline(
            self.retriever(collection), self._scorer, self._selector, self._answerer, traces, planner
        )
        if not self._is_upgraded:
            if format_of(self.store) != FORMAT:
                from wherefrom.ingest.sealing import upgrade

                upgrade(self.store)
            self._is_upgraded = True
        return pipeline

    @cached_property
    def _scorer(self) -> Scorer:
        from wherefrom.score import Scorer

        return Scorer(self.settings)

    @cached_property
    def _selector(self) -> Selector:
        if not self.settings.uses_llm(self.settings.selector):
            return select_locally
        from wherefrom.select.llm import LlmSelector

        return LlmSelector(self._model)

    @cached_property
    def _answerer(self) -> Answerer:
        if not self.settings.uses_llm(self.settings.answerer):
            return answer_locally
        from wherefrom.answer.llm import LlmAnswerer
        from wherefrom.inference.checker import Checker

        return LlmAnswerer(self._model, Checker.chosen(self.settings))


def _moment(time: datetime | str | None) -> datetime | None:
    """A time with no zone is local. Text means the end of its last unit, as times are printed cut off."""
    try:
        if not isinstance(time, str):
            return time.astimezone(UTC) if time else None
        start, clock = datetime.fromisoformat(time.strip()), _CLOCK.search(time.strip())
        digits = len(re.sub(r"\D", "", clock[0])) if clock else 0
        return (start + _UNITS.get(digits, _TICK) - _TICK).astimezone(UTC)
    except (ValueError, OverflowError):
        raise UsageError(f"'{time}' is not a time like 2026-03-31 or 2026-03-31T14:00:00Z") from None


def _require_begun(retriever: Retriever, question: Question) -> None:
    """Before the first version, "no evidence" would pass for a finding about the documents."""
    if question.as_of is None:
        return
    collection, chosen = retriever.collection, question.documents
    times = [each.since for each in versions.versions_by(collection, "document", chosen)]
    times = times or retriever.timeline.times(collection.state())
    if times and question.as_of < times[0]:
        asked, first = (f"{time.astimezone():%Y-%m-%d %H:%M:%S}" for time in (question.as_of, times[0]))
        what = "chosen document" if chosen else "document"
        raise NotFoundError(f"no {what} was current at {asked}; the first was stored at {first}")
