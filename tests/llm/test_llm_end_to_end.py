"""Ingest and ask through the API, with an on-disk store and a chat server on loopback."""

import json
import threading

import pytest

from chat_server import MODEL, ChatServer, Failure, Reply, jsonl, offered, passage
from support import rows, run
from wherefrom import Wherefrom
from wherefrom.model.trace import QuestionError

KEY = "sk-e2e-7d1b93"
SHIPS = {
    name: f"{name} is a ferry. It was built by {yard}."
    for name, yard in [
        ("Aurora", "Ardent Yards"),
        ("Vesta", "Clyde Works"),
        ("Juno", "Forth Docks"),
        ("Ceres", "Tay Marine"),
        ("Iris", "Dee Slips"),
    ]
}
QUESTION = "Who built the ferry Aurora?"


def builder(prompt):
    ship, yard = passage(prompt).split()[0], passage(prompt).rpartition("by ")[2][:-1]
    return jsonl({"type": "relationship", "subject": ship, "predicate": "yard", "object": yard})


def first_three(prompt):
    return jsonl(*({"id": edge["id"], "reasoning": "It helps."} for edge in offered(prompt)[:3]))


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "ships.jsonl"
    path.write_text(jsonl(*({"id": f"urn:ship:{n}", "title": n, "text": t} for n, t in SHIPS.items())))
    return path


@pytest.fixture
def open_app(tmp_path, server):
    def make(**settings):
        return Wherefrom(tmp_path / "store", embedder="none", llm_url=server.url, llm_key=KEY, **settings)

    return make


@pytest.fixture
def app(open_app):
    with open_app() as opened:
        yield opened


@pytest.fixture
def filled(app, corpus, server):
    server.script(builder)
    app.ingest(corpus)
    server.requests.clear()
    return app


def failures(app):
    return app.status().collections[0].failures


def yards(app):
    query = """SELECT ?yard ?model ?tokens WHERE {
        ?subgraph tg:contains << ?ship <urn:wherefrom:relation:yard> ?yard >> ;
            prov:wasGeneratedBy ?activity .
        ?activity tg:llmModel ?model ; tg:inToken ?tokens }"""
    return rows(app, query)


def test_a_models_facts_are_stored_with_their_provenance_and_paid_for_once(app, corpus, server):
    server.script(builder)
    estimate = app.estimate(corpus)
    assert (estimate.calls, server.requests) == (5, [])
    report = app.ingest(corpus)
    assert report.calls == 5 and report.in_token <= estimate.in_token <= 2 * report.in_token
    assert [model for _, model, _ in yards(app)] == [MODEL] * 5
    assert app.ingest(corpus).calls == app.estimate(corpus).calls == 0


@pytest.mark.parametrize(
    "bad",
    ["I found nothing of note.", Reply("", "length"), jsonl({"head": "a", "relation": "b", "tail": "c"})],
    ids=["prose", "empty at the token limit", "other keys"],
)
def test_a_failed_chunk_shows_in_status_and_is_all_a_rerun_pays_for(app, corpus, server, bad):
    server.script(builder, builder, bad, builder)
    assert len(app.ingest(corpus).failures) == len(failures(app)) == 1
    assert app.ingest(corpus).calls == 1 and server.requests[-1].prompt == server.requests[2].prompt
    assert len(yards(app)) == 5 and not failures(app)


def test_a_sentence_that_the_model_stalls_on_shows_in_status_until_a_model_reads_it(
    open_app, server, write, caplog
):
    file = write("a.txt", "Aurora is a ferry. Vesta is a tug.")
    aurora = jsonl({"type": "definition", "entity": "Aurora", "definition": "a ferry"})
    server.script(Reply(aurora, "length"), "That is all.", Reply('{"type": "def', "length"))
    with open_app(llm_model="small") as app:
        assert not app.ingest(file).failures and "wherefrom status" in caplog.text
        (stalled,) = failures(app)
        assert stalled.source == "a.txt, chunk 1, agent-kg-extract"
        assert "sentence 1: " in stalled.cause and "sentence 2: " in stalled.cause
        # A new version that keeps the chunk keeps its extraction, and so the gap.
        assert app.ingest(write("a.txt", file.read_text() + "\n")).revised
        assert failures(app) == [stalled]
    server.script(aurora)
    with open_app(llm_model="large") as app:
        app.ingest(file)
        assert not failures(app)


