import json
import re

import pytest

from chat_server import Reply, jsonl
from support import run
from wherefrom.errors import WherefromError
from wherefrom.inference.chat.jsonl import RecordParser
from wherefrom.inference.chat.prompts import Prompts
from wherefrom.model.calls import ModelError

OAK = {"entity": "Oak", "definition": "A tree"}


@pytest.fixture
def folder(tmp_path):
    def write(**prompts):
        for name, definition in prompts.items():
            (tmp_path / f"{name}.json").write_text(json.dumps(definition), "utf-16")
        return str(tmp_path)

    return write


def test_variables_merge_as_global_then_prompt_then_call(model, server, folder):
    prompts = folder(
        system={"prompt": "Be {{ a }} {{ b }} {{ c }}", "terms": dict.fromkeys("abc", "global")},
        mine={"prompt": "{{ a }} {{ b }} {{ c }}", "terms": dict.fromkeys("bc", "own")},
    )
    assert model("<think>Hm.</think> Hi.", prompts=prompts).prompt("mine", {"c": "{{ a }} <&>"}) == "Hi."
    contents = [message["content"] for message in server.requests[0].body["messages"]]
    assert contents == ["Be global own {{ a }} <&>", "global own {{ a }} <&>"]


@pytest.mark.parametrize(
    "prompt_id", [name for name in Prompts().ids if name not in ("kg-synthesis", "kg-query-plan")]
)
def test_a_shipped_prompt_obeys_its_own_schema_and_needs_no_global_terms(prompt_id, folder):
    names = ("text", "query", "knowledge", "classes", "object_properties", "datatype_properties", "schema")
    request = Prompts(folder(system={"prompt": ""})).render(prompt_id, dict.fromkeys(names, "x"))
    parser = RecordParser(request.schema)
    parser.feed(re.split(r"Records:|Selected, .*:", request.text)[1].partition("Your task")[0])
    assert parser.records and not parser.dropped


def test_an_override_changes_the_hash_and_may_use_trustgraphs_names(model, folder):
    override = {"prompt": "{{text}}", "response-type": "jsonl", "object-schema": {"required": ["x"]}}
    llm = model(jsonl({"x": 1}, {"y": 2}), prompts=folder(**{"extract-with-ontologies": override}))
    assert llm.prompt("ontology-extract", {"text": "t"}) == [{"x": 1}]
    assert llm.prompts.get("ontology-extract").hash != Prompts().get("ontology-extract").hash


def test_a_oneof_fault_names_the_branch_that_was_meant(model):
    llm = model(jsonl({"type": "definition", **OAK}, {"type": "relationship", "subject": "A", "object": "B"}))
    (dropped,) = llm.run(llm.prompts.render("agent-kg-extract", {"text": "t"})).dropped
    assert dropped.cause == '"predicate" is a required property'


def test_a_json_prompt_gives_one_valid_value_or_raises(model, folder):
    prompts = folder(list={"prompt": "?", "response-type": "json", "schema": {"type": "array"}})
    for reply in ('["```"]', 'Here:\n```json\n["```"]\n```', '<think>[2]</think>["```"]'):
        assert model(reply, prompts=prompts).prompt("list", {}) == ["```"]
    for reply, cause in (("{}", "schema"), ("Sorry", "not JSON"), (Reply("[1,", "length"), "token limit")):
        with pytest.raises(ModelError, match=cause):
            model(reply, prompts=prompts).prompt("list", {})


@pytest.mark.parametrize("reply", ["", "[]", "```json\n[ ]\n```", "<think>Nothing here.</think>\n[]"])
def test_a_model_can_say_that_there_is_nothing(model, reply):
    assert model(reply).prompt("extract-definitions", {"text": "t"}) == []


@pytest.mark.parametrize(
    "reply", ["I cannot help.", "{}", "[[[", '{"entity": "O', "<think>So", Reply("[", "length")]
)
def test_noise_is_never_taken_for_nothing(model, reply):
    with pytest.raises(ModelError):
        model(reply).prompt("extract-definitions", {"text": "t"})


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ({"prompt": "{{ text"}, "mine.json: line 1"),
        ({"prompt": "{{ missing }}"}, "'missing' is undefined"),
        ({"prompt": "{{ missing | lines }}"}, "'missing' is undefined"),
        ({"prompt": "{{ ''.__class__.__mro__ }}"}, "unsafe"),
        ({"prompt": "x", "response-type": "xml"}, "response-type"),
        ({"prompt": "x", "response_type": "json"}, "response_type"),
        ({"prompt": "x", "schema": {"type": "thing"}}, "schema is not valid"),
        ([], "mine.json"),
    ],
)
def test_a_faulty_prompt_is_named(folder, definition, cause):
    with pytest.raises(WherefromError, match=cause):
        Prompts(folder(mine=definition)).render("mine", {})


def test_a_schema_cannot_refer_to_another_file(folder, tmp_path):
    prompts = folder(other={}, mine={"prompt": "x", "schema": {"$ref": (tmp_path / "other.json").as_uri()}})
    with pytest.raises(WherefromError, match="schema is not valid"):
        Prompts(prompts).get("mine")


def test_the_command_prints_records_and_reports_what_it_dropped(server, tmp_path):
    def prompt(*arguments):
        return run("prompt", "--llm-url", server.url, *arguments, cwd=tmp_path)

    server.script(Reply(jsonl(OAK) + '{"entity": "As', "length"))
    done = prompt("extract-definitions", "text=a=b")
    assert (done.returncode, json.loads(done.stdout)) == (0, [OAK])
    assert 'cut short: {"entity": "As' in done.stderr and "Text: a=b" in server.requests[0].prompt
    assert not list(tmp_path.iterdir())

    (tmp_path / "in.txt").write_text("café", "utf-16")
    assert json.loads(prompt("extract-definitions", "--file", "text=in.txt", "--stream").stdout) == OAK
    assert "Text: café" in server.requests[1].prompt
    wrong = prompt("no-such")
    assert wrong.returncode == 2 and "extract-topics" in wrong.stderr
