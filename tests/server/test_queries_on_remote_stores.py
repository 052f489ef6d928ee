"""Users' queries against real servers that also hold somebody else's graph."""

import pytest
import requests

import servers
from wherefrom import Wherefrom
from wherefrom.query.errors import RefusedError

THEIRS = "http://example.org/payroll"


@pytest.fixture(scope="module", params=["oxigraph", "virtuoso"])
def shared(request, tmp_path_factory, fill):
    with getattr(servers, request.param)(tmp_path_factory.mktemp("server")) as server:
        update = f"INSERT DATA {{ GRAPH <{THEIRS}> {{ <urn:s> <urn:salary> 1 }} }}"
        requests.post(server.update_url, {"update": update}).raise_for_status()
        with Wherefrom(**server.settings, embedder="none") as app:
            yield fill(app)


@pytest.mark.parametrize(
    ("query", "copied"),
    [
        ("SELECT ?t { ?v dc:title ?t } ORDER BY STR(?t)", False),
        ("CONSTRUCT { ?s ?p ?o } { ?s <http://example.org/liesOn> ?o ; ?p ?o }", False),
        ("SELECT DISTINCT (wf:quote(?e) AS ?q) { ?e tg:sourceCharOffset ?n } ORDER BY ?q", True),
    ],
)
def test_results_are_those_of_an_embedded_store(shared, filled, caplog, query, copied):
    expected = list(map(tuple, filled.sparql(query)))
    assert expected and list(map(tuple, shared.sparql(query))) == expected
    assert ("on a copy" in caplog.text) == copied


def test_the_specifications_pattern_works_in_both_dialects(shared):
    assert shared.sparql("ASK { ?subgraph tg:contains << ?s <http://example.org/liesOn> ?o >> }").boolean


@pytest.mark.parametrize(
    ("query", "dataset"),
    [
        ("SELECT * { ?s <urn:salary> ?o }", {}),
        (f"SELECT * {{ GRAPH <{THEIRS}> {{ ?s ?p ?o }} }}", {}),
        (
            "SELECT * { GRAPH ?g { ?s <urn:salary> ?o } }",
            {},
        ),
        (f"SELECT * {{ VALUES ?g {{ <{THEIRS}> }} GRAPH ?g {{ ?s ?p ?o }} }}", {}),
        (f"SELECT * FROM <{THEIRS}> {{ ?s ?p ?o }}", {}),
        ("SELECT * { ?s ?p ?o }", {"default_graphs": [THEIRS]}),
        ("DESCRIBE <urn:s>", {}),
    ],
)
def test_other_graphs_of_the_store_are_out_of_reach(shared, query, dataset):
    assert list(shared.sparql(query, **dataset)) == []


def test_an_update_is_not_handed_on(shared):
    with pytest.raises(RefusedError):
        shared.sparql(f"CLEAR GRAPH <{THEIRS}>")
