"""Asking on the page, and reading a trace there, in Chromium."""

import re
import threading
from itertools import pairwise

import pytest
from page_support import FACTORY, FILTERS, HANDBOOK, NARROW, QUESTION, SECTION, choosing
from playwright.sync_api import expect

from chat_server import Failure, Raw, Reply, frame, jsonl, offered
from support import tamper
from wherefrom.model.trace import QuestionError

MARKUP = "<img src=//example.invalid/x onerror=alert(1)><b>bold</b>"


@pytest.fixture
def modelled(stocked, chat):
    """A store whose edges a scripted model selects, so that a test knows their numbers."""
    chat.script(choosing(FILTERS, FACTORY), "Norrel supplies them [1]. They come from Trondheim [2].")
    return stocked(llm_url=chat.url, llm_model="scripted", llm_context=32_000)


def test_a_question_gets_a_cited_answer_at_an_address_of_its_own(stocked, visit):
    app = stocked()
    tab = visit(app)
    page = tab.open()
    tab.ask(QUESTION)
    expect(page.get_by_text("Seal verified")).to_be_visible()
    trace = app.explain(tab.session)
    assert trace.question.text == QUESTION
    expect(page.locator(".answer")).to_contain_text(FILTERS)
    expect(page.locator(".steps .done")).to_have_count(4)
    expect(tab.inspector).to_contain_text(trace.edges[trace.synthesis.cited[0] - 1].reasoning)

    page.go_back()
    expect(page.get_by_role("textbox", name="Question")).to_be_focused()
    page.go_forward()
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text(QUESTION)
    assert len(app.sessions()) == 1
    assert FILTERS in tab.download("Download report")


def test_an_uncertain_answer_says_so_and_why_and_shows_its_evidence(stocked, visit):
    app = stocked()
    trace = app.ask("Who supplies the filters at Otter Weir Works?")
    page = visit(app).open_trace(trace)
    expect(page.locator(".answer.unsure")).to_contain_text("Not sure")
    expect(page.locator(".answer.unsure")).to_contain_text("no document mentions “Otter Weir Works”")
    expect(page.locator(".answer-text button").first).to_have_text("1")
    expect(page.locator(".tag.warn", has_text="Not confirmed")).to_be_visible()


def test_each_step_shows_as_it_ends_and_leaving_does_not_interrupt(modelled, chat, visit):
    select, finish = threading.Event(), threading.Event()

    def answer():
        yield frame({"content": "Norrel supplies them [1]. They are washed every two days"})
        finish.wait(60)
        yield from Reply(" [1].").raw({"messages": [], "stream": True}).blocks

    chat.script(lambda prompt: select.wait(60) and choosing(FILTERS)(prompt), Raw(answer()))
    tab = visit(modelled)
    page = tab.open()
    tab.ask(QUESTION)
    expect(page.locator(".steps .done")).to_have_text(
        [re.compile("Session"), re.compile(r"\d+ edges retrieved")]
    )
    expect(page.locator(".steps .working")).to_contain_text("Selection")
    select.set()
    expect(page.get_by_role("status")).to_have_text("Selection: 1 edge selected")
    expect(page.locator(".answer-text")).to_have_text("Norrel supplies them [1].")

    tab.link("Questions").click()
    expect(page.locator(".rows .tag")).to_have_text("running")
    tab.link(QUESTION).click()
    expect(page.locator(".steps .working")).to_contain_text("Answer")
    finish.set()
    expect(page.locator(".answer-text")).to_contain_text("every two days")


def test_a_citation_opens_its_edge_reason_and_quote_by_keyboard(modelled, visit):
    tab = visit(modelled)
    page = tab.open_trace(modelled.ask(QUESTION))
    expect(tab.inspector.locator("mark")).to_have_text(FILTERS)
    expect(page.get_by_role("region", name="Source text")).to_have_text(SECTION)
    expect(tab.inspector).to_contain_text("It names the supplier.")
    expect(tab.inspector).to_contain_text("Handbook · Heron Creek Works")

    expect(page.get_by_role("heading", level=1)).to_be_focused()
    for name in ("Replay", None, "Download report", "Citation 1", "Citation 2"):
        page.keyboard.press("Tab")
        expect(tab.button(name) if name else tab.link("Query")).to_be_focused()
    page.keyboard.press("Enter")
    expect(tab.inspector).to_be_focused()
    expect(tab.inspector.locator("mark")).to_have_text(FACTORY)
    page.keyboard.press("Escape")
    expect(tab.button("Citation 2")).to_be_focused()
    page.reload()
    expect(tab.inspector.locator("mark")).to_have_text(FACTORY)


