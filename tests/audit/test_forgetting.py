import json
import os
import subprocess

import pyoxigraph
import pytest
from auditing import GRAPH, MARKER, PUBLIC, SECRET, SHARED, holders, messages, model, opened
from hypothesis import given, settings
from hypothesis import strategies as st

import servers
from chat_server import ChatServer, Failure, jsonl
from support import WHEREFROM, all_quads, rows, run, tamper
from wherefrom import Wherefrom
from wherefrom.audit import verify_trace
from wherefrom.audit.erasure import forget as erasing
from wherefrom.audit.erasure.phrases import Phrases
from wherefrom.errors import NotFoundError, StoreError
from wherefrom.model.trace import QuestionError
from wherefrom.store.endpoint import Endpoint
from wherefrom.vocab import RDFS

QUESTION = "Where was the owner of the works in Hull founded?"
ANCHORS = "What makes anchors in Hull?"


@pytest.fixture
def secret(write):
    return write(f"{MARKER} notes.txt", SECRET)


@pytest.fixture
def app(tmp_path, write, secret):
    with opened(tmp_path / "store") as app:
        app.ingest([secret, write("public.md", PUBLIC)])
        yield app


def left(app, word=MARKER):
    app.close()
    return holders(app.store.folder, word)


def test_the_text_is_in_no_file_and_a_shared_fact_stays(tmp_path, write, secret):
    with Wherefrom(tmp_path / "store") as app:  # with vectors and their caches
        app.ingest([secret, write("public.md", PUBLIC)])
        app.ingest(write(secret.name, SECRET + f" {MARKER} Works closed in 2001."))
        app.ingest(secret, collection="second")
        app.ask(QUESTION, documents=[secret])
        app.replay(app.ask(f"Who owns {MARKER.lower()}?", explain_collection="other").session)
        app.sparql("ASK { ?s ?p ?o }")
        assert any(found.endswith((".sst", ".log")) for found in left(app))

        erased = app.forget(secret)

        assert [(each.collection, each.versions) for each in erased.documents] == [
            ("default", 2),
            ("second", 1),
        ]
        assert left(app) == [] and left(app, "anchors") == []
        assert SHARED in app.ask("When was Acme Ltd founded?").answer
        assert app.ask("Who makes anchors?", collection="second").status == "no-evidence"
        assert messages(app) == []


def test_what_is_left_is_what_a_store_that_never_had_the_document_holds(app, secret, tmp_path):
    def lasting(app):
        return {
            quad
            for quad in all_quads(app)
            if "Time" not in quad.predicate.value and not quad.graph_name.value.endswith(("meta", "seals"))
        }

    app.forget(secret)
    with opened(tmp_path / "fresh") as fresh:
        fresh.ingest(tmp_path / "public.md")
        assert lasting(app) == lasting(fresh)


def test_a_redacted_trace_keeps_its_shape_and_the_other_documents_edges(app, secret):
    before = app.ask(f"Where was the owner of {MARKER} Works founded?")
    elsewhere = app.ask("Which canal reaches Liverpool?", documents=[secret.with_name("public.md")])
    head = app.verify().head
    quoting = app.ask("Who makes anchors?")
    assert set(app.forget(secret).sessions) == {before.session, quoting.session}
    assert app.explain(quoting.session).answer.startswith("[redacted] [1]")
    after = app.explain(before.session)
    assert after.to_json()["redacted"] and after.status == "answered"
    assert after.question.text == "[redacted]"
    assert (len(after.edges), len(after.candidates)) == (len(before.edges), len(before.candidates))
    assert any(SHARED in chosen.edge.quotes for chosen in after.edges) and MARKER not in after.answer
    assert all(line in after.answer for line in before.answer.split("\n") if line.startswith("Leeds: "))
    assert [source["title"] for source in after.sources] == ["Leeds"]
    assert after.ranking == tuple(iri for iri in before.ranking if iri != secret.as_uri())
    assert app.explain(elsewhere.session) == elsewhere
    found = app.verify(head=head)
    assert (found.problems, found.sealed, found.redacted) == ((), 3, 2)


