"""Has a model write the answer from the selected edges alone."""

import re
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass

from wherefrom.answer.citations import Citations, disarmed
from wherefrom.inference.chat import knowledge
from wherefrom.inference.chat.errors import ContextError, ReplyError
from wherefrom.inference.chat.jsonl import excerpt
from wherefrom.inference.chat.model import Model, WorkLog
from wherefrom.inference.chat.prompts import Request
from wherefrom.model.edges import Answer, Edge, Question, Retrieval, Selection

INCOMPLETE = "(This may be incomplete: more edges match than were used, so no count is given.)"
CUT_SHORT = "(This answer was cut short at the model's token limit.)"

_PROMPT = "kg-synthesis"
_NUMBER = re.compile(
    r"(?i)\b(?:\d+|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|dozen|hundred|only one|just one"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b"
)
_LIST_MARKER = re.compile(r"^\d+[.)]\s")


@dataclass(frozen=True)
class LlmAnswerer:
    model: Model

    def __call__(
        self, question: Question, retrieval: Retrieval, selection: Selection
    ) -> Generator[str, None, Answer]:
        log, selected = WorkLog(), [item.edge for item in selection.edges]
        # A selection that ended at its limit may have left out edges that match.
        partial = retrieval.cut or question.limits.edge_limit <= len(selected) < len(retrieval.candidates)

        def render(edges: Sequence[Edge]) -> Request:
            shown = [knowledge.shown(number, edge, disarmed) for number, edge in enumerate(edges, 1)]
            incomplete = partial or len(edges) < len(selected)
            variables = {"query": question.text, "knowledge": shown, "incomplete": incomplete}
            return self.model.prompts.render(_PROMPT, variables)

        edges = selected[: max(knowledge.fitting(selected, render, self.model.budget), 1)]
        while True:
            incomplete = partial or len(edges) < len(selected)
            allowed = _gives_no_count(question, edges) if incomplete else lambda _: True
            reply = _Reply(len(edges), allowed, hold=self.model.thinks_untagged)
            try:
                yield from reply.read(self.model, render(edges), log)
                break
            except ContextError as error:
                if reply.shown or len(edges) == 1:
                    raise
                log.dropped.append(f"call {len(log.calls)} was not used: {error}")
                edges = edges[: len(edges) // 2]
        if len(edges) < len(selected):
            log.dropped.append(f"not shown, as they do not fit the context: the edges after {len(edges)}")

        checked = reply.checked
        notes = [INCOMPLETE] * incomplete + [CUT_SHORT] * (log.calls[-1].finish_reason == "length")
        ending = (" " if checked.text and notes else "") + " ".join(notes)
        if ending:
            yield ending
        text, unsupported = checked.text + ending, tuple(checked.unsupported)
        return Answer(text, tuple(checked.cited), unsupported=unsupported, work=log.work)


class _Reply:
    """One streamed reply, without the model's thinking and with its citations checked."""

    def __init__(self, edges: int, allowed: Callable[[str], bool], *, hold: bool) -> None:
        self.checked = Citations(edges, allowed)
        self.shown = 0
        self._hold = hold
        self._said = ""
        self._fed = 0
        self._past_thinking = False

    def read(self, model: Model, request: Request, log: WorkLog) -> Generator[str, None, None]:
        stream = model.client.stream(request)
        with log.recording():
            while True:
                try:
                    self._feed(next(stream))
                except StopIteration as end:
                    log.calls.append(end.value)
                    break
                # Text with no citation yet may still turn out to be thinking that has no opening tag.
                if self._past_thinking or (self.checked.cited and not self._hold):
                    yield from self._fresh()
        self.checked.close()
        log.unknown += self.checked.unknown
        log.dropped += [f"counts an incomplete list: {excerpt(text)}" for text in self.checked.withheld]
        if not (self.checked.text or self.checked.withheld):
            raise ReplyError(f"the reply to {_PROMPT} holds no answer", log.work)
        yield from self._fresh()

    def _feed(self, piece: str) -> None:
        self._said += piece
        if not self._past_thinking and "</think>" in self._said:
            self._said, self._fed, self._past_thinking = self._said.partition("</think>")[2], 0, True
            self.checked, self.shown = Citations(self.checked.edges, self.checked.allowed), 0
        if not "<think>".startswith(self._said.lstrip()[: len("<think>")]):
            self.checked.feed(self._said[self._fed :])
            self._fed = len(self._said)

    def _fresh(self) -> Generator[str, None, None]:
        if text := self.checked.text[self.shown :]:
            self.shown += len(text)
            yield text


def _gives_no_count(question: Question, edges: Sequence[Edge]) -> Callable[[str], bool]:
    """A number that neither the question nor an edge holds can only come from counting the edges."""
    given = " ".join([question.text, *(text for edge in edges for text in (*edge.labels, *edge.quotes))])
    known = set(_NUMBER.findall(given.lower()))
    return lambda sentence: known.issuperset(_NUMBER.findall(_LIST_MARKER.sub("", sentence).lower()))
