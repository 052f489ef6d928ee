import json

import pytest
import rdflib
from pyoxigraph import Literal, NamedNode

from chat_server import jsonl
from wherefrom import iris
from wherefrom.errors import InputError, UsageError
from wherefrom.extract.llm import extractors
from wherefrom.extract.llm.ontology import Ontology
from wherefrom.model.text import Chunk
from wherefrom.vocab import RDF, XSD, Namespace

EX = Namespace("http://example.org/ships#")
TEXT = "Aurora was built by Ardent Yards on 3 May 1998. She carries 1,200 people. Vesta is 45.50 metres long."
ONTOLOGY = """
@prefix : <http://example.org/ships#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
<http://example.org/ships> a owl:Ontology .
:Vessel a owl:Class . :Navy a owl:Class . :C7 a owl:Class ; rdfs:label "Werft"@de, "shipyard"@en .
:CarFerry a owl:Class ; rdfs:subClassOf :Ship . :Ship a owl:Class ; owl:equivalentClass :Vessel .
:madeBy a owl:ObjectProperty ; rdfs:domain :Vessel ; rdfs:range [ owl:unionOf (:C7 :Navy) ] .
:builder a owl:ObjectProperty ; rdfs:subPropertyOf :madeBy .
:launched a owl:DatatypeProperty ; rdfs:domain :Vessel ; rdfs:range xsd:date .
:capacity a owl:DatatypeProperty ; rdfs:range xsd:integer .
"""
BUILT = {
    "type": "relationship",
    "subject": "Aurora",
    "subject_type": "car ferry",
    "relation": "builder",
    "object": "Ardent Yards",
    "object_type": "Shipyard",
}
LAUNCHED = {"type": "attribute", "entity": "Aurora", "entity_type": "Ship", "attribute": "launched"}
JSON_SCHEMA = {
    "title": "ship",
    "required": ["name"],
    "additionalProperties": False,
    "properties": {
        "name": {"type": "string"},
        "launched": {"anyOf": [{"type": "string", "format": "date"}, {"type": "null"}]},
        "capacity": {"type": "integer"},
        "length": {"type": "number"},
        "afloat": {"type": "boolean"},
    },
}
FIELDS = {
    "name": "ship",
    "fields": [
        {"name": "name", "type": "string", "primary_key": True},
        {"name": "launched", "type": "date"},
        {"name": "capacity", "type": "int"},
        {"name": "length", "type": "float"},
        {"name": "afloat", "type": "boolean"},
    ],
}


@pytest.fixture
def extract(model, tmp_path):
    def run(*records, **files):
        paths = {
            kind: tmp_path / f"{kind}.owl" if kind == "ontology" else tmp_path / "rows.json" for kind in files
        }
        for kind, content in files.items():
            paths[kind].write_text(content, "utf-8-sig")
        (extractor,) = extractors(model(jsonl(*records)), [], **paths)
        return extractor.extract(Chunk(0, 0, TEXT))

    return run


@pytest.mark.parametrize("syntax", ["turtle", "xml", "nt"])
def test_facts_use_the_ontologys_iris_and_datatypes(extract, server, syntax):
    found = extract(
        BUILT,
        LAUNCHED | {"value": "1998-05-03"},
        LAUNCHED | {"attribute": EX.capacity.value, "value": "1,200"},
        {"type": "entity", "entity": "Vesta", "entity_type": "Vessel"},
        ontology=rdflib.Graph().parse(data=ONTOLOGY).serialize(format=syntax),
    )
    aurora, yard = iris.entity("Aurora"), iris.entity("Ardent Yards")
    assert {(fact.subject, fact.predicate, fact.object) for fact in found.facts} == {
        (aurora, EX.builder, yard),
        (aurora, RDF.type, EX.CarFerry),
        (aurora, RDF.type, EX.Ship),
        (yard, RDF.type, EX.C7),
        (aurora, EX.launched, Literal("1998-05-03", datatype=XSD.date)),
        (aurora, EX.capacity, Literal(1200)),
        (iris.entity("Vesta"), RDF.type, EX.Vessel),
    }
    assert (found.labels[EX.C7], found.ontology) == ("shipyard", NamedNode("http://example.org/ships"))
    assert (
        '"builder", "subject_type": "Vessel", "object_type": "Navy or shipyard"' in server.requests[0].prompt
    )


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (BUILT | {"relation": "owner"}, "no property owner"),
        (BUILT | {"subject_type": "Submarine"}, "no class Submarine"),
        (BUILT | {"subject_type": "Navy"}, "outside the domain"),
        (BUILT | {"object_type": "Ship"}, "outside the range"),
        (LAUNCHED | {"value": "1998"}, "outside the range"),
        (LAUNCHED | {"attribute": "builder", "value": "Ardent Yards"}, "object_type"),
    ],
)
def test_a_record_outside_the_ontology_is_rejected_and_counted(extract, record, cause):
    found = extract(record, ontology=ONTOLOGY)
    assert (found.facts, found.rejected) == ((), 1) and cause in found.work.dropped[0]