def test_a_trace_can_be_redacted_again_and_again(app, secret):
    trace = app.ask(QUESTION)
    head = app.verify().head
    for target in (secret, secret.with_name("public.md"), trace.session):
        assert app.forget(target).sessions == (trace.session,)
        assert messages(app, head=head) == []
    assert left(app, "Acme") == []


def test_the_old_salt_goes_so_that_the_old_seal_confirms_no_guess(app, secret):
    app.ask(QUESTION)
    ((salt,),) = rows(app, "SELECT ?salt { ?session a wf:Session ; wf:salt ?salt }")
    app.forget(secret)
    assert left(app, salt) == []


def test_a_models_prompts_replies_reasons_and_errors_go_too(tmp_path, write, secret):
    with ChatServer(model) as server, opened(tmp_path / "store", llm_url=server.url) as app:
        app.ingest([secret, write("public.md", PUBLIC)])
        assert MARKER in app.ask(ANCHORS).answer
        server.script(Failure(400, f"cannot handle {MARKER}"))
        with pytest.raises(QuestionError):
            app.ask(QUESTION)
        assert app.ingest(write(secret.name, SECRET + " It has a crane.")).failures
        app.forget(secret)
        assert left(app) == [] and messages(app) == []


def test_a_loaded_file_goes_with_the_labels_that_it_gave_to_anothers_edges(tmp_path, write):
    names = write(
        "names.ttl", f'<urn:example:dock7> <http://www.w3.org/2000/01/rdf-schema#label> "{MARKER}" .'
    )
    with opened(tmp_path / "store") as app:
        app.load([write("ships.ttl", GRAPH + ":aurora :berth :dock7 ."), names])
        trace = app.ask("What is the berth of Aurora?")
        assert trace.values == (MARKER,)
        app.forget(names)
        assert left(app) == [] and messages(app) == []
        assert app.explain(trace.session).edges[0].edge.labels[0] == "Aurora"
        assert app.ask("What is the berth of Aurora?").values == ("dock7",)


def test_an_attached_endpoint_goes_with_its_index_of_labels(tmp_path, write):
    with servers.oxigraph(tmp_path / "server") as server, opened(tmp_path / "store") as app:
        ship = f'<urn:example:ship7> <{RDFS.base}label> "{MARKER}" ; <urn:example:tonnage> 12'
        Endpoint(server.url, update_url=server.update_url).update(f"INSERT DATA {{ {ship} }}")
        app.attach(server.url)
        assert app.ask(f"What is the tonnage of {MARKER}?").values == ("12",)
        assert messages(app) == []
        app.forget(server.url)
        assert left(app) == [] and left(app, "ship7") == [] and messages(app) == []


def test_one_line_of_a_jsonl_file_goes_by_its_id_and_all_by_the_path(tmp_path, write):
    lines = write(
        "lines.jsonl",
        jsonl({"id": "urn:line:1", "text": SECRET}, {"id": "urn:line:2", "text": PUBLIC}, {"text": "Wool."}),
    )
    with opened(tmp_path / "store") as app:
        app.ingest(lines)
        app.forget("urn:line:1")
        assert len(app.documents()) == 2 and left(app) == []
        app.forget(lines)
        assert app.documents(history=True) == []


def test_a_file_that_only_failed_can_be_forgotten(app, write):
    broken = write("Wvxkjq.pdf", b"%PDF-1.4 nothing")
    assert app.ingest(broken).failures
    assert app.forget(broken).failures == 1 and left(app, "Wvxkjq") == []


def test_what_a_killed_ingest_staged_can_be_forgotten(tmp_path, secret, monkeypatch):
    with opened(tmp_path / "store") as app:
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(app.store, "_update", lambda *_: 1 / 0)
            app.ingest(secret)
        assert left(app)
        app.forget(secret)
        assert left(app) == []


def test_one_collection_can_be_named(app, secret):
    app.ingest(secret, collection="second")
    app.forget(secret, collection="second")
    assert len(app.documents()) == 2 and app.documents(collection="second") == []
    with pytest.raises(NotFoundError, match="'second' has no document"):
        app.forget(secret, collection="second")


def test_a_forgotten_document_can_be_ingested_again(app, secret):
    app.ask(QUESTION)
    app.forget(secret)
    assert app.ingest(secret).added and MARKER in app.ask(ANCHORS).answer
    assert messages(app) == []


