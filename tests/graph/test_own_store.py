"""An open pyoxigraph store that holds the application's own graphs."""

import pyoxigraph
import pytest
from graph_support import GRAPHS, PREFIXES, questions, retrieved

from wherefrom import Wherefrom
from wherefrom.retrieve.graph.live import host

SEAT = "What is the seat of the owner of the Old Mill?"


def add(store, text):
    store.load(PREFIXES + text, pyoxigraph.RdfFormat.TRIG)


@pytest.fixture
def store(tmp_path):
    opened = pyoxigraph.Store(tmp_path / "own")
    add(opened, ':mill rdfs:label "Old Mill" ; :owner :Trust . :register { :Trust :seat :York }')
    return opened


def test_ask_reads_the_default_and_named_graphs_and_writes_to_neither(store):
    before = set(store)
    app = Wherefrom(store, embedder="none")
    trace = app.ask(SEAT)
    assert trace.values == ("York",)
    assert [chosen.edge.evidence[0].graph for chosen in trace.edges] == [None, "https://example.org/register"]
    assert {quad for quad in store if "urn:wherefrom:graph:" not in str(quad.graph_name)} == before
    assert not app.verify().problems


def test_traces_are_not_read_as_knowledge(store):
    app = Wherefrom(store, embedder="none")
    app.ask(SEAT)
    assert not app.ask("What is the query of the GraphRAG query session?").candidates


def test_later_changes_are_seen(store):
    app = Wherefrom(store, embedder="none")
    app.ask(SEAT)
    add(store, ':forge rdfs:label "New Forge" ; :owner :Trust .')
    assert app.ask("Who is the owner of the New Forge?").values == ("Trust",)


def test_in_a_large_store_edges_are_live_and_new_names_need_a_refresh(store, monkeypatch):
    monkeypatch.setattr(host, "WATCHED", 2)
    app = Wherefrom(store, embedder="none")
    app.ask(SEAT)
    add(store, ":Trust :seat :Hull . :Forge :owner :Trust .")
    assert app.ask(SEAT).values == ("Hull", "York")
    assert not app.ask("Who is the owner of the Forge?").values
    app.attach(refresh=True)
    assert app.ask("Who is the owner of the Forge?").values == ("Trust",)


def test_an_exclusion_and_a_detach_hold_for_later_instances(store):
    Wherefrom(store).attach(exclude=["https://example.org/register"])
    assert not Wherefrom(store, embedder="none").ask(SEAT).values
    Wherefrom(store).detach()
    assert not Wherefrom(store, embedder="none").ask("Who is the owner of the Old Mill?").candidates


def test_real_blank_nodes_are_crossed():
    store = pyoxigraph.Store()
    store.load(path=GRAPHS / "shop.ttl")
    app = Wherefrom(store)
    for _, question, gold in questions("shop"):
        if any(word in question for word in ("customer", "latitude", "Party", "postal", "Leeds")):
            assert retrieved(app, question) == gold, question
