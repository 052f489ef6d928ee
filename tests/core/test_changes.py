"""What an auditor asks after the documents have changed."""

import json
import re
from datetime import UTC, datetime

import pytest

from chat_server import ChatServer, jsonl, offered
from support import all_quads
from wherefrom import Wherefrom
from wherefrom.errors import InputError, NotFoundError

POLICY = (
    "# Travel\n\nStaff may book first class on night trains.\n\n"
    "## Meals\n\nThe dinner allowance is 30 euros.\n"
)
CLASS, DINNER = "May staff book first class on night trains?", "What is the dinner allowance?"
GRAPH = """@prefix : <urn:t:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:a rdfs:label "Ely Kiln" ; :fuel :peat ; :owner :b . :b rdfs:label "Fenland Brick" .
:peat rdfs:label "peat" . :gas rdfs:label "gas" ."""


@pytest.fixture
def app(tmp_path, write):
    with Wherefrom(tmp_path / "store", embedder="none") as opened:
        opened.ingest([write("policy.md", POLICY), write("fleet.txt", "Harbour Freight leases four vans.")])
        yield opened


def stale(app):
    return [summary.session for summary in app.sessions(stale=True)]


def test_an_old_trace_reads_as_before_and_is_stale_only_if_its_quote_is_gone(app, write):
    dinner, travel = app.ask(DINNER), app.ask(CLASS)
    app.ingest(write("policy.md", POLICY.replace("30", "45")))

    assert app.explain(dinner.session).to_json() == dinner.to_json()
    assert stale(app) == [dinner.session]
    assert [mark.stale for mark in app.marks(travel).values()] == [False]
    assert "45 euros" in app.ask(DINNER).answer


def test_a_quote_that_became_part_of_a_longer_sentence_is_stale(app, write):
    travel = app.ask(CLASS)
    app.ingest(write("policy.md", POLICY.replace("Staff may", "No Staff may")))
    assert stale(app) == [travel.session]


@pytest.mark.parametrize("edit", [(":fuel :peat", ":fuel :gas"), ('"peat"', '"dried turf"')])
def test_a_reloaded_graph_makes_stale_only_the_answers_whose_edges_changed(app, write, edit):
    app.load(write("g.ttl", GRAPH))
    fuel, owner = app.ask("What is the fuel of Ely Kiln?"), app.ask("Who is the owner of Ely Kiln?")
    assert (fuel.values[0], owner.values[0]) == ("peat", "Fenland Brick")
    app.load(write("g.ttl", GRAPH.replace(*edit)))
    assert stale(app) == [fuel.session]
    assert app.ask(fuel.question.text, as_of=fuel.started).values[0] == "peat"
    assert [change.title for change in app.replay(fuel.session).documents] == ["g.ttl"]


def test_replay_shows_the_edges_that_changed_and_the_revision_that_caused_it(app, write):
    old = app.ask(DINNER)
    policy = write("policy.md", POLICY.replace("30", "45"))
    app.ingest([policy, write("fleet.txt", "Harbour Freight leases five vans.")])

    found = app.replay(old.session)

    assert found.new.replay_of.value == old.session and found.answer_changed
    assert [change.edge.quotes for change in found.removed] == [("The dinner allowance is 30 euros.",)]
    assert [change.edge.quotes for change in found.added] == [("The dinner allowance is 45 euros.",)]
    assert [(change.document, change.change) for change in found.documents] == [(policy.as_uri(), "revised")]
    app.ingest(write("policy.md", POLICY))
    assert app.compare(found.new.session).to_json() == found.to_json()


def test_an_exception_added_after_a_quote_makes_it_stale_and_is_the_cause_in_a_replay(app, write):
    rule = "Contractors may accept gifts under 50 euros."
    app.ingest(write("gifts.txt", rule))
    old = app.ask("May contractors accept gifts?")
    rule += " However, this does not apply during a tender."
    app.ingest(write("gifts.txt", rule))

    found = app.replay(old.session)

    (removed,) = found.removed
    assert removed.edge.labels[1] == "may accept" and removed.cause.startswith("gifts.txt was revised")
    assert found.added[0].cause.startswith("gifts.txt was revised")
    assert "now: “However, this does not apply" in str(app.marks(old)[0, 0])
    assert stale(app) == [old.session]


def test_replay_names_a_new_document_and_blames_none_when_nothing_changed(app, write):
    old = app.ask("What is the mileage rate for bicycles?")
    same = app.replay(old.session)
    assert not (same.answer_changed or same.added or same.removed)
    app.ingest(write("rates.txt", "The mileage rate for bicycles is 20 cents."))
    assert [(each.title, each.change) for each in app.replay(old.session).documents] == [
        ("rates.txt", "added")
    ]


def test_as_of_answers_from_the_versions_that_were_current_then(app, write):
    then = datetime.now(UTC)
    app.ingest(write("policy.md", POLICY.replace("30", "45")))
    assert "30 euros" in app.ask(DINNER, as_of=then.isoformat()).answer
    assert "45 euros" in app.ask(DINNER, as_of=f"{datetime.now():%Y-%m-%d}").answer
    with pytest.raises(NotFoundError, match="no document was current at 2001-01-01 23:59:59; the first"):
        app.ask(DINNER, as_of="2001-01-01")


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M", "%Y%m%dT%H%M%S%z", "%Y-%m-%d %H:%M:%S.%f"]
)
def test_a_versions_time_finds_it_however_short_it_is_cut(app, form):
    (since,) = (version.since for version in app.documents() if version.title == "Travel")
    trace = app.ask(DINNER, as_of=since.astimezone().strftime(form))
    assert "30 euros" in trace.answer
    assert trace.question.as_of.astimezone().strftime(form) == since.astimezone().strftime(form)