def test_a_quote_far_down_a_long_text_is_scrolled_into_view(stocked, write, visit):
    app, filler, quote = stocked(), "Nothing of note happened.\n\n" * 300, "Kestrel Station opened in 1972."
    app.ingest(write("log.txt", f"{filler}{quote}\n\n{filler}"))
    tab = visit(app)
    tab.open_trace(app.ask("When was Kestrel Station opened?"))
    tab.page.locator(".edge-node", has_text="1972").first.click()
    expect(tab.inspector.locator("mark")).to_have_text(quote)
    expect(tab.inspector.locator("mark")).to_be_in_viewport()


def test_rejected_candidates_are_a_click_away_and_why_not_explains_one(modelled, chat, visit):
    chat.script(choosing(FILTERS), "Norrel [1].")
    trace = modelled.ask(QUESTION)
    tab = visit(modelled)
    page = tab.open_trace(trace)
    rejected = [candidate.label for candidate in trace.candidates if candidate.position is None]
    expect(page.get_by_role("table")).to_be_hidden()
    page.get_by_text(f"{len(rejected)} rejected candidates").click()
    expect(page.get_by_role("table").locator("td:nth-child(3)")).to_have_text(rejected)
    page.get_by_text("Why not…?").click()
    page.get_by_label("A fact that you expected").fill("factory in Trondheim")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Not selected:")).to_be_visible()


@pytest.mark.parametrize("width", [1280, 360])
def test_a_chain_of_25_edges_is_wired_to_its_documents_with_no_overlap(modelled, chat, write, visit, width):
    def pumps(site):
        return " ".join(f"Pump {site}{n} at Eastmere lifts {n + 2} litres." for n in range(6))

    def statements(prompt):
        edges = [edge for edge in offered(prompt) if "statement" in edge.values()]
        return jsonl(*({"id": edge["id"], "reasoning": "A pump."} for edge in edges))

    modelled.ingest([write(f"{site}.txt", pumps(site)) for site in "ABCDE"])
    chat.script(statements, "Several do [1][2][20].")
    trace = modelled.ask("Which pump at Eastmere lifts litres?")
    tab = visit(modelled, viewport={"width": width, "height": 800})
    page = tab.open_trace(trace)
    edges, sources = page.locator(".edge-node"), page.locator(".source-node")
    expect(edges).to_have_count(25)
    expect(sources.locator(".title")).to_have_text([source["title"] for source in trace.sources])
    expect(page.locator(".graph path[d]")).to_have_count(50)
    expect(page.locator(".graph path.cited")).to_have_count(6)
    for nodes in (edges, sources):
        boxes = [node.bounding_box() for node in nodes.all()]
        assert all(above["y"] + above["height"] <= below["y"] for above, below in pairwise(boxes))

    edges.nth(19).click()
    expect(tab.inspector.locator("mark")).to_have_text(trace.edges[19].edge.quotes[0])
    expect(tab.inspector.get_by_role("heading", name="Edge 20")).to_be_in_viewport()
    ends = page.locator(".graph path[aria-current]").evaluate_all(
        """paths => paths.map(path => [0, path.getTotalLength()].map(length => {
            const end = path.getPointAtLength(length).matrixTransform(path.getScreenCTM());
            return [...document.querySelectorAll(".answer-node, .node[aria-current]")].findIndex(node => {
                const { left, right, top, bottom } = node.getBoundingClientRect();
                return Math.max(left - end.x, end.x - right, top - end.y, end.y - bottom) < 1;
            });
        }))"""
    )
    assert ends == [[0, 1], [1, 2]]  # from the answer to the edge, and from the edge to its document
    assert tab.overflow() == 0


def test_an_edge_from_a_loaded_graph_shows_its_terms_and_file(stocked, write, visit):
    app = stocked()
    app.load(write("sites.ttl", "@prefix : <https://example.org/> . :Kestrel :serves :Eastmere ."))
    tab = visit(app)
    tab.open_trace(app.ask("What does Kestrel serve?"))
    expect(tab.inspector).to_contain_text("<https://example.org/Eastmere>")
    expect(tab.inspector.locator("mark")).to_have_count(0)
    tab.link("Open the document").click()
    expect(tab.page.get_by_role("heading", level=1)).to_have_text("sites.ttl")


def test_a_graphs_answer_shows_its_table_and_opens_its_query_in_the_sparql_box(stocked, write, visit):
    app = stocked()
    ships = ":Juno a :Ship ; :tonnage 90 . :Vesta a :Ship ; :tonnage 410 ."
    app.load(write("ships.ttl", f"@prefix : <https://example.org/> . {ships}"))
    tab = visit(app)
    trace = app.ask("What is the total tonnage of the ships?")
    page = tab.open_trace(trace)
    expect(page.locator(".answer-table td")).to_have_text(["500"])
    tab.link("Open its query").click()
    expect(page.get_by_role("textbox", name="SPARQL query")).to_have_value(trace.computation.query)
    expect(page.get_by_role("region", name="Rows")).to_contain_text("500")


