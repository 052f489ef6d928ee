"""ontology/shapes.ttl, run by plain pySHACL."""

import pyoxigraph
import pyshacl
import pytest
import rdflib
from pyoxigraph import RdfFormat, Triple
from rdflib import SH

from support import all_quads
from wherefrom import resources
from wherefrom.trace.read import trace_quads
from wherefrom.vocab import PREFIXES, RDF

SHAPES = rdflib.Graph().parse(resources.ONTOLOGY / "shapes.ttl")


def view(quads):
    """In RDF 1.1, and without the facts."""
    store = pyoxigraph.Store()
    for subject, predicate, value, graph in quads:
        if graph.value.endswith((":provenance", ":content", ":traces", ":seals")):
            reified = isinstance(value, Triple)
            parts = zip((RDF.subject, RDF.predicate, RDF.object), value, strict=True) if reified else None
            store.extend(pyoxigraph.Quad(subject, *pair) for pair in parts or [(predicate, value)])
    return store


def complaints(store):
    text = store.dump(format=RdfFormat.N_TRIPLES, from_graph=pyoxigraph.DefaultGraph())
    _, report, _ = pyshacl.validate(rdflib.Graph().parse(data=text, format="nt"), shacl_graph=SHAPES)
    return {str(report.value(result, SH.resultMessage)) for result in report.objects(None, SH.result)}


def broken(quads, update):
    store = view(quads)
    store.update(update, prefixes=PREFIXES)
    return complaints(store)


def test_a_whole_store_conforms(history):
    statuses = {trace.status for trace in history.traces.values()}
    assert statuses == {"answered", "uncertain", "no-evidence", "failed", "interrupted"}
    assert history.traces["redacted"].redacted
    assert not complaints(view(all_quads(history.app)))


def test_each_trace_conforms_without_its_sources(history):
    for name, trace in history.traces.items():
        assert not complaints(view(trace_quads(history.app.store, trace.iris))), name


def test_the_trace_of_a_killed_process_conforms(history):
    quads = trace_quads(history.app.store, history.traces["interrupted"].iris)
    assert not broken(quads, "DELETE WHERE { ?session wf:status ?status ; prov:endedAtTime ?time }")


def replace(pattern, by):
    return f"DELETE {{ {pattern} }} INSERT {{ {by} }} WHERE {{ {pattern} }}"


def remove(*predicates):
    return " ; ".join(f"DELETE WHERE {{ ?s {predicate} ?o }}" for predicate in predicates)


@pytest.mark.parametrize(
    ("name", "update", "expected"),
    [
        ("built", remove("tg:query", "tg:reasoning"), ["one question", "one reason"]),
        ("built", remove("rdf:predicate", "wf:quote"), ["must reify an edge", "one quote"]),
        ("built", remove("wf:fromVersion"), ["name the version", "pin one version"]),
        ("built", remove("wf:citation", "tg:content"), ["must cite a source", "one text"]),
        ("built", remove("tg:selectedEdge"), ["must have a selected edge", "cite selected edges only"]),
        ("built", "DELETE WHERE { ?s a tg:Synthesis }", ["must have an answer"]),
        ("built", replace("?s tg:edge ?o", "?s tg:edge <urn:x>"), ["one of the retrieved candidates"]),
        ("built", replace("?s wf:status ?o", '?s wf:status "failed"'), ["what kind of error"]),
        ("built", replace("?s prov:wasGeneratedBy ?o", "?s prov:wasGeneratedBy <urn:x>"), ["its own trace"]),
        ("llm", remove("wf:promptHash", "prov:endedAtTime"), ["hash of its prompt", "at which it ended"]),
        (
            "redacted",
            remove("wf:redactedAtTime"),
            ["reify an edge", "name the version", "pin one", "name one"],
        ),
    ],
)
def test_a_broken_trace_is_told_what_it_lacks(history, name, update, expected):
    assert_says(broken(trace_quads(history.app.store, history.traces[name].iris), update), expected)


@pytest.mark.parametrize(
    ("update", "expected"),
    [
        (remove("wf:sha256", "tg:pageNumber"), ["must have its hash", "A page must have one number"]),
        (
            remove("tg:sourceCharOffset", "rdf:object"),
            ["Evidence in text must have one offset", "one object"],
        ),
        (replace("?s tg:charOffset ?o", "?s tg:charOffset -1"), ["A chunk must have one offset"]),
        (
            remove("prov:wasDerivedFrom"),
            ["A page or section", "A chunk must be derived", "have a subgraph", "A subgraph", "A loaded"],
        ),
    ],
)
def test_a_broken_source_chain_is_told_what_it_lacks(history, update, expected):
    quads = [quad for quad in all_quads(history.app) if ":default:" in quad.graph_name.value]
    assert_says(broken(quads, update), expected)


def assert_says(messages, expected):
    assert len(messages) == len(expected), messages
    assert all(any(words in message for message in messages) for words in expected), messages
