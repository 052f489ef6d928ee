"""RDF 1.2 and RDF 1.1 stores hold the same quads, and users can override the templates that reach them."""

import json

import pytest
from back_ends import NAMES, TURTLE, exported, gist, problems
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, Quad

from wherefrom import resources
from wherefrom.errors import UsageError, WherefromError
from wherefrom.store.dialect import canonical
from wherefrom.store.graphs import Graphs
from wherefrom.vocab import XSD

# Virtuoso rounds, respells, confuses or refuses most of these.
VALUES = r"""
"é東😀", "", "a\u0000b\r\n", "\\u0041", "colour"@en-GB, "نص"@ar--rtl, true, 007, "5"^^xsd:int, 1.50,
123456789012345678901234567890, "junk"^^xsd:integer, 0.123456789012345678, 1.23456789012345e0, 2.5e0, 1e30,
"NaN"^^xsd:double, "1.2345678"^^xsd:float, "2026-01-02T03:04:05.12+00:00"^^xsd:dateTime,
"2026-01-02T03:04:05.123456789+02:00"^^xsd:dateTime, "-0044-03-15"^^xsd:date, "1582-10-10"^^xsd:date,
"2026-02-30"^^xsd:date, "2026-01-02"^^xsd:date, "1999"^^xsd:gYear,
"12:00:00"^^xsd:time, "P1Y2M"^^xsd:duration,
"<br></br>"^^rdf:XMLLiteral, "POINT(1.10 2)"^^<http://www.opengis.net/ont/geosparql#wktLiteral>,
"x"^^<urn:wherefrom:datatype:term>, "3"^^:unit, <<( :a :b <<( :c :d 1.50 )>> )>>
"""
GRAPH = f"""{TURTLE}
:gauge rdfs:label "Gauge" ; :reading {VALUES} .
:claim a rdf:Statement ; rdf:subject :gauge ; rdf:predicate :maker ; rdf:object :ardent .
:gauge :maker :corvane {{| :source :catalogue |}} .
"""
READING, BUILT = "What is the reading of Gauge?", "Who built Aurora?"


def test_an_export_goes_round_every_dialect_unchanged_with_its_seals(back_ends, write, tmp_path):
    with back_ends("virtuoso").emptied().open() as app:
        app.load(write("gauge.ttl", GRAPH))
        app.ingest(write("aurora.txt", "Aurora was built by Ardent Yards."))
        traces = [app.ask(READING, edge_limit=50), app.ask(BUILT)]
        assert len(traces[0].edges) >= 30
        head, first = app.verify().head, exported(app, tmp_path / "all.nq")
    for name, dialect in ("oxigraph", "1.2"), ("oxigraph", "1.1"), ("embedded", "auto"), ("virtuoso", "auto"):
        with back_ends(name).emptied().open(dialect=dialect) as app:
            app.restore(tmp_path / "all.nq")
            assert exported(app, tmp_path / "all.nq") == first, name
    with back_ends("embedded").open() as embedded, back_ends("oxigraph").open() as plain:
        for app in embedded, plain, back_ends("virtuoso").open():
            assert not app.verify(head=head).problems
            assert [app.explain(old.session).to_json() for old in traces] == [old.to_json() for old in traces]
            assert gist(app.ask(READING, edge_limit=50)) == gist(traces[0])


def test_a_store_keeps_the_dialect_that_it_was_first_written_in(back_ends, write):
    remote = back_ends("oxigraph").emptied()
    remote.open(dialect="1.1").ingest(write("aurora.txt", "Aurora was built by Ardent Yards."))
    assert "Ardent Yards" in remote.open().ask(BUILT).answer
    assert not remote.select("SELECT * { GRAPH ?g { ?s ?p ?o FILTER(isTRIPLE(?o)) } }")
    assert remote.select("SELECT * { GRAPH ?g { ?subgraph tg:contains [ rdf:subject ?s ; rdf:object ?o ] } }")
    with pytest.raises(UsageError, match=r"was written in RDF 1\.1"):
        remote.open(dialect="1.2").status()
    with pytest.raises(UsageError, match=r"no RDF 1\.2 triple terms"):
        back_ends("virtuoso").emptied().open(dialect="1.2").status()


