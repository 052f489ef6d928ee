import os
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pyoxigraph
import pytest
from auditing import MARKER, PUBLIC, SECRET, holders, messages, opened

from support import WHEREFROM, all_quads
from wherefrom.errors import StoreError
from wherefrom.store import swap

BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "faults.py"


@pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")
def test_kills_ctrl_c_and_a_full_disk_lose_nothing_and_a_rerun_finishes():
    command = [sys.executable, BENCHMARK, "--kills", "4", "--interrupts", "4", "--full-disks", "4"]
    command += ["--aimed", "2"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=1200)
    assert done.returncode == 0, done.stderr
    assert sum(int(line.split("|")[4]) for line in done.stdout.splitlines()[2:]) == 16


def test_a_kill_at_any_step_of_the_swap_leaves_the_new_store(tmp_path, write, monkeypatch):
    secret, start = write("secret.txt", SECRET), tmp_path / "start"
    with opened(start) as app:
        app.ingest([secret, write("public.md", PUBLIC)])
        app.ask("Who makes anchors?")
        with monkeypatch.context() as patch:
            patch.setattr(app.store.folder_lock, "reopen", lambda: None)
            app.forget(secret)
    assert holders(start)

    for allowed in count():
        folder = shutil.copytree(start, tmp_path / str(allowed))
        budget = iter(range(allowed))
        with monkeypatch.context() as patch:
            for name in ("unlink", "rename", "replace", "rmdir"):
                real = getattr(Path, name)
                patch.setattr(Path, name, lambda *given, b=budget, real=real: (next(b), real(*given)))
            try:
                swap.finish(folder)
                break
            except StopIteration:
                pass
        with opened(folder) as app:
            assert len(app.documents()) == 1 and app.sessions()[0].redacted
            assert not [quad for quad in all_quads(app) if MARKER in str(quad)]
        assert holders(folder) == []
    assert allowed > 10


def test_commands_started_at_once_on_one_folder_all_succeed(tmp_path, write):
    def together(*commands):
        settings = ["--store", tmp_path / "store", "--embedder", "none"]
        started = [subprocess.Popen([*WHEREFROM, *command, *settings]) for command in commands]
        assert [process.wait(600) for process in started] == [0] * len(commands)

    secret = write("secret.txt", SECRET)
    together(["ingest", secret], ["ingest", write("public.md", PUBLIC)])
    together(["forget", secret, "--yes"], ["ingest", write("third.txt", "Hull has a port.")], ["verify"])
    with opened(tmp_path / "store") as app:
        assert [version.title for version in app.documents()] == ["Leeds", "third.txt"]
        assert messages(app) == []
    assert holders(tmp_path / "store") == []


def test_a_folder_that_another_program_has_open_is_named(tmp_path):
    theirs = pyoxigraph.Store(tmp_path / "store")
    with pytest.raises(StoreError, match="locked by another program"):
        opened(tmp_path / "store").verify()
    del theirs
