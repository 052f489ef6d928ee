"""What the page shows of the store: its collections, a document, and the ready-made queries."""

from dataclasses import asdict
from typing import Any

from starlette.requests import Request

from wherefrom import status
from wherefrom.api import Wherefrom
from wherefrom.catalog.versions import versions_by
from wherefrom.errors import NotFoundError
from wherefrom.query.named import render_query
from wherefrom.serve.page import parameters
from wherefrom.serve.page.passages import reading

Json = dict[str, Any]


def collections(app: Wherefrom, _: Request) -> list[str]:
    """Those that can be asked, with the server's own first."""
    names = {row["name"].value for row in app.store.select("page/collections.rq")}
    own = app.settings.collection
    return sorted(names or [own], key=lambda name: (name != own, name))


def sources(app: Wherefrom, request: Request) -> Json:
    """Not from `status`, which counts every edge of every collection."""
    rows = app.collection(parameters.text(request, "collection")).select("page/sources.rq")
    counts = {row["kind"].value: int(row["count"].value) for row in rows if row["kind"]}
    return {"documents": counts.pop("text", 0), "graphs": sum(counts.values())}


def failures(app: Wherefrom, request: Request) -> list[Json]:
    return list(map(asdict, status.failures(app.collection(parameters.text(request, "collection")))))


def document(app: Wherefrom, request: Request) -> Json:
    """One version, with a sheet of its text and the document's other versions."""
    collection = app.collection(parameters.text(request, "collection"))
    version = parameters.iri(request, "version")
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
