"""Tables and footnotes that are only typed, where the format has no mark for them."""

import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import paragraphs

from wherefrom.read.aligned import around_tables

ROWS = ["Hinge (Part) — Lead time: 6 days; Made in: Leeds", "Gate latch (Part) — Lead time: 2 weeks"]
RULED = """\
  Part         Lead time   Made in
  -----------  ----------  -------
  Hinge        6 days      Leeds
  Gate latch   2 weeks"""
BARRED = """\
+------------+-----------+---------+
| Part       | Lead time | Made in |
+------------+-----------+---------+
| Hinge      | 6 days    | Leeds   |
| Gate latch | 2 weeks   |         |
+------------+-----------+---------+"""
WRAPPED = """\
Part         Lead time   Made in
Hinge        6           Leeds
             days
Gate latch   2 weeks"""
TABBED = "Part\tLead time\tMade in\nHinge\t6 days\tLeeds\nGate latch\t2 weeks"


@pytest.mark.parametrize("table", [RULED, BARRED, WRAPPED, TABBED])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "head"), [("a.txt", ""), ("a.eml", "From: a@example.org\nSubject: Parts\n\n")]
)
def test_each_row_of_a_typed_table_has_its_headings(tmp_path, table, newline, name, head):
    text = f"{head}We stock these.\n\n{table}\n\nAsk for others.".replace("\n", newline)
    assert paragraphs(tmp_path, name, text)[-4:] == ["We stock these.", *ROWS, "Ask for others."]


@pytest.mark.parametrize(
    "text",
    [
        "1.   Open the valve\n2.   Close the door\n3.   Sign the log",
        "The pump failed.  It was old and had\nnot been oiled.  We mended it on the\nnext day.  It runs.",
        "- Order the hinges   GL   29 Aug\n- Test the alarm     HM   31 Oct\n- Paint the gate     GL   7 Nov",
        "Part    Lead time\nHinge   6 days",
    ],
)
def test_a_list_and_prose_are_no_table(text):
    assert [*around_tables(text)] == [text]


@given(st.lists(st.text("ab1.|-=\t ", max_size=12), max_size=6))
def test_no_word_is_lost_in_looking_for_tables(lines):
    text = "\n".join(lines)
    read = "".join("".join(piece) for piece in around_tables(text))
    assert {*"ab1"} & {*text} == {*"ab1"} & {*read}


@pytest.mark.parametrize("mark", ["*", "**", "†"])
def test_a_star_after_a_word_leads_to_its_note(tmp_path, mark):
    page = f"<p>The fee is £40{mark}.</p><p>Pay on arrival.</p><p>{mark} £55 on Sundays.</p>"
    assert paragraphs(tmp_path, "a.html", page) == [
        f"The fee is £40[^{mark}].",
        "Pay on arrival.",
        f"[^{mark}]: £55 on Sundays.",
    ]


@pytest.mark.parametrize("first", ["Bring these.", "It is *very* cold.", "It is 3*4 metres."])
def test_a_star_that_nothing_leads_to_stays_as_it_is(tmp_path, first):
    assert paragraphs(tmp_path, "a.html", f"<p>{first}</p><p>* a tent</p>") == [first, "* a tent"]


def test_a_first_line_with_figures_is_no_header(tmp_path):
    text = "Hinge        GL   29 Aug\nGate latch   HM   31 Oct\nAlarm        GL   7 Nov"
    assert paragraphs(tmp_path, "a.txt", text) == [
        "Hinge — GL; 29 Aug",
        "Gate latch — HM; 31 Oct",
        "Alarm — GL; 7 Nov",
    ]


def test_notes_on_lines_that_markdown_joins_are_parted(tmp_path):
    text = "A permit is £420*\n\nA card is £15**\n\n*Half price for vans.\n**Waived if stolen."
    assert paragraphs(tmp_path, "a.md", text)[2:] == [
        "[^*]: Half price for vans.",
        "[^**]: Waived if stolen.",
    ]


def test_a_sheets_row_has_the_notes_that_it_refers_to(tmp_path):
    book, file = openpyxl.Workbook(), io.BytesIO()
    rows = [
        ["Record", "Kept", "Note"],
        ["Logs", "31 days*"],
        ["Leases", "12 years", 1],
        ["Maps", "2 years", 7],
        [],
    ]
    for row in [*rows, ["* Longer after an incident."], ["1. From the end of the lease."]]:
        book.active.append(row)
    book.save(file)
    assert paragraphs(tmp_path, "a.xlsx", file.getvalue())[:5] == [
        "Logs (Record) — Kept: 31 days[^*]",
        "[^*]: Longer after an incident.",
        "Leases (Record) — Kept: 12 years; Note: [^1]",
        "[^1]: From the end of the lease.",
        "Maps (Record) — Kept: 2 years; Note: 7",
    ]
