"""A first visit, with no terminal, in Chromium."""

import re

from page_support import FILTERS, HANDBOOK, QUESTION
from playwright.sync_api import expect

from wherefrom import Wherefrom

DROP = """files => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
    document.querySelector("h1").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_a_first_visit_adds_files_revises_one_and_asks(tmp_path, write, visit):
    with Wherefrom(tmp_path / "new", embedder="none") as app:
        tab = visit(app)
        for path, shown in (("questions", "No questions"), ("documents", "No documents"), ("", "is empty")):
            expect(tab.open(path).locator("main")).to_contain_text(shown)
        page = tab.page
        added = page.get_by_role("region", name="Added files").locator("li")
        page.evaluate(DROP, [["Résumé.md", HANDBOOK], ["broken.pdf", "no PDF"], ["sites.ttl", "<a> <b>"]])
        expect(page.get_by_role("status")).to_have_text("3 files done, 2 with a failure")
        expect(added).to_have_text(
            [
                re.compile(text)
                for text in ("sites.ttl.*not valid Turtle", "broken.pdf.*failed.*PDF", "added$")
            ]
        )
        tab.ask(QUESTION)
        expect(tab.inspector.locator("mark")).to_have_text(FILTERS)

        tab.link("Documents").click()
        page.get_by_label("Choose files").set_input_files(write("Résumé.md", HANDBOOK + "\nIt is new."))
        expect(added).to_have_text([re.compile("revised$")])
        expect(page.locator(".rows li")).to_have_text([re.compile("^Handbook.*Résumé.md$")])
        expect(page.get_by_text("2 failures while reading")).to_be_visible()
        assert len(app.documents(history=True)) == 2


def test_a_file_shows_its_progress_and_one_past_the_limit_is_not_sent(stocked, visit, monkeypatch):
    monkeypatch.setattr("wherefrom.serve.page.browse.LARGEST_UPLOAD", 1_000_000)
    tab, held = visit(stocked()), []
    page = tab.open("documents")
    page.route("**/api/documents?name=*", lambda route: held.append(route))
    expect(page.get_by_text("Drop files")).to_be_visible()
    page.evaluate(DROP, [["a.txt", "It is small."], ["b.txt", "x" * 1_000_001]])
    expect(page.get_by_text("Adding file 1 of 2")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_be_visible()
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(page.get_by_text("larger than the limit of 1 MB")).to_be_visible()
    assert len(held) == 1


def test_a_server_that_takes_no_files_offers_none_and_says_so(stocked, visit):
    page = visit(stocked(), uploads=False).open("documents")
    expect(page.locator(".rows li")).to_have_count(2)
    expect(page.get_by_text("Drop files")).to_have_count(0)
    page.evaluate(DROP, [["a.txt", "Text."]])
    expect(page.get_by_text("This server takes no files")).to_be_visible()


def test_a_collection_whose_files_all_failed_is_offered_with_the_causes(stocked, write, visit):
    app = stocked()
    app.ingest(write("sites.ttl", "<a> <b> <c> ."), collection="scans")
    page = visit(app).open("documents")
    page.get_by_label("Collection", exact=True).select_option("scans")
    page.get_by_text("1 failure while reading").click()
    expect(page.locator("details")).to_contain_text("It is RDF", ignore_case=True)
    assert "`" not in page.locator("main").inner_text()


def test_a_skipped_file_is_named_with_the_documents(stocked, write, visit):
    app = stocked()
    write("more/drawing.dwg", "?")
    app.ingest(write("more/a.txt", "It is read.").parent)
    page = visit(app).open("documents")
    page.get_by_text("1 file skipped").click()
    expect(page.locator("details")).to_contain_text("drawing.dwg")


def test_a_search_matches_what_is_shown_and_no_hidden_iri(stocked, write, visit):
    app = stocked()
    app.ingest(write("Résumé.md", "# Ada Byrne\n\nAda leads the team."))
    for question in (QUESTION, "Which graph is it?"):
        app.ask(question)
    tab = visit(app)
    for path, search, found in (
        ("documents", "résumé", ["Ada Byrne"]),
        ("documents", "RESUME.md ada", ["Ada Byrne"]),
        ("questions", "graph", ["Which graph is it?"]),
    ):
        expect(tab.open(path, search=search).locator(".rows a")).to_have_text(found)
    expect(tab.open("documents", search="file").get_by_text("No documents found")).to_be_visible()