def test_a_date_that_the_text_does_not_give_is_ungrounded(extract):
    dates = ("1998-01-03", "1998-05-01", "1999-05-03")
    assert extract(*(LAUNCHED | {"value": day} for day in dates), ontology=ONTOLOGY).ungrounded == 3


@pytest.mark.parametrize(
    "schema", [JSON_SCHEMA, {"title": "ship", "type": "array", "items": JSON_SCHEMA}, FIELDS]
)
def test_rows_become_typed_rdf(extract, schema):
    found = extract(
        {"name": "Aurora", "launched": "1998-05-03", "capacity": 1200, "length": None, "quote": "was built"},
        {"name": "Vesta", "length": 45.5, "afloat": True},
        {"name": "Vesta", "capacity": "many"},
        {"name": "Vesta", "capacity": 999},
        schema=json.dumps(schema),
    )
    cells = {
        (found.labels[fact.subject], found.labels[fact.predicate], fact.object)
        for fact in found.facts
        if isinstance(fact.object, Literal)
    }
    assert cells == {
        ("Aurora", "name", Literal("Aurora")),
        ("Aurora", "launched", Literal("1998-05-03", datatype=XSD.date)),
        ("Aurora", "capacity", Literal(1200)),
        ("Vesta", "name", Literal("Vesta")),
        ("Vesta", "length", Literal("45.5", datatype=XSD.decimal)),
        ("Vesta", "afloat", Literal(True)),
    }
    assert (found.rejected, found.ungrounded) == (1, 1)
    assert (found.facts[0].predicate, found.facts[0].object) == (RDF.type, iris.entity("ship"))
    assert found.facts[0].span.of(TEXT) == TEXT.removesuffix(" Vesta is 45.50 metres long.")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"ontology": ONTOLOGY[:-9]}, "not Turtle"),
        ({"ontology": ""}, "no triples"),
        ({"ontology": "<urn:a> <urn:b> <urn:c> ."}, "no class"),
        ({"schema": "{"}, "not valid JSON"),
        ({"schema": "{}"}, "properties"),
        ({"schema": '{"fields": [{"name": "a", "type": "blob"}]}'}, "blob"),
    ],
)
def test_a_bad_file_is_named_before_any_call(extract, server, files, cause):
    with pytest.raises(InputError, match=cause):
        extract(**files)
    assert not server.requests


def test_an_ontology_too_large_for_the_context_is_refused(extract):
    with pytest.raises(UsageError, match="WHEREFROM_LLM_CONTEXT"):
        extract(ontology=ONTOLOGY + "".join(f":Kind{n} a owl:Class ." for n in range(1000)))


@pytest.mark.parametrize("declared", ["UTF-8", "UTF-16"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_an_ontology_may_be_rdf_xml_in_utf_16(write, encoding, declared):
    xml = rdflib.Graph().parse(data=ONTOLOGY).serialize(format="xml").replace("utf-8", declared, 1)
    found = Ontology(write("ships.owl", f"\ufeff{xml}".encode(encoding)), ["en"])
    assert found.classes.get("shipyard").node == EX.C7
