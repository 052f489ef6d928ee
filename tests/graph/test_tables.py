"""The rows of a CSV file or a sheet, loaded as a graph."""

from pathlib import Path

import pytest
from graph_support import retrieved

from support import all_quads
from wherefrom import Wherefrom

ORDERS = """Exported,2025-03-01

Customer,Town,Code,Amount,Due
Ada Finch,Leeds,007,"£1,200.50",2025-01-10
Bo Tanaka,York,012,£300,2025-02-01

Cy Fox,Leeds,104,£99.50,2024-12-24
Total,,,"£1,600",
"""


@pytest.fixture
def app(tmp_path, write):
    with Wherefrom(tmp_path / "store", embedder="none") as opened:
        assert not opened.load(write("orders.csv", ORDERS)).failures
        yield opened


def test_rows_are_counted_summed_and_filtered_without_the_row_of_totals(app):
    expected = {
        "How many orders are there?": ["3"],
        "How many rows have the town Leeds?": ["2"],
        "What is the total amount of the orders?": ["1600"],
        "What is the total amount for each town?": ["Leeds, 1300", "York, 300"],
        "Which orders have an amount over 250?": ["Ada Finch", "Bo Tanaka"],
        "Which orders are due before 2025?": ["Cy Fox"],
        "What is the code of Ada Finch?": ["007"],
    }
    assert {question: retrieved(app, question) for question in expected} == expected


def test_witnesses_cite_their_rows_and_forget_erases_them(app, tmp_path):
    trace = app.ask("What is the total amount of the orders in Leeds?")
    chains = {item.source_chain for chosen in trace.edges for item in chosen.edge.evidence}
    assert chains == {"row 4 → orders.csv", "row 7 → orders.csv"}
    assert not app.verify().problems
    app.forget(tmp_path / "orders.csv")
    assert "Finch" not in str(all_quads(app)) and not app.verify().problems


def test_amounts_in_two_units_are_not_added(app, write):
    app.load(write("loads.csv", "Crate,Weight\nRed crate,2 kg\nBlue crate,900 g\n"), collection="loads")
    assert retrieved(app, "What is the weight of the Blue crate?", "loads") == ["900 g"]
    assert retrieved(app, "What is the total weight of the loads?", "loads") == []


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls"])
def test_a_sheets_rows_are_cited_by_sheet_and_number(app, suffix):
    app.load(Path(__file__).parents[1] / f"read/samples/budget.{suffix}", collection="budget")
    trace = app.ask("What is in this graph?", collection="budget")
    assert trace.status == "answered" and " › row " in trace.edges[0].edge.evidence[0].source_chain


def test_a_file_that_is_stored_as_text_is_not_silently_left_so(app, write):
    app.ingest(file := write("towns.csv", "Name,Town\nAda,Leeds\nBo,York\n"))
    (failure,) = app.load(file).failures
    assert "as text" in str(failure)


def test_a_file_with_no_rows_is_reported(app, write):
    (failure,) = app.load(write("empty.csv", "Name,Town\n")).failures
    assert "no table" in str(failure)
