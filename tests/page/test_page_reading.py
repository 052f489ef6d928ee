"""Following links to sources, reading long texts and comparing versions, in Chromium."""

import re

import pytest
from page_support import HANDBOOK, NARROW, choosing
from playwright.sync_api import expect

QUOTE, OTHER = "Kestrel Station opened in 1972.", "Kestrel Station was repainted in 1990."
QUESTION = "When was Kestrel Station opened?"


def filler(name):
    return "".join(f"𝒜 {name} day {n} passed with {'very ' * 20}little rain.\n\n" for n in range(90))


LOG = f"{filler('dry')}{filler('dull')}{QUOTE}\n\n{filler('calm')}{OTHER}\n\nThe log ends here."


@pytest.fixture
def logged(stocked, chat, write):
    chat.script(choosing(QUOTE), "In 1972 [1].")
    app = stocked(llm_url=chat.url, llm_model="scripted", llm_context=32_000)
    app.ingest(write("log.txt", LOG))
    return app


def lands_on(page, quote, within="main"):
    mark = page.locator(f"{within} mark")
    expect(mark).to_have_text(quote)
    expect(mark).to_be_in_viewport(ratio=0.99)


def test_every_link_to_a_source_lands_on_its_text_and_back_returns(logged, write, visit):
    trace = logged.ask(QUESTION)
    logged.ingest(write("log.txt", f"{filler('new')}{LOG}"))
    tab = visit(logged, viewport=NARROW)
    page = tab.open_trace(trace)
    tab.button(re.compile("^Citation 1")).click()
    lands_on(page, QUOTE, ".inspector")
    page.get_by_text("rejected candidate").click()
    rejected = page.get_by_role("row").filter(has_text="repainted").get_by_role("link").first
    for link, quote in (
        (tab.link("Open the document"), QUOTE),
        (tab.link("Current version"), QUOTE),
        (rejected, OTHER),
    ):
        link.scroll_into_view_if_needed()
        place = link.bounding_box()
        link.click()
        lands_on(page, quote, ".reading")
        assert "Kestrel" not in page.url and tab.overflow() == 0
        page.go_back()
        expect(link).to_be_focused()
        assert link.bounding_box() == pytest.approx(place, abs=2)

    page.goto("about:blank")
    lands_on(tab.open(f"trace/{trace.iris.uuid}", edge=1), QUOTE, ".inspector")


def test_a_long_text_is_paged_from_its_end(logged, visit):
    tab = visit(logged, viewport=NARROW)
    page = tab.open("documents")
    tab.link("log.txt").click()
    below = page.get_by_role("navigation", name="below the text")
    below.get_by_role("button", name="Next").click()
    expect(page.get_by_text("Part 2 of 2", exact=True).first).to_be_in_viewport()
    below.get_by_role("button", name="First").click()
    expect(page.locator(".reading")).to_contain_text("dry day 0 ")
    tab.button("Last").first.click()
    expect(page.locator(".reading")).to_contain_text("The log ends here.")


def test_two_versions_of_a_document_or_graph_are_compared(stocked, write, visit):
    app = stocked()
    for text in (HANDBOOK.replace("48 hours", "12 hours"), HANDBOOK.replace("two sites", "nine sites")):
        app.ingest(write("handbook.md", text))
    for town in ("York", "Hull"):
        app.load(write("sites.ttl", f"@prefix : <urn:x:> . :Mill :town :{town} ; :age 90 ."))
    tab = visit(app)
    page = tab.open("documents")
    tab.link("Handbook").click()
    tab.link("What changed").click()
    expect(page.locator("del")).to_have_text(["two", "12"])
    expect(page.locator("ins")).to_have_text(["nine", "48"])
    expect(page.locator(".change").last).to_contain_text("Heron Creek Works")
    page.go_back()
    page.get_by_label("Earlier version").select_option(index=0)
    tab.button("Compare").click()
    expect(page.locator("del, ins")).to_have_text(["two", "nine"])

    tab.link("Documents").click()
    tab.link("sites.ttl").click()
    tab.link("What changed").click()
    expect(page.locator("del, ins")).to_have_text(["<urn:x:York>", "<urn:x:Hull>"])
