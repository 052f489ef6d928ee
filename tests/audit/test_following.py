"""Ingesting a folder or a JSONL file again follows it."""

import shutil
from dataclasses import replace
from pathlib import Path

import pyoxigraph
import pytest
from auditing import GRAPH, messages, opened, quoting, statements

from chat_server import jsonl
from support import all_quads, run
from wherefrom.errors import UsageError
from wherefrom.ingest import reading
from wherefrom.ingest.uploads import Upload
from wherefrom.read import versions

TEXTS = {
    "meals.txt": "The dinner allowance is 30 euros. Receipts are kept for a year.",
    "fleet/vans.txt": "Harbour Freight leases four vans. They are serviced in May.",
    "fleet/cars.txt": "Directors drive their own cars. Fuel is refunded monthly.",
    "kiln.txt": "Ely Kiln burns peat. It has a tall chimney.",
}


@pytest.fixture
def app():
    return opened(pyoxigraph.Store())


@pytest.fixture
def docs(app, write, tmp_path):
    app.ingest([write(f"docs/{name}", text) for name, text in TEXTS.items()])
    return tmp_path / "docs"


def names(iris):
    return sorted(iri.rpartition("/")[2] for iri in iris)


def test_a_deleted_file_is_retired_and_kept_in_history_and_can_come_back(app, docs):
    trace = quoting(app, "dinner")
    (docs / "meals.txt").unlink()
    before = all_quads(app)
    assert names(app.estimate(docs).retired) == ["meals.txt"] and all_quads(app) == before

    assert names(app.ingest(docs).retired) == ["meals.txt"]

    assert (len(app.documents()), len(app.documents(history=True))) == (3, 4)
    assert "30 euros" not in app.ask("What is the dinner allowance?").answer
    assert app.marks(trace)[0, 0].fate.change == "withdrawn" and messages(app) == []
    assert app.ingest(docs).retired == []
    (docs / "meals.txt").write_text(TEXTS["meals.txt"])
    assert names(app.ingest(docs).added) == ["meals.txt"]
    assert not app.marks(trace)[0, 0].stale and messages(app) == []


def test_a_file_that_was_renamed_comes_back_as_the_same_document(app, docs):
    trace, renamed = quoting(app, "dinner"), (docs / "meals.txt").rename(docs / "food.txt")
    app.ingest(docs)
    renamed.unlink()
    assert names(app.ingest(docs).retired) == ["meals.txt"]
    renamed.write_text(TEXTS["meals.txt"])
    assert names(app.ingest(docs).added) == ["meals.txt"] and not app.marks(trace)[0, 0].stale
    app.forget(renamed)
    assert "30 euros" not in str(all_quads(app))


@pytest.mark.parametrize("whole_folder", [True, False])
@pytest.mark.parametrize("figure", ["30", "45"])
def test_a_renamed_file_is_the_same_document_even_if_it_was_edited(app, docs, figure, whole_folder):
    trace, old, new = quoting(app, "dinner"), docs / "meals.txt", docs / "food.txt"
    old.rename(new).write_text(TEXTS["meals.txt"].replace("30", figure))
    report = app.ingest(docs if whole_folder else new)
    assert [vars(move) for move in report.moved] == [
        {"document": old.as_uri(), "old_path": str(old), "new_path": str(new)}
    ]
    assert (report.added, report.retired, len(report.revised)) == ([], [], figure == "45")
    assert len(app.documents()) == 4 and app.marks(trace)[0, 0].stale == (figure == "45")
    assert len(app.ingest(docs).unchanged) == 4


def test_a_renamed_folder_keeps_its_documents_and_loses_what_was_deleted_meanwhile(app, docs):
    moved = docs.rename(docs.with_name("archive"))
    (moved / "kiln.txt").unlink()
    (moved / "meals.txt").write_text(TEXTS["meals.txt"].replace("30", "45"))
    planned, report = app.estimate(moved), app.ingest(moved)
    assert (planned.moved, planned.retired, planned.revised) == (report.moved, report.retired, report.revised)
    assert (len(report.moved), names(report.retired), report.added) == (3, ["kiln.txt"], [])
    assert all(version.location.startswith(moved.as_uri()) for version in app.documents())


def test_a_copy_and_an_unlike_file_are_new_documents_and_a_lookalike_takes_no_exact_match(app, docs, write):
    (docs / "kiln.txt").unlink()
    (docs / "meals.txt").rename(docs / "z.txt")
    write("docs/a.txt", TEXTS["meals.txt"].replace("30", "45"))
    write("docs/copy.txt", TEXTS["fleet/vans.txt"])
    write("docs/mill.txt", "Rye Mill grinds barley. It has a wheel.")
    report = app.ingest(docs)
    assert names(report.added) == ["a.txt", "copy.txt", "mill.txt"] and names(report.retired) == ["kiln.txt"]
    assert [Path(move.new_path).name for move in report.moved] == ["z.txt"]


