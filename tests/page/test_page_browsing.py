"""The page's lists, document reader, SPARQL box and token, in Chromium."""

import re
from pathlib import Path
from urllib.parse import urlencode
from uuid import uuid4

from page_support import FACTORY, FILTERS, HANDBOOK, QUESTION
from playwright.sync_api import expect

from chat_server import jsonl

PDF = Path(__file__).parents[2] / "examples" / "documents" / "supplier-review.pdf"


def test_documents_are_paged_and_searched_and_back_returns_to_the_same_page(stocked, write, visit):
    app = stocked()
    lines = [{"title": f"Zone {n:02}", "text": f"It has {n} valves."} for n in range(60)]
    app.ingest(
        [write("zones.jsonl", jsonl(*lines, {"title": "Écluse", "text": "A lock."})), write("empty.txt", "")]
    )
    tab = visit(app)
    page = tab.open("documents")
    expect(page.locator(".rows li")).to_have_count(50)
    page.get_by_text("1 failure while reading").click()
    expect(page.locator("details")).to_contain_text("empty.txt")
    tab.button("Next").click()
    tab.link("Zone 59").click()
    expect(page.locator(".reading")).to_have_text("It has 59 valves.")
    page.go_back()
    expect(page.get_by_role("main").get_by_text("51–63 of 63 documents")).to_be_visible()
    page.get_by_role("searchbox").fill("ecluse")
    expect(page.locator(".rows a")).to_have_text(["Écluse"])


def test_a_citation_leads_to_its_page_of_a_pdf_and_the_pages_turn(stocked, visit):
    app = stocked()
    app.ingest(PDF)
    trace = app.ask("Where does Quillon Instruments calibrate its sensors?")
    cited = trace.edges[trace.synthesis.cited[0] - 1].edge.evidence[0]
    tab = visit(app)
    page = tab.open_trace(trace)
    expect(tab.inspector).to_contain_text(f"Page {cited.page}")
    tab.link("Open the document").click()
    expect(page.locator(".reading mark")).to_have_text(cited.quote)
    tab.button("Previous").first.click()
    expect(page.locator("option:checked")).to_have_text(f"Page {cited.page - 1}")
    page.reload()
    expect(page.locator("option:checked")).to_have_text(f"Page {cited.page - 1}")
    expect(page.locator(".reading")).not_to_contain_text(cited.quote)


def test_an_older_version_can_be_read_and_one_document_asked(stocked, write, visit):
    app = stocked()
    app.ingest(write("handbook.md", HANDBOOK.replace("two sites", "three sites")))
    tab = visit(app)
    page = tab.open("documents")
    tab.link("Handbook").click()
    expect(page.locator(".reading")).to_contain_text("three sites")
    page.locator(".facts a").click()
    expect(page.locator(".reading")).to_contain_text("two sites")
    expect(page.locator("main .notice")).to_contain_text("Superseded")
    tab.link("Ask this document").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Ask Handbook")
    expect(page.locator("main")).not_to_contain_text("2 documents")
    tab.ask("Zzyzx qwfp?")
    expect(page.locator(".answer")).to_contain_text("this document")
    expect(page.locator(".trace-head")).to_contain_text("of Handbook only")
    page.go_back()
    tab.ask("What does Norrel Membranes do with filters?")
    expect(page.locator(".source-node .title")).to_have_text(["Handbook"])
    assert len(app.explain(tab.session).question.documents) == 1


def test_a_date_asks_of_the_versions_that_were_current_then(stocked, visit):
    app = stocked()
    tab = visit(app, timezone_id="Asia/Tokyo")
    page = tab.open()
    tab.expected_statuses.add(404)
    for typed in ("02312026", "03", "01010026"):  # no such day; half a date; a year of two digits
        page.reload()
        page.get_by_label("As of").press_sequentially(typed)
        tab.ask(QUESTION)
        expect(page.get_by_role("alert")).to_contain_text("needs a real day")
    page.get_by_label("As of").fill("2020-03-31")
    tab.ask(QUESTION)
    expect(page.get_by_role("alert")).to_contain_text("No document was current at 2020")
    page.get_by_label("As of").fill("2999-03-31")
    tab.ask(QUESTION)
    expect(page.locator(".source-node .title").first).to_be_visible()
    assert app.explain(tab.session).question.as_of.isoformat().startswith("2999-03-31T14:59:59")


def test_each_collection_has_its_own_documents_and_answers(stocked, write, visit):
    app, name = stocked(), "R&D / 研究?"
    app.ingest(write("lab.txt", "The filters at Heron Creek Works are supplied by nobody."), collection=name)
    app.ask(QUESTION)  # so that there is a collection of traces, which is not to be offered
    tab = visit(app)
    page = tab.open("documents")
    expect(page.get_by_role("option")).to_have_text(["default", name])
    page.get_by_label("Collection", exact=True).select_option(name)
    expect(page.locator(".rows a")).to_have_text([re.compile("lab")])
    tab.link("Ask").click()
    tab.ask(QUESTION)
    expect(tab.inspector.locator("mark")).to_contain_text("nobody")
    assert app.explain(tab.session).collection == name
    for link in ("Open the document", "Questions", "SPARQL"):
        tab.link(link).click()
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        expect(page.get_by_label("Collection", exact=True)).to_have_value(name)
        assert urlencode({"collection": name}) in page.url
    expect(page.locator("main")).to_contain_text("reads all collections")

    tab.link("Questions").click()
    expect(page.locator(".rows li")).to_have_count(1)
    page.get_by_label("All collections").check()
    page.locator(".rows li", has_text="in default").get_by_role("link").click()
    expect(page.get_by_label("Collection", exact=True)).to_have_value("default")


