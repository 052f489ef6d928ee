"""An HTTP proxy on loopback in front of a real server, to bring about bad conditions."""

import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlencode

import requests


@dataclass
class Response:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    server: object
    form: dict
    headers: object

    @property
    def is_update(self):
        return "update" in self.form

    @property
    def text(self):
        return self.form["update" if self.is_update else "query"][0]

    def forward(self, text=None):
        """What the real server answers to this request, or to `text` in its place."""
        form = self.form | {"update" if self.is_update else "query": [text or self.text]}
        headers = {name: self.headers[name] for name in ("Accept", "Content-Type")}
        url = self.server.update_url if self.is_update else self.server.url
        reply = requests.post(url, urlencode(form, doseq=True), headers=headers, timeout=120)
        return Response(
            reply.content, reply.status_code, {"Content-Type": reply.headers.get("Content-Type", "")}
        )


@dataclass
class Proxy:
    rule: object  # from a Request to a Response, or to None for a dropped connection
    url: str = ""
    seen: list = field(default_factory=list)


@contextmanager
def proxy(server, rule=Request.forward):
    state = Proxy(rule)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            form = parse_qs(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode())
            state.seen.append(request := Request(server, form, self.headers))
            if response := state.rule(request):
                with suppress(ConnectionError):
                    self.send_response(response.status)
                    for name, value in ({"Content-Length": len(response.body)} | response.headers).items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    self.wfile.write(response.body)

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        state.url = f"http://127.0.0.1:{listener.server_port}/sparql"
        threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield state
        finally:
            listener.shutdown()
