"""Runs a prompt against the chat server, and returns text, a JSON value or records."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from wherefrom.inference.chat import jsonl
from wherefrom.inference.chat.client import Client
from wherefrom.inference.chat.errors import ReplyError, excerpt
from wherefrom.inference.chat.prompts import Prompts, Request
from wherefrom.model.calls import ModelCall, ModelError, Work
from wherefrom.settings import Settings

_FENCED = re.compile(r"^[ \t]*```\w*\s(.*)```", re.DOTALL | re.MULTILINE)
_NOTHING = re.compile(r"\s*+(```\w*+)?\s*+(\[\s*+\])?\s*+(```)?\s*+")
_MOST_NOTES = 100


@dataclass(frozen=True)
class PromptResult:
    value: Any  # text, a JSON value, or a list of records
    call: ModelCall
    dropped: tuple[jsonl.Dropped, ...] = ()

    @property
    def cut(self) -> bool:
        """The reply ends early. Some gateways report `stop` for that, and only a half record shows it."""
        return self.call.finish_reason == "length" or any(item.kind == "cut" for item in self.dropped)


class Model:
    """The prompt manager and the client. Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.prompts = Prompts(settings.prompts)
        self.client = Client(settings)
        self.name = settings.llm_model or self.client.endpoint.name
        self.thinks_untagged = False  # it has been seen to end a draft with `</think>` and no opening tag

    @property
    def budget(self) -> int:
        """Tokens for a prompt."""
        return self.client.window.prompt

    def prompt(self, prompt_id: str, variables: Mapping[str, object]) -> object:
        """Text, a JSON value, or a list of the valid records, as the prompt's response type says."""
        return self.run(self.prompts.render(prompt_id, variables)).value

    def run(
        self, request: Request, on_record: Callable[[jsonl.Record], object] = lambda _: None
    ) -> PromptResult:
        """`on_record` is given each record of a `jsonl` prompt while the reply streams."""
        parser = jsonl.RecordParser(request.schema)
        stream = self.client.stream(request)
        wants_records = request.prompt.response_type == "jsonl"
        call = None
        while call is None:
            try:
                piece = next(stream)
                records = parser.feed(piece) if wants_records else []
            except StopIteration as end:
                call, records = end.value, parser.close()
            for record in records:
                on_record(record)
        self.thinks_untagged |= "</think>" in call.reply and "<think>" not in call.reply
        if wants_records:
            return _records(parser, call, self.client.window.for_longer_reply)
        return _json(request, call) if request.prompt.response_type == "json" else _text(call)


@dataclass
class WorkLog:
    """Gathers a stage's calls, so that the trace has all of them even when the last one fails."""

    calls: list[ModelCall] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)

    @property
    def work(self) -> Work:
        return Work("llm", tuple(self.calls), _bounded(self.dropped), _bounded(dict.fromkeys(self.unknown)))

    def run(self, model: Model, request: Request) -> PromptResult:
        with self.recording():
            result = model.run(request)
        self.calls.append(result.call)
        self.dropped.extend(map(str, result.dropped))
        return result

    @contextmanager
    def recording(self) -> Iterator[None]:
        try:
            yield
        except ModelError as error:
            self.calls.extend(error.work.calls)
            self.dropped.extend(error.work.dropped)
            error.work = self.work
            raise


def _bounded(notes: Iterable[str]) -> tuple[str, ...]:
    listed = list(notes)
    more = [f"and {len(listed) - _MOST_NOTES} more"] if len(listed) > _MOST_NOTES else []
    return (*listed[:_MOST_NOTES], *more)


def _records(parser: jsonl.RecordParser, call: ModelCall, advice: str) -> PromptResult:
    result = PromptResult(parser.records, call, tuple(parser.dropped))
    noise = [item for item in result.dropped if item.kind != "draft"]
    if parser.records or (not result.cut and _NOTHING.fullmatch(call.reply.rpartition("</think>")[2])):
        return result
    if rejected := [item for item in noise if item.kind == "rejected"]:
        cause = f"all {len(rejected)} record(s) were rejected, the first for {rejected[0]}"
    elif call.finish_reason == "length":
        cause = f"it reached the token limit before its first record; {advice}"
    else:
        cause = f"it holds no JSON record: {excerpt(call.reply)}"
    raise _unusable(cause, call, noise)


def _said(call: ModelCall) -> str:
    """The reply without the model's thinking."""
    text = call.reply.strip()
    if "</think>" in text or text.startswith("<think>"):
        text = text.partition("</think>")[2].strip()
    if not text:
        raise _unusable("it is empty", call)
    return text


def _text(call: ModelCall) -> PromptResult:
    text = _said(call)
    cut = (jsonl.Dropped("cut", "cut at the token limit after", text[-40:]),)
    return PromptResult(text, call, cut if call.finish_reason == "length" else ())


def _json(request: Request, call: ModelCall) -> PromptResult:
    # A string in a bare JSON reply may hold a fence or a think tag.
    text = call.reply.strip() if call.reply.lstrip().startswith(("{", "[")) else _said(call)
    if fenced := _FENCED.search(text):
        text = fenced[1]
    try:
        value = jsonl.decode(text)
        fault = request.schema and request.schema.fault(value)
    except ValueError as error:
        cut = call.finish_reason == "length"
        raise _unusable(
            "it was cut at the token limit" if cut else f"it is not JSON: {error}", call
        ) from None
    if fault:
        raise _unusable(f"it breaks the schema: {excerpt(fault)}", call)
    return PromptResult(value, call)


def _unusable(cause: str, call: ModelCall, dropped: Iterable[jsonl.Dropped] = ()) -> ReplyError:
    work = Work("llm", (call,), _bounded(map(str, dropped)))
    return ReplyError(f"the reply to {call.prompt_id} is of no use: {cause}", work)
