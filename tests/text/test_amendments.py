"""An amendment names a clause by its number, and so shares no word with a question about that clause."""

import pytest

from wherefrom import Wherefrom

CONTRACT = """# Haulage Agreement

## 1. Term

1.1 This Agreement expires on 31 May 2027.

## 2. Liability

2.1 The Carrier's total liability is limited to £80,000.

2.2 Claims must be made within 14 days of delivery.
"""
AMENDMENT = """# First Amendment to the Haulage Agreement

## Changes

In clause 1.1, read 2029 for 2027.

In clause 2.1, the figure is doubled.
"""


@pytest.fixture(scope="module", params=[0, 60], ids=["alone", "among look-alikes"])
def contracts(ingested, request):
    note = "# Note {0}\n\nA carrier asked about liability, its limit and when it expires ({0}).\n"
    notes = {f"note-{number}.md": note.format(number) for number in range(request.param)}
    return ingested({"haulage.md": CONTRACT, "changes.md": AMENDMENT, **notes})


@pytest.mark.parametrize(
    ("question", "change", "old"),
    [
        ("What is the carrier's total liability limited to?", "the figure is doubled", "£80,000"),
        ("When does the agreement expire?", "read 2029 for 2027", "31 May 2027"),
    ],
)
def test_an_amended_clause_is_not_confirmed_and_follows_its_amendment(contracts, question, change, old):
    trace = contracts.ask(question)
    assert trace.status == "uncertain" and "a later text" in trace.why
    assert trace.answer.index(change) < trace.answer.index(old)


def test_a_clause_that_is_not_amended_is_answered(contracts):
    trace = contracts.ask("How soon after delivery must claims be made?")
    assert trace.status == "answered" and "14 days" in trace.answer


MATTERS = {
    "lease.md": """# Lease of the Tannery

Dated 3 May 2021, between Quarrendon Estates Limited and our company.

## 4. Use

4.1 Lorries may be unloaded only before noon.

4.2 The yard must be swept every Friday.

4.3 Signs may be two metres wide.
""",
    "deed.txt": """DEED OF VARIATION

Dated 8 June 2023

PARTIES

Quarrendon Estates Limited is the first party, and our company is the second.

SCHEDULE

Clauses 4.1 and 4.3 are deleted.
""",
    "plan.md": """# Project Harebell

Version 1, 2 October 2023

## People

The project manager is Ivo Brandt.

## Works

The roof will be replaced by Tolley Roofing.
""",
    "report.md": """# Progress on Harebell

Issued 9 April 2024

## People

Runa Okoye took over from Ivo Brandt as project manager in March.
""",
    "other-lease.md": """# Lease of the Maltings

Dated 1 March 2020, between Ferriby Land Limited and our company.

## 4. Use

4.1 The gate must be locked at dusk.
""",
}


@pytest.fixture(scope="module")
def matters(ingested):
    return ingested(MATTERS)


@pytest.mark.parametrize("question", ["When may lorries be unloaded?", "How wide may signs be?"])
def test_a_deed_is_matched_by_its_party_and_each_clause_that_it_lists(matters, question):
    trace = matters.ask(question)
    assert trace.status == "uncertain" and "Clauses 4.1 and 4.3 are deleted" in trace.answer


@pytest.mark.parametrize(
    ("question", "said"),
    [("When must the yard be swept?", "Friday"), ("When must the gate be locked?", "dusk")],
)
def test_a_deed_leaves_other_clauses_and_other_leases_alone(matters, question, said):
    trace = matters.ask(question)
    assert trace.status == "answered" and said in trace.answer


def test_a_later_report_on_the_same_project_overtakes_its_plan(matters):
    trace = matters.ask("Who is the project manager?")
    assert "Runa Okoye" in trace.answer and "Ivo Brandt" not in trace.values


def test_what_was_to_happen_is_not_confirmed_as_done(matters):
    assert "what was to happen" in matters.ask("Who replaced the roof?").why
    assert matters.ask("Who will replace the roof?").status == "answered"


def test_what_an_amendment_recites_of_the_past_is_not_the_present(tmp_path, write):
    recital = "# Supplemental Deed\n\nUnder the lease the annual rent was £9,000.\n"
    with Wherefrom(tmp_path / "store") as app:
        app.ingest(write("deed.md", recital))
        assert "before an amendment" in app.ask("What is the annual rent?").why
        assert app.ask("What was the annual rent?").status == "answered"


def test_an_amended_clause_that_only_leads_to_the_answer_is_noticed(ingested):
    papers = {
        "haulage.md": "# Haulage Agreement\n\n## 3. Cover\n\n3.1 The goods are insured by Marlow Mutual.\n",
        "insurer.md": "# Marlow Mutual\n\nMarlow Mutual has its head office in Ludlow.\n",
    }
    question = "Where is the head office of the company that insures the goods?"
    assert ingested(papers).ask(question).status == "answered"
    change = {"changes.md": "# Amendment to the Haulage Agreement\n\nClause 3.1 is deleted.\n"}
    trace = ingested(papers | change).ask(question)
    assert trace.status == "uncertain" and "Clause 3.1 is deleted" in trace.answer
