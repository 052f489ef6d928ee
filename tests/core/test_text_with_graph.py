import pytest

from support import rows
from wherefrom import Wherefrom, resources


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    with Wherefrom(tmp_path_factory.mktemp("both") / "store") as app:
        app.ingest(resources.EXAMPLES / "documents")
        app.load(resources.EXAMPLES / "graph.ttl")
        yield app


def kinds_cited(trace):
    return ["text" if trace.edges[number - 1].edge.quotes else "graph" for number in trace.synthesis.cited]


def test_a_sentence_leads_to_a_value_in_the_graph(both):
    trace = both.ask("Who owns the company that supplies the filters at Heron Creek Works?")
    assert trace.values == ("Brevane Group",) and trace.answer.startswith("Brevane Group [")
    assert {"text", "graph"} == set(kinds_cited(trace))


def test_an_edge_of_the_graph_leads_to_a_sentence(both):
    trace = both.ask("Where does the site that serves Northwold take its water from?")
    assert "Marlow Tarn" in trace.answer and set(trace.values) <= {"Marlow Tarn"}
    assert kinds_cited(trace)[:2] == ["graph", "text"]


def test_a_graph_that_knows_half_of_a_question_does_not_hide_the_text_that_answers_it(both):
    trace = both.ask((resources.EXAMPLES / "question.txt").read_text("utf-8"))
    assert "Trondheim" in trace.answer and set(trace.values) <= {"Trondheim"}


def test_text_that_only_names_the_entity_does_not_hide_the_graph_that_answers(both):
    trace = both.ask("Which team operates Stonebridge Works?")
    assert trace.values == ("Lowlands Team",) and set(kinds_cited(trace)) == {"graph"}


def test_where_text_and_graph_disagree_both_are_shown(app, write):
    app.ingest(write("a.txt", "The owner of Ely Kiln is Fenland Brick."))
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    app.load(write("g.ttl", f'<urn:t:a> {label} "Ely Kiln" ; <urn:t:owner> [ {label} "Wold Tile" ] .'))
    answer = app.ask("Who is the owner of Ely Kiln?").answer
    assert "Fenland Brick" in answer and "Wold Tile" in answer


def test_a_crossing_that_follows_only_some_names_says_so(app, write):
    firms = [f"{name} Castings" for name in ("Arden", "Birk", "Cole", "Dunn", "Elm", "Fenn", "Gorse")]
    app.ingest([write(f"{n}.txt", f"{firm} has its factory on a river.") for n, firm in enumerate(firms)])
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    suppliers = ", ".join(f'[ {label} "{firm}" ]' for firm in firms)
    app.load(write("g.ttl", f'<urn:t:a> {label} "Ely Kiln" ; <urn:t:supplier> {suppliers} .'))
    answer = app.ask("Where is the factory of each supplier of Ely Kiln?").answer
    assert answer.startswith("Partial list") and "river" in answer


SUPPLIERS = """@prefix : <urn:t:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:h a :Supplier ; rdfs:label "Harwick Tools" ; :town "Toulouse" ; :country "France" .
:g a :Supplier ; rdfs:label "Garnet Parts" ; :town "Ipoh" ; :country "Malaysia" .
:s a :Product ; rdfs:label "Sensor Switch" ; :supplier :g .
:a rdfs:label "Ana Silva" ; :town "Porto" . :b rdfs:label "Ana Silva" ; :town "Recife" ."""
MEMO = "In March, Harwick Tools recalled the Sensor Switch after a fire in Toulouse. Ana Silva was told."


def links(app):
    return set(rows(app, "SELECT ?name ?node { ?mention skos:exactMatch ?node ; rdfs:label ?name }"))


@pytest.mark.parametrize("order", [("load", "ingest"), ("ingest", "load")])
def test_mentions_are_linked_in_either_order_and_an_ambiguous_name_is_not(app, write, order):
    files = {"load": write("suppliers.ttl", SUPPLIERS), "ingest": write("memo.txt", MEMO)}
    for operation in order:
        getattr(app, operation)(files[operation])
    assert links(app) == {("Harwick Tools", "urn:t:h"), ("Sensor Switch", "urn:t:s")}
    assert rows(app, "SELECT ?method { ?links a wf:Linking ; wf:linkMethod ?method }")
    app.forget(files[order[0]])
    assert not links(app) and not app.verify().problems


def test_links_follow_each_change_of_a_text_without_reading_the_other_texts_names(app, write, monkeypatch):
    app.load(write("suppliers.ttl", SUPPLIERS))
    folder = write("texts/memo.txt", MEMO).parent
    app.ingest(folder)
    harwick, switch, garnet = (
        ("Harwick Tools", "urn:t:h"),
        ("Sensor Switch", "urn:t:s"),
        ("Garnet Parts", "urn:t:g"),
    )
    used, render = [], app.store.templates.render
    monkeypatch.setattr(
        app.store.templates, "render", lambda name, **values: used.append(name) or render(name, **values)
    )

    note = write("texts/note.txt", "The auditors saw Garnet Parts and Harwick Tools in June.")
    app.ingest(folder)
    assert links(app) == {harwick, switch, garnet}
    write("texts/memo.txt", "In March, Harwick Tools recalled nothing after a fire in Toulouse.")
    app.ingest(folder)
    assert links(app) == {harwick, garnet}
    note.unlink()
    app.ingest(folder)
    assert links(app) == {harwick}
    assert "graph/entities.rq" in used and "forget/labels.rq" not in used

    app.load(write("more.ttl", '<urn:t:x> <http://www.w3.org/2000/01/rdf-schema#label> "Harwick Tools" .'))
    assert not links(app)


@pytest.mark.parametrize("next_file", ["memo.txt", "note.txt"])
def test_links_that_a_killed_ingest_did_not_write_come_with_the_next(app, write, monkeypatch, next_file):
    app.load(write("suppliers.ttl", SUPPLIERS))
    app.ingest(write("first.txt", "The audit is in June."))
    files = {name: write(name, text) for name, text in (("memo.txt", MEMO), ("note.txt", "It rained."))}
    with monkeypatch.context() as patched:
        patched.setattr("wherefrom.retrieve.graph.write_links", lambda *_: None)
        app.ingest(files["memo.txt"])
    assert not links(app)
    app.ingest(files[next_file])
    assert links(app) == {("Harwick Tools", "urn:t:h"), ("Sensor Switch", "urn:t:s")}


def test_a_text_does_not_displace_the_graph_and_a_crossing_follows_the_link(app, write):
    app.load(write("suppliers.ttl", SUPPLIERS))
    app.ingest(write("memo.txt", MEMO))
    assert app.ask("Which suppliers do we have in Toulouse?").values == ("Harwick Tools",)
    assert app.ask("In which country is the supplier that recalled the Sensor Switch?").values == ("France",)
