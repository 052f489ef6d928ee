"""`/sparql`, as real clients use it."""

import json
import re
import shutil
import subprocess

import pytest
import rdflib
import requests
import SPARQLWrapper
from hypothesis import given
from hypothesis import strategies as st
from rdflib.plugins.stores.sparqlstore import SPARQLStore

from live_server import serving
from support import require
from wherefrom.query.formats import FORMATS
from wherefrom.query.unbalanced import unbalanced
from wherefrom.serve.negotiation import acceptable

NAME = 'SELECT ?name { ?s skos:prefLabel ?name FILTER(?name = "Gdańsk"@en) }'
PORT = "CONSTRUCT WHERE { ?s <http://example.org/liesOn> ?o }"
FACTS, LABELS = "urn:wherefrom:graph:default:facts", "urn:wherefrom:graph:default:labels"


def get(url, query, headers=None, **parameters):
    return requests.get(f"{url}/sparql", {"query": query} | parameters, headers=headers)


@pytest.mark.parametrize(
    ("method", "form"), [("GET", "urlencoded"), ("POST", "urlencoded"), ("POST", "postdirectly")]
)
def test_sparqlwrapper_in_each_way_of_sending(url, method, form):
    client = SPARQLWrapper.SPARQLWrapper(f"{url}/sparql", returnFormat="json")
    client.setMethod(method)
    client.setRequestMethod(form)
    client.setQuery(NAME)
    assert client.queryAndConvert()["results"]["bindings"][0]["name"]["value"] == "Gdańsk"


def test_sparqlwrapper_with_its_default_formats(url):
    client = SPARQLWrapper.SPARQLWrapper(f"{url}/sparql")
    client.setQuery(NAME)
    assert "Gdańsk" in client.queryAndConvert().toxml()
    client.setQuery(PORT)
    assert len(client.queryAndConvert()) == 1


def test_rdflib_reads_it_as_a_graph(url):
    store = SPARQLStore(f"{url}/sparql")
    graph = rdflib.Graph(store, rdflib.graph.DATASET_DEFAULT_GRAPH_ID)
    names = set(graph.objects(rdflib.URIRef("http://example.org/gda"), rdflib.SKOS.prefLabel))
    assert names == {rdflib.Literal("Gdańsk", "en"), rdflib.Literal("Danzig", "de")}
    assert len(graph.query(PORT).graph) == 1
    assert 0 < len(rdflib.Graph(store, LABELS)) < len(graph)


def test_curl(url):
    curl = require(shutil.which("curl"), "curl")
    command = [curl, "-fsS", "--noproxy", "*", f"{url}/sparql", "--data-urlencode", f"query={NAME}"]
    assert json.loads(subprocess.check_output(command))["results"]["bindings"][0]["name"]["value"] == "Gdańsk"


@pytest.mark.parametrize(
    ("query", "accept", "media_type", "content"),
    [
        (NAME, "text/csv", "text/csv", "name\r\nGdańsk\r\n"),
        (NAME, "text/csv;q=0.5, text/tab-separated-values", "text/tab-separated-values", '"Gdańsk"@en'),
        (NAME, "text/turtle, */*;q=0.1", "application/sparql-results+json", '"xml:lang":"en"'),
        (NAME, "application/sparql-results+json;q=0, */*", "application/sparql-results+xml", "<literal"),
        (PORT, "*/*", "text/turtle", "Baltic_Sea> ."),
        (PORT, "application/n-triples", "application/n-triples", "Baltic_Sea> ."),
        (PORT, "application/ld+json", "application/ld+json", '"@id"'),
    ],
)
def test_the_best_format_that_fits_the_query_is_sent(url, query, accept, media_type, content):
    reply = get(url, query, {"accept": accept})
    assert reply.headers["content-type"].partition(";")[0] == media_type
    assert content in reply.content.decode()


@given(st.text(alphabet="text/csv*;q=0.1, naif"))
def test_any_accept_header_gives_known_formats(accept):
    assert set(acceptable(accept)) <= FORMATS.keys()


def test_a_browser_gets_csv_without_formulas_and_a_program_gets_it_exact(url):
    query = "SELECT ?o { ?s <http://example.org/note> ?o }"
    assert "\n=1+1" in get(url, query, {"accept": "text/csv"}).text
    assert "\n'=1+1" in get(url, query, {"accept": "text/csv", "sec-fetch-dest": "empty"}).text
    assert "\n'=1+1" in get(url, query, format="csv").text


def test_csv_as_a_download_tells_a_spreadsheet_its_encoding(url):
    for reply in get(url, NAME, format="csv"), get(url, NAME, {"accept": "text/csv, text/html;q=0.1"}):
        assert reply.content == "\ufeffname\r\nGdańsk\r\n".encode()
        assert reply.headers["content-disposition"].startswith("attachment")


def test_rdflib_reads_a_trace_and_its_reifiers(filled, url):
    trace = filled.ask("Who approves a change to the Purchasing Policy?")
    store, traces = SPARQLStore(f"{url}/sparql"), "urn:wherefrom:graph:explainability:traces"
    graph = rdflib.Graph(store, traces).query("CONSTRUCT WHERE { ?s ?p ?o }").graph
    triple = trace.edges[0].edge.triple
    assert (rdflib.URIRef(trace.session), None, None) in graph
    assert (None, rdflib.RDF.subject, rdflib.URIRef(triple.subject.value)) in graph
    assert (None, rdflib.URIRef(f"{rdflib.RDF}reifies"), None) not in graph
    assert any(
        triple.subject.value in value for value in rdflib.Graph(store, traces).objects() if "<<(" in value
    )


