"""A text that reads like the answer, but is about another thing or has since been corrected."""

import pytest
from passages import answer, retrieve

from wherefrom.cli.layout import references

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
    assert trace.status != "answered" and f"“{name}" in trace.why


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


def test_a_document_need_not_have_the_name_that_most_others_have(app, write):
    app.ingest(write("a.md", "# Travel Policy\n\nThe hotel limit is £120 a night. Book all travel early."))
    app.ingest(write("b.md", "# Leave Policy\n\nStaff of Corvane have 25 days of leave a year."))
    app.ingest(write("c.md", "# Dress Code\n\nVisitors to Corvane wear a badge."))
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
    assert kept.status == "answered" and "£90,000" in kept.answer
    assert "On 7 October 2024, Ines Roth wrote:" in kept.answer


def test_two_documents_are_not_linked_by_a_heading_that_both_have(app, write):
    for name, term in (
        ("Dunlin", "Payment is by bank transfer."),
        ("Ketch", "Late payments bear interest at 3%."),
    ):
        app.ingest(
            write(
                f"{name}.md", f"# Contract: {name}\n\n{name} supplies us.\n\n## Price and payment\n\n{term}"
            )
        )
    question = "What interest does Dunlin charge on late payments?"
    assert all(
        len({each.edge.evidence[0].title for each in chain.edges}) == 1
        for chain in retrieve(app, question).chains
    )
    assert app.ask(question).status != "answered"


def test_a_section_about_one_office_is_no_answer_for_another(app, write):
    text = (
        "# Offices\n\nWe have offices in Derby and Lyon.\n\n## Derby\n\nThe first aider is Bea Lund."
        "\n\n## Lyon\n\nThe office has nine desks."
    )
    app.ingest(write("offices.md", text))
    assert "something else than “Lyon”" in app.ask("Who is the first aider in Lyon?").why
    assert app.ask("Who is the first aider in Derby?").values == ("Bea Lund",)


@pytest.fixture
def minutes(app, write):
    for day, text in (
        ("12 March", "The meeting was chaired by Ada Frey. The new library will open in October 2024."),
        ("11 June", "The meeting was chaired by Tom Reed. The library is now to open in February 2025."),
    ):
        app.ingest(write(f"{day}.md", f"# Board Minutes, {day} 2024\n\n{text}"))
    return app


def test_the_minutes_of_one_month_are_no_answer_for_another(minutes):
    assert "another month" in minutes.ask("Who chaired the May 2024 board meeting?").why
    assert minutes.ask("Who chaired the March 2024 board meeting?").values == ("Ada Frey",)


def test_what_later_minutes_change_is_not_confirmed(minutes):
    trace = minutes.ask("When will the new library open?")
    assert "February 2025" in trace.answer and "October 2024" not in trace.values


@pytest.mark.parametrize(
    ("names", "dates"),
    [
        (["board-2024-03-12.md", "board-2024-06-11.md"], ["", ""]),
        (["b.md", "a.md"], ["Tuesday 12 March 2024, Town Hall", "Tuesday 26 March 2024, Town Hall"]),
        (["b.md", "a.md"], ["Held on March 12th, 2024", "Held on June 11th, 2024"]),
    ],
)
def test_minutes_with_one_title_are_ordered_by_their_own_dates(app, write, names, dates):
    texts = "The new library will open in October 2024.", "The library is now to open in February 2025."
    for name, date, text in zip(names, dates, texts, strict=True):
        app.ingest(write(name, f"# Board Minutes\n\n{date}\n\n## Buildings\n\n{text}"))
    trace = app.ask("When will the new library open?")
    assert "February 2025" in trace.answer and "October 2024" not in trace.values


@pytest.mark.parametrize("day", ["7", "10"])
def test_a_reply_in_a_file_of_its_own_may_change_the_first_mail(app, write, day):
    for name, subject, sent, text in (
        ("z.eml", "Tender", "7", "The tender will close on 4 November."),
        ("a.eml", "RE: Tender", day, "The drawings are late, so we now close on 28 November."),
    ):
        head = f"From: Ines Roth <ines@example.org>\nSubject: {subject}\nDate: {sent} Oct 2024 15:12:00 +0100"
        app.ingest(write(name, f"{head}\n\n{text}\n"))
    trace = app.ask("When will the tender close?")
    assert "28 November" in trace.answer and "4 November" not in trace.values


