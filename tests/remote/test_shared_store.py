"""A store that other processes and other people's data share, and that can fail in the middle of a write."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import cycle

import pytest
from back_ends import TURTLE, exported, problems
from proxy import Response, proxy

from support import run
from wherefrom import Wherefrom
from wherefrom.errors import StoreError

OLD = "# Hull\nAurora is steel.\n# Route\nAurora sails to Tromsø.\n# Flag\nAurora flies a red flag."
NEW = OLD.replace("Tromsø", "Narvik").replace("red", "blue")
ASKED = "Aurora sails to where, and flies which flag?"
THEIRS = '<urn:example:s> rdf:subject <urn:example:a> ; wf:formatVersion 7 ; rdfs:label "theirs"'
WORKER = """import sys, wherefrom
with wherefrom.Wherefrom() as app:
    app.ingest(sys.argv[1])
    for _ in range(3):
        assert "Leith" in app.ask("Where was Aurora built?").answer
"""


def through(front):
    return {"store": front.url, "update_url": front.url}


def facts(app):
    found = app.store.quads("store/quads.rq", graph=app.collection().graphs.facts, predicates=[])
    return {quad.triple for quad in found}


def route_and_flag(app):
    said = " ".join(candidate.label for candidate in app.ask(ASKED).candidates)
    return {word for word in ("Tromsø", "red", "Narvik", "blue") if word in said}


def test_processes_see_each_others_documents_and_seal_at_once(place, write):
    with place.open() as watcher:
        watcher.ingest(write("first.txt", "Aurora was built in Leith."))
        assert watcher.ask("Ceres tows what?").status == "no-evidence"

        def work(ship):
            command = [sys.executable, "-c", WORKER, write(f"{ship}.txt", f"{ship} tows barges.")]
            subprocess.run(command, env=os.environ | place.environment, check=True, timeout=600)

        with ThreadPoolExecutor() as pool:
            list(pool.map(work, ["Ceres", "Juno", "Vesta"]))
        assert "Ceres tows barges." in watcher.ask("Ceres tows what?").answer
        assert len(watcher.documents()) == 4 and len(watcher.sessions()) == 11
        assert problems(watcher) == []


def test_rival_revisions_of_one_document_leave_one_current(remote, write):
    def revise(number):
        line = {
            "id": "urn:example:aurora",
            "text": f"Aurora was built in Leith. Aurora has {number % 3} masts.",
        }
        with remote.open() as app:
            app.ingest(write(f"{number}.jsonl", json.dumps(line)))

    with ThreadPoolExecutor(5) as pool:
        list(pool.map(revise, range(5)))
    with remote.open() as app:
        assert len(app.documents()) == 1
        assert (
            sum("masts" in str(fact.object) and "statement" in str(fact.predicate) for fact in facts(app))
            == 1
        )
        assert problems(app) == []


def test_the_lock_keeps_others_out_until_its_holder_dies(remote, monkeypatch):
    hold = "import wherefrom\nwith wherefrom.Wherefrom().store.exclusive(): print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | remote.environment}
    with subprocess.Popen([sys.executable, "-c", hold], **pipes) as holder:
        assert holder.stdout.readline()
        with pytest.raises(StoreError, match="another process is writing"):
            remote.open(store_timeout=1).drop()
        holder.kill()
    monkeypatch.setattr("wherefrom.store.claims.LIFETIME", timedelta(seconds=3))
    assert remote.open().drop() == 0


@pytest.mark.usefixtures("no_pauses")
def test_writes_that_are_all_sent_twice_duplicate_nothing(remote, write, tmp_path):
    def live(**settings):
        with remote.emptied().open(**settings) as app:
            for text, port in (OLD, "bergen"), (NEW, "bodo"):
                app.ingest(write("aurora.md", text))
                app.load(write("ports.ttl", f"{TURTLE} :aurora :port [ :near :{port} ] ."))
            app.ask(ASKED)
            assert problems(app) == []
            return sorted(quad.predicate.value for quad in exported(app, tmp_path / "all.nq"))

    def losing_first_replies(request):
        reply = request.forward()
        again = len(front.seen) > 1 and front.seen[-2].text == request.text
        return reply if again or not request.is_update else None

    with proxy(remote.home, losing_first_replies) as front:
        assert live(**through(front)) == live()


@pytest.mark.usefixtures("no_pauses")
def test_a_write_cut_at_any_step_shows_a_whole_version_and_a_rerun_finishes_it(remote, write, monkeypatch):
    monkeypatch.setattr("wherefrom.store.remote._MOST_QUADS", 80)
    steps_left, shown = 0, set()

    def failing(request):
        """As a server does that runs each step of a request in a transaction of its own."""
        nonlocal steps_left
        if not request.is_update or "graph:server" in request.text:
            return request.forward()
        steps = request.text.split(" ;\n")
        done, steps_left = steps[: max(steps_left, 0)], steps_left - len(steps)
        reply = request.forward(" ;\n".join(done)) if done else None
        return reply if steps_left >= 0 else Response(b"the disk is full", 507)

    with remote.open() as app, proxy(remote.home, failing) as front:
        expected = {}
        for text in NEW, OLD:
            app.ingest(write("aurora.md", text))
            expected[text] = facts(app)
        for allowed, text in enumerate(cycle([NEW, OLD]), 1):
            steps_left, path = allowed, write("aurora.md", text)
            try:
                remote.open(**through(front)).ingest(path)
                break
            except StoreError as error:
                assert "the disk is full" in str(error)
            words = route_and_flag(remote.open())
            assert words in ({"Tromsø", "red"}, {"Narvik", "blue"})
            shown.add(all(word in text for word in words))
            app.ingest(path)
            assert facts(app) == expected[text]
        assert shown == {False, True} and problems(app) == []


def test_a_cache_folder_saves_reading_the_collection_and_is_cleared_by_forget(back_ends, write, tmp_path):
    remote, cache = back_ends("oxigraph").emptied(), tmp_path / "cache"
    remote.open(cache=str(cache)).ingest(write("aurora.md", OLD))
    remote.open(cache=str(cache)).ask(ASKED)
    cached, plain = remote.open(cache=str(cache)), remote.open(cache="none")
    assert cached.ask(ASKED).answer == plain.ask(ASKED).answer
    assert cached.store.requests < plain.store.requests and list(cache.rglob("*.*"))
    cached.forget(tmp_path / "aurora.md")
    assert not list(cache.rglob("*.*"))


def test_indexes_are_kept_by_default_in_the_users_cache(back_ends, write, tmp_path, monkeypatch):
    monkeypatch.delenv("WHEREFROM_CACHE")
    monkeypatch.setattr("wherefrom.store.remote.user_cache_path", lambda *_, **__: tmp_path / "home")
    with back_ends("oxigraph").emptied().open() as app:
        app.ingest(write("aurora.md", OLD))
        app.ask(ASKED)
    assert list((tmp_path / "home").glob("*/text-*"))


def test_a_reader_who_may_not_write_the_key_keeps_the_index_in_memory(back_ends, write, caplog):
    remote = back_ends("oxigraph").emptied()
    with remote.open(cache="none") as app:
        app.load(write("g.ttl", f'{TURTLE} :s rdfs:label "Aurora" ; :port :bodo .'))
        app.ask("What is the port of Aurora?")
        app.load(write("more.ttl", f'{TURTLE} :t rdfs:label "Borealis" ; :port :narvik .'))
        url = app.settings.store
    with Wherefrom(url, update_url=f"{url}/absent") as reader:
        assert [each.stale for each in reader.sessions()] == [False]
    assert "kept in memory only" in caplog.text


@pytest.mark.parametrize("command", ["forget", "drop"])
def test_an_erasure_reaches_the_indexes_of_other_machines(remote, write, tmp_path, command):
    with remote.open(cache=str(tmp_path / "there")) as there:
        there.ingest(write("aurora.md", OLD))
        there.load(write("g.ttl", f'{TURTLE} :s rdfs:label "Aurora" ; :port :bodo .'))
        there.ask(ASKED)
        files = there.store.cache_files()
    names = [file.name for file in files.folder.iterdir()]
    assert len(names) == 2 and any(b"Aurora" in bytes(files.read(name)) for name in names)
    assert not any(b"Aurora" in file.read_bytes() for file in files.folder.iterdir())
    with remote.open(cache=str(tmp_path / "here")) as here:
        here.export(tmp_path / "all.nq")
        assert "cacheKey" not in (tmp_path / "all.nq").read_text()
        here.drop() if command == "drop" else here.forget(tmp_path / "g.ttl")
    with remote.open(cache=str(tmp_path / "there")) as there:
        assert [there.store.cache_files().read(name) for name in names] == [None, None]


def test_other_graphs_are_neither_read_nor_written_nor_dropped(remote, write, tmp_path):
    def everything():
        return set(remote.select("SELECT * { GRAPH ?g { ?s ?p ?o } FILTER(STRSTARTS(STR(?g), 'urn:')) }"))

    remote.update(f"INSERT DATA {{ GRAPH <urn:example:theirs> {{ {THEIRS} }} }}")
    before = everything()
    with remote.open() as app:
        app.load(write("g.trig", f'{TURTLE} :theirs {{ :s rdfs:label "Aurora" ; :port :bodo }}'))
        app.ingest(write("aurora.md", OLD), collection="a:loaded:b")
        assert app.ask("What is the port of Aurora?").values == ("bodo",)
        assert not app.sparql('ASK { ?s ?p "theirs" }')
        assert not [quad for quad in exported(app, tmp_path / "all.nq") if '"theirs"' in str(quad)]

    unconfirmed = run("drop", env=remote.environment, stdin=subprocess.DEVNULL)
    assert unconfirmed.returncode == 2 and "--yes" in unconfirmed.stderr and everything() > before
    assert run("drop", "--yes", env=remote.environment).returncode == 0
    assert everything() == before
    with pytest.raises(StoreError, match="holds nothing"):
        remote.open().status()


def test_credentials_come_from_the_environment_and_are_not_stored(back_ends, write, tmp_path, monkeypatch):
    remote = back_ends("oxigraph").emptied()

    def guarded(request):
        return (
            request.forward() if request.headers["Authorization"] == "Bearer qzjxvk" else Response(status=401)
        )

    with proxy(remote.home, guarded) as front:
        with pytest.raises(StoreError, match="needs credentials"):
            remote.open(**through(front)).status()
        monkeypatch.setenv("WHEREFROM_STORE_TOKEN", "qzjxvk")
        with remote.open(**through(front)) as app:
            app.ingest(write("aurora.md", OLD))
            assert app.ask(ASKED).edges and app.sparql("ASK { ?s ?p ?o }")
            assert "qzjxvk" not in str(exported(app, tmp_path / "all.nq"))


def test_a_document_that_is_erased_while_it_is_written_leaves_no_text(remote, write, tmp_path, monkeypatch):
    secret = write("secret.txt", "The cellar holds qzjxv wine.")
    with remote.open() as writer, remote.open() as eraser:
        writer.ingest(write("public.txt", "Aurora was built by Ardent Yards."))
        stage, erased = writer.store.stage, []

        def erased_half_way(quads):
            stage(quads[: len(quads) // 2])
            if not erased:
                erased.append(eraser.forget(secret))
            stage(quads[len(quads) // 2 :])

        monkeypatch.setattr(writer.store, "stage", erased_half_way)
        with pytest.raises(StoreError, match="erased while"):
            writer.ingest(secret)
        assert not [quad for quad in exported(writer, tmp_path / "all.nq") if "qzjxv wine" in str(quad)]
        assert writer.verify().ok
