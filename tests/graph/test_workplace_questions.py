"""Questions as people put them to a table of their own. The planner was not fitted on this one."""

from functools import partial

import pytest
from graph_support import retrieved

from wherefrom import Wherefrom
from wherefrom.retrieve.graph.planner.cues import cues_of
from wherefrom.retrieve.graph.planner.remarks import remarks
from wherefrom.retrieve.graph.planner.words import QuestionWords

REPAIRS = """\
Job No.,Job Title,Technician,Depot,Part,Qty,Unit Price,Cost (£),Penalty (£),Logged On,Result,Outdoor?
J-11,Gate hinge,Ruth Adeyemi,Leeds,Hinge,4,5,120,0,2025-01-14,Pass,Yes
J-12,Roof leak,Colin Marsh,York,Sealant,2,9,480,50,2025-02-03,Fail,Yes
J-13,Door closer,Ruth Adeyemi,Leeds,Hinge,3,5,90,0,2025-02-20,Pass,No
J-14,Boiler valve,Imran Sethi,Bristol,Valve,1,40,310,0,2025-04-02,Pass,No
J-15,Window latch,Colin Marsh,Leeds,Latch,6,3,60,25,2025-04-09,Fail,No
J-16,Drain cover,Ruth Adeyemi,York,Grate,1,22,200,0,2025-04-28,Pass,Yes
"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repairs")
    (folder / "export.csv").write_text(REPAIRS, "utf-8")
    with Wherefrom(folder / "store") as opened:
        assert not opened.load(folder / "export.csv").failures
        yield opened


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("How many jobs are there?", ["6"]),
        ("Which jobs are in York?", ["Drain cover", "Roof leak"]),
        ("What is the cost of J-14?", ["310"]),
        ("Who has the most jobs?", ["Ruth Adeyemi"]),
        ("jobs per depot", ["Bristol, 1", "Leeds, 3", "York, 2"]),
        ("Could you break down the cost by depot?", ["Bristol, 310", "Leeds, 270", "York, 680"]),
        ("How much did the jobs in Leeds cost?", ["270"]),
        ("What do the costs in York add up to?", ["680"]),
        ("How many hinges are there?", ["7"]),
        ("hinges per technician", ["Ruth Adeyemi, 7"]),
        ("What is the lowest cost?", ["60"]),
        ("Which jobs have a penalty?", ["Roof leak", "Window latch"]),
        ("How many jobs have no penalty?", ["4"]),
        ("Which jobs failed?", ["Roof leak", "Window latch"]),
        ("Which jobs were logged between 1 and 10 April 2025?", ["Boiler valve", "Window latch"]),
        ("How many jobs were logged in the first quarter of 2025?", ["3"]),
        ("I'm meeting the insurers tomorrow, so how many jobs are in Leeds?", ["3"]),
        ("For the quarterly report, what is the total cost?", ["1260"]),
    ],
)
def test_a_table_is_asked_in_everyday_words(app, question, values):
    assert retrieved(app, question) == values


@pytest.mark.parametrize(
    "question",
    [
        "What is the total unit price?",
        "Which jobs are indoor?",
        "Which jobs went over cost?",
        "On what date was J-12 failed?",
        "Who owns Leeds?",
        "Who inspected J-12?",
        "How much part does J-12 need?",
        "How many jobs are there? I mean the ones that are finished.",
        "What is the total cost? I only need the insured ones.",
        "We're closing the books for the second half of the year. What is the total cost?",
        "I mean insured ones, how many jobs are there?",
        "I'm off to York tomorrow. How many jobs are there?",
        "Colin Marsh is on holiday, so how many jobs are in Leeds?",
        "For the northern region, what is the total cost?",
        "We have some urgent jobs. What is their total cost?",
        "If we ignore refunds, what is the total cost?",
    ],
)
def test_a_neighbouring_fact_is_not_given_for_what_a_table_lacks(app, question):
    assert retrieved(app, question) == []


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("between 1 and 10 April 2025", ("2025-04-01", "2025-04-10")),
        ("from January to March 2024", ("2024-01", "2024-03")),
        ("between 3rd June and 31 August 2025", ("2025-06-03", "2025-08-31")),
        ("between March 5 and April 2, 2025", ("2025-03-05", "2025-04-02")),
        ("in Q4 2023", ("2023-10", "2023-12")),
        ("in the second quarter of 2025", ("2025-04", "2025-06")),
        ("in the 1980s", ("1980", "1989")),
        ("between 100 and 2025", ("100", "2025")),
    ],
)
def test_a_span_of_dates_has_both_of_its_ends(text, ends):
    assert [cue.values for cue in cues_of(QuestionWords(f"Which jobs were logged {text}?"))] == [ends]


def test_a_zero_is_none_among_many_amounts_too(tmp_path, write):
    rows = "".join(f"L-{number},{number}\n" for number in range(900))
    with Wherefrom(tmp_path / "store") as opened:
        opened.load(write("leases.csv", f"Lease No.,Arrears\n{rows}"))
        assert retrieved(opened, "How many leases have arrears?") == ["899"]


FERRIES = """\
Name,Depth (metres),Fare (EUR),In Service,Status,Date Opened
Oriel,4,12,Yes,Open,2020-01-05
Morwen,11,30,No,Closed,2021-03-09
Solveig,12,18,Yes,Open,2019-07-01
"""


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("How many ferries are out of service?", ["1"]),
        ("Out of all ferries, which has the highest fare?", ["Morwen"]),
        ("Which ferries have a depth of at least 10 m?", ["Morwen", "Solveig"]),
        ("Which ferries have a depth of at least 10 km?", []),
        ("What is the fare of Oriel in euros?", ["12"]),
        ("What is the fare of Oriel in dollars?", []),
        ("open ferries", ["Oriel", "Solveig"]),
    ],
)
def test_a_unit_or_a_state_is_the_one_that_is_asked(tmp_path, write, question, values):
    with Wherefrom(tmp_path / "store") as app:
        app.load(write("ferries.csv", FERRIES))
        assert retrieved(app, question) == values


@pytest.mark.parametrize("heading", ["Repair cost (£k)", "Repair cost (£000)", "Repair cost (thousands)"])
def test_a_sum_is_not_compared_with_a_column_in_thousands(tmp_path, write, heading):
    with Wherefrom(tmp_path / "store") as app:
        app.load(write("buildings.csv", f"Name,{heading}\nAsh Court,95\nElm House,40\n"))
        assert retrieved(app, "How many buildings have a repair cost over £80,000?") == []
        assert retrieved(app, "How many buildings have a repair cost over 80?") == ["1"]


def test_a_total_says_when_not_all_of_its_matches_are_cited(app):
    assert "are cited" not in app.ask("What is the total cost?").answer
    few = app.ask("What is the total cost?", edge_limit=2)
    assert few.values == ("1260",) and "computed from all matches, of which 2 are cited" in few.answer


@pytest.mark.parametrize("setting", ["judge", "ranker", "reader"])
def test_the_judge_is_named_where_it_has_had_a_say(app, setting):
    question = "What is the total cost?"
    assert "judge" in [each.kind for each in app.ask(question).methods]
    with Wherefrom(app.store.folder, **{setting: "none"}) as plain:
        trace = plain.ask(question)
    assert trace.values == ("1260",) and "judge" not in [each.kind for each in trace.methods]


def test_the_reading_says_that_a_remark_was_passed_over(app):
    trace = app.ask("I'm meeting the insurers, so how many jobs are in Leeds?")
    assert trace.answer.endswith("passing over the remark with “meeting”, “insurers”.")


def test_a_span_over_new_year_is_not_given_the_wrong_year(app):
    assert retrieved(app, "How many jobs were logged from November to February 2025?") == []


@pytest.mark.parametrize(
    ("message", "aside", "asks"),
    [
        ("Sorry to chase, but has the gate been mended?", "sorry to chase", "whether"),
        ("How many jobs failed? It's for our retro.", "it s for our retro", "what"),
        ("We know who broke it, so when was J-11 logged?", "we know who broke it", "when"),
        ("How many jobs failed? I need it for the retro.", "i need it for the retro", "what"),
        ("List the jobs, their depots and our costs.", "", ""),
    ],
)
def test_a_remark_is_told_from_the_question(message, aside, asks):
    wording = QuestionWords(message, partial(remarks, is_occasion="retro".__eq__))
    assert (" ".join(word.token for word in wording.words if word.is_aside), wording.asks) == (aside, asks)


def test_a_negation_is_not_read_as_a_missing_date(app, write):
    rows = """Deal,Stage,Close Date,Warranty End
Anvil,Closed Won,2024-03-01,2024-06-30
Bellows,Proposal,2025-09-01,2026-06-30
Crucible,Prospecting,2025-10-01,2027-01-31
"""
    app.load(write("deals.csv", rows))
    assert retrieved(app, "How many deals aren't closed yet?") in ([], ["2"])
    assert retrieved(app, "Which deals go out of warranty before 2025?") in ([], ["Anvil"])


def test_neither_a_kind_nor_a_whole_stands_in_for_what_is_asked(app, write):
    rows = """WO Number,Garage,Job Type,Total Cost,Mechanic,Contract Type
W1,Northgate,Service,£100,Ann Lee,Agency
W2,Northgate,Service,£200,Bo Tan,Agency
W3,Northgate,Service,£50,Cy Fox,Permanent
W4,Kwikfix,Tyres,£80,Cy Fox,Permanent
W5,Kwikfix,Brakes,£90,Cy Fox,Permanent
"""
    app.load(write("work_orders.csv", rows))
    assert retrieved(app, "Which garage did the most jobs?") in ([], ["Northgate"])
    assert retrieved(app, "What is the total parts cost for Northgate?") == []
    assert retrieved(app, "Average cost of work orders taken by agency mechanics") in ([], ["150"])
