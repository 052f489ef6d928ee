"""A SPARQL endpoint whose results are whole, or else an error."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import pyoxigraph
from markupsafe import Markup
from pyoxigraph import (
    BlankNode,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolution,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
    Variable,
)

from wherefrom.errors import StoreError, UsageError
from wherefrom.model.terms import written
from wherefrom.store.base import Row
from wherefrom.store.dialect import original
from wherefrom.store.templates import Templates
from wherefrom.store.transport import Credentials, EndpointRefusedError, PassingError, Reply, Transport, shown

_RESULTS = "application/sparql-results+json, application/sparql-results+xml;q=0.8"
_GRAPHS = "application/n-triples, text/turtle;q=0.9, application/rdf+xml;q=0.5"
_FORM = re.compile(
    r"""(?:\s|\#[^\r\n]*+|BASE|PREFIX|VERSION|[\w.-]*+:|<[^<>\s]*>|"[^"]*"|'[^']*')*+(SELECT|ASK|CONSTRUCT|DESCRIBE)""",
    re.IGNORECASE,
)
_ORDERED = re.compile(r"\bORDER\s+BY\b[^{}]*$", re.IGNORECASE)
_UPDATED = re.compile(rb"update succeeded|mutationCount", re.IGNORECASE)  # the HTML of Jena and Blazegraph
# Virtuoso's blank node labels are not valid ones, but they do stay the same from one response to the next.
_NODE_ID = re.compile(rb'("bnode", "value": "|<bnode>)nodeID://')

Dataset = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class _Table:
    variables: list[Variable]
    rows: list[QuerySolution]


