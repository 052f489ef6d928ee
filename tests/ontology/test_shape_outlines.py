"""`verify` spares pySHACL a piece whose outlines it knows. No broken piece may pass for that."""

import pyoxigraph
import pytest
import rdflib
from rdflib import SH

from wherefrom import resources
from wherefrom.audit.shapes import Shapes
from wherefrom.store.describe import Description
from wherefrom.trace.read import trace_quads
from wherefrom.vocab import PREFIXES

VERSION = """INSERT DATA { GRAPH <urn:g> {
  <urn:v> a tg:Document ; prov:specializationOf <urn:d> ; dc:title "t" ; wf:kind "rdf" ; wf:sha256 "%s" ;
    prov:atLocation <urn:f> ; prov:generatedAtTime "2026-01-01T00:00:00Z"^^xsd:dateTime .
  <urn:w> a tg:Document ; prov:specializationOf <urn:d> ; dc:title "t" ; wf:kind "attached" ;
    prov:atLocation <urn:f> ; prov:generatedAtTime "2026-01-01T00:00:00Z"^^xsd:dateTime .
  <urn:s> a tg:Subgraph ; wf:factGraph <urn:facts> ; wf:inVersion <urn:v> ; prov:wasDerivedFrom <urn:v> ;
    prov:wasGeneratedBy <urn:a> .
} }""" % ("0" * 64)


def changed(quads, *updates):
    store = pyoxigraph.Store()
    store.extend(quads)
    for update in updates:
        store.update(update, prefixes=PREFIXES)
    return list(store)


def setting(predicate, value):
    old = f"GRAPH ?g {{ ?s {predicate} ?o }}"
    return f"DELETE {{ {old} }} INSERT {{ GRAPH ?g {{ ?s {predicate} {value} }} }} WHERE {{ {old} }}"


def complaints(broken, *valid):
    shapes = Shapes()
    for piece in valid:
        assert not shapes.problems(Description(piece).nodes)
    return " ".join(problem.message for problem in shapes.problems(Description(broken).nodes))


@pytest.fixture
def quads(history):
    return lambda name: trace_quads(history.app.store, history.traces[name].iris)


@pytest.mark.parametrize(
    ("update", "said"),
    [
        (setting("prov:wasGeneratedBy", "<urn:other>"), "its own trace"),
        (setting("prov:startedAtTime", '"yesterday"^^xsd:dateTime'), "time at which it began"),
    ],
)
def test_a_broken_trace_does_not_pass_for_a_valid_one_like_it(quads, update, said):
    assert said in complaints(changed(quads("sails"), update), quads("sails"))


def test_an_answer_with_no_edges_does_not_pass_as_half_of_each_of_two_valid_traces(quads):
    unlinked = (f"DELETE WHERE {{ GRAPH ?g {{ ?s {link} ?o }} }}" for link in ("tg:selectedEdge", "wf:cites"))
    refused = changed(quads("sails"), *unlinked, setting("wf:status", '"no-evidence"'))
    broken = changed(refused, setting("wf:status", '"answered"'))
    assert "must have a selected edge" in complaints(broken, refused, quads("sails"))


def test_a_loaded_subgraph_must_be_derived_from_its_own_version():
    valid = changed([], VERSION)
    assert "it is derived from" in complaints(changed(valid, setting("wf:inVersion", "<urn:w>")), valid)


def test_one_odd_but_valid_value_does_not_vouch_for_another(quads):
    odd = changed(quads("sails"), setting("wf:rank", "1.5"))
    assert "one rank" in complaints(changed(odd, setting("wf:rank", "-1.5")), odd)


def test_the_shapes_use_no_kind_of_constraint_that_an_outline_cannot_see():
    shapes = rdflib.Graph().parse(resources.ONTOLOGY / "shapes.ttl")
    used = {predicate.removeprefix(str(SH)) for predicate in shapes.predicates() if predicate in SH}
    seen = """alternativePath class datatype equals hasValue in inversePath maxCount message minCount
        minInclusive node nodeKind not or path pattern property qualifiedMinCount qualifiedValueShape
        targetClass targetObjectsOf targetSubjectsOf"""
    assert used <= set(seen.split())
    counts = {count.value for bound in (SH.minCount, SH.maxCount) for count in shapes.objects(None, bound)}
    assert counts == {1}
    assert {least.value for least in shapes.objects(None, SH.minInclusive)} <= {0, 1}
