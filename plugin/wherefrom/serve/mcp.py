"""`/mcp`: MCP over HTTP. It keeps no sessions, and the server's guard has already decided who may ask."""

from functools import cached_property
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.routing import BaseRoute, Route
from starlette.types import Message, Receive, Scope, Send

from wherefrom.api import Operations
from wherefrom.api.protocol import QueryLimits

if TYPE_CHECKING:
    from mcp.server.mcpserver import MCPServer


def routes(app: Operations, limits: QueryLimits) -> list[BaseRoute]:
    return [Route("/mcp", _McpRoute(app, limits), methods=["POST"])]


class _McpRoute:
    def __init__(self, app: Operations, limits: QueryLimits) -> None:
        self._app, self._limits = app, limits

    @cached_property
    def _server(self) -> "MCPServer":
        from wherefrom.mcp import create_server  # the SDK takes a second to import

        return create_server(self._app, self._limits)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        from mcp.server.transport_security import TransportSecuritySettings

        # A manager for each request needs no lifespan, which a mounted application is never given.
        guarded = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        self._server.streamable_http_app(stateless_http=True, json_response=True, transport_security=guarded)
        manager = self._server.session_manager
        body = await Request(scope, receive).body()  # here, where a stall or a limit gets its own status
        replay = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return replay.pop() if replay else await receive()

        async with manager.run():
            await manager.handle_request(scope, receive_again, send)