def test_an_edge_with_two_sources_shows_each(modelled, write, visit):
    modelled.ingest(
        write("copy.md", f"# Copy\n\n## Heron Creek Works\n\n{FILTERS} Nobody checked this copy.")
    )
    tab = visit(modelled)
    page = tab.open_trace(modelled.ask(QUESTION))
    for title, context in (("Copy", "Nobody checked"), ("Handbook", "Operators wash")):
        page.locator(".source-node", has_text=title).click()
        expect(page.get_by_role("region", name="Source text")).to_contain_text(context)


def test_a_sources_own_footnote_mark_is_not_a_citation(stocked, write, visit):
    app = stocked()
    app.ingest(write("notes.txt", "Kestrel Station [77] opened in 1972."))
    trace = app.ask("When was Kestrel Station opened?")
    page = visit(app).open_trace(trace)
    expect(page.locator(".answer-text")).to_contain_text("77")
    assert set(page.locator(".answer-text button").all_inner_texts()) == {"1"}


def test_markup_in_documents_questions_and_replies_stays_text(modelled, chat, write, visit):
    text = f"Kestrel Station shows {MARKUP} on its gate."
    modelled.ingest(write("odd.jsonl", jsonl({"title": MARKUP, "text": text})))
    chat.script(choosing(text, reasoning=MARKUP), f"It shows {MARKUP} [1][9]. Nobody knows why.")
    tab = visit(modelled)
    page = tab.open()
    tab.ask(f"What does Kestrel Station show on its gate? {MARKUP}")

    def shown_as_text(*selectors):
        for selector in selectors:
            expect(page.locator(selector).first).to_contain_text(MARKUP)
        expect(page.locator("main img, main b")).to_have_count(0)

    shown_as_text("mark", "h1", ".answer-text", ".reason", ".edge-node", ".source-node", ".call")
    expect(page.locator(".answer-text button")).to_have_text(["1"])
    expect(page.locator(".answer-text .tag")).to_have_text("unsupported")
    expect(page.locator("dt:text('Made-up references') + dd")).to_have_text("9")
    tab.link("Query").click()
    shown_as_text(".result")
    page.go_back()
    tab.link("Open the document").click()
    shown_as_text(".reading", "h1")
    for name in ("Questions", "Documents"):
        tab.link(name).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(name)
        shown_as_text(".rows")


def test_right_to_left_text_starts_at_the_right_of_a_narrow_window(stocked, write, visit):
    app, sentence = stocked(), "تقع محطة الضخ في الوادي."
    app.ingest(write("station.md", f"# دليل التشغيل\n\n{sentence}\n"))
    tab = visit(app, viewport=NARROW)
    page = tab.open_trace(app.ask("أين تقع محطة الضخ؟"))
    expect(tab.inspector.locator("mark")).to_have_text(sentence)
    for selector in ("h1", ".answer-text p", ".passage", ".inspector .triple", ".edge-node .triple"):
        from_left = page.locator(selector).first.evaluate(
            """element => {
                element.normalize();
                const first = document.createNodeIterator(element, NodeFilter.SHOW_TEXT).nextNode();
                const range = new Range();
                range.setStart(first, 0), range.setEnd(first, 1);
                return range.getBoundingClientRect().left / innerWidth;
            }"""
        )
        assert from_left > 0.7, selector
    assert tab.overflow() == 0


def test_a_revision_marks_the_trace_stale_and_a_replay_shows_what_changed(stocked, write, visit):
    app = stocked()
    trace = app.ask(QUESTION)
    app.ingest(write("handbook.md", HANDBOOK.replace("Norrel Membranes", "Tessaly Chemicals")))
    app.ask(QUESTION)
    tab = visit(app)
    page = tab.open("questions")
    expect(page.locator(".rows li")).to_have_count(2)
    page.get_by_label("Stale only").check()
    expect(page.locator(".rows li")).to_have_text([re.compile("stale$")])
    tab.link(QUESTION).click()
    expect(page.get_by_text("The sources have changed")).to_be_visible()
    expect(page.locator(".tag.good")).to_have_count(0)
    expect(tab.inspector).to_contain_text(app.marks(trace)[0, 0].message, ignore_case=True)
    expect(page.get_by_role("region", name="Source text")).to_have_text(SECTION)

    tab.button("Replay").click()
    expect(page.get_by_text("The answer has changed.")).to_be_visible()
    page.reload()
    expect(page.locator(".changes li", has_text="Heron Creek Works").first).to_have_text(
        re.compile("^removed.*Handbook was revised")
    )
    expect(page.locator(".changes li", has_text="Tessaly").first).to_have_text(re.compile("^added"))
    expect(page.locator("del", has_text="Norrel Membranes").first).to_be_visible()
    expect(page.locator("ins", has_text="Tessaly Chemicals").first).to_be_visible()
    tab.link("Open the original").click()
    expect(page).to_have_url(re.compile(str(trace.iris.uuid)))


