"""Random plans give what plain Python does on every back end, and on every endpoint that is attached."""

import sys
from pathlib import Path

import pytest

from wherefrom import Wherefrom

sys.path.append(str(Path(__file__).parents[1] / "graph"))
from clinic_tables import EXPECTED, TABLES
from graph_support import retrieved
from random_plans import X, check, ntriples, view_of

REFUSALS = {"virtuoso": 6}  # its compiler gives up on some queries with many unions


def test_a_loaded_graph(place, write):
    with place.open() as app:
        app.load(write("graph.nt", ntriples()))
        check(view_of(app), seed=5, count=40, refusals=REFUSALS.get(place.name, 0))


def test_an_attached_graph_never_counts_what_is_excluded(remote, tmp_path):
    hidden = f"{X.p0} {X.age} 55 . {X.p99} {X.worksAt} {X.f0} ."
    for graph, triples in ("urn:example:open", ntriples()), ("urn:example:hidden", hidden):
        remote.update(f"INSERT {{ GRAPH <{graph}> {{ {triples} }} }} WHERE {{ BIND(1 AS ?x) }}")
    try:
        with Wherefrom(tmp_path / "store", embedder="none") as app:
            app.attach(remote.home.url, include=["urn:example:open"])
            check(view_of(app), seed=6, count=30, refusals=REFUSALS.get(remote.name, 0))
    finally:
        remote.update("DROP SILENT GRAPH <urn:example:open> ; DROP SILENT GRAPH <urn:example:hidden>")


@pytest.mark.parametrize("spelling", ["c01", "C01"])
def test_tables_are_joined(place, write, spelling):
    with place.open() as app:
        app.load([write(name, text.replace("c01", spelling)) for name, text in TABLES.items()])
        assert {question: retrieved(app, question) for question in EXPECTED} == EXPECTED
