"""A later document changes a term in its own words, and no one has told the store."""

import pytest

from wherefrom import Wherefrom

PAPERS = {
    "rules.md": """# Boatyard Rules

Issued 6 Feb. 2023

## Charges

Winter storage costs £42 a metre.

The crane costs £95 for each lift.

## Staff

The mileage rate is 40p a mile.

The first aider is Odile Marsh.

The slipway is hosed down every Friday.

Visitors must sign in at the chandlery.
""",
    "letter.txt": """Tern Quay Boatyard

14/10/2024

Dear all,

The regatta drew sixty boats this year. The crane now costs £120 a lift instead of £95.

Odile has retired, and Kofi Brandt takes over as first aider.

From November, anyone who drives their own car for us can claim 48p a mile.

Several of you asked us to cut winter storage to £35 a metre. The directors decided against it.
""",
    "old-notice.md": "# Notice\n\n3 March 2019\n\nFrom now on the slipway will be hosed down every Monday.\n",
}
CHANGES = [
    ("How much does the crane cost for each lift?", "£120", "£95 for each lift"),
    ("What is the mileage rate?", "48p", "40p"),
    ("Who is the first aider?", "Kofi Brandt", "Odile Marsh"),
]


@pytest.fixture(scope="module")
def yard(ingested):
    return ingested(PAPERS)


@pytest.mark.parametrize(("question", "new", "old"), CHANGES)
def test_the_change_comes_first_and_the_old_term_is_no_value(yard, question, new, old):
    trace = yard.ask(question)
    assert new in trace.answer.partition(old)[0]
    assert all(value not in old for value in trace.values)


def test_both_texts_are_dated_cited_and_sealed_and_the_models_are_named(yard):
    trace = yard.ask("What is the mileage rate?")
    assert "14 October 2024" in trace.answer and "6 February 2023" in trace.answer
    assert "The chance that it changes the best answer" in trace.edges[0].reasoning
    assert any(each.model.startswith("wherefrom/comparer") for each in trace.methods)
    assert not yard.verify().problems


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Where must visitors sign in?", "chandlery"),
        ("How much does winter storage cost?", "£42"),
        ("When is the slipway hosed down?", "Friday"),
    ],
    ids=["untouched", "a refused proposal", "an earlier change"],
)
def test_what_no_later_text_changes_is_answered(yard, question, said):
    trace = yard.ask(question)
    assert trace.status == "answered" and said in trace.answer.split("\n(")[0].partition("letter")[0]


def test_a_later_proposal_is_never_shown_without_its_fate(yard):
    answer = yard.ask("How much does winter storage cost?").answer
    assert ("£35" in answer) == ("decided against" in answer)


def test_the_change_is_not_given_as_what_held_before(yard):
    trace = yard.ask("What was the mileage rate?")
    assert "40p" in trace.answer
    assert trace.status == "uncertain" or "40p" in trace.answer.partition("48p")[0]


def test_a_document_that_is_left_out_changes_nothing(yard):
    rules = next(each for each in yard.documents() if each.title == "Boatyard Rules")
    trace = yard.ask("What is the mileage rate?", documents=[rules.document.value])
    assert trace.status == "answered" and "48p" not in trace.answer


def test_a_plain_change_is_noticed_with_no_model_at_all(tmp_path, write):
    with Wherefrom(tmp_path / "store", embedder="none", ranker="none", reader="none") as app:
        app.ingest([write(name, text) for name, text in PAPERS.items()])
        assert "£120" in app.ask(CHANGES[0][0]).answer.partition("£95 for each lift")[0]


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
def test_a_later_entry_of_a_log_changes_an_earlier_one(ingested, step):
    entries = [
        "## 2 May 2024\n\nSpare keys are kept in the boathouse.\n",
        "## 9 July 2024\n\nThe tide tables are reprinted every spring.\n",
        "## 7 March 2025\n\nAfter the break-in we have moved the spares to the harbour office safe.\n",
    ]
    answer = (
        ingested({"log.md": "\n".join(["# Decisions\n", *entries[::step]])})
        .ask("Where are spare keys kept?")
        .answer
    )
    assert "harbour office" in answer.partition("boathouse")[0]


def test_of_two_changes_the_last_comes_first(ingested):
    note = "# Note to staff\n\n5 May 2025\n\nMileage has gone up again, and is now 52p a mile.\n"
    answer = ingested(PAPERS | {"note.md": note}).ask("What is the mileage rate?").answer
    assert "52p" in answer.partition("48p")[0].partition("40p")[0]


def test_a_change_to_one_of_two_things_is_not_given_as_the_answer_for_both(ingested, monkeypatch):
    for bar in ("_LEADS", "ANSWERED_FROM"):  # however sure the change is
        monkeypatch.setattr(f"wherefrom.score.overtaking.{bar}", 0)
    rules = "# Fees\n\n6 May 2023\n\nA berth at Tern Quay costs £900.\n\nA berth at Gull Creek costs £700."
    letter = "# Letter\n\n2 May 2024\n\nMooring fees go up from £900 to £950.\n\n## News\n\n"
    letter += "Seals were seen off Tern Quay, and otters in Gull Creek."
    app = ingested({"rules.md": rules, "letter.md": letter})
    trace = app.ask("What does a berth cost at Tern Quay and Gull Creek?")
    assert trace.status == "uncertain" and "a later text" in trace.why