class Endpoint:
    """Safe to use from several threads. Nothing is contacted until the first request."""

    def __init__(
        self,
        url: str,
        *,
        update_url: str = "",
        user: str = "",
        password: str = "",
        token: str = "",
        timeout: float = 300,
        templates: str = "",
        contact: str = "",
    ) -> None:
        credentials = Credentials(user, password, token)
        self._reader = Transport(url, credentials, timeout, contact)
        self._writer = Transport(update_url or url, credentials, timeout, contact)
        self.name = shown(url)  # for messages and provenance: holds no credentials
        self._templates = Templates(templates)
        self._most_seen = 1  # the most rows that the server has been seen to send at once
        self._capped = False  # whether that is its limit

    def select(self, query: str) -> list[Row]:
        """Every row, in several requests if the server caps their number."""
        return list(self._whole(query, ()).rows)

    def sends_at_once(self, rows: int) -> bool:
        return not self._may_be_cut(rows)

    def update(self, text: str) -> None:
        """It may be sent twice, so running it twice must be the same as running it once."""
        try:
            self._writer.send(text, self._check_updated, accept=_RESULTS + ", */*;q=0.1", update=True)
        except EndpointRefusedError as error:
            if self._writer.url != self._reader.url:
                raise
            advice = "if the server takes updates at another URL, set WHEREFROM_UPDATE_URL to that"
            raise EndpointRefusedError(f"{error}; {advice}") from None

    def query(
        self, query: str, *, default_graphs: Sequence[NamedNode] = (), named_graphs: Sequence[NamedNode] = ()
    ) -> QuerySolutions | QueryBoolean | QueryTriples:
        """A read query of any form. Use the result in the thread that asked for it."""
        dataset = [("default-graph-uri", graph.value) for graph in default_graphs]
        dataset += [("named-graph-uri", graph.value) for graph in named_graphs]
        form = _form(query)[1].upper()
        if form == "SELECT":
            table = self._whole(query, dataset)
            lines = ["\t".join(map(str, table.variables)) + "\n"]
            lines += ("\t".join(map(_cell, row)) + "\n" for row in table.rows)
            return pyoxigraph.parse_query_results("".join(lines), QueryResultsFormat.TSV)
        if form == "ASK":
            return self._reader.send(query, self._boolean, accept=_RESULTS, parameters=dataset)
        graph = self._reader.send(query, self._graph, accept=_GRAPHS, parameters=dataset)
        if self._may_be_cut(len(graph)):
            raise self._cut("this graph reached the cap; give the query a smaller LIMIT")
        return graph.query(self._templates.render("store/triples.rq"))

    def _whole(self, query: str, dataset: Dataset) -> _Table:
        first = self._ask(query, dataset)
        if not self._may_be_cut(len(first.rows)):
            return first
        # Sorting is slow, and needless if the pages turn out to hold every distinct row.
        rows = self._pages(query, dataset, first)
        if rows is None or not self._has_all(query, dataset, first.variables, rows):
            rows = None if _ORDERED.search(query) else self._pages(query, dataset, first, sort=True)
        if rows is None:
            raise self._cut("they changed while being read in pages")
        if any(isinstance(t, BlankNode) and not t.value.startswith("nodeID") for row in rows for t in row):
            raise self._cut("its blank nodes cannot be told apart from one page to the next")
        return _Table(first.variables, rows)

    def _may_be_cut(self, count: int) -> bool:
        """Few servers admit to a row cap, so ask for more rows than came, in a query that reads no data."""
        if count >= self._most_seen and count > 1 and not self._capped:
            wanted = max(2 * count, 1000)
            query = self._templates.render("store/rows.rq", count=wanted, digits=len(str(wanted - 1)))
            sent = len(self._ask(query, ()).rows)
            self._most_seen, self._capped = max(sent, count), sent < wanted
        return self._capped and count >= self._most_seen

    def _pages(
        self, query: str, dataset: Dataset, first: _Table, *, sort: bool = False
    ) -> list[QuerySolution] | None:
        """Each page repeats the last row of the one before. None if it does not: rows have moved."""
        rows, size = [] if sort else list(first.rows), self._most_seen
        while True:
            place = {"limit": size, "offset": max(len(rows) - 1, 0)}
            page = self._around(
                "store/page.rq", query, dataset, variables=first.variables, sort=sort, **place
            )
            if rows and [tuple(row) for row in page[:1]] != [tuple(rows.pop())]:
                return None
            rows += page
            if len(page) < size:
                return rows

    def _has_all(
        self, query: str, dataset: Dataset, variables: list[Variable], rows: list[QuerySolution]
    ) -> bool:
        """An unsorted server may repeat one row in place of another, so a repeat calls for a count."""
        distinct = len({tuple(row) for row in rows})
        if distinct == len(rows):
            return True
        (row,) = self._around("store/distinct.rq", query, dataset, variables=variables)
        return distinct >= int(row[0].value)

    def _around(
        self, template: str, query: str, dataset: Dataset, /, **values: object
    ) -> list[QuerySolution]:
        """Runs a template of which the query is a subquery."""
        start = _form(query).start(1)
        parts = {"prologue": Markup(query[:start]), "query": Markup(query[start:])}
        try:
            return self._ask(
                self._templates.environment.get_template(template).render(parts | values), dataset
            ).rows
        except EndpointRefusedError as error:
            raise self._cut("this query cannot be read in pages; give it a smaller LIMIT") from error

    def _cut(self, why: str) -> StoreError:
        return StoreError(self._reader.say(f"caps results at {self._most_seen} rows, and {why}"))

    def _ask(self, query: str, dataset: Dataset) -> _Table:
        return self._reader.send(query, self._table, accept=_RESULTS, parameters=dataset)

    def _table(self, reply: Reply) -> _Table:
        try:
            # No variable holds the iterator: a traceback could carry it to another thread, which aborts.
            return _Table(self._solutions(reply).variables, list(self._solutions(reply)))
        except (SyntaxError, AttributeError) as error:
            raise self._unreadable(error) from None

    def _solutions(self, reply: Reply) -> QuerySolutions:
        return cast(QuerySolutions, self._results(reply))

    def _boolean(self, reply: Reply) -> QueryBoolean:
        try:
            if isinstance(self._results(reply), QueryBoolean):
                return cast(QueryBoolean, self._results(reply))
        except SyntaxError as error:
            raise self._unreadable(error) from None
        raise StoreError(self._reader.say("answered an ASK query with rows"))

    def _results(self, reply: Reply) -> QuerySolutions | QueryBoolean:
        _check_whole(reply, self._reader)
        is_xml = "xml" in reply.headers.get_content_type()
        return pyoxigraph.parse_query_results(
            _NODE_ID.sub(rb"\1nodeID_", reply.body),
            QueryResultsFormat.XML if is_xml else QueryResultsFormat.JSON,
        )

    def _graph(self, reply: Reply) -> pyoxigraph.Store:
        _check_whole(reply, self._reader)
        graph = pyoxigraph.Store()
        try:
            is_xml = "xml" in reply.headers.get_content_type()
            graph.load(reply.body, RdfFormat.RDF_XML if is_xml else RdfFormat.TURTLE, base_iri=self.name)
        except SyntaxError as error:
            raise self._unreadable(error) from None
        return graph

    def _unreadable(self, error: Exception) -> StoreError:
        return PassingError(
            self._reader.say(f"sent results that are cut short or are not SPARQL results: {error}")
        )

    def _check_updated(self, reply: Reply) -> None:
        if not (reply.is_page and _UPDATED.search(reply.body)):
            _check_whole(reply, self._writer)


def _check_whole(reply: Reply, transport: Transport) -> None:
    if reply.is_page:
        raise StoreError(
            transport.say("sent a web page, perhaps a login page; check the URL and the credentials")
        )
    if reply.headers.get("X-SQL-State", "00000") != "00000":  # Virtuoso's "anytime" results come with 200 OK
        raise StoreError(
            transport.say(f"sent partial results: {reply.headers.get('X-SQL-Message', 'time-out')}")
        )


def _form(query: str) -> re.Match[str]:
    """Virtuoso runs an update that is sent as a query, so only what starts as a read is sent."""
    if found := _FORM.match(query):
        return found
    raise UsageError("only a SELECT, ASK, CONSTRUCT or DESCRIBE query can be run")


def _cell(term: object) -> str:
    return "" if term is None else written(original(term))
