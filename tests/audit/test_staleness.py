"""Evidence stands only if it stands in its context, and a mark says what happened."""

import json

import pyoxigraph
import pytest
from auditing import opened, quoting
from reportlab.pdfgen.canvas import Canvas

from support import run
from wherefrom.audit.context import fate_of
from wherefrom.audit.outline import VersionOutline
from wherefrom.model.text import Part, Span

HIGH, LOW = "The dinner allowance is 90 euros.", "The dinner allowance is 20 euros."
POLICY = f"""# Expenses

## Directors

{HIGH} Receipts are kept for a year.[^a]

[^a]: Or longer during a dispute.

## Interns

{LOW}

## Luggage

You may bring:

- a folding knife
- a kettle

You may not bring:

- a flare gun

## Rates

| Vehicle | Rate in 2024 |
| --- | --- |
| Bicycle | 20 cents |
| Van | 70 cents |

## Parking

1. Staff park in the yard.
2. Visitors park in the street.
"""
DIRECTORS, INTERNS = (
    POLICY[POLICY.index(one) : POLICY.index(two)] for one, two in [("## Dir", "## Int"), ("## Int", "## Lug")]
)
GRAPH = """@prefix : <urn:t:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:list { :a rdfs:label "Ely Kiln" ; :price 100 ; :owner :b . :b rdfs:label "Fenland Brick" . }"""


@pytest.fixture
def app():
    return opened(pyoxigraph.Store())


