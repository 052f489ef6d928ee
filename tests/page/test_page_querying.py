"""The SPARQL box, in Chromium."""

import csv
import io
import re

from page_support import FILTERS, NARROW, QUESTION
from playwright.sync_api import expect


def test_the_caret_goes_to_the_mistake_which_is_named_without_backticks(stocked, visit):
    tab = visit(stocked())
    tab.expected_statuses = {400}
    page = tab.open("query")
    before = "SELECT * {\n" + "?a ?b ?c .\n" * 38 + "BIND('𝒜' AS ?x) ?s "
    tab.run_query(before + "<http://example.org/p ?o .\n" + "?a ?b ?c .\n" * 30 + "?a ?b <urn:z> }")
    expect(page.get_by_role("alert")).to_have_text(re.compile("^[^`]*line 40[^`]*no closing >[^`]*$"))
    box = page.get_by_role("textbox", name="SPARQL query")
    expect(box).to_be_focused()
    assert box.evaluate("box => box.value.slice(0, box.selectionStart)") == before
    expect(page.locator(".faulty")).to_have_text("40")
    expect(page.locator(".faulty")).to_be_in_viewport()


def test_a_message_loses_its_advice_about_flags_but_not_the_users_words(stocked, visit):
    page = visit(stocked()).open()
    messages = {
        "the result is larger than 64 MB; add a LIMIT, or raise --max-result": (
            "The result is larger than 64 MB; add a LIMIT"
        ),
        "it is not UTF-8; give `--encoding`; or save it again": "It is not UTF-8; or save it again",
        "--why-not needs some words": "“why not” needs some words",
        "invalid near `a; --bc`: no": "Invalid near a; --bc: no",
    }
    shown = page.evaluate(
        """async messages => {
            const { failure } = await import("./static/widgets.js");
            return messages.map(message => failure({ message }).textContent);
        }""",
        list(messages),
    )
    assert shown == list(messages.values())


def test_an_edited_query_survives_back_reload_and_a_change_of_collection(stocked, write, visit):
    app = stocked()
    app.ingest(write("lab.txt", "The Lab is shut."), collection="lab")
    tab = visit(app)
    page = tab.open_trace(app.ask(QUESTION))
    tab.link("Query").click()
    expect(page.get_by_role("table")).to_contain_text(FILTERS)
    box, edited = page.get_by_role("textbox", name="SPARQL query"), "SELECT ?s { ?s tg:query ?mine }"
    tab.run_query(edited)
    page.get_by_role("table").get_by_role("link").click()
    tab.link("Query").click()  # another entry of the history, which writes its own query
    expect(page.get_by_role("table")).to_contain_text(FILTERS)
    page.go_back()
    page.go_back()
    expect(box).to_have_value(edited)
    expect(page.get_by_role("columnheader")).to_have_text(["s"])
    box.fill(edited + " # not run")
    page.reload()
    expect(box).to_have_value(edited + " # not run")
    page.get_by_label("Collection", exact=True).select_option("lab")
    expect(page.locator("main header")).to_contain_text("written for lab")
    expect(box).to_have_value(edited + " # not run")


def test_a_wide_result_can_be_read_and_its_download_is_what_was_shown(stocked, visit):
    tab = visit(stocked(), viewport=NARROW)
    page = tab.open("query")
    cells = ["=1+1", "-5", 'say \\"no\\", Gdańsk\\nnow', *(f"column {n} " * 5 for n in range(9))]
    columns = " ".join(f'("{cell}" AS ?c{n})' for n, cell in enumerate(cells))
    tab.run_query(f"SELECT (STRUUID() AS ?random) {columns} {{}}")
    shown = page.get_by_role("cell").first.inner_text()
    page.get_by_role("textbox", name="SPARQL query").fill("ASK {}")
    _, row = csv.reader(io.StringIO(tab.download("Download CSV")))
    assert row[:4] == [shown, "'=1+1", "-5", 'say "no", Gdańsk\nnow']
    assert tab.overflow() == 0
    page.get_by_label("Row by row").check()
    expect(page.locator(".records dd")).to_have_count(13)
    assert page.get_by_role("region", name="Rows").evaluate("pane => pane.scrollWidth <= pane.clientWidth")
