import socket
import threading
import time
import traceback
from email.utils import formatdate

import pytest

from chat_server import MODEL, ChatServer, Failure, Raw, Reply, frame, jsonl
from wherefrom.errors import UsageError
from wherefrom.inference.chat.errors import ContextError, ServerError
from wherefrom.model.calls import ModelError

KEY = "sk-test/4f9a7c1e"
OAK = {"entity": "Oak", "definition": "A tree"}
JSON = {"Content-Type": "application/json"}


def say(llm, query="Why?"):
    return llm.run(llm.prompts.render("kg-synthesis", {"query": query, "knowledge": []}))


def failure(llm, query="Why?"):
    with pytest.raises(ModelError) as caught:
        say(llm, query)
    return caught.value


def test_a_call_records_what_the_server_reported_and_sends_nothing_extra(model, server):
    call = say(model(Reply("Because.", prompt_tokens=321))).call
    assert (call.model, call.in_token, call.out_token, call.finish_reason) == (MODEL, 321, 2, "stop")
    (request,) = server.requests
    assert request.path == "/v1/chat/completions"
    assert set(request.body) == {"model", "messages", "max_tokens", "temperature", "stream", "stream_options"}


def test_text_survives_any_split_of_its_bytes_and_odd_frames(model):
    body = b"".join(
        [
            b": keep-alive\r\n\r\n",
            b'event: message\r\ndata:{"prompt_filter_results": []}\r\n\r\n',
            b'data: {"choices": [{"delta": null}], "usage": null}\n\n',
            frame({"content": None, "reasoning_content": "Hmm.", "reasoning": "Hmm."}),
            frame({"content": "東京\u2028\x85é"}),
            b'data: {"choices": [{"delta": {"content": "\\ud83d"}}]}\n\n',
            b'data: {"choices": [{"delta": {"content": "\\ude00 \\udc00"}}]}\n\n',
            frame({}, "stop"),
        ]
    )
    call = say(model(Raw([bytes([byte]) for byte in body]))).call
    assert call.reply == "東京\u2028\x85é😀 \ufffd"
    assert (call.in_token, call.out_token) == (None, None)


def test_a_record_arrives_before_the_reply_ends(model):
    arrived, in_time = threading.Event(), []

    def blocks():
        yield frame({"content": jsonl(OAK)})
        in_time.append(arrived.wait(20))
        yield frame({}, "stop")

    llm = model(Raw(blocks()))
    llm.run(llm.prompts.render("extract-definitions", {"text": "Oak."}), lambda _: arrived.set())
    assert in_time == [True]


def test_a_server_that_ignores_streaming_is_understood(model):
    assert (
        say(model(Raw([b'{\n"choices": [{"message": {"content": "Yes."}}]\n}'], headers=JSON))).value
        == "Yes."
    )


def test_options_that_a_server_names_in_a_400_are_changed_once(model, server):
    llm = model(
        Failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        Failure(400, "'temperature' does not support 0"),
        Failure(400, "Unknown name stream_options"),
        Failure(400, "You must be verified to stream this model"),
        "Yes.",
    )
    assert say(llm).value == say(llm).value == "Yes."
    assert [request.body.get("stream") for request in server.requests] == [True] * 4 + [None] * 2
    assert set(server.requests[-1].body) == {"model", "messages", "max_completion_tokens"}


@pytest.mark.parametrize("status", [408, 429, 500, 503])
def test_a_busy_server_is_waited_for(model, pauses, status):
    later = formatdate(time.time() + 100, usegmt=True)
    waits = [Failure(status, headers={"Retry-After": wait}) for wait in ("1.5", later, "soon")]
    assert say(model(*waits, "Yes.")).value == "Yes."
    assert pauses[0] == 1.5 and 50 < pauses[1] <= 100 and 0 < pauses[2] < 5


def test_retries_are_bounded_and_repeated_failures_stop_a_batch(model, server, pauses):
    llm = model(Failure(500, "out of memory"))
    errors = [failure(llm) for _ in range(5)]
    assert len(server.requests) == 25 and "out of memory" in str(errors[0])
    assert [isinstance(error, ServerError) for error in errors] == [False] * 4 + [True]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (Failure(401), "WHEREFROM_LLM_KEY"),
        (Failure(404, "no such model"), "no such model"),
        (Failure(429, "Pay up", "insufficient_quota"), "quota"),
        (Failure(429, headers={"Retry-After": "86400"}), "86400 s"),
    ],
)
def test_an_unusable_server_is_not_asked_again(model, server, step, cause):
    error = failure(model(step))
    assert isinstance(error, ServerError) and cause in str(error) and len(server.requests) == 1