@pytest.mark.parametrize("form", ["CONSTRUCT { ?s ?p ?o }", "SELECT ?o"])
def test_a_client_that_asks_for_rdf_1_2_gets_triple_terms(url, form):
    def terms(prologue="", version=""):
        accept = {"accept": f"text/turtle{version}, text/tab-separated-values{version}"}
        where = "{ BIND(rdf:reifies AS ?p) ?s ?p ?o } LIMIT 1"
        return re.findall(r'(?<!")<<\(', get(url, f"{prologue} {form} {where}", accept).text)

    assert (terms(), terms('VERSION "1.2"'), terms(version='; version="1.2"')) == ([], ["<<("], ["<<("])


def test_a_relative_iri_is_resolved_against_the_endpoint(url):
    assert get(url, "CONSTRUCT { <s> <p> 1 } WHERE {}").text.startswith(f"<{url}/s> <{url}/p> 1")


@pytest.mark.parametrize(
    ("line", "column", "cause"),
    [
        ("?s <http://example.org/p ?o .", 4, "this < has no closing >"),
        ("FILTER(?s = <urn:example:s)", 13, "this < has no closing >"),
        ('?s ?p "a # b .', 7, 'this " has no closing " on its line'),
        ("?s ?p '''a .", 7, "has no closing '''"),
        ("FILTER(STRLEN('𝒜)') < 3", 7, "this ( has no closing )"),
        ("?s ?p [ ?q 1 .", 7, "this [ has no closing ]"),
        ("FILTER(?o <3))", 14, "this ) closes nothing"),
    ],
)
def test_an_unbalanced_bracket_or_quote_is_named_at_its_own_line(url, line, column, cause):
    query = (
        "SELECT * { # it's {\n" + "?a ?b <urn:x#y> .\n" * 8 + line + "\n?a ?b ?c ." * 6 + "\n?a ?b <urn:z> }"
    )
    error = get(url, query).json()["error"]
    assert (error["line"], error["column"]) == (10, column) and cause in error["message"]


@given(
    st.lists(
        st.sampled_from(
            ["{ ?a ?b '})' }", "FILTER(?a<?b)", 'BIND("""\n(" """ AS ?x)', "# '(\n", "[] ?b <u:(>."]
        )
    )
)
def test_brackets_in_strings_comments_and_iris_are_not_counted(parts):
    query = f"SELECT * {{ {' '.join(parts)} }}"
    assert unbalanced(query) is None and unbalanced(query[:-1]).offset == 9


def test_dataset_parameters_replace_the_union_and_from(url):
    def holds(query, **graphs):
        return get(url, query, **{f"{kind}-graph-uri": iri for kind, iri in graphs.items()}).json()["boolean"]

    assert holds("ASK { ?s wf:statement ?o ; rdfs:label ?label }", default=[FACTS, LABELS])
    assert not holds(f"ASK FROM <{FACTS}> {{ ?s wf:statement ?o }}", default=LABELS)
    assert not holds("ASK { GRAPH ?g { ?s ?p ?o } }", default=FACTS)
    assert holds("ASK { GRAPH ?g { ?s wf:statement ?o } }", named=FACTS)
    assert not holds("ASK { ?s ?p ?o }", named=FACTS)


def test_the_service_describes_itself(url):
    graph = rdflib.Graph().parse(f"{url}/sparql")
    sd = rdflib.Namespace("http://www.w3.org/ns/sparql-service-description#")
    service = graph.value(None, sd.endpoint, rdflib.URIRef(f"{url}/sparql"))
    assert (service, sd.feature, sd.UnionDefaultGraph) in graph
    assert (service, sd.extensionFunction, rdflib.URIRef("urn:wherefrom:ns:quote")) in graph


def direct(body, media_type="application/sparql-query"):
    return {"method": "POST", "data": body, "headers": {"content-type": media_type}}


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        (direct("SELECT"), 400),
        (direct(b"ASK { ?s ?p '\xff' }"), 400),
        ({"method": "GET", "params": {"query": ["ASK {}", "ASK {}"]}}, 400),
        ({"method": "GET", "params": {"query": "ASK {}", "default-graph-uri": "no iri"}}, 400),
        ({"method": "POST", "data": {"update": "DROP ALL"}}, 403),
        (direct("DROP ALL", "application/sparql-update"), 403),
        (direct("DROP ALL"), 403),
        ({"method": "PUT"}, 405),
        ({"method": "GET", "params": {"query": "ASK {}"}, "headers": {"accept": "text/turtle"}}, 406),
        (direct(iter([b"#" * (1 << 20)] * 5)), 413),
        (direct("ASK {}", "text/plain"), 415),
        (direct("ASK " + "{" * 50_000 + "}" * 50_000), 422),
    ],
)
def test_a_bad_request_gets_its_status_and_the_server_lives_on(url, request_, status):
    reply = requests.request(url=f"{url}/sparql", **request_)
    assert reply.status_code == status and reply.json()["error"].keys() >= {"type", "message"}
    assert get(url, "ASK { ?s a tg:Chunk }").json()["boolean"]


@pytest.mark.parametrize(
    ("limit", "select", "status"), [("timeout", "(COUNT(*) AS ?n)", 503), ("max_result", "*", 422)]
)
def test_a_query_past_a_limit_never_gets_a_200(filled, limit, select, status):
    with serving(filled, **{limit: 1}) as url:
        reply = get(url, f"SELECT {select} {{ ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }}")
    assert reply.status_code == status
