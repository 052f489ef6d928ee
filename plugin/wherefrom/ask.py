"""One question: retrieve, score, select, answer, and record each step before announcing it."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from pyoxigraph import NamedNode

from wherefrom.answer.citations import disarmed
from wherefrom.catalog.versions import unread_revisions
from wherefrom.errors import WherefromError
from wherefrom.inference.model_files import NONE
from wherefrom.model.calls import ModelError
from wherefrom.model.edges import Answer, Answerer, Question, Retrieval, Selection, Selector
from wherefrom.model.trace import (
    ANSWERED,
    FAILED,
    INTERRUPTED,
    NO_EVIDENCE,
    UNCERTAIN,
    Error,
    QuestionError,
    Trace,
)
from wherefrom.select.picks import nothing
from wherefrom.trace.messages import GraphRagResponse
from wherefrom.trace.recorder import Recorder

if TYPE_CHECKING:
    from wherefrom.inference.chat.model import Model
    from wherefrom.retrieve import Retriever
    from wherefrom.score import Scorer

Messages = Generator[GraphRagResponse, None, Trace]
T = TypeVar("T")

_UNREAD = "Note: {} has changed since it was stored, and the new file could not be read."
_NOTHING = Answer("The store holds no evidence that answers this question.")


@dataclass(frozen=True)
class Pipeline:
    retriever: "Retriever"
    score: "Scorer"
    select: Selector
    answer: Answerer
    explain_collection: str
    planner: "Model | None" = None  # of graph queries, in place of the local one

    def ask(
        self, question: Question, *, streaming: bool = False, replay_of: NamedNode | None = None
    ) -> Messages:
        """Yields the messages and returns the trace. What stops it before the session begins is raised."""
        collection = self.retriever.collection
        embedder, has_text = self.retriever.prepare()
        self.score.prepare(has_text, embedder != NONE)
        record = Recorder(collection.store, self.explain_collection)
        with collection.store.running(str(record.iris.uuid)):
            begun = record.session(question, collection.name, embedder, replay_of)
            try:
                yield begun
                return (yield from self._steps(question, record, streaming))
            except WherefromError as cause:
                error = Error(cause.kind, str(cause))
                record.abandon(FAILED, error, cause.work if isinstance(cause, ModelError) else None)
            except Exception as bug:
                record.abandon(FAILED, Error("internal", type(bug).__name__))
                raise
            finally:
                record.abandon(INTERRUPTED)  # by Ctrl-C, or by a reader that went away
        yield GraphRagResponse(
            message_type="chunk", error=error, end_of_stream=True, end_of_session=True, status=FAILED
        )
        return replace(record.trace(), status=FAILED, error=error)

    def retrieve(self, question: Question) -> Retrieval:
        return self.score.with_candidates(question, self.retriever(question, self.score, self.planner))

    def _steps(self, question: Question, record: Recorder, streaming: bool) -> Messages:
        retrieval = self.retrieve(question)
        yield record.retrieval(retrieval)

        selection = self.select(question, retrieval) if retrieval.chains else nothing(retrieval)
        yield record.selection(retrieval, selection)

        answer, sent = _NOTHING, False
        if not selection.is_empty:
            pieces = self.answer(question, retrieval, selection)
            answer, sent = ((yield from _as_chunks(pieces)) if streaming else result_of(pieces)), streaming
            if note := self._unread_note(selection):
                answer = replace(answer, text=answer.text + note)
                yield from [GraphRagResponse(message_type="chunk", response=note)] * sent
        yield record.answer(answer, status_of(selection, answer))

        trace = record.trace()
        yield GraphRagResponse(
            message_type="chunk",
            response="" if sent else answer.text,
            end_of_stream=True,
            end_of_session=True,
            status=trace.status,
            sources=trace.sources,
            **trace.usage,
        )
        return trace

    def _unread_note(self, selection: Selection) -> str:
        versions = {item.version for chosen in selection.edges for item in chosen.edge.evidence}
        titles = sorted(each.title for each in unread_revisions(self.retriever.collection, versions).values())
        return "".join(f"\n{disarmed(_UNREAD.format(title))}" for title in titles)


def status_of(selection: Selection, answer: Answer) -> str:
    return NO_EVIDENCE if selection.is_empty else UNCERTAIN if selection.why or answer.why else ANSWERED


def _as_chunks(pieces: Generator[str, None, Answer]) -> Generator[GraphRagResponse, None, Answer]:
    while True:
        try:
            piece = next(pieces)
        except StopIteration as end:
            answer: Answer = end.value
            return answer
        yield GraphRagResponse(message_type="chunk", response=piece)


def result_of(steps: Generator[object, None, T]) -> T:
    """Runs a generator to its end, for what it returns."""
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: T = end.value
            return result


def answered(messages: Messages) -> Trace:
    """The trace, or QuestionError."""
    trace = result_of(messages)
    if trace.error:
        raise QuestionError(trace, trace.error)
    return trace
