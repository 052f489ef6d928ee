"""Names, hubs, limits, versions and the index, over loaded files."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import pyoxigraph
import pytest
from graph_support import GRAPHS, PREFIXES, questions, retrieved, terms
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import BaseDirection, Literal

from wherefrom import Wherefrom
from wherefrom.index.graph.terms import key_of, node_of
from wherefrom.model.edges import Question

TABLES = ("vocabulary", "node", "name")


@pytest.fixture
def app(tmp_path):
    with Wherefrom(tmp_path / "store", embedder="none") as opened:
        yield opened


@pytest.fixture
def load(app, write):
    return lambda text, name="graph.ttl": app.load(write(name, PREFIXES + text))


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hub")
    items = "".join(f":depot :stocks :i{number:05} .\n" for number in range(20_000))
    others = "".join(f":shop :sells :i{number:05} .\n" for number in range(19_998, 20_200))
    last = """:depot rdfs:label "Central Depot" ; :stocks :z ; :owner :tarn .
        :tarn rdfs:label "Tarn Holdings" .
        :z rdfs:label "Zephyr Pump" ; :recalledBy :agency ; :maker :ostrel .
        :agency rdfs:label "Safety Agency" .
        :ostrel rdfs:label "Ostrel" . :shop rdfs:label "Corner Shop" ."""
    (folder / "hub.ttl").write_text(PREFIXES + items + others + last)
    with Wherefrom(folder / "store", embedder="none") as opened:
        opened.load(folder / "hub.ttl")
        yield opened


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("Who is the owner of the Central Depot?", ["Tarn Holdings"]),
        ("Who recalled something that the Central Depot stocks?", ["Safety Agency"]),
        ("What does the Central Depot stock whose maker is Ostrel?", ["Zephyr Pump"]),
        ("What does the Corner Shop sell that the Central Depot stocks?", ["i19998", "i19999"]),
    ],
)
def test_the_last_of_a_hubs_20000_edges_is_found_in_a_few_requests(hub, question, values):
    retrieved(hub, question)
    before = hub.store.requests
    assert retrieved(hub, question) == values
    assert hub.store.requests - before <= 6


def test_a_cut_list_says_so_and_a_whole_one_does_not(hub):
    trace = hub.ask("What does the Central Depot stock?")
    assert (len(trace.edges), len(trace.values), trace.complete) == (25, 1000, False)
    assert trace.answer.startswith("Partial list")
    assert "Partial" not in hub.ask("What does the Central Depot stock whose maker is Ostrel?").answer


def test_a_count_is_of_all_a_hubs_edges_however_few_are_cited(hub):
    trace = hub.ask("How many items does the Central Depot stock?")
    assert (trace.values, trace.complete) == (("20001",), True)
    assert 0 < len(trace.edges) <= 25


def test_a_plan_that_is_too_large_is_stopped_and_is_no_count_of_zero(hub, monkeypatch):
    monkeypatch.setattr("wherefrom.retrieve.graph.planner.planning.MOST_MATCHES", 1000)
    trace = hub.ask("How many items does the Central Depot stock?")
    assert trace.status != "answered" and not trace.values
    assert "was stopped" in trace.why


def test_limits_cut_the_list_and_the_answer(hub):
    question = "What does the Central Depot stock?"
    assert len(hub.ask(question, triple_limit=3).edges) == 3
    assert len(hub.ask(question, max_rows=40).values) == 40
    assert len(hub.ask(question, max_words=20).answer.split()) <= 20
    assert not hub.ask("Who recalled something that the Central Depot stocks?", max_path_length=1).values


def test_two_people_with_one_name_stay_two(app, load):
    load(""":a foaf:name "Ana Silva" ; :employer :port ; :city "Porto" .
        :b foaf:name "Ana Silva" ; :employer :port ; :city "Recife" . :port rdfs:label "Port Authority" .""")
    trace = app.ask("Who is the employer of Ana Silva?")
    assert {edge[0] for edge in terms(trace)} == {"<https://example.org/a>", "<https://example.org/b>"}
    assert "2 different things are called “Ana Silva”" in trace.answer
    qualified = terms(app.ask("Who is the employer of Ana Silva from Recife?"))
    assert {edge[0] for edge in qualified} == {"<https://example.org/b>"}


def test_names_that_differ_only_in_signs_stay_apart(app, load):
    load(
        ':a rdfs:label "C" ; :year 1972 . :b rdfs:label "C++" ; :year 1985 .'
        ' :c rdfs:label "C#" ; :year 2000 .'
    )
    assert [retrieved(app, f"What is the year of {name}?") for name in ("C", "C++", "C#")] == [
        ["1972"],
        ["1985"],
        ["2000"],
    ]


def test_a_given_and_a_family_name_make_one_name(app, load):
    load(
        ':n1 foaf:givenName "Ada" ; foaf:familyName "Lovelace" ; :tutor :n2 .'
        ' :n2 skos:prefLabel "De Morgan" .'
    )
    assert app.ask("Who was Ada Lovelace's tutor?").edges[0].edge.labels == (
        "Ada Lovelace",
        "tutor",
        "De Morgan",
    )


def test_a_path_crosses_files_and_each_edge_cites_its_own_file_and_graph(app, load):
    load(':g { :mill rdfs:label "Old Mill" ; :owner :trust . }', "a.trig")
    load(':trust :seat "York" .', "b.ttl")
    trace = app.ask("What is the seat of the owner of the Old Mill?")
    assert trace.values == ("York",)
    assert [chosen.edge.evidence[0].source_chain for chosen in trace.edges] == [
        "Graph https://example.org/g → a.trig",
        "b.ttl",
    ]
    assert not app.verify().problems


def test_a_reloaded_file_answers_as_it_is_now_and_as_it_was(app, load, tmp_path):
    load(':mill rdfs:label "Old Mill" ; :owner :Trust .')
    then = datetime.now(UTC)
    load(':mill rdfs:label "Old Mill" ; :owner :Council .')
    load(":mill :owner :Bank .", "other.ttl")
    question = "Who is the owner of the Old Mill?"
    assert app.ask(question).values == ("Bank", "Council")
    assert app.ask(question, as_of=then).values == ("Trust",)
    assert app.ask(question, documents=tmp_path / "graph.ttl").values == ("Council",)


def test_another_collections_graph_is_not_read(app, load, write):
    load(":Mill :owner :Trust .")
    app.load(write("other.ttl", PREFIXES + ":Mill :owner :Bank ."), collection="other")
    assert app.ask("Who is the owner of the Mill?").values == ("Trust",)


def test_a_label_cannot_pass_for_a_citation(app, load):
    load(':Mill :owner "Trust [7]\\nLtd" .')
    assert app.ask("Who is the owner of the Mill?").answer.startswith("Trust (7) Ltd [1].")


def test_the_same_edges_come_without_the_cache_with_a_damaged_one_and_in_memory(app, tmp_path):
    def edges(opened):
        found = (
            opened.pipeline("default").retrieve(Question(question)) for _, question, _ in questions("bare")
        )
        return [[each.edge.triple for each in one.candidates] for one in found]

    app.load(GRAPHS / "bare.ttl")
    expected, cache = edges(app), app.store.cache_folder
    app.close()
    (index,) = cache.glob("graph-*")
    for spoil in (lambda: index.write_bytes(b"junk"), lambda: shutil.rmtree(cache)):
        spoil()
        with Wherefrom(tmp_path / "store", embedder="none") as again:
            assert edges(again) == expected
    in_memory = Wherefrom(pyoxigraph.Store(), embedder="none")
    in_memory.load(GRAPHS / "bare.ttl")
    assert edges(in_memory) == expected


def test_the_index_that_load_builds_is_the_one_that_the_store_gives(app, load, write, monkeypatch):
    def tables():
        (file,) = app.store.cache_folder.glob("graph-*")
        with closing(sqlite3.connect(file)) as database:
            return [database.execute(f"SELECT * FROM {name}").fetchall() for name in TABLES]

    monkeypatch.setattr("wherefrom.ingest.rdf._BATCH_TRIPLES", 7)
    load(':mill rdfs:label "Old Mill" ; :owner :ada ; :code "M1" .', "earlier.ttl")
    parts = "".join(f":mill :part :p{number} . :p{number} a :Part, :Thing ." for number in range(150))
    awkward = f"""{parts}
        :mill :owner :ada, :ada, [ rdfs:label "Nobody"@EN-gb, "لا أحد"@ar--rtl ] ; :code "A", 007, "B" ;
            :price 1.50, "3"^^<http://www.w3.org/2001/XMLSchema#int> ; :note "short", "{"long " * 60}" .
        :ada :said <<( :mill :owner :ada )>>, "hello" .
        :g {{ :mill :owner :ada, :bo ; :price "free" }} :ada rdfs:label "Ada" ."""
    app.load([write("awkward.trig", PREFIXES + awkward), GRAPHS / "shop.ttl"])
    built = tables()
    assert all(built)
    assert {"1.5", "7", "Nobody"} <= {text for _, text, _ in built[-1]}
    shutil.rmtree(app.store.cache_folder)
    app.close()
    with Wherefrom(app.store.folder, embedder="none") as again:
        again.retriever("default").warm()
    assert tables() == built


def test_questions_may_be_asked_from_several_threads(app):
    app.load(GRAPHS / "bare.ttl")
    asked = questions("bare") * 2
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda each: retrieved(app, each[1]), asked))
    assert found == [retrieved(app, question) for _, question, _ in asked] and any(found)


def test_a_collection_without_a_graph_costs_no_query(app, write):
    app.ingest(write("note.txt", "The mill is old."))
    graph, state = app.retriever("default").graph, app.collection().state()
    graph(Question("What is old?"), state, None)
    before = app.store.requests
    assert not graph(Question("What is old?"), state, None).chains
    assert app.store.requests == before


TAGS = [{}, {"language": "en"}, {"language": "de-ch"}, {"language": "ar", "direction": BaseDirection.RTL}]


@given(st.text(), st.sampled_from(TAGS))
def test_any_literal_survives_the_index(text, tags):
    assert node_of(key_of(Literal(text, **tags))) == Literal(text, **tags)
