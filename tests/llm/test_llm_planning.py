"""A model fills in a graph's plan, which is checked, and which the store computes."""

import json

import pytest

from chat_server import jsonl, offered
from wherefrom import Wherefrom, resources

QUESTION = "Which of the Lowlands Team's works has been running longest?"
PLAN = {
    "things": [
        {"id": "site", "class": "Site"},
        {"id": "team", "from": "site", "property": "operated_by"},
        {"id": "year", "from": "site", "property": "year_opened"},
    ],
    "conditions": [{"thing": "team", "operator": "is", "values": ["Lowlands Team"]}],
    "columns": [{"thing": "site"}],
    "order": {"thing": "year"},
    "top": 1,
}


def selects_the_query(prompt):
    return jsonl(
        *({"id": each["id"], "reasoning": "It fits."} for each in offered(prompt) if each["p"] == "gives")
    )


def changed(**parts):
    return json.dumps(PLAN | parts)


@pytest.fixture
def app(tmp_path, server):
    with Wherefrom(tmp_path / "store", embedder="none", llm_url=server.url, llm_model="any") as opened:
        opened.load(resources.EXAMPLES / "graph.ttl")
        yield opened


def test_the_model_sees_the_schema_and_the_names_and_the_store_computes_its_plan(app, server):
    server.script(changed(), selects_the_query)
    trace = app.ask(QUESTION)
    assert (trace.status, trace.values, trace.confidence) == ("answered", ("Kestrel Hill Station",), None)
    assert (
        '"year_opened"' in server.requests[0].prompt
        and '"name": "Lowlands Team"' in server.requests[0].prompt
    )
    assert [call.prompt_id for call in trace.calls] == ["kg-query-plan", "kg-edge-selection"]
    assert not app.verify().problems


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (changed(things=[{"id": "site", "class": "Factory"}]), "there is no class 'Factory'"),
        (changed(order={"thing": "team"}), "only numbers and ISO dates"),
        (changed(having="x"), "'having' is not one of"),
        (
            changed(conditions=[{"thing": "team", "operator": "is", "values": ["> } DROP ALL"]}]),
            "nothing called",
        ),
        (changed(conditions=[{"thing": "year", "operator": "<", "values": ["1) || (1"]}]), "is not a number"),
        ("SELECT * WHERE { ?s ?p ?o }", "cannot be used"),
    ],
)
def test_a_wrong_plan_is_sent_back_with_its_error(app, server, reply, error):
    server.script(reply, changed(), selects_the_query)
    assert app.ask(QUESTION).values == ("Kestrel Hill Station",)
    assert error in server.requests[1].prompt


def test_after_two_wrong_plans_the_local_planner_is_used_and_the_trace_says_so(app, server):
    server.script("{}", "{}", selects_the_query)
    trace = app.ask("How many sites are there?")
    assert trace.values == ("3",) and "the local planner was used" in trace.selection.work.dropped


def test_a_question_that_the_model_finds_unanswerable_gets_no_value(app, server):
    server.script('{"unanswerable": "no costs are stated"}', "")
    trace = app.ask("What did the Lowlands Team cost?")
    assert trace.status != "answered" and not trace.values and trace.calls[0].prompt_id == "kg-query-plan"
