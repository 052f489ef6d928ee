"""Who the server answers."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from live_server import serve_command, serving
from support import run
from wherefrom import Wherefrom
from wherefrom.errors import UsageError
from wherefrom.serve import create_app
from wherefrom.serve.guard import Access

ASK = "/sparql?query=ASK{}"


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "rebound.example"},
        {"host": "127.0.0.1.rebound.example"},
        {"host": "localhost@rebound.example"},
        {"origin": "https://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_other_sites_can_neither_query_nor_ask(filled, url, headers):
    assert requests.get(url + ASK, headers=headers).status_code == 403
    assert requests.post(f"{url}/api/ask", json={"query": "Who?"}, headers=headers).status_code == 403
    assert not filled.sessions()


def test_its_own_page_and_a_tunnel_are_answered(url):
    reply = requests.get(url + ASK, headers={"origin": url, "sec-fetch-site": "same-origin"})
    assert reply.ok and "default-src 'none'" in reply.headers["content-security-policy"]
    assert "access-control-allow-origin" not in reply.headers
    assert requests.get(url + ASK, headers={"host": "LOCALHOST:9000"}).ok


@pytest.mark.parametrize(
    "options", [{"host": "0.0.0.0"}, {"host": ""}, {"host": "::"}, {"allow_hosts": ["graph.example"]}]
)
def test_only_loopback_is_served_without_a_token(filled, options):
    with pytest.raises(UsageError, match="WHEREFROM_SERVE_TOKEN"):
        create_app(filled, **options)


def test_on_an_open_address_a_foreign_name_is_still_refused():
    access = Access("0.0.0.0", (), "secret")
    assert access.knows("192.0.2.7:8765") and not access.knows("rebound.example:8765")


def test_a_token_guards_all_data(filled):
    with Wherefrom(filled.store.name, serve_token="secret") as app, serving(app, ["graph.example"]) as url:
        for path in (ASK, "/sparql", "/api/anything", "/%61pi/anything"):
            assert requests.get(url + path).status_code == 401
        assert requests.post(f"{url}/api/ask", json={"query": "Who?"}).status_code == 401
        for wrong in ("Bearer secre", "Bearer ", "Basic secret", "Bearer é"):
            assert requests.get(url + ASK, headers={"authorization": wrong}).status_code == 401
        proxied = {
            "authorization": "Bearer secret",
            "host": "graph.example",
            "origin": "https://graph.example",
        }
        assert requests.get(url + ASK, headers=proxied).ok
        assert requests.get(url + "/").status_code != 401


def test_other_commands_work_while_it_serves_and_queries_see_their_writes(filled, write):
    store, query = filled.store.name, {"query": "ASK { ?v dc:title 'Canteen' }"}
    with serve_command(store) as (_, url):
        assert not requests.get(f"{url}/sparql", query).json()["boolean"]
        ingested = run("ingest", write("canteen.md", "# Canteen\n\nThe Canteen opens at noon."), store=store)
        assert ingested.returncode == 0, ingested.stderr
        assert requests.get(f"{url}/sparql", query).json()["boolean"]
        assert "noon" in requests.post(f"{url}/api/ask", json={"query": "When does the Canteen open?"}).text

        taken = run("serve", "--port", url.rpartition(":")[2], store=store)
        assert taken.returncode == 1 and "already in use" in taken.stderr


def test_ctrl_c_stops_the_server_and_its_queries_cleanly(filled):
    endless = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }"
    with serve_command(filled.store.name, "--timeout", "600") as (process, url), ThreadPoolExecutor() as pool:
        reply = pool.submit(requests.get, f"{url}/sparql", {"query": endless}, timeout=90)
        while not (reply.done() or any(filled.store.folder.glob("snapshots/*"))):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
        assert isinstance(reply.exception(), requests.ConnectionError)
    assert not any(filled.store.folder.glob("snapshots/*"))
