"""The text and the lists that the page is given, with no browser."""

import pytest
import requests
from page_support import QUESTION

from chat_server import jsonl
from live_server import serving
from support import tamper
from wherefrom.browse.passages import CONTEXT
from wherefrom.errors import StoreError


def test_a_long_text_is_cut_around_its_quote_and_read_in_sheets_with_nothing_lost(stocked, write):
    app, quote = stocked(), "Kestrel Station opened in 1972."
    filler = "\n\n".join(f"𝒜 day {n} passed with {'very ' * 40}little rain." for n in range(110))
    whole = f"{filler}\n\n{quote}\n\n{filler}"
    app.ingest(write("log.txt", whole))
    trace = app.ask("When was Kestrel Station opened?")
    item = next(item for chosen in trace.edges for item in chosen.edge.evidence if item.quote == quote)

    found = app.excerpt(trace, item)
    assert (found.quote, found.cut_before, found.cut_after) == (quote, True, True)
    assert f" {found.before}{quote}{found.after}" in whole
    assert CONTEXT <= len(found.before) < CONTEXT + 50

    opened = app.sheet(None, item.version, quoted=item)
    sheets = [app.sheet(None, item.version, 1, sheet, item).pieces for sheet in range(1, opened.sheets + 1)]
    assert (opened.sheets, "".join(map("".join, sheets))) == (3, whole)
    assert opened.pieces == sheets[opened.sheet - 1] and opened.pieces[1] == quote


@pytest.mark.parametrize("shift", [0, 20])
def test_a_quote_is_never_cut_between_two_sheets(stocked, write, monkeypatch, shift):
    app, quote = stocked(), "Kestrel Station opened in 1972."
    whole = "Nothing of note happened.\n\n" * 10 + quote + "\n\nNothing else did."
    app.ingest(write("log.txt", whole))
    monkeypatch.setattr("wherefrom.browse.passages.SHEET", whole.index(quote) + shift)
    edges = app.ask("When was Kestrel Station opened?").edges
    item = next(item for chosen in edges for item in chosen.edge.evidence if item.quote == quote)
    assert app.sheet(None, item.version, quoted=item).pieces[1] == quote


def test_other_words_are_never_highlighted_in_place_of_the_quote(stocked):
    app = stocked()
    trace = app.ask(QUESTION)
    tamper(
        app,
        """DELETE { GRAPH ?g { ?part tg:content ?text } } INSERT { GRAPH ?g { ?part tg:content ?moved } }
        WHERE { GRAPH ?g { ?part tg:content ?text } BIND(CONCAT("Not: ", ?text) AS ?moved) }""",
    )
    with pytest.raises(StoreError, match="verify"):
        app.excerpt(trace, trace.edges[0].edge.evidence[0])


def test_the_list_of_documents_is_read_once_for_each_revision(stocked, write, monkeypatch):
    app, read = stocked(), []
    app.ingest(write("zones.jsonl", jsonl(*({"title": f"Zone {n:02}", "text": "Dry."} for n in range(60)))))
    select = app.store.select
    monkeypatch.setattr(app.store, "select", lambda *a, **k: read.append(found := select(*a, **k)) or found)
    with serving(app) as url:

        def titles(query):
            return [item["title"] for item in requests.get(f"{url}/api/documents?{query}").json()["items"]]

        assert titles("")[:3] == ["Handbook", "Review", "Zone 00"]
        read.clear()
        assert titles("start=50") == [f"Zone {n}" for n in range(48, 60)]
        assert titles("search=HANDB") == ["Handbook"]
        assert max(map(len, read)) == 12
        app.forget(app.documents()[0].document.value)
        app.ingest(write("a.md", "# Abbey\n\nIt is old."))
        assert titles("") == sorted(version.title for version in app.documents())[:50]


def test_a_page_of_questions_marks_the_stale_ones(stocked, write):
    app = stocked()
    stale, other = app.ask(QUESTION).session, app.ask("Zzyzx qwfp?").session
    app.ingest([write(name, "Nothing is left.") for name in ("handbook.md", "review.md")])
    with serving(app) as url:
        for query, expected in (("", [(other, False), (stale, True)]), ("stale=1", [(stale, True)])):
            items = requests.get(f"{url}/api/sessions?{query}").json()["items"]
            assert [(item["session"], item["stale"]) for item in items] == expected


def test_a_bad_parameter_is_refused_with_its_name(stocked):
    app = stocked()
    trace = f"traces/{app.ask(QUESTION).iris.uuid}"
    refusals = {
        "sessions?start=-1": (400, "start"),
        f"documents?start={'9' * 5000}": (400, "start"),
        "document?version=not an IRI>": (400, "version"),
        "queries/answer-sources": (400, "session"),
        "traces/latest": (400, "latest"),
        f"{trace}/source?edge=99": (404, "evidence"),
        f"{trace}/comparison": (400, "replay"),
    }
    with serving(app) as url:
        for path, (status, named) in refusals.items():
            response = requests.get(f"{url}/api/{path}")
            assert (response.status_code, named in response.json()["error"]["message"]) == (status, True), (
                path
            )
        assert requests.get(f"{url}/api/{trace}/replay").status_code == 405
    assert len(app.sessions()) == 1