def edited(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return text


def mark_after(app, write, name, before, quote, after):
    app.ingest(write(name, before))
    trace = quoting(app, quote)
    app.ingest(write(name, after))
    (mark,) = app.marks(trace).values()
    assert [each.stale for each in app.sessions()] == [mark.stale]
    return mark


@pytest.mark.parametrize(
    ("quote", "edits", "change", "shown"),
    [
        (HIGH, (LOW, "X", HIGH, LOW, "X", HIGH), "moved", "from under “Directors” to under “Interns”"),
        (HIGH, ("## Directors", "## Retired directors"), "context", "now: “Heading: Retired directors"),
        (HIGH, ("# Expenses", "# Proposed expenses"), "context", "now: “Title: Proposed expenses"),
        (
            HIGH,
            (HIGH, f"{HIGH} It was abolished on 1 March."),
            "context",
            "now: “It was abolished on 1 March.",
        ),
        (
            HIGH,
            ("\n## Interns", "\nNone of this is in force.\n\n## Interns"),
            "context",
            "None of this is in force.",
        ),
        (HIGH, (HIGH, f"Until 2019:\n\n{HIGH}"), "context", "Until 2019:"),
        (HIGH, ("90", "95"), "gone", "no longer says this (now: “The dinner allowance is 95 euros."),
        (HIGH, ("The dinner", "It is false that: The dinner"), "context", "now in a different sentence"),
        (
            "Receipts are kept",
            ("Or longer during", "But not during"),
            "context",
            "was: “Or longer during a dispute.",
        ),
        (
            "folding knife",
            ("- a folding knife\n", "", "- a flare", "- a folding knife\n- a flare"),
            "moved",
            "You may not bring:”",
        ),
        ("flare gun", ("You may not bring", "You may also bring"), "context", "now: “You may also bring:"),
        ("Bicycle", ("Rate in 2024", "Rate in 2019"), "gone", "Rate in 2019"),
        (
            "Bicycle",
            ("## Rates\n", "## Rates\n\nThese are for each ten miles.\n"),
            "context",
            "each ten miles",
        ),
    ],
)
def test_a_change_around_a_quote_makes_it_stale_and_is_named(app, write, quote, edits, change, shown):
    mark = mark_after(app, write, "policy.md", POLICY, quote, edited(POLICY, *edits))
    assert (mark.stale, mark.to_json()["change"]) == (True, change) and shown in str(mark)
    assert ("no longer says" in str(mark)) == (change == "gone")


@pytest.mark.parametrize(
    ("quote", "edits"),
    [
        (HIGH, ("20 euros", "25 euros")),
        (HIGH, (DIRECTORS + INTERNS, INTERNS + DIRECTORS)),
        (HIGH, ("## Directors", "## Scope\n\nThis binds all.[^z]\n\n[^z]: Even guests.\n\n## Directors")),
        (HIGH, ("euros. Receipts", "euros.\n\nReceipts")),
        ("Bicycle", ("70 cents", "75 cents")),
        ("Visitors park", ("1. Staff", "4. Staff", "2. Visitors", "5. Visitors")),
    ],
)
def test_an_edit_elsewhere_makes_nothing_stale(app, write, quote, edits):
    mark = mark_after(app, write, "policy.md", POLICY, quote, edited(POLICY, *edits))
    assert not mark.stale and "still says this" in str(mark)


PLAIN = "\n\n".join(
    f"{who}\n\nMeals\n\n{meals}\n\nHotels\n\nA room may cost {room}."
    for who, meals, room in [("Directors", HIGH, 300), ("Interns", LOW, 60)]
)


@pytest.mark.parametrize(
    ("quote", "edits", "stale"),
    [
        ("cost 300", ("Directors", "X", "Interns", "Directors", "X", "Interns"), True),
        (HIGH, (HIGH, f"{HIGH}\n\nIt is abolished."), True),
        (HIGH, ("cost 60", "cost 65"), False),
    ],
)
def test_text_with_no_marked_headings_is_divided_by_its_bare_lines(app, write, quote, edits, stale):
    assert mark_after(app, write, "policy.txt", PLAIN, quote, edited(PLAIN, *edits)).stale == stale


def fate(quote, old, new):
    """Of paged text. A page that begins with "…" goes on with the sentence before."""

    def outline(pages):
        parts = [Part(text.removeprefix("…"), page) for page, text in enumerate(pages, 1)]
        return VersionOutline(
            parts, {at for at, text in enumerate(pages) if text[0] == "…"}, None, marked=True
        )

    part = next(at for at, text in enumerate(old) if quote in text)
    start = old[part].removeprefix("…").index(quote)
    run = outline(old).at(part, Span(start, start + len(quote)), quote)
    return fate_of(quote, outline(old), run, outline(new), whole_paths=True)


def test_a_page_break_a_clause_number_and_a_footnotes_place_are_not_context():
    old = ["# 1. Vans\n\nVans are leased[^1] for a", "…year. Fuel is paid.\n\n[^1]: In Leeds."]
    new = [
        "# 1. New\n\nIt is new.[^1]\n\n[^1]: Very.",
        "# 2. Vans\n\nVans are leased[^2] for a year.\n\nFuel is paid.\n\n"
        "# 3. Cars\n\nCars are not.\n\n[^2]: In Leeds.",
    ]
    assert (
        "still says this, in the same context, now on page 2"
        in fate("Vans are leased[^1] for a", old, new).says
    )
    assert fate("Fuel is paid.", old, [new[0], new[1].replace("Leeds", "Hull")]).now == ("In Hull.",)


@pytest.mark.parametrize(
    ("was", "now"), [("2.4 GHz is used.", "5.0 GHz is used."), ("A. Smith signs.", "B. Smith signs.")]
)
def test_what_only_looks_like_a_clause_number_is_part_of_the_quote(was, now):
    assert fate(was, [was], [now]).change == "gone"


def test_figures_that_change_places_in_a_pdf_are_stale(app, tmp_path):
    def ingest(*lines):
        canvas = Canvas(str(tmp_path / "policy.pdf"))
        for place, line in enumerate(lines):
            canvas.setFont(*(("Helvetica", 11) if "." in line else ("Helvetica-Bold", 16)))
            canvas.drawString(72, 700 - 40 * place, line)
        canvas.save()
        app.ingest(tmp_path / "policy.pdf")

    ingest("Directors", HIGH, "Interns", LOW)
    trace = quoting(app, HIGH)
    ingest("Directors", HIGH, "Interns", "Interns eat in the canteen.")
    assert not app.marks(trace)[0, 0].stale
    ingest("Directors", LOW, "Interns", HIGH)
    assert app.marks(trace)[0, 0].stale


def test_when_one_of_several_sources_changes_the_mark_says_that_the_other_stands(app, write):
    app.ingest([write("a.txt", "Ely Kiln burns peat."), write("b.txt", "Ely Kiln burns peat.")])
    trace = quoting(app, "burns peat")
    app.ingest(write("a.txt", "Ely Kiln burns gas."))
    (mark,) = app.marks(trace).values()
    assert mark.stale and mark.standing_sources == 1
    assert str(mark).startswith("one of several sources changed") and "the other still says this" in str(mark)


@pytest.mark.parametrize(
    ("edits", "change"),
    [
        ((":price 100", ":price 100, 999"), "context"),
        ((":list", ":withdrawn"), "moved"),
        (("100", "999"), "gone"),
        (("Fenland", "Holme"), "none"),
    ],
)
def test_a_loaded_triple_has_a_context_too(app, write, edits, change):
    app.load(write("g.trig", GRAPH))
    trace = app.ask("What is the price of Ely Kiln?")
    app.load(write("g.trig", edited(GRAPH, *edits)))
    assert app.marks(trace)[0, 0].fate.change == change
    assert app.sessions()[0].stale == (change != "none")


def test_a_revision_that_cannot_be_read_is_said_of_the_old_version_until_it_is_mended(app, write):
    app.ingest(write("rates.txt", HIGH))
    trace = quoting(app, HIGH)
    assert app.ingest(write("rates.txt", b"\0\1\2" * 50)).failures
    assert app.sessions()[0].stale and "could not be read" in str(app.marks(trace)[0, 0])
    assert "could not be read" in app.report(trace.session)
    app.ingest(write("rates.txt", HIGH))
    assert app.marks(trace) == {} and not app.sessions()[0].stale


def test_replay_all_lists_what_new_and_changed_documents_have_overtaken(tmp_path, write):
    with opened(tmp_path / "store") as app:
        app.ingest([write("meals.txt", HIGH), write("kiln.txt", "Ely Kiln burns peat.")])
        dinner, _ = app.ask("What is the dinner allowance?"), app.ask("What does Ely Kiln burn?")
        refused = app.ask("What is the mileage rate for bicycles?")
        assert app.replay_all().changed == ()
        app.ingest(
            [write("meals.txt", LOW), write("rates.txt", "The mileage rate for bicycles is 20 cents.")]
        )
        assert [each.session for each in app.sessions(stale=True) if not each.replay_of] == [dinner.session]
    done = run("replay", "--all", "--json", store=tmp_path / "store")
    found = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(each["replay_of"], each["cause"]) for each in found] == [
        (dinner.session, "documents"),
        (refused.session, "documents"),
    ]
    assert found[1]["status_changed"] and "Asked 3 questions again: 2 changed." in done.stderr


