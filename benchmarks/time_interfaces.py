"""Times the commands, the Python API, HTTP, MCP and the page's lists, in a folder and on `oxigraph serve`."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from unittest.mock import patch

import requests

from text_sets import HERE, records
from time_upkeep import SMALL, SMALL_QUESTION, revised, small_files
from timing import WHEREFROM, Bench, Row, command, shown, timed
from wherefrom import Wherefrom

_QUERY = "SELECT ?title { ?version dc:title ?title } LIMIT 10"
_LISTS = ("overview", "sources", "unread", "sessions", "documents", "documents?search=the")
_MCP = {"Accept": "application/json, text/event-stream"}


def interface_rows(bench: Bench) -> Iterator[Row]:
    """One figure for each size of the text store."""
    times = [dict(_times(bench, str(store))) for store in bench.stores("text").values()]
    for measure in times[0]:
        yield measure, " / ".join(shown(own[measure]) for own in times), " / ".join(bench.sizes)


def remote_rows(bench: Bench) -> Iterator[Row]:
    """On the novel alone, and then with the text of each size beside it."""
    export = bench.work / "export.nq"
    novel = Path(shutil.copyfile(bench.data / "documents/sherlock-holmes.txt", bench.work / "novel.txt"))
    for size, store in {"the novel": None, **bench.stores("text")}.items():
        if store:
            command(store, "export", export)
        with _oxigraph(bench.work / "oxigraph", store and export) as url, _as_remote(bench, url):
            own = {"`ingest` of the novel": command(url, "ingest", novel).seconds}
            own["revising a paragraph of it"] = command(url, "ingest", revised(novel)).seconds
            own["the `ask` after that"] = command(url, "ask", "What is this?").seconds
            own |= {**dict(_times(bench, url)), **dict(_small_changes(bench, url))}
            if size != "10×":
                own |= _whole_store(url, export)
        yield from ((f"remote, {size}: {measure}", shown(time), "") for measure, time in own.items())
    export.unlink()


def moving_rows(bench: Bench) -> Iterator[Row]:
    """The commands that take a whole store or graph."""
    copy, export = bench.work / "copy", bench.work / "export.nq"
    shutil.copytree(bench.stores("text")["1×"], copy)
    yield from (
        (f"folder, 1×: {measure}", shown(time), "") for measure, time in _whole_store(copy, export).items()
    )
    export.unlink()
    for size, graph in zip(
        bench.sizes, (bench.data / "metaqa/graph.ttl", bench.work / "larger.ttl"), strict=False
    ):
        shutil.rmtree(copy)
        with _oxigraph(bench.work / "oxigraph", graph) as url:
            yield f"`attach`, {size}", shown(command(copy, "attach", url).seconds), ""
            asked = [command(copy, "ask", each).seconds for each in bench.questions("graph", 5)]
            yield f"a one-shot `ask` of that, {size}", shown(median(asked)), ""
    shutil.rmtree(copy)


def memory_rows(bench: Bench) -> Iterator[Row]:
    """Of one server with the default models, on Linux."""
    files = *bench.data.glob("*/questions.jsonl"), *HERE.glob("text/*/questions.jsonl")
    questions = [line["question"] for file in sorted(files) for line in records(file)]
    store = shutil.copytree(bench.stores("text")["1×"], bench.work / "copy")
    with _served(store) as (url, pid), requests.Session() as http:
        for done, question in enumerate(islice(cycle(questions), 5000), 1):
            http.post(f"{url}/api/ask", json={"query": question}).raise_for_status()
            if done % 500 == 0:
                resident = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
                yield f"`serve`'s memory after {done:,} questions", f"{int(resident[0]) / 1000:.0f} MB", ""
    shutil.rmtree(store)


def _times(bench: Bench, store: str) -> Iterator[tuple[str, float]]:
    questions, report = bench.questions("text", 8), bench.work / "report.html"
    gold = bench.work / "gold.jsonl"
    gold.write_text("\n".join(json.dumps({"question": each, "answers": ["yes"]}) for each in questions))
    with Wherefrom(store) as app:
        session = next(trace for question in questions if (trace := app.ask(question)).edges).session
        yield "Python: `ask`", median(timed(app.ask, question) for question in questions)
        yield "Python: `explain`", median(timed(app.explain, session) for _ in range(5))
    for shown_as, arguments in {
        "ask": [questions[0]],
        "explain": [session],
        "explain --why-not": [session, "--why-not", "The film was directed by Eddie Romero"],
        "replay": [session],
        "eval": [gold],
        "sessions": [],
        "documents": [],
        "status": [],
        "sparql": [_QUERY],
        "query": ["answer-sources", session],
        "export --report": [report, "--report", "--session", session],
    }.items():
        yield f"`{shown_as}`", command(store, shown_as.split()[0], *arguments).seconds
    with _served(store) as (url, _), requests.Session() as http:

        def sent(path: str, **body: object) -> float:
            def send() -> None:
                reply = http.request("POST" if body else "GET", url + path, headers=_MCP, **body)
                assert reply.ok and '"isError":true' not in reply.text, reply.text

            return timed(send)

        def tool(name: str, **arguments: str) -> float:
            call = {"method": "tools/call", "params": {"name": name, "arguments": arguments}}
            return sent("/mcp", json={"jsonrpc": "2.0", "id": 1, **call})

        yield "HTTP: `ask`", median(sent("/api/ask", json={"query": each}) for each in questions)
        yield "HTTP: `/sparql`", median(sent("/sparql", data={"query": _QUERY}) for _ in range(3))
        yield "MCP: `ask`", median(tool("ask", question=each) for each in questions)
        yield "MCP: `explain`", median(tool("explain", session=session) for _ in range(3))
        yield "MCP: `schema`", tool("schema")
        for path in (*_LISTS, f"traces/{session.rpartition(':')[2]}"):
            yield f"page: {path.partition('/')[0]}", median(sent(f"/api/{path}") for _ in range(3))


def _small_changes(bench: Bench, store: str) -> Iterator[tuple[str, float]]:
    for kind, (verb, *_) in SMALL.items():
        file = small_files(bench, kind)[0]
        yield f"`{verb}` of a small file", command(store, verb, file).seconds
        yield f"the `ask` after that `{verb}`", command(store, "ask", SMALL_QUESTION).seconds
        yield f"`forget` of that {file.suffix} file", command(store, "forget", "--yes", file).seconds
        command(store, "ask", SMALL_QUESTION)


def _whole_store(store: Path | str, export: Path) -> dict[str, float]:
    steps = ["verify"], ["export", export], ["drop", "--yes"], ["restore", export]
    return {f"`{step[0]}`": command(store, *step).seconds for step in steps}


def _as_remote(bench: Bench, url: str) -> AbstractContextManager[object]:
    settings = {
        "WHEREFROM_UPDATE_URL": url.replace("/query", "/update"),
        "WHEREFROM_CACHE": str(bench.work / "oxigraph/indexes"),
    }
    return patch.dict(os.environ, settings)


@contextmanager
def _served(store: Path | str) -> Iterator[tuple[str, int]]:
    line = [*WHEREFROM, "serve", "--store", store, "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.findall(r"http://[^/]+", server.stdout.readline())[0], server.pid
        finally:
            server.terminate()


@contextmanager
def _oxigraph(folder: Path, export: Path | None) -> Iterator[str]:
    program = shutil.which("oxigraph", path=Path(sys.executable).parent)
    shutil.rmtree(folder, ignore_errors=True)
    for step in (["load", "--file", export], ["optimize"]) if export else ():
        subprocess.run([program, *step, "--location", folder], check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        url = f"http://127.0.0.1:{free.getsockname()[1]}"
    line = [program, "serve", "--location", folder, "--bind", url.removeprefix("http://")]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(requests.ConnectionError):
                    requests.get(url, timeout=10)
                    break
                time.sleep(0.1)
            yield f"{url}/query"
        finally:
            server.terminate()