@pytest.mark.parametrize("mishap", ["missing", "empty", "empty subfolder", "unreadable", "one file copied"])
def test_a_folder_that_is_missing_unreadable_or_suddenly_empty_retires_nothing(
    app, docs, write, monkeypatch, mishap
):
    if mishap == "unreadable":  # the superuser reads any folder

        def denied(real):
            def call(path, **options):
                if "fleet" in (path.parts if real.__name__ == "iterdir" else path.parent.parts):
                    raise PermissionError(13, "Permission denied")
                return real(path, **options)

            return call

        for name in ("iterdir", "lstat"):
            monkeypatch.setattr(Path, name, denied(getattr(Path, name)))
    else:
        shutil.rmtree(place := docs / "fleet" if mishap == "empty subfolder" else docs)
        if "empty" in mishap:
            place.mkdir()
    if mishap == "one file copied":
        docs = write("elsewhere/kiln.txt", TEXTS["kiln.txt"]).parent
    report = app.ingest(docs)
    assert report.retired == [] and len(app.documents()) == 4
    assert report.failures or report.kept or report.moved


def test_only_the_folder_that_is_named_is_followed_and_loaded_files_stay(app, docs, write):
    app.load(graph := write("docs/fleet/ships.ttl", GRAPH))
    for gone in (graph, docs / "kiln.txt", docs / "fleet/cars.txt"):
        gone.unlink()
    assert names(app.ingest(docs / "fleet").retired) == ["cars.txt"]
    shutil.rmtree(docs / "fleet")
    assert names(app.ingest(docs).retired) == ["kiln.txt", "vans.txt"]


def test_keep_missing_is_the_way_of_release_0_1(app, docs):
    (docs / "meals.txt").rename(docs / "food.txt")
    report = app.ingest(docs, keep_missing=True)
    assert (names(report.added), report.moved, report.retired) == (["food.txt"], [], [])


def test_the_command_says_what_it_would_retire_and_move_and_then_that_it_did(tmp_path, write):
    with opened(tmp_path / "store") as app:
        app.ingest([write(f"docs/{name}", text) for name, text in TEXTS.items()])
    docs = tmp_path / "docs"
    (docs / "kiln.txt").unlink()
    (docs / "meals.txt").rename(docs / "food.txt")
    for flags, move, retire in ((["--dry-run"], "would move", "would retire"), ([], "moved", "retired")):
        said = run("ingest", docs, *flags, store=tmp_path / "store").stdout
        assert f"{move} {docs / 'meals.txt'} → {docs / 'food.txt'}" in said
        assert (
            f"{retire} {(docs / 'kiln.txt').as_uri()}" in said and "1 moved, 2 unchanged, 1 retired" in said
        )


def line(number, text=None):
    return {"id": f"urn:t:{number}", "text": text or f"Depot {number} is open."}


def test_a_jsonl_file_is_followed_by_ids_and_by_text_when_it_is_renamed(app, write):
    first = write("a.jsonl", jsonl(line(1), line(2), line(3), {"text": "Wool."}, {"text": "Flax."}))
    app.ingest(first)
    assert app.ingest(
        write("a.jsonl", jsonl(line(1), line(3), {"text": "Wool."}, {"text": "Flax."}))
    ).retired == ["urn:t:2"]
    assert app.ingest(write("a.jsonl", jsonl(line(1)) + "\n{broken")).retired == []
    first.unlink()
    report = app.ingest(
        second := write("b.jsonl", jsonl(line(1), line(3, "Depot 3 is shut."), {"text": "Wool."}))
    )
    assert [len(each) for each in (report.added, report.moved, report.revised, report.retired)] == [
        0,
        3,
        1,
        1,
    ]
    assert len(app.ingest(second).unchanged) == 3
    assert len(app.ingest(write("a.jsonl", jsonl({"text": "Wool."}))).added) == 1
    assert len(app.ingest([first, second]).unchanged) == 4 and messages(app) == []


@pytest.mark.parametrize("together", [True, False])
def test_a_line_does_not_supersede_another_files_line_unless_it_is_told_to(app, write, together):
    owner, other = write("b.jsonl", jsonl(line(1))), write("a.jsonl", jsonl(line(1, "It is shut."), line(2)))
    app.ingest(owner)
    (failure,) = app.ingest([other, owner] if together else other).failures
    assert failure.source == str(other) and str(owner) in failure.cause
    assert {edge.quotes[0] for edge in statements(app)} == {"Depot 1 is open.", "Depot 2 is open."}
    assert app.ingest(other, replaces=owner).revised == ["urn:t:1"]


