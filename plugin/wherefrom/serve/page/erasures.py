"""Tells an open page of the store's last erasure, in each reply, so that it can drop what it holds."""

from anyio import to_thread
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wherefrom.api import Operations
from wherefrom.errors import WherefromError
from wherefrom.serve.failures import failure_of
from wherefrom.serve.guard import is_data

_HEADER = "wherefrom-erasure"  # the page sends it too, so that other clients do not pay for the query


class ErasureHeader:
    def __init__(self, inner: ASGIApp, app: Operations) -> None:
        self._inner, self._app = inner, app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or _HEADER not in Headers(scope=scope) or not is_data(scope):
            await self._inner(scope, receive, send)
            return
        try:
            # Before the reply is made: one that holds text erased meanwhile must not pass for newer.
            last = await to_thread.run_sync(self._last)
        except WherefromError as error:
            await failure_of(error)(scope, receive, send)
            return

        async def send_with_header(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)[_HEADER] = last
            await send(message)

        await self._inner(scope, receive, send_with_header)

    def _last(self) -> str:
        return (not self._app.is_empty() and self._app.last_erasure()) or "none"
