"""What the page shows of the store: its collections, lists, a document, and the ready-made queries."""

from dataclasses import asdict
from typing import Any

from starlette.requests import Request

from wherefrom.api import Operations
from wherefrom.api.uploads import LARGEST_UPLOAD
from wherefrom.errors import NotFoundError
from wherefrom.model.edges import Evidence
from wherefrom.model.trace import TracedCandidate
from wherefrom.serve.page import parameters
from wherefrom.serve.page.traces import evidence_in
from wherefrom.vocab import PREFIXES

Json = dict[str, Any]


def overview(app: Operations, _: Request, *, uploads: bool) -> Json:
    """`uploads` in the reply is the size of the largest file that is taken."""
    return {"collections": app.collections(), "uploads": LARGEST_UPLOAD if uploads else 0}


def sources(app: Operations, request: Request) -> Json:
    return app.source_counts(parameters.collection(request))


def unread(app: Operations, request: Request) -> Json:
    return app.unread(parameters.collection(request))


def sessions(app: Operations, request: Request) -> Json:
    page = app.find_sessions(
        parameters.text(request, "search"),
        collection=None if parameters.text(request, "all") else parameters.collection(request),
        stale=bool(parameters.text(request, "stale")),
        start=parameters.count(request, "start"),
    )
    return vars(page) | {"items": [each.to_json() for each in page.items]}


def documents(app: Operations, request: Request) -> Json:
    search, start = parameters.text(request, "search"), parameters.count(request, "start")
    return vars(app.find_documents(search, collection=parameters.collection(request), start=start))


def document(app: Operations, request: Request) -> Json:
    """One version, with a sheet of its text and the document's other versions."""
    collection = parameters.collection(request)
    found = app.version(collection, parameters.iri(request, "version"))
    place = parameters.count(request, "part"), parameters.count(request, "sheet")
    is_text = found.kind == "text"
    return found.to_json() | {
        "history": [each.to_json() for each in app.versions(collection, "document", [found.document])],
        "reading": asdict(app.sheet(collection, found.iri, *place, _quoted(app, request)))
        if is_text
        else None,
    }


def _quoted(app: Operations, request: Request) -> Evidence | TracedCandidate | None:
    """Named by its place in a trace, so that no address in a browser's history holds the text."""
    if not (session := parameters.text(request, "session")):
        return None
    trace = app.explain(session)
    if not (rank := parameters.count(request, "candidate")):
        return evidence_in(trace, request)
    for candidate in trace.candidates or ():
        if candidate.rank == rank:
            return candidate
    raise NotFoundError("the trace has no such candidate")


def differences(app: Operations, request: Request) -> Json:
    collection = parameters.collection(request)
    chosen = [app.version(collection, parameters.iri(request, name)) for name in ("old", "new")]
    old, new = sorted(chosen, key=lambda version: version.since)
    page = app.differences(collection, old, new, parameters.count(request, "start"))
    return asdict(page) | {"old": old.to_json(), "new": new.to_json()}


def queries(app: Operations, _: Request) -> Json:
    return {"queries": [query.to_json() for query in app.queries()], "prefixes": PREFIXES}


def query_text(app: Operations, request: Request) -> Json:
    """The query's own parameters begin with `$`, since one may be called `collection`."""
    values = {name[1:]: value for name, value in request.query_params.items() if name.startswith("$")}
    return {"query": app.written_query(request.path_params["name"], values, parameters.collection(request))}
