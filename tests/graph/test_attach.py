"""`attach`, against real servers."""

import re
import sys
from pathlib import Path
from types import SimpleNamespace

import pyoxigraph
import pytest
from graph_support import GRAPHS, PREFIXES, questions, retrieved, terms

import servers
from support import all_quads, run
from wherefrom import Wherefrom
from wherefrom.errors import NotFoundError, StoreError, UsageError, WherefromError
from wherefrom.retrieve.graph.live import pages
from wherefrom.store.endpoint import Endpoint

sys.path.append(str(Path(__file__).parents[1] / "remote"))
from proxy import Request, Response, proxy

PUBLIC, SECRET, HUB = (f"https://example.org/{name}" for name in ("public", "secret", "hub"))
DATA = {
    PUBLIC: """:mill rdfs:label "Old Mill" ; :owner :x7 ; :town :york ; :county "Ridings" ; :colour "red"@en .
        :york rdfs:label "York" .""",
    SECRET: ':x7 rdfs:label "Nightjar Fund" . :mill rdfs:label "Nightjar Site" ; :price 900 .',
    HUB: ':depot rdfs:label "Central Depot" ; :stocks :z . :z :recalledBy :Agency .'
    + "".join(f":depot :stocks :i{number} ." for number in range(300)),
    **{f"urn:example:{name}": (GRAPHS / f"{name}.ttl").read_text("utf-8") for name in ("shop", "opaque")},
}
TOWN = "What is the town of the Old Mill?"


def insert(server, graph, turtle):
    triples = [quad.triple for quad in pyoxigraph.parse(PREFIXES + turtle, pyoxigraph.RdfFormat.TURTLE)]
    body = pyoxigraph.serialize(triples, format=pyoxigraph.RdfFormat.N_TRIPLES).decode()
    body = body.replace('"Ridings"', '"Ridings"^^<http://www.w3.org/2001/XMLSchema#string>')
    body = f"GRAPH <{graph}> {{ {body} }}" if graph else body
    Endpoint(server.url, update_url=server.update_url).update(
        f"INSERT {{ {body} }} WHERE {{ BIND(1 AS ?x) }}"
    )


def filled(server):
    for graph, turtle in DATA.items():
        insert(server, graph, turtle)
    return server


@pytest.fixture(scope="module")
def oxigraph(tmp_path_factory):
    """Its default graph is the union of the others, as in most production stores."""
    with servers.oxigraph(tmp_path_factory.mktemp("oxigraph"), "--union-default-graph") as server:
        yield filled(server)


@pytest.fixture(scope="module")
def virtuoso(tmp_path_factory):
    with servers.virtuoso(tmp_path_factory.mktemp("virtuoso")) as server:
        yield filled(server)


@pytest.fixture(params=["oxigraph", "virtuoso"])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def app(tmp_path):
    with Wherefrom(tmp_path / "store", embedder="none") as opened:
        yield opened


@pytest.mark.parametrize("graph", ["shop", "opaque"])
def test_an_attached_graph_gives_the_values_that_it_gives_when_loaded(app, server, graph):
    app.load(GRAPHS / f"{graph}.ttl", collection="loaded")
    app.attach(server.url, include=[f"urn:example:{graph}"])
    asked = [question for _, question, _ in questions(graph)]
    expected = {question: retrieved(app, question, "loaded") for question in asked}
    assert sum(map(bool, expected.values())) > 12
    found = {question: retrieved(app, question) for question in asked}
    # Its summary comes from samples, so a question near the threshold may be declined.
    assert [values for question, values in found.items() if values != expected[question]] in ([], [[]])


def test_an_edge_cites_its_endpoint_and_graph_and_a_blank_node_keeps_its_iri(app, server):
    app.attach(server.url, include=["urn:example:shop"])
    first, second = (app.ask(f"What is the {part} of Fenwick Optics?") for part in ("postal code", "street"))
    assert first.edges[0].edge.evidence[0].source_chain == f"Graph urn:example:shop → {server.url}"
    assert terms(first)[0] == terms(second)[0]
    assert not app.verify().problems


