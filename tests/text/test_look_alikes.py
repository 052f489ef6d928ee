"""A text that reads like the answer, but is about another thing or has since been corrected."""

import pytest
from passages import retrieve

PROFILE = """# Site Profile: {town} Works

## Staff

The site manager is {manager}. Visitors must sign in at the gate.

## Facilities

{facilities}
"""
THREAD = """From: Ines Roth <ines@example.org>
Subject: RE: Tender
Date: Thu, 10 Oct 2024 15:12:00 +0100

The tender will now close on 28 November, as the drawings are late.

Ines

On 7 October 2024, Ines Roth wrote:
> The tender will close on 4 November. The budget is £90,000.
"""


@pytest.fixture
def sites(app, write):
    for town, manager, facilities in (
        ("Marden", "Olu Bright", "The canteen is run by Tansy Catering. There are 80 parking spaces."),
        ("Selby", "Vera Knoll", "The site is leased at an annual rent of £40,000. It has a rail siding."),
    ):
        app.ingest(write(f"{town}.md", PROFILE.format(town=town, manager=manager, facilities=facilities)))
    app.ingest(write("about.md", "# About us\n\nOur head office is in Truro. We also deliver to Norway."))
    return app


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("Who runs the canteen at Selby?", "Selby"),
        ("What is the annual rent of the Marden Works?", "Marden"),
        ("Who is the site manager at Truro?", "Truro"),
    ],
)
def test_what_is_said_of_one_site_is_no_answer_for_another(sites, question, name):
    trace = sites.ask(question)
    assert trace.status != "answered" and f"not about “{name}”" in trace.why


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Who runs the canteen at Marden?", "Tansy Catering"),
        ("Who is the site manager at Selby?", "Vera Knoll"),
    ],
)
def test_each_site_answers_for_itself(sites, question, expected):
    trace = sites.ask(question)
    assert trace.status == "answered" and expected in trace.answer


def test_documents_on_different_matters_are_no_twins(app, write):
    app.ingest(write("a.md", "# Travel Policy\n\nThe hotel limit is £120 a night. Book all travel early."))
    app.ingest(write("b.md", "# Leave Policy\n\nStaff of Corvane have 25 days of leave a year."))
    doubts = [chain.doubt for chain in retrieve(app, "What is the hotel limit at Corvane?").chains]
    assert doubts and not any(doubts)


def test_a_row_that_a_table_lacks_is_not_replaced_by_its_neighbour(sites, write):
    rows = "| Zone | Country | Express price |\n|---|---|---|\n| A | France | £60 |\n| B | Spain | £75 |"
    sites.ingest(write("prices.md", f"# Delivery prices\n\n{rows}"))
    trace = sites.ask("What is the express price to Norway?")
    assert trace.status != "answered" and "a row that is not about “Norway”" in trace.why
    assert "£75" in sites.ask("What is the express price to Spain?").answer


def test_a_reply_comes_before_the_message_that_it_quotes(app, write):
    app.ingest(write("thread.eml", THREAD))
    corrected, kept = app.ask("When will the tender close?"), app.ask("What is the budget?")
    assert "28 November" in corrected.answer and "4 November" not in corrected.answer
    assert kept.values == ("£90,000",) and "On 7 October 2024, Ines Roth wrote:" in kept.answer
