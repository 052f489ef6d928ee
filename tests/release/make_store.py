"""Writes this folder's store with release 0.1.0. It is a record of how, and is not run by the tests.

PYTHONPATH=RELEASE/plugin:RELEASE/tests python tests/release/make_store.py
"""

import json
import shutil
import tarfile
from pathlib import Path

from chat_server import ChatServer, jsonl, offered
from wherefrom import Wherefrom, __version__

HERE = Path(__file__).parent.resolve()
WORK = Path("/srv/example")
POLICY = (
    "# Travel policy\n\n## Hotels\n\nHotel stays are reimbursed up to {} euros a night.\n\n## Flights\n\n{}"
)
FLIGHTS = "Flights are booked by Tern Travel.\n"
GRAPH = """@prefix : <urn:example:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:kiln rdfs:label "Ely Kiln" ; :owner :brick . :brick rdfs:label "Fenland Brick" ."""


def select(prompt):
    return jsonl(*({"id": e["id"], "reasoning": "Names the agent."} for e in offered(prompt)[:1]))


assert __version__ == "0.1.0"
WORK.mkdir(parents=True)
(WORK / "policy.md").write_text(POLICY.format(140, FLIGHTS))
(WORK / "secret.txt").write_text("The safe at Marlow Depot is opened by Quill Wardens.")
(WORK / "graph.ttl").write_text(GRAPH)
sessions = {}
with Wherefrom(WORK / "store") as app:
    app.ingest([WORK / "policy.md", WORK / "secret.txt"])
    sessions["redacted"] = app.ask("Who opens the safe at Marlow Depot?").session
    app.forget(WORK / "secret.txt")
    sessions["revised"] = app.ask("How much are hotel stays reimbursed?").session
    (WORK / "policy.md").write_text(POLICY.format(160, FLIGHTS))
    app.ingest(WORK / "policy.md")
    app.load(WORK / "graph.ttl")
    sessions["graph"] = app.ask("Who is the owner of Ely Kiln?").session
    sessions["refused"] = app.ask("What is the capital of Peru?").session
with ChatServer(select, "Tern Travel books them [1].") as server:  # noqa: SIM117
    with Wherefrom(WORK / "store", llm_url=server.url) as app:
        sessions["llm"] = app.ask("Who books flights?").session
        explained = {name: app.explain(session).to_json() for name, session in sessions.items()}
        app.export(WORK / "store.nq.gz")
        record = {"head": app.verify().head, "explained": explained}
(HERE / "expected.json").write_text(json.dumps(record, indent=1) + "\n")
shutil.copy(WORK / "store.nq.gz", HERE)
for log in (WORK / "store").rglob("LOG*"):  # RocksDB's diagnostics, which describe the machine
    log.unlink()
with tarfile.open(HERE / "folder.tar.xz", "w:xz") as archive:
    archive.add(WORK / "store", "store")
shutil.rmtree(WORK)
