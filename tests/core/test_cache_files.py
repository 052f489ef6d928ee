"""Windows lets no process replace or delete a file that another has open or mapped."""

from pathlib import Path

import pytest

from wherefrom import Wherefrom

pytestmark = pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="it finds open files in /proc")


def held_under(folder):
    opened = [str(link.resolve()) for link in Path("/proc/self/fd").iterdir()]
    return [line for line in opened + Path("/proc/self/maps").read_text().splitlines() if str(folder) in line]


def opened(folder):
    return Wherefrom(folder, embedder="none", ranker="none", reader="none")


def test_a_process_that_answers_from_text_keeps_no_hold_on_its_index(tmp_path, write):
    with opened(tmp_path / "store") as app:
        app.ingest(write("ships.txt", "Aurora sails to Narvik."))
    with opened(tmp_path / "store") as app:
        assert "Narvik" in app.ask("Where does Aurora sail?").answer
        assert any((tmp_path / "store" / "cache").iterdir())
        assert held_under(tmp_path / "store" / "cache") == []


def test_on_windows_a_process_that_answers_from_a_graph_keeps_none_either(tmp_path, write, monkeypatch):
    monkeypatch.setattr("wherefrom.index.graph.index._OPEN_FILES_STAY", True)
    with opened(tmp_path / "store") as app:
        app.load(write("ships.nt", "<urn:x:Aurora> <urn:x:builder> <urn:x:Ardent> ."))
        assert "Ardent" in app.ask("Who is the builder of Aurora?").answer
        assert any((tmp_path / "store" / "cache").glob("graph-*"))
        assert held_under(tmp_path / "store" / "cache") == []
