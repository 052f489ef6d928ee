"""Whatever goes wrong between wherefrom and an endpoint is named, and never reads as "no results"."""

import inspect
import json
import re
import socket
import time
from base64 import b64encode
from dataclasses import replace

import pytest
from proxy import Request, Response, proxy
from pyoxigraph import BlankNode

from support import run
from wherefrom import Wherefrom, __version__
from wherefrom.errors import StoreError, UsageError
from wherefrom.store.endpoint import Endpoint

pytestmark = pytest.mark.usefixtures("no_pauses")

DIGITS = "{ 0 1 2 3 4 5 6 7 8 9 }"
PAIRS = f"WHERE {{ VALUES ?a {DIGITS} VALUES ?b {DIGITS} }}"
ONE = "SELECT ?a { VALUES ?a { 1 } }"
WRITE = "INSERT DATA { GRAPH <urn:example:g> { <urn:example:s> <urn:example:p> 1 } }"
LOGIN = b"<!DOCTYPE html><html><body><form><input type=password></form></body></html>"
SECRET = "hunter2-qzjx"


@pytest.fixture
def server(back_ends):
    return back_ends("oxigraph").home


def cut(request):
    whole = request.forward()
    return replace(whole, body=whole.body[:-3])


def capping(cap):
    def rule(request):
        whole = request.forward()
        if "json" not in whole.headers["Content-Type"]:
            return replace(whole, body=b"".join(whole.body.splitlines(keepends=True)[:cap]))
        results = json.loads(whole.body)
        del results["results"]["bindings"][cap:]
        return replace(whole, body=json.dumps(results).encode())

    return rule


def pairs(rows):
    return [(int(row["a"].value), int(row["b"].value)) for row in rows]


