"""The web page: its files, and the JSON routes that it reads. It also uses `/api/ask` and `/sparql`."""

import mimetypes
from collections.abc import Callable
from functools import partial
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from wherefrom.api import Operations
from wherefrom.serve.page import browse, traces

_STATIC = Path(__file__).parent / "static"

_View = Callable[[Operations, Request], object]
_VIEWS: dict[str, _View] = {
    "/api/sources": browse.sources,
    "/api/unread": browse.unread,
    "/api/sessions": browse.sessions,
    "/api/documents": browse.documents,
    "/api/differences": browse.differences,
    "/api/document": browse.document,
    "/api/queries": browse.queries,
    "/api/queries/{name}": browse.query_text,
    "/api/traces/{session}": traces.trace,
    "/api/traces/{session}/source": traces.source,
    "/api/traces/{session}/seal": traces.seal,
    "/api/traces/{session}/comparison": traces.comparison,
    "/api/traces/{session}/why-not": traces.why_not,
    "/api/traces/{session}/report": traces.report,
}


def routes(app: Operations, *, uploads: bool) -> list[BaseRoute]:
    # The registry of some Windows machines calls .js plain text, which a browser refuses to run.
    mimetypes.add_type("text/javascript", ".js")
    return [
        Route("/", lambda _: FileResponse(_STATIC / "index.html")),
        Mount("/static", StaticFiles(directory=_STATIC)),
        *(Route(path, partial(_respond, view, app)) for path, view in _VIEWS.items()),
        Route("/api/overview", partial(_respond, partial(browse.overview, uploads=uploads), app)),
        Route("/api/traces/{session}/replay", partial(_respond, traces.replay, app), methods=["POST"]),
    ]


def _respond(view: _View, app: Operations, request: Request) -> Response:
    """Not a coroutine, so Starlette runs it in a thread and a slow store holds up no other request."""
    result = view(app, request)
    return result if isinstance(result, Response) else JSONResponse(result)