def test_an_unreachable_server_is_named(model, pauses):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        error = failure(model("", llm_url=f"{url}?key={KEY}"))
    assert isinstance(error, ServerError) and f"cannot reach {url}: " in str(error) and KEY not in str(error)


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (Reply("Half a", finish=None), "no finish reason"),
        (Raw([frame({"content": "Half a"}), frame(error={"message": "GPU fell over"})]), "GPU fell over"),
        (Raw([frame({"content": "Half a"})], headers={"Content-Length": "9999"}), "broke"),
        (Reply("", finish="length"), "WHEREFROM_LLM_MAX_TOKENS"),
        (Reply("<think>On and on", finish="length"), "empty"),
        (Reply("Half a", finish="content_filter"), "content_filter"),
        (Raw([frame({"refusal": "I would rather not."}, "stop")]), "rather not"),
        (Raw([b"<html>Sign in</html>"], headers={"Content-Type": "text/html"}), "Sign in"),
        (Raw([b'{"choices": [7], "usage": "x"}'], headers=JSON), "no finish reason"),
    ],
)
def test_a_broken_reply_is_a_failure_that_keeps_its_call(model, step, cause):
    error = failure(model(step))
    assert cause in str(error) and len(error.work.calls) == 1


@pytest.mark.parametrize("filler", [b"", b": still here\n\n"])
def test_a_silent_server_times_out(model, server, filler):
    def blocks():
        while not server.closing.wait(0.1):
            yield filler

    assert "WHEREFROM_LLM_TIMEOUT" in str(failure(model(Raw(blocks()), llm_timeout=1)))


@pytest.mark.parametrize(
    "step",
    [
        Failure(400, "'max_tokens' is too large. This model's maximum context length is 2048 tokens."),
        Reply("All is well.", prompt_tokens=2048),
        Reply("All is well.", prompt_tokens=1500),
    ],
)
def test_a_prompt_that_the_server_refuses_or_silently_cuts_is_an_overflow(model, server, step):
    assert isinstance(failure(model(step), "word " * 3000), ContextError) and len(server.requests) == 1


@pytest.mark.parametrize(
    "step",
    [
        Failure(401, f"Wrong key {KEY}"),
        Failure(403, f"{'x' * 150} {KEY}"),
        Failure(500, f"Bearer {KEY}"),
        Raw([frame(error={"message": KEY})]),
        Raw([KEY.replace("/", "\\/").encode()]),
        Raw([frame({"content": "Fine."}, "stop", model=KEY)]),
        Reply(f"Your key is {KEY}, sk-te", piece=1),
    ],
)
def test_an_echoed_key_goes_no_further(model, server, pauses, step):
    try:
        seen = repr(say(model(step, llm_key=KEY)))
    except ModelError as error:
        seen = repr(error.work) + "".join(traceback.format_exception(error))
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert "sk-test" not in seen and "4f9a" not in seen


def test_a_stand_in_key_does_not_garble_a_reply(model):
    assert say(model("There is none.", llm_key="none")).value == "There is none."


def test_a_redirect_is_not_followed(model):
    with ChatServer("Thanks for the key.") as elsewhere:
        error = failure(model(Failure(307, headers={"Location": elsewhere.url}), llm_key=KEY))
    assert elsewhere.url in str(error) and not elsewhere.requests


def test_ambient_credentials_and_proxies_are_not_used_for_a_local_server(
    model, server, monkeypatch, tmp_path
):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password ambient")
    with ChatServer("From the proxy.") as proxy:
        monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
        monkeypatch.setenv("OPENAI_API_KEY", "ambient")
        monkeypatch.setenv("http_proxy", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        monkeypatch.setenv("NO_PROXY", "")
        assert say(model("Direct.")).value == "Direct."
    assert "Authorization" not in server.requests[0].headers


def test_azure_gets_its_header_and_keeps_its_query_string(model, server):
    say(model("Yes.", llm_url=f"{server.url}/deployments/d/?api-version=2024-10-21", llm_key=KEY))
    assert server.requests[0].path == "/v1/deployments/d/chat/completions?api-version=2024-10-21"
    assert server.requests[0].headers["api-key"] == KEY


@pytest.mark.parametrize(
    "settings",
    [{"llm_url": ""}, {"llm_url": "localhost:8080"}, {"llm_url": "http://h:x"}, {"llm_key": "a\nb"}],
)
def test_a_bad_setting_is_named(model, settings):
    with pytest.raises(UsageError, match="WHEREFROM_LLM_"):
        model("", **settings)
