"""Answered, uncertain and no-evidence, and how questions are typed."""

import json
import re
from pathlib import Path

import pytest
from passages import answer

from support import run

CASES = Path(__file__).parent.parent / "cases"
FITTED_ON = Path(__file__).parents[2] / "benchmarks/text/campus"
TEXT_CASES = [
    case
    for case in map(json.loads, (CASES / "cases.jsonl").read_text("utf-8").splitlines())
    if not case["file"].endswith(".ttl")
]


def test_an_answer_gives_its_value_its_confidence_and_its_models(handbook):
    found = handbook.ask("How often are laptops replaced?").to_json()
    assert found["answer"] == "every four years [1]\nEquipment: Laptops are replaced every four years. [1]"
    assert (found["values"], found["why"], found["complete"]) == (["every four years"], None, True)
    assert found["confidence"] > 0.8
    kinds = [
        each["kind"] for each in found["methods"] if each["kind"] != "checker"
    ]  # which a clear case spares
    assert kinds == ["embedder", "judge", "ranker", "reader", "scorer"]
    assert "to “every four years” as the answer" in found["edges"][0]["reasoning"]


def test_what_is_close_but_does_not_answer_is_shown_as_not_confirmed(handbook):
    trace = handbook.ask("What brand of laptops do employees get?")
    assert (trace.status, trace.values) == ("uncertain", ()) and "“brand”" in trace.why
    assert trace.answer.startswith("Not confirmed: ") and "[1]" in trace.answer
    assert len(trace.answer.split()) <= 150
    assert handbook.explain(trace.session).to_json() == trace.to_json()
    assert not handbook.verify().problems
    assert list(handbook.events(trace.question.text))[-1].to_json()["status"] == "uncertain"


def test_the_terminal_says_that_it_is_uncertain_and_exits_0(handbook):
    done = run("ask", "What brand of laptops do employees get?", store=handbook.store.folder)
    assert done.returncode == 0 and done.stdout.startswith("Not confirmed") and "uncertain" in done.stderr


@pytest.mark.parametrize(
    "question", ["What is the capital of Peru?", "how do volcanoes form", "who won the cup"]
)
def test_what_the_store_is_not_about_has_no_evidence_and_a_cause(handbook, question):
    trace = handbook.ask(question)
    assert (trace.status, trace.edges) == ("no-evidence", ()) and trace.why


def test_a_question_for_yes_or_no_gets_the_rule_and_no_guess(handbook):
    trace = handbook.ask("Must flights be booked in economy class?")
    assert (trace.status, trace.values) == ("answered", ()) and "economy class" in trace.answer


def test_a_slip_is_mended_and_shown(handbook):
    said = answer(handbook, "Hello there! How much are hotel stays reimbrused? Thanks, Ann")
    assert "140 euros" in said and said.endswith("(Read “reimbrused” as “reimbursed”.)")


def test_a_real_word_or_another_name_is_not_taken_for_a_slip(app, write):
    app.ingest(
        write("a.txt", "The press code is 4471. The office in Austria opened in 1990. Maria chairs it.")
    )
    for question in (
        "What is the dress code?",
        "When did the office in Australia open?",
        "What does Marta chair?",
    ):
        trace = app.ask(question)
        assert trace.status != "answered" and "(Read" not in trace.answer, question


def test_a_company_is_known_in_a_filing_that_says_we(app, write):
    filler = "\n\n".join(f"## Note {n}\n\nOur lease number {n} runs for {n + 2} years." for n in range(8))
    text = f"# Annual report\n\nThis is the report of Velden Marine Holdings.\n\n{filler}"
    text += "\n\n## People\n\nWe employ 412 people."
    app.ingest(write("report.md", text))
    assert "412" in answer(app, "How many people does Velden Marine Holdings employ?")
    assert app.ask("How many people does Orrin Shipping employ?").status != "answered"


@pytest.mark.parametrize(
    ("file", "question"),
    [
        ("parts.csv", "What is the torque for part 48299?"),
        ("washer.md", "What does error E4111 mean?"),
        ("guild-charter.md", "What does section 2.5 of the charter say?"),
        ("camp-rules.md", "What does rule 14 say?"),
    ],
)
def test_a_number_that_no_document_has_is_not_answered_with_its_neighbour(app, file, question):
    app.ingest(CASES / file)
    trace = app.ask(question)
    assert trace.status != "answered" and re.search(r"[\d.]{2,}", question)[0] in trace.why


@pytest.mark.parametrize("case", TEXT_CASES, ids=lambda case: case["kind"])
def test_each_reported_case_gets_its_answer(app, case):
    assert not app.ingest(CASES / case["file"]).failures
    trace = app.ask(case["question"])
    if case["kind"] == "unknown-number":
        assert trace.status != "answered"
    else:
        assert all(text in trace.answer for text in case["must_contain"]), trace.answer
        assert not any(text in trace.answer for text in case["must_not_contain"]), trace.answer


def test_quality_stays_above_its_floor(app, tmp_path):
    """The weights were fitted on these among others, so this finds regressions and measures nothing."""
    lines = (FITTED_ON / "questions.jsonl").read_text("utf-8").splitlines()[::4]
    (tmp_path / "questions.jsonl").write_text("\n".join(lines), "utf-8")
    app.ingest(FITTED_ON / "documents")
    result = app.eval(tmp_path / "questions.jsonl")
    found = {name: mean for name, (mean, _) in result.measures.items()}
    floor = {"right": 0.5, "precision": 0.8, "found": 0.78, "declined": 0.7}
    assert all(found[name] >= least for name, least in floor.items()) and found["words"] <= 50, found
    assert set(result.by_kind["unanswerable"].measures) & set(floor) <= {"declined", "precision"}
    assert result.to_json()["kinds"]["lookup"]["right"]["questions"] > 3


def test_a_rare_word_is_no_slip_and_a_name_with_an_ending_is_known(app, write):
    app.ingest(write("a.txt", "The leaders meet on Fridays. Staff in Leeds get a travel allowance of £40."))
    assert "(Read" not in app.ask("When do the lenders meet?").answer
    assert "£40" in answer(app, "What travel allowance do Leeds-based staff get?")