def test_ready_made_queries_run_for_a_trace_and_are_written_into_the_box(stocked, visit):
    app = stocked()
    trace = app.ask(QUESTION)
    tab = visit(app)
    page = tab.open_trace(trace)
    tab.link("Query").click()
    expect(page.get_by_role("table")).to_contain_text(FILTERS)
    expect(page.get_by_role("textbox", name="SPARQL query")).to_have_value(re.compile(trace.session))
    menu = page.get_by_label("Ready-made query")
    expect(menu.get_by_role("option")).to_have_text([query.name for query in app.queries()])

    expect(page.get_by_label("session", exact=True)).to_contain_text(QUESTION)

    menu.select_option("document-facts")
    picker = page.get_by_label("document", exact=True)
    expect(picker.get_by_role("option")).to_have_text(["Handbook (handbook.md)", "Review (review.md)"])
    page.get_by_label("Search documents").fill("revi")
    expect(picker.get_by_role("option")).to_have_text(["Review (review.md)"])
    tab.button("Write and run").click()
    expect(page.get_by_role("table")).to_contain_text("The contract ends in 2029.")
    assert FACTORY in tab.download("Download CSV")


def test_the_box_runs_every_form_of_query_and_names_what_it_refuses(stocked, visit):
    app = stocked()
    trace = app.ask(QUESTION)
    tab = visit(app)
    tab.expected_statuses = {400, 403}
    page = tab.open("query")
    result = page.get_by_role("region", name="Result")
    tab.button("Run").click()
    expect(tab.link(trace.session)).to_have_attribute("href", f"#/trace/{trace.iris.uuid}?collection=default")

    numbers = " ".join(map(str, range(250)))
    tab.run_query(f"SELECT ?n ?constructor (<<( tg:a tg:b 'c'@de )>> AS ?t) {{ VALUES ?n {{ {numbers} }} }}")
    expect(result).to_contain_text("250 rows")
    expect(result.locator("tbody tr")).to_have_count(200)
    expect(result.locator("td").nth(2)).to_have_text(re.compile(r"<<\( tg:a tg:b c @de \)>>"))
    tab.button("Show more").click()
    expect(result.locator("tbody tr")).to_have_count(250)

    tab.run_query("ASK { ?s tg:query ?question }")
    expect(result).to_have_text("true")
    tab.run_query("CONSTRUCT WHERE { ?s tg:query ?question }")
    expect(result).to_contain_text(QUESTION)
    tab.run_query("CLEAR ALL")
    expect(page.get_by_role("alert")).to_contain_text("refused")
    expect(result).to_have_count(0)


def test_a_server_with_a_token_asks_for_it_once(stocked, visit):
    app = stocked(serve_token="open-sesame")
    trace = app.ask(QUESTION)
    tab = visit(app)
    tab.expected_statuses = {401}
    page = tab.open(f"trace/{trace.iris.uuid}")
    page.get_by_label("Token", exact=True).fill("a guess")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The server refused that token.")).to_be_visible()
    assert FILTERS not in page.content()
    page.get_by_label("Token", exact=True).fill("open-sesame")
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_contain_text(FILTERS)
    page.reload()
    assert FILTERS in tab.download("Download report")
    assert not any("open-sesame" in url for url in tab.requests)


def test_an_address_that_leads_nowhere_says_so(stocked, visit):
    tab = visit(stocked())
    tab.expected_statuses = {404}
    expect(tab.open(f"trace/{uuid4()}").get_by_role("alert")).to_contain_text("no session")
    expect(tab.open("document", version="urn:none").get_by_role("alert")).to_contain_text("no such document")
    expect(tab.open("constructor").get_by_role("alert")).to_contain_text("no such page")


def test_every_view_fits_a_narrow_window(stocked, write, visit):
    app, word = stocked(), "Wasserversorgung" * 12
    app.ingest(
        write(f"{word}.md", f"# {word}\n\n## {word}\n\nIt is short.\n\n## B\n\nSo is this."), collection=word
    )
    replay = app.replay(app.ask(f"{QUESTION} {word}").session).new
    tab = visit(app, viewport={"width": 360, "height": 740}, color_scheme="dark")
    page = tab.open_trace(replay)
    for fold in page.locator(".folds summary").all():
        fold.click()
    assert tab.overflow() == 0
    tab.link("Query").click()
    expect(page.get_by_role("region", name="Result")).to_be_visible()
    assert tab.overflow() == 0
    for path, title in (("", "Ask"), ("questions", "Questions"), ("documents", "Documents")):
        expect(tab.open(path, collection=word)).to_have_title(f"{title} · wherefrom")
        assert tab.overflow() == 0, title
    tab.link(word).click()
    expect(page.locator(".reading")).to_be_visible()
    assert tab.overflow() == 0