def test_forgetting_a_session_erases_it_and_its_replays_and_keeps_the_chain(app):
    other, trace = app.ask(QUESTION), app.ask("Did Wvxkjq found Acme Ltd in Leeds?")
    app.replay(trace.session)
    head = app.verify().head
    assert len(app.forget(trace.session).sessions) == 2
    assert left(app, "Wvxkjq") == [] and messages(app, head=head) == []
    assert "Acme" not in json.dumps(app.explain(trace.session).to_json())
    assert app.explain(other.session) == other
    assert app.forget(trace.session).sessions == ()


@pytest.mark.parametrize("removed", ["?node tg:reasoning ?why", "?node wf:rank ?rank", "?node wf:salt ?salt"])
def test_forget_does_not_launder_tampering(app, secret, removed):
    trace = app.ask(QUESTION)
    tamper(app, f"DELETE WHERE {{ GRAPH ?g {{ {removed} }} }}")
    app.forget(secret)
    assert left(app) == []
    assert f"{trace.session}: the trace was altered after it was sealed" in messages(app)


@pytest.mark.parametrize("steps", [2, 3])
@pytest.mark.parametrize("other_process", [False, True])
def test_a_question_in_flight_writes_nothing_of_the_document_afterwards(app, secret, steps, other_process):
    events = app.events(QUESTION)
    for _ in range(steps):
        next(events)
    if other_process:
        assert run("forget", secret, "--yes", store=app.store.folder).returncode == 0
    else:
        app.forget(secret)
    assert "ask it again" in list(events)[-1].error.message
    assert left(app) == [] and messages(app) == []
    assert [(found.status, found.redacted) for found in app.sessions()] == [("interrupted", True)]


def test_what_was_retrieved_just_before_an_erasure_is_not_recorded(app, secret, monkeypatch):
    retriever = type(app.retriever("default"))
    retrieve = retriever.__call__

    def overtaken(*arguments):
        found = retrieve(*arguments)
        app.forget(secret)
        return found

    monkeypatch.setattr(retriever, "__call__", overtaken)
    with pytest.raises(QuestionError, match="ask it again"):
        app.ask("Where was Acme Ltd founded?")
    assert left(app) == [] and messages(app) == []


def test_a_warm_process_answers_without_a_document_that_another_erased(app, secret):
    assert MARKER in app.ask(ANCHORS).answer
    with opened(app.store.folder) as other:
        other.forget(secret)
    assert MARKER not in json.dumps(app.ask("What does Acme Ltd own?").to_json())
    assert left(app) == []


def test_in_a_callers_store_a_rerun_finishes_from_any_update_and_their_graphs_stay(app, secret, monkeypatch):
    app.ask(f"Who owns {MARKER}?")
    theirs = pyoxigraph.Quad(*[pyoxigraph.NamedNode("urn:example:theirs")] * 4)
    start = [*all_quads(app), theirs]
    for allowed in range(100):
        database = pyoxigraph.Store()
        database.extend(start)
        cut = opened(database)
        budget, update = iter(range(allowed)), cut.store._update
        monkeypatch.setattr(cut.store, "_update", lambda *sent, b=budget, u=update: (next(b), u(*sent)))
        try:
            cut.forget(secret)
            break
        except StopIteration:
            found = opened(database).verify()
            assert (found.problems, found.erasing) == ((), (secret.as_uri(),) if allowed else ())
            assert not opened(database).forget(secret).reaches_files
        assert not [quad for quad in database if MARKER in str(quad)]
        assert theirs in database and messages(opened(database)) == []
    assert 5 < allowed < 99


def test_a_redaction_that_a_server_stops_halfway_is_reported_and_finished_by_a_rerun(secret, monkeypatch):
    database = pyoxigraph.Store()
    app = opened(database)
    app.ingest(secret)
    app.ask(f"Who owns {MARKER}?")
    head, update = app.verify().head, app.store._update

    def stopping(text, template):
        if template != "forget/redact.ru":
            return update(text, template)
        update(text.partition("DELETE DATA")[0], template)
        raise StoreError("the server went away")

    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr(app.store, "_update", stopping)
        app.forget(secret)
    assert any("cut short" in message for message in messages(app))
    app.forget(secret)
    assert messages(app, head=head) == [] and not [quad for quad in database if MARKER in str(quad)]


