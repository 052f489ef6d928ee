"""What FOAF, ORG, SKOS and Dublin Core say of their terms holds without their being loaded."""

import pyoxigraph
import pytest
from graph_support import PREFIXES, retrieved

from wherefrom import Wherefrom

GRAPH = """
@prefix org: <http://www.w3.org/ns/org#> . @prefix dcat: <http://www.w3.org/ns/dcat#> .
@prefix schema: <http://schema.org/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
:land skos:prefLabel "Land" ; skos:definition "All that is dry." ; skos:narrower :soil .
:soil skos:prefLabel "Soil" ; skos:definition "What grows things." .
:peat skos:prefLabel "Peat" ; skos:broader :soil . :air skos:prefLabel "Air" .
:d1 a dcat:Dataset ; rdfs:label "Bog Depths" ; dcat:theme :peat ; :downloadCount 40 .
:d2 a dcat:Dataset ; rdfs:label "Field Gate Positions" ; dcat:theme :land ; :downloadCount 7 .
:d3 a dcat:Dataset ; rdfs:label "Smoke Days" ; dcat:theme :air ; :downloadCount 9 .
:lab a org:OrganizationalUnit ; rdfs:label "Assay" ; schema:addressLocality "Thurso" .
:ida a foaf:Person ; foaf:name "Ida Croft" ; org:headOf :lab ; foaf:mbox <mailto:ida@example.org> .
:ned a foaf:Person ; foaf:name "Ned Rusk" ; org:memberOf :lab .
:p1 a :Project ; rdfs:label "Fenwise" ; :budget 900 ; schema:endDate "2026-03-01"^^xsd:date .
:p2 a :Project ; rdfs:label "Moorline" ; :budget 400 ; schema:endDate "2027-03-01"^^xsd:date .
:r1 a :Repair ; :site "Wick" ; :partsCost 1 ; :totalCost 10 .
:r2 a :Repair ; :site "Wick" ; :partsCost 2 ; :totalCost 20 .
:r3 a :Repair ; :site "Oban" ; :partsCost 4 ; :totalCost 40 .
"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    file = tmp_path_factory.mktemp("graph") / "public.ttl"
    file.write_text(PREFIXES + GRAPH, "utf-8")
    with Wherefrom(pyoxigraph.Store()) as opened:
        opened.load(file)
        yield opened


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("Which datasets have the theme Land?", ["Bog Depths", "Field Gate Positions"]),
        ("Which datasets have the theme Soil?", ["Bog Depths"]),
        ("Which datasets do not have the theme Land?", ["Smoke Days"]),
        ("What is the theme of Bog Depths?", ["Peat"]),
        ("What is the definition of Land?", ["All that is dry."]),
        ("What is Ida Croft's email address?", ["ida@example.org"]),
        ("Who is a member of Assay?", ["Ida Croft", "Ned Rusk"]),
        ("Which people are in Assay?", ["Ida Croft", "Ned Rusk"]),
        ("Who is the head of Assay?", ["Ida Croft"]),
        ("In which city is Assay?", ["Thurso"]),
        ("Which projects end in 2026?", ["Fenwise"]),
        ("Total cost per site", ["Oban, 40", "Wick, 30"]),
        ("How much of the Fenwise budget has been spent?", []),
        ("How many field gates are there?", []),
        ("Which datasets contain personal data?", []),
    ],
)
def test_what_is_answered(app, question, values):
    assert retrieved(app, question) == values


def test_the_reading_says_that_narrower_concepts_count(app):
    wide, plain = (app.ask(f"Which datasets have the theme {each}?") for each in ("Land", "Air"))
    assert "narrower" in wide.computation.reading and "narrower" not in plain.computation.reading


def test_too_many_narrower_concepts_give_no_answer(app, monkeypatch):
    monkeypatch.setattr("wherefrom.retrieve.graph.planner.narrower._MOST", 2)
    assert "narrower concepts" in app.ask("Which datasets have the theme Land?").why
