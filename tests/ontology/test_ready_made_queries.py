"""What the queries in sparql/queries/ return, on the embedded store and on Virtuoso, and what they cost."""

import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pyoxigraph
import pytest
from history import BUILT, SAILS, live

import servers
from chat_server import MODEL
from support import all_quads, require
from wherefrom.vocab import PREFIXES

DOCS = Path(__file__).parents[2] / "docs"
HANDBOOK, REVIEW = "Fleet Handbook", "Yard Review"


@pytest.fixture(scope="module", params=["embedded", "virtuoso"])
def store(request, tmp_path_factory):
    if request.param == "embedded":
        yield request.getfixturevalue("history")
        return
    folder = tmp_path_factory.mktemp("virtuoso")
    with servers.virtuoso(folder / "server") as server:
        lived = live(folder, embedder="none", **server.settings)
        with lived.app:
            yield lived


def table(result, columns):
    return [tuple(row[name] and row[name].value for name in columns.split()) for row in result]


def edge_stating(trace, quote):
    return next(edge["iri"] for edge in trace.to_json()["edges"] if edge["evidence"][0]["quote"] == quote)


@pytest.mark.parametrize("name", ["built", "loaded", "attached", "redacted"])
def test_answer_sources_agree_with_the_trace(store, name):
    trace = store.traces[name]
    expected = [
        (number, *edge.labels, item.title, item.page, item.section, item.graph, item.quote)
        for number, edge in enumerate((chosen.edge for chosen in trace.edges), 1)
        for item in edge.evidence
    ]
    found = store.app.query("answer-sources", session=trace.session)
    columns = "number subject predicate object title page section graph quote"
    assert table(found, columns) == [tuple(cell and str(cell) for cell in row) for row in expected] != []


def test_answer_sources_tell_cited_from_selected_and_superseded_from_current(store):
    found = store.app.query("answer-sources", session=store.session("llm"))
    others = {(str(number), "no") for number in range(2, len(store.traces["llm"].edges) + 1)}
    assert others and set(table(found, "number cited")) == {("1", "yes"), *others}
    ((quote, until),) = table(
        store.app.query("answer-sources", session=store.session("sails")), "quote superseded"
    )
    assert quote == SAILS and until
    found = store.app.query("answer-sources", session=store.session("replay"))
    assert table(found, "quote superseded") == [("Aurora sails to Narvik.", None)]


def test_each_sentence_leads_to_its_own_quotes(store):
    found = store.app.query("answer-sentences", session=store.session("llm"))
    cited = store.traces["llm"].edges[0].edge.evidence
    assert table(found, "position sentence number source quote") == [
        *(("1", "Ardent Yards built it [1].", "1", item.source_chain, item.quote) for item in cited),
        ("2", "It is fast. [unsupported]", None, None, None),
    ]


def test_edge_sources_list_every_version_that_states_it(store):
    found = store.app.query("edge-sources", edge=edge_stating(store.traces["built"], BUILT))
    assert [(*row[:-1], bool(row[-1])) for row in table(found, "title page section quote superseded")] == [
        (HANDBOOK, None, "Building", BUILT, True),
        (HANDBOOK, None, "Building", BUILT, False),
        (REVIEW, "2", None, BUILT, False),
    ]


def test_an_edge_that_a_revision_withdrew_keeps_its_old_source(store):
    found = store.app.query("edge-sources", edge=edge_stating(store.traces["sails"], SAILS))
    ((quote, until),) = table(found, "quote superseded")
    assert quote == SAILS and until


def test_a_loaded_edge_is_from_its_file_and_graph(store):
    found = store.app.query("edge-sources", edge=store.traces["loaded"].iris.edge(0))
    assert table(found, "title graph quote") == [("register.trig", "urn:example:harbours", None)]


