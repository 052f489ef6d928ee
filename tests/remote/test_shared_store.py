"""A store that other processes and other people's data share, and that can fail in the middle of a write."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from back_ends import TURTLE, exported, problems, quotes
from proxy import Response, proxy

from support import WHEREFROM, run
from wherefrom.errors import StoreError

OLD = "# Hull\n\nAurora was built in Leith.\n\n# Route\n\nAurora sails to Tromsø.\n\n# Flag\n\nAurora flies a red flag."
NEW = OLD.replace("Tromsø", "Narvik").replace("red", "blue")
ASKED = "Aurora sails to where, and flies which flag?"
THEIRS = '<urn:example:s> rdf:subject <urn:example:a> ; wf:formatVersion 7 ; rdfs:label "theirs"'


def through(front):
    return {"store": front.url, "update_url": front.url}


def facts(app):
    found = app.store.quads("store/quads.rq", graph=app.collection().graphs.facts, predicates=[])
    return {quad.triple for quad in found}


def route_and_flag(app):
    said = " ".join(quotes(app.ask(ASKED)))
    return {word for word in ("Tromsø", "red", "Narvik", "blue") if word in said}


def test_processes_see_each_others_documents_and_seal_at_once(place, write):
    with place.open() as watcher:
        watcher.ingest(write("first.txt", "Aurora was built in Leith."))
        assert watcher.ask("Ceres tows what?").status == "no-evidence"

        def work(ship):
            batch = write(f"{ship}.jsonl", (json.dumps({"question": "Where was Aurora built?"}) + "\n") * 4)
            commands = ("ingest", write(f"{ship}.txt", f"{ship} tows barges.")), ("ask", "--batch", batch)
            return [run(*command, env=place.environment) for command in commands]

        with ThreadPoolExecutor() as pool:
            results = [result for both in pool.map(work, ["Ceres", "Juno", "Vesta"]) for result in both]
        assert [result.stderr for result in results if result.returncode] == []
        assert "Ceres tows barges." in watcher.ask("Ceres tows what?").answer
        assert len(watcher.documents()) == 4 and len(watcher.sessions()) == 14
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
    hold = "import sys, wherefrom\nwith wherefrom.Wherefrom().store.exclusive(): print(flush=True); sys.stdin.read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": os.environ | remote.environment}
    with subprocess.Popen([WHEREFROM[0], "-c", hold], **pipes) as holder:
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
    monkeypatch.setattr("wherefrom.store.remote._MOST_QUADS", 60)
    steps_left, shown = 0, []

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
        app.ingest(write("aurora.md", NEW))
        expected = facts(app)
        for allowed in range(1, 100):
            app.ingest(write("aurora.md", OLD))
            steps_left = allowed
            try:
                remote.open(**through(front)).ingest(write("aurora.md", NEW))
                break
            except StoreError as error:
                assert "the disk is full" in str(error)
            shown.append(route_and_flag(remote.open()))
            app.ingest(write("aurora.md", NEW))
            assert facts(app) == expected and route_and_flag(app) == {"Narvik", "blue"}
        assert set(map(frozenset, shown)) == {frozenset({"Tromsø", "red"}), frozenset({"Narvik", "blue"})}
        assert problems(app) == []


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
