"""Every failure is a status and `{"error": {"type", "message"}}`."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from wherefrom.api.protocol import QueryError
from wherefrom.errors import WherefromError
from wherefrom.model.calls import ModelError

_STATUS = {
    "usage": 400,
    "input": 400,
    "invalid-query": 400,
    "refused": 403,
    "not-found": 404,
    "not-acceptable": 406,
    "too-long": 413,
    "too-costly": 422,
    "store": 503,
    "embedder": 503,
    "model": 503,
    "timeout": 503,
}


def failure(
    status: int, kind: str, message: str, headers: Mapping[str, str] | None = None, **more: int
) -> Response:
    # As ASCII, since a message may repeat a lone surrogate from the request.
    body = json.dumps({"error": {"type": kind, "message": message, **more}})
    return Response(body + "\n", status, headers, "application/json")


async def _known(_: Request, error: WherefromError) -> Response:
    return failure_of(error)


def failure_of(error: WherefromError) -> Response:
    status = _STATUS.get(error.kind, 502 if isinstance(error, ModelError) else 500)
    if isinstance(error, QueryError) and error.place:
        return failure(status, error.kind, str(error), line=error.place[0], column=error.place[1])
    return failure(status, error.kind, str(error))


async def _http(_: Request, error: HTTPException) -> Response:
    kind = HTTPStatus(error.status_code).phrase.lower().replace(" ", "-")
    return failure(error.status_code, kind, error.detail, error.headers)


async def _gone(_: Request, __: ClientDisconnect) -> Response:
    return failure(400, "usage", "the request was cut short")


async def _bug(_: Request, error: Exception) -> Response:
    """Starlette raises the error again afterwards, so the log has its traceback."""
    return failure(500, "internal", f"{type(error).__name__}; the server's log has the details")


HANDLERS: dict[Any, Any] = {
    WherefromError: _known,
    HTTPException: _http,
    ClientDisconnect: _gone,
    Exception: _bug,
}
