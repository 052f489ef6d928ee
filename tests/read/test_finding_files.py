from pathlib import Path

import pytest
from reading import cause

from wherefrom import limits
from wherefrom.read import Unreadable, discover, file_iri, read

EXAMPLES = Path(__file__).parents[2] / "examples"


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Some text.")


def test_a_folder_is_walked_in_order_without_its_hidden_files_and_stores(tmp_path):
    touch(tmp_path, "b.TXT", "a/c.md", ".git/x.txt", "~$draft.docx", "kb/wherefrom.lock", "kb/notes.txt")
    assert list(discover([tmp_path])) == [tmp_path / "a/c.md", tmp_path / "b.TXT"]


def test_a_file_reached_in_several_ways_is_read_once(tmp_path, monkeypatch):
    touch(tmp_path, "año 1/é.txt")
    (tmp_path / "año 1/loop").symlink_to(tmp_path)
    monkeypatch.chdir(tmp_path)
    (path,) = discover(["año 1/é.txt", ".", tmp_path / "año 1"])
    assert [found.iri for found in read(path)] == [file_iri("año 1/é.txt")]
    assert file_iri(path).endswith("/a%C3%B1o%201/%C3%A9.txt")


def test_another_type_of_file_fails_only_when_it_is_named(tmp_path):
    touch(tmp_path, "a.txt", "logo.svg")
    assert list(discover([tmp_path]))[1].skipped
    assert [item.skipped for item in discover([tmp_path / "logo.svg"])] == [False]


@pytest.mark.parametrize(
    ("name", "advice"),
    [("g.ttl", "wherefrom load"), ("g.nt.gz", "wherefrom load"), ("a.PPT", ".pptx"), ("a.png", "[ocr]")],
)
def test_an_unsupported_file_comes_with_what_to_do(tmp_path, no_ocr, name, advice):
    touch(tmp_path, name)
    (found,) = discover([tmp_path / name])
    assert advice in found.cause


def test_a_missing_file_and_a_folder_with_nothing_to_read_are_failures(tmp_path):
    touch(tmp_path, "logo.svg")
    failures = [item.cause for item in discover([tmp_path / "gone.pdf", tmp_path]) if not item.skipped]
    assert len(failures) == 2 and "no such file" in failures[0] and "no documents" in failures[1]


@pytest.mark.parametrize("suffix", ["txt", "md", "html", "csv", "jsonl", "pdf", "docx"])
def test_an_empty_file_is_named_as_empty(tmp_path, suffix):
    assert "empty" in cause(tmp_path, f"a.{suffix}", b"")


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(limits.MAX_TEXT_BYTES + 1)
    (found,) = read(tmp_path / "big.txt")
    assert "limit of 100 MB" in found.cause


def test_the_example_question_needs_two_documents_and_a_later_page():
    found = [item for path in discover([EXAMPLES / "documents"]) for item in read(path)]
    assert len(found) == 5 and not any(isinstance(item, Unreadable) for item in found)
    parts = [(item.title, part.page, part.text) for item in found for part in item.parts]
    linked = [(title, page, "Trondheim" in text) for title, page, text in parts if "Norrel Membranes" in text]
    assert linked == [("Operations Handbook", None, False), ("Supplier Review 2025", 2, True)]
    assert "Norrel" not in (EXAMPLES / "question.txt").read_text()
    assert not any("internal use" in text for _, _, text in parts)
