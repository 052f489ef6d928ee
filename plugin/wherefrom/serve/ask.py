"""`/api/ask`, which streams a question's messages, and TrustGraph's REST path, which gives one object."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import fields
from functools import partial
from threading import Event
from typing import TYPE_CHECKING, Any

from anyio import CapacityLimiter, from_thread, to_thread
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import Receive, Scope, Send

from wherefrom.api import Operations
from wherefrom.errors import UsageError
from wherefrom.model.edges import Limits
from wherefrom.serve.clients import watching
from wherefrom.serve.failures import failure

if TYPE_CHECKING:
    from wherefrom.trace.messages import GraphRagResponse

Deliver = Callable[["GraphRagResponse"], Coroutine[Any, Any, None]]
Asker = Callable[[Receive, Deliver], Awaitable[None]]

_MOST_QUESTIONS = 16  # at once; more wait their turn
_LARGEST_LIMIT = 10_000
_OPTIONS = {"collection": str, "explain_collection": str, "as_of": str, "streaming": bool, "documents": list}
_OPTIONS |= {limit.name: int for limit in fields(Limits)}
_TYPE_NAMES = {str: "text", bool: "true or false", list: "a list of texts", int: "a whole number"}


def routes(app: Operations) -> list[BaseRoute]:
    turns = CapacityLimiter(_MOST_QUESTIONS)

    async def ask(options: dict[str, Any], receive: Receive, deliver: Deliver) -> None:
        gone = Event()
        work = to_thread.run_sync(_converse, app, options, deliver, gone, limiter=turns)
        await watching(receive, gone.set, work)

    async def as_lines(request: Request) -> Response:
        return _Lines(partial(ask, _options(await request.body())))

    async def as_one_object(request: Request) -> Response:
        messages: list[GraphRagResponse] = []

        async def keep(message: GraphRagResponse) -> None:
            messages.append(message)

        await ask(_options(await request.body()) | {"streaming": False}, request.receive, keep)
        if not messages:  # the client has gone
            return Response(status_code=400)
        if error := messages[-1].error:
            return failure(502, error.type, error.message)
        reply = {key: value for key, value in messages[-1].to_json().items() if value is not None}
        return JSONResponse(reply | {"session": messages[0].explain_id})

    return [
        Route("/api/ask", as_lines, methods=["POST"]),
        Route("/api/v1/flow/{flow}/service/graph-rag", as_one_object, methods=["POST"]),
    ]


def _converse(app: Operations, options: dict[str, Any], deliver: Deliver, gone: Event) -> None:
    """One thread runs a question from start to end. Closing it early marks its trace as interrupted."""
    messages = app.events(**options)
    try:
        while not gone.is_set() and (message := next(messages, None)):
            from_thread.run(deliver, message)
    finally:
        messages.close()


class _Lines(Response):
    """Sends its status with the first message, so that a question which cannot begin gets an error status."""

    def __init__(self, ask: Asker) -> None:
        self._ask = ask

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        begun = False

        async def deliver(message: GraphRagResponse) -> None:
            nonlocal begun
            if not begun:
                headers = [(b"content-type", b"application/x-ndjson"), (b"x-accel-buffering", b"no")]
                await send({"type": "http.response.start", "status": 200, "headers": headers})
                begun = True
            # As ASCII, since some clients would split a line at U+2028.
            line = json.dumps(message.to_json()).encode() + b"\n"
            await send({"type": "http.response.body", "body": line, "more_body": True})

        await self._ask(receive, deliver)
        if begun:
            await send({"type": "http.response.body"})


def _options(body: bytes) -> dict[str, Any]:
    """The keywords of `Operations.events`. Keys may have - or _; 0, "" and null mean the default."""
    try:
        sent = json.loads(body)
    except (ValueError, RecursionError):
        sent = None
    if not isinstance(sent, dict) or not isinstance(sent.get("query"), str):
        raise UsageError('the body must be a JSON object like {"query": "Who approves a purchase?"}')
    options: dict[str, Any] = {"question": sent["query"]}
    for key, value in sent.items():
        name = key.replace("-", "_")
        if name not in _OPTIONS or not value:
            continue
        wanted: Any = _OPTIONS[name]
        if type(value) is not wanted or (wanted is list and not all(map(_is_name, value))):
            raise UsageError(f"{key} must be {_TYPE_NAMES[wanted]}")
        if wanted is int and value > _LARGEST_LIMIT:
            raise UsageError(f"{key} must be at most {_LARGEST_LIMIT:,}")
        options[name] = value
    return options


def _is_name(value: object) -> bool:
    return isinstance(value, str) and value.isprintable()
