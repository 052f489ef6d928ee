"""`/sparql`: the query operation of the W3C SPARQL Protocol."""

import codecs
import os
from urllib.parse import parse_qsl

from anyio import CapacityLimiter, to_thread
from starlette.datastructures import MultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from wherefrom.api import Operations
from wherefrom.api.protocol import FORMATS, Query, QueryLimits, RefusedError, Result, description
from wherefrom.errors import UsageError
from wherefrom.serve.clients import watching
from wherefrom.serve.negotiation import acceptable, asks_for_rdf_1_2

_MOST_WORKERS = min(max(4, os.cpu_count() or 1), 8)  # each may use all the memory that one query is allowed
_FORM, _QUERY, _UPDATE = (
    "application/x-www-form-urlencoded",
    "application/sparql-query",
    "application/sparql-update",
)


def routes(app: Operations, limits: QueryLimits) -> list[BaseRoute]:
    workers = CapacityLimiter(_MOST_WORKERS)

    async def endpoint(request: Request) -> Response:
        parameters = await _parameters(request)
        formats = _formats(request, parameters)
        texts = parameters.getlist("query")
        url = str(request.url.replace(query=""))
        if not texts and request.method != "POST":
            result = description(url, formats)
        elif len(texts) != 1:
            raise UsageError("send exactly one `query`")
        else:
            dataset = _graphs(parameters, "default-graph-uri"), _graphs(parameters, "named-graph-uri")
            rdf_1_2 = asks_for_rdf_1_2(request.headers.get("accept", ""), texts[0])
            query = Query(texts[0], tuple(formats), *dataset, limits, base=url, rdf_1_2=rdf_1_2)
            work = to_thread.run_sync(app.run_query, query, limiter=workers)
            result = await watching(request.receive, query.abandoned.set, work)
        return _response(result)

    return [Route("/sparql", endpoint, methods=["GET", "POST"])]


def _response(result: Result) -> Response:
    body, headers = result.body, {"vary": "Accept"}
    if result.format == "csv":
        body = codecs.BOM_UTF8 + body  # without it, Excel reads "Gdańsk" as "GdaÅ„sk"
        headers["content-disposition"] = 'attachment; filename="result.csv"'
    return Response(body, media_type=result.media_type, headers=headers)


async def _parameters(request: Request) -> MultiDict:
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    body = await request.body()
    try:
        pairs = _decoded(request.scope["query_string"])
        if request.method == "POST" and media_type == _FORM:
            pairs += _decoded(body)
        elif request.method == "POST" and media_type == _QUERY:
            pairs.append(("query", body.decode("utf-8-sig")))
    except UnicodeDecodeError:
        raise UsageError("the request is not UTF-8") from None
    if media_type == _UPDATE or any(name == "update" for name, _ in pairs):
        raise RefusedError("updates are refused: this endpoint only reads")
    if request.method == "POST" and media_type not in (_FORM, _QUERY):
        raise HTTPException(415, f"send the query as {_QUERY} or {_FORM}")
    return MultiDict(pairs)


def _decoded(form: bytes) -> list[tuple[str, str]]:
    """Starlette's own parser would turn bad bytes into U+FFFD, and so answer another query."""
    pairs = parse_qsl(form.decode(), keep_blank_values=True, errors="strict")
    return [(name, value.removeprefix("\ufeff")) for name, value in pairs]


def _graphs(parameters: MultiDict, name: str) -> tuple[str, ...]:
    """An empty field of a form means no choice, and so does rdflib's name for the default graph."""
    return tuple(graph for graph in parameters.getlist(name) if graph not in ("", "urn:x-rdflib:default"))


def _formats(request: Request, parameters: MultiDict) -> list[str]:
    """`format` is for a link, which cannot set Accept. SPARQLWrapper sends both, and means Accept."""
    accept = request.headers.get("accept", "*/*")
    formats = acceptable(accept)
    if "*/*" in accept:
        formats = [name for name in parameters.getlist("format") if name in FORMATS] + formats
    # What a browser saves is opened in a spreadsheet; a program gets the W3C's CSV.
    is_browser = "sec-fetch-dest" in request.headers or "text/html" in accept  # plain HTTP has no sec-fetch
    if is_browser and parameters.get("format") != "raw-csv":
        return ["csv" if name == "raw-csv" else name for name in formats]
    return formats
