"""A store that has been through everything that wherefrom can do to one."""

from dataclasses import dataclass
from pathlib import Path

import pyoxigraph
import pytest
from reportlab.pdfgen.canvas import Canvas

import servers
from chat_server import ChatServer, Failure, jsonl, offered, passage
from wherefrom import Wherefrom
from wherefrom.model.trace import QuestionError, Trace

BUILT = "Aurora was built by Ardent Yards."
# After a character beyond the BMP, where an offset that is not in code points goes wrong.
SAILS = "Aurora sails to Tromsø."
HANDBOOK = f"""# Fleet Handbook

## Building

{BUILT}

## Routes

The flag shows 𝔸 in gold. {SAILS}
"""
REGISTER = """@prefix : <urn:example:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:harbours {
  :vesta :homePort :bergen ; rdfs:label "Vesta" .
  :bergen rdfs:label "Bergen"@en , "Bjørgvin"@nn .
  :homePort rdfs:label "home port" .
}
:vesta :tonnage 4100 .
"""
ELSEWHERE = """@prefix : <urn:example:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:lights { :skerry :keeper :trust ; rdfs:label "Skerry Light" . :trust rdfs:label "Northern Trust" . }
:private { :skerry :code "7" }
"""
SHIPS = """@prefix : <urn:example:> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
:ships a owl:Ontology . :Ferry a owl:Class .
"""


@dataclass(frozen=True)
class History:
    app: Wherefrom
    folder: Path
    traces: dict[str, Trace]

    def session(self, name):
        return self.traces[name].session


def _review(path):
    canvas = Canvas(str(path))
    canvas.setTitle("Yard Review")
    for lines in (["Ardent Yards is a shipyard in Leith. Its oldest dock was dug"], ["in 1901.", BUILT]):
        for place, line in enumerate(lines):
            canvas.drawString(72, 700 - 14 * place, line)
        canvas.showPage()
    canvas.save()


def _extract(prompt):
    if "Juno" not in passage(prompt):
        return "I would rather not."
    return jsonl({"type": "entity", "entity": "Juno", "entity_type": "Ferry"}, {"head": "Juno"})


def _select(prompt):
    chosen = [edge["id"] for edge in offered(prompt)[:2]]
    return jsonl(*({"id": id, "reasoning": "It helps."} for id in [*chosen, "deadbeef"]), {"id": []})


def _stopped_after_retrieval(app):
    events = app.events("Who built Aurora?")
    session = next(events).explain_id
    next(events)
    events.close()
    return app.explain(session)


def live(folder, **settings):
    files = {
        "handbook.md": HANDBOOK,
        "register.trig": REGISTER,
        "ships.ttl": SHIPS,
        "juno.txt": "Juno is a ferry.",
        "ceres.txt": "Ceres is a tug.",
        "secret.txt": "The ship Minerva carries silver from Vera Cruz to Cadiz.",
        "broken.pdf": "not a PDF",
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    _review(folder / "review.pdf")
    app, traces = Wherefrom(**settings), {}
    app.ingest([folder / name for name in ("handbook.md", "review.pdf", "broken.pdf")])
    app.load(folder / "register.trig")

    traces["built"] = app.ask("Who built Aurora?", as_of="2999-01-01")
    traces["sails"] = app.ask("Aurora sails to where?", documents=[folder / "handbook.md"], edge_limit=1)
    traces["loaded"] = app.ask("What is the home port of Vesta?", explain_collection="audit log")
    traces["no-evidence"] = app.ask("Zzyzx qwfp?")
    traces["uncertain"] = app.ask("Who built Aurora for Otter Lines?")
    traces["interrupted"] = _stopped_after_retrieval(app)

    with ChatServer(_extract) as chat:
        app.close()
        with Wherefrom(**settings, llm_url=chat.url) as with_model:
            with_model.ingest([folder / "juno.txt", folder / "ceres.txt"], ontology=folder / "ships.ttl")
            chat.script(_select, "Ardent Yards built it [1]. It is fast [9].")
            traces["llm"] = with_model.ask("Who built Aurora?")
            chat.script(Failure(400, "no such model"))
            with pytest.raises(QuestionError) as caught:
                with_model.ask("Who built Aurora?")
            traces["failed"] = caught.value.trace

    (folder / "handbook.md").write_text(HANDBOOK.replace("Tromsø", "Narvik"), encoding="utf-8")
    app.ingest(folder / "handbook.md")
    traces["replay"] = app.replay(traces["sails"].session).new
    app.ingest(folder / "secret.txt")
    secret = app.ask("Which ship carries silver?", edge_limit=1)
    app.forget(folder / "secret.txt")
    traces["redacted"] = app.explain(secret.session)

    elsewhere = pyoxigraph.Store(folder / "data")
    elsewhere.load(ELSEWHERE, pyoxigraph.RdfFormat.TRIG)
    elsewhere.flush()
    del elsewhere  # which frees the folder for the server
    with servers.oxigraph(folder) as server:
        app.attach(server.url, include=["urn:example:lights"], exclude=["urn:example:private"])
        traces["attached"] = app.ask("Who is the keeper of Skerry Light?")
    return History(app, folder, traces)
