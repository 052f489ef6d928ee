import json
import re
import subprocess
import sys

import pyoxigraph
import pytest

from support import WHEREFROM, run
from wherefrom import Wherefrom, resources
from wherefrom.cli import wherefrom

QUESTION = "What does Łódź Kiln burn?"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cli")
    (folder / "kiln.md").write_text("# Kilns\n\n## Fuel\n\nŁódź Kiln burns peat.", "utf-8")
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    (folder / "g.nt").write_text(
        f'<urn:t:a> {label} "Rye Mill" .\n<urn:t:a> <urn:t:motto> "\\u001B[2Jgo\\u009B" .'
    )
    with Wherefrom(folder / "store", embedder="none") as app:
        app.ingest(folder / "kiln.md")
        app.load(folder / "g.nt")
    return folder / "store"


def test_the_demo_answers_from_two_documents_and_leaves_nothing_behind(tmp_path):
    done = run("demo", cwd=tmp_path)
    assert done.returncode == 0 and "Trondheim" in done.stdout and "page 2" in done.stdout
    assert "[selection]" in done.stderr
    assert list(tmp_path.iterdir()) == []


def test_the_trace_goes_to_standard_error_in_the_specifications_layout(store):
    done = run("ask", "-x", "-q", QUESTION, store=store)
    assert done.stdout == "peat [1]\nFuel: Łódź Kiln burns peat. [1]\n"
    assert re.fullmatch(
        r"\[session\] urn:trustgraph:session:(\S+)\n\n"
        r"\[retrieval\] urn:trustgraph:prov:retrieval:\1\n\n"
        r"\[selection\] urn:trustgraph:prov:selection:\1\n"
        r"    Selected 1 edge\(s\)\n      Edge: \(Łódź Kiln, .+\)\n        Reason: .+\n"
        r'        Source: Chunk 1 → Fuel → Kilns\n        Quote: "Łódź Kiln burns peat."\n\n'
        r"\[answer\] urn:trustgraph:prov:answer:\1\n\n",
        done.stderr,
    )


def test_explain_gives_the_object_that_ask_gave_even_on_an_ascii_console(store):
    asked = run("--store", store, "ask", "--json", QUESTION)
    session = json.loads(asked.stdout)["session"]
    ascii_only = {"PYTHONIOENCODING": "ascii"}
    assert json.loads(run("explain", session, "--json", store=store, env=ascii_only).stdout) == json.loads(
        asked.stdout
    )
    assert "Chunk 1 -> Fuel" in run("explain", session, store=store, env=ascii_only).stdout


def test_control_characters_never_reach_the_terminal(store):
    done = run("ask", "-x", "What is the motto of Rye Mill?", store=store)
    assert "2Jgo" in done.stdout and "2Jgo" in done.stderr
    assert not re.search("[\x1b\x9b]", done.stdout + done.stderr)


def test_a_usage_error_escapes_the_file_name_that_it_repeats(store):
    done = run("restore", "a.nq", "b\x1b]0;title\x07\u202e.nq", store=store)
    assert done.returncode == 2 and "b\\u001b]0;title\\u0007\\u202e.nq" in done.stderr


def test_a_batch_gives_one_result_for_each_line_in_order(store, write):
    lines = [json.dumps({"question": QUESTION}), "", "not json", json.dumps({"question": "Do llamas hum?"})]
    done = run("ask", "--batch", write("q.jsonl", "\r\n".join(lines).encode("utf-16")), store=store)
    assert [json.loads(line)["status"] for line in done.stdout.splitlines()] == [
        "answered",
        "failed",
        "no-evidence",
    ]
    assert done.returncode == 1 and "line 3" in done.stderr


def test_bad_files_are_named_and_the_rest_is_ingested(tmp_path, write):
    for name, content in {
        "good.txt": "The kiln is hot.",
        "nul.txt": "a\0b c",
        "broken.pdf": "%PDF-1.4 no",
    }.items():
        write(f"docs/{name}", content)
    done = run("ingest", tmp_path / "docs", "--embedder", "none", store=tmp_path / "store")
    assert done.returncode == 1 and "1 added, 2 failed" in done.stdout
    assert "nul.txt" in done.stderr and "broken.pdf" in done.stderr


def one_line_failure(done, status=1):
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (status, "", 1), done.stderr
    return done.stderr


def test_a_missing_store_gets_one_line_and_is_not_created(tmp_path):
    assert "wherefrom ingest" in one_line_failure(run("ask", "Who?", cwd=tmp_path))
    assert list(tmp_path.iterdir()) == []


def test_a_store_that_another_program_has_open_gets_one_line(tmp_path):
    held = pyoxigraph.Store(tmp_path)
    assert "locked" in one_line_failure(run("status", store=tmp_path))
    del held


def test_an_embedder_that_cannot_be_downloaded_gets_one_line_and_stores_nothing(tmp_path, write):
    offline = {"HF_HOME": str(tmp_path / "hub"), "HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    done = run("ingest", write("a.txt", "The kiln is hot."), store=tmp_path / "store", env=offline)
    assert "WHEREFROM_EMBEDDER" in one_line_failure(done)
    with Wherefrom(tmp_path / "store") as app:
        assert app.documents() == []


def test_wrong_usage_exits_with_two(store):
    assert "--as-of" not in one_line_failure(run("ask", "Who?", "--as-of", "soon", store=store), status=2)
    assert run("ask", store=store).returncode == 2


def test_help_loads_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *WHEREFROM[1:], "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {
        "numpy",
        "onnxruntime",
        "pyoxigraph",
        "rdflib",
        "requests",
        "jinja2",
        "starlette",
        "lxml",
    }


def test_every_command_is_an_operation_of_the_api_and_is_documented():
    manual = (resources.SPARQL.parent / "docs" / "commands.md").read_text("utf-8")
    for name, command in wherefrom.commands.items():
        assert f"`wherefrom {name}" in manual
        assert hasattr(Wherefrom, name), name
        flags = [parameter.opts[-1] for parameter in command.params if parameter.opts[-1].startswith("--")]
        assert [flag for flag in flags if flag not in manual] == []


def test_an_export_of_one_collection_is_refused_rather_than_given_all(store, tmp_path):
    assert run("export", "-C", "default", tmp_path / "out.nq", store=store).returncode == 2
    assert list(tmp_path.iterdir()) == []
