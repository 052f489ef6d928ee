"""`forget` while a server queries and receives, under Windows' rule that an open file cannot be deleted."""

import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
import requests

from live_server import serve_command
from wherefrom import Wherefrom

# Endless for as long as the secret is there.
SLOW = """SELECT (COUNT(*) AS ?n) { ?x tg:content ?text FILTER(CONTAINS(?text, "qzjxvk"))
    ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p . ?q ?r ?s }"""

pytestmark = pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="it finds open files in /proc")


def held_by(process):
    """The files that a process and its children have open or mapped."""
    found, home = set(), Path(f"/proc/{process}")
    with suppress(OSError):
        for descriptor in home.glob("fd/*"):
            with suppress(OSError):
                found.add(str(descriptor.readlink()))
        found |= {line.split(maxsplit=5)[-1] for line in (home / "maps").read_text().splitlines()}
        for children in home.glob("task/*/children"):
            found = found.union(*map(held_by, children.read_text().split()))
    return found


def refuse_as_windows(patch, server, folder):
    refused = []

    def guarded(change):
        def call(*paths, dir_fd=None, **options):
            base = Path(f"/proc/self/fd/{dir_fd}").readlink() if dir_fd else Path()
            if str(path := base / paths[-1]) in held_by(server) and path.is_relative_to(folder):
                refused.append(path)
                raise PermissionError(13, "The file is being used by another process", str(path))
            return change(*paths, **options, **({"dir_fd": dir_fd} if dir_fd else {}))

        return call

    for name in ("unlink", "replace"):
        patch.setattr(os, name, guarded(getattr(os, name)))
    return refused


def test_forget_stops_the_servers_query_and_upload_and_leaves_no_copy(tmp_path, write, monkeypatch):
    store, secret, go_on = (
        tmp_path / "store",
        write("secret.txt", "Minerva carries qzjxvk."),
        threading.Event(),
    )

    def halting():
        yield b"A first half, with qzjxvk. "
        go_on.wait(60)
        yield b"A second half."

    with Wherefrom(store, embedder="none") as app:
        app.ingest([secret, write("other.txt", "Aurora sails to Narvik.")])
        with serve_command(store, "--timeout", "120") as (server, url), ThreadPoolExecutor() as pool:
            sent = pool.submit(requests.put, f"{url}/api/documents?name=late.txt", halting())
            counted = pool.submit(requests.get, f"{url}/sparql", {"query": SLOW})
            while not (
                any(store.glob("snapshots/*/*.txt")) and ".sst" in str(snapshots_in(held_by(server.pid)))
            ):
                assert not counted.done()
                time.sleep(0.05)
            try:
                refused = refuse_as_windows(monkeypatch, server.pid, store)
                app.forget(secret)
            finally:
                go_on.set()
            assert refused and counted.result().json()["results"]["bindings"][0]["n"]["value"] == "0"
            assert "send it again" in sent.result().json()["error"]["message"]
        assert [version.title for version in app.documents()] == ["other.txt"]
    assert not [file for file in store.rglob("*") if file.is_file() and b"qzjxvk" in file.read_bytes()]


def snapshots_in(paths):
    return [path for path in paths if "/snapshots/" in path]
