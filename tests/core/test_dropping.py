"""An object that has dropped its store goes on as a new one would."""

import pyoxigraph

from wherefrom import Wherefrom

OWN = """@prefix : <urn:example:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:vesta rdfs:label "Vesta" ; :homePort :bergen . :bergen rdfs:label "Bergen" .
"""


def test_an_applications_own_graphs_are_answered_from_after_a_drop():
    database = pyoxigraph.Store()
    database.load(OWN, pyoxigraph.RdfFormat.TURTLE)
    app = Wherefrom(database, embedder="none")
    assert "Bergen" in app.ask("What is the home port of Vesta?").answer
    app.drop()
    assert "Bergen" in app.ask("What is the home port of Vesta?").answer


def test_a_trace_does_not_name_the_embedder_of_a_store_that_was_dropped(app, tmp_path, write):
    file = write("a.txt", "Aurora is a ferry.")
    with Wherefrom(tmp_path / "other", embedder="none") as other:
        other.ingest(file)
        other.export(tmp_path / "all.nq")
    app.ingest(file)
    assert app.ask("What is Aurora?").embedder != "none"
    app.drop()
    app.restore(tmp_path / "all.nq")
    assert app.ask("What is Aurora?").embedder == "none"


def test_a_drop_leaves_no_text_in_a_folder_and_keeps_other_graphs(tmp_path, write):
    folder, marker = tmp_path / "store", "Qzjxvkwy"  # which compression leaves as it is
    with Wherefrom(folder, embedder="none") as app:
        app.ingest(write("a.txt", f"Acme owns the {marker} Works."))
        app.ask(f"Who owns the {marker} Works?")
        with app.store.using():
            app.store.database.load(
                OWN, pyoxigraph.RdfFormat.TURTLE, to_graph=pyoxigraph.NamedNode("urn:t:g")
            )
            app.store.database.flush()
        assert app.drop()
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert [path.name for path in files if marker.lower().encode() in path.read_bytes().lower()] == []
    assert [quad.graph_name.value for quad in pyoxigraph.Store(folder)] == ["urn:t:g"] * 3
