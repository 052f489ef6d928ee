"""Opens a PDF and takes its pages through each step."""

import re
import threading
from collections import Counter
from contextlib import closing
from dataclasses import replace
from itertools import pairwise

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from wherefrom.errors import InputError
from wherefrom.read.content import Content, real_title
from wherefrom.read.pdf.hyphens import Spelling
from wherefrom.read.pdf.layout import Region, arrange
from wherefrom.read.pdf.lines import Line, bands_of, lines_of, merged
from wherefrom.read.pdf.margins import without_running_text
from wherefrom.read.pdf.paragraphs import page_parts
from wherefrom.read.pdf.words import read_sheet
from wherefrom.read.wrapping import breaks_off

_PDFIUM = threading.Lock()  # it is not safe to call from two threads, even on different files
_NO_CHARACTER = re.compile("[\x00-\x1f\ue000-\uf8ff\ufffd]")


class _Page:
    """What is kept of a page once its words, which take far more memory, have been made into lines."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        sheet = read_sheet(page)
        words = sheet.words
        if sum(word.monospaced for word in words) > len(words) * 0.9:  # a typescript, and not code
            words = [replace(word, monospaced=False) for word in words]
        self.lines = lines_of(words)
        self.sideways = [lines_of(words) for words in sheet.sideways]
        self.width, self.height, self.has_pictures = sheet.width, sheet.height, sheet.has_pictures

    def regions(self, lines: list[Line]) -> list[Region]:
        # Where no sentence wraps, the longest line says nothing of where the right margin is.
        wraps = any(
            breaks_off(line.text, after.text) for line, after in pairwise(lines) if len(line.text) > 25
        )
        margin = self.width if wraps else max(min((line.left for line in lines), default=0), self.width * 0.2)
        return [
            *arrange(lines, self.width - margin),
            *(part for rest in self.sideways for part in arrange(rest)),
        ]


def read_pdf(data: bytes) -> Content:
    with _PDFIUM:
        pages, stated = _load(data)
    lines = [line for page in pages for line in page.lines]
    text = "".join(line.text for line in lines)
    if len(_NO_CHARACTER.findall(text)) > len(text) * 0.3:
        raise InputError("its fonts do not say which characters they show; run OCR on it first")
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0.0)
    kept = without_running_text([page.lines for page in pages], [page.height for page in pages], body)
    regions = [page.regions(lines) for page, lines in zip(pages, kept, strict=True)]
    title = real_title(stated) or _printed_title(kept[0], body)
    parts = page_parts(regions, Spelling(line.text for line in lines), body, title)
    read = {part.page for part in parts}
    pictures = [number for number, page in enumerate(pages, 1) if page.has_pictures and number not in read]
    if pictures and not parts:
        raise InputError("it is image-only, with no text layer; run OCR on it first")
    return Content(
        tuple(parts),
        title,
        page_count=len(pages),
        unread_pages=tuple(pictures),
    )


def _load(data: bytes) -> tuple[list[_Page], str]:
    if b"%PDF-" not in data[:1024]:
        raise InputError("it is not a PDF, despite its name")
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            pages = []
            for page in document:
                with closing(page):
                    pages.append(_Page(page))
            return pages, _stated_title(document)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError("it is encrypted; save a copy without the password") from None
        raise InputError("the PDF is damaged or cut short") from None


def _stated_title(document: pdfium.PdfDocument) -> str:
    try:
        return str(document.get_metadata_value("Title"))
    except UnicodeDecodeError:
        return ""  # a garbled title is as good as none


def _printed_title(lines: list[Line], body: float) -> str | None:
    """The lines in the largest type on the first page, if they stand together near its top."""
    largest = max((line.size for line in lines), default=0)
    bands = bands_of(lines)
    found = [position for position, band in enumerate(bands) if any(line.size == largest for line in band)]
    if largest < body * 1.3 or not found or found[0] > 4 or found[-1] - found[0] > 2:
        return None
    text = " ".join(merged([line for line in bands[n] if line.size == largest]).text for n in found)
    is_heading = re.match(r"(?i)(\d+\.?|chapter \w+) |(introduction|contents|abstract|summary)$", text)
    return None if is_heading else real_title(text)
