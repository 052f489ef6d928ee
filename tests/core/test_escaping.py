"""Users' text stays text in every query."""

import json
import re

import pyoxigraph
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pyoxigraph import BlankNode, Literal

from support import all_quads
from wherefrom import Wherefrom, iris, resources
from wherefrom.store.templates import Templates, syntax

PIECES = [
    '"',
    "'",
    "{",
    "}",
    ">",
    "<",
    "\n",
    "\r",
    "\\",
    "\\u0022",
    "\\U00000022",
    "#",
    "{{ 7 }}",
    "%",
    " . ",
]
AWKWARD = st.lists(
    st.sampled_from([*PIECES, '" } ; DROP ALL ; #', "é", "東京"])
    | st.text(st.characters(codec="utf-8"), max_size=4)
).map("".join)


def echoed(query):
    return next(iter(pyoxigraph.Store().query(query)))["text"]


@given(AWKWARD)
def test_any_text_comes_back_from_a_query_as_it_went_in(text):
    assert echoed(f"SELECT ?text {{ VALUES ?text {{ {syntax(text)} }} }}") == Literal(text)


@given(AWKWARD)
@example("\\u0022 } ; DROP ALL ; #")
def test_an_engine_that_expands_unicode_escapes_before_parsing_reads_the_same_text(text):
    expanded = re.sub(
        r"\\u([0-9A-F]{4})|\\U([0-9A-F]{8})", lambda m: chr(int(m[1] or m[2], 16)), syntax(text)
    )
    assert echoed(f"SELECT ?text {{ VALUES ?text {{ {expanded} }} }}") == Literal(text)


def test_a_template_cannot_opt_out_of_escaping(tmp_path):
    (tmp_path / "plain.rq").write_text("{{ name }}")
    (tmp_path / "unsafe.rq").write_text("{{ name | safe }}")
    templates = Templates(str(tmp_path))
    assert templates.render("plain.rq", name='a"b').endswith('"a\\"b"')
    with pytest.raises(Exception, match="safe"):
        templates.render("unsafe.rq", name="a")
    with pytest.raises(TypeError):
        templates.render("plain.rq", name=BlankNode())


def test_every_template_opens_with_the_question_that_it_answers():
    files = list(resources.SPARQL.rglob("*.r[qu]"))
    assert len(files) > 20
    assert [file.name for file in files if not re.match(r"\{?# .*\?", file.read_text("utf-8"))] == []


@given(AWKWARD, AWKWARD)
def test_names_have_one_iri_each(one, other):
    assert (iris.entity(one) == iris.entity(other)) == (iris.normal_name(one) == iris.normal_name(other))


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with Wherefrom(tmp_path_factory.mktemp("escaping") / "store", embedder="none") as app:
        yield app


@settings(max_examples=25)
@given(question=AWKWARD, title=AWKWARD, name=AWKWARD)
def test_awkward_questions_titles_and_names_are_stored_as_written(shared, question, title, name):
    folder = shared.store.folder.parent
    collection = "c" + "".join(filter(str.isprintable, name))
    line = {"id": "urn:t:1", "title": f"T{title}", "text": "The kiln burns peat."}
    (folder / "d.jsonl").write_text(json.dumps(line))
    (folder / "g.nt").write_text(
        f"<urn:t:a> <http://www.w3.org/2000/01/rdf-schema#label> {Literal(name)} .", "utf-8"
    )
    assert not shared.ingest(folder / "d.jsonl", collection=collection).failures
    assert not shared.load(folder / "g.nt", collection=collection).failures
    before = all_quads(shared)

    asked = f"What does the kiln burn? {question}"
    trace = shared.ask(asked, collection=collection, explain_collection=collection)

    assert shared.explain(trace.session).to_json() == trace.to_json()
    assert (trace.question.text, trace.collection, trace.explain_collection) == (
        asked,
        collection,
        collection,
    )
    lost = before - all_quads(shared)
    assert not [quad for quad in lost if "seal" not in str(quad)]
