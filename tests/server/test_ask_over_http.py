import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pytest
import requests

from live_server import serving
from support import require
from wherefrom import Wherefrom
from wherefrom.errors import StoreError
from wherefrom.select.local import select_locally

QUESTION = "Who approves every change to the Purchasing Policy?"
TRUSTGRAPH = "/api/v1/flow/default/service/graph-rag"


def messages(url, **body):
    reply = requests.post(f"{url}/api/ask", json={"query": QUESTION} | body)
    assert reply.status_code == 200, reply.text
    return [json.loads(line) for line in reply.text.splitlines()]


def test_the_messages_come_as_json_lines_in_order(filled, url):
    *steps, last = messages(url, **{"edge-limit": 1, "entity_limit": 0, "unknown": [1]})
    assert [step["explain_id"].split(":")[-2] for step in steps] == [
        "session",
        "retrieval",
        "selection",
        "answer",
    ]
    assert last["end_of_session"] and "Audit Committee" in last["response"]
    assert len(filled.explain(steps[0]["explain_id"]).to_json()["edges"]) == 1


def test_trustgraphs_own_client_reads_the_answer(url):
    require(find_spec("trustgraph"), "trustgraph-base (PyPI)")
    from trustgraph import api

    result = api.Api(url).flow().id("default").graph_rag(QUESTION)
    assert "Audit Committee" in result.text and result.sources[0]["title"] == "Purchasing"


def test_trustgraphs_path_gives_one_object_with_no_error_key(url):
    reply = requests.post(
        url + TRUSTGRAPH, json={"query": QUESTION, "edge-limit": 0, "workspace": "x"}
    ).json()
    assert "Audit Committee" in reply["response"] and reply["sources"][0]["title"] == "Purchasing"
    assert "error" not in reply  # their client raises if the key is there at all


@pytest.mark.parametrize("path", ["/api/ask", TRUSTGRAPH])
@pytest.mark.parametrize(
    "body",
    [
        b"not json",
        b"[" * 100_000,
        b'{"query": " "}',
        b'{"query": "\\ud800"}',
        b'{"query": "Who?", "edge-limit": -1}',
        b'{"query": "Who?", "edge-limit": true}',
        b'{"query": "Who?", "triple-limit": 1000000000}',
        b'{"query": "Who?", "collection": "\\ud800"}',
        b'{"query": "Who?", "documents": [1]}',
    ],
    ids=lambda body: repr(body[:50]),
)
def test_a_question_that_cannot_begin_gets_a_400(url, path, body):
    reply = requests.post(url + path, body)
    assert (reply.status_code, reply.json()["error"]["type"]) == (400, "usage")


@pytest.fixture
def second(filled):
    """The same store, with a selector that a test may replace to make a fault."""
    with Wherefrom(filled.store.name) as app:
        yield app


def test_a_failure_ends_the_stream_with_its_cause(second):
    def fail(*_):
        raise StoreError("the disk is full")

    second._selector = fail
    with serving(second) as url:
        assert messages(url)[-1]["error"] == {"type": "store", "message": "the disk is full"}
        reply = requests.post(url + TRUSTGRAPH, json={"query": QUESTION})
    assert (reply.status_code, reply.json()["error"]["message"]) == (502, "the disk is full")


def test_steps_arrive_as_they_end_and_a_client_that_leaves_interrupts_its_question(second):
    left = threading.Event()

    def wait(*arguments):
        left.wait(60)
        requests.get(f"{url}/sparql")  # by now the server has seen the connection close
        return select_locally(*arguments)

    second._selector = wait
    with serving(second) as url:
        with requests.post(f"{url}/api/ask", json={"query": QUESTION}, stream=True) as reply:
            lines = reply.iter_lines(None)
            session = json.loads(next(lines))["explain_id"]
            assert "retrieval" in json.loads(next(lines))["explain_id"]
        left.set()
    assert second.explain(session).status == "interrupted"


def test_a_client_that_leaves_stops_its_query(filled):
    endless = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }"
    with serving(filled, timeout=600) as url:
        with pytest.raises(requests.Timeout):
            requests.get(f"{url}/sparql", {"query": endless}, timeout=1)
        deadline = time.monotonic() + 60
        while any(filled.store.folder.glob("snapshots/*")):
            assert time.monotonic() < deadline
            time.sleep(0.05)


def test_sixteen_clients_at_once_get_no_error_and_leave_whole_traces(filled, url):
    def client(_):
        sessions = []
        for _ in range(2):
            first, *_, last = messages(url)
            assert "Audit Committee" in last["response"]
            query = f"ASK {{ <{first['explain_id']}> wf:status 'answered' }}"
            assert requests.get(f"{url}/sparql", {"query": query}).json()["boolean"]
            sessions.append(first["explain_id"])
        return sessions

    with ThreadPoolExecutor(16) as pool:
        sessions = {session for some in pool.map(client, range(16)) for session in some}
    assert len(sessions) == 32
    assert filled.verify().ok
