import io
import random
import textwrap

import pytest
from drawing import column, drawn, picture
from reading import cause, document, paragraphs, results
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph, SimpleDocTemplate, Table

WORDS = "the harbour board approved a plan for dredging of outer basin and ships with Acme North"


def stamp(canvas):
    canvas.saveState()
    canvas.rotate(90)
    canvas.drawString(300, -20, "Downloaded from the archive")
    canvas.rotate(-45)
    canvas.drawString(400, 50, "DRAFT")
    canvas.restoreState()


@pytest.mark.parametrize("columns", [1, 2, 3])
@pytest.mark.parametrize(
    "style",
    [{"spaceAfter": 8}, {"firstLineIndent": 14, "alignment": 4}, {"firstLineIndent": 20, "leading": 22}],
)
def test_paragraphs_come_out_whole_from_columns_and_pages(tmp_path, columns, style):
    def furniture(canvas, template):
        canvas.drawString(60, 765, "Annual Report" if template.page % 2 else "Harbour Board, 2025")
        canvas.drawString(500, 765, str(template.page + 40))
        canvas.drawString(270, 30, f"Page {template.page} of 9")
        stamp(canvas)

    chance = random.Random(columns)
    texts = [
        f"Item {' '.join(chance.choices(WORDS.split(), k=chance.randint(15, 90)))} ends." for _ in range(45)
    ]
    frames = [Frame(54 + 492 / columns * n, 72, 492 / columns, 660) for n in range(columns)]
    template = BaseDocTemplate(buffer := io.BytesIO(), pagesize=(600, 800))
    template.addPageTemplates(PageTemplate(frames=frames, onPage=furniture))
    template.build([Paragraph(text, ParagraphStyle("body", **style)) for text in texts])
    found = document(tmp_path, "a.pdf", buffer.getvalue())
    whole = "".join((" " if part.continued else "\n\n") + part.text for part in found.parts)
    assert whole.strip().split("\n\n") == texts
    assert [part.page for part in found.parts] == list(range(1, found.page_count + 1))


def test_columns_drawn_straight_across_are_read_downwards(tmp_path):
    text = " ".join(["The board approved a plan for dredging of the outer basin in the spring."] * 6)
    lines = textwrap.wrap(text, 45)
    page = sorted(column(72, 100, lines[:6]) + column(310, 100, lines[6:]), key=lambda line: line[1])
    assert paragraphs(tmp_path, "a.pdf", drawn(page)) == [text]


def test_a_broken_word_is_rejoined_and_a_true_hyphen_kept(tmp_path):
    lines = [
        "The long-term plan covers the mainte-",
        "nance of pumps, and the long-",
        "term care of the Anglo-",
    ]
    assert paragraphs(tmp_path, "a.pdf", drawn(column(72, 100, [*lines, "Dutch fleet."]))) == [
        "The long-term plan covers the maintenance of pumps, and the long-term care of the Anglo-Dutch fleet."
    ]


def test_a_sentence_runs_over_a_page_past_its_footnote(tmp_path):
    first = [
        (72, 650, "The fee is due in May"),
        (169, 646, "1", 6),
        (175, 650, "and it pays for the mainte-"),
    ]
    note = [(72, 697, "1", 5), (76, 700, "Or in June, if the harbour is closed.", 8)]
    one, two = document(tmp_path, "a.pdf", drawn(first + note, [(72, 100, "nance of the pumps.")], [])).parts
    assert (
        one.text == "[^1]: Or in June, if the harbour is closed.\n\n"
        "The fee is due in May[^1] and it pays for the maintenance"
    )
    assert (two.text, two.page, two.continued, one.continued) == ("of the pumps.", 2, True, False)


def test_headings_at_the_top_of_each_page_are_not_running_headers(tmp_path):
    pages = [[(72, 85, f"Article {n}"), (72, 115, f"The fee is {n} pounds.")] for n in (1, 2, 3)]
    assert paragraphs(tmp_path, "a.pdf", drawn(*pages))[2:4] == ["Article 2", "The fee is 2 pounds."]


@pytest.mark.parametrize("repeat", [0, 1])
def test_a_table_keeps_its_headings_and_every_row_over_pages(tmp_path, repeat):
    note = "Closed for repair from March until the new fenders are fitted"
    rows = [[f"B-{n}", f"{n}.5", Paragraph(note) if n % 9 == 4 else "Open"] for n in range(90)]
    style = [("FONT", (0, 0), (-1, 0), "Helvetica-Bold")]
    table = Table([["Berth", "Depth", "State"], *rows], [80, 80, 150], style=style, repeatRows=repeat)
    SimpleDocTemplate(buffer := io.BytesIO()).build([table])
    assert paragraphs(tmp_path, "a.pdf", buffer.getvalue()) == [
        f"Berth B-{n} — Depth: {n}.5; State: {note if n % 9 == 4 else 'Open'}" for n in range(90)
    ]


def test_a_page_turned_on_its_side_is_read(tmp_path):
    page = [
        lambda canvas: canvas.rotate(90),
        *column(100, 1000, ["The board approved a plan for", "the basin."]),
    ]
    assert paragraphs(tmp_path, "a.pdf", drawn(page)) == ["The board approved a plan for the basin."]


def test_a_junk_title_gives_way_to_the_printed_one(tmp_path):
    page = [(72, 100, "Dredging Plan", 20), (72, 140, "The board approved it in May.")]
    for stated, expected in [("plan_v2.docx", "Dredging Plan"), ("The Plan", "The Plan")]:
        content = drawn([lambda canvas, title=stated: canvas.setTitle(title), *page])
        assert document(tmp_path, "a.pdf", content).title == expected


def test_scanned_pages_among_others_are_reported_and_keep_their_numbers(tmp_path, no_ocr):
    found, note = results(tmp_path, "a.pdf", drawn([picture], [(72, 300, "Text.")]))
    assert [part.page for part in found.parts] == [2]
    assert note.skipped and "(1)" in note.cause


def test_a_pdf_that_only_forbids_printing_is_read(tmp_path):
    content = drawn([(72, 300, "Text.")], encrypt=StandardEncryption("", "owner", canPrint=0))
    assert paragraphs(tmp_path, "a.pdf", content) == ["Text."]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (drawn([(72, 300, "Text.")], encrypt="password"), "encrypted"),
        (drawn([picture, (300, 780, "1")]), "image-only"),
        (drawn([]), "no text"),
        (drawn([(72, 300, "Text.")])[:400], "damaged"),
        (b"<html>Sign in</html>", "not a PDF"),
    ],
    ids=["encrypted", "scanned", "blank", "cut", "other"],
)
def test_an_unreadable_pdf_is_named_with_its_cause(tmp_path, no_ocr, content, expected):
    assert expected in cause(tmp_path, "a.pdf", content)
