"""One client for OpenAI-compatible chat servers: OpenAI, Azure, Gemini, Ollama, llama.cpp and vLLM."""

import logging
import random
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import cached_property
from time import sleep
from typing import Any

import requests
import urllib3

from wherefrom.errors import UsageError
from wherefrom.hosts import LONGEST_PAUSE
from wherefrom.inference.chat import frames, tokens
from wherefrom.inference.chat.endpoint import ChatEndpoint, json_object
from wherefrom.inference.chat.errors import ContextError, ReplyError, ServerError, excerpt
from wherefrom.inference.chat.prompts import Request
from wherefrom.inference.chat.refusals import LENGTH_FIELDS, OVERFLOW, Refusal
from wherefrom.inference.chat.window import Window, told_window, window_of
from wherefrom.model.calls import ModelCall, ModelError, Work
from wherefrom.settings import Settings

_ATTEMPTS = 5
_ATTEMPTS_TO_CONNECT = 2
_FIRST_PAUSE = 0.5
_CONNECT_TIMEOUT = 10
_FAILURES_IN_A_ROW = 5
_HINTS = {
    402: "the account has no credit",
    403: "check WHEREFROM_LLM_KEY",
    404: "check WHEREFROM_LLM_MODEL and WHEREFROM_LLM_URL, which usually ends in /v1",
    405: "check WHEREFROM_LLM_URL, which usually ends in /v1",
}

log = logging.getLogger(__name__)


class _Busy(Exception):
    """A failure that may pass."""

    def __init__(self, message: str, pause: float | None = None, *, unreachable: bool = False) -> None:
        super().__init__(message)
        self.pause = pause
        self.unreachable = unreachable


