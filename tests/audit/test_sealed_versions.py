"""Every version is sealed, a damaged one is repaired from its file, and an auditor's copy verifies."""

import hashlib
import json
import re
import shutil
import tarfile
from datetime import datetime, timedelta
from pathlib import Path

import pyoxigraph
import pytest
from auditing import GRAPH, PUBLIC, SECRET, messages, model, opened, statements
from pyoxigraph import Literal, Quad, Triple

from chat_server import ChatServer
from support import all_quads, rows, run, tamper
from wherefrom.errors import StoreError
from wherefrom.store import describe
from wherefrom.trace.seal import SEALS

PRICES = (
    GRAPH
    + ":aurora :price 100 . :g { :aurora :log [ :page 07 ] ; "
    + ":built '2001-01-01+00:00'^^<http://www.w3.org/2001/XMLSchema#date> }"
)
PRICE = "What is the price of Aurora?"
RELEASE = Path(__file__).parents[1] / "release"


def forge(app, old, new):
    """Changes a literal or some words wherever a source has them: in facts, evidence, labels and text."""

    def forged(term):
        if isinstance(term, Triple):
            return Triple(term.subject, term.predicate, forged(term.object))
        if isinstance(term, Literal) and re.search(rf"(?<![\w.:-]){old}\b", term.value):
            return Literal(term.value.replace(old, new), datatype=term.datatype)
        return term

    with app.store.using():
        for quad in all_quads(app):
            if ":default:" in quad.graph_name.value and forged(quad.object) != quad.object:
                app.store.database.remove(quad)
                app.store.database.add(
                    Quad(quad.subject, quad.predicate, forged(quad.object), quad.graph_name)
                )


def sources(app):
    return {
        quad for quad in all_quads(app) if ":default:" in quad.graph_name.value or quad.graph_name == SEALS
    }


@pytest.fixture
def app(write):
    app = opened(pyoxigraph.Store())
    app.ingest(write("docs/public.md", PUBLIC + "\n\n## Trade\n\nWool was its trade."))
    app.ingest(write("docs/secret.txt", SECRET))
    app.load(write("ships.trig", PRICES))
    return app


def test_a_price_that_was_changed_in_both_places_is_found_and_loading_again_repairs_it(tmp_path, write):
    with opened(tmp_path / "store") as app:
        app.load(ships := write("ships.trig", PRICES))
        head = app.verify().head
        forge(app, "100", "999")
        assert "in ships.trig: the version was altered after it was sealed" in messages(app, head=head)[0]
        forged = app.ask(PRICE).session
        assert app.seal(forged)["problems"] and "Verification failed" in app.report(forged)
        assert app.load(ships).repaired == [ships.as_uri()]
        assert {problem.subject for problem in app.verify(head=head).problems} == {forged}
        assert app.ask(PRICE).values == ("100",) and app.load(ships).unchanged


def within(pattern, scope=""):
    return f"DELETE {{ GRAPH ?g {{ {pattern} }} }} WHERE {{ GRAPH ?g {{ {pattern} {scope} }} }}"


def changing(old, new, scope=""):
    return within(old, scope).replace("WHERE", f"INSERT {{ GRAPH ?g {{ {new} }} }} WHERE")