def test_a_revision_that_loses_a_models_facts_names_the_extractor_to_run_again(app, server, write):
    text = f"# Aurora\n\n{SHIPS['Aurora']}\n\n# Vesta\n\n{SHIPS['Vesta']}"
    prompts = ["extract-relationships"]
    server.script(jsonl({"subject": "ferry", "predicate": "is", "object": "ferry", "object-entity": True}))
    assert not app.ingest(write("a.md", text), prompts=prompts).failures
    assert not app.ingest(write("a.md", text.replace("Clyde", "Tay")), prompts=prompts).lapses

    file = write("a.md", text.replace("Clyde", "Dee"))
    done = run("ingest", file, store=app.store.folder)

    assert done.returncode == 0 and f"{file.as_uri()}): 1 changed chunk(s)" in done.stderr
    assert "--prompt extract-relationships" in done.stderr
    assert app.ingest(file, prompts=prompts).calls == 1


def test_a_panic_in_an_extractors_library_is_raised_and_does_not_hang_the_batch(app, corpus, monkeypatch):
    class Panic(BaseException):
        """As pyo3's, which is no Exception."""

    def extract(self, chunk):
        raise Panic

    monkeypatch.setattr("wherefrom.extract.llm.LlmExtractor.extract", extract)
    with pytest.raises(Panic):
        app.ingest(corpus)


def test_a_429_on_the_third_chunk_is_waited_out_and_duplicates_nothing(app, corpus, server, pauses):
    server.script(builder, builder, Failure(429, headers={"Retry-After": "2"}), builder)
    assert not app.ingest(corpus).failures
    assert (pauses, len(server.requests), len(yards(app))) == ([2], 6, 5)


def test_a_bad_key_stops_the_batch_after_one_call(app, corpus, server):
    server.script(Failure(401))
    assert app.ingest(corpus).failures and len(server.requests) == 1


def test_jobs_run_calls_at_once(app, corpus, server):
    together = threading.Barrier(5, timeout=20)
    server.script(lambda prompt: (together.wait(), builder(prompt))[1])
    assert not app.ingest(corpus, jobs=5).failures


def test_an_ontology_and_a_row_schema_reach_the_store(app, corpus, server, tmp_path):
    (tmp_path / "o.ttl").write_text("<urn:o:Ferry> a <http://www.w3.org/2002/07/owl#Class> .")
    (tmp_path / "ship.json").write_text(json.dumps({"properties": {"called": {"type": "string"}}}))
    entity = {"type": "entity", "entity": "Aurora", "entity_type": "ferry"}
    server.script(lambda prompt: jsonl(entity if "Classes:" in prompt else {"called": "Aurora"}))
    report = app.ingest(corpus, ontology=tmp_path / "o.ttl", schema=tmp_path / "ship.json")
    assert (report.calls, report.ungrounded, report.failures) == (10, 8, [])
    query = """SELECT ?name WHERE { ?ship a <urn:o:Ferry> ; rdfs:label ?name .
        ?subgraph tg:contains << ?row <urn:wherefrom:relation:called> ?name >> }"""
    assert rows(app, query) == [("Aurora",)]


@pytest.mark.parametrize("streaming", [False, True])
def test_false_citations_are_never_shown_and_the_trace_records_them(filled, server, streaming):
    server.script(first_three, "Ardent Yards built it [1]. It sank [0][9].")
    messages = list(filled.events(QUESTION, streaming=streaming))
    trace = filled.explain(messages[0].explain_id)
    shown = "".join(message.response for message in messages)
    assert shown == trace.answer == "Ardent Yards built it [1]. It sank. [unsupported]"
    assert (set(trace.synthesis.work.unknown), trace.synthesis.unsupported) == ({"0", "9"}, ("It sank.",))
    assert [call.prompt for call in trace.calls] == [request.prompt for request in server.requests]
    for shown, chosen in zip(offered(trace.calls[1].prompt), trace.edges, strict=True):
        assert chosen.edge.labels[2] in shown["text"]
    assert trace.usage["model"] == MODEL and len(trace.calls) == 2