@pytest.mark.parametrize(
    ("question", "first", "later"),
    [
        (
            "When is the dock work due to finish?",
            "Work is due to finish on 30 June 2025.",
            "Completion has slipped to 12 September 2025.",
        ),
        (
            "Who is the project lead for the dock?",
            "Tom Brand is the project lead.",
            "Pia Lal takes over from Tom Brand.",
        ),
        (
            "How many cranes are leased for the dock?",
            "We will lease six cranes.",
            "The order for cranes was cut to four.",
        ),
        (
            "When is the dock inspection?",
            "The inspection is booked for 17 June.",
            "I have confirmed 24 June instead.",
        ),
        (
            "Will the dock close on Saturdays?",
            "It will not close on Saturdays.",
            "It will close on Saturdays from July.",
        ),
    ],
)
def test_a_later_change_is_shown_first_with_its_date(app, write, question, first, later):
    for name, day, text in (("b.md", "12 March", first), ("a.md", "9 April", later)):
        app.ingest(write(name, f"# Minutes\n\n{day} 2024\n\n## Dock\n\n{text}"))
    trace = app.ask(question)
    assert f"Minutes, 9 April 2024 › Dock: {later} [1]" in trace.answer
    assert trace.status == "uncertain" or first not in trace.answer or "(An earlier text" in trace.answer
    assert trace.status == "answered" or "Minutes (b.md), Dock" in references(trace)


def test_the_present_edition_answers_for_now_and_an_earlier_one_for_its_year(app, write):
    for year, days in ((2025, 30), (2023, 60)):
        rules = f"Claims must be submitted within {days} days. Receipts go to the payroll office."
        app.ingest(write(f"{days}.md", f"# Expenses\n\nIn force from 1 April {year}\n\n## Claims\n\n{rules}"))
    trace = app.ask("Within how many days must a claim be submitted?")
    assert trace.status == "answered" and "1 April 2025" in trace.answer and "60" not in trace.answer
    assert "1 April 2025" in answer(app, "Where do receipts go?")
    assert "60 days" in answer(app, "Within how many days were claims to be submitted in 2023?")


def test_reports_of_one_title_are_told_apart_by_what_each_opens_with(app, write):
    for day, event, effect in (
        (
            "6 February",
            "Ammonia leaked from a compressor.",
            "Work stopped for nine hours. The loss was £31,000. Dara Lock led the inquiry.",
        ),
        (
            "22 April",
            "A forklift struck the racking.",
            "Work stopped for three hours. Emil Sark led the inquiry.",
        ),
    ):
        text = f"# Incident Report\n\n{day} 2025\n\n## What happened\n\n{event}\n\n## Impact\n\n{effect}"
        app.ingest(write(f"{day}.md", text))
    said = app.ask("How long did work stop after the ammonia leak?").answer
    assert "nine hours" in said and "three hours" not in said
    trace = app.ask("Who led the ammonia inquiry?")
    assert "Dara Lock" in trace.edges[0].edge.quotes[0]
    assert trace.status != "answered" or "Emil" not in trace.answer
    trace = app.ask("What was the loss from the forklift incident?")
    assert trace.status != "answered" or "£31,000" not in trace.answer


def test_the_rule_for_one_letter_is_no_answer_for_another(app, write):
    text = "A Class A incident is met within two hours.\n\nClass B or C incidents are logged by Mo B. Ross."
    app.ingest(write("recall.md", f"# Recalls\n\n{text}"))
    assert "about Class A" in app.ask("Within how many hours is a class B incident met?").why
    assert app.ask("Within how many hours is a class A incident met?").status == "answered"
    assert "Ross" in answer(app, "Who logs Class C incidents?")


@pytest.mark.parametrize(
    ("question", "later"),
    [
        ("What is the hotel limit?", "£175"),
        ("How much may I claim for dinner?", "£34"),
        ("Who signs claims?", None),
    ],
)
def test_an_amendment_is_shown_beside_what_it_changes(app, write, question, later):
    policy = (
        "The hotel limit is £140 a night.\n\nYou may claim £28 for dinner.\n\nThe bursar signs all claims."
    )
    changes = '1. The limit for a hotel is raised to £175.\n\n2. "£28" is replaced by "£34".'
    app.ingest(write("a.md", f"# Expenses Policy\n\n{policy}"))
    app.ingest(write("b.md", f"# Amendment to the Expenses Policy\n\n{changes}"))
    trace = app.ask(question)
    if later:
        assert later in trace.answer and all(later in value for value in trace.values)
    else:
        assert trace.status == "answered"


