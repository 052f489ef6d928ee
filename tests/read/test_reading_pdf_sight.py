"""What a PDF holds but does not show, and what it shows but does not hold as text."""

import ctypes
import io

import pypdfium2 as pdfium
import pypdfium2.raw as raw
import pytest
from drawing import column, drawn, picture
from reading import paragraphs
from reportlab.pdfbase.pdfmetrics import stringWidth

SEEN, SECRET = (72, 200, "The limit is 50 euros."), (72, 300, "The limit is 500 euros.")


def fill(colour):
    return lambda canvas: canvas.setFillColor(colour)


def box(canvas):
    canvas.rect(60, 490, 200, 25, stroke=0, fill=1)


def unpainted(canvas):
    canvas.drawString(72, 500, SECRET[2], mode=3)


def annotated(content, kind, rect, text=None):
    document = pdfium.PdfDocument(content)
    page = document[0]
    annotation = raw.FPDFPage_CreateAnnot(page, kind)
    left, bottom, right, top = rect
    raw.FPDFAnnot_SetRect(annotation, raw.FS_RECTF(left, top, right, bottom))
    corners = raw.FS_QUADPOINTSF(left, top, right, top, left, bottom, right, bottom)
    raw.FPDFAnnot_AppendAttachmentPoints(annotation, corners)
    if text:
        wide = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le"))
        raw.FPDFAnnot_SetStringValue(annotation, b"Contents", ctypes.cast(wide, raw.FPDF_WIDESTRING))
    raw.FPDFPage_CloseAnnot(annotation)
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(
    "hidden",
    [
        [fill("white"), SECRET],
        [unpainted],
        [lambda canvas: canvas.setFillAlpha(0), SECRET],
        [SECRET, box],
        [box, SECRET],
        [SECRET, fill("white"), box],
        [(700, 300, SECRET[2])],
    ],
    ids=["white", "unpainted", "clear", "blacked out", "on black", "whited out", "off the page"],
)
def test_hidden_text_is_not_stored(tmp_path, hidden):
    assert paragraphs(tmp_path, "a.pdf", drawn([SEEN, *hidden])) == [SEEN[2]]


@pytest.mark.parametrize(
    "shown",
    [
        [box, fill("white"), SECRET],
        [SECRET, fill("yellow"), lambda canvas: canvas.setFillAlpha(0.4), box],
        [SECRET, lambda canvas: canvas.line(72, 498.5, 172, 498.5)],
        [SECRET, lambda canvas: canvas.line(40, 503, 560, 503)],
    ],
    ids=["white on black", "highlighted", "underlined", "crossed by a chart's line"],
)
@pytest.mark.parametrize("rotation", [0, 90])
def test_text_that_is_seen_is_stored(tmp_path, shown, rotation):
    document = pdfium.PdfDocument(drawn([SEEN, *shown]))
    document[0].set_rotation(rotation)
    document.save(buffer := io.BytesIO())
    assert paragraphs(tmp_path, "a.pdf", buffer.getvalue()) == [SEEN[2], SECRET[2]]


@pytest.mark.parametrize("how", ["line", "thin box", "annotation"])
def test_the_struck_half_of_a_word_is_dropped(tmp_path, how):
    left, right = (72 + stringWidth(text, "Helvetica", 10) for text in ("The fee is ", "The fee is 45"))
    marks = {
        "line": [lambda canvas: canvas.line(left, 503, right, 503)],
        "thin box": [lambda canvas: canvas.rect(left, 502.5, right - left, 0.6, stroke=0, fill=1)],
    }
    content = drawn([(72, 300, "The fee is 4560 pounds."), *marks.get(how, [])])
    if how == "annotation":
        content = annotated(content, raw.FPDF_ANNOT_STRIKEOUT, (left, 498, right, 509))
    assert paragraphs(tmp_path, "a.pdf", content) == ["The fee is 60 pounds."]


