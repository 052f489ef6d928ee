"""One client for OpenAI-compatible chat servers: OpenAI, Azure, Ollama, llama.cpp and vLLM."""

import json
import random
import re
from collections.abc import Generator, Iterator
from email.utils import parsedate_to_datetime
from time import sleep, time
from typing import Any

import requests
import urllib3

from wherefrom.inference.chat import frames, tokens
from wherefrom.inference.chat.endpoint import Endpoint
from wherefrom.inference.chat.errors import ContextError, ReplyError, ServerError
from wherefrom.inference.chat.jsonl import excerpt
from wherefrom.inference.chat.prompts import Request
from wherefrom.model.calls import ModelCall, ModelError, Work
from wherefrom.settings import Settings

_ATTEMPTS = 5
_ATTEMPTS_TO_CONNECT = 2
_FIRST_PAUSE = 0.5
_LONGEST_PAUSE = 120
_CONNECT_TIMEOUT = 10
_FAILURES_IN_A_ROW = 5
_OVERFLOW = re.compile(r"(?i)context[ _](length|size|window)|maximum model length|(prompt|input) is too long")
_HINTS = {
    401: "check WHEREFROM_LLM_KEY",
    402: "the account has no credit",
    403: "check WHEREFROM_LLM_KEY",
    404: "check WHEREFROM_LLM_MODEL and WHEREFROM_LLM_URL, which usually ends in /v1",
    405: "check WHEREFROM_LLM_URL, which usually ends in /v1",
}


class _Busy(Exception):
    """A failure that may pass."""

    def __init__(self, message: str, pause: float | None = None, *, unreachable: bool = False) -> None:
        super().__init__(message)
        self.pause = pause
        self.unreachable = unreachable


class Client:
    """Safe to share between threads."""

    def __init__(self, settings: Settings) -> None:
        self.endpoint = Endpoint(settings.llm_url, settings.llm_key)
        self.max_tokens = min(settings.llm_max_tokens, max(settings.llm_context // 2, 1))
        self._timeout = settings.llm_timeout
        self._failures = 0
        # `max_tokens` goes first, because Ollama ignores `max_completion_tokens` and says nothing.
        self._options: dict[str, Any] = {
            **({"model": settings.llm_model} if settings.llm_model else {}),
            "max_tokens": self.max_tokens,
            "temperature": 0,
            "stream": True,
            "stream_options": {"include_usage": True},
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
        if completion.finish_reason in ("content_filter", "error", "abort", "tool_calls"):
            raise ReplyError(f"the server ended the reply with {completion.finish_reason}")
        if completion.finish_reason == "length" and not text.strip():
            raise ReplyError(
                "the model reached its token limit with nothing said; raise WHEREFROM_LLM_MAX_TOKENS"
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
                if busy.pause and busy.pause > _LONGEST_PAUSE:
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
                limit = 2**24 + 1024 * self.max_tokens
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
            response = requests.post(
                self.endpoint.url,
                json={"messages": messages, **options},
                auth=self.endpoint,
                proxies=self.endpoint.proxies and dict(self.endpoint.proxies),
                timeout=(min(_CONNECT_TIMEOUT, self._timeout), self._timeout),
                allow_redirects=False,
                stream=True,
            )
            if response.status_code == 200:
                self._options = options
                return response
            with response:
                message = _message(response)
            adaptable = response.status_code in (400, 422) and not _OVERFLOW.search(message)
            if not adaptable or (adapted := _adapt(options, message)) == options:
                raise self._status_error(response, message)
            options = adapted

    def _status_error(self, response: requests.Response, message: str) -> Exception:
        status, name = response.status_code, self.endpoint.name
        if 300 <= status < 400:
            target = self._quote(response.headers.get("Location", "").partition("?")[0])
            return ServerError(
                f"{name} redirects to {target}; if you trust that, set WHEREFROM_LLM_URL to it"
            )
        if status in _HINTS:
            # The body of a 401 often shows part of the key.
            said = "" if status == 401 else f": {self._quote(message)}"
            return ServerError(f"{name} answered {status}{said}; {_HINTS[status]}")
        error = self._refused(f"{message} (context size)" if status == 413 else message, f"answered {status}")
        if type(error) is ModelError and (status in (408, 429) or status >= 500):
            return _Busy(str(error), _retry_after(response.headers.get("Retry-After", "")))
        return error

    def _refused(self, message: str, verb: str) -> ModelError:
        said = f"{self.endpoint.name} {verb}: {self._quote(message)}"
        if "insufficient_quota" in message:
            return ServerError(f"{said}; the account has no quota left")
        if _OVERFLOW.search(message):
            return ContextError(f"{said}; set WHEREFROM_LLM_CONTEXT to the model's context window")
        return ModelError(said)

    def _failure(self, message: str) -> ModelError:
        """One failure may be the prompt's doing; several in a row are the server's."""
        self._failures += 1
        return (ServerError if self._failures >= _FAILURES_IN_A_ROW else ModelError)(message)

    def _quote(self, text: str) -> str:
        return excerpt(self.endpoint.hide_in_message(text))


def _adapt(options: dict[str, Any], message: str) -> dict[str, Any]:
    """The options without those that an error message names."""
    named = set(re.findall(r"\w+", message)) & {"max_tokens", "temperature", "stream", "stream_options"}
    if "stream" in named:
        named |= {"stream_options"}
        if "stream_options" in message and "stream_options" in options:
            named.remove("stream")
    adapted = {name: value for name, value in options.items() if name not in named}
    if "max_tokens" in named and "max_tokens" in options:
        adapted["max_completion_tokens"] = options["max_tokens"]
    return adapted


def _message(response: requests.Response) -> str:
    text = response.raw.read(65536, decode_content=True).decode("utf-8", "replace")
    try:
        return frames.error_text(json.loads(text))
    except (ValueError, RecursionError):
        return str(text or response.reason)


def _retry_after(header: str) -> float | None:
    if re.fullmatch(r"\d+(\.\d+)?", header.strip()):
        return float(header)
    try:
        return max(parsedate_to_datetime(header).timestamp() - time(), 0)
    except ValueError:
        return None


def _root_cause(error: BaseException) -> str:
    while deeper := error.__cause__ or error.__context__:
        error = deeper
    return getattr(error, "strerror", None) or str(error)
