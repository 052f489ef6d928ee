"""A table says what each of its rows is about, and leaves out no column that was asked for."""

from pathlib import Path

import pytest

from wherefrom import Wherefrom

HERON, KESTREL, STONE = "Heron Creek Works", "Kestrel Hill Station", "Stonebridge Works"
OPENED = [[HERON, "1987"], [KESTREL, "1972"], [STONE, "2004"]]
SERVED = [[HERON, "Alder Town"], [HERON, "Northwold"], [KESTREL, "Eastmere"], [STONE, "Southfleet"]]


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with Wherefrom(tmp_path_factory.mktemp("subjects") / "store") as opened:
        opened.load(Path(__file__).parents[2] / "examples/graph.ttl")
        yield opened


def table(app, question):
    trace = app.ask(question)
    assert trace.status == "answered"
    return trace.to_json()["table"]


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("What is the year opened of each site?", OPENED),
        ("List the sites with their year opened", OPENED),
        ("Show the sites along with the districts they serve", SERVED),
        ("How many districts does each site serve?", [[HERON, "2"], [KESTREL, "1"], [STONE, "1"]]),
        (
            "Which sites opened before 1990, and who operates them?",
            [[HERON, "Uplands Team"], [KESTREL, "Lowlands Team"]],
        ),
        (f"When did {HERON}, {KESTREL} and {STONE} open?", OPENED),
        ("year opened for all sites", OPENED),
        ("List the sites with their year opened, latest first", [OPENED[2], OPENED[0], OPENED[1]]),
        ("Which site serves which district?", SERVED),
        ("number of sites by team", [["Lowlands Team", "2"], ["Uplands Team", "1"]]),
        ("List the sites and their year opened, latest first", [OPENED[2], OPENED[0], OPENED[1]]),
        ("List the sites and their year opened, oldest first", [OPENED[1], OPENED[0], OPENED[2]]),
        (
            "For each team give the number of sites and the average year opened",
            [["Lowlands Team", "2", "1988"], ["Uplands Team", "1", "1987"]],
        ),
        (f"Who operates {HERON} and {KESTREL}?", [[HERON, "Uplands Team"], [KESTREL, "Lowlands Team"]]),
    ],
)
def test_each_row_begins_with_its_subject(app, question, rows):
    assert table(app, question)["rows"] == rows


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        (f"Who operates {HERON}?", [["Uplands Team"]]),
        ("Who operates the sites that opened before 1980?", [["Lowlands Team"]]),
        ("Which sites opened before 1990 and serve Northwold?", [[HERON]]),
    ],
)
def test_no_column_is_added_that_was_not_asked_for(app, question, rows):
    assert table(app, question)["rows"] == rows


def test_every_thing_is_listed_though_some_lack_the_value_and_no_two_headings_are_the_same(app):
    found = table(app, "Show every company and its owner")
    assert found["columns"] == ["company", "company (owned by)"]
    assert len(found["rows"]) == 5 and ["Tessaly Chemicals", None] in found["rows"]


@pytest.mark.parametrize(
    "question",
    [
        "Which sites opened before 1990, and where?",
        "What is the oldest site of each team?",  # and not its year
        "How many companies and how many teams are there?",  # of five, three are joined to a team
        "What is the number of homes of Norrel Membranes?",  # and not that of the districts beyond its site
    ],
)
def test_a_part_of_the_answer_or_anothers_is_not_confirmed(app, question):
    assert app.ask(question).status != "answered"


def test_a_count_for_each_says_that_it_leaves_out_those_with_none(app):
    assert "where there are any" in app.ask("How many sites does each company supply?").computation.reading


def test_an_overview_has_the_edges_that_lead_to_a_thing_unless_it_says_that_they_are_too_many(
    app, monkeypatch
):
    assert [HERON, "serves", "Northwold"] in table(app, "Tell me about Northwold.")["rows"]
    monkeypatch.setattr("wherefrom.retrieve.graph.overviews._MOST_INWARD", 0)
    assert "lead there" in app.ask("Tell me about Northwold.").computation.reading
