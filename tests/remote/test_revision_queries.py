"""The queries that look across an extractor's runs and a document's versions, on every back end."""

from chat_server import ChatServer, Reply, jsonl

AURORA = jsonl({"type": "definition", "entity": "Aurora", "definition": "a ferry"})


def test_the_failures_query_lists_a_chunk_read_in_part_until_another_model_reads_it(place, write):
    file = write("a.txt", "Aurora is a ferry. Vesta is a tug.")
    with ChatServer(Reply(AURORA, "length"), "That is all.", Reply('{"type": "def', "length")) as server:
        with place.open(llm_url=server.url, llm_model="small") as app:
            app.ingest(file)
            found = list(app.query("failures"))
            assert [row["what"].value for row in found] == ["a.txt, chunk 1, agent-kg-extract"] * 2
            assert all(row["cause"].value.startswith("read only in part: ") for row in found)
        server.script(AURORA)
        with place.open(llm_url=server.url, llm_model="large") as app:
            app.ingest(file)
            assert list(app.query("failures")) == []


def test_a_revision_is_known_to_have_lost_a_models_facts_and_withdrawn_an_edge(place, write):
    rule = "Aurora is a ferry. Contractors may accept gifts under 50 euros."
    with ChatServer(AURORA) as server, place.open(llm_url=server.url) as app:
        app.ingest(write("a.txt", rule))
    with place.open() as app:
        old = app.ask("May contractors accept gifts?")
        report = app.ingest(write("a.txt", f"{rule} However, this does not apply during a tender."))
        assert [(lapse.extractor, lapse.chunks) for lapse in report.lapses] == [("agent-kg-extract", 1)]
        found = app.replay(old.session)
        assert {each.document.change for each in (*found.removed, *found.added)} == {"revised"}
