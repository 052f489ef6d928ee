import hashlib

import pyoxigraph
import pytest

from wherefrom import Wherefrom
from wherefrom.query.functions import sparql_functions
from wherefrom.vocab import PREFIXES


@pytest.mark.parametrize("question", ["Who approves the Purchasing Policy?", "Which sea does Danzig lie on?"])
def test_the_functions_give_what_the_trace_shows(filled, question):
    trace = filled.ask(question).to_json()
    selection = trace["session"].replace("session", "prov:selection")
    rows = list(
        filled.sparql(f"""SELECT * {{
        <{selection}> tg:selectedEdge ?edge . ?edge tg:edge/rdf:reifies ?triple ; wf:citation ?citation .
        ?citation wf:evidence ?evidence ; rdfs:label ?shown .
        BIND(wf:edgeId(?edge) AS ?ofEdge) BIND(wf:edgeId(?triple) AS ?ofTriple)
        BIND(wf:edgeId(?evidence) AS ?ofEvidence)
        BIND(wf:edgeId(SUBJECT(?triple), PREDICATE(?triple), OBJECT(?triple)) AS ?ofTerms)
        BIND(wf:quote(?evidence) AS ?quote) BIND(wf:quote(?citation) AS ?pinnedQuote)
        BIND(wf:sourceChain(?evidence) AS ?chain) BIND(wf:sourceChain(?citation) AS ?pinnedChain) }}""")
    )
    edges = {edge["iri"]: edge for edge in trace["edges"]}
    assert edges and {row["edge"].value for row in rows} == edges.keys()
    for row in rows:
        edge = edges[row["edge"].value]
        expected = hashlib.sha256("|".join(edge["labels"]).encode()).hexdigest()[:8]
        assert {row[name].value for name in ("ofEdge", "ofTriple", "ofEvidence", "ofTerms")} == {expected}
        assert row["chain"] == row["pinnedChain"] == row["shown"]
        assert row["quote"] == row["pinnedQuote"]
        assert (row["quote"] and row["quote"].value) in [item["quote"] for item in edge["evidence"]]


def test_a_term_that_is_no_evidence_gives_no_value(filled):
    query = """SELECT (wf:quote(?x) AS ?a) (wf:sourceChain(?x) AS ?b) (wf:edgeId(?x) AS ?c)
        { VALUES ?x { 1 wf:x } }"""
    assert [tuple(row) for row in filled.sparql(query)] == [(None, None, None)] * 2


def test_they_work_in_a_callers_own_query_and_follow_a_revision(write):
    database = pyoxigraph.Store()
    app = Wherefrom(database, embedder="none")
    kept = "## Approval\n\nOrders 🧾 are checked. The Board approves them.\n"
    app.ingest(write("rules.md", f"# Rules\n\n{kept}"))
    app.ingest(write("rules.md", f"# Rules\n\n## Scope\n\nIt covers all orders.\n\n{kept}"))
    rows = database.query(
        """SELECT DISTINCT (wf:quote(?evidence) AS ?quote) (wf:sourceChain(?evidence) AS ?chain) {
        ?subgraph tg:contains ?evidence FILTER CONTAINS(wf:quote(?evidence), "Board") }""",
        custom_functions=sparql_functions(database),
        prefixes=PREFIXES,
        use_default_graph_as_union=True,
    )
    ((quote, chain),) = rows
    assert quote.value == "The Board approves them."
    assert chain.value.startswith("Chunk 2 → ") and chain.value.endswith("Approval → Rules")
