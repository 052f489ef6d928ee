from pathlib import Path

from wherefrom.model.edges import Question
from wherefrom.select.local import select_locally

GRAPHS = Path(__file__).parent / "graphs"
PREFIXES = """@prefix : <https://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> .
"""
STYLES = ("opaque", "shop", "bare", "rios", "fleet", "grants")


def questions(*graphs):
    """(graph, question, values); no values means that the graph cannot answer."""
    lines = (line.split("\t") for line in (GRAPHS / "questions.tsv").read_text("utf-8").splitlines())
    found = [
        (graph, question, sorted(gold[0].split("|")) if gold else []) for graph, question, *gold in lines
    ]
    return [each for each in found if each[0] in graphs]


def retrieved(app, question, collection="default"):
    """The values that would be given, without the cost of a trace."""
    asked = Question(question)
    selection = select_locally(asked, app.pipeline(collection).retrieve(asked))
    return [] if selection.why else sorted(value.label for value in selection.chains[0].values)


def terms(trace):
    return [edge["terms"] for edge in trace.to_json()["edges"]]
