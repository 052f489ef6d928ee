"""Opens a PDF or an image, and has its scanned pages read."""

import io
import re
import threading
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from wherefrom.errors import InputError
from wherefrom.read.content import Content
from wherefrom.read.failures import NoText, damaged, encrypted, has_ocr, why_unread
from wherefrom.read.pdf.lines import bands_of, flat
from wherefrom.read.pdf.ocr import LONGEST_SIDE, recognised
from wherefrom.read.pdf.pages import content_of
from wherefrom.read.pdf.seen import SeenPage, see_page
from wherefrom.read.pdf.words import PlacedWord

_PDFIUM = threading.Lock()  # it is not safe to call from two threads, even on different files
_NO_CHARACTER = re.compile("[\x00-\x1f\ue000-\uf8ff\ufffd]")
_PAGE_LENGTH = 842  # of A4, in points


def read_pdf(data: bytes) -> Content:
    if b"%PDF-" not in data[:1024]:
        raise InputError("it is not a PDF, despite its name")
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(data)) as document:
            if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
                raise InputError(
                    "it is an XFA form, whose pages only Adobe's programs draw; print it to a PDF"
                )
            if document.get_formtype() != raw.FORMTYPE_NONE:
                document.init_forms()
            content = content_of(_views(document), _stated_title(document))
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise encrypted() from None
        raise InputError("the PDF is damaged or cut short") from None
    if content.unread_pages and not content.parts:
        raise InputError(
            f"it is image-only, or its fonts do not say which characters they show; {why_unread()}"
        )
    return content


def read_image(data: bytes) -> Content:
    if not has_ocr():
        raise InputError(f"it is an image; {why_unread()}")
    content = content_of(_frames(data))
    if not content.parts:
        raise NoText(f"it is an image; {why_unread()}")
    return content


def _views(document: pdfium.PdfDocument) -> Iterator[SeenPage]:
    for page in document:
        with closing(page):
            view = see_page(page)
            text = "".join(word.text for word in view.words)
            if len(_NO_CHARACTER.findall(text)) > len(text) * 0.3:
                view = replace(view, words=[], is_scan=True)
            elif view.has_pictures and len(view.words) < 5:  # no more than the page's number
                view = replace(view, is_scan=True)
            if view.is_scan and has_ocr():
                scale = LONGEST_SIDE / max(page.get_size())
                view = _read_again(view, _seen(page.render(scale=scale).to_numpy(), scale))
        yield view


def _read_again(view: SeenPage, seen: SeenPage) -> SeenPage:
    """The page's own words are exact, so OCR adds only the lines that they do not cover."""
    if abs(view.width - seen.width) > 2:  # they run another way, as a stamp's do
        return seen if len(seen.words) > len(view.words) / 8 else view
    added = [line for line in seen.words if _covered(line, view.words) < (line.right - line.left) / 2]
    if not added:
        return replace(view, is_scan=len(view.words) < 15)  # it may be handwriting under a stamp
    own = [word for word in view.words if not any(_covered(line, [word]) for line in added)]
    return replace(view, words=own + added, is_scan=False, ocr=True)


def _covered(line: PlacedWord, words: list[PlacedWord]) -> float:
    level = (word for word in words if abs(word.y - line.y) < line.size * 0.6)
    return sum(max(0, min(word.right, line.right) - max(word.left, line.left)) for word in level)


def _seen(pixels: Any, scale: float) -> SeenPage:
    words, turns = recognised(pixels, scale)
    height, width = (side / scale for side in pixels.shape[:2][:: -1 if turns % 2 else 1])
    return SeenPage(flat(bands_of(words)), width, height, ocr=True)


def _frames(data: bytes) -> Iterator[SeenPage]:
    """A fax is one TIFF of many pages."""
    import numpy as np
    from PIL import Image, ImageOps, ImageSequence

    try:
        with Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "TIFF", "BMP", "WEBP"]) as image:
            for frame in ImageSequence.Iterator(image) if image.format == "TIFF" else [image]:
                upright = ImageOps.exif_transpose(frame).convert("RGBA")
                upright.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
                page = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
                view = _seen(np.asarray(page)[:, :, 2::-1], max(page.size) / _PAGE_LENGTH)
                yield replace(view, is_scan=not view.words)
    except Image.DecompressionBombError:
        raise InputError("the image has too many pixels; save it smaller") from None
    except (OSError, SyntaxError, ValueError):
        raise damaged() from None


def _stated_title(document: pdfium.PdfDocument) -> str:
    try:
        return str(document.get_metadata_value("Title"))
    except UnicodeDecodeError:
        return ""  # a garbled title is as good as none
