import json

import pytest

from support import all_quads, rows
from wherefrom import Wherefrom, resources
from wherefrom.errors import EmbedderError, StoreError

DOCUMENTS = resources.EXAMPLES / "documents"
FACTS = "GRAPH <urn:wherefrom:graph:default:facts>"


@pytest.fixture
def words(tmp_path):
    with Wherefrom(tmp_path / "store", embedder="none") as app:
        yield app


def statements(app):
    return {text for (text,) in rows(app, f"SELECT ?o {{ {FACTS} {{ ?s wf:statement ?o }} }}")}


def test_the_specifications_query_leads_from_an_edge_to_chunk_page_and_document(words):
    words.ingest(DOCUMENTS / "supplier-review.pdf")
    with words.store.using():
        fact = next(
            quad.triple
            for quad in all_quads(words)
            if "Trondheim" in str(quad.object) and quad.graph_name.value.endswith(":facts")
        )
    found = rows(
        words,
        f"""SELECT ?number {{
          ?subgraph tg:contains << {fact} >> ; prov:wasDerivedFrom ?chunk .
          ?chunk a tg:Chunk ; prov:wasDerivedFrom ?page .
          ?page a tg:Page ; tg:pageNumber ?number ; prov:wasDerivedFrom [ a tg:Document ] }}""",
    )
    assert found == [("2",)]


def test_every_span_cut_in_sparql_from_the_stored_page_is_its_sentence(words, write):
    astral = write(
        "astral.md", "# Ｋｉｌｎｓ 🔥\n\n𝔘nit 🔥 One is hot. Cafe\u0301 Nord sells tea. 東京は首都です。"
    )
    words.ingest([DOCUMENTS, astral])
    found = rows(
        words,
        """SELECT (OBJECT(?triple) AS ?sentence) (SUBSTR(?text, ?start + ?offset + 1, ?length) AS ?cut) {
          ?evidence rdf:reifies ?triple ; tg:sourceCharOffset ?offset ; tg:sourceCharLength ?length .
          ?subgraph tg:contains ?evidence ; prov:wasDerivedFrom ?chunk .
          ?chunk tg:charOffset ?start ; prov:wasDerivedFrom/tg:content ?text .
          FILTER(PREDICATE(?triple) = wf:statement) }""",
    )
    assert len(found) > 50
    assert ("Cafe\u0301 Nord sells tea.",) * 2 in found
    assert [pair for pair in found if pair[0] != pair[1]] == []


def test_ingesting_again_unchanged_does_nothing(words, monkeypatch):
    words.ingest(DOCUMENTS)
    before = all_quads(words)
    monkeypatch.chdir(DOCUMENTS)
    report = words.ingest([".", "../documents/equipment.csv"])
    assert (len(report.unchanged), report.added, report.revised) == (5, [], [])
    assert all_quads(words) == before


def test_files_with_one_name_in_two_folders_are_two_documents(words, write):
    words.ingest([write("a/notes.txt", "The kiln is hot."), write("b/notes.txt", "The kiln is cold.")])
    assert len(words.documents()) == 2
    assert statements(words) == {"The kiln is hot.", "The kiln is cold."}


def test_a_fact_stays_while_any_current_document_supports_it(words, write):
    one, other = write("a.txt", "Kilnworks burns peat. It is old."), write("b.txt", "Kilnworks burns peat.")
    words.ingest([one, other])
    words.ingest(write("a.txt", "Kilnworks is new."))
    assert statements(words) == {"Kilnworks burns peat.", "Kilnworks is new."}
    words.ingest(write("b.txt", "Kilnworks burns gas."))
    assert statements(words) == {"Kilnworks burns gas.", "Kilnworks is new."}


def test_going_back_to_old_text_is_a_new_version(words, write):
    for text in ("The kiln is hot.", "The kiln is cold.", "The kiln is hot."):
        words.ingest(write("a.txt", text))
    assert [version.until is None for version in words.documents(history=True)] == [False, False, True]
    assert statements(words) == {"The kiln is hot."}


def test_a_revision_extracts_and_embeds_only_the_chunks_that_changed(app, write, monkeypatch):
    from wherefrom.inference.embedder import Embedder

    sections = [f"## Kiln {n}\n\nKiln number {n} burns fuel {n * 7}.\n" for n in range(6)]
    app.ingest(write("kilns.md", "\n".join(sections)))
    embedded, embed = [], Embedder.embed_one
    monkeypatch.setattr(Embedder, "embed_one", lambda self, text: embedded.append(text) or embed(self, text))
    sections[3] = "## Kiln 3\n\nKiln number 3 was closed.\n"

    report = app.ingest(write("kilns.md", "\n".join(["## New\n\nA new kiln opened.\n", *sections])))

    assert report.chunks == len(embedded) == 2
    current = "?document wf:currentVersion ?version . ?chunk wf:inVersion ?version ; wf:vector ?vector"
    assert len(rows(app, f"SELECT ?chunk {{ {current} }}")) == len(statements(app)) == 7


