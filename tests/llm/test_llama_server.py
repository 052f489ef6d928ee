"""The protocol, against a real llama.cpp server. `.ci/llama.sh` installs it."""

import json
import os
import socket
import subprocess
import time
from contextlib import suppress

import pytest
import requests

from support import require
from wherefrom.ask import result_of
from wherefrom.inference.chat.errors import ContextError, ServerError
from wherefrom.inference.chat.model import Model
from wherefrom.settings import Settings

KEY = "llama-test-key"
PROMPTS = {
    "system": {"prompt": ""},
    "say": {"prompt": "{{ text }}"},
    "records": {"prompt": "{{ text }}", "response-type": "jsonl", "schema": {"required": ["n"]}},
}


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    program = require(os.environ.get("WHEREFROM_TEST_LLAMA_SERVER"), "llama.cpp")
    folder = tmp_path_factory.mktemp("llama")
    for name, definition in PROMPTS.items():
        (folder / f"{name}.json").write_text(json.dumps(definition))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = (
        f"--host 127.0.0.1 --port {port} --api-key {KEY} -a smol -c 512 -np 1 -t 1 --chat-template chatml"
    )
    command = [program, "-m", os.environ["WHEREFROM_TEST_LLAMA_MODEL"], "-dev", "none", *options.split()]
    with (folder / "log").open("w") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
        try:
            assert started(process, port), (folder / "log").read_text()
            base = {"llm_url": f"http://127.0.0.1:{port}/v1", "llm_key": KEY, "prompts": str(folder)}
            yield lambda **settings: Model(Settings(**base | settings))
        finally:
            process.kill()


def started(process, port):
    for _ in range(1200):
        with suppress(requests.ConnectionError):
            if requests.get(f"http://127.0.0.1:{port}/health", timeout=60).ok:
                return True
        if process.poll() is not None:
            break
        time.sleep(0.1)
    return False


def request(model, text, prompt="say"):
    return model.prompts.render(prompt, {"text": text})


def test_a_reply_that_is_not_ascii_streams_whole_with_its_model_and_usage(llama):
    model = llama(llm_max_tokens=60)
    asked = request(model, 'Repeat exactly: "café 東京"')
    stream = model.client.stream(asked)
    first, call = next(stream), result_of(stream)
    assert call.reply.startswith(first) and call.reply != first and "café 東京" in call.reply
    assert (call.model, call.finish_reason) == ("smol", "stop")
    assert 7 < call.in_token <= asked.tokens and 1 < call.out_token < 60


def test_a_real_cut_at_the_token_limit_keeps_the_complete_records(llama):
    model = llama(llm_max_tokens=40)
    lines = "\n".join(json.dumps({"n": n}) for n in range(12))
    result = model.run(request(model, f"Repeat these lines exactly:\n{lines}", "records"))
    assert (result.call.finish_reason, result.call.out_token) == ("length", 40)
    assert 0 < len(result.value) == result.call.reply.count("}")


def test_the_window_is_the_one_that_the_server_was_started_with(llama):
    window = llama(llm_model="any name").client.window
    assert (window.prompt, window.reply) == (256, 256)


def test_a_prompt_past_the_context_is_an_overflow(llama):
    with pytest.raises(ContextError, match="WHEREFROM_LLM_CONTEXT"):
        llama().prompt("say", {"text": "word " * 1000})


def test_a_wrong_key_stops_a_batch(llama):
    with pytest.raises(ServerError, match="WHEREFROM_LLM_KEY"):
        llama(llm_key="wrong-key").prompt("say", {"text": "Hello"})
