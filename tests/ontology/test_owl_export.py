"""The ontology and `export --owl`, as Protégé reads them."""

import gzip
import re

import pyoxigraph
import pytest
import rdflib
from history import BUILT, SAILS
from hypothesis import given
from hypothesis import strategies as st
from owl_tools import hermit, owlapi
from pyoxigraph import Literal, RdfFormat
from rdflib import OWL, RDF, RDFS, URIRef

from support import run
from wherefrom import Wherefrom, resources
from wherefrom.errors import NotFoundError, UsageError
from wherefrom.owl import export_owl
from wherefrom.owl.literals import owl_literal
from wherefrom.vocab import PREFIXES, XSD

ONTOLOGY = resources.ONTOLOGY / "wherefrom.ttl"
WF, TG = (rdflib.Namespace(PREFIXES[prefix]) for prefix in ("wf", "tg"))
PROLOGUE = (
    "".join(f"@prefix {prefix}: <{base}> .\n" for prefix, base in PREFIXES.items()) + "@prefix : <urn:x:> .\n"
)
# What OWL 2 DL, RDF/XML, OWLAPI or HermiT would refuse or misread.
AWKWARD = r"""
:a :launched "1998-05-03"^^xsd:date , "1998"^^xsd:gYear , "x"^^:unit , "<b>"^^rdf:XMLLiteral .
:a :size "many"^^xsd:integer , "1e400"^^xsd:decimal , 1.5e300 .
:a :size 123456789012345678901234567890 , true , "INF"^^xsd:float .
:a :seen "2020-02-30T00:00:00Z"^^xsd:dateTime , "2020-01-01T10:00:00.123456+02:00"^^xsd:dateTime .
:a :seen "-0044-03-15T12:00:00"^^xsd:dateTime , "1999-01-01T10:00:00"^^xsd:dateTime .
:a :note "bell\u0007 nul\u0000 \uFFFF" , " line\r\nend " , "" , "]]> & <" , "🚢" .
:a :note "سفينة"@ar--rtl , "ship"@x-sea , "船"@zh-Hant-TW , "Schiff"@de-CH-1996 , "\u0085\u2028\u007F" .
:a :either :b , "text" ; <urn:x:1998> :b ; <urn:x:%E6%9D%B1> "c" ; <urn:x:🚢> :b .
:a <http://example.org/p/> :b .
:a a <urn:x:1%29> , "a literal" , owl:Nothing , prov:Entity , prov:Activity , :Left , :Right .
:a owl:sameAs :b ; owl:differentFrom :b ; prov:wasDerivedFrom "a literal" ; tg:pageNumber :b .
:a wf:mentions "a literal" ; wf:statement :b , 5 ; dc:title :b .
:a dc:creator :b ; dcterms:created "1998" ; skos:broader :b .
:a rdfs:label :b ; rdfs:seeAlso owl:Thing ; :list ( 1 ) ; :blank [ :genid <urn:x:genid1> ] .
:r rdf:reifies <<( :a :either :b )>> ; a rdf:Statement , owl:Axiom .
<urn:x:> a owl:Ontology ; owl:imports <urn:x:elsewhere> .
:Left a owl:Class ; owl:disjointWith :Right ; rdfs:subClassOf :Right .
:Left rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :size ] .
:size a owl:FunctionalProperty , owl:ObjectProperty ; rdfs:range xsd:date ; rdfs:label "size" ; :size 1 .
prov:Activity rdfs:subClassOf prov:Entity . :rule a <http://www.w3.org/2003/11/swrl#Imp> .
"""
AWKWARD_EDGES = len(list(pyoxigraph.parse(PROLOGUE + AWKWARD, RdfFormat.TURTLE)))
CONTROLS = {
    "date.owl": '<urn:x:> a owl:Ontology . :p a owl:DatatypeProperty . :a :p "1998-05-03"^^xsd:date .',
    "clash.owl": ONTOLOGY.read_text(encoding="utf-8")
    + ':a a owl:NamedIndividual ; tg:query "?" ; wf:rank 1 .',
    "empty-class.owl": ONTOLOGY.read_text(encoding="utf-8") + "tg:Page rdfs:subClassOf wf:Session .",
}


