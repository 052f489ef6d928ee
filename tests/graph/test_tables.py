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


@pytest.mark.parametrize("more", ["", "Di Moss,Hull,220,£5,2025-03-01\n"])
def test_ingest_leaves_a_loaded_file_a_graph_and_says_so(app, write, more):
    app.load(file := write("books/orders.csv", ORDERS), collection="books")
    file.write_text(ORDERS + more, "utf-8")
    (failure,), (skipped,) = (
        app.ingest(file, collection="books").failures,
        app.ingest(file.parent, collection="books").skipped,
    )
    assert "as a graph" in str(failure) and "as a graph" in str(skipped)
    assert [each.kind for each in app.documents(collection="books", history=True)] == ["rdf"]


def test_what_has_no_tick_is_not_so(app, write):
    rows = "Invoice No.,Customer,Paid\nI1,Ann Lee,X\nI2,Bob Ray,\nI3,Ann Lee,X\nI4,Cy Doe,\nI5,Cy Doe,X\n"
    app.load(write("invoices.csv", rows), collection="ticks")
    expected = {
        "How many invoices are paid?": ["3"],
        "How many invoices are not paid?": ["2"],
        "How many invoices are unpaid?": ["2"],
        "Which invoices are not paid?": ["I2", "I4"],
    }
    assert {question: retrieved(app, question, "ticks") for question in expected} == expected


def test_a_file_with_no_rows_is_reported(app, write):
    (failure,) = app.load(write("empty.csv", "Name,Town\n")).failures
    assert "no table" in str(failure)


@pytest.mark.parametrize(
    "dates",
    [
        ("03/04/2025", "22/01/2025", "05/11/2024"),
        ("4/3/2025", "1/22/2025", "11/5/2024"),
        ("03.04.2025", "02.01.2025", "05.11.2024"),
        ("03-Apr-2025", "22-Jan-2025", "05-Nov-2024"),
        ('"April 3, 2025"', '"Jan 22, 2025"', '"November 5, 2024"'),
        ("2025/04/03", "2025/01/22", "2024/11/05"),
        ("4/3/25", "1/22/25", "11/5/24"),
        ("03-Apr-25", "22-Jan-25", "05-Nov-98"),
        ("03/04/2025 09:30", "22/01/2025 17:00", "05/11/2024 00:00"),
        ("4/3/2025 9:30 AM", "1/22/2025 5:00 PM", "11/5/2024 1:00 AM"),
    ],
)
def test_dates_are_dates_however_they_were_exported(app, write, dates):
    rows = "".join(f"{name},{date}\n" for name, date in zip(("Ash", "Elm", "Oak"), dates, strict=True))
    app.load(write("trees.csv", f"Name,Planted\n{rows}Yew,n/a\nFir,00.00.0000\n"), collection="trees")
    assert retrieved(app, "Which trees were planted in April 2025?", "trees") == ["Ash"]
    assert retrieved(app, "Which trees were planted before 2025?", "trees") == ["Oak"]
    assert retrieved(app, "Which trees were planted after 30/01/2025?", "trees") == ["Ash"]


def test_one_column_tells_the_order_of_day_and_month_for_the_others(app, write):
    app.load(write("trees.csv", "Name,Planted,Felled\nAsh,03/04/2025,22/05/2025\n"), collection="trees")
    assert retrieved(app, "When was Ash planted?", "trees") == ["2025-04-03"]


@pytest.mark.parametrize("other", ["05/11/2024", "04/22/2024\nYew,22/04/2024"])
def test_the_order_of_day_and_month_is_not_guessed(app, write, caplog, other):
    app.load(write("trees.csv", f"Name,Planted\nAsh,03/04/2025\nOak,{other}\n"), collection="trees")
    assert "whether 03/04/2025 has the day first" in caplog.text
    assert retrieved(app, "When was Ash planted?", "trees") == ["03/04/2025"]
    assert retrieved(app, "Which trees were planted in April 2025?", "trees") == []


@pytest.mark.parametrize(
    "amounts",
    [("1.200,50", "-200,25"), ("1,200.50", "(200.25)"), ("1.200,50", "200,25-"), ("1 200,50", "−200,25")],
)
def test_a_decimal_comma_and_an_accountants_brackets_are_read(app, write, amounts):
    app.load(write("bills.csv", "Name;Amount\nRent;{}\nRefund;{}\n".format(*amounts)), collection="bills")
    assert retrieved(app, "What is the total amount of the bills?", "bills") == ["1000.25"]


def test_amounts_whose_currency_is_another_column_are_totalled_apart_and_not_ranked(app, write):
    table = "Name,Town,Amount,Qty,Currency\nA1,Leeds,100,1,GBP\nA2,Leeds,50,2,GBP\nA3,Cork,120,4,EUR\n"
    app.load(write("bills.csv", table), collection="bills")
    expected = {
        "What is the total amount of the bills?": ["EUR, 120", "GBP, 150"],
        "What is the total amount of the bills in Leeds?": ["150"],
        "What is the total qty of the bills?": ["7"],
        "Which bill has the highest amount?": [],
        "Which bill in GBP has the highest amount?": ["A1"],
    }
    assert {question: retrieved(app, question, "bills") for question in expected} == expected


