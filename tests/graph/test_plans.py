"""The one template that writes a plan as SPARQL, against plain Python."""

from datetime import UTC, datetime

import pyoxigraph
import pytest
from random_plans import TRIPLES, X, check, comparable, ntriples, plans, view_of

from wherefrom import Wherefrom
from wherefrom.model.plan import Plan


@pytest.fixture
def app():
    return Wherefrom(pyoxigraph.Store(), embedder="none")


def as_a_user_would(app, run):
    return comparable(map(tuple, app.store.database.query(run.query(), use_default_graph_as_union=True)))


def test_random_plans_give_what_python_does(app, write):
    app.load(write("graph.nt", ntriples()))
    app.load(write("other.nt", f'{X.p0} {X.age} "55" .\n{X.p9} {X.worksAt} {X.f0} .'), collection="other")
    for run in check(view_of(app), seed=1, count=300):
        assert as_a_user_would(app, run) == comparable(run.rows)


@pytest.mark.parametrize("files", [3, 25])
def test_a_triple_counts_once_however_many_files_state_it(app, write, files):
    app.load([write(f"{n}.nt", ntriples(TRIPLES[n::files] + TRIPLES[:20] * (n < 3))) for n in range(files)])
    check(view_of(app), seed=files, count=40)


def test_a_past_version_gives_its_own_rows_and_so_does_the_query_that_is_shown(app, write):
    app.load(write("graph.nt", ntriples()))
    then = datetime.now(UTC)
    app.load(write("graph.nt", ntriples(TRIPLES[::2])))
    for run in check(view_of(app, as_of=then), seed=2, count=60):
        assert as_a_user_would(app, run) == comparable(run.rows), run.query()


def test_a_plan_crosses_from_a_file_to_an_applications_own_graph(write):
    store = pyoxigraph.Store()
    store.load(ntriples(TRIPLES[::2]), pyoxigraph.RdfFormat.N_TRIPLES)
    app = Wherefrom(store, embedder="none")
    app.load(write("graph.nt", ntriples(TRIPLES[1::2])))
    check(view_of(app), seed=3, count=50)


def test_a_plan_survives_as_json(app, write):
    app.load(write("graph.nt", ntriples()))
    for plan in plans(4, 200, view_of(app).index.schema):
        assert Plan.from_json(plan.to_json()) == plan