@pytest.fixture(scope="module")
def folder(history, tmp_path_factory):
    folder = tmp_path_factory.mktemp("owl")
    (folder / "source.ttl").write_text(PROLOGUE + AWKWARD, encoding="utf-8")
    with Wherefrom(folder / "store", embedder="none") as app:
        app.load(folder / "source.ttl")
        for suffix in ("owl", "ttl"):
            app.export(folder / f"awkward.{suffix}", form="owl")
            history.app.export(folder / f"collection.{suffix}", form="owl")
    for name, trace in history.traces.items():
        history.app.export(folder / f"{name}.owl", form="owl", session=trace.session)
    history.app.export(folder / "built.ttl", form="owl", session=history.session("built"))
    (folder / "source.ttl").unlink()
    (folder / "controls").mkdir()
    for name, text in {**CONTROLS, "ontology.owl": ONTOLOGY.read_text(encoding="utf-8")}.items():
        rdflib.Graph().parse(data=PROLOGUE + text).serialize(folder / "controls" / name, format="xml")
    return folder


@pytest.fixture(scope="module")
def loaded(folder):
    return owlapi([ONTOLOGY, *folder.glob("*.*"), folder / "controls" / "date.owl"])


def edges(axioms):
    return [axiom for axiom in axioms if "Annotation(<urn:wherefrom:ns:statedIn>" in axiom]


def test_the_ontology_and_every_export_load_whole_and_are_in_owl_2_dl(folder, loaded):
    terms = len(re.findall(r"(?m)^\w+:\w+ a owl:", ONTOLOGY.read_text(encoding="utf-8")))
    assert sum(axiom.startswith("Declaration") for axiom in loaded[ONTOLOGY]["axiom"]) == terms > 100
    for file in (ONTOLOGY, *folder.glob("*.*")):
        found = loaded[file]
        assert found["format"] == [{".ttl": "Turtle", ".owl": "RDF/XML Syntax"}[file.suffix]], file
        assert not found["violation"] + found["unparsed"] + found["import"], file
        assert set(loaded[ONTOLOGY]["axiom"]) <= set(found["axiom"]), file
    assert "date" in loaded[folder / "controls" / "date.owl"]["violation"][0]


def test_every_source_of_every_edge_is_an_annotated_axiom(history, folder, loaded):
    for name, trace in history.traces.items():
        cited = [item for edge in trace.edges for item in edge.edge.evidence if item.title != "[redacted]"]
        assert len(edges(loaded[folder / f"{name}.owl"]["axiom"])) == len(cited), name
    facts = sum(
        len(list(history.app.query("document-facts", document=version.document)))
        for version in history.app.documents()
    )
    for suffix in ("owl", "ttl"):
        assert len(edges(loaded[folder / f"collection.{suffix}"]["axiom"])) == facts
        assert len(edges(loaded[folder / f"awkward.{suffix}"]["axiom"])) == AWKWARD_EDGES
    assert sorted(loaded[folder / "built.ttl"]["axiom"]) == sorted(loaded[folder / "built.owl"]["axiom"])
    assert any(
        f'statedAs> "{BUILT}"' in axiom and "Page 2 → Yard Review" in axiom
        for axiom in loaded[folder / "built.owl"]["axiom"]
    )


def test_hermit_finds_the_ontology_and_every_export_consistent(folder):
    files = [folder / "controls" / "ontology.owl", *folder.glob("*.owl")]
    sound, report = hermit(files)
    assert sound == len(files), report


def test_hermit_would_find_a_contradiction(folder):
    sound, report = hermit([folder / "controls" / name for name in ("empty-class.owl", "clash.owl")])
    assert sound == 0 and "Page" in report and "nconsistent" in report, report


def test_a_trace_brings_the_version_that_it_used_and_no_later_one(history, folder):
    graph = rdflib.Graph().parse(folder / "sails.owl")
    (item,) = history.traces["sails"].edges[0].edge.evidence
    evidence, chunk = URIRef(item.node.value), URIRef(item.found_in.value)
    assert set(graph.subjects(RDF.type, TG.Document)) == {URIRef(item.version.value)}
    chain = set(
        graph.transitive_objects(graph.value(None, TG.contains, evidence), rdflib.PROV.wasDerivedFrom)
    )
    assert {str(graph.value(node, RDFS.label)) for node in chain} >= {"Chunk 2", "Routes", "Fleet Handbook"}
    start, length = (int(graph.value(evidence, term)) for term in (TG.sourceCharOffset, TG.sourceCharLength))
    assert graph.value(chunk, TG.content)[start : start + length] == SAILS
    assert (evidence, RDF.type, WF.Evidence) in graph
    assert "Narvik" not in (folder / "sails.owl").read_text(encoding="utf-8")