def test_an_attached_edge_is_from_its_endpoint_and_graph(store):
    trace = store.traces["attached"]
    endpoint = trace.sources[0]["uri"]
    found = store.app.query("edge-sources", edge=trace.iris.edge(0))
    assert table(found, "document graph quote") == [(endpoint, "urn:example:lights", None)]
    assert table(store.app.query("document-answers", document=endpoint), "session") == [(trace.session,)]


def test_document_facts_are_those_of_the_current_version(store):
    found = store.app.query("document-facts", document=store.folder / "handbook.md")
    facts = table(found, "subject predicate object section quote")
    assert ("Aurora", "mentions", "Ardent Yards", "Building", BUILT) in facts
    statements = [(text, quote) for _, predicate, text, _, quote in facts if predicate == "statement"]
    assert statements == [
        (text, text) for text in (BUILT, "The flag shows 𝔸 in gold.", "Aurora sails to Narvik.")
    ]
    assert len(set(facts)) == len(facts)
    sources = store.app.query("edge-sources", edge=table(found, "edge")[-1][0])
    assert table(sources, "title superseded") == [(HANDBOOK, None)]


def test_document_facts_name_the_page_and_the_extractor(store):
    found = store.app.query("document-facts", document=store.folder / "review.pdf")
    assert ("2", BUILT, "local") in table(found, "page quote extractor")
    found = store.app.query("document-facts", document=store.folder / "juno.txt")
    ((extractor,),) = [row[1:] for row in table(found, "predicate extractor") if row[0] == "type"]
    assert "extract-with-ontologies" in extractor


def test_document_facts_of_a_loaded_file_come_once_each_with_labels(store):
    found = store.app.query("document-facts", document=store.folder / "register.trig")
    facts = table(found, "subject predicate object graph")
    assert len(facts) == 6
    assert {("Vesta", "home port", "Bergen", "urn:example:harbours")} < set(facts)
    assert ("urn:example:vesta", "tonnage", "4100", None) in facts


def test_document_answers_are_those_that_selected_one_of_its_edges(store):
    for file in ("handbook.md", "review.pdf", "register.trig", "ceres.txt"):
        document = (store.folder / file).as_uri()
        expected = {}
        for trace in store.traces.values():
            numbers = {
                number
                for number, chosen in enumerate(trace.edges, 1)
                if any(item.document.value == document for item in chosen.edge.evidence)
            }
            if numbers and trace.status in ("answered", "uncertain"):
                expected[trace.session] = str(len(numbers)), str(len(numbers & set(trace.synthesis.cited)))
        found = table(store.app.query("document-answers", document=document), "session selected cited")
        assert sorted(found) == sorted((session, *counts) for session, counts in expected.items())
        assert bool(found) == (file != "ceres.txt")


def test_document_answers_say_whether_the_version_used_is_superseded(store):
    found = dict(
        table(
            store.app.query("document-answers", document=store.folder / "handbook.md"), "session superseded"
        )
    )
    assert found[store.session("sails")] and not found[store.session("replay")]


@pytest.mark.parametrize("name", ["llm", "interrupted", "redacted"])
def test_unselected_edges_are_the_other_candidates(store, name):
    trace = store.traces[name]
    titles = {version.iri: version.title for version in store.app.documents(history=True)}
    expected = [
        (str(candidate.rank), candidate.label, titles.get(version))
        for candidate in trace.candidates
        if candidate.position is None
        for version in candidate.versions or [None]
    ]
    found = table(store.app.query("unselected-edges", session=trace.session), "rank label title")
    assert Counter(found) == Counter(expected) and (found or len(trace.candidates) == 1)
    assert [row[0] for row in found] == [row[0] for row in expected]


def test_document_versions_follow_one_another(store):
    found = store.app.query("document-versions", document=store.folder / "handbook.md")
    (_, until, first), (since, never, second) = table(found, "since until sha256")
    assert until == since and never is None and first != second


def test_model_usage_adds_up_the_calls(store):
    found = table(store.app.query("model-usage"), "model prompt calls tokensIn tokensOut")
    call = store.traces["llm"].synthesis.work.calls[0]
    assert (MODEL, "kg-synthesis", "1", str(call.in_token), str(call.out_token)) in found
    assert {"extract-with-ontologies", "kg-edge-selection"} < {row[1] for row in found}