DAMAGE = {
    "words everywhere": lambda app: forge(app, "Yorkshire", "Lancashire"),
    "a label": changing('?node rdfs:label "Yorkshire"', '?node rdfs:label "Kent"'),
    "a lost label": within('?node rdfs:label "Yorkshire"'),
    "a fact": changing("?s wf:mentions ?o", "?o wf:mentions ?s"),
    "lost evidence": within("?subgraph tg:contains ?evidence", "; prov:wasGeneratedBy []"),
    "a lost chunk": within("?chunk ?p ?o", "; tg:chunkIndex 2"),
    "a span": changing("?e tg:sourceCharOffset 0", "?e tg:sourceCharOffset 1"),
    "a title": changing("?v dc:title ?title", '?v dc:title "Other"'),
    "a lost title": within("?v dc:title ?title"),
    "a time": changing(
        "?v prov:generatedAtTime ?t",
        '?v prov:generatedAtTime "2001-01-01T00:00:00Z"^^xsd:dateTime',
        "; wf:kind []",
    ),
    "a loaded fact": changing("?s <urn:example:price> 100", "?s <urn:example:price> 999"),
    "a graph's name": changing("?s wf:sourceGraph ?name", "?s wf:sourceGraph <urn:example:other>"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_any_damage_is_found_and_the_files_put_it_right(app, tmp_path, damage):
    head, before = app.verify().head, sources(app)
    damage(app) if callable(damage) else tamper(app, damage)
    assert messages(app, head=head)
    assert app.ingest(tmp_path / "docs").repaired + app.load(tmp_path / "ships.trig").repaired
    assert messages(app, head=head) == [] and sources(app) == before


def test_a_revision_does_not_inherit_the_damage_of_the_version_before(app, write):
    forge(app, "Yorkshire", "Lancashire")
    assert app.ingest(write("docs/public.md", PUBLIC + "\n\n## Trade\n\nCoal was its trade.")).revised
    assert not [edge for edge in statements(app) if "Lancashire" in str(edge)]
    (old,) = (version for version in app.documents(history=True) if version.until)
    assert {problem.subject.partition(":chunk")[0] for problem in app.verify().problems} == {old.iri.value}


@pytest.mark.parametrize("mark", ["wf:pendingFor <urn:x:d>", "wf:erasing <urn:x:d>"])
def test_a_mark_that_a_version_is_being_written_or_erased_hides_no_forgery(app, mark):
    forge(app, "100", "999")
    tamper(app, f'INSERT {{ GRAPH ?g {{ ?v {mark} }} }} WHERE {{ GRAPH ?g {{ ?v wf:kind "rdf" }} }}')
    assert any("altered after it was sealed" in message for message in messages(app))


def test_a_version_that_is_slipped_in_taken_out_retired_or_brought_back_is_found(app, write, tmp_path):
    app.load(write("ships.trig", PRICES.replace("100", "200")))
    (tmp_path / "docs/secret.txt").unlink()
    app.ingest(tmp_path / "docs")
    head, quads = app.verify().head, all_quads(app)

    def after(update):
        database = pyoxigraph.Store()
        database.extend(quads)
        tamper(copy := opened(database), update)
        return " ".join(messages(copy, head=head))

    ends = '?v prov:invalidatedAtTime "2999-01-01T00:00:00Z"^^xsd:dateTime'
    assert "stopped being current" in after(
        changing("?d wf:currentVersion ?v", ends, '. ?v dc:title "Leeds"')
    )
    back = changing(
        "?v prov:invalidatedAtTime ?t",
        "?d wf:currentVersion ?v",
        '; prov:specializationOf ?d ; wf:kind "text"',
    )
    assert "stopped being current" in after(back)
    assert "sealed, and has been removed" in after(within("?v ?p ?o", '; dc:title "secret.txt"'))
    unsealed = after(within("?entry wf:entryFor ?v ; wf:salt ?salt"))
    assert "has no seal" in unsealed and "no erasure is on record" in unsealed


def test_what_a_model_extracted_is_sealed_and_goes_with_its_document(tmp_path, write):
    with ChatServer(model) as server, opened(tmp_path / "store", llm_url=server.url) as app:
        app.ingest(secret := write("secret.txt", SECRET))
        assert app.ingest(write("secret.txt", f"# Acme\n\n{SECRET}")).calls and messages(app) == []
        tamper(app, within("?subgraph tg:contains ?e", "; prov:wasGeneratedBy/wf:modelCall []"))
        assert any("the model's extraction" in message for message in messages(app))
        app.forget(secret)
        assert messages(app) == [] and rows(app, "SELECT * { ?entry wf:entryFor ?node }") == []


def test_a_clock_that_was_set_back_does_not_reorder_history(app, write, monkeypatch):
    first = app.ask(PRICE)

    class Earlier(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) - timedelta(days=3)

    monkeypatch.setattr(
        describe,
        "datetime",
        type("Meta", (type,), {"__instancecheck__": lambda _, it: isinstance(it, datetime)})(
            "Clock", (Earlier,), {}
        ),
    )
    app.load(write("ships.trig", PRICES.replace("100", "200")))
    old, new = (version for version in app.documents(history=True) if version.kind == "rdf")
    assert old.since < first.started < old.until == new.since and new.until is None
    assert app.ask(PRICE, as_of=first.started).values == ("100",) and messages(app) == []


@pytest.fixture
def released(tmp_path):
    with tarfile.open(RELEASE / "folder.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "store"


def test_a_format_1_store_is_sealed_by_the_first_write_and_its_old_head_stays_valid(released, write):
    head = json.loads((RELEASE / "expected.json").read_text("utf-8"))["head"]
    with opened(released) as app:
        found = app.verify()
        assert (found.head, found.versions, app.status().format) == (head, 0, 1)
        assert app.status().collections[0].outdated
        app.load(write("more.ttl", GRAPH))
        after = app.verify(head=head)
        assert (after.problems, after.unsealed_versions, after.versions) == (
            (),
            0,
            found.unsealed_versions + 1,
        )
        assert app.status().format == 2
        forge(app, "Fenland", "Holme")
        assert any("the version was altered" in message for message in messages(app, head=head))


def test_a_file_is_not_called_unchanged_if_it_was_forged_before_it_was_sealed(app, tmp_path):
    tamper(
        app,
        f"DROP GRAPH {SEALS} ; "
        + within("?v wf:reader ?r")
        + " ; "
        + changing("?s wf:formatVersion 2", "?s wf:formatVersion 1"),
    )
    sound = opened(database := pyoxigraph.Store())
    database.extend(all_quads(app))
    assert (
        sound.load(tmp_path / "ships.trig").unchanged and len(sound.ingest(tmp_path / "docs").unchanged) == 2
    )
    forge(app, "100", "999")
    assert app.load(tmp_path / "ships.trig").revised and app.ask(PRICE).values == ("100",)


def fingerprint(folder):
    return {path: path.is_file() and hashlib.sha256(path.read_bytes()).digest() for path in folder.rglob("*")}


def test_an_auditors_read_only_copy_can_be_checked_and_is_left_as_it_is(tmp_path, write):
    with opened(tmp_path / "store") as app:
        app.ingest(secret := write("secret.txt", SECRET))
        trace = app.ask("Where was Acme Ltd founded?")
        head = app.verify().head
    copy = shutil.copytree(tmp_path / "store", tmp_path / "copy")
    for path in (*copy.rglob("*"), copy):
        path.chmod(path.stat().st_mode & ~0o222)
    before = fingerprint(copy)
    assert run("verify", "--head", head, store=copy).returncode == 0
    with opened(copy) as app:
        assert app.explain(trace.session) == trace and app.status().collections[0].documents == 1
        assert not app.sessions()[0].stale and "evidence match" in app.report(trace.session)
        app.export(tmp_path / "all.nq")
        assert len(list(app.query("answer-sources", session=trace.session))) == len(trace.edges)
        for writing in (lambda: app.ingest(secret), lambda: app.ask("Who?"), lambda: app.forget(secret)):
            with pytest.raises(StoreError, match="read-only"):
                writing()
    assert fingerprint(copy) == before
    for path in (copy, *copy.rglob("*")):
        path.chmod(path.stat().st_mode | 0o200)
