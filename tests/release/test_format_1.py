"""What release 0.1.0 stored still opens, verifies and reads as it did. make_store.py wrote the files."""

import json
import tarfile
from pathlib import Path

import pytest

from wherefrom import Wherefrom

HERE = Path(__file__).parent
EXPECTED = json.loads((HERE / "expected.json").read_text("utf-8"))


@pytest.fixture(scope="module", params=["export", "folder"])
def old(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    if request.param == "folder":
        with tarfile.open(HERE / "folder.tar.xz") as archive:
            archive.extractall(folder, filter="data")
    with Wherefrom(folder / "store") as app:
        if request.param == "export":
            app.restore(HERE / "store.nq.gz")
        yield app


def holds(now, then):
    """Keys may be added, and none may change."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_it_verifies_against_the_digest_that_was_kept(old):
    assert not old.verify(head=EXPECTED["head"]).problems


@pytest.mark.parametrize("kind", EXPECTED["explained"])
def test_a_trace_reads_as_it_did(old, kind):
    then = EXPECTED["explained"][kind]
    now = old.explain(then["session"]).to_json()
    assert holds(now, then), now
    assert now["confidence"] is None and now["methods"] == []


def test_the_revised_answer_is_stale_and_replays_to_the_new_figure(old):
    revised = EXPECTED["explained"]["revised"]["session"]
    assert revised in [each.session for each in old.sessions(stale=True)]
    assert "160 euros" in old.replay(revised).new.answer
    assert not old.verify(head=EXPECTED["head"]).problems


def test_its_graph_still_answers(old):
    assert old.ask("Who is the owner of Ely Kiln?").values == ("Fenland Brick",)