def test_verify_sees_an_edge_altered_at_the_server(back_ends, write):
    remote = back_ends("virtuoso").emptied()
    with remote.open() as app:
        app.ingest(write("aurora.txt", "Aurora was built by Ardent Yards."))
        session = app.ask(BUILT).session
        traces = Graphs("explainability").traces
        remote.update(
            f"INSERT {{ GRAPH {traces} {{ ?n rdf:object 1 }} }} WHERE {{ GRAPH {traces} {{ ?n wf:rank 1 }} }}"
        )
        assert any(session in problem for problem in problems(app))


@pytest.mark.parametrize("remote", NAMES[1:], indirect=True)
def test_any_text_number_or_time_comes_back_as_it_went(remote):
    store, graph = remote.open().store, Graphs("default").content
    literals = st.one_of(
        st.text().map(Literal),
        st.text(alphabet="\\uU0041\"'{}>\n").map(Literal),
        st.integers().map(lambda number: Literal(str(number), datatype=XSD.integer)),
        st.floats().map(Literal),
        st.decimals(allow_nan=False, allow_infinity=False).map(
            lambda d: Literal(f"{d:f}", datatype=XSD.decimal)
        ),
        st.datetimes().map(lambda time: Literal(time.isoformat() + "Z", datatype=XSD.dateTime)),
        st.dates().map(lambda day: Literal(day.isoformat(), datatype=XSD.date)),
    )

    @settings(max_examples=25)
    @given(st.lists(literals, min_size=20, max_size=20))
    def check(values):
        store.update("store/drop.ru", graph=graph)
        quads = [
            Quad(NamedNode(f"urn:example:{n}"), graph, canonical(v), graph) for n, v in enumerate(values)
        ]
        store.add(quads)
        assert set(store.quads("store/quads.rq", graph=graph, predicates=[])) == set(quads)

    check()


def test_what_virtuoso_cannot_hold_is_refused_by_name(back_ends, write):
    with back_ends("virtuoso").emptied().open() as app:
        for value, cause in (f":{'x' * 2000}", "too long"), (f'"{"é" * 1_100_000}"', "over 2 MB"):
            (failure,) = app.load(write("big.ttl", f"{TURTLE} :s :p {value} .")).failures
            assert cause in str(failure) and not app.documents()


def test_a_batch_larger_than_one_request_is_committed_and_retired(remote, write):
    lines = [json.dumps({"text": f"Berth {number} is open."}) + "\n" for number in range(105)]
    with remote.open() as app:
        assert len(app.ingest(write("berths.jsonl", "".join(lines))).added) == 105
        assert len(app.ingest(write("berths.jsonl", lines[0])).retired) == 104
        assert len(app.documents()) == 1
        assert app.status().collections[0].edges == len(app.ask("Is berth 0 open?").candidates)


def test_a_users_template_takes_the_place_of_ours(place, write, tmp_path):
    with place.open() as app:
        app.ingest(write("aurora.txt", "Aurora was built by Ardent Yards."))
    ours = (resources.SPARQL / "catalog" / "versions.rq").read_text(encoding="utf-8")
    write(
        "mine/catalog/versions.rq",
        ours.replace("?kind ?title", "?kind (UCASE(?name) AS ?title)").replace(
            "dc:title ?title", "dc:title ?name"
        ),
    )
    with place.open(templates=str(tmp_path / "mine")) as app:
        assert app.documents()[0].title.startswith("AURORA")
    for broken in "SELECT nonsense", "{% if %}", "SELECT {{ unknown }}", "# é".encode("cp1252"):
        write("mine/catalog/versions.rq", broken)
        with (
            place.open(templates=str(tmp_path / "mine")) as app,
            pytest.raises(WherefromError, match=r"versions\.rq"),
        ):
            app.documents()


def test_a_line_that_virtuoso_cannot_hold_stops_no_other(back_ends, write):
    ids = "urn:t:first", f"urn:t:{'x' * 2000}", "urn:t:last"
    lines = "".join(json.dumps({"id": iri, "text": "Berth 1 is open."}) + "\n" for iri in ids)
    with back_ends("virtuoso").emptied().open() as app:
        report = app.ingest(write("berths.jsonl", lines))
    assert report.added == ["urn:t:first", "urn:t:last"] and len(report.failures) == 1
