"""What accounts, contracts and papers do with their tables, notes and lines."""

import pytest
from drawing import column, drawn
from reading import paragraphs
from reportlab.pdfbase import pdfmetrics

WIDE = (
    "The harbour board met four times in the year, and each of its meetings was open to the public as before."
)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "||This year|Last year\n-|-|-\n||2022|2021\nDues|7,300|6,900\nRent|410|0"),
        ("a.html", "<table><tr><th><th>This year<th>Last year<tr><td><td>2022<td>2021"
                   "<tr><td>Dues<td>7,300<td>6,900<tr><td>Rent<td>410<td>0</table>"),
        ("a.csv", ",This year,Last year\n,2022,2021\nDues,\"7,300\",\"6,900\"\nRent,410,0"),
    ],
)  # fmt: skip
def test_a_row_of_years_under_the_header_dates_each_figure(tmp_path, name, text):
    assert paragraphs(tmp_path, name, text) == [
        "Dues — This year 2022: 7,300; Last year 2021: 6,900",
        "Rent — This year 2022: 410; Last year 2021: 0",
    ]


def test_a_nameless_row_of_years_among_years_is_data(tmp_path):
    text = "Ship|Built|Sold\n-|-|-\n||1990|2004\nTern|1995|2011"
    assert paragraphs(tmp_path, "a.md", text) == [
        "Built: 1990; Sold: 2004",
        "Tern (Ship) — Built: 1995; Sold: 2011",
    ]


def test_a_site_generators_settings_are_not_text(tmp_path):
    text = "---\nbg-color-class: warm\ncspell: ignore Tern\norigslug: fees\nclass: Secret\n---\nFees rose."
    assert paragraphs(tmp_path, "a.md", text) == ["class: Secret", "Fees rose."]


def test_a_sentence_stays_whole_beside_a_picture(tmp_path):
    narrow = ["Our whole outlay for", "2018 was spent on fees", "(mostly legal) and rent."]
    page = [(60, 100, WIDE), *column(60, 130, narrow)]
    assert paragraphs(tmp_path, "a.pdf", drawn(page)) == [WIDE, " ".join(narrow)]


def test_a_letter_that_begins_a_line_by_chance_begins_no_clause(tmp_path):
    inline = [
        "Private data means all that the law protects, and above all "
        "(a) health records, (b) bank account numbers,",
        "(c) passport numbers and (d) passwords.",
    ]
    listed = [
        "(a) The owner must keep every record of the boat for six years, "
        "and must show it to the board if asked;",
        "(b) The board may copy it.",
    ]
    page = [*column(60, 100, inline), *column(60, 150, listed)]
    assert paragraphs(tmp_path, "a.pdf", drawn(page)) == [" ".join(inline), *listed]


def test_a_mail_address_keeps_its_hyphen_at_the_end_of_a_line(tmp_path):
    lines = ["Questions about the fees go to the clerk at ann@port-", "kelsa.example in writing."]
    assert paragraphs(tmp_path, "a.pdf", drawn(column(60, 100, lines))) == ["".join(lines)]


def test_a_footnote_whose_number_hangs_beside_it_is_tied_to_its_sentence(tmp_path):
    sentence = "A berth may be cancelled free of charge."
    end = 60 + pdfmetrics.stringWidth(sentence, "Helvetica", 12)
    page = [
        (60, 100, sentence, 12),
        (end, 96, "1", 7),
        (60, 700, "1"),
        (77, 700, "Only until noon on Friday."),
    ]
    assert paragraphs(tmp_path, "a.pdf", drawn(page)) == [
        f"{sentence}[^1]",
        "[^1]: Only until noon on Friday.",
    ]


def test_the_signs_of_a_journals_equations_are_not_read_as_fractions_and_letters(tmp_path):
    pdfmetrics.registerFont(pdfmetrics.Font("Signs", "Times-Roman", "WinAnsiEncoding"))

    def signs(canvas):
        canvas.setFont("Signs", 10)
        canvas.drawString(100, 700, "ð2 þ 3Þ ¼ 5")

    data = drawn([(60, 100, "Add ¼:"), signs]).replace(b"/Times-Roman", b"/xAdvP4C4E74")
    assert paragraphs(tmp_path, "a.pdf", data) == ["Add ¼: (2 + 3) = 5"]