def test_failures_name_the_file_the_chunk_and_the_question(store):
    chunk, file, question = table(store.app.query("failures"), "kind what cause")
    assert chunk[0] == "chunk" and "ceres" in chunk[1]
    assert file[:2] == ("file", str(store.folder / "broken.pdf"))
    assert question[:2] == ("question", "Who built Aurora?") and "no such model" in question[2]


def test_the_owl_export_reads_either_store(store, tmp_path):
    for session in (store.session("built"), None):
        store.app.export(tmp_path / "out.ttl", form="owl", session=session)
        text = (tmp_path / "out.ttl").read_text(encoding="utf-8")
        assert f'wf:statedAs "{BUILT}"' in text and "Page 2 → Yard Review" in text
        assert ("wf:subject <urn:wherefrom:entity:Aurora>" in text) == bool(session)
        assert ("Graph urn:example:harbours → register.trig" in text) == (not session)


def test_the_docs_list_every_query_with_its_columns(history):
    page = (DOCS / "queries.md").read_text(encoding="utf-8")
    for query in history.app.queries():
        (line,) = re.findall(rf"(?m)^\| `{query.usage}` .*", page)
        result = history.app.query(query.name, **arguments(history, query)[0])
        assert line.split("|")[3].strip() == ", ".join(result.variables)


def test_the_queries_in_the_data_model_run_as_printed(app):
    page = (DOCS / "data-model.md").read_text(encoding="utf-8")
    app.ingest(DOCS.parent / "examples" / "documents")
    printed = re.findall(r"```sparql\n(.*?)```\n\n```csv\n(.*?)```", page, re.DOTALL)
    assert len(printed) == page.count("```sparql") and "tg:contains <<" in printed[0][0]
    for query, result in printed:
        assert app.sparql(query, format="csv").body.decode().splitlines() == result.splitlines()


def arguments(history, query):
    traces = [history.traces[name] for name in ("built", "loaded")]
    choices = {
        "session": [trace.session for trace in traces],
        "edge": [trace.iris.edge(0) for trace in traces],
        "document": [history.folder / "handbook.md", history.folder / "register.trig"],
    }
    return [{item.name: choices[item.name][place] for item in query.parameters} for place in (0, 1)]


def test_a_query_about_one_thing_reads_no_more_of_a_larger_store(history, tmp_path):
    """Counts the rows that pass through Oxigraph's plan, before and after a copy of all the data is added."""
    program = require(shutil.which("oxigraph", path=Path(sys.executable).parent), "oxigraph (PyPI)")
    text = pyoxigraph.serialize(all_quads(history.app), format=pyoxigraph.RdfFormat.N_QUADS).decode()
    kept = "|".join(map(re.escape, ["urn:wherefrom:graph:", *PREFIXES.values()]))
    for name, quads in (
        ("small", text),
        ("large", text + re.sub(f"<(?!{kept}|[<(])([^ >]+)>", r"<\1-copy>", text)),
    ):
        store = pyoxigraph.Store(tmp_path / name)
        store.load(quads, pyoxigraph.RdfFormat.N_QUADS)
        store.flush()
        del store

    def rows(node):
        return node["number of results"] + sum(map(rows, node["children"]))

    def work(query, size):
        plan = tmp_path / "plan.json"
        options = ["--results-format", "tsv", "--stats", "--explain-file", plan, "--query", query]
        subprocess.run(
            [program, "query", "--location", tmp_path / size, *options], check=True, capture_output=True
        )
        return rows(json.loads(plan.read_text())["plan"])

    for query in history.app.queries():
        texts = {history.app.query_text(query.name, **given) for given in arguments(history, query)}
        grew = any(work(each, "large") > work(each, "small") for each in texts)
        assert grew == (not query.parameters), query.name
