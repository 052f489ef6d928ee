import re

import pytest

from support import rows
from wherefrom import QuestionError, Wherefrom, resources
from wherefrom.errors import InputError, NotFoundError, StoreError, UsageError

QUESTION = (resources.EXAMPLES / "question.txt").read_text("utf-8").strip()


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    with Wherefrom(tmp_path_factory.mktemp("asking") / "store") as app:
        app.ingest(resources.EXAMPLES / "documents")
        yield app


@pytest.fixture(scope="module")
def trace(example):
    return example.ask(QUESTION)


def test_the_example_is_answered_from_two_documents_with_the_right_page(trace):
    result = trace.to_json()
    assert result["status"] == "answered" and "Trondheim" in result["answer"]
    cited = [result["edges"][int(number) - 1] for number in re.findall(r"\[(\d+)\]", result["answer"])]
    evidence = [item for edge in cited for item in edge["evidence"]]
    assert len({item["document"] for item in evidence}) >= 2
    assert {item["page"] for item in evidence if "Trondheim" in item["quote"]} == {2}
    assert all(edge["reasoning"] for edge in result["edges"])


def test_the_trace_is_as_the_specification_gives_it(example, trace):
    uuid = trace.session.removeprefix("urn:trustgraph:session:")
    found = rows(
        example,
        f"""PREFIX p: <urn:trustgraph:prov:> SELECT ?question ?count ?edge {{
        GRAPH <urn:wherefrom:graph:explainability:traces> {{
          <{trace.session}> a prov:Activity ; rdfs:label "GraphRAG query session" ;
            prov:startedAtTime ?time ; tg:query ?question .
          p:retrieval:{uuid} a prov:Entity ; rdfs:label "Retrieved edges" ;
            prov:wasGeneratedBy <{trace.session}> ; tg:edgeCount ?count .
          p:selection:{uuid} a prov:Entity ; rdfs:label "Selected edges" ;
            prov:wasDerivedFrom p:retrieval:{uuid} ; tg:selectedEdge ?edge .
          ?edge tg:edge << ?s ?p ?o >> ; tg:reasoning ?reasoning .
          p:answer:{uuid} a prov:Entity ; rdfs:label "GraphRAG answer" ;
            prov:wasDerivedFrom p:selection:{uuid} ; tg:document <urn:trustgraph:answer:{uuid}> }} }}""",
    )
    edges = [f"urn:trustgraph:prov:edge:{uuid}:{index}" for index in range(len(trace.edges))]
    assert set(found) == {(QUESTION, str(len(trace.candidates)), edge) for edge in edges}
    assert [candidate.rank for candidate in trace.candidates] == list(range(1, len(trace.candidates) + 1))
    stored = rows(
        example, f"SELECT ?g ?text {{ GRAPH ?g {{ <urn:trustgraph:answer:{uuid}> tg:content ?text }} }}"
    )
    assert stored == [("urn:wherefrom:graph:explainability:content", trace.answer)]


def test_every_quote_shown_is_its_span_cut_from_the_stored_text_in_sparql(example):
    for scored in example.eval(resources.EXAMPLES / "questions.jsonl").questions:
        cut = rows(
            example,
            f"""SELECT ?edge (SUBSTR(?text, ?offset + 1, ?length) AS ?quote) {{
              ?edge wf:inTrace <{scored.trace.session}> ; tg:edge/prov:wasDerivedFrom ?evidence .
              ?evidence tg:sourceCharOffset ?offset ; tg:sourceCharLength ?length .
              ?subgraph tg:contains ?evidence ; prov:wasDerivedFrom/tg:content ?text }}""",
        )
        edges = scored.trace.to_json()["edges"]
        assert edges
        assert set(cut) == {(edge["iri"], item["quote"]) for edge in edges for item in edge["evidence"]}


def test_each_step_is_stored_before_its_message_arrives(example):
    seen = []
    for message in example.events(QUESTION, explain_collection="audit"):
        seen.append(message)
        if message.message_type == "explain":
            graph = "<urn:wherefrom:graph:audit:traces>"
            steps = rows(
                example,
                f"""SELECT ?step {{ GRAPH {graph} {{ ?step a ?type }}
                  FILTER(?type IN (prov:Activity, prov:Entity) && STRSTARTS(STR(?step), "urn:trust")) }}""",
            )
            assert {step for (step,) in steps} == {each.explain_id for each in seen}
            assert message.explain_collection == "audit" and message.explain_triples
    assert [message.message_type for message in seen] == ["explain"] * 4 + ["chunk"]
    assert [message.end_of_session for message in seen] == [False] * 4 + [True]
    assert seen[-1].response == example.explain(seen[0].explain_id).answer
    assert "in_token" not in seen[-1].to_json() and seen[-1].sources


