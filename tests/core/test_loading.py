import gzip
import threading

import pyoxigraph
import pytest
from pyoxigraph import RdfFormat

from support import all_quads, rows
from wherefrom import Wherefrom
from wherefrom.errors import StoreError

TURTLE = """@prefix : <urn:t:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:kiln rdfs:label "Café Kiln" ; :fuel :peat ; :address [ :town "Ely" ] , [ :town "Rye" ] .
:peat rdfs:label "Peat" .
"""


def asserted(app):
    return {quad.triple for quad in all_quads(app) if ":loaded:" in quad.graph_name.value}


def saved_as(extension):
    triples = pyoxigraph.parse(TURTLE.replace("urn:t:", "http://t.example/"), RdfFormat.TURTLE)
    return pyoxigraph.serialize(triples, format=RdfFormat.from_extension(extension))


@pytest.mark.parametrize(
    "name", ["g.ttl", "g.nt", "g.nq", "g.trig", "g.rdf", "g.n3", "g.jsonld", "G.TTL.GZ", "g.nq.gz"]
)
def test_every_format_loads_and_loading_again_changes_nothing(app, write, name):
    data = saved_as(name.lower().split(".")[1])
    file = write(name, gzip.compress(data) if name.lower().endswith(".gz") else data)
    assert app.load(file).edges == len(asserted(app)) == 7
    before = all_quads(app)
    assert app.load(file).unchanged
    assert all_quads(app) == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_loads_like_a_clean_one(app, write, encoding):
    app.load(write("my gráph.ttl", TURTLE.replace("\n", "\r\n\r\n").encode(encoding)))
    assert rows(app, "SELECT ?label { <urn:t:kiln> rdfs:label ?label }") == [("Café Kiln",)]


def test_a_blank_node_keeps_its_iri_when_the_file_is_edited_elsewhere(app, write):
    app.load(write("g.ttl", TURTLE))
    before = asserted(app)
    app.load(write("g.ttl", '[ <urn:t:town> "Diss" ] .\n' + TURTLE))
    assert len(asserted(app) - before) == 1
    assert before < asserted(app)


def test_blank_nodes_that_look_alike_stay_apart(app, write):
    app.load(
        [write(name, "<urn:t:a> <urn:t:p> [ <urn:t:q> 1 ], [ <urn:t:q> 1 ] .") for name in ("a.ttl", "b.ttl")]
    )
    assert len(set(rows(app, "SELECT ?node { ?node <urn:t:q> 1 }"))) == 4


def test_a_bad_file_is_refused_with_its_line_and_nothing_of_it_is_stored(app, write):
    report = app.load(
        [write("bad.ttl", TURTLE + ":a :b ."), write("good.nt", "<urn:t:a> <urn:t:b> <urn:t:c> .")]
    )
    (failure,) = report.failures
    assert failure.source.endswith("bad.ttl") and "line 4" in failure.cause
    assert len(asserted(app)) == 1
    assert not [quad for quad in all_quads(app) if "Ely" in str(quad)]


def test_an_edges_source_is_its_file_and_graph(app, write):
    app.load(write("g.trig", "<urn:t:sales> { <urn:t:a> <urn:t:b> <urn:t:c> }"))
    found = rows(
        app,
        """SELECT ?graph ?title { ?subgraph tg:contains << <urn:t:a> <urn:t:b> <urn:t:c> >> ;
             wf:sourceGraph ?graph ; prov:wasDerivedFrom [ a tg:Document ; dc:title ?title ] }""",
    )
    assert found == [("urn:t:sales", "g.trig")]


def test_a_file_cannot_write_into_wherefroms_own_graphs(app, write):
    graph = "<urn:wherefrom:graph:default:facts>"
    app.load(write("g.nq", f"<urn:t:a> <urn:t:b> <urn:t:c> {graph} ."))
    assert rows(app, f"SELECT * {{ GRAPH {graph} {{ ?s ?p ?o }} }}") == []


def test_a_reloaded_file_asserts_only_what_it_now_holds(app, write):
    app.load(write("g.ttl", TURTLE))
    assert app.load(write("g.ttl", TURTLE.replace(":fuel :peat", ":fuel :gas"))).revised
    assert rows(app, "SELECT ?fuel { <urn:t:kiln> <urn:t:fuel> ?fuel }") == [("urn:t:gas",)]


def test_a_read_only_store_is_named_as_such(tmp_path, write):
    pyoxigraph.Store(tmp_path / "theirs").flush()
    with pytest.raises(StoreError, match="read-only"):
        Wherefrom(pyoxigraph.Store.read_only(str(tmp_path / "theirs"))).load(write("g.ttl", TURTLE))


def test_whichever_half_of_a_batch_a_killed_load_stored_is_swept_away(app, write, monkeypatch):
    store, stored = app.store._load, threading.Event()

    def only_the_second_half(lines):
        if b"urn:t:gone0>" in lines:
            stored.wait()
            raise KeyboardInterrupt
        store(lines)
        stored.set()

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(app.store, "_load", only_the_second_half)
        app.load(write("g.nt", "".join(f"<urn:t:gone{n}> <urn:t:p> <urn:t:o> .\n" for n in range(3501))))
    assert [quad for quad in all_quads(app) if "gone" in str(quad)]
    app.load(write("g.ttl", TURTLE))
    assert not [quad for quad in all_quads(app) if "gone" in str(quad)]


def test_a_graph_is_answered_from_when_its_index_cannot_be_saved(app, write, caplog):
    app.store.create()
    app.store.cache_folder.write_text("in the way")
    app.load(write("g.ttl", TURTLE))
    assert app.ask("What is the fuel of Café Kiln?").values == ("Peat",)
    assert "cannot save the graph index" in caplog.text


def numbered(name, count=25):
    return "".join(f"<urn:t:{name}{n}> <urn:t:p> <urn:t:o> .\n" for n in range(count))


@pytest.mark.parametrize("cut_at", ["ingest/commit.ru", "ingest/thin.ru", "ingest/finish.ru", None])
def test_a_large_file_is_replaced_in_slices_and_a_rerun_finishes_what_was_cut(
    app, write, monkeypatch, cut_at
):
    monkeypatch.setattr("wherefrom.ingest.removal._SLICE", 10)
    app.load([write("g.nt", numbered("old")), write("other.nt", numbered("kept"))])
    update, sizes = app.store._update, []

    def watched(text, template):
        if template == cut_at:
            raise KeyboardInterrupt
        before = len(asserted(app))
        update(text, template)
        sizes.append(before - len(asserted(app)))

    monkeypatch.setattr(app.store, "_update", watched)
    if cut_at:
        with pytest.raises(KeyboardInterrupt):
            app.load(write("g.nt", numbered("cut")))
        assert app.verify().ok
        cut_at = None
    app.load(write("g.nt", numbered("new")))
    assert {triple.subject.value[6:].rstrip("0123456789") for triple in asserted(app)} == {"new", "kept"}
    assert len(asserted(app)) == 50 and max(sizes) == 10
    assert app.verify().ok and not rows(app, "SELECT ?job { ?version wf:job ?job }")
