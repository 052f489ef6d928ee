"""What hosted and local servers do their own way. The bodies follow manuals and users' reports."""

import json

import pytest
from test_chat_client import JSON, KEY, failure, say

from chat_server import Failure, Raw, Reply, frame, jsonl
from wherefrom import Wherefrom
from wherefrom.errors import UsageError
from wherefrom.inference.chat.errors import ReplyError, ServerError

OAK = jsonl({"type": "definition", "entity": "Oak", "definition": "a tree"})
RETRY_INFO = {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"}


def refusal(status, body):
    return Raw([json.dumps(body).encode()], status, JSON)


def google(status, message, *details):
    return refusal(status, [{"error": {"code": status, "message": message, "details": details}}])


@pytest.mark.parametrize(
    "reason", ["SAFETY", "RECITATION", "content_filter: PROHIBITED_CONTENT", "insufficient_system_resource"]
)
def test_an_ending_that_is_not_known_to_be_good_is_a_failure(model, reason):
    ended = Raw([frame({"content": "Half a"}, reason), frame({}, "stop")])
    for step in (Reply("", finish=reason), ended):
        error = failure(model(step))
        assert isinstance(error, ReplyError) and reason in str(error)


@pytest.mark.parametrize(
    ("reason", "means"),
    [
        ("eos", "stop"),
        ("STOP", "stop"),
        ("end_turn", "stop"),
        ("MAX_TOKENS", "length"),
        ("model_length", "length"),
    ],
)
def test_other_words_for_a_good_ending_are_understood(model, reason, means):
    assert say(model(Reply("Yes.", finish=reason))).call.finish_reason == means


def test_a_filtered_chunk_is_a_failure_and_is_read_again(server, tmp_path, write):
    file = write("oak.txt", "Oak is a tree.")
    with Wherefrom(tmp_path / "store", embedder="none", llm_url=server.url) as app:
        server.script(Reply("", finish="SAFETY"), OAK)
        assert "SAFETY" in str(app.ingest(file).failures[0])
        again = app.ingest(file)
    assert (again.calls, again.failures) == (1, [])


@pytest.mark.parametrize(
    "step",
    [
        google(400, "API key not valid. Please pass a valid API key.", {"reason": "API_KEY_INVALID"}),
        google(400, "API key expired. Please renew the API key."),
        refusal(400, {"code": "Invalid argument", "error": "Incorrect API key provided: sk***1e."}),
    ],
)
def test_a_bad_key_sent_as_a_400_stops_the_batch(server, tmp_path, write, step):
    files = [write(f"{number}.txt", f"Tree {number} is an oak.") for number in range(4)]
    server.script(step)
    with Wherefrom(tmp_path / "store", embedder="none", llm_url=server.url, llm_key=KEY) as app:
        causes = str(app.ingest(files).failures)
    assert len(server.requests) == 1 and "WHEREFROM_LLM_KEY" in causes and "1e." not in causes


@pytest.mark.parametrize(
    ("step", "seconds"),
    [
        (google(429, "You exceeded your current quota.", RETRY_INFO), 37),
        (google(429, "Please retry in 37.5s.", RETRY_INFO), 37.5),
        (Failure(429, "Rate limit reached. Please try again in 1m7.5s."), 67.5),
        (Failure(429, "Please try again in 250ms."), 0.25),
        (Failure(429, "Please retry after 20 seconds.", headers={"Retry-After": "3"}), 20),
    ],
)
def test_a_delay_in_the_body_is_obeyed(model, pauses, step, seconds):
    assert say(model(step, "Yes.")).value == "Yes." and pauses == [seconds]


def test_a_delay_of_hours_stops_the_batch(model, pauses):
    assert isinstance(failure(model(Failure(429, "Please try again in 2h3m."))), ServerError) and not pauses


def test_a_long_reply_is_asked_for_when_nothing_is_known_to_forbid_it(model, server):
    llm = model(Reply("", finish="length"), llm_max_tokens=16000)
    assert "WHEREFROM_LLM_MAX_TOKENS from 16,000" in str(failure(llm))
    assert server.requests[0].body["max_tokens"] == 16000 and llm.budget == 3072


@pytest.mark.parametrize(
    "pages",
    [
        {
            "/v1/models": {
                "data": [{"id": "other", "max_model_len": 99}, {"id": "asked-for", "max_model_len": 8192}]
            }
        },
        {"/v1/models": [{"id": "asked-for", "context_length": 8192}]},
        {
            "/v1/models": {
                "data": [{"id": "m.gguf", "owned_by": "llamacpp", "meta": {"n_ctx_train": 131072}}]
            },
            "/props": {"default_generation_settings": {"n_ctx": 8192}},
        },
        {
            "/v1/models": {"data": [{"id": "asked-for:latest", "owned_by": "library"}]},
            "/api/ps": {"models": [{"name": "asked-for:latest", "context_length": 8192}]},
        },
    ],
    ids=["vLLM", "Together", "llama.cpp", "Ollama"],
)
def test_the_server_is_asked_for_its_window_and_named_when_that_binds(model, server, caplog, pages):
    server.pages = pages
    assert model("").budget == 8192 - 1024 and model("", llm_context=5000).budget == 5000 - 1024
    error = str(failure(model(Reply("", finish="length"), llm_max_tokens=16000, llm_context=64000)))
    assert server.requests[0].body["max_tokens"] == 4096 and "4,096 tokens, not 16,000" in caplog.text
    assert "its 8,192 tokens" in error and "WHEREFROM_LLM_" not in error


@pytest.mark.parametrize("page", [7, [7], {"data": 7}, {"data": [{"id": "asked-for", "max_model_len": "x"}]}])
def test_a_list_of_models_that_makes_no_sense_is_passed_over(model, server, page):
    server.pages = {"/v1/models": page}
    assert model("").budget == 4096 - 1024


def test_a_window_that_the_user_set_is_named_when_it_binds(model):
    error = str(failure(model(Reply("", finish="length"), llm_max_tokens=16000, llm_context=4096)))
    assert "WHEREFROM_LLM_CONTEXT from 4,096" in error and "MAX_TOKENS" not in error


@pytest.mark.parametrize(
    "message",
    [
        "max_tokens is too large: 16000. This model supports at most 4096 completion tokens.",
        "max_tokens: 16000 > 4096, which is the maximum allowed number of output tokens for m-5-20240620",
        "`max_tokens` must be less than or equal to `4096`, which is less than the `context_window`",
    ],
)
def test_a_models_own_limit_on_a_reply_is_taken_and_named(model, server, message):
    error = str(failure(model(Failure(400, message), Reply("", finish="length"), llm_max_tokens=16000)))
    assert [request.body["max_tokens"] for request in server.requests] == [16000, 4096]
    assert "at most 4,096" in error and "MAX_TOKENS" not in error


def test_further_fields_and_headers_are_sent_and_a_secret_one_is_hidden(model, server):
    fields = json.dumps({"reasoning_effort": "low", "temperature": None, "stream": False})
    headers = json.dumps({"X-Title": "Minutes", "Helicone-Auth": f"Bearer {KEY}"})
    result = say(model(f"Minutes {KEY}", llm_fields=fields, llm_headers=headers))
    (request,) = server.requests
    assert request.body.keys() == {"model", "messages", "max_tokens", "stream", "reasoning_effort"}
    assert (request.headers["X-Title"], result.value) == ("Minutes", "Minutes [key]")


@pytest.mark.parametrize(
    "settings",
    [
        {"llm_fields": "top_p=1"},
        {"llm_fields": '{"messages": []}'},
        {"llm_headers": f"Authorization: {KEY}"},
        {"llm_headers": json.dumps({"A": f"{KEY}\r\nB: c"})},
    ],
)
def test_bad_fields_and_headers_are_named_and_not_repeated(model, settings):
    with pytest.raises(UsageError, match="WHEREFROM_LLM_") as caught:
        model("", **settings)
    assert KEY not in str(caught.value)