def test_a_question_is_running_while_it_is_read_and_interrupted_when_dropped(example):
    messages = example.events(QUESTION)
    session = next(messages).explain_id
    assert example.explain(session).status == "running"
    messages.close()
    assert example.explain(session).status == "interrupted"


def test_a_failure_ends_the_stream_and_is_recorded(example, monkeypatch):
    def fail(*_):
        raise StoreError("the disk went away")

    monkeypatch.setattr(type(example.retriever("default")), "__call__", fail)
    first, last = example.events(QUESTION)
    assert last.end_of_session and last.to_json()["error"] == {
        "type": "store",
        "message": "the disk went away",
    }
    assert example.explain(first.explain_id).to_json()["status"] == "failed"
    with pytest.raises(QuestionError, match="went away"):
        example.ask(QUESTION)


def test_retrieval_reads_neither_traces_nor_another_collection(example, write):
    example.ingest(write("a.txt", "The Zorvath Kiln burns peat."), collection="other")
    question = "What does the Zorvath Kiln burn?"
    assert "peat" in example.ask(question, collection="other").answer
    assert example.ask(question).status == "no-evidence"


def test_a_question_takes_at_most_fifteen_queries_and_four_writes(example, trace):
    example.load(resources.EXAMPLES / "graph.ttl", collection="both")
    example.ingest(resources.EXAMPLES / "documents", collection="both")
    example.ask("Who approves a major order?", collection="both")
    requests, writes = example.store.requests, example.store.writes
    example.ask(QUESTION, collection="both")
    assert example.store.writes - writes == 4
    assert 0 < example.store.requests - requests - 4 <= 15


@pytest.mark.parametrize("question", ["", " \n", "x" * 10_001, "caf\udce9?"])
def test_a_question_that_cannot_be_stored_is_refused(example, question):
    with pytest.raises(UsageError):
        example.ask(question)


def test_a_mistyped_collection_is_an_error_and_not_a_lack_of_evidence(example):
    with pytest.raises(NotFoundError, match="defualt"):
        example.ask(QUESTION, collection="defualt")


@pytest.mark.parametrize("name", ["all.nq", "all.nq.gz"])
def test_a_restored_store_gives_the_same_answers_and_old_traces(example, trace, tmp_path, name):
    example.export(tmp_path / name)
    with Wherefrom(tmp_path / "copy") as copy:
        copy.restore(tmp_path / name)
        assert copy.explain(trace.session) == example.explain(trace.session)
        again = copy.ask(QUESTION)
        assert (again.answer, again.selection, again.ranking) == (
            trace.answer,
            trace.selection,
            trace.ranking,
        )
        with pytest.raises(StoreError, match="not empty"):
            copy.restore(tmp_path / name)


def test_an_export_that_was_cut_at_a_line_end_is_not_restored(example, tmp_path):
    file = tmp_path / "all.nq"
    example.export(file)
    file.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:-5]))
    with pytest.raises(InputError, match="cut short"):
        Wherefrom(tmp_path / "copy").restore(file)
    assert not (tmp_path / "copy").exists()


def test_a_store_of_a_later_format_is_refused(app, write):
    from support import tamper

    app.load(write("g.nt", "<urn:t:a> <urn:t:b> <urn:t:c> ."))
    tamper(
        app, "INSERT DATA { GRAPH <urn:wherefrom:graph:meta> { <urn:wherefrom:store> wf:formatVersion 99 } }"
    )
    with Wherefrom(app.store.folder) as later, pytest.raises(StoreError, match="upgrade wherefrom"):
        later.status()


def test_a_text_that_strays_from_the_question_is_not_set_beside_a_graphs_answer(app):
    app.ingest(resources.EXAMPLES / "documents")
    app.load(resources.EXAMPLES / "graph.ttl")
    trace = app.ask("Who owns the supplier of Heron Creek Works?")
    assert trace.values == ("Brevane Group",) and "Corvane" not in trace.answer
