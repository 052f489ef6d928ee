"""Files that are sent to the server, and clients that stall."""

import socket
import subprocess
import unicodedata
from urllib.parse import urlencode, urlsplit

import pytest
import requests

from live_server import serve_command, serving
from support import WHEREFROM, all_quads
from wherefrom import Wherefrom

MANY_ROWS = "SELECT * { VALUES ?n { 1 2 3 4 5 6 7 8 } ?a ?b ?c . ?d ?e ?f } LIMIT 20000"


@pytest.fixture
def app(tmp_path):
    with Wherefrom(tmp_path / "store", embedder="none") as opened:
        yield opened


def put(url, name, content, headers=None, **parameters):
    return requests.put(f"{url}/api/documents", content, params={"name": name, **parameters}, headers=headers)


def connected(url, head):
    """A client that has sent this much, and does no more."""
    client = socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=60)
    client.sendall(head.replace("\n", "\r\n").encode())
    return client


def test_serve_starts_on_a_store_that_does_not_exist_and_makes_it_with_the_first_file(tmp_path):
    with serve_command(tmp_path / "new", "--embedder", "none") as (_, url):
        assert requests.get(f"{url}/api/documents").json()["total"] == 0 and not (tmp_path / "new").exists()
        assert put(url, "a.txt", b"The Canteen opens at noon.").json()["added"]
        assert "noon" in requests.post(f"{url}/api/ask", json={"query": "When does the Canteen open?"}).text


def test_the_same_name_again_is_a_revision_however_its_accents_are_spelt(app):
    with serving(app) as url:
        first = put(url, "Résumé.md", b"Ada leads the team.").json()
        again = put(url, unicodedata.normalize("NFD", "Résumé.md"), b"Bea leads the team.").json()
        assert (
            first["added"]
            == again["revised"]
            == put(url, "Résumé.md", b"Bea leads the team.").json()["unchanged"]
        )
        assert put(url, "Other.md", b"Bea leads the team.").json()["added"]
        assert put(url, "sites.TTL", b"<urn:a> <urn:b> <urn:c> .", collection="graphs").json()["edges"] == 1
    assert [version.title for version in app.documents(history=True)] == [
        "Résumé.md",
        "Résumé.md",
        "Other.md",
    ]
    assert app.documents(collection="graphs")[0].title == "sites.TTL" and not app.verify().problems


def test_a_name_is_never_a_path_and_no_copy_stays(app, tmp_path, write):
    victim = write("notes.txt", "The Vault is green.")
    app.ingest(victim)
    names = ["../../../notes.txt", str(victim), victim.as_uri(), "C:\\x\\con.txt", "<b>\u202e #?%2F.txt"]
    with serving(app) as url:
        assert all(put(url, name, b"The Vault holds qzjxvk.").json()["added"] for name in names)
        for name in ("", "a\nb.txt", "x" * 300):
            assert put(url, name, b"Text.").status_code == 400
    assert victim.read_text() == "The Vault is green." and len(app.documents()) == len(names) + 1
    assert {path.name for path in tmp_path.iterdir()} == {"store", "notes.txt"}
    assert "snapshots" not in str(all_quads(app)) and not any(app.store.folder.glob("snapshots/*"))


def test_a_failure_is_kept_under_the_files_name_until_it_succeeds(app):
    with serving(app) as url:
        (failure,) = put(url, "scan.txt", b"", collection="new").json()["failures"]
        assert failure == {"source": "scan.txt", "cause": "the file is empty"}
        assert app.collections() == ["new"] and app.unread("new")["failures"] == [failure]
        put(url, "scan.txt", b"It is read.", collection="new")
    assert app.unread("new")["failures"] == []


def test_a_file_may_be_larger_than_a_query_but_not_than_its_limit(app, monkeypatch):
    monkeypatch.setattr("wherefrom.serve.guard.LARGEST_BODY", 10)
    monkeypatch.setattr("wherefrom.serve.guard.LARGEST_UPLOAD", 100)
    with serving(app) as url:
        for content in (b"x" * 101, iter([b"x" * 60] * 2)):
            assert put(url, "big.txt", content).status_code == 413
        assert put(url, "fits.txt", b"It fits within the limit.").ok
    assert len(app.documents()) == 1 and not any(app.store.folder.glob("snapshots/*"))


def test_other_sites_and_other_machines_cannot_upload_unless_allowed(tmp_path):
    token = {"authorization": "Bearer secret"}
    with Wherefrom(tmp_path / "store", embedder="none", serve_token="secret") as app:
        with serving(app) as url:
            assert put(url, "a.txt", b"Text.").status_code == 401
            assert put(url, "a.txt", b"Text.", token | {"origin": "https://other.example"}).status_code == 403
        for options in ({"allow_hosts": ["graph.example"]}, {"uploads": False}):
            with serving(app, **options) as url:
                assert put(url, "a.txt", b"Text.", token).status_code == 403
        assert app.is_empty()
        with serving(app, ["graph.example"], uploads=True) as url:
            assert put(url, "a.txt", b"Text.", token).json()["added"]


@pytest.mark.parametrize("target", ["PUT /api/documents?name=a.txt", "POST /api/ask", "POST /mcp"])
def test_a_body_that_stops_coming_times_out_and_stores_nothing(app, monkeypatch, target):
    monkeypatch.setattr("wherefrom.serve.guard.LONGEST_STALL", 1)
    head = f"{target} HTTP/1.1\nHost: localhost\nContent-Length: 99\n\nThe first half"
    with serving(app) as url, connected(url, head) as client:
        assert put(url, "b.txt", b"Another is stored meanwhile.").ok
        assert client.recv(99).startswith(b"HTTP/1.1 408")
    assert [version.title for version in app.documents()] == ["b.txt"]
    assert not any(app.store.folder.glob("snapshots/*"))


def test_readers_that_stall_on_a_result_block_nobody(filled, monkeypatch):
    monkeypatch.setattr("wherefrom.serve.sparql._MOST_WORKERS", 1)
    command = [*WHEREFROM, "sparql", MANY_ROWS, "--format", "tsv", "--store", filled.store.name]
    head = f"GET /sparql?{urlencode({'query': MANY_ROWS})} HTTP/1.1\nHost: localhost\n\n"
    with (
        Wherefrom(filled.store.name, store_timeout=30) as app,
        subprocess.Popen(command, stdout=subprocess.PIPE) as piped,
        serving(app) as url,
        connected(url, head) as client,
    ):
        try:
            assert piped.stdout.read(1) and client.recv(12) == b"HTTP/1.1 200"
            assert put(url, "late.txt", b"It is written all the same.").json()["added"]
            assert requests.get(f"{url}/sparql", {"query": "ASK {}"}, timeout=60).ok and piped.poll() is None
        finally:
            piped.kill()
