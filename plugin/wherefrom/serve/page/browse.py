"""What the page lists: collections, past questions, documents and ready-made queries."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

from starlette.requests import Request

from wherefrom.api import Wherefrom
from wherefrom.catalog.versions import Version, versions_by
from wherefrom.errors import NotFoundError
from wherefrom.query.named import render_query
from wherefrom.retrieve.words import fold
from wherefrom.serve.page import parameters
from wherefrom.serve.page.passages import reading
from wherefrom.trace.sessions import SessionSummary

Json = dict[str, Any]
Item = TypeVar("Item", Version, SessionSummary)

PAGE = 50  # rows of a list


def collections(app: Wherefrom, _: Request) -> list[str]:
    """Those that can be asked, with the server's own first."""
    names = {row["name"].value for row in app.store.select("page/collections.rq")}
    own = app.settings.collection
    return sorted(names or [own], key=lambda name: (name != own, name))


def status(app: Wherefrom, _: Request) -> list[Json]:
    return [asdict(collection) for collection in app.status().collections]


def sessions(app: Wherefrom, request: Request) -> Json:
    found = app.sessions(stale=bool(parameters.text(request, "stale")))
    return _page(request, found[::-1], lambda each: f"{each.question} {each.session}")


def documents(app: Wherefrom, request: Request) -> Json:
    found = app.documents(collection=parameters.text(request, "collection"))
    found.sort(key=lambda each: fold(each.title))
    return _page(request, found, lambda each: f"{each.title} {each.document.value}")


def document(app: Wherefrom, request: Request) -> Json:
    """One version, with a sheet of its text and the document's other versions."""
    collection, version = (
        app.collection(parameters.text(request, "collection")),
        parameters.iri(request, "version"),
    )
    found = versions_by(collection, "version", [version])
    if not found:
        raise NotFoundError(
            f"the collection '{collection.name}' has no such document; it may have been erased"
        )
    part, sheet = parameters.count(request, "part"), parameters.count(request, "sheet")
    return found[0].to_json() | {
        "history": [each.to_json() for each in versions_by(collection, "document", [found[0].document])],
        "reading": asdict(reading(collection, version, part, sheet)) if found[0].kind == "text" else None,
    }


def queries(app: Wherefrom, _: Request) -> list[Json]:
    return [query.to_json() for query in app.queries()]


def query_text(app: Wherefrom, request: Request) -> Json:
    """The query's own parameters begin with `$`, since one may be called `collection`."""
    values = {name[1:]: value for name, value in request.query_params.items() if name.startswith("$")}
    collection = app.collection(parameters.text(request, "collection"))
    return {"query": render_query(collection, request.path_params["name"], values)}


def _page(request: Request, items: Sequence[Item], wording: Callable[[Item], str]) -> Json:
    if words := fold(parameters.text(request, "search")).split():
        items = [item for item in items if all(map(fold(wording(item)).__contains__, words))]
    last = max(len(items) - 1, 0) // PAGE * PAGE
    start = min(parameters.count(request, "start"), last)
    rows = [item.to_json() for item in items[start : start + PAGE]]
    return {"total": len(items), "start": start, "size": PAGE, "items": rows}