def test_an_excluded_graph_shows_nowhere_not_even_as_a_label(app, server, tmp_path):
    app.attach(server.url, exclude=[SECRET])
    assert app.ask("Who is the owner of the Old Mill?").values == ("x7",)
    assert app.ask("Which mill is in the county Ridings?").values == ("Old Mill",)
    assert app.ask("Which mill has colour red?").values == ("Old Mill",)
    assert app.ask("What is the price of the Old Mill?").status != "answered"
    counted = app.ask("How many things have a price?").to_json()["table"]
    assert counted["rows"] == [["3"]]  # the shop's offers, and not the mill
    assert "Nightjar" not in str(all_quads(app))
    assert not any(b"Nightjar" in file.read_bytes() for file in app.store.cache_folder.iterdir())


def test_a_hub_is_counted_whole_and_its_rare_neighbour_found(app, server):
    app.attach(server.url, include=[HUB])
    assert app.ask("What does the Central Depot stock?", max_rows=50).answer.startswith("Partial list")
    assert app.ask("How many items does the Central Depot stock?").values == ("301",)
    assert app.ask("Who recalled something that the Central Depot stocks?").values == ("Agency",)


def test_the_label_index_is_whole_however_small_its_pages(app, server, monkeypatch):
    monkeypatch.setattr(pages, "ROWS", 40)
    app.attach(server.url, include=[HUB])
    index = app.retriever("default").graph._current.whole(app.collection().state()).index
    assert len(index.spelt([f"i{number}" for number in range(300)], 1)) == 300


def test_excluding_later_removes_the_labels_and_a_refresh_keeps_the_exclusion(app, oxigraph):
    app.attach(oxigraph.url)
    assert "Nightjar" in str(all_quads(app))
    app.attach(oxigraph.url, exclude=[SECRET])
    assert app.attach(oxigraph.url, refresh=True).exclude == (SECRET,)
    assert "Nightjar" not in str(all_quads(app))


def test_a_misspelt_exclusion_is_refused(app, server):
    with pytest.raises(NotFoundError, match="has no graph"):
        app.attach(server.url, exclude=[SECRET + "s"])


def test_only_bounded_selects_are_sent_and_all_were_shown_first(app, oxigraph):
    def purpose(query):
        return re.search("^#.*", query, re.MULTILINE)[0]

    with proxy(oxigraph) as front:
        shown = app.attach_queries(front.url, exclude=[SECRET])
        assert not front.seen
        assert not app.store.exists()
        app.attach(front.url, exclude=[SECRET])
        for question in ("What is the postal code of the manufacturer of the Cove Speaker?", TOWN):
            before = len(front.seen)
            assert app.ask(question).values
            assert len(front.seen) - before <= 15
    assert {purpose(request.text) for request in front.seen} <= set(map(purpose, shown))
    for request in front.seen:
        assert not request.is_update
        assert re.search(r"\bLIMIT \d+\s*$", request.text)
    for query in shown:
        assert isinstance(pyoxigraph.Store().query(query), pyoxigraph.QuerySolutions)


def test_an_attach_that_was_cut_short_goes_on_where_it_stopped(app, oxigraph):
    def is_page(request):
        return "page of the label index" in request.text

    with proxy(oxigraph) as front:
        front.rule = lambda request: (
            Response(b"no", 403) if sum(map(is_page, front.seen)) > 3 else request.forward()
        )
        with pytest.raises(StoreError):
            app.attach(front.url, include=[PUBLIC])
        assert not app.documents()
        done, front.rule = [request.text for request in front.seen if is_page(request)][:3], Request.forward
        front.seen.clear()
        app.attach(front.url, include=[PUBLIC])
        assert not {request.text for request in front.seen} & set(done)
        assert app.ask(TOWN).values == ("York",)
        front.seen.clear()
        assert not app.attach(front.url).changed
        assert not front.seen


def test_an_endpoint_that_fails_is_an_error_and_not_an_empty_answer(app, oxigraph):
    with proxy(oxigraph) as front:
        app.attach(front.url, include=[PUBLIC])
        front.rule = lambda _: Response(b"<html>Sign in</html>", 200, {"Content-Type": "text/html"})
        with pytest.raises(WherefromError, match="login page"):
            app.ask(TOWN)


