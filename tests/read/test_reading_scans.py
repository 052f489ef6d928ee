import io
import sys
from importlib.util import find_spec

import pypdfium2 as pdfium
import pytest
from drawing import column, drawn
from PIL import Image
from reading import cause, document, results
from reportlab.lib.utils import ImageReader

from support import require
from wherefrom.read import is_outdated

LINES = ["The board approved a plan for dredging of the", "outer basin, at a cost of 41,500 pounds."]
ROWS = [("Berth", "Depth", "Fee"), ("North", "4.5", "120"), ("South", "6.0", "340")]
SAID = [" ".join(LINES), "North (Berth) — Depth: 4.5; Fee: 120", "South (Berth) — Depth: 6.0; Fee: 340"]
PAGE = column(60, 60, LINES, 12)
PAGE += [(60 + 100 * x, 120 + 20 * y, text, 12) for y, row in enumerate(ROWS) for x, text in enumerate(row)]


@pytest.fixture
def ocr(monkeypatch):
    """On small pictures, which are quick."""
    require(find_spec("rapidocr"), "the extra `ocr`")
    monkeypatch.setattr("wherefrom.read.pdf.files.LONGEST_SIDE", 1100)


def scan():
    return pdfium.PdfDocument(drawn(PAGE))[0].render(scale=2).to_pil()


def scanned(canvas):
    canvas.drawImage(ImageReader(scan()), 0, 0, 600, 800)


def saved(image, kind="PNG"):
    image.save(buffer := io.BytesIO(), kind)
    return buffer.getvalue()


def test_a_scan_is_named_until_ocr_is_installed_and_then_read(tmp_path, ocr, monkeypatch):
    content = drawn([(72, 300, "Text.")], [scanned, (60, 770, "Received on 4 May.")])
    with monkeypatch.context() as without:
        without.setitem(sys.modules, "rapidocr", None)
        before, note = results(tmp_path, "a.pdf", content)
        assert "(2)" in note.cause and not is_outdated(before.media_type, before.reader)
    assert is_outdated(before.media_type, before.reader)
    after = document(tmp_path, "a.pdf", content)
    assert [(part.page, part.ocr) for part in after.parts] == [(1, False), (2, True)]
    assert after.parts[1].text.split("\n\n") == [*SAID, "Received on 4 May."]
    assert not is_outdated(after.media_type, after.reader)


@pytest.mark.parametrize("angle", [2, 180])
def test_a_picture_of_text_is_read_askew_and_upside_down(tmp_path, ocr, angle):
    picture = scan().crop((0, 0, 800, 400)).rotate(angle, Image.BICUBIC, fillcolor="white")
    (part,) = document(tmp_path, "a.png", saved(picture)).parts
    assert part.ocr and part.text.split("\n\n") == SAID


def test_a_picture_with_no_text_is_passed_over_and_a_damaged_one_named(tmp_path, ocr):
    (note,) = results(tmp_path, "a.jpg", saved(Image.new("RGB", (200, 200), "navy"), "JPEG"))
    assert note.skipped and "no text" in note.cause
    assert "damaged" in cause(tmp_path, "a.png", saved(scan())[:500])


def test_a_scanners_own_text_is_used_and_marked_as_ocr(tmp_path, no_ocr):
    def unpainted(canvas):
        for x, y, text, size in PAGE:
            canvas.setFont("Helvetica", size)
            canvas.drawString(x, 800 - y, text, mode=3)

    (part,) = document(tmp_path, "a.pdf", drawn([scanned, unpainted])).parts
    assert part.ocr and part.text.split("\n\n") == SAID


def test_without_the_extra_a_picture_is_named_with_what_to_install(tmp_path, no_ocr):
    assert "[ocr]" in cause(tmp_path, "a.png", saved(scan()))
