"""Endpoints as they are found: with terms that RDF does not allow, with no named graphs, or very large."""

import re
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest
from back_ends import TURTLE, problems
from hypothesis import given
from hypothesis import strategies as st
from proxy import Response, proxy
from pyoxigraph import Literal, NamedNode

from wherefrom import Wherefrom
from wherefrom.attach import predicates
from wherefrom.errors import StoreError
from wherefrom.store import attached

GRAPH, ODD = "urn:example:odd", "<http://example.org/shop?tag[0]=x>"
TAGS = """
:mill rdfs:label "Old Mill"@en, "古磨"@zh-classical ; :colour "grey"@en-GB .
:forge rdfs:label "New Forge" ; :colour "mauve"@en-gb ; :motto "Festina"@la-classical .
"""
IRIS = f"""
:mill rdfs:label "Old Mill" ; :colour "grey" ; :owner {ODD} ; :site <http://example.org/%zz>, <relative> .
{ODD} rdfs:label "Nightjar Fund" ; :town :york . :york rdfs:label "York" .
"""
TRIPLES_ONLY = (
    "SPARQL-QUERY: queryStr={}\njava.util.concurrent.ExecutionException: com.bigdata.rdf.sparql.ast."
    "QuadsOperationInTriplesModeException: Use of WITH and GRAPH constructs in query body is not supported "
    "in triples mode.\n\tat java.util.concurrent.FutureTask.report(FutureTask.java:122)"
)


def send(server, update):
    prologue = re.sub(r"@prefix (\S+ \S+) \.", r"PREFIX \1", TURTLE)
    urlopen(server.update_url, urlencode({"update": prologue + update}).encode()).close()


@pytest.fixture(scope="module")
def jena(back_ends):
    server = back_ends("jena").home
    send(server, f"INSERT DATA {{ GRAPH <{GRAPH}> {{ {TAGS} }} }}")
    return server


@pytest.fixture(scope="module")
def virtuoso(back_ends):
    server = back_ends("virtuoso").home
    send(server, f"INSERT DATA {{ GRAPH <{GRAPH}> {{ {IRIS} }} }}")
    return server


@pytest.fixture(scope="module")
def plain(back_ends):
    server = back_ends("oxigraph").home
    items = "".join(f":Depot :stocks :i{number} . :i{number} :weight {number} ." for number in range(30))
    send(server, f"INSERT DATA {{ {items} :Mill :town :York . GRAPH :named {{ :Mill :town :Hull }} }}")
    return server


@pytest.fixture
def app(tmp_path):
    with Wherefrom(tmp_path / "store", embedder="none") as opened:
        yield opened


def test_an_invalid_iri_stops_nothing_and_paths_cross_it(app, virtuoso, tmp_path):
    app.attach(virtuoso.url, include=[GRAPH])
    assert app.ask("What is the town of the owner of the Old Mill?").values == ("York",)
    app.export(tmp_path / "all.nq")
    with Wherefrom(tmp_path / "copy", embedder="none") as copy:
        copy.restore(tmp_path / "all.nq")
        assert problems(copy) == []


def test_a_value_is_found_whether_its_tag_is_invalid_in_capitals_or_in_lower_case(app, jena):
    app.attach(jena.url, include=[GRAPH])
    wanted = {"colour grey": ("Old Mill",), "colour mauve": ("New Forge",), "motto Festina": ("New Forge",)}
    assert {value: app.ask(f"What has the {value}?").values for value in wanted} == wanted


def test_an_endpoint_that_refuses_its_own_invalid_iri_still_gives_the_rest(app, virtuoso, caplog):
    def strict(request):
        return Response(b"bad IRI", 400) if ODD in request.text else request.forward()

    with proxy(virtuoso, strict) as front:
        app.attach(front.url, include=[GRAPH])
        assert app.ask("What is the colour of the Old Mill?").values == ("grey",)
        app.ask("What is the town of the owner of the Old Mill?")
    assert "no path goes on from it" in caplog.text


@given(st.text(), st.text(min_size=1))
def test_a_stand_in_is_valid_and_never_leaves_its_place_in_a_query(iri, tag):
    node = NamedNode(attached.iri_or_stand_in(iri))
    value = Literal("x", language=attached.tag_or_stand_in(tag))
    sent = attached.with_originals(f"{node} {value}")
    assert re.fullmatch(r'<[^<>"{} \n]+> "x"@[A-Za-z0-9-]+', sent)


@pytest.mark.parametrize("include", [[], ["default"]])
def test_an_endpoint_that_refuses_graph_is_asked_for_it_only_once(app, plain, include):
    def has_graph(request):
        return re.search(r"GRAPH\s+[<?]", request.text)

    def blazegraph(request):
        return (
            Response(TRIPLES_ONLY.format(request.text).encode(), 500)
            if has_graph(request)
            else request.forward()
        )

    with proxy(plain, blazegraph) as front:
        app.attach(front.url, include=include)
        assert app.ask("What is the town of the Mill?").values == ("York",)
        assert not app.attach(front.url, include=include).changed
        assert len(list(filter(has_graph, front.seen))) == 1 and problems(app) == []
        with pytest.raises(StoreError, match="500 Internal Server Error: Use of WITH and GRAPH"):
            app.attach(front.url, exclude=[GRAPH])


def test_no_request_counts_more_than_a_sample_or_one_predicate(app, plain, monkeypatch):
    monkeypatch.setattr(predicates, "SAMPLE", 7)
    with proxy(plain) as front:
        app.attach(front.url, include=["default"])
        counting = [request.text for request in front.seen if "COUNT(*)" in request.text]
        sampled = [text for text in counting if "a sample of one predicate" in text]
        assert app.ask("What is the town of the Mill?").values == ("York",)
        assert app.ask("What is the weight of i17?").values == ("17",)
    assert len(counting) > len(sampled) + 2 > 2
    assert all(text.count("LIMIT") == text.count("SELECT") for text in counting if text not in sampled)
    assert all(text.count("LIMIT") >= 2 * text.count("COUNT(*)") for text in sampled)


def test_an_endpoint_too_large_to_index_is_refused_before_any_page_is_read(app, plain, monkeypatch):
    monkeypatch.setattr(predicates, "SAMPLE", 7)
    monkeypatch.setattr(predicates, "MOST_TRIPLES", 20)
    with proxy(plain) as front, pytest.raises(StoreError, match="over 20 triples"):
        app.attach(front.url, include=["default"])
    assert len(front.seen) <= 4
