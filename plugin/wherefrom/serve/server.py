"""Runs the application on uvicorn."""

import asyncio
import socket
from collections.abc import Sequence
from typing import Self

import uvicorn

from wherefrom.api import Operations
from wherefrom.api.protocol import QueryLimits
from wherefrom.errors import WherefromError
from wherefrom.serve import create_app, guard

_LONGEST_HEAD = 1 << 20  # bytes; a GET carries its query there
_LAST_REQUESTS = 2  # seconds that requests under way get to finish


class _Uvicorn(uvicorn.Server):
    """uvicorn's own time-out cancels requests, which leaves their threads running. A request whose connection
    is closed stops its own work."""

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(_LAST_REQUESTS, self._hang_up)
        await super().shutdown(sockets)

    def _hang_up(self) -> None:
        for connection in list(self.server_state.connections):
            connection.transport.abort()


class Server:
    """Listens as soon as it is made, so that `url` can be handed out before `run`."""

    def __init__(
        self,
        app: Operations,
        host: str = "127.0.0.1",
        port: int = 0,
        allow_hosts: Sequence[str] = (),
        limits: QueryLimits | None = None,
        uploads: bool | None = None,
    ) -> None:
        host = host.strip("[]")
        config = uvicorn.Config(
            create_app(app, host=host, allow_hosts=allow_hosts, limits=limits, uploads=uploads),
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,  # a URL may hold a query, and so a document's text
            server_header=False,
            h11_max_incomplete_event_size=_LONGEST_HEAD,
            timeout_keep_alive=75,
        )
        self._uvicorn = _Uvicorn(config)
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            cause = str(error.strerror).partition(" (")[0].lower()
            raise WherefromError(f"cannot listen on {host} port {port}: {cause}; try --port 0") from error
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if option := getattr(socket, "TCP_USER_TIMEOUT", None):  # or an unread result stays in memory
            self._socket.setsockopt(socket.IPPROTO_TCP, option, guard.LONGEST_STALL * 1000)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._socket.getsockname()[1]}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def run(self) -> None:
        self._uvicorn.run([self._socket])

    def stop(self) -> None:
        """From another thread: makes `run` return."""
        self._uvicorn.should_exit = True