def test_a_forgotten_document_leaves_a_redacted_trace_without_its_text(modelled, tmp_path, visit):
    trace = modelled.ask(QUESTION)
    modelled.forget(tmp_path / "review.md")
    tab = visit(modelled)
    page = tab.open_trace(trace)
    expect(page.get_by_text("Text was erased from the store")).to_be_visible()
    expect(page.get_by_text("Seal verified")).to_be_visible()
    page.locator(".edge-node").nth(1).click()
    expect(tab.inspector).to_contain_text("This source was erased")
    assert "Trondheim" not in page.content()

    modelled.forget(trace.session)
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("[redacted]")
    expect(tab.button("Replay")).to_have_count(0)
    tab.link("Questions").click()
    expect(page.locator(".rows .tag")).to_have_text("redacted")


def test_a_quote_that_is_still_there_is_stale_by_its_context_which_is_shown(modelled, write, visit):
    trace, added = modelled.ask(QUESTION), "This contract was cancelled on 1 March."
    modelled.ingest(write("handbook.md", HANDBOOK.replace(FILTERS, f"{FILTERS} {added}")))
    tab = visit(modelled)
    tab.open_trace(trace)
    expect(tab.inspector.locator(".fate")).to_have_text(re.compile(f"^Stale.*Now.*{added}"))
    expect(tab.inspector).not_to_contain_text("no longer says")


@pytest.mark.parametrize("contact", ["a click", "a return to the tab"])
def test_an_open_page_drops_erased_text_when_it_next_talks_to_the_server(modelled, tmp_path, visit, contact):
    tab = visit(modelled)
    page = tab.open("query")
    tab.run_query("ASK { ?s ?p 'Trondheim' }")
    tab.open_trace(modelled.ask(QUESTION))
    expect(page.get_by_text("Seal verified")).to_be_visible()
    expect(page.locator(".answer")).to_contain_text("Trondheim")
    modelled.forget(tmp_path / "review.md")
    if contact == "a click":
        tab.button("Citation 1").click()
    else:
        page.evaluate("document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))")
    expect(page.get_by_text("Text was erased from the store")).to_be_visible()
    assert "Trondheim" not in page.content() + page.evaluate("JSON.stringify(sessionStorage)")


def test_a_trace_that_lost_only_a_rejected_edge_says_so_and_can_be_replayed(modelled, chat, tmp_path, visit):
    chat.script(choosing(FILTERS), "Norrel [1].")
    trace = modelled.ask(QUESTION)
    modelled.forget(tmp_path / "review.md")
    tab = visit(modelled)
    expect(tab.open_trace(trace).locator("main > * > .notice")).to_have_text(
        re.compile("^Trimmed.*untouched")
    )
    expect(tab.button("Replay")).to_be_visible()


def test_a_trace_that_was_tampered_with_says_so(stocked, visit):
    app = stocked()
    trace = app.ask(QUESTION)
    tamper(app, "DELETE WHERE { GRAPH ?g { ?citation wf:citedSha256 ?hash } }")
    page = visit(app).open_trace(trace)
    expect(page.get_by_text("Verification failed:").first).to_be_visible()
    expect(page.get_by_text("Seal verified")).to_have_count(0)


def test_a_question_with_no_answer_says_how_far_it_got(modelled, chat, visit):
    tab = visit(modelled)
    page = tab.open_trace(modelled.ask("Quelle heure?"))
    expect(page.get_by_role("heading", name="No evidence")).to_be_visible()
    expect(tab.inspector).to_have_count(0)

    chat.script(choosing(FILTERS), Failure(400, "the model is asleep"))
    with pytest.raises(QuestionError) as failed:
        modelled.ask(QUESTION)
    tab.open_trace(failed.value.trace)
    expect(page.locator("main .notice.bad")).to_contain_text("the model is asleep")
    expect(page.locator(".steps .stopped")).to_have_text("Answer Failed")
    expect(tab.inspector.locator("mark")).to_have_text(FILTERS)

    messages = modelled.events(QUESTION)
    session = next(messages).explain_id
    messages.close()
    tab.open_trace(modelled.explain(session))
    expect(page.locator(".steps .stopped")).to_have_text("Retrieval Interrupted")


def test_a_refused_question_is_kept_in_its_box_with_the_cause(stocked, visit):
    tab = visit(stocked())
    tab.expected_statuses = {400}
    page = tab.open()
    tab.ask("Why? " * 3000)
    expect(page.get_by_role("alert")).to_contain_text("longer than the limit")
    expect(page.get_by_role("textbox", name="Question")).to_have_value("Why? " * 3000)
