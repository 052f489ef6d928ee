"""Has a model write the answer from the selected edges alone."""

import re
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace

from wherefrom.answer.citations import Citations, disarmed
from wherefrom.answer.entailment import Entailment
from wherefrom.answer.local import answer_locally, from_evidence, slips_note
from wherefrom.inference.chat import knowledge
from wherefrom.inference.chat.errors import ContextError, ReplyError, excerpt
from wherefrom.inference.chat.model import Model, WorkLog
from wherefrom.inference.chat.prompts import Request
from wherefrom.inference.checker import Checker
from wherefrom.model.edges import Answer, Edge, Question, Retrieval, Selection

INCOMPLETE = "(This may be incomplete: more edges match than were used, so no count is given.)"
CUT_SHORT = "(This answer was cut short at the model's token limit.)"

_PROMPT = "kg-synthesis"
_MOST_UNITS = 3
_DECLINES = re.compile(r"(?i)\W*(?:the )?(?:evidence does|edges do) not tell\b")
_NUMBER = re.compile(
    r"(?i)\b(?:\d+|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|dozen|hundred|only one|just one"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\b"
)
_LIST_MARKER = re.compile(r"^\d+[.)]\s")


@dataclass(frozen=True)
class LlmAnswerer:
    model: Model
    checker: Checker | None = None

    def __call__(
        self, question: Question, retrieval: Retrieval, selection: Selection
    ) -> Generator[str, None, Answer]:
        if selection.why or selection.computation:  # nothing is confirmed, or the store has worked it out
            return (yield from answer_locally(question, retrieval, selection))
        log, selected = WorkLog(), [item.edge for item in selection.edges]
        # A selection that ended at its limit may have left out edges that match.
        partial = not all(chain.complete for chain in selection.chains)
        partial |= question.limits.edge_limit <= len(selected) < len(retrieval.candidates)

        def render(edges: Sequence[Edge]) -> Request:
            shown = [_shown(number, edge) for number, edge in enumerate(edges, 1)]
            incomplete = partial or len(edges) < len(selected)
            variables = {"query": question.text, "knowledge": shown, "incomplete": incomplete}
            return self.model.prompts.render(_PROMPT, variables)

        follows = Entailment(self.checker, question.text, selection) if self.checker else lambda *_: True
        edges = selected[: max(knowledge.fitting(selected, render, self.model.budget), 1)]
        while True:
            incomplete = partial or len(edges) < len(selected)
            allowed = _gives_no_count(question, edges) if incomplete else lambda _: True
            reply = _Reply(Citations(len(edges), allowed, follows), hold=self.model.thinks_untagged)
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

        checked, work = (
            reply.checked,
            replace(log.work, methods=(self.checker.method,) if self.checker else ()),
        )
        if reply.declines and not reply.shown:
            why = "the model found that the evidence does not tell"
            shown = replace(selection, why=why, chains=selection.chains[:_MOST_UNITS])
            answer = from_evidence(question, retrieval, shown)
            yield answer.text
            return replace(answer, work=work, why=why)
        why = "" if checked.supported else "no sentence of the model's is borne out by what it cites"
        notes = [INCOMPLETE] * incomplete + [CUT_SHORT] * (log.calls[-1].finish_reason == "length")
        opening = f"Not confirmed: {why}.\n" if why else ""
        text = opening + " ".join(filter(None, [checked.text, *notes, *slips_note(retrieval)]))
        if text[reply.shown :]:
            yield text[reply.shown :]
        values = (value.label for chain in selection.chains if not why for value in chain.values)
        return Answer(
            text,
            tuple(checked.cited),
            tuple(dict.fromkeys(values)),
            tuple(checked.unsupported),
            work,
            not incomplete,
            why or None,
        )


def _shown(number: int, edge: Edge) -> dict[str, object]:
    """A quote's subject is its source, which says more than the extractor's guess at a topic."""
    shown = knowledge.shown(edge, disarmed)
    return {
        "id": number,
        **shown,
        **({"s": shown["source"]} if edge.labels[1] in ("statement", "mentions") and edge.quotes else {}),
    }


class _Reply:
    """One streamed reply, without the model's thinking and with its citations checked."""

    def __init__(self, checked: Citations, *, hold: bool) -> None:
        self.checked = checked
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
                if self.checked.supported and (self._past_thinking or not self._hold):
                    yield from self._fresh()
        self.checked.close()
        log.unknown += self.checked.unknown
        log.dropped += [f"counts an incomplete list: {excerpt(text)}" for text in self.checked.withheld]
        if not (self.checked.text or self.checked.withheld):
            raise ReplyError(f"the reply to {_PROMPT} holds no answer", log.work)

    @property
    def declines(self) -> bool:
        return bool(_DECLINES.match(self._said))

    def _feed(self, piece: str) -> None:
        self._said += piece
        if not self._past_thinking and "</think>" in self._said:
            self._said, self._fed, self._past_thinking = self._said.partition("</think>")[2], 0, True
            self.checked = Citations(self.checked.edges, self.checked.allowed, self.checked.follows)
            self.shown = 0
        if not "<think>".startswith(self._said.lstrip()[: len("<think>")]):
            self.checked.feed(self._said[self._fed :])
            self._fed = len(self._said)

    def _fresh(self) -> Generator[str, None, None]:
        if not self.declines and (text := self.checked.text[self.shown :]):
            self.shown += len(text)
            yield text


def _gives_no_count(question: Question, edges: Sequence[Edge]) -> Callable[[str], bool]:
    """A number that neither the question nor an edge holds can only come from counting the edges."""
    given = " ".join([question.text, *(text for edge in edges for text in (*edge.labels, *edge.quotes))])
    known = set(_NUMBER.findall(given.lower()))
    return lambda sentence: known.issuperset(_NUMBER.findall(_LIST_MARKER.sub("", sentence).lower()))
