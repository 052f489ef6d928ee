"""What the page shows of one trace."""

from dataclasses import asdict
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from wherefrom.api import Operations
from wherefrom.errors import NotFoundError
from wherefrom.model.edges import Evidence
from wherefrom.model.plan import RESULT
from wherefrom.model.trace import REDACTED_NODE, Trace
from wherefrom.serve.page import parameters

Json = dict[str, Any]


def trace(app: Operations, request: Request) -> Json:
    """What `explain --json` gives, with the rest of the trace and what has become of its evidence."""
    found = app.explain(_session(request))
    result, marks = found.to_json(), {key: mark.to_json() for key, mark in app.marks(found).items()}
    for index, edge in enumerate(result["edges"]):
        for place, item in enumerate(edge["evidence"]):
            item["superseded"] = marks.get((index, place))
            item["erased"] = item["version"] == REDACTED_NODE.value
    works = [step.work for step in (found.selection, found.synthesis) if step]
    chosen = app.versions(found.collection, "document", found.question.documents)
    titles = {version.document: version.title for version in chosen}
    return result | {
        "result_superseded": marks.get(RESULT),
        "trimmed": app.trimmed(found),
        "cited": found.synthesis.cited if found.synthesis else [],
        "candidates": None if found.candidates is None else _candidates(app, found),
        "calls": [asdict(call) for call in found.calls],
        "made_up": [reference for work in works for reference in work.unknown],
        "dropped": [part for work in works for part in work.dropped],
        "embedder": found.embedder,
        "limits": asdict(found.question.limits),
        "as_of": found.question.as_of and found.question.as_of.isoformat(),
        "only_documents": [titles.get(each, each.value) for each in found.question.documents],
        "replay_of": found.replay_of and found.replay_of.value,
        "redacted_at": found.redacted and found.redacted.isoformat(),
    }


def source(app: Operations, request: Request) -> Json:
    found = app.explain(_session(request))
    return asdict(app.excerpt(found, evidence_in(found, request)))


def evidence_in(found: Trace, request: Request) -> Evidence:
    """`edge` and `evidence` index the lists of `trace`, from 0."""
    try:
        edge = found.edges[parameters.count(request, "edge")].edge
        return edge.evidence[parameters.count(request, "evidence")]
    except IndexError:
        raise NotFoundError("the trace has no such evidence") from None


def seal(app: Operations, request: Request) -> Json:
    return app.seal(_session(request))


def replay(app: Operations, request: Request) -> Json:
    return app.replay(_session(request)).to_json()


def comparison(app: Operations, request: Request) -> Json:
    return app.compare(_session(request)).to_json()


def why_not(app: Operations, request: Request) -> Json:
    return app.why_not(_session(request), parameters.text(request, "fact")).to_json()


def report(app: Operations, request: Request) -> Response:
    found = app.explain(_session(request))
    headers = {"content-disposition": f'attachment; filename="report-{found.iris.uuid}.html"'}
    return HTMLResponse(app.report(found.session), headers=headers)


def _session(request: Request) -> str:
    return str(request.path_params["session"])


def _candidates(app: Operations, found: Trace) -> list[Json]:
    candidates = found.candidates or ()
    drawn_on = {version for candidate in candidates for version in candidate.versions}
    titles = {each.iri: each.title for each in app.versions(found.collection, "version", drawn_on)}
    return [
        {
            "rank": candidate.rank,
            "score": candidate.score,
            "label": candidate.label,
            "selected_as": candidate.position,
            "sources": [
                {"version": version.value, "title": titles[version]}
                for version in candidate.versions
                if version in titles
            ],
        }
        for candidate in candidates
    ]