def test_a_renamed_file_keeps_its_document_and_frees_its_old_path(words, write):
    old = write("draft.txt", "The kiln is hot.")
    words.ingest(old)
    old.unlink()
    new = write("final.txt", "The kiln is cold.")
    assert words.ingest(new, replaces=old).revised == [old.as_uri()]
    assert words.ingest(new).unchanged == words.ingest(new, replaces=old).unchanged == [old.as_uri()]

    assert words.ingest(write("draft.txt", "The mill is idle.")).added
    assert words.ingest(old).unchanged
    assert statements(words) == {"The kiln is cold.", "The mill is idle."}


def test_an_edited_jsonl_line_with_no_id_leaves_no_old_facts(words, write):
    def lines(*texts):
        return write("notes.jsonl", "\n".join(json.dumps({"text": text}) for text in texts))

    words.ingest(lines("The kiln is hot.", "The mill is idle."))
    report = words.ingest(lines("The mill is idle.", "The kiln is cold."))
    assert [len(each) for each in (report.added, report.unchanged, report.retired)] == [1, 1, 1]
    assert statements(words) == {"The kiln is cold.", "The mill is idle."}


def test_one_id_with_two_texts_is_reported_and_not_taken_for_a_revision(words, write):
    files = [
        write(f"{name}.jsonl", json.dumps({"id": "urn:t:1", "text": f"It is {name}."}))
        for name in ("hot", "wet")
    ]
    report = words.ingest(files)
    assert "hot.jsonl" in report.failures[0].cause
    assert statements(words) == {"It is hot."}


def test_a_failed_file_shows_in_status_until_it_is_mended(words, write):
    folder = write("docs/empty.txt", "").parent
    write("docs/good.txt", "The kiln is hot.")
    assert len(words.ingest([folder, folder / "typo.txt"]).failures) == 2
    (failure,) = words.status().collections[0].failures
    assert "empty.txt" in failure.source and "empty" in failure.cause
    write("docs/empty.txt", "The mill is idle.")
    words.ingest(folder)
    assert words.status().collections[0].failures == []


def test_a_document_that_was_cut_off_is_never_seen_and_is_swept_away(words, write, monkeypatch):
    words.ingest(write("a.txt", "The kiln is hot."))
    before = all_quads(words)

    def die(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("wherefrom.ingest.commit.commit", die)
        words.ingest(write("b.md", "# Mill\n\nThe mill grinds barley."))
    assert len(words.documents()) == 1
    assert words.ask("What does the mill grind?").status == "no-evidence"

    words.ingest(write("a.txt", "The kiln is hot."))
    left = [quad for quad in all_quads(words) - before if ":default:" in quad.graph_name.value]
    # A label is only its IRI spelt out, and may be shared; it goes when `forget` finds it unused.
    assert {quad.graph_name.value for quad in left} <= {"urn:wherefrom:graph:default:labels"}


def test_a_collection_keeps_the_embedder_that_it_began_with(tmp_path, write):
    with Wherefrom(tmp_path / "store") as app:
        app.ingest(write("a.txt", "The kiln burns peat."))
    with Wherefrom(tmp_path / "store", embedder="none") as app:
        assert app.ask("What does the kiln burn?").embedder == "none"
        with pytest.raises(EmbedderError, match="was built with"):
            app.ingest(write("b.txt", "The mill is idle."))
        assert len(app.documents()) == 1


def test_a_folder_of_other_files_is_not_made_into_a_store(tmp_path, write):
    file = write("a.txt", "The kiln is hot.")
    with pytest.raises(StoreError, match="holds other files"):
        Wherefrom(tmp_path).ingest(file)
    assert list(tmp_path.iterdir()) == [file]


def test_an_embedder_in_a_folder_is_known_wherever_the_folder_is(tmp_path, write):
    from huggingface_hub import hf_hub_download

    from wherefrom.inference.embedder import DEFAULT

    folder = tmp_path / "model"
    folder.mkdir()
    for name in ("onnx/model_quantized.onnx", "tokenizer.json"):
        (folder / name.rpartition("/")[2]).symlink_to(hf_hub_download(DEFAULT, name))
    with Wherefrom(tmp_path / "store", embedder=str(folder)) as app:
        app.ingest(write("a.txt", "The kiln burns peat."))
    with Wherefrom(tmp_path / "store", embedder=str(folder.rename(tmp_path / "moved"))) as app:
        assert app.ingest(write("b.txt", "The mill is idle.")).added
        assert "peat" in app.ask("What does the kiln burn?").answer
    with Wherefrom(tmp_path / "store") as app, pytest.raises(EmbedderError, match="is a folder"):
        app.ask("What does the kiln burn?")


def test_ingesting_a_folder_keeps_the_record_of_an_rdf_file_that_failed_to_load(words, write):
    words.load(write("docs/bad.ttl", "no"))
    words.ingest(write("docs/a.txt", "The kiln is hot.").parent)
    assert len(words.status().collections[0].failures) == 1


def test_a_loop_of_links_is_one_failure_and_stops_nothing(words, write, tmp_path):
    (loop := tmp_path / "loop.txt").symlink_to(loop)
    report = words.ingest([write("a.txt", "The kiln is hot."), loop])
    assert (len(report.added), len(report.failures)) == (1, 1)


def test_loading_a_folder_by_mistake_keeps_the_failures_of_its_documents(words, write):
    folder = write("papers/broken.pdf", "not a PDF").parent
    words.ingest(folder)
    words.load(folder)
    assert any("broken.pdf" in str(each) for each in words.status().collections[0].failures)