def test_a_failed_rebuild_leaves_the_old_store(app, secret, monkeypatch):
    before = all_quads(app)
    monkeypatch.setattr(erasing, "_delete", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        app.forget(secret)
    assert all_quads(app) == before and not list(app.store.folder.glob("wherefrom.re*"))


def test_files_of_the_users_own_in_the_folder_stay(app, secret):
    (app.store.folder / "notes.log").write_text("mine")
    app.forget(secret)
    assert (app.store.folder / "notes.log").read_text() == "mine"


def test_the_preview_changes_nothing_and_is_what_then_goes(app, secret, write):
    app.ingest(write("copy.txt", SECRET))
    app.ask(QUESTION)
    before = all_quads(app)
    preview = app.preview_forget(secret)
    assert all_quads(app) == before
    assert preview.copies == (secret.with_name("copy.txt").as_uri(),)
    assert app.forget(secret) == preview


def test_with_no_terminal_and_no_yes_the_command_shows_what_would_go_and_erases_nothing(app, secret):
    done = run("forget", secret, store=app.store.folder, input="y\n")
    assert done.returncode == 2 and secret.as_uri() in done.stderr and "--yes" in done.stderr
    assert len(app.documents()) == 2


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("reply", "status", "remaining"), [(b"n\n", 1, 2), (b"y\n", 0, 1)])
def test_at_a_terminal_the_command_asks(app, secret, reply, status, remaining):
    keyboard, terminal = os.openpty()
    os.write(keyboard, reply)
    command = [*WHEREFROM, "forget", secret, "--store", app.store.folder]
    done = subprocess.run(command, stdin=terminal, capture_output=True, timeout=300)
    os.close(keyboard), os.close(terminal)
    assert (done.returncode, len(app.documents())) == (status, remaining)


@pytest.mark.parametrize(
    ("question", "struck"),
    [
        ("Is Port Ellen near ZÜRICH?", "Is [redacted] [redacted] near [redacted]?"),
        ("Is Ellen a port?", "Is Ellen a port?"),
        ("Who said it was not to be?", "Who said [redacted] [redacted] [redacted] [redacted] [redacted]?"),
        ("大阪の人口", "[redacted][redacted]の人口"),
    ],
)
def test_a_question_loses_only_the_wording_that_no_other_document_has(question, struck):
    phrases = Phrases(
        ["Port Ellen and Zurich: it was not to be. 大阪"], iter(["Ellen has a port.", "大学 阪神"])
    )
    assert phrases.struck_from(question) == struck


def test_other_documents_are_read_only_as_far_as_a_question_needs():
    others = iter(["A port.", "A town.", "Oslo is far."])
    phrases = Phrases(["Ellen is a port near Oslo, and a town."], others)
    assert not phrases.in_("Which ferry?") and not phrases.in_("Which port?")
    assert next(others) == "A town."
    assert not phrases.in_("Is it in Oslo?") and phrases.in_("Who is Ellen?")


@settings(max_examples=25)
@given(
    st.lists(
        st.sampled_from([MARKER, "[redacted]", "[1]", "[", "]", " ", "\n", '"', "東", "Acme", "\\u"]),
        max_size=8,
    )
)
def test_any_question_can_be_redacted_and_still_verify(tmp_path_factory, pieces):
    path = tmp_path_factory.mktemp("any") / "secret.txt"
    path.write_text(SECRET + " 東 [1] [redacted].")
    app = opened(pyoxigraph.Store())
    app.ingest(path)
    trace = app.ask("".join(pieces) + " Hull")
    for target in (path, trace.session):
        app.forget(target)
        assert verify_trace(app.store, trace.iris) == []


def test_a_question_that_redaction_makes_longer_than_the_limit_can_still_be_read(app, write):
    words = " ".join(f"qz{number}" for number in range(1100))
    session = app.ask(words).session  # first, since a question that drew on the file would go whole
    app.ingest(file := write("codes.txt", words))
    app.forget(file)
    assert len(app.explain(session).question.text) > 10_000
    assert messages(app) == []
