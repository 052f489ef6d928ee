import pytest
from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from wherefrom import Wherefrom
from wherefrom.errors import StoreError
from wherefrom.store import copying, nquads

LONG = "Kilns burn “peat”.\n" * 900_000  # past the 16 MiB at which pyoxigraph's streaming parser stops


@pytest.mark.parametrize("others", [1, 10_000], ids=["in a transaction", "in bulk"])
def test_a_long_text_is_stored_exported_and_restored_whole(app, write, tmp_path, others):
    app.ingest(write("a.txt", "Cats purr."))
    graph, node = app.collection().graphs.content, NamedNode("urn:t:long")
    quads = [Quad(node, node, Literal(str(number)), graph) for number in range(others)]
    quads.append(Quad(node, node, Literal(LONG), graph))
    app.store.stage_text(["".join(f"{quad} .\n" for quad in quads).encode()])
    app.export(tmp_path / "all.nq")
    with Wherefrom(tmp_path / "restored") as restored:
        restored.restore(tmp_path / "all.nq")
        with restored.store.using():
            found = set(restored.store.database.quads_for_pattern(node, None, None))
    assert not found.symmetric_difference(quads)


def test_an_error_names_its_line_whichever_part_it_is_in(monkeypatch):
    monkeypatch.setattr(nquads, "_LINES_AT_ONCE", 2)
    with pytest.raises(SyntaxError, match="line 6"):
        list(nquads.quads_in([b"<urn:t:s> <urn:t:p> <urn:t:o> .\n"] * 5 + [b"<urn:t:s> oops .\n"]))


def test_an_rdf_file_with_too_long_a_value_is_refused_with_the_cause(app, write):
    (failure,) = app.load(write("g.nt", f"<urn:t:s> <urn:t:p> {Literal(LONG)} .\n")).failures
    assert "limit of 16 MB" in failure.cause


@pytest.mark.parametrize("is_shared", [False, True], ids=["alone", "beside another program's blank nodes"])
def test_forget_keeps_all_else_whatever_the_pieces_that_it_is_copied_in(app, write, monkeypatch, is_shared):
    monkeypatch.setattr(copying, "_PIECE", 100)
    app.ingest([write("a.txt", "Cats purr."), gone := write("b.txt", "Dogs bark.")])
    graph, node, blank = app.collection().graphs.content, NamedNode("urn:t:long"), BlankNode()
    quads = [Quad(node, node, Literal(text), graph) for text in (LONG, *map(str, range(2000)))]
    quads += [Quad(blank, node, Literal(number)) for number in range(2000 * is_shared)]
    app.store.add(quads)
    app.forget(gone)
    with app.store.using():
        found = set(app.store.database.quads_for_pattern(None, node, None))
    assert not found.symmetric_difference(quads)
    assert len(app.documents()) == 1 and app.verify().ok


@pytest.mark.parametrize("piece", [100, 10**9], ids=["while it is read", "at the end"])
def test_a_piece_that_cannot_be_written_stops_forget_and_loses_nothing(app, write, monkeypatch, piece):
    def full(*_):
        raise OSError("No space left on device")

    app.ingest([write("a.txt", "Cats purr."), gone := write("b.txt", "Dogs bark.")])
    with monkeypatch.context() as patch, pytest.raises(StoreError, match="No space"):
        patch.setattr(copying, "_PIECE", piece)
        patch.setattr(type(app.store), "_load", full)
        app.forget(gone)
    assert len(app.documents()) == 2 and app.verify().ok