def test_credentials_go_to_their_own_endpoint_only_and_are_not_stored(tmp_path, oxigraph):
    with proxy(oxigraph) as public, proxy(oxigraph) as private:
        with Wherefrom(tmp_path / "store", embedder="none") as app:
            app.attach(public.url, include=[PUBLIC])
        with Wherefrom(tmp_path / "store", embedder="none", attach_token="t0ps3cret") as app:
            app.attach(private.url, include=[PUBLIC])
            assert len(app.ask(TOWN).edges[0].edge.evidence) == 2
            with pytest.raises(UsageError, match="belong to"):
                app.attach(public.url, refresh=True)
            assert "t0ps3cret" not in str(all_quads(app))
    assert {request.headers["Authorization"] for request in private.seen} == {"Bearer t0ps3cret"}
    assert {request.headers["Authorization"] for request in public.seen} == {None}


@pytest.mark.parametrize(
    "url", ["http://me:s3cret@127.0.0.1/q", "http://127.0.0.1/q?key=s3cret", "graph.ttl"]
)
def test_a_url_that_cannot_be_stored_is_refused_without_being_repeated(app, url):
    with pytest.raises(UsageError) as refusal:
        app.attach(url)
    assert "s3cret" not in str(refusal.value)


def test_edges_are_live_new_names_need_a_refresh_and_the_default_graph_is_read(app, tmp_path):
    with servers.oxigraph(tmp_path / "server") as server:
        insert(server, None, ":Mill :town :York .")
        app.attach(server.url)
        insert(server, None, ":Mill :town :Leeds . :Forge :town :Hull .")
        assert app.ask("What is the town of the Mill?").values == ("Leeds", "York")
        assert app.ask("What is the town of the Forge?").status != "answered"
        app.attach(server.url, refresh=True)
        assert app.ask("What is the town of the Forge?").values == ("Hull",)


def test_a_path_crosses_from_a_file_to_an_endpoint(app, oxigraph, write):
    app.load(write("own.ttl", PREFIXES + ":Bakery :supplier :mill ."))
    app.attach(oxigraph.url, include=[PUBLIC])
    trace = app.ask("What is the town of the supplier of the Bakery?")
    assert trace.values == ("York",)
    assert [source["title"] for source in trace.sources] == ["own.ttl", oxigraph.url]


def test_a_restored_store_answers_without_reading_the_names_again(app, oxigraph, tmp_path):
    app.attach(oxigraph.url, include=[PUBLIC])
    app.export(tmp_path / "all.nq")
    with Wherefrom(tmp_path / "copy", embedder="none") as copy:
        copy.restore(tmp_path / "all.nq")
        assert copy.ask(TOWN).values == ("York",)


def test_forget_erases_an_endpoints_names(app, oxigraph):
    app.attach(oxigraph.url, include=[PUBLIC])
    app.ask("What is the county of the Old Mill?")
    app.forget(oxigraph.url)
    assert not re.search("York|Ridings", str(all_quads(app)))
    assert not app.verify().problems


def test_the_commands_attach_and_detach(oxigraph, tmp_path):
    store = tmp_path / "store"
    attached = run("attach", oxigraph.url, "--include", PUBLIC, store=store)
    assert attached.stdout == f"Attached {oxigraph.url}.\nReading only: {PUBLIC}\n"
    with Wherefrom(store, embedder="none") as app:
        trace = app.ask(TOWN)
    assert run("detach", oxigraph.url, store=store).returncode == 0
    with Wherefrom(store, embedder="none") as app:
        assert app.ask(TOWN).status == "no-evidence"
        assert app.explain(trace.session).values == ("York",)
        assert "labelPage" not in str(all_quads(app))
        assert not list(app.store.cache_folder.glob("graph-*"))


@pytest.mark.parametrize(
    ("edges", "cap", "rows"), [(90_000, 10**9, 8000), (10**6, 10**9, 96_000), (10**6, 10_000, 8000)]
)
def test_only_a_large_graph_on_a_server_that_allows_it_is_read_in_large_pages(edges, cap, rows):
    reader = SimpleNamespace(sends_at_once=lambda wanted: wanted <= cap)
    assert pages.page_size({"urn:x:name": edges, "urn:x:rare": 3}, reader) == rows
