"""A scripted OpenAI-compatible chat server on loopback.

with ChatServer("first reply", Reply("cut", finish="length"), Failure(429)) as server:
    Settings(llm_url=server.url)

A step may also be a function from the user's prompt to a step. The last step repeats.
"""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MODEL = "scripted-1"


def jsonl(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def offered(prompt):
    """The edges in a selection or synthesis prompt, without the worked example's."""
    lines = prompt.rpartition("Edges:\n")[2].split("\n")
    sentences = filter(None, (re.fullmatch(r"(.*) \[(\d+)\]", line) for line in lines))
    records = [json.loads(line) for line in lines if line.startswith("{")]
    return records or [{"id": int(found[2]), "text": found[1]} for found in sentences]


def passage(prompt):
    """The text in an extraction prompt."""
    return prompt.rpartition("\nText: ")[2].partition("\nWritten already")[0].removesuffix("\nRecords:")


def frame(delta=None, finish=None, **fields):
    choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": finish}]
    return f"data: {json.dumps({'choices': choices, **fields}, ensure_ascii=False)}\n\n".encode()


@dataclass
class Reply:
    text: str
    finish: str | None = "stop"
    piece: int = 7  # characters in a frame
    prompt_tokens: int | None = None  # by default, a quarter of the prompt's characters

    def raw(self, body):
        sent = sum(len(message["content"]) for message in body["messages"])
        usage = {"prompt_tokens": self.prompt_tokens or sent // 4, "completion_tokens": len(self.text) // 4}
        if not body.get("stream"):
            choice = {"message": {"role": "assistant", "content": self.text}, "finish_reason": self.finish}
            whole = {"model": MODEL, "choices": [choice], "usage": usage}
            return Raw([json.dumps(whole).encode()], headers={"Content-Type": "application/json"})
        pieces = [self.text[at : at + self.piece] for at in range(0, len(self.text), self.piece)]
        frames = [frame({"content": piece}, model=MODEL) for piece in [None, *pieces]]
        ending = [frame({}, self.finish), frame(usage=usage), b"data: [DONE]\n\n"] if self.finish else []
        return Raw(frames + ending)


@dataclass
class Failure:
    status: int
    message: str = "it went wrong"
    code: str | None = None
    headers: dict = field(default_factory=dict)

    def raw(self, body):
        error = json.dumps({"error": {"message": self.message, "code": self.code}}).encode()
        return Raw([error], self.status, {"Content-Type": "application/json", **self.headers})


@dataclass
class Raw:
    """Bytes, sent block by block as `blocks` gives them."""

    blocks: object
    status: int = 200
    headers: dict = field(default_factory=lambda: {"Content-Type": "text/event-stream"})

    def raw(self, body):
        return self


@dataclass
class Received:
    path: str
    headers: object
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


class ChatServer:
    def __init__(self, *steps):
        self.requests = []
        self.pages = {}  # the JSON that a GET gives, by path
        self.closing = threading.Event()  # a step that hangs waits for this
        self._lock = threading.Lock()
        self.script(*steps)
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.chat = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def script(self, *steps):
        self._steps = list(steps)

    def respond(self, received):
        with self._lock:
            self.requests.append(received)
            step = self._steps.pop(0) if len(self._steps) > 1 else self._steps[0]
        step = step(received.prompt) if callable(step) else step
        return (Reply(step) if isinstance(step, str) else step).raw(received.body)

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        page = self.server.chat.pages.get(self.path)
        self._send(Failure(404).raw(None) if page is None else Raw([json.dumps(page).encode()]))

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self._send(self.server.chat.respond(Received(self.path, self.headers, body)))

    def _send(self, raw):
        with suppress(ConnectionError):
            self.send_response(raw.status)
            for name, value in raw.headers.items():
                self.send_header(name, value)
            self.end_headers()
            for block in raw.blocks:
                self.wfile.write(block)

    def log_message(self, *_):
        pass