def test_an_empty_selection_is_no_evidence_and_noise_is_a_failure(filled, server):
    server.script("[]", "The first, surely.")
    assert filled.ask(QUESTION).status == "no-evidence" and len(server.requests) == 1
    with pytest.raises(QuestionError) as caught:
        filled.ask(QUESTION)
    trace = filled.explain(caught.value.trace.session)
    assert (trace.status, trace.calls[0].reply) == ("failed", "The first, surely.")


@pytest.mark.parametrize(("local", "step"), [("selector", "Ardent Yards [1]."), ("answerer", first_three)])
def test_each_stage_can_be_local_on_its_own(open_app, corpus, server, local, step):
    server.script(step)
    with open_app(extractor="local", **{local: "local"}) as app:
        app.ingest(corpus)
        result = app.ask(QUESTION).to_json()
    assert (result["status"], result[local], len(server.requests)) == ("answered", "local", 1)


def test_a_condition_that_the_model_drops_still_reaches_the_answer(app, server, tmp_path):
    rule = "Contractors may not accept gifts unless approved."
    (tmp_path / "policy.txt").write_text(rule)
    claim = {"type": "relationship", "subject": "Contractors", "object": "gifts"}
    server.script(jsonl(claim | {"predicate": "may accept"}, claim | {"predicate": "may not accept"}))
    report = app.ingest(tmp_path / "policy.txt")
    assert report.ungrounded == 1
    server.script(first_three, "No [1].")
    app.ask("May contractors accept gifts?")
    edges = offered(server.requests[-1].prompt)
    assert edges and all(rule in edge["text"] for edge in edges)
    assert "may accept" not in [edge["p"] for edge in offered(server.requests[-2].prompt)]


def test_an_echoed_key_never_reaches_the_store(app, corpus, server, tmp_path):
    server.script(Failure(400, f"Bad {KEY}"), lambda prompt: builder(prompt) + KEY)
    app.ingest(corpus)
    server.script(first_three, f"It is {KEY} [1].")
    assert "It is [key] [1]." in app.ask(QUESTION).answer
    app.export(tmp_path / "all.nq")
    assert KEY not in (tmp_path / "all.nq").read_text("utf-8")


def test_failed_chunks_leave_status_once_the_models_name_is_corrected(tmp_path, write):
    file = write("a.txt", "Aurora is a ferry.")
    definition = {"type": "definition", "entity": "Aurora", "definition": "a ferry"}
    with ChatServer("Sorry, no.", jsonl(definition)) as server:
        for name, failures in (("mistyped", 1), ("right", 0)):
            with Wherefrom(tmp_path / "store", embedder="none", llm_url=server.url, llm_model=name) as app:
                app.ingest(file)
                assert len(app.status().collections[0].failures) == failures


def test_the_summary_tells_a_failed_chunk_from_a_failed_file_and_repeats_from_edges(tmp_path, server, write):
    server.script("Sorry, no.")
    file, store = write("a.txt", "Aurora is a ferry. Aurora is a ferry."), tmp_path / "store"
    done = run("ingest", file, "--embedder", "none", "--llm-url", server.url, store=store)
    assert done.returncode == 1
    assert done.stdout.startswith("Documents: 1 added. New: 1 chunk, 4 edges (repeats included).")
    assert done.stdout.endswith("The LLM failed on 1 chunk.\n")
    assert "2 distinct edges" in run("status", store=store).stdout


def test_explain_shows_the_ids_and_citations_that_the_model_made_up(filled, server):
    server.script(
        lambda prompt: first_three(prompt) + jsonl({"id": "feedbeef", "reasoning": "So."}), "Yes [1][9]."
    )
    shown = run("explain", filled.ask(QUESTION).session, store=filled.store.folder).stdout
    assert "ids that the model made up: feedbeef\n" in shown
    assert "citations that the model made up: 9\n" in shown


def test_a_failed_question_prints_its_cause_and_nothing_else(filled, server):
    server.script(Failure(401))
    done = run("ask", QUESTION, "--llm-url", server.url, store=filled.store.folder)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
