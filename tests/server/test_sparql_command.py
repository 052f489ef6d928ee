import json

import pytest
from click.testing import CliRunner

from support import run
from wherefrom import Wherefrom
from wherefrom.cli import wherefrom
from wherefrom.errors import InputError, NotFoundError, UsageError

TITLES = """SELECT ?title ?type { ?v a tg:Document, ?type ; dc:title ?title FILTER(?type != prov:Entity) }
ORDER BY ?title"""
TABLE = "title       type\n----------  -----------\nPurchasing  tg:Document\ngraph.trig  tg:Document\n"
ECHO = """# What was I given?
# ?session (session): a question
# ?document (document): a document
# ?node (iri): any node
# ?words (text): any text
SELECT ?s ?d ?n ?w ?g { VALUES (?s ?d ?n ?w ?g) { {{ (session, document, node, words, g.facts) }} } }
"""


@pytest.fixture
def command(filled):
    def command(*arguments, input=None):
        arguments = [*map(str, arguments), "--store", filled.store.name]
        return CliRunner().invoke(wherefrom, arguments, input, catch_exceptions=False, env={"COLUMNS": "100"})

    return command


def test_a_query_may_be_an_argument_a_file_or_standard_input(command, write):
    assert command("sparql", TITLES).stdout == TABLE
    assert command("sparql", write("my query.RQ", f"# é\r\n{TITLES}\r\n".encode("utf-16"))).stdout == TABLE
    assert command("sparql", "-", input="\ufeff" + TITLES).stdout == TABLE
    with pytest.raises(InputError, match=r"cannot read absent\.rq"):
        command("sparql", "absent.rq")


def test_each_form_of_query_prints_in_a_format_that_fits(command):
    assert command("sparql", "ASK { ?s a tg:Page }").stdout == "false\n"
    assert json.loads(command("sparql", "--json", TITLES).stdout)["head"]["vars"] == ["title", "type"]
    assert "<http://example.org/Baltic_Sea>" in command("sparql", "DESCRIBE <http://example.org/gda>").stdout
    assert command("sparql", "--format", "csv", TITLES).stdout_bytes.startswith(b"title,type\r\nPurchasing,")


def test_wide_rows_are_shown_whole_with_no_control_character(command):
    query = f"SELECT ?a ?b {{ ?s <http://example.org/raw> ?a BIND('{'x' * 120}' AS ?b) }}"
    assert command("sparql", query).stdout == f"a  bell\\u0007\nb  {'x' * 120}\n"


def test_a_query_that_crashes_the_engine_gets_one_line(filled):
    done = run("sparql", "-", input="ASK " + "{" * 50_000 + "}" * 50_000, store=filled.store.name)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert "nested too deeply" in done.stderr


def test_a_ready_made_query_takes_a_lone_value(command, files):
    assert "document-facts document=DOCUMENT" in command("query").stdout
    alone = command("query", "document-facts", files / "policy.md").stdout
    assert "Audit Committee" in alone
    assert command("query", "document-facts", f"document={files / 'policy.md'}").stdout == alone
    assert command("query", "document-facts", "a", "b").exit_code == 2


@pytest.mark.parametrize("arguments", [("sparql", TITLES), ("restore", "all.nq"), ("drop", "--yes")])
def test_a_command_that_spans_all_collections_refuses_to_be_given_one(command, arguments):
    with pytest.raises(UsageError, match="takes no --collection"):
        command(*arguments, "-C", "other")


@pytest.mark.parametrize(
    "arguments",
    [
        ("forget", "absent.md", "--yes", "-C", ""),
        ("ask", "Who approves?", "--as-of", ""),
        ("export", "out.nq", "--session", ""),
        ("export", "out.owl", "--owl", "--session", ""),
    ],
)
def test_an_unset_shell_variable_does_not_widen_a_command(command, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UsageError):
        command(*arguments)


def test_a_users_own_ready_made_query_gets_its_values_as_terms(filled, files, write):
    folder = write("queries/echo.rq", ("\ufeff" + ECHO).replace("\n", "\r\n")).parent.parent
    session = filled.ask("Who approves the Purchasing Policy?").to_json()["session"]
    words = '" } } DROP ALL # \\u0022 {{ 1 }}\n'
    given = {"session": session[-36:], "document": files / "policy.md", "node": "tg:Chunk", "words": words}
    with Wherefrom(filled.store.name, templates=str(folder)) as app:
        assert {query.name: query.question for query in app.queries()}["echo"] == "What was I given?"
        assert [term.value for row in app.query("echo", **given) for term in row] == [
            session,
            (files / "policy.md").as_uri(),
            "https://trustgraph.ai/ns/Chunk",
            words,
            "urn:wherefrom:graph:default:facts",
        ]
        for wrong, error in [
            ({"session": "00000000-0000-0000-0000-000000000000"}, NotFoundError),
            ({"document": "absent.md"}, NotFoundError),
            ({"node": "a> <b"}, UsageError),
            ({"extra": "1"}, UsageError),
        ]:
            with pytest.raises(error):
                app.query("echo", **given | wrong)
        with pytest.raises(NotFoundError):
            app.query("../macros")