def test_a_form_is_read_with_its_boxes_and_choices_but_not_its_hidden_fields(tmp_path):
    def fields(canvas):
        form = canvas.acroForm
        form.checkbox(name="yes", x=130, y=697, size=11)
        form.checkbox(name="no", x=175, y=697, size=11, checked=True)
        form.choice(name="port", value="2", options=[("Alder", "1"), ("Selk", "2")], x=130, y=665, height=16)
        form.textfield(name="note", value="secret", x=130, y=635, height=16, annotationFlags="hidden")

    labels = [
        (72, 100, "Insured:"),
        (145, 100, "Yes"),
        (190, 100, "No"),
        (72, 130, "Port:"),
        (72, 160, "Note:"),
    ]
    found = paragraphs(tmp_path, "a.pdf", drawn([*labels, fields]))
    assert found == ["Insured: ☐ Yes ☑ No", "Port: Selk", "Note:"]


def test_words_typed_onto_a_page_are_read(tmp_path):
    content = annotated(
        drawn([(72, 300, "Signed:")]), raw.FPDF_ANNOT_FREETEXT, (120, 495, 220, 510), "Ada Ng"
    )
    assert paragraphs(tmp_path, "a.pdf", content) == ["Signed: Ada Ng"]


def test_symbol_fonts_give_what_they_draw(tmp_path):
    def symbols(canvas):
        text = canvas.beginText(72, 500)
        for font, words in [
            ("Helvetica", "Under 5 "),
            ("Symbol", "µ"),
            ("Helvetica", "g "),
            ("ZapfDingbats", "✔"),
        ]:
            text.setFont(font, 10)
            text.textOut(words)
        canvas.drawText(text)

    assert paragraphs(tmp_path, "a.pdf", drawn([symbols]))[0].replace("μ", "µ") == "Under 5 µg ✔"


@pytest.mark.parametrize("numbers", [(7041, 7042, 7043), (1, 2, 3)])
def test_invoice_numbers_that_count_up_are_not_page_numbers(tmp_path, numbers):
    pages = [
        [(72, 40, f"Invoice {number}"), (72, 200, "Sold to Acme."), (72, 770, f"Page {page} of 3")]
        for page, number in enumerate(numbers, 1)
    ]
    expected = [text for number in numbers for text in (f"Invoice {number}", "Sold to Acme.")]
    assert paragraphs(tmp_path, "a.pdf", drawn(*pages)) == expected


def test_a_running_header_with_a_number_is_kept_once(tmp_path):
    pages = [
        [(72, 40, "Order 5512"), (500, 40, f"Page {n}"), (72, 200, f"Lot {n} is sold.")] for n in (1, 2, 3)
    ]
    found = paragraphs(tmp_path, "a.pdf", drawn(*pages))
    assert found == ["Order 5512", "Lot 1 is sold.", "Lot 2 is sold.", "Lot 3 is sold."]


def test_headings_lists_and_code_are_marked_and_the_contents_left_out(tmp_path):
    def code(canvas):
        canvas.setFont("Courier", 10)
        canvas.drawString(72, 560, "if tide > 4:")
        canvas.drawString(96, 548, "close(gate)")

    contents = [(72, 100 + 20 * n, f"{name} {'.' * 60} {n + 1}") for n, name in enumerate("ABCD", 0)]
    body = [
        (72, 100, "1 Gates", 16),
        (72, 130, "1.1 Hours", 13),
        (72, 160, "The keeper must do each of these things every day:"),
        *[(80, 180, "•"), (95, 180, "Oil the hinges"), (105, 195, "(a) in winter;"), (80, 210, "• Sweep")],
        code,
    ]
    filler = [[(72, 100, "2 Quays", 16), (72, 130, "They are swept.")]] * 2
    found = paragraphs(tmp_path, "a.pdf", drawn([(72, 70, "Contents"), *contents], body, *filler))
    assert found[:7] == [
        "# 1 Gates",
        "## 1.1 Hours",
        "The keeper must do each of these things every day:",
        "• Oil the hinges",
        "  (a) in winter;",
        "• Sweep",
        "```\nif tide > 4:\n    close(gate)\n```",
    ]


def test_text_on_a_backdrop_is_no_scan(tmp_path, no_ocr):
    lines = ["The board approved a plan for dredging of the outer basin in the"] * 3
    assert paragraphs(tmp_path, "a.pdf", drawn([picture, fill("white"), *column(72, 300, lines)])) == [
        " ".join(lines)
    ]
