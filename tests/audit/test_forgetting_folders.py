"""`forget FOLDER` undoes `ingest FOLDER`, and no slip of the hand widens it."""

import shutil
from pathlib import Path

import pytest
from auditing import opened

from wherefrom.errors import NotFoundError, UsageError


@pytest.fixture
def app(tmp_path, write, monkeypatch):
    for name in ("docs/a.txt", "docs/deep/b.txt", "docs-old/c.txt"):
        write(name, f"The kiln of {Path(name).stem} is hot.")
    write("docs/broken.pdf", "%PDF-1.4 no")
    monkeypatch.chdir(tmp_path)
    with opened(tmp_path / "store") as app:
        app.ingest(["docs", "docs-old"])
        yield app


def titles(app):
    return sorted(version.title for version in app.documents())


def test_a_folder_that_is_gone_takes_its_documents_and_failures_and_no_neighbours(app):
    shutil.rmtree("docs")
    assert len(app.preview_forget("docs/").documents) == 2 and len(titles(app)) == 3
    assert app.forget("docs").failures == 1
    assert titles(app) == ["c.txt"]


def test_a_linked_file_goes_and_one_that_moved_away_stays(app, write):
    Path("docs/link.txt").symlink_to(write("shared/d.txt", "The mill is cold."))
    app.ingest("docs")
    app.ingest(Path("docs/a.txt").rename("final.txt"), replaces="docs/a.txt")
    app.forget("docs")
    assert titles(app) == ["c.txt", "final.txt"]


def test_an_empty_or_mistyped_name_is_not_the_current_folder(app):
    for name in ("", " ", Path(), "doc", "typo/..", "docs/a.txt/..", "urn:typo", "/"):
        with pytest.raises((UsageError, NotFoundError)):
            app.forget(name)
    assert len(titles(app)) == len(app.preview_forget(".").documents) == 3
