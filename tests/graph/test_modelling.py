"""Graphs as people model them: the RDF lines of tests/cases/cases.jsonl, and more of their kind."""

import json
from pathlib import Path

import pytest
from graph_support import PREFIXES, retrieved, terms

from wherefrom import Wherefrom, resources

CASES = Path(__file__).parents[1] / "cases"
LINES = [json.loads(line) for line in (CASES / "cases.jsonl").read_text("utf-8").splitlines()]
RDF_LINES = [line for line in LINES if line["file"].endswith(".ttl")]
WIKIDATA = """@prefix wd: <http://www.wikidata.org/entity/> .
@prefix wdt: <http://www.wikidata.org/prop/direct/> .
wd:P31 rdfs:label "instance of" . wd:P279 rdfs:label "subclass of" . wd:P131 rdfs:label "province" .
wd:P1082 rdfs:label "population" . wd:Q1 rdfs:label "settlement" . wd:Q2 rdfs:label "town" ; wdt:P279 wd:Q1 .
wd:Q3 rdfs:label "Perth" ; wdt:P31 wd:Q2 ; wdt:P131 wd:Q5 ; wdt:P1082 6469 .
wd:Q4 rdfs:label "Perth" ; wdt:P31 wd:Q2 ; wdt:P131 wd:Q6 ; wdt:P1082 47430 .
wd:Q7 rdfs:label "Almonte" ; wdt:P31 wd:Q1 ; wdt:P131 wd:Q5 ; wdt:P1082 6098 .
wd:Q5 rdfs:label "Ontario" . wd:Q6 rdfs:label "Tayside" ."""


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    (folder / "towns.ttl").write_text(PREFIXES + WIKIDATA)
    with Wherefrom(folder / "store") as app:
        for file in (folder / "towns.ttl", *{CASES / line["file"] for line in RDF_LINES}):
            app.load(file, collection=file.stem)
        yield app


@pytest.mark.parametrize("line", RDF_LINES, ids=lambda line: line["kind"])
def test_a_case_is_answered(cases, line):
    trace = cases.ask(line["question"], collection=Path(line["file"]).stem)
    assert trace.status == "answered", trace.why
    assert all(text in trace.answer for text in line["must_contain"]), trace.answer
    assert not any(text in trace.answer for text in line["must_not_contain"]), trace.answer


@pytest.mark.parametrize(
    ("graph", "question", "values"),
    [
        ("vocabulary", "What is Oslo located in?", ["Europe", "Norway"]),
        ("vocabulary", "What is the definition of cardium?", ["A muscular pump that moves blood."]),
        ("fleet", "How many trucks are there?", ["2"]),
        ("papers", "Which paper has the most authors?", ["Salt Marsh Beetles"]),
        ("huts", "Which huts are not staffed?", ["Scree Hut"]),
        ("towns", "What is the population of Perth, Ontario?", ["6469"]),
        ("towns", "What is the population of Perth?", ["47430", "6469"]),
        ("towns", "How many settlements are there?", ["3"]),
    ],
)
def test_a_graphs_own_way_of_saying_a_thing_is_followed(cases, graph, question, values):
    assert retrieved(cases, question, graph) == values


def test_what_a_thing_lacks_is_read_the_right_way_round(app):
    app.load(resources.EXAMPLES / "graph.ttl")
    assert retrieved(app, "Which companies have no owner?") == [
        "Brevane Group",
        "Ostrel Holdings",
        "Tessaly Chemicals",
    ]


@pytest.mark.parametrize(
    "question", ["When did Norrel Membranes open its factory?", "Where is Corvane Hydraulics based?"]
)
def test_the_fact_of_a_neighbour_is_not_given_for_the_thing_named(app, question):
    app.load(resources.EXAMPLES / "graph.ttl")
    assert app.ask(question).status == "uncertain"


def test_an_inferred_step_cites_its_axiom(cases):
    cited = terms(cases.ask("Who works for Acme Corp?", collection="vocabulary"))
    assert any("consultsFor" in subject and "subPropertyOf" in predicate for subject, predicate, _ in cited)


def test_an_alternative_label_teaches_a_word(app, write):
    app.load(write("graph.ttl", PREFIXES + ":Mill :owner :Trust ; :town :York ."))
    assert retrieved(app, "Who is the gaffer of the Mill?") == []
    app.load(write("words.ttl", PREFIXES + ':owner rdfs:label "owner" ; skos:altLabel "gaffer" .'))
    assert retrieved(app, "Who is the gaffer of the Mill?") == ["Trust"]


def test_an_answer_cites_the_alias_that_it_rests_on_and_goes_stale_without_it(app, write):
    people = ':ida rdfs:label "Ida Holm" ; :employer :yard . :yard rdfs:label "Ardent" .'
    app.load(write("people.ttl", PREFIXES + people))
    app.load(write("names.ttl", PREFIXES + ':ida skos:altLabel "Captain Quill", "The Skipper" .'))
    plain, aliased = (app.ask(f"Who is the employer of {name}?") for name in ("Ida Holm", "Captain Quill"))
    assert plain.values == aliased.values == ("Ardent",) and len(plain.edges) == 1
    assert "Captain Quill [2]" in aliased.answer and len(aliased.edges) == 2
    app.load(write("names.ttl", PREFIXES + ':ida skos:altLabel "The Skipper" .'))
    assert [each.session for each in app.sessions(stale=True)] == [aliased.session]
