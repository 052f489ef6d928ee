"""One history, lived on each back end through the public API. They must all tell it the same way."""

import json
import shutil
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import pytest
from back_ends import NAMES, TURTLE, exported, gist, problems, quotes

from wherefrom import Wherefrom
from wherefrom.errors import NotFoundError

EXAMPLES = Path(__file__).parents[2] / "examples"
AWKWARD = 'Zürich "Ost" } > \\u0041 \\ 東京 𝔸 %s {{ x }} #'
FERRY = "# Yard\nAurora was built by Ardent Yards.\n# Routes\nThe flag shows 𝔸. Aurora sails to Tromsø.\n"
SECRET = "Aurora was built by Ardent Yards. Minerva carries qzjxvk to Cadiz."
REGISTER = f"""{TURTLE}
:harbours {{ :vesta :homePort :bergen ; rdfs:label "Vesta" . :bergen rdfs:label "Bergen"@en-GB }}
:vesta :latitude 60.3912634e0 ; :insured true ; :tonnage 4100.50 ; :departs "07:45:00"^^xsd:time ;
  :launched "1998-04-02"^^xsd:date ; :engine [ :maker :wartsila ] .
:wartsila rdfs:label "Wärtsilä" .
:vesta :colour "red"@en, "teal"@en . :juno :colour "red"@en ; rdfs:label "Juno Star"@en .
:odd rdfs:label {json.dumps(AWKWARD, ensure_ascii=False)} ; :twin :vesta .
"""
QUESTIONS = {
    "Where does the maker of Sensor T-12 calibrate its sensors?": "Quillon Instruments",
    "May contractors accept gifts from a supplier?": "unless the Compliance Officer",
    "Which districts does Heron Creek Works serve?": "Northwold",
    "Who built Aurora?": "Ardent Yards",
    "What is the latitude of Vesta?": "60.3912634",
    "Is Vesta insured?": "true",
    "Which ship has the same colour as Vesta?": "Juno Star",
    "Who is the maker of the engine of Vesta?": "Wärtsilä",
    f"What is the twin of {AWKWARD}?\n": "Vesta",
    "Which composer wrote the opera Fidelio?": "",
}
SAILS, PORT, CARGO = "Aurora sails to where?", "What is the home port of Vesta?", "What does Minerva carry?"


@dataclass
class History:
    app: Wherefrom
    folder: Path
    traces: dict = field(default_factory=dict)
    before_changes: datetime | None = None

    def live(self):
        """The files have the same paths each time, and so the same IRIs."""
        app, folder = self.app, self.folder
        shutil.copytree(EXAMPLES, folder, dirs_exist_ok=True)
        line = json.dumps(
            {"id": "urn:example:odd", "title": AWKWARD, "text": f"Juno calls at {AWKWARD} daily."}
        )
        files = {"ferry.md": FERRY, "secret.txt": SECRET, "odd.jsonl": line, "broken.pdf": "not a PDF"}
        for name, text in {**files, "register.trig": REGISTER}.items():
            (folder / name).write_text(text, encoding="utf-8")
        app.ingest([folder / "documents", *(folder / name for name in files if name != "secret.txt")])
        app.load([folder / "graph.ttl", folder / "register.trig"])
        for question in (*QUESTIONS, SAILS, PORT):
            self.traces[question] = app.ask(question)
        app.ingest(folder / "secret.txt")
        self.traces[CARGO] = app.ask(CARGO)

        self.before_changes = datetime.now(UTC)
        (folder / "ferry.md").write_text(FERRY.replace("Tromsø", "Narvik"), encoding="utf-8")
        (folder / "register.trig").write_text(REGISTER.replace("ergen", "odo"), encoding="utf-8")
        assert app.ingest(folder / "ferry.md").revised and app.load(folder / "register.trig").revised
        app.forget(folder / "secret.txt")
        return self


@pytest.fixture(scope="module")
def histories(back_ends, tmp_path_factory):
    folder, apps = tmp_path_factory.mktemp("files"), []

    @cache
    def lived(name):
        apps.append(back_ends(name).open(embedder=""))
        return History(apps[-1], folder).live()

    yield lived
    for app in apps:
        app.close()


@pytest.fixture(params=NAMES)
def history(request, histories):
    return histories(request.param)


@pytest.fixture(params=NAMES[1:])
def pair(request, histories):
    """A remote history, and the embedded one."""
    return histories(request.param), histories("embedded")


def test_questions_are_answered_from_text_and_graphs(history):
    for question, expected in QUESTIONS.items():
        trace = history.traces[question]
        assert trace.status == ("answered" if expected else "no-evidence"), question
        assert expected in trace.answer, question


def test_every_back_end_selects_the_same_edges(pair):
    remote, embedded = pair
    for question, trace in embedded.traces.items():
        assert gist(remote.traces[question]) == gist(trace), question


def test_old_traces_read_as_they_did_or_as_redacted(history):
    read = {question: history.app.explain(trace.session) for question, trace in history.traces.items()}
    assert read[CARGO].redacted and not any(
        read[question].redacted for question in (PORT, "Is Vesta insured?")
    )
    for question, trace in read.items():
        assert trace.redacted or trace.to_json() == history.traces[question].to_json()


def test_new_answers_use_current_versions_and_as_of_uses_old_ones(history):
    for question, old, new in (SAILS, "Tromsø", "Narvik"), (PORT, "Bergen", "Bodo"):
        now, then = history.app.ask(question), history.app.ask(question, as_of=history.before_changes)
        assert new in now.answer and old not in now.answer
        assert old in then.answer and new not in then.answer