def test_a_heading_may_be_shortened_and_have_its_unit(app, write):
    table = "Claim No,Claimed Amt (GBP),Paid Amt (GBP)\nC-1,100,80\nC-2,300,20\n"
    app.load(write("claims.csv", table), collection="claims")
    assert retrieved(app, "What is the total claimed amount?", "claims") == ["400"]
    assert retrieved(app, "Which claim has the highest paid amount?", "claims") == ["C-1"]


def test_a_continental_export_is_read_as_a_whole(app, tmp_path, caplog):
    table = "Order;Vendor;Qty;Price\n450001;Rüegg AG;2.000;4,80\n450002;Dubois Frères;250;1.240,00\n"
    (tmp_path / "parts.csv").write_bytes(table.encode("cp1252"))
    app.load(tmp_path / "parts.csv", collection="parts")
    assert "read parts.csv as cp1252" in caplog.text
    assert retrieved(app, "What is the total quantity?", "parts") == ["2250"]
    assert retrieved(app, "Which parts have the vendor Rüegg AG?", "parts") == ["450001"]


def test_a_column_with_an_unclear_amount_is_named_and_no_other_is_added_up_for_it(app, write, caplog):
    table = "Name,Net Price,Net Value\nAsh,1.250,about 40\nElm,2,250\nOak,3,30\n"
    app.load(write("trees.csv", table), collection="trees")
    assert "Net Value stays text, and cannot be added up, since about 40 is" in caplog.text
    assert "the point of 1.250 is taken for a decimal one" in caplog.text
    assert retrieved(app, "What is the total net value?", "trees") == []


def test_a_column_of_ticks_is_true_or_not(app, write):
    app.load(write("trees.csv", "Name,Felled\nAsh,X\nElm,\n"), collection="trees")
    assert [retrieved(app, f"Is {name} felled?", "trees") for name in ("Ash", "Elm")] == [["yes"], ["no"]]


def test_a_number_that_names_a_thing_is_no_measure_of_it(app, write):
    app.load(write("bills.csv", "Name,PO #,Sum\nRent,4835,900\nFuel,5772,20\n"), collection="bills")
    assert retrieved(app, "How many bills are over 100?", "bills") in ([], ["1"])


INVOICES = """Invoice No,Customer,Balance,Method,Status
A-1,Ash Foods,$900,Check,Paid
A-2,Elm Hotels,$600,Card,Paid
A-3,Elm Hotels,$500,,Open
A-4,Oak Farms,$10,Card,Paid
A-5,Oak Farms,$20,Check,Paid
A-6,Oak Farms,$30,Card,Open
A-7,Yew Tools,$0,Card,Paid
"""


@pytest.fixture(scope="module")
def invoices(tmp_path_factory):
    file = tmp_path_factory.mktemp("table") / "invoices.csv"
    file.write_text(INVOICES, "utf-8")
    with Wherefrom(file.with_name("store")) as opened:
        opened.load(file)
        yield opened


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("How many invoices were paid by check?", ["2"]),
        ("top 2 customers by balance", ["Ash Foods", "Elm Hotels"]),
        ("Which customer has the highest total balance?", ["Elm Hotels"]),
        ("Which customer has the invoice with the highest balance?", ["Ash Foods"]),
        ("Which customer has the highest balance?", []),
    ],
)
def test_a_light_verb_as_a_value_and_a_ranking_by_an_amount(invoices, question, values):
    assert retrieved(invoices, question) == values


def test_a_missing_cell_keeps_its_place_under_the_headings(invoices):
    assert "A-3, (none), Open" in invoices.ask("List each invoice with its method and its status.").answer


JOBS = """WO No,Fitter,Site,Hours,Status
W-1,Mary Johnson,Annex,4,On Hold
W-2,Mary Johnson,Annex,4,On Hold
W-3,Ahmed Khan,Annex,6,On Hold
W-4,Ahmed Khan,Annex,3,Closed
W-5,Wei Chen,Depot,5,Closed
W-6,Wei Chen,Depot,2,Closed
"""


@pytest.mark.parametrize(
    ("question", "values"),
    [
        ("How many work orders are closed?", ["3"]),
        ("What are the hours of the work orders on hold?", ["W-1, 4", "W-2, 4", "W-3, 6"]),
        ("What are the hours of the closed work orders?", ["2", "3", "5"]),
        ("How many people are at the Annex?", []),
    ],
)
def test_initials_equal_amounts_and_people_who_have_several_rows(tmp_path, write, question, values):
    with Wherefrom(tmp_path / "store") as app:
        app.load(write("jobs.csv", JOBS))
        assert retrieved(app, question) == values