FAULTS = {
    "HTTP 503": lambda _: Response(b"down for repairs", 503),
    "HTTP 500.*disk full": lambda _: Response(b"disk\n\x1b full", 500),
    "HTTP 404": lambda _: Response(LOGIN, 404),
    "needs credentials": lambda _: Response(b"", 401, {"WWW-Authenticate": "Bearer"}),
    "login page": lambda _: Response(LOGIN, 200, {"Content-Type": "text/html"}),
    "a web page": lambda _: Response(LOGIN),
    "redirects to .*/login ": lambda _: Response(b"", 302, {"Location": "/login?ticket=1"}),
    "cut its response short": lambda _: None,
    "bytes are missing": lambda _: Response(b"{", 200, {"Content-Length": 90}),
    "partial results: .*incomplete": lambda request: replace(
        request.forward(),
        headers={"X-SQL-State": "S1TAT", "X-SQL-Message": "RC...: Returning incomplete results"},
    ),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_failed_read_or_write_names_its_cause(server, cause):
    with proxy(server, FAULTS[cause]) as front:
        endpoint = Endpoint(front.url)
        reads = [
            (endpoint.query, "ASK {}"),
            (endpoint.query, "DESCRIBE <urn:example:s>"),
            (endpoint.select, ONE),
        ]
        for send, text in (*reads, (endpoint.update, WRITE)):
            front.seen.clear()
            with pytest.raises(StoreError, match=cause) as caught:
                send(text)
            assert str(caught.value).isprintable() and len(front.seen) <= 4


@pytest.mark.parametrize("rule", [cut, lambda _: Response(), lambda _: Response(b'{"error": "busy"}')])
def test_a_200_without_whole_results_is_an_error(server, rule):
    with proxy(server, rule) as front, pytest.raises(StoreError, match="cut short or are not SPARQL results"):
        Endpoint(front.url).select(ONE)


def test_a_time_out_is_named_and_not_tried_again(server):
    with (
        proxy(server, lambda _: time.sleep(1.5)) as front,
        pytest.raises(StoreError, match="timed out after"),
    ):
        Endpoint(front.url, timeout=0.5).select(ONE)
    assert len(front.seen) == 1


def test_a_server_that_is_down_is_named():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = run("ask", "Why?", store=f"http://127.0.0.1:{deaf.getsockname()[1]}/sparql?key={SECRET}")
    assert result.returncode == 1 and "cannot be reached" in result.stderr
    assert len(result.stderr.splitlines()) == 1 and SECRET not in result.stderr


def test_a_passing_fault_is_tried_again(server):
    rules = iter([FAULTS["HTTP 503"], cut, lambda _: None, Request.forward])
    with proxy(server, lambda request: next(rules)(request)) as front:
        assert [row["a"].value for row in Endpoint(front.url).select(ONE)] == ["1"]


@pytest.mark.parametrize("header", ["60", "60.0"])
def test_a_server_is_never_asked_again_sooner_than_it_said(server, monkeypatch, header):
    pauses = []
    monkeypatch.setattr("wherefrom.store.transport.sleep", pauses.append)
    rules = iter([lambda _: Response(b"", 429, {"Retry-After": header}), Request.forward])
    with proxy(server, lambda request: next(rules)(request)) as front:
        assert Endpoint(front.url).select(ONE) and pauses == [60]
        front.rule = lambda _: Response(b"", 429, {"Retry-After": "3600"})
        with pytest.raises(StoreError, match="asks to wait 3600 s"):
            Endpoint(front.url).select(ONE)
    assert len(front.seen) == 3


def test_the_user_agent_carries_the_users_contact(server):
    with proxy(server) as front, Wherefrom(front.url, contact="data@example.org") as app:
        app.sparql("ASK {}")
    assert {request.headers["User-Agent"] for request in front.seen} == {
        f"wherefrom/{__version__} (data@example.org)"
    }


@pytest.mark.parametrize("cap", [7, 50, 100, 101])
def test_a_row_cap_that_the_server_does_not_admit_to_is_paged_past(server, cap):
    every = [(a, b) for a in range(10) for b in range(10)]
    with proxy(server, capping(cap)) as front:
        endpoint = Endpoint(front.url)
        assert sorted(pairs(endpoint.select(f"SELECT * {PAIRS}"))) == every
        assert (
            pairs(endpoint.query(f"# c\nPREFIX select: <urn:x#> SELECT * {PAIRS} ORDER BY ?a ?b # c"))
            == every
        )
        assert len(endpoint.select(f"SELECT ?a {PAIRS}")) == 100
        assert len(endpoint.select(f"SELECT * {PAIRS} LIMIT 50")) == 50


def test_virtuosos_row_cap_is_paged_past_or_named(back_ends):
    endpoint = Endpoint(back_ends("virtuoso").home.url)
    many = f"WHERE {{ VALUES ?a {DIGITS} VALUES ?b {DIGITS} VALUES ?c {DIGITS} }}"
    assert len({tuple(row) for row in endpoint.select(f"SELECT ?a ?b ?c {many}")}) == 1000
    with pytest.raises(StoreError, match="caps results at 500 rows"):
        endpoint.query("CONSTRUCT { ?s ?p ?o } WHERE { ?s ?p ?o }")


def test_blank_nodes_are_read_but_not_matched_across_pages(back_ends, server):
    blanks = f"INSERT {{ GRAPH <urn:example:b> {{ [] <urn:example:p> ?a }} }} WHERE {{ VALUES ?a {DIGITS} }}"
    query = "SELECT ?s { GRAPH <urn:example:b> { ?s ?p ?o } }"
    for remote in back_ends("virtuoso"), back_ends("oxigraph"):
        remote.update(blanks)
        assert {type(node) for (node,) in remote.select(query)} == {BlankNode}
    with proxy(server, capping(4)) as front, pytest.raises(StoreError, match="blank nodes"):
        Endpoint(front.url).select(query)


def test_rows_that_move_between_pages_are_an_error(server):
    def shifting(request):
        request.form["query"] = [
            request.text.replace("OFFSET 9\n", "OFFSET 10\n").replace("OFFSET 18", "OFFSET 19")
        ]
        return capping(10)(request)

    with proxy(server, shifting) as front, pytest.raises(StoreError, match="changed while being read"):
        Endpoint(front.url).select(f"SELECT * {PAIRS}")


@pytest.mark.parametrize(
    ("given", "header"),
    [
        ({"token": SECRET}, f"Bearer {SECRET}"),
        ({"user": "rené", "password": SECRET}, "Basic " + b64encode(f"rené:{SECRET}".encode()).decode()),
    ],
)
def test_credentials_reach_the_endpoint_and_nothing_else(server, given, header):
    with proxy(server) as front, proxy(server) as elsewhere:
        endpoint = Endpoint(front.url, **given)
        endpoint.select(ONE)
        assert front.seen[0].headers["Authorization"] == header
        redirects = [Response(b"", status, {"Location": elsewhere.url}) for status in (301, 302, 307, 308)]
        for response in (*redirects, Response(f"bad: {header} {SECRET}".encode(), 400)):
            front.rule = lambda _, response=response: response
            with pytest.raises(StoreError) as caught:
                endpoint.update(WRITE)
            assert SECRET not in str(caught.value) and header not in str(caught.value)
        assert not elsewhere.seen


def test_virtuoso_takes_a_password_by_digest(back_ends):
    url = back_ends("virtuoso").home.url + "-auth"
    Endpoint(url, user="dba", password="dba").update(WRITE)
    with pytest.raises(StoreError, match="refused the credentials"):
        Endpoint(url, user="dba", password=SECRET).select(ONE)


@pytest.mark.parametrize(
    "url", [f"http://me:{SECRET}@127.0.0.1/", f"http://me:{SECRET}/x@127.0.0.1/", "http://"]
)
def test_a_url_with_credentials_or_no_host_is_refused_unshown(url):
    with pytest.raises(UsageError) as caught:
        Endpoint(url)
    assert SECRET not in str(caught.value)


def test_an_update_is_never_sent_as_a_query(server):
    with proxy(server) as front, pytest.raises(UsageError, match="only a SELECT"):
        Endpoint(front.url).query(f"# SELECT\nPREFIX ask: <urn:ask> {WRITE}")
    assert not front.seen


def test_a_store_on_loopback_is_never_reached_through_a_proxy(server, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{silent.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert len(Endpoint(server.url, timeout=20).select("SELECT * { BIND(1 AS ?one) }")) == 1


def test_an_update_that_the_query_url_refuses_names_the_setting(server):
    with pytest.raises(StoreError, match=r"HTTP 400.*WHEREFROM_UPDATE_URL"):
        Endpoint(server.settings["store"]).update(WRITE)


def test_sparqlwrapper_is_used_through_its_public_names_alone():
    from SPARQLWrapper import SPARQLWrapper

    from wherefrom.store import transport

    private = {name for name in dir(SPARQLWrapper("http://127.0.0.1/")) if re.match("_[a-zA-Z]", name)}
    assert "_createRequest" in private
    assert private.isdisjoint(re.findall(r"\w+", inspect.getsource(transport)))
