"""The HTTP doors: the SPARQL endpoint, the ask API and the page, as one ASGI application."""

from collections.abc import Sequence

from starlette.applications import Starlette
from starlette.middleware import Middleware

from wherefrom.api import Wherefrom
from wherefrom.query.model import QueryLimits
from wherefrom.serve import ask, page, sparql
from wherefrom.serve.failures import HANDLERS
from wherefrom.serve.guard import Access, Guard


def create_app(
    app: Wherefrom,
    *,
    host: str = "127.0.0.1",
    allow_hosts: Sequence[str] = (),
    limits: QueryLimits | None = None,
) -> Starlette:
    """`host` is the address that it will listen on, and `allow_hosts` are other names that it answers to."""
    access = Access(host, tuple(allow_hosts), app.settings.serve_token)
    return Starlette(
        routes=[*sparql.routes(app, limits or QueryLimits()), *ask.routes(app), *page.routes(app)],
        middleware=[Middleware(Guard, access)],
        exception_handlers=HANDLERS,
    )