def test_a_replay_that_gives_the_same_words_under_another_heading_says_so(app, write):
    app.ingest(write("policy.md", f"# Expenses\n\n## Meals\n\n{HIGH}"))
    old = app.ask("What is the dinner allowance?")
    app.ingest(write("policy.md", f"# Expenses\n\n## Meals in 1999\n\n{HIGH}"))
    found = app.replay(old.session)
    assert [change.change for change in found.documents] == ["revised"]


@pytest.mark.parametrize(("added", "stale"), [("These ended in May:", True), ("Ask Ann for help.", False)])
def test_a_change_under_a_higher_heading_is_shown_and_is_stale_if_it_leads_in(app, write, added, stale):
    after = edited(POLICY, "## Directors", f"{added}\n\n## Directors")
    mark = mark_after(app, write, "policy.md", POLICY, LOW, after)
    assert (mark.stale, mark.fate.now) == (stale, (added,))


def test_a_sheets_row_numbers_and_a_slides_number_are_not_context_but_a_note_on_the_sheet_is():
    def change(old, new):
        before, after = (VersionOutline(parts, (), None, marked=True) for parts in (old, new))
        quote = old[0].text
        return fate_of(
            quote, before, before.at(0, Span(0, len(quote)), quote), after, whole_paths=True
        ).change

    def sheet(*rows):
        return [Part(text, heading=f"Rates › row {number}") for number, text in enumerate(rows, 2)]

    def slides(*texts):
        return [Part(text, number, f"Slide {number}") for number, text in enumerate(texts, 1)]

    van = "Van — Rate: 70"
    assert change(sheet(van), sheet("Car — Rate: 50", van)) == "none"
    assert change(sheet(van), sheet(van, "All rates have lapsed.")) == "context"
    assert change(slides(HIGH), slides("Welcome.", HIGH)) == "none"