def test_a_proposal_is_named_as_one_and_gives_no_bare_value(app, write):
    app.ingest(write("a.md", "# Proposal: Shorter Week\n\n## Hours\n\nAll offices are closed on Fridays."))
    trace = app.ask("On which day are the offices closed?")
    assert trace.answer.startswith("Proposal: Shorter Week") and not trace.values


def test_a_sentence_about_another_model_is_no_answer_for_that_of_its_data_sheet(app, write):
    app.ingest(write("a.md", "# KL-450 Pump\n\nThe KL-450 takes an adapter. The TX-9 weighs 750 g."))
    assert "another number than KL450" in app.ask("How much does the KL-450 weigh?").why


def test_a_contract_that_never_mentions_the_supplier_does_not_speak_for_it(app, write):
    app.ingest(
        write("a.md", "# Milk Contract\n\nThe seller is Dunlin Farms. Late payments bear interest at 3%.")
    )
    app.ingest(
        write("b.md", "# Packaging Terms\n\nThe seller is Ketch Cartons. Payment is by bank transfer.")
    )
    assert app.ask("What interest does Ketch Cartons charge on late payments?").status != "answered"
    assert "3%" in app.ask("What interest does Dunlin Farms charge on late payments?").answer


CONTRACT = """SERVICES AGREEMENT: {0} Ltd

Dated {1} 2025, between Fenmoor Stores Ltd (the Customer) and {0} Ltd (the Supplier).

1. Services
The Supplier shall work at the Customer's sites, with reasonable skill and care.

2. Term
This Agreement expires on {1} 2028. Either party may terminate it on {2} days' written notice.

3. Charges
The monthly fee is £{2}00. All sums exclude value added tax.
"""


@pytest.mark.parametrize(
    ("question", "own", "other"),
    [
        ("When does the Norvik contract expire?", "3 February 2028", "10 March 2028"),
        ("What notice is needed to terminate the Norvik agreement?", "90 days", "60 days"),
        ("What is the Hadlow monthly fee?", "£6000", "£9000"),
    ],
)
def test_what_two_contracts_share_does_not_lead_to_the_others_clause(app, write, question, own, other):
    app.ingest(write("contract-norvik.txt", CONTRACT.format("Norvik Cooling", "3 February", 90)))
    app.ingest(write("contract-hadlow.txt", CONTRACT.format("Hadlow Security", "10 March", 60)))
    app.ingest(
        [write(f"{day}.md", f"# Note {day}\n\nThe canteen served {day} lunches.") for day in range(30)]
    )
    found = retrieve(app, question)
    assert not any(chain.units[1:] and other in chain.units[-1].edge.quotes[0] for chain in found.chains)
    assert own in app.ask(question).answer.partition(other)[0]


def test_a_link_that_the_question_asks_for_leads_to_a_record_of_the_same_form(app, write):
    app.ingest(
        write("a.md", "# Norvik Mill\n\nIts haulier is Hadlow Freight.\n\nThe telephone number is 555 0101.")
    )
    app.ingest(write("b.md", "# Hadlow Freight\n\nIt has nine lorries.\n\nThe telephone number is 555 0199."))
    assert "555 0199" in app.ask("What is the telephone number of the haulier of Norvik Mill?").answer


def test_initials_that_stand_for_a_title_keep_a_question_in_that_document(app, write):
    breach = "A licensee in breach has {} days from notice to put it right."
    app.ingest(
        [
            write("a.md", f"# Harbour Data Licence\n\nThis is the HDL. {breach.format(60)}"),
            write(
                "b.md", f"# Open Chart Terms\n\n3 May 2024\n\n{breach.format(30)} Notices may not be removed."
            ),
            write("c.md", "# Moorings\n\nBerths are let by the month."),
        ]
    )
    said = answer(app, "How long does a licensee in breach of the HDL have to put it right?")
    assert "60 days" in said and "30 days" not in said
    assert app.ask("May notices be removed under the HDL?").status != "answered"


def test_the_row_of_one_size_is_no_answer_for_another(app, write):
    rows = "| Unloading, 20 ft container | £210 |\n| Unloading, 40 ft container | £365 |"
    app.ingest(write("a.md", f"# Tariff\n\nPay within 45 days.\n\n| Service | Price |\n|-|-|\n{rows}"))
    assert "£365" in answer(app, "price for unloading a 40 ft container")
    assert "other amounts" in app.ask("price for unloading a 45 ft container").why
