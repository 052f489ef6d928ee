"""What a model is shown, and when its answer is not confirmed."""

import pytest

from chat_server import jsonl, offered
from wherefrom import Wherefrom
from wherefrom.answer.entailment import FOLLOWS_FROM, chance_of
from wherefrom.inference.checker import Checker

RULES = """# Harbour rules

## Moorings

A mooring costs 1,200 euros a year. Orrin Yards maintains the moorings for Maro Holdings.

Visitors may not bring:

- dogs
- fireworks
"""
QUESTION = "What does a mooring cost?"


@pytest.fixture
def app(tmp_path, server, write):
    settings = {"embedder": "none", "ranker": "none", "extractor": "local", "llm_model": "any"}
    with Wherefrom(tmp_path / "store", llm_url=server.url, **settings) as opened:
        opened.ingest(write("rules.md", RULES))
        yield opened


def the_price(prompt):
    chosen = (each for each in offered(prompt) if "1,200" in str(each))
    return jsonl({"id": next(chosen)["id"], "reasoning": "Gives the price."})


def test_the_selector_sees_each_sentence_once_in_order_with_its_source_and_lead_in(app, server):
    server.script("[]")
    trace = app.ask("May visitors bring dogs to a mooring of Orrin Yards?")
    shown = offered(server.requests[0].prompt)
    said = [each.get("quotes", [each["o"]])[0] for each in shown]
    assert said == sorted(set(said), key=RULES.index) and len(said) >= 4
    assert all("Harbour rules" in each["source"] and "Moorings" in each["source"] for each in shown)
    assert "may not bring" in shown[said.index("dogs")]["before"]
    assert trace.status == "no-evidence" and "model" in trace.why


@pytest.mark.parametrize("streaming", [False, True])
def test_a_model_that_says_the_evidence_does_not_tell_makes_the_answer_uncertain(app, server, streaming):
    server.script(the_price, "The evidence does not tell.")
    messages = list(app.events(QUESTION, streaming=streaming))
    trace = app.explain(messages[0].explain_id)
    assert (trace.status, messages[-1].status, trace.confidence) == ("uncertain", "uncertain", None)
    assert "".join(each.response for each in messages) == trace.answer
    assert trace.answer.startswith("Not confirmed") and "1,200 euros a year. [1]" in trace.answer


def test_a_sentence_that_does_not_follow_from_its_quote_is_marked(app, server):
    server.script(the_price, "A mooring costs 1200 euros a year [1]. Moorings are free of charge [1].")
    trace = app.ask(QUESTION)
    assert trace.answer.endswith("a year [1]. Moorings are free of charge [1]. [unverified]")
    assert (trace.status, trace.to_json()["unsupported"]) == (
        "answered",
        ["Moorings are free of charge [1]."],
    )
    assert "checker" in [each["kind"] for each in trace.to_json()["methods"]]


def test_an_answer_with_no_sentence_that_follows_is_not_confirmed(app, server):
    server.script(the_price, "A mooring costs 1,300 euros a year [1].")
    trace = app.ask(QUESTION)
    assert trace.status == "uncertain" and trace.answer.startswith("Not confirmed")


@pytest.mark.parametrize(
    ("claim", "follows"),
    [
        ("The office opens at 9:30 on 3 days a week.", True),
        ("1. The office opens at 09:30.", True),
        ("The office opens at 9:45.", False),
        ("La oficina abre a las 10:30 tres días por semana.", False),
    ],
)
def test_a_number_follows_only_from_the_same_number(claim, follows):
    chance = chance_of(Checker.load(), "The office opens at 09:30, three days a week.", claim)
    assert (chance >= FOLLOWS_FROM) is follows


def test_a_number_is_not_found_inside_another_word():
    assert chance_of(Checker.load(), "Send a written notice by phone.", "Envíe el aviso en 10 días.") == 0
