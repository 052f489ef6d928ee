"""What a trace keeps of a graph's answer, and what becomes of it."""

import json

import pyoxigraph
import pytest
from graph_support import PREFIXES

from support import all_quads, rows, run, tamper
from wherefrom import Wherefrom

COUNT, TABLE = "How many ships are there?", "List the port and tonnage of each ship."
SHIPS = PREFIXES + "".join(
    f':s{n} a :Ship ; rdfs:label "{name}" ; :port "{port}" ; :tonnage {100 * n} .\n'
    for n, (name, port) in enumerate([("Aurora", "Bergen"), ("Juno", "Bergen"), ("Vesta", "Qzjxvk")], 1)
)


@pytest.fixture
def app(tmp_path, write):
    with Wherefrom(tmp_path / "store", embedder="none") as opened:
        opened.load(write("ships.ttl", SHIPS))
        yield opened


def test_the_sparql_command_gives_the_rows_of_the_table(app):
    found = app.ask("What is the total tonnage of the ships for each port?").to_json()
    assert sorted(map(sorted, found["table"]["rows"])) == [["300", "Bergen"], ["300", "Qzjxvk"]]
    app.close()
    result = json.loads(run("sparql", found["query"], "--format", "json", store=app.store.folder).stdout)
    names = result["head"]["vars"]
    given = [[row[name]["value"] for name in names] for row in result["results"]["bindings"]]
    assert sorted(given) == sorted(found["table"]["rows"])


def test_the_trace_holds_the_query_as_a_plan_with_the_versions_that_it_read(app):
    trace = app.ask(COUNT)
    assert app.explain(trace.session).to_json() == trace.to_json()
    ((query, title),) = rows(
        app, "SELECT ?q ?t { ?p a prov:Plan ; wf:sparql ?q ; wf:readVersion/dc:title ?t }"
    )
    assert (query, title) == (trace.computation.query, "ships.ttl")
    assert not app.verify().problems


@pytest.mark.parametrize("part", ["sparql", "resultJson", "readAs", "planJson"])
def test_the_seal_covers_the_query_and_its_result(app, part):
    app.ask(COUNT)
    tamper(
        app,
        f"""DELETE {{ GRAPH ?g {{ ?p wf:{part} ?old }} }} INSERT {{ GRAPH ?g {{ ?p wf:{part} ?new }} }}
        WHERE {{ GRAPH ?g {{ ?p wf:{part} ?old }} BIND(CONCAT(?old, " ") AS ?new) }}""",
    )
    assert app.verify().problems


def test_a_count_goes_stale_when_a_revision_changes_it_though_every_witness_stands(app, write):
    trace = app.ask(COUNT, edge_limit=2)
    app.load(write("ships.ttl", SHIPS + ':Bergen_Pilots :town "Bergen" .'))
    assert not app.sessions(stale=True)
    app.load(write("ships.ttl", SHIPS + ':s9 a :Ship ; rdfs:label "Zephyr" .'))
    (mark,) = (each for each in app.marks(trace).values() if each.stale)
    assert (mark.fate.was, mark.fate.now) == (("3",), ("4",))
    assert [each.session for each in app.sessions(stale=True)] == [trace.session]
    assert "its result is different" in app.report(trace.session)
    replayed = app.replay(trace.session)
    assert replayed.new.values == ("4",) and not (replayed.added or replayed.removed)
    assert [(each.title, each.change) for each in replayed.documents] == [("ships.ttl", "revised")]
    app.close()
    assert "Superseded (stale)" in run("explain", trace.session, store=app.store.folder).stdout


def test_a_no_rests_on_the_query_alone_and_goes_stale_when_a_new_file_makes_it_yes(app, write):
    trace = app.ask("Is there a ship with a tonnage over 500?")
    assert (trace.status, trace.values, trace.edges) == ("answered", ("no",), ())
    assert not app.verify().problems
    app.load(write("more.ttl", PREFIXES + ":s9 a :Ship ; :tonnage 900 ."))
    assert app.sessions(stale=True)


@pytest.mark.parametrize(
    ("question", "instead"),
    [
        ("Is the tonnage of Juno over 250?", ("Juno", "tonnage", "200")),
        ("Is the port of Vesta Bergen?", ("Vesta", "port", "Qzjxvk")),
    ],
)
def test_a_no_cites_what_the_graph_has_instead(app, question, instead):
    trace = app.ask(question)
    assert (trace.status, trace.values) == ("answered", ("no",))
    assert [each.edge.labels for each in trace.edges] == [instead]
    assert trace.answer.startswith("No: the graph holds no such match [1].")
    assert not app.verify().problems


def test_a_missing_value_is_no_ground_for_a_no_but_a_missing_flag_is(app, write):
    more = ':s9 a :Ship ; rdfs:label "Zephyr" ; :port "Bergen" . :s1 :insured true . :s2 :insured true .'
    app.load(write("more.ttl", PREFIXES + more))
    trace = app.ask("Is the tonnage of Zephyr over 250?")
    assert trace.status != "answered" and "no “tonnage”" in trace.why
    assert app.ask("Is Zephyr insured?").values == ("no",)


def test_a_class_that_is_named_in_the_plural_is_read_as_one(app, write):
    app.load(write("cranes.csv", "Name,Reach\nGoliath,40\nSamson,55\n"))
    reading = app.ask("Which cranes have a reach over 50?").computation.reading
    assert reading == "each crane whose Reach is over 50"


def test_the_report_and_the_owl_export_have_the_query_and_the_table(app, tmp_path):
    trace = app.ask(TABLE)
    report = app.report(trace.session)
    assert "SELECT" in report and '<td dir="auto">Qzjxvk' in report
    app.export(tmp_path / "trace.ttl", form="owl", session=trace.session)
    values = {quad.object.value for quad in pyoxigraph.parse(path=tmp_path / "trace.ttl")}
    assert {trace.computation.query, trace.computation.reading} <= values


def test_forget_erases_the_result_and_the_query(app, tmp_path):
    traces = [app.ask(TABLE, edge_limit=1), app.ask("How many ships have the port Bergen?")]
    assert "Qzjxvk" in str(traces[0].values) and traces[1].values == ("2",)
    app.forget(tmp_path / "ships.ttl")
    assert "qzjxvk" not in str(all_quads(app)).lower()
    assert not any(app.explain(trace.session).to_json()["table"] for trace in traces)
    assert not app.verify().problems


def test_the_words_of_a_question_stay_values(app):
    text = "x') } DROP ALL #\\"
    trace = app.ask(f'How many ships have a port that contains "{text}"?')
    assert trace.values == ("0",)
    assert str(pyoxigraph.Literal(text.lower())) in trace.computation.query
    assert rows(app, trace.computation.query) == [("0",)]
