"""Seals and erasure where the store is an endpoint, in each dialect."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from auditing import GRAPH, MARKER, PUBLIC, SECRET, messages, model, opened

import servers
from chat_server import ChatServer
from wherefrom.score import WIDE
from wherefrom.store.templates import PROLOGUE

LONG = " ".join(f"{MARKER} Works keeps Crane {number} in Hull." for number in range(150))
AWKWARD = """@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:aurora :speed 1.23456789012e1 ; :afloat true ; :motto "Á la mer"@fr-CA ;
    :launched "0911-01-01"^^xsd:date ."""


@pytest.fixture(scope="module", params=[servers.oxigraph, servers.virtuoso], ids=["oxigraph", "virtuoso"])
def server(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("server")) as started:
        yield started


@pytest.fixture
def connect(server):
    def connect():
        return opened(server.url, update_url=server.update_url)

    connect().drop()
    return connect


def test_seals_hold_from_a_folder_to_a_server_through_an_erasure_and_back(connect, tmp_path, write):
    secret, export = write("secret.txt", f"{SECRET} {LONG}"), tmp_path / "all.nq"
    with opened(tmp_path / "first") as first:
        first.ingest([secret, write("public.md", PUBLIC)])
        first.load(write("ships.ttl", GRAPH + AWKWARD))
        for what in ("speed", "afloat", "motto", "launched", "tonnage"):
            assert first.ask(f"What is the {what} of Aurora?").values
        first._scorer._most = WIDE  # as for a model that selects, so that the trace takes several requests
        large = first.ask(f"Which crane does {MARKER} Works keep in Hull?", triple_limit=100)
        assert len(large.candidates) > 10
        head = first.verify().head
        first.export(export)
    remote = connect()
    remote.restore(export)
    assert messages(remote, head=head) == []

    in_flight = connect().events("Who makes anchors in Hull?")
    next(in_flight), next(in_flight)
    erased = remote.forget(secret)
    assert large.session in erased.sessions and not erased.reaches_files
    assert "ask it again" in list(in_flight)[-1].error.message
    assert messages(remote, head=head) == []

    remote.export(export)
    assert MARKER.lower() not in export.read_text().lower()
    with opened(tmp_path / "last") as last:
        last.restore(export)
        assert messages(last, head=head) == []
    remote.store.endpoint.update(
        PROLOGUE + "DELETE WHERE { GRAPH <urn:wherefrom:graph:explainability:traces> { ?node wf:rank 1 } }"
    )
    assert f"{large.session}: the trace was altered after it was sealed" in messages(remote)


def test_clients_seal_and_revise_at_once_without_a_false_alarm(connect, write):
    watcher = connect()
    watcher.ingest(write("public.md", PUBLIC))

    def work(client):
        app = connect()
        for number in range(3):
            app.ingest(write(f"{client}.txt", f"Acme Ltd opened Depot {number} in Leeds."))
            app.ask("Which depot did Acme Ltd open?")

    with ThreadPoolExecutor() as pool:
        working = [pool.submit(work, client) for client in range(3)]
        while not all(each.done() for each in working):
            assert messages(watcher) == []
    assert [each.result() for each in working] == [None] * 3
    found = watcher.verify()
    assert (found.problems, found.sealed) == ((), 9)


def test_a_server_follows_a_folder_seals_extractions_and_is_repaired(connect, server, write):
    app, folder = connect(), write("docs/public.md", PUBLIC).parent
    with ChatServer(model) as chat:
        extracting = opened(server.url, update_url=server.update_url, llm_url=chat.url)
        assert extracting.ingest([write("docs/secret.txt", SECRET), folder]).calls
    app.load(ships := write("ships.ttl", GRAPH + AWKWARD))
    head = app.verify().head
    for old, new in (
        ("?s <urn:example:afloat> ?o", "?s <urn:example:afloat> 7"),
        ("?e tg:charOffset ?o", "?e tg:charOffset 7"),
    ):
        was, now = (f"{{ GRAPH ?g {{ {pattern} }} }}" for pattern in (old, new))
        app.store.endpoint.update(f"{PROLOGUE} DELETE {was} INSERT {now} WHERE {was}")
    assert len(app.ingest(folder).repaired + app.load(ships).repaired) == 3
    (folder / "secret.txt").unlink()
    (folder / "public.md").rename(folder / "leeds.md")
    report = app.ingest(folder)
    assert (len(report.retired), len(report.moved), messages(app, head=head)) == (1, 1, [])
