"""The tools. Each docstring is what an assistant is told of the tool."""

from threading import BoundedSemaphore
from typing import Any

from pyoxigraph import Literal, Triple

from wherefrom.api import Operations
from wherefrom.api.protocol import Query, QueryLimits, SchemaOutline
from wherefrom.errors import NotFoundError, UsageError
from wherefrom.mcp.results import (
    ExplainedOutcome,
    FactVerdict,
    Outcome,
    QueryList,
    QueryRows,
    SourcePassage,
    outcome,
)
from wherefrom.model.terms import written
from wherefrom.model.trace import QuestionError

_MOST_WORKERS = 4  # each may use all the memory that one query is allowed
_MOST_ROWS = 10_000
_MOST_CONTEXT = 20_000


class Tools:
    def __init__(self, app: Operations, limits: QueryLimits) -> None:
        self._app, self._limits = app, limits
        self._workers = BoundedSemaphore(_MOST_WORKERS)

    def ask(
        self,
        question: str,
        collection: str | None = None,
        as_of: str | None = None,
        documents: list[str] | None = None,
    ) -> Outcome:
        """Answer one plain question from the user's documents and graphs, with the quotes that prove it.

        The status is `answered`; or `uncertain`, when the closest evidence is shown but is not confirmed as
        an answer; or `no-evidence`. `as_of` is a date such as 2026-03-31, to answer from the versions of
        that day. `documents` keeps the question to those IRIs."""
        try:
            trace = self._app.ask(question, collection=collection, as_of=as_of, documents=documents or ())
        except QuestionError as error:
            raise UsageError(f"{error} (session {error.trace.session})") from error
        return outcome(self._app, trace)

    def explain(self, session: str) -> ExplainedOutcome:
        """Read a past answer by its session, check its seal, and see whether its sources have changed."""
        trace, checked = self._app.explain(session), self._app.seal(session)
        marks = self._app.marks(trace)
        return ExplainedOutcome(
            **vars(outcome(self._app, trace)),
            asked=trace.started.isoformat(),
            stale=any(mark.stale for mark in marks.values()),
            result_change=str(marks[-1, 0]) if (-1, 0) in marks else None,
            models=[
                *map(str, trace.methods),
                *dict.fromkeys(call.model for call in trace.calls if call.model),
            ],
            redacted=trace.redacted is not None,
            seal=checked["seal"] and checked["seal"]["digest"],
            problems=checked["problems"],
        )

    def why_not(self, session: str, fact: str) -> FactVerdict:
        """Find the step at which a fact that was expected fell out of an answer. Give it as a sentence."""
        found = self._app.why_not(session, fact)
        return FactVerdict(found.verdict, found.explanation, found.edge, found.source)

    def read_passage(self, session: str, edge: int, source: int = 1, context: int = 1500) -> SourcePassage:
        """Read the text around a quote, in the version that the answer used.

        `edge` is the number in the answer's brackets, and `source` counts that edge's sources from 1.
        `context` is the number of characters on each side, within the page or section."""
        trace = self._app.explain(session)
        if not 0 < edge <= len(trace.edges):
            raise NotFoundError(f"this answer has {len(trace.edges)} edge(s), numbered from 1")
        evidence = trace.edges[edge - 1].edge.evidence
        if not 0 < source <= len(evidence):
            raise NotFoundError(f"this edge has {len(evidence)} source(s), numbered from 1")
        item = evidence[source - 1]
        found = self._app.excerpt(trace, item, min(max(context, 0), _MOST_CONTEXT))
        return SourcePassage(item.title, item.source_chain, found.before, found.quote, found.after)

    def schema(self, collection: str | None = None) -> SchemaOutline:
        """List a collection's classes and predicates, and the graphs that hold them."""
        return self._app.outline(collection)

    def queries(self) -> QueryList:
        """List the ready-made queries about sources, versions and past answers, with their parameters."""
        return QueryList([query.to_json() for query in self._app.queries()])

    def query(
        self,
        name: str,
        parameters: dict[str, str] | None = None,
        collection: str | None = None,
        max_rows: int = 100,
    ) -> QueryRows:
        """Run a ready-made query that `queries` lists."""
        return self.sparql(self._app.written_query(name, parameters or {}, collection), max_rows)

    def sparql(self, query: str, max_rows: int = 100) -> QueryRows:
        """Run a SELECT, ASK, CONSTRUCT or DESCRIBE. Its result is not traced, so prefer `ask`.

        The default graph is the union of all collections, with their provenance and traces. To read only
        facts, use FROM with the graphs that `schema` lists. IRIs come back in <>, and literals bare."""
        with self._workers:
            result = self._app.run_query(Query(query, limits=self._limits))
        rows, most = list(result), min(max(max_rows, 1), _MOST_ROWS)
        columns = result.variables if result.format == "json" else ["subject", "predicate", "object"]
        shown = [[_cell(term) for term in row] for row in rows[:most]]
        return QueryRows(columns, shown, len(rows), len(rows) <= most, result.boolean)


def _cell(term: Any) -> str | None:
    if isinstance(term, Triple):
        return written(term)
    return term.value if isinstance(term, Literal) else None if term is None else str(term)
