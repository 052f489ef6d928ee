"""The HTTP doors: the SPARQL endpoint, the ask API, MCP and the page, as one ASGI application."""

from collections.abc import Sequence

from starlette.applications import Starlette
from starlette.middleware import Middleware

from wherefrom.api import Operations
from wherefrom.api.protocol import QueryLimits
from wherefrom.serve import ask, mcp, page, sparql
from wherefrom.serve import uploads as upload
from wherefrom.serve.failures import HANDLERS
from wherefrom.serve.guard import Access, Guard
from wherefrom.serve.page.erasures import ErasureHeader


def create_app(
    app: Operations,
    *,
    host: str = "127.0.0.1",
    allow_hosts: Sequence[str] = (),
    limits: QueryLimits | None = None,
    uploads: bool | None = None,
) -> Starlette:
    """`host` is the address that it will listen on, and `allow_hosts` are other names that it answers to.
    Unless `uploads` says otherwise, it takes files only if all of those are this machine's loopback."""
    access, limits = Access(host, tuple(allow_hosts), app.settings.serve_token), limits or QueryLimits()
    uploads = access.is_local if uploads is None else uploads
    return Starlette(
        routes=[
            *sparql.routes(app, limits),
            *ask.routes(app),
            *mcp.routes(app, limits),
            *upload.routes(app, allowed=uploads),
            *page.routes(app, uploads=uploads),
        ],
        middleware=[Middleware(Guard, access), Middleware(ErasureHeader, app)],
        exception_handlers=HANDLERS,
    )
