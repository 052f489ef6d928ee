"""What the tools return. The SDK makes each tool's output schema from these."""

from dataclasses import dataclass, fields
from typing import Any

from wherefrom.api import Operations
from wherefrom.model.trace import Trace


@dataclass(frozen=True)
class QuotedSource:
    """`quote` is null for an RDF graph. `stale` is true if today's version no longer supports it."""

    title: str
    document: str
    page: int | None
    section: str | None
    quote: str | None
    stale: bool
    change: str | None


@dataclass(frozen=True)
class NumberedEdge:
    """What `[number]` in the answer cites, if `cited`."""

    number: int
    cited: bool
    labels: list[str]
    reasoning: str
    sources: list[QuotedSource]


@dataclass(frozen=True)
class Outcome:
    """Only the status `answered` means that the answer is probably right. Otherwise, `why` says why not."""

    session: str
    question: str
    collection: str
    status: str
    answer: str
    confidence: float | None
    why: str | None
    values: list[str]
    table: dict[str, Any] | None
    query: str | None
    complete: bool | None
    edges: list[NumberedEdge]


@dataclass(frozen=True)
class ExplainedOutcome(Outcome):
    """`problems` is empty if the trace matches its seal. A seal shows that nothing was altered, no more.
    `stale` is true if today's sources no longer support it; `result_change` is about a graph's rows."""

    asked: str
    stale: bool
    result_change: str | None
    models: list[str]
    redacted: bool
    seal: str | None
    problems: list[str]


@dataclass(frozen=True)
class FactVerdict:
    verdict: str
    explanation: str
    edge: str | None
    source: str | None


@dataclass(frozen=True)
class SourcePassage:
    title: str
    source: str
    before: str
    quote: str
    after: str


@dataclass(frozen=True)
class QueryList:
    queries: list[dict[str, Any]]


@dataclass(frozen=True)
class QueryRows:
    """A SELECT or a graph gives rows, and an ASK gives `boolean`. `total` counts those left out too."""

    columns: list[str]
    rows: list[list[str | None]]
    total: int
    complete: bool
    boolean: bool | None


def outcome(app: Operations, trace: Trace) -> Outcome:
    told, marks = trace.to_json(), app.marks(trace)
    cited = trace.synthesis.cited if trace.synthesis else ()
    edges = []
    for index, chosen in enumerate(trace.edges):
        sources = []
        for place, item in enumerate(chosen.edge.evidence):
            mark = marks.get((index, place))
            stale, change = (mark.stale, str(mark)) if mark else (False, None)
            sources.append(
                QuotedSource(
                    item.title, item.document.value, item.page, item.section, item.quote, stale, change
                )
            )
        edges.append(
            NumberedEdge(index + 1, index + 1 in cited, [*chosen.edge.labels], chosen.reasoning, sources)
        )
    shared = {field.name: told[field.name] for field in fields(Outcome)}
    shared.update(edges=edges, why=trace.error.message if trace.error else trace.why)
    return Outcome(**shared)