class Client:
    """Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self.endpoint = ChatEndpoint(settings.llm_url, settings.llm_key, settings.llm_headers)
        self._settings = settings
        self._timeout = settings.llm_timeout
        self._failures = 0
        self._fields = json_object(settings.llm_fields, "WHEREFROM_LLM_FIELDS")
        if taken := self._fields.keys() & {"messages", "model", *LENGTH_FIELDS}:
            raise UsageError(f"WHEREFROM_LLM_FIELDS cannot set {min(taken)}, which other settings decide")

    @cached_property
    def window(self) -> Window:
        return window_of(self._settings, told_window(self.endpoint, self._settings.llm_model))

    @cached_property
    def _options(self) -> dict[str, Any]:
        model, streams = self._settings.llm_model, self._fields.get("stream", True)
        return {
            **({"model": model} if model else {}),
            # Not `max_completion_tokens` at first, because Ollama ignores that and says nothing.
            "max_tokens": self.window.reply,
            "temperature": 0,
            "stream": True,
            **({"stream_options": {"include_usage": True}} if streams else {}),
        }

    def stream(self, request: Request) -> Generator[str, None, ModelCall]:
        """Yields the reply in pieces. A ModelError's work holds the call, with as much as had come."""
        completion, pieces = frames.Completion(), []
        try:
            for piece in self._hidden(self._with_retries(request, completion)):
                pieces.append(piece)
                yield piece
            self._failures = 0
            self._check(request, completion, "".join(pieces))
        except ModelError as error:
            error.work = Work("llm", (self._call(request, completion, pieces),))
            raise error from None
        return self._call(request, completion, pieces)

    def _call(self, request: Request, completion: frames.Completion, pieces: list[str]) -> ModelCall:
        return ModelCall(
            request.prompt.id,
            request.prompt.hash,
            request.system,
            request.text,
            "".join(pieces),
            excerpt(self.endpoint.hide(completion.model or self._options.get("model", ""))) or None,
            completion.in_token,
            completion.out_token,
            completion.finish_reason and excerpt(self.endpoint.hide(completion.finish_reason)),
        )

    def _check(self, request: Request, completion: frames.Completion, text: str) -> None:
        if completion.in_token and tokens.was_cut(f"{request.system} {request.text}", completion.in_token):
            raise ContextError(
                f"{self.endpoint.name} read only {completion.in_token} of about {request.tokens} tokens; "
                "set WHEREFROM_LLM_CONTEXT to its context window"
            )
        if completion.refusal:
            raise ReplyError(f"the model refused: {self._quote(completion.refusal)}")
        if completion.finish_reason not in ("stop", "length"):
            raise ReplyError(f"the server ended the reply with {self._quote(str(completion.finish_reason))}")
        if completion.finish_reason == "length" and not text.strip():
            raise ReplyError(
                f"the model reached its token limit with nothing said; {self.window.for_longer_reply}"
            )

    def _hidden(self, pieces: Iterator[str]) -> Iterator[str]:
        held = ""
        for piece in pieces:
            text = self.endpoint.hide(held + piece)
            safe = len(text) - self.endpoint.undecided(text)
            held = text[safe:]
            if safe:
                yield text[:safe]
        if held:
            yield held

    def _with_retries(self, request: Request, completion: frames.Completion) -> Iterator[str]:
        for attempt in range(1, _ATTEMPTS + 1):
            started = False
            try:
                for piece in self._attempt(request, completion):
                    started = True
                    yield piece
                return
            except _Busy as busy:
                if busy.unreachable and attempt >= _ATTEMPTS_TO_CONNECT:
                    raise ServerError(str(busy)) from None
                if busy.pause and busy.pause > LONGEST_PAUSE:
                    raise ServerError(f"{busy}; it asks to wait {busy.pause:.0f} s") from None
                # What has been yielded cannot be taken back, so a reply that broke off is not asked again.
                if started or attempt == _ATTEMPTS:
                    raise self._failure(str(busy)) from None
                backoff = _FIRST_PAUSE * 2 ** (attempt - 1) * random.uniform(1, 1.25)
                sleep(backoff if busy.pause is None else busy.pause)
                completion.finish_reason = None

    def _attempt(self, request: Request, completion: frames.Completion) -> Iterator[str]:
        name = self.endpoint.name
        try:
            with self._post(request) as response:
                limit = 2**24 + 1024 * self.window.reply
                yield from frames.read(response, completion, patience=self._timeout, limit=limit)
        except (requests.ReadTimeout, urllib3.exceptions.ReadTimeoutError, TimeoutError):
            raise self._failure(
                f"{name} sent nothing for {self._timeout} s (WHEREFROM_LLM_TIMEOUT)"
            ) from None
        except frames.BrokenReply as error:
            raise self._refused(str(error), "failed") from None
        except (OSError, urllib3.exceptions.HTTPError) as error:
            cause = self._quote(_root_cause(error))
            if error.args and isinstance(error.args[0], urllib3.exceptions.MaxRetryError):
                raise _Busy(
                    f"cannot reach {name}: {cause}; check WHEREFROM_LLM_URL", unreachable=True
                ) from None
            raise _Busy(f"the connection to {name} broke: {cause}") from None

    def _post(self, request: Request) -> requests.Response:
        roles = {"system": request.system, "user": request.text}
        messages = [{"role": role, "content": text} for role, text in roles.items() if text]
        options = self._options
        while True:
            body = {"messages": messages, **options, **self._fields}
            response = self.endpoint.request(
                "POST",
                self.endpoint.url,
                json={name: value for name, value in body.items() if value is not None},
                timeout=(min(_CONNECT_TIMEOUT, self._timeout), self._timeout),
                stream=True,
            )
            if response.status_code == 200:
                self._options = options
                return response
            with response:
                refusal = Refusal.of(response)
            if (adapted := self._adapted(options, refusal)) == options:
                raise self._status_error(refusal)
            options = adapted

    def _adapted(self, options: dict[str, Any], refusal: Refusal) -> dict[str, Any]:
        if refusal.status not in (400, 422) or refusal.is_bad_key:
            return options
        field = next(name for name in LENGTH_FIELDS if name in options)
        if most := refusal.longest_reply(options[field]):
            limit = f"this model writes at most {most:,} tokens"
            log.warning("%s, not the %s of WHEREFROM_LLM_MAX_TOKENS", limit, f"{options[field]:,}")
            self.window = replace(self.window, reply=most, for_longer_reply=limit)
            return options | {field: most}
        return refusal.adapted(options)

    def _status_error(self, refusal: Refusal) -> Exception:
        status, message, name = refusal.status, refusal.message, self.endpoint.name
        if 300 <= status < 400:
            target = self._quote(refusal.headers.get("Location", "").partition("?")[0])
            return ServerError(
                f"{name} redirects to {target}; if you trust that, set WHEREFROM_LLM_URL to it"
            )
        if refusal.is_bad_key:  # its body often shows part of the key
            return ServerError(f"{name} refused the key ({status}); check WHEREFROM_LLM_KEY")
        if status in _HINTS:
            return ServerError(f"{name} answered {status}: {self._quote(message)}; {_HINTS[status]}")
        error = self._refused(f"{message} (context size)" if status == 413 else message, f"answered {status}")
        if type(error) is ModelError and (status in (408, 429) or status >= 500):
            return _Busy(str(error), refusal.pause)
        return error

    def _refused(self, message: str, verb: str) -> ModelError:
        said = f"{self.endpoint.name} {verb}: {self._quote(message)}"
        if "insufficient_quota" in message:
            return ServerError(f"{said}; the account has no quota left")
        if OVERFLOW.search(message):
            return ContextError(f"{said}; set WHEREFROM_LLM_CONTEXT to the model's context window")
        return ModelError(said)

    def _failure(self, message: str) -> ModelError:
        """One failure may be the prompt's doing; several in a row are the server's."""
        self._failures += 1
        return (ServerError if self._failures >= _FAILURES_IN_A_ROW else ModelError)(message)

    def _quote(self, text: str) -> str:
        return excerpt(self.endpoint.hide_in_message(text))


def _root_cause(error: BaseException) -> str:
    while deeper := error.__cause__ or error.__context__:
        error = deeper
    return getattr(error, "strerror", None) or str(error)
