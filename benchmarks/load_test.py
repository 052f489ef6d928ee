"""Many clients ask and query one `wherefrom serve` at once. Counts errors, then checks every trace.

python benchmarks/load_test.py examples/documents examples/questions.jsonl
"""

import argparse
import json
import re
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import requests

from wherefrom import Wherefrom


class Clients:
    def __init__(self, url: str, questions: list[str], seconds: int) -> None:
        self.url, self.questions, self.end = url, questions, time.monotonic() + seconds
        self.times: dict[str, list[float]] = defaultdict(list)
        self.answers: dict[str, str] = {}
        self.errors: list[str] = []

    def run(self, first: int) -> None:
        with requests.Session() as http:
            for turn in count(first):
                if time.monotonic() > self.end:
                    return
                try:
                    self.look_up(http, self.ask(http, self.questions[turn % len(self.questions)]))
                except (requests.RequestException, ValueError) as error:
                    self.errors.append(repr(error))

    def ask(self, http: requests.Session, question: str) -> str:
        lines = self.post(http, "/api/ask", json={"query": question}).splitlines()
        first, *_, last = map(json.loads, lines)
        if last["error"] or not last["end_of_session"]:
            raise ValueError(last)
        self.answers[first["explain_id"]] = last["response"]
        return first["explain_id"]

    def look_up(self, http: requests.Session, session: str) -> None:
        """The query must see the trace that was just written."""
        reply = self.post(http, "/sparql", data={"query": f"DESCRIBE <{session}>"})
        if "endedAtTime" not in reply:
            raise ValueError(f"a query did not see the end of {session}")

    def post(self, http: requests.Session, path: str, **body: object) -> str:
        start = time.monotonic()
        reply = http.post(self.url + path, timeout=120, **body)
        if not reply.ok:
            raise ValueError(f"{reply.status_code} {reply.text}")
        self.times[path].append(time.monotonic() - start)
        return reply.text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("questions", type=Path, help="JSON lines with a `question` key")
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--seconds", type=int, default=60)
    given = parser.parse_args()
    lines = given.questions.read_text("utf-8-sig").splitlines()
    questions = [json.loads(line)["question"] for line in lines if line.strip()]

    with TemporaryDirectory() as folder, Wherefrom(folder) as app:
        app.ingest(given.documents)
        command = [sys.executable, "-m", "wherefrom", "serve", "--store", folder, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = re.findall(r"http://[^/]+", server.stdout.readline())[0]
                clients = Clients(url, questions, given.seconds)
                with ThreadPoolExecutor(given.clients) as pool:
                    list(pool.map(clients.run, range(given.clients)))
            finally:
                server.terminate()
        stored = {found.session: app.explain(found.session).answer for found in app.sessions()}
        broken = {session for session, _ in stored.items() ^ clients.answers.items()}
        verified = app.verify().ok

    for path, times in clients.times.items():
        print(f"{path}: {len(times)} requests, median {median(times):.2f} s, slowest {max(times):.2f} s")
    print(f"errors: {len(clients.errors)}", *clients.errors[:5], sep="\n  ")
    print(f"traces: {len(stored)}, broken: {len(broken)}, verify: {'passes' if verified else 'FAILS'}")
    return int(bool(clients.errors or broken or not verified))


if __name__ == "__main__":
    sys.exit(main())
