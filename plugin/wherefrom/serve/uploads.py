"""`PUT /api/documents?name=…`: one file, as the request's body."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

from anyio import CapacityLimiter, from_thread, to_thread
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from wherefrom.api import Operations
from wherefrom.api.protocol import RefusedError

PATH = "/api/documents"

_MOST_UPLOADS = 8  # at once; more wait their turn


def routes(app: Operations, *, allowed: bool) -> list[BaseRoute]:
    turns = CapacityLimiter(_MOST_UPLOADS)

    async def upload(request: Request) -> Response:
        if not allowed:
            raise RefusedError("this server takes no files; start it with --uploads to allow them")
        name, collection = (request.query_params.get(key, "") for key in ("name", "collection"))
        store = partial(app.upload, name, _pieces(request), collection=collection)
        return JSONResponse(asdict(await to_thread.run_sync(store, limiter=turns)))

    return [Route(PATH, upload, methods=["PUT"])]


def _pieces(request: Request) -> Iterator[bytes]:
    """For a worker thread."""
    stream = request.stream()

    async def following() -> bytes | None:
        return await anext(stream, None)

    return iter(partial(from_thread.run, following), None)
