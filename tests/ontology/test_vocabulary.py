"""ontology/wherefrom.ttl against what the product writes."""

import re
from collections import defaultdict
from pathlib import Path

import pytest
import rdflib
from pyoxigraph import Literal, NamedNode, Quad
from rdflib import OWL, RDF, RDFS, URIRef

import wherefrom
from support import all_quads
from wherefrom import resources
from wherefrom.query.functions import FUNCTIONS
from wherefrom.vocab import PREFIXES, PROV, TG, WF

ONTOLOGY = rdflib.Graph().parse(resources.ONTOLOGY / "wherefrom.ttl")
PROPERTIES = (OWL.ObjectProperty, OWL.DatatypeProperty)
DECLARED = {
    str(term)
    for kind in (OWL.Class, OWL.AnnotationProperty, *PROPERTIES)
    for term in ONTOLOGY.subjects(RDF.type, kind)
    if isinstance(term, URIRef)
}
BUILT_IN = {str(RDF.type), str(RDFS.label), f"{RDF}reifies"}


def own(quads):
    """All but the facts, whose terms are the user's."""
    return [quad for quad in quads if not re.search(r":(facts|loaded:\w+)$", quad.graph_name.value)]


def undeclared(quads):
    classes = {quad.object.value for quad in quads if quad.predicate.value == str(RDF.type)}
    return ({quad.predicate.value for quad in quads} | classes) - DECLARED - BUILT_IN


def members(expression):
    union = ONTOLOGY.value(expression, OWL.unionOf)
    return set(ONTOLOGY.items(union)) if union else {expression}


def misfits(quads):
    """The properties that are used outside their domain or range, by the classes that the store asserts.
    Of a node that has only PROV-O's classes or none, the uses must have one of our classes in common."""
    asserted, possible, faults = defaultdict(set), {}, set()
    for quad in quads:
        if quad.predicate.value == str(RDF.type):
            asserted[quad.subject].add(URIRef(quad.object.value))

    def under(classes):
        return {sub for each in classes for sub in ONTOLOGY.transitive_subjects(RDFS.subClassOf, each)}

    def fits(node, expression):
        if expression in (None, OWL.Thing):
            return True
        ours = {kind for kind in asserted[node] if not kind.startswith(PROV.base)}
        everything = set(ONTOLOGY.subjects(RDF.type, OWL.Class))
        known = possible.get(node) or ours or under(asserted[node]) or everything
        possible[node] = known & under(members(expression))
        return bool(possible[node])

    for quad in quads:
        predicate, value = URIRef(quad.predicate.value), quad.object
        kind, end = ONTOLOGY.value(predicate, RDF.type), ONTOLOGY.value(predicate, RDFS.range)
        if kind == OWL.DatatypeProperty:
            good = isinstance(value, Literal) and end in (RDFS.Literal, URIRef(value.datatype.value))
        elif kind == OWL.ObjectProperty:
            # A file's URI is both its location and its document.
            good = isinstance(value, NamedNode) and (quad.predicate == PROV.atLocation or fits(value, end))
        else:
            continue
        if not (good and fits(quad.subject, ONTOLOGY.value(predicate, RDFS.domain))):
            faults.add(str(predicate))
    return faults


@pytest.fixture(scope="module")
def stored(history):
    return own(all_quads(history.app))


def test_every_term_in_a_store_is_declared(stored):
    assert not undeclared(stored)
    assert undeclared([Quad(WF.x, WF.novel, WF.y)]) == {WF.novel.value}


def test_the_store_under_test_holds_every_property_that_lasts(stored):
    passing = {"unreadRevisionOf", "skipped", "rereadBy", "encodingChosenFor", "trimmedAtTime"}
    passing |= {"pendingFor", "pendingSince", "job", "erasing"}
    remote_only = {"cacheKey", "dialect", "pendingRedaction"}
    in_facts_only = {"mentions", "statement"}
    implied = {"hadMember", "wasInformedBy"}
    properties = {str(term) for kind in PROPERTIES for term in ONTOLOGY.subjects(RDF.type, kind)}
    unused = properties - {quad.predicate.value for quad in stored}
    scored = {"refusesGraph", "confidence", "why", "usedModel", "modelKind", "modelDigest"}
    scored |= {"queryPlan", "readVersion", "readAs", "sparql", "planJson", "resultJson", "ocr"}
    scored |= {"maxRows", "citedClause", "citedOcr", "linkMethod"}
    assert {
        re.split("[#/:]", term)[-1] for term in unused
    } - scored == passing | remote_only | in_facts_only | implied


def test_domains_and_ranges_are_true_of_a_store(history, stored):
    assert not misfits(stored)
    session = history.traces["built"].iris.session
    assert misfits([*stored, Quad(session, TG.pageNumber, Literal(1))]) == {TG.pageNumber.value}
    assert misfits([*stored, Quad(session, TG.query, Literal(1))]) == {TG.query.value}


def test_every_term_that_the_source_names_is_declared():
    named = set()
    for path in Path(wherefrom.__file__).parent.rglob("*.py"):
        found = re.findall(r"\b(WF|TG|PROV)\.(\w+)", path.read_text(encoding="utf-8"))
        named |= {(prefix.lower(), name) for prefix, name in found if name not in ("base", "anyName")}
    for path in [*resources.SPARQL.rglob("*.r[qu]"), resources.ONTOLOGY / "shapes.ttl"]:
        named |= set(re.findall(r"(?<![\w:])(wf|tg|prov):(\w+)", path.read_text(encoding="utf-8")))
    assert {("wf", "inTrace"), ("wf", "revision")} <= named
    terms = {PREFIXES[prefix] + name for prefix, name in named}
    missing = terms - DECLARED - {function.value for function in FUNCTIONS}
    assert not missing


def test_every_term_is_explained_and_every_property_bounded():
    for term in map(URIRef, DECLARED):
        assert ONTOLOGY.value(term, RDFS.label) and ONTOLOGY.value(term, RDFS.comment), term
    properties = {term for kind in PROPERTIES for term in ONTOLOGY.subjects(RDF.type, kind)}
    assert all(ONTOLOGY.value(term, RDFS.range) for term in properties)
    about_anything = {str(term) for term in properties if not ONTOLOGY.value(term, RDFS.domain)}
    assert about_anything == {
        term.value for term in (PROV.atLocation, WF.mentions, WF.statement, WF.vector, WF.pendingSince)
    }
