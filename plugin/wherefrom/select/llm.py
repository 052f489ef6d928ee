"""Has a model select edges by id, with a reason for each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from wherefrom.inference.chat import knowledge
from wherefrom.inference.chat.errors import ContextError, ReplyError, excerpt
from wherefrom.inference.chat.jsonl import Record
from wherefrom.inference.chat.model import Model, WorkLog
from wherefrom.inference.chat.prompts import Request
from wherefrom.model.edges import Question, Retrieval, Selection
from wherefrom.select.offers import Offer, in_reading_order, offers_of, taken

_PROMPT = "kg-edge-selection"


@dataclass(frozen=True)
class LlmSelector:
    model: Model

    def __call__(self, question: Question, retrieval: Retrieval) -> Selection:
        offers = offers_of(retrieval)
        rounds = _Rounds(self.model, question, offers, self.model.budget)
        reasons = rounds.select()
        selection = taken([(offers[name], reason) for name, reason in reasons.items()], question.limits)
        work = rounds.log.work
        for planning in (chain.work for chain in retrieval.chains if chain.work.calls):
            work = replace(work, calls=planning.calls + work.calls, dropped=planning.dropped + work.dropped)
        why = "the model found that no candidate answers the question" if selection.is_empty else None
        return replace(selection, work=work, why=why)


@dataclass
class _Rounds:
    """One call if the candidates fit the context; else one for each batch that does, best first."""

    model: Model
    question: Question
    offers: Mapping[str, Offer]
    budget: int
    reasons: dict[str, str] = field(default_factory=dict)
    log: WorkLog = field(default_factory=WorkLog)

    def select(self) -> dict[str, str]:
        """The ids that the model chose, each with its reason."""
        waiting, limit = list(self.offers), self.question.limits.edge_limit
        failure: ContextError | ReplyError | None = None
        while waiting and len(self.reasons) < limit:
            carried = self._carried()
            size = knowledge.fitting(carried + waiting, self._request, self.budget) - len(carried)
            if size < 1:
                self.log.dropped.append(f"not offered, as it does not fit the context: {waiting.pop(0)}")
                failure = failure or ContextError(
                    "an edge does not fit the context; see WHEREFROM_LLM_CONTEXT"
                )
                continue
            batch = carried + waiting[:size]
            try:
                self._ask(batch)
            except ContextError as error:
                if size == 1:
                    raise
                self.log.dropped.append(f"call {len(self.log.calls)} was not used: {error}")
                self.budget = (
                    self._request(batch).tokens + self._request(batch[: len(carried) + 1]).tokens
                ) // 2
                continue
            except ReplyError as error:
                self.log.dropped.append(f"call {len(self.log.calls)} was not used: {error}")
                failure = error
            del waiting[:size]
        if failure and not self.reasons:
            failure.work = self.log.work
            raise failure
        names = list(self.reasons)
        if waiting:
            self.log.dropped.append(
                f"not offered, as the edge limit was reached: the last {len(waiting)} edges"
            )
        if names[limit:]:
            self.log.dropped.append(f"past the edge limit: {', '.join(names[limit:])}")
        return {name: self.reasons[name] for name in names[:limit]}

    def _carried(self) -> list[str]:
        """The first edges selected so far, shown again so that a chain can go on in this batch."""
        if not self.reasons:
            return []
        bare, names = self._request([]).tokens, list(self.reasons)
        return names[: knowledge.fitting(names, self._request, bare + (self.budget - bare) // 4)]

    def _request(self, names: Sequence[str]) -> Request:
        shown = [{"id": name, **self.offers[name].shown} for name in in_reading_order(names, self.offers)]
        return self.model.prompts.render(_PROMPT, {"query": self.question.text, "knowledge": shown})

    def _ask(self, offered: Sequence[str]) -> None:
        result = self.log.run(self.model, self._request(offered))
        if not isinstance(result.value, list):
            raise ReplyError(f"the prompt {_PROMPT} must give a list of records")
        records: list[Record] = [record for record in result.value if isinstance(record, dict)]
        names = [_resolve(record.get("id"), offered) for record in records]
        for name, record in zip(names, records, strict=True):
            if name:
                self.reasons.setdefault(name, str(record.get("reasoning", "")).strip())
            else:
                self.log.unknown.append(excerpt(str(record.get("id"))))
        if result.cut:
            self.log.dropped.append(f"the reply to call {len(self.log.calls)} was cut short")
        if result.value and not any(names):
            raise ReplyError("the model selected only ids that it was not offered")


def _resolve(given: object, offered: Sequence[str]) -> str | None:
    """An id such as 00412377 or 4123e077 may come back as a JSON number."""
    if isinstance(given, str):
        name = given.strip().lower()
        return name if name in offered else None
    return next((name for name in offered if _number(name) == given), None) if given else None


def _number(name: str) -> float | None:
    try:
        return float(name)
    except ValueError:
        return None