def test_every_individual_has_a_label_that_is_no_hash(folder):
    for file in folder.glob("*.owl"):
        graph = rdflib.Graph().parse(file)
        for node in graph.subjects(RDF.type, OWL.NamedIndividual):
            labels = [label for label in graph.objects(node, RDFS.label) if isinstance(label, rdflib.Literal)]
            assert labels, (file, node)
            assert file.stem == "awkward" or not re.search("[0-9a-f]{20}", labels[0]), (file, node)


def test_rejected_candidates_are_left_out_unless_asked_for(history, folder, tmp_path):
    trace = history.traces["built"]
    export_owl(history.app.collection(), tmp_path / "all.owl", trace.iris, rejected=True)
    selected, every = (
        set(rdflib.Graph().parse(file).subjects(RDF.type, WF.Candidate))
        for file in (folder / "built.owl", tmp_path / "all.owl")
    )
    assert len(selected) == len(trace.edges) < len(every) == len(trace.candidates)


def test_a_collection_brings_only_what_is_current(folder):
    text = (folder / "collection.ttl").read_text(encoding="utf-8")
    assert "Narvik" in text and not re.search("Tromsø|Minerva|Who built", text)


def test_what_had_to_be_changed_says_what_it_was(folder):
    graph, a = rdflib.Graph().parse(folder / "awkward.owl"), URIRef("urn:x:a")
    axiom = graph.value(None, OWL.annotatedTarget, rdflib.Literal("1998-05-03"))
    assert graph.value(axiom, WF.originalDatatype) == rdflib.XSD.date
    for original in (OWL.sameAs, URIRef("urn:x:1998")):
        assert graph.value(a, graph.value(None, WF.standsFor, rdflib.Literal(str(original)))) == URIRef(
            "urn:x:b"
        )
    assert {"bell␇ nul␀ \ufffd", " line\r\nend ", "🚢"} < set(
        map(str, graph.objects(a, URIRef("urn:x:note")))
    )
    assert (URIRef("urn:x:Left"), RDFS.subClassOf, URIRef("urn:x:Right")) in graph
    assert (a, URIRef("urn:x:1998"), URIRef("urn:x:b")) in rdflib.Graph().parse(folder / "awkward.ttl")


@given(st.text(), st.sampled_from([XSD.string, XSD.integer, XSD.dateTime, XSD.double, XSD.date]))
def test_any_literal_becomes_one_that_xml_can_carry(text, datatype):
    literal = owl_literal(Literal(text, datatype=datatype))
    assert len(literal.value) == len(text)
    assert not re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", literal.value)
    assert not rdflib.Literal(literal.value, datatype=literal.datatype.value).ill_typed


def test_the_command_exports_a_trace_whichever_collection_is_set(history, folder, tmp_path):
    history.app.close()
    arguments = (
        "export",
        tmp_path / "T.OWL.gz",
        "--owl",
        "--session",
        history.session("loaded"),
        "-C",
        "other",
    )
    assert run(*arguments, store=history.folder / "store").returncode == 0
    written = rdflib.Graph().parse(data=gzip.decompress((tmp_path / "T.OWL.gz").read_bytes()), format="xml")
    assert len(written) == len(rdflib.Graph().parse(folder / "loaded.owl"))
    assert (
        URIRef("urn:example:vesta"),
        URIRef("urn:example:homePort"),
        URIRef("urn:example:bergen"),
    ) in written


def test_a_mistake_is_named_and_leaves_no_file(history, tmp_path):
    with pytest.raises(UsageError, match="must end in"):
        history.app.export(tmp_path / "a.nq", form="owl")
    with pytest.raises(NotFoundError, match="no session"):
        history.app.export(tmp_path / "a.owl", form="owl", session="00000000-0000-0000-0000-000000000000")
    history.app.close()
    with Wherefrom(history.folder / "store", collection="other") as app, pytest.raises(NotFoundError):
        app.export(tmp_path / "a.owl", form="owl")
    assert not list(tmp_path.iterdir())
