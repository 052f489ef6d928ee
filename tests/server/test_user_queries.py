"""`Wherefrom.sparql`: what it sees, what it refuses, and what stops it."""

import csv
import io
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyoxigraph
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from support import WHEREFROM, run
from wherefrom import Wherefrom
from wherefrom.errors import StoreError
from wherefrom.query import guard
from wherefrom.query.errors import (
    FormatError,
    QueryError,
    RefusedError,
    TooCostlyError,
    TooLongError,
    TooSlowError,
)
from wherefrom.store.templates import syntax

ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p . ?q ?r ?s }"
HUGE = "SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
FACTS = "urn:wherefrom:graph:default:facts"

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def values(result):
    return [tuple(term and term.value for term in row) for row in result]


def soon(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def snapshots(folder):
    return list(Path(folder).glob("snapshots/*"))


def test_the_specifications_pattern_finds_one_subgraph_and_its_document(filled):
    filled.ask("Which sea does Gdańsk lie on?")  # its trace reifies the same triple
    query = """PREFIX ex: <http://example.org/> SELECT ?title {
        ?subgraph tg:contains << ex:gda ex:liesOn ex:Baltic_Sea >> ; prov:wasDerivedFrom+ ?version .
        ?version a tg:Document ; dc:title ?title }"""
    assert values(filled.sparql(query)) == [("graph.trig",)]


def test_from_narrows_the_union_but_the_word_alone_does_not(filled):
    assert filled.sparql('ASK { ?from a tg:Chunk FILTER(?from != "from <a:b>") } # FROM').boolean
    assert not filled.sparql(f"ASK FROM <{FACTS}> {{ ?chunk a tg:Chunk }}")
    assert filled.sparql(f"ASK FROM<{FACTS}> {{ ?s wf:statement ?o }}")


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.setblocking(False)
        yield f"http://127.0.0.1:{listening.getsockname()[1]}/"
        with pytest.raises(BlockingIOError):  # nobody has connected
            listening.accept()


@pytest.mark.parametrize(
    "query",
    [
        "ASK { SERVICE <URL> { ?s ?p ?o } }",
        "ASK { sErViCeSILENT<URL>{ ?s ?p ?o } }",
        "ASK { ?s ?p 1SERVICE<URL>{} }",
        "ASK { FILTER NOT EXISTS { SERVICE # why\n <URL> {} } }",
        "PREFIX : <URL> ASK { SERVICE:x {} }",
        "PREFIX : <URL> PREFIX trueSZZZZZZ: <a:> ASK { ?s ?p trueSERVICE:x {} }",
        "LOAD <URL>",
        "# a comment\nPREFIX a: <a:> INSERT DATA { a:s a:p a:o }",
        "DROP ALL",
    ],
)
def test_updates_and_calls_to_other_endpoints_are_refused(filled, listener, query):
    with pytest.raises(RefusedError):
        filled.sparql(query.replace("URL", listener), timeout=10)


def test_the_word_service_is_fine_outside_the_keyword(filled):
    query = """PREFIX service: <http://example.org/> # SERVICE <x> {}
        SELECT ?service ?SERVICE { service:service service:note ?service .
        BIND(<http://example.org/load/service> AS ?SERVICE) FILTER(?service = "customer service") }"""
    assert values(filled.sparql(query)) == [("customer service", "http://example.org/load/service")]


@given(
    st.lists(st.sampled_from(["SERVICE", "service", "from", " <a:b> {}", '"', "\\", "\n", "#", "u0022", "}"]))
)
def test_no_string_is_taken_for_a_keyword_or_hides_one(pieces):
    text = syntax("".join(pieces))
    guard.check(f"ASK {{ ?s ?p {text} }}")
    assert not guard.names_its_dataset(f"ASK {{ ?s ?p {text} }}")
    with pytest.raises(RefusedError):
        guard.check(f"ASK {{ ?s ?p {text} SERVICE <urn:nowhere> {{}} }}")


@pytest.mark.parametrize(
    ("query", "limits", "error", "message"),
    [
        (ENDLESS, {"timeout": 1}, TooSlowError, "after 1 s"),
        (HUGE, {"max_result": 1}, TooCostlyError, "larger than 1 MB"),
        pytest.param(HUGE + " ORDER BY ?l", {"max_memory": 40}, TooCostlyError, "40 MB", marks=linux_only),
        ("ASK " + "{" * 50_000 + "}" * 50_000, {}, TooCostlyError, "crashed"),
        ("ASK {} #" + "x" * 1_000_000, {}, TooLongError, "longer than"),
        ("SELECT * {\n ?s ex:p ?o }", {}, QueryError, "line 2.*prefix ex: is not declared"),
        ("SELECT ?x { ?s ?p ?o } GROUP BY ?s", {}, QueryError, "`: The SELECT contains a variable [a-z ]*$"),
        ("SELECT (wf:nothing(1) AS ?x) {}", {}, QueryError, "nothing"),
        ("SELECT (wf:quote(1, 2) AS ?x) {}", {}, QueryError, "quote"),
        ("ASK { ?s ?p '\ud800' }", {}, QueryError, "Unicode"),
    ],
    ids=[
        "slow",
        "large",
        "hungry",
        "deep",
        "long",
        "prefix",
        "grouping",
        "function",
        "arguments",
        "surrogate",
    ],
)
def test_a_query_that_cannot_finish_is_an_error_that_names_the_cause(filled, query, limits, error, message):
    with pytest.raises(error, match=message):
        filled.sparql(query, **limits)
    assert not snapshots(filled.store.folder)


def test_csv_cells_stay_text_in_a_spreadsheet_unless_raw_is_asked_for(filled):
    def cells(format):
        body = filled.sparql("SELECT ?o { ?s <http://example.org/note> ?o }", format=format).body
        return {row["o"] for row in csv.DictReader(io.StringIO(body.decode()))}

    assert cells("csv") == {"'=1+1", "customer service", "-5"}
    assert cells("raw-csv") == {"=1+1", "customer service", "-5"}


def test_xml_that_no_parser_would_read_is_not_sent(filled):
    with pytest.raises(FormatError, match="control character"):
        filled.sparql("SELECT ?o { ?s <http://example.org/raw> ?o }", format="xml")


def test_a_missing_store_is_named_and_not_made(tmp_path):
    with pytest.raises(StoreError, match="there is no store"):
        Wherefrom(tmp_path / "absent").sparql("ASK {}")
    assert not (tmp_path / "absent").exists()


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_callers_own_store_is_queried_whole_and_under_the_same_limits(tmp_path, on_disk):
    database = pyoxigraph.Store(tmp_path / "own" if on_disk else None)
    node = BlankNode()
    database.extend(Quad(node, NamedNode("urn:p"), Literal(number)) for number in range(5000))
    app = Wherefrom(database)
    assert values(app.sparql("SELECT ?s (COUNT(*) AS ?n) { ?s ?p ?o } GROUP BY ?s")) == [(node.value, "5000")]
    with pytest.raises(QueryError, match="not valid"):
        app.sparql("SELECT")
    with pytest.raises(TooSlowError):
        app.sparql(ENDLESS, timeout=1)


def test_a_query_under_way_does_not_answer_from_a_forgotten_document(tmp_path, fill, files):
    with Wherefrom(tmp_path, embedder="none") as app, ThreadPoolExecutor() as pool:
        # It never ends while the document is there, and ends at once without it.
        query = (
            "SELECT (COUNT(*) AS ?n) {"
            + "".join(f"?s{n} tg:sourceCharOffset ?o{n} . " for n in range(20))
            + "}"
        )
        running = pool.submit(fill(app).sparql, query, timeout=120)
        soon(lambda: [path for path in snapshots(tmp_path) if not path.suffix])
        forgotten = run("forget", files / "policy.md", "--yes", store=tmp_path)
        assert forgotten.returncode == 0, forgotten.stderr
        assert values(running.result()) == [("0",)]


@linux_only
def test_a_killed_command_leaves_no_worker_and_its_snapshot_is_swept(filled):
    folder = filled.store.folder
    with subprocess.Popen([*WHEREFROM, "sparql", ENDLESS, "--store", folder, "--timeout", "100"]) as command:
        try:
            children = Path(f"/proc/{command.pid}/task/{command.pid}/children")
            worker = Path("/proc", soon(children.read_text).strip())
            soon(lambda: int((worker / "stat").read_text().split()[13]) > 30)  # it is deep in the query
            assert filled.sparql("ASK {}")
            assert snapshots(folder), "a living process keeps its snapshot"
        finally:
            command.kill()

    def has_ended():
        try:
            return (worker / "stat").read_text().split()[2] == "Z"
        except OSError:
            return True

    soon(has_ended)
    assert filled.sparql("ASK {}")
    assert not snapshots(folder)