def test_a_question_can_be_limited_to_chosen_documents(app, write):
    other = write("abroad.txt", "The dinner allowance is 60 euros.")
    app.ingest(other)
    trace = app.ask(DINNER, documents=[other])
    assert trace.ranking == (other.as_uri(),) and "60 euros" in trace.answer
    assert app.replay(trace.session).new.ranking == trace.ranking


def test_why_not_names_the_step_at_which_a_fact_fell_out(app, write):
    app.ingest(
        write("kiln.txt", "Ely Kiln burns peat. Ely Kiln burns straw in summer. It has a tall chimney.")
    )

    def fuels(prompt):
        chosen = (each for each in offered(prompt) if "burns" in str([each["o"], each.get("quotes")]))
        return jsonl(*({"id": each["id"], "reasoning": "Names a fuel."} for each in chosen))

    with (
        ChatServer(fuels, "It burns something [1].") as server,
        Wherefrom(app.store.folder, llm_url=server.url, llm_model="any") as citing_one,
    ):
        session = citing_one.ask("What does Ely Kiln burn?").session
    app.ingest(write("later.txt", "Rye Mill grinds barley."))

    def verdict(fact):
        return app.why_not(session, fact).verdict

    assert {verdict("Ely Kiln burns peat"), verdict("burns straw")} == {"cited", "not cited"}
    assert verdict("tall chimney") == "not selected"
    assert verdict("Harbour Freight leases vans") == "not retrieved"
    assert verdict("Ely Kiln burns Coke") == verdict("llamas hum") == "never extracted"
    assert "did not at the time" in app.why_not(session, "Rye Mill grinds barley").explanation


def test_the_report_stands_alone_and_keeps_documents_text_as_text(app, write, tmp_path):
    text = "Before it. The <script>alert(1)</script> levy is 9 euros. After it."
    app.ingest(write("x.jsonl", json.dumps({"id": "urn:t:x", "title": "<img src=x>", "text": text})))
    trace = app.ask("What is the levy? <b>")
    app.export(tmp_path / "report.html", form="report", session=trace.session)

    from lxml import html

    page = html.fromstring((tmp_path / "report.html").read_bytes())
    assert page.xpath("//script | //img | //link | //*[@src] | //a[not(starts-with(@href, '#'))]") == []
    assert page.xpath("//mark/text()") == ["The <script>alert(1)</script> levy is 9 euros."]
    assert page.xpath("//blockquote")[0].text_content() == text
    shown = page.text_content()
    assert trace.edges[0].edge.evidence[0].sha256 in shown and trace.edges[0].reasoning in shown
    assert "the trace and its evidence match" in shown


@pytest.mark.parametrize("selector", ["local", "llm"])
def test_the_report_counts_the_unselected_edges_and_quotes_none(app, write, tmp_path, selector):
    app.ingest(write("pay.txt", "Ann Zarnwick lost her allowance after a complaint."))

    def select(prompt):
        chosen = next(each for each in offered(prompt) if "30 euros" in each["o"])
        return jsonl({"id": chosen["id"], "reasoning": "It says so."})

    with (
        ChatServer(select) as server,
        Wherefrom(app.store.folder, llm_url=server.url, selector=selector, answerer="local") as asking,
    ):
        trace = asking.ask(DINNER)
    assert any("Zarnwick" in candidate.label for candidate in trace.candidates)
    app.export(tmp_path / "report.html", form="report", session=trace.session)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "30 euros" in page and "Zarnwick" not in page
    assert f"not selected: {len(trace.candidates) - 1}." in page
    assert f"wherefrom query unselected-edges {trace.session}" in page


def test_eval_scores_answers_and_sources(app, write):
    lines = [
        {"question": DINNER, "answers": ["30 Euros"], "sources": ["policy.md"]},
        {"question": DINNER, "answers": ["3"], "sources": ["policy.md", "fleet.txt"]},
    ]
    result = app.eval(write("gold.jsonl", "\n".join(map(json.dumps, lines))))
    assert result.measures == {
        **dict.fromkeys(("right", "precision", "found"), (0.5, 2)),
        "words": (len(result.questions[0].trace.answer.split()), 2),
        "recall_at_5": (0.75, 2),
        "contains_answer": (0.5, 2),
        "no_evidence": (0, 2),
        "failed": (0, 2),
    }
    assert [each.line.number for each in result.misses] == [2]


def test_forgetting_a_jsonl_file_takes_its_old_lines_and_those_that_moved_with_it(app, write):
    def lines(name, *records):
        return write(name, "\n".join(map(json.dumps, records)))

    moved = {"id": "urn:t:moved", "text": "Quorlish is a dye."}
    app.ingest(lines("first.jsonl", moved))
    app.ingest(lines("notes.jsonl", moved, {"text": "Zarnwick is a resin."}))
    notes = lines("notes.jsonl", moved, {"text": "Velmont is a wax."})
    assert app.ingest(notes).retired
    app.forget(notes)
    assert not [quad for quad in all_quads(app) if re.search("Quorlish|Zarnwick|Velmont", str(quad))]


def test_eval_refuses_a_file_that_has_nothing_to_score(app, write):
    app.ingest(write("a.txt", "The mill is red."))
    with pytest.raises(InputError, match='has "answers" or "sources"'):
        app.eval(write("gold.jsonl", '{"question": "What colour is the mill?", "gold": ["red"]}'))