def test_a_question_can_be_kept_to_one_document(history):
    trace = history.app.ask("Where does Juno call?", documents=["urn:example:odd"])
    assert trace.sources == [{"uri": "urn:example:odd", "title": AWKWARD}]
    assert quotes(trace)[0] == f"Juno calls at {AWKWARD} daily."


def test_only_answers_whose_evidence_changed_are_stale(history):
    stale = {summary.session for summary in history.app.sessions(stale=True)}
    assert {history.traces[SAILS].session, history.traces[PORT].session} <= stale
    assert history.traces["What is the latitude of Vesta?"].session not in stale
    assert {trace.session for trace in history.traces.values()} <= {s.session for s in history.app.sessions()}


def test_replay_shows_the_new_answer(history):
    comparison = history.app.replay(history.traces[PORT].session)
    assert (comparison.old.values[0], comparison.new.values[0]) == ("Bergen", "Bodo")
    assert history.app.explain(comparison.new.session).replay_of == comparison.old.iris.session


def test_why_not_agrees(pair):
    for fact in "Ardent Yards", "Runcorn", "Ostrel Holdings", "unheard of":
        remote, embedded = (side.app.why_not(side.traces[PORT].session, fact).to_json() for side in pair)
        assert remote | {"session": None} == embedded | {"session": None}


def test_a_forgotten_document_is_gone_and_what_it_shared_stays(history, tmp_path):
    assert not [quad for quad in exported(history.app, tmp_path / "all.nq") if "qzjxvk" in str(quad)]
    assert "Ardent Yards" in history.app.ask("Who built Aurora?").answer
    with pytest.raises(NotFoundError):
        history.app.ask(CARGO, documents=[history.folder / "secret.txt"])


def test_verify_passes(history):
    assert problems(history.app) == []


def test_status_and_documents_agree(pair):
    remote, embedded = (
        next(c for c in side.app.status().collections if c.name == "default") for side in pair
    )
    assert remote == embedded and remote.superseded == 2 and len(remote.failures) == 1
    remote, embedded = ({version.iri for version in side.app.documents(history=True)} for side in pair)
    assert remote == embedded


def test_every_back_end_holds_the_same_sources(pair, tmp_path):
    def sources(side):
        quads = exported(side.app, tmp_path / "all.nq")
        return {q for q in quads if ":default:" in str(q.graph_name) and "AtTime" not in q.predicate.value}

    remote, embedded = map(sources, pair)
    assert len(remote) > 1000 and remote == embedded


def test_the_ready_made_queries_agree(pair):
    def table(side, query):
        trace = side.traces["May contractors accept gifts from a supplier?"]
        known = {
            "session": trace.session,
            "edge": trace.iris.edge(0),
            "document": side.folder / "documents" / "purchasing-policy.docx",
        }
        result = side.app.query(query.name, **{item.name: known[item.name] for item in query.parameters})
        if query.name == "document-answers":  # other tests ask too
            result = [row for row in result if trace.iris.session in list(row)]
        cells = [[str(term) for term in row] for row in result]
        return sorted(
            [cell for cell in row if trace.session[-36:] not in cell and "dateTime" not in cell]
            for row in cells
        )

    remote, embedded = pair
    tables = {query.name: table(embedded, query) for query in embedded.app.queries()}
    assert all(
        tables[name] for name in ("answer-sources", "edge-sources", "document-facts", "document-answers")
    )
    assert {query.name: table(remote, query) for query in remote.app.queries()} == tables


def test_users_sparql_sees_the_union_of_the_graphs(history):
    def column(query):
        return [row[0].value for row in history.app.sparql(query)]

    assert column("SELECT ?x { ?ship <urn:example:latitude> ?x FILTER(?x > 60.39126) }") == ["60.3912634"]
    spelt = """SELECT DISTINCT ?title {
        ?subgraph tg:contains << ?s <urn:example:twin> ?o >> ; prov:wasDerivedFrom/dc:title ?title }"""
    assert column(spelt) == ["register.trig"]


def test_an_endpoint_can_be_attached(history, back_ends):
    """The oxigraph server holds the graph, whichever back end holds the trace."""
    other, graph = back_ends("oxigraph"), "urn:example:lights"
    other.update(
        f"INSERT DATA {{ GRAPH <{graph}> {{ <urn:example:Skerry> <urn:example:keeper> 'Trust'@en }} }}"
    )
    history.app.attach(other.home.url, collection="lights")
    trace = history.app.ask("Who is the keeper of Skerry?", collection="lights")
    assert trace.values == ("Trust",) and trace.edges[0].edge.evidence[0].graph == graph
    assert history.app.explain(trace.session).to_json() == trace.to_json()


def test_a_trace_exports_for_protege_and_for_an_auditor(history, tmp_path):
    session = history.traces["May contractors accept gifts from a supplier?"].session
    for form, name in ("owl", "trace.ttl"), ("report", "trace.html"):
        history.app.export(tmp_path / name, form=form, session=session)
        assert "unless the Compliance Officer" in (tmp_path / name).read_text(encoding="utf-8")
    history.app.export(tmp_path / "all.ttl", form="owl")
    assert "Narvik" in (tmp_path / "all.ttl").read_text(encoding="utf-8")