def test_a_line_that_went_from_one_file_to_another_has_moved(app, write):
    app.ingest([write("d/a.jsonl", jsonl(line(1))), write("d/b.jsonl", jsonl(line(2), line(3)))])
    write("d/a.jsonl", jsonl(line(1), line(3, "It is shut.")))
    report = app.ingest(write("d/b.jsonl", jsonl(line(2))).parent)
    assert (report.revised, len(report.moved), report.retired, report.failures) == (["urn:t:3"], 1, [], [])


def test_a_line_cannot_take_the_id_of_a_whole_file(app, docs, write):
    report = app.ingest(write("x.jsonl", jsonl({"id": (docs / "kiln.txt").as_uri(), "text": "It is cold."})))
    assert report.failures and statements(app, "peat")


def test_an_upload_is_never_taken_for_a_file_that_has_gone_nor_the_reverse(app, docs, write):
    (docs / "kiln.txt").unlink()
    scratch = write("scratch.txt", TEXTS["kiln.txt"])
    assert app.ingest(scratch, upload=Upload(scratch, "kiln.txt")).added
    assert names(app.ingest(docs).retired) == ["kiln.txt"]
    scratch = write("scratch.jsonl", jsonl(line(1), line(2)))
    app.ingest(scratch, upload=(upload := Upload(scratch, "lines.jsonl")))
    assert app.ingest(write("scratch.jsonl", jsonl(line(1))), upload=upload).retired == ["urn:t:2"]
    assert len(app.forget(upload.location).documents) == 2


@pytest.mark.parametrize("tonnage", ["1.50", "2.50"])
def test_a_loaded_file_that_was_renamed_is_the_same_document(app, write, tonnage):
    app.load(old := write("ships.ttl", GRAPH))
    old.unlink()
    report = app.load(write("fleet.ttl", GRAPH.replace("1.50", tonnage)))
    assert [move.document for move in report.moved] == [old.as_uri()] and len(app.documents()) == 1


def test_what_was_skipped_is_in_status_until_it_is_gone(app, docs, write):
    write("docs/plan.dwg", "lines")
    app.load(write("docs/ships.ttl", GRAPH))
    app.ingest(docs)
    (found,) = app.status().collections
    assert [Path(each.source).name for each in found.skipped] == ["plan.dwg"] and found.failures == []
    (docs / "plan.dwg").unlink()
    app.ingest(docs)
    assert app.status().collections[0].skipped == []


def test_an_unchanged_file_is_not_read_again_and_its_unread_pages_stay_on_record(app, write, monkeypatch):
    real, path = reading.read, write("scan.txt", "Ely Kiln burns peat.")
    monkeypatch.setattr(
        reading, "read", lambda *given: [*real(*given), reading.Unreadable(path, "page 2", skipped=True)]
    )
    app.ingest(path)
    monkeypatch.setattr(reading, "read", None)
    assert app.ingest(path).skipped == app.status().collections[0].skipped != []


def test_a_newer_reader_reads_a_file_again_and_makes_a_version_only_if_the_text_differs(
    app, docs, monkeypatch
):
    trace, real = quoting(app, "dinner"), reading.read

    def better(*given):
        for found in real(*given):
            yield replace(
                found, parts=tuple(replace(part, text=part.text.replace("30", "3.0")) for part in found.parts)
            )

    monkeypatch.setitem(versions._VERSIONS, "text", 99)
    monkeypatch.setattr(reading, "read", better)
    assert len(app.status().collections[0].outdated) == 4
    report = app.ingest(docs)
    assert (names(report.revised), len(report.unchanged)) == (["meals.txt"], 3)
    assert app.status().collections[0].outdated == [] and messages(app) == []
    assert app.explain(trace.session) == trace and "was read again" in str(app.marks(trace)[0, 0])


def test_a_replay_blames_the_method_for_a_new_reader(app, docs, monkeypatch):
    old, real = app.ask("What is the dinner allowance?"), reading.read
    monkeypatch.setitem(versions._VERSIONS, "text", 99)
    monkeypatch.setattr(
        reading,
        "read",
        lambda *given: [
            replace(each, parts=(replace(each.parts[0], text="The dinner allowance is 3.0 euros."),))
            for each in real(*given)
        ],
    )
    app.ingest(docs / "meals.txt")
    assert app.replay(old.session).cause == "method"


def test_a_legacy_encoding_is_reported_and_one_that_was_named_is_kept_for_those_bytes(app, write):
    text = "Łódź ma żółty most."
    path = write("docs/city.txt", text.encode("cp1250"))
    assert list(app.ingest(path).encodings) == [str(path)] and not statements(app, text)
    assert app.ingest(path, encoding="cp1250").revised and statements(app, text)
    moved = path.rename(path.with_name("town.txt"))
    assert app.ingest(moved.parent).revised == [] and statements(app, text)
    moved.write_text(text + " Tak.", "utf-8")
    assert app.ingest(moved).encodings == {} and statements(app, text)
    with pytest.raises(UsageError, match="not an encoding"):
        app.ingest(moved, encoding="klingon")
