"""What the page shows of one trace."""

from dataclasses import asdict
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from wherefrom.api import Wherefrom
from wherefrom.audit import seal_of, verify_trace
from wherefrom.audit.report import report_of
from wherefrom.audit.staleness import Mark
from wherefrom.catalog.versions import versions_by
from wherefrom.errors import NotFoundError
from wherefrom.iris import TraceIris
from wherefrom.model.trace import REDACTED_NODE, Trace
from wherefrom.serve.page import parameters
from wherefrom.serve.page.passages import passage

Json = dict[str, Any]


def trace(app: Wherefrom, request: Request) -> Json:
    """What `explain --json` gives, with the rest of the trace and what has become of its evidence."""
    found = app.explain(_session(request))
    result, marks = found.to_json(), app.marks(found)
    for index, edge in enumerate(result["edges"]):
        for place, item in enumerate(edge["evidence"]):
            item["superseded"] = _mark(marks.get((index, place)))
            item["erased"] = item["version"] == REDACTED_NODE.value
    works = [step.work for step in (found.selection, found.synthesis) if step]
    return result | {
        "cited": found.synthesis.cited if found.synthesis else [],
        "candidates": None if found.candidates is None else _candidates(app, found),
        "calls": [asdict(call) for call in found.calls],
        "made_up": [reference for work in works for reference in work.unknown],
        "dropped": [part for work in works for part in work.dropped],
        "embedder": found.embedder,
        "limits": asdict(found.question.limits),
        "as_of": found.question.as_of and found.question.as_of.isoformat(),
        "only_documents": [document.value for document in found.question.documents],
        "replay_of": found.replay_of and found.replay_of.value,
        "redacted_at": found.redacted and found.redacted.isoformat(),
    }


def source(app: Wherefrom, request: Request) -> Json:
    """`edge` and `evidence` index the lists of `trace`, from 0."""
    found = app.explain(_session(request))
    try:
        edge = found.edges[parameters.count(request, "edge")].edge
        item = edge.evidence[parameters.count(request, "evidence")]
    except IndexError:
        raise NotFoundError("the trace has no such evidence") from None
    return asdict(passage(app.collection(found.collection), item))


def seal(app: Wherefrom, request: Request) -> Json:
    iris = TraceIris.parse(_session(request))
    found, problems = seal_of(app.store, iris), verify_trace(app.store, iris)
    return {"seal": found and found.to_json(), "problems": [problem.message for problem in problems]}


def replay(app: Wherefrom, request: Request) -> Json:
    return app.replay(_session(request)).to_json()


def comparison(app: Wherefrom, request: Request) -> Json:
    return app.compare(_session(request)).to_json()


def why_not(app: Wherefrom, request: Request) -> Json:
    return app.why_not(_session(request), parameters.text(request, "fact")).to_json()


def report(app: Wherefrom, request: Request) -> Response:
    found = app.explain(_session(request))
    headers = {"content-disposition": f'attachment; filename="report-{found.iris.uuid}.html"'}
    return HTMLResponse(report_of(app.store, found), headers=headers)


def _session(request: Request) -> str:
    return str(request.path_params["session"])


def _mark(mark: Mark | None) -> Json | None:
    if mark is None:
        return None
    current = mark.current and mark.current.iri.value
    return {"since": mark.since.isoformat(), "stale": mark.stale, "current": current}


def _candidates(app: Wherefrom, found: Trace) -> list[Json]:
    candidates = found.candidates or ()
    drawn_on = {version for candidate in candidates for version in candidate.versions}
    titles = {
        each.iri: each.title for each in versions_by(app.collection(found.collection), "version", drawn_on)
    }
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
