"""Where an export is written, and what `restore` reads back."""

import gzip
import os
import subprocess
import sys
from codecs import BOM_UTF8
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import all_quads, run
from wherefrom import Wherefrom
from wherefrom.errors import InputError, UsageError

NAMES = {
    "out.nq": "nquads",
    "out.nq.gz": "nquads",
    "out.owl": "owl",
    "out.ttl": "owl",
    "out.html": "report",
}


@pytest.fixture
def app(tmp_path, write):
    with Wherefrom(tmp_path / "store", embedder="none") as opened:
        opened.ingest(write("kiln.txt", "Ely Kiln burns peat."))
        yield opened


def export(app, path, form):
    session = app.ask("What does Ely Kiln burn?").session if form == "report" else None
    app.export(path, form=form, session=session)


@pytest.mark.parametrize(("name", "form"), NAMES.items())
def test_an_export_replaces_an_empty_file_or_an_earlier_export_but_no_users_file(app, write, name, form):
    for content in (b"My only copy.", gzip.compress(b"My only copy.")):
        path = write(name, content)
        with pytest.raises(InputError, match="give another name, or delete"):
            export(app, path, form)
        assert path.read_bytes() == content
    path = write(name, "")
    export(app, path, form)
    export(app, path, form)
    assert path.stat().st_size


@pytest.mark.parametrize("form", ["owl", "report"])
def test_a_backup_is_not_replaced_by_another_form(app, tmp_path, form):
    app.export(tmp_path / "backup")
    with pytest.raises(InputError, match="exists"):
        export(app, tmp_path / "backup", form)


@pytest.mark.parametrize(
    ("name", "flag"), [("x.owl", "--owl"), ("x.TTL.gz", "--owl"), ("x.html", "--report")]
)
def test_a_name_that_promises_another_form_is_refused_with_its_flag(app, tmp_path, name, flag):
    with pytest.raises(UsageError, match=flag):
        app.export(tmp_path / name)
    assert not (tmp_path / name).exists()


@pytest.mark.skipif(os.name != "posix", reason="needs /dev/stdout and a pseudo-terminal")
def test_a_pipe_gets_the_bytes_and_a_terminal_gets_escapes(tmp_path, write):
    from concurrent.futures import ThreadPoolExecutor

    with Wherefrom(tmp_path / "store", embedder="none") as app:
        app.load(write("g.nt", '<urn:t:a> <urn:t:motto> "go\\u009B\\u202E" .'))
        assert "go\x9b\u202e" in run("export", "/dev/stdout", store=app.store.folder).stdout
        screen, terminal = os.openpty()
        with ThreadPoolExecutor(1) as pool, os.fdopen(screen, "rb") as shown, os.fdopen(terminal, "wb"):
            lines = pool.submit(list, iter(lambda: shown.readline().strip(), b"# end of export"))
            app.export(os.ttyname(terminal))
            text = b"\n".join(lines.result()).decode()
    assert "go\\u009b\\u202e" in text and "\x9b" not in text


def nested(depth):
    return f"<urn:t:a> <urn:t:p> {'<<( <urn:t:a> <urn:t:p> ' * depth}<urn:t:b>{' )>>' * depth}"


def test_restore_refuses_triple_terms_that_would_overflow_the_parser(tmp_path, write):
    done = run("restore", write("deep.nq", f"{nested(100_000)} <urn:t:g> .\n"), store=tmp_path / "store")
    assert done.returncode == 1 and "line 1: it is nested deeper" in done.stderr


def test_restore_takes_a_byte_order_mark_and_all_that_load_took(app, tmp_path, write):
    lookalike = f'<urn:t:a> <urn:t:p> "{"<<(" * 300}" .'
    assert not app.load(write("g.nt", f"{nested(200)} .\n{lookalike}\n")).failures
    app.export(tmp_path / "all.nq")
    marked = BOM_UTF8 + (tmp_path / "all.nq").read_bytes()
    with Wherefrom(tmp_path / "new") as new:
        with pytest.raises(InputError, match="cut short"):
            new.restore(write("cut.nq", marked.removesuffix(b"# end of export\n")))
        new.restore(write("marked.nq", marked))
        assert all_quads(new) == all_quads(app)


@pytest.mark.skipif(os.name != "posix", reason="needs a signal")
@pytest.mark.parametrize("name", ["all.nq", "all.nq.gz"])
def test_an_export_that_is_killed_leaves_no_file_but_the_earlier_export(app, tmp_path, name):
    (folder := tmp_path / "out").mkdir()
    app.export(folder / name)
    before = (folder / name).read_bytes()
    program = """if True:
        import os, sys, wherefrom
        app = wherefrom.Wherefrom(sys.argv[1])
        dump = app.store.dump
        app.store.dump = lambda output: (dump(output), output.flush(), os.kill(os.getpid(), 9))
        app.export(sys.argv[2])"""
    assert subprocess.run([sys.executable, "-c", program, app.store.folder, folder / name]).returncode == -9
    assert [(path.name, path.read_bytes()) for path in folder.iterdir()] == [(name, before)]


def test_where_a_file_cannot_be_made_without_a_name_the_export_is_the_same(app, tmp_path, monkeypatch):
    app.export(tmp_path / "one.nq")
    monkeypatch.setattr("wherefrom.store.export_files._linkable", lambda _: None)
    app.export(tmp_path / "two.nq")
    assert (tmp_path / "one.nq").read_bytes() == (tmp_path / "two.nq").read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_a_reader_of_an_export_that_stalls_blocks_nobody(app, tmp_path, write):
    app.ingest(write("long.txt", " ".join(f"Kiln {number} burns peat." for number in range(200))))
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as pool:
        exporting = pool.submit(app.export, pipe)
        with (
            pipe.open("rb") as reader,
            Wherefrom(app.store.folder, embedder="none", store_timeout=20) as other,
        ):
            assert reader.readline() == b"# wherefrom export\n"
            assert other.ingest(write("mill.txt", "Rye Mill grinds barley.")).added and not exporting.done()
            assert reader.read().endswith(b"# end of export\n")
