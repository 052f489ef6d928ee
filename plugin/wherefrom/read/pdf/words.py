"""The words of a page and where they stand, from PDFium."""

import ctypes
import math
import re
import unicodedata
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Literal, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from wherefrom.read.pdf.graphics import Box, colour_of
from wherefrom.read.symbols import as_drawn, is_symbol_font
from wherefrom.read.typed import MONOSPACED

# PDFium writes U+0002 for a hyphen at the end of a line, and no break after it.
_WORD = re.compile(r"[^\s\x02]+\x02?|\x02")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u065f\u066e-\u06ef\ufb1d-\ufdff\ufe70-\ufefc]{2,}")
_ACCENTS = dict(zip("´ˆ˜¨˚ˇ¸", "\u0301\u0302\u0303\u0308\u030a\u030c\u0327", strict=True))
_LOOSE_ACCENT = re.compile(r"[a-zA-Zı]?[´ˆ˜¨˚ˇ¸][a-zA-Zı]?")
_LEADER = re.compile(r"\.{4,}|(?:\. ){4,}\.?|_{4,}|(?<= )\.\.(?= )")
_BOXES = "[\uf06f\uf071\uf076\uf078\uf09f\uf0a7\uf0a8\uf0d8\uf0e0\uf0fb-\uf0fe]"
_BOLD = re.compile(r"bold|black|heavy|demi|cmbx|sfbx|-medi$|\.BI?\b", re.IGNORECASE)
# Many journals set their equations in this font, whose signs claim to be the letters with the same codes.
_JOURNAL_FONT, _JOURNAL_SIGNS = "AdvP4C4E74", str.maketrans("¼þðÞ½", "=+()[")
_PRESENTATION_FORMS = {
    code: unicodedata.normalize("NFKC", chr(code))
    for code in [*range(0xFB00, 0xFDF0), *range(0xFE70, 0xFEFD)]
} | {2: "-"}


Space = Literal["none", "written", "guessed"]


@dataclass(frozen=True, slots=True)
class Placed:
    """Positions are in points, turned so that the text runs across and `y`, its baseline, grows downwards."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    monospaced: bool


@dataclass(frozen=True, slots=True)
class PlacedWord(Placed):
    space: Space  # before it
    struck: bool = False


@dataclass(frozen=True, slots=True)
class GlyphStyle:
    size: float
    bold: bool
    font: str
    monospaced: bool
    turns: int | None  # quarter turns; None for a slant, as in a watermark
    unpainted: bool
    doubtful: bool  # it is pale, or on a layer that may be switched off
    address: bytes = field(compare=False)  # of its text object


class Stretch(NamedTuple):
    """A word, and the glyphs that it is made of."""

    word: PlacedWord
    start: int
    end: int
    style: GlyphStyle
    box: Box

    @property
    def turns(self) -> int:
        return self.style.turns or 0


def _is_optional(text_object: Any) -> bool:
    name, length = (raw.FPDF_WCHAR * 4)(), ctypes.c_ulong()
    for index in range(raw.FPDFPageObj_CountMarks(text_object)):
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(text_object, index), name, 8, length)
        if length.value == 6 and name[:2] == [ord("O"), ord("C")]:
            return True
    return False


def _from_symbols(text: str, font: str) -> str:
    """PDFium knows most of the font Symbol, where only a plain letter or a private code is still a code."""
    codes = "[A-Za-z\uf020-\uf0ff]+" if "symbol" in font.lower() else ".+"
    return re.sub(codes, lambda found: as_drawn(found[0], font), text)


class Glyphs:
    """Calls into PDFium are the cost of reading, so a word is measured by its first and last glyph."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page.get_textpage()
        self._handle = self._page.raw
        self._box: tuple[float, float, float, float] = page.get_bbox()
        self._styles: dict[bytes, GlyphStyle] = {}
        self._baselines: dict[bytes, float] = {}
        self._rects = raw.FS_RECTF(), raw.FS_RECTF()
        count = self._page.count_chars()
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        length = raw.FPDFText_GetText(self._handle, 0, count, buffer) - 1
        self.text = (
            bytes(buffer)[: 2 * max(0, length)].decode("utf-16-le", "replace").replace("\ufffe", "\x02")
        )
        if len(self.text) != count or length != count:  # it has left out glyphs that have no character
            codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            self.text = "".join(chr(code) if 0 < code <= 0x10FFFF else "\ufffd" for code in codes)

    def size(self, turns: int) -> tuple[float, float]:
        left, bottom, right, top = self._box
        return (top - bottom, right - left) if turns % 2 else (right - left, top - bottom)

    def stretches(self) -> list[Stretch]:
        found: list[Stretch] = []
        for match in _WORD.finditer(_LEADER.sub(lambda dots: " " * len(dots[0]), self.text)):
            for start, end, style in self._runs(*match.span()):
                if style.turns is not None:
                    found.append(
                        self.stretch(start, end, style, "written" if start == match.start() else "none")
                    )
                    if start == match.start() and len(found) > 1 and self._is_guess(*found[-2:]):
                        found[-1] = found[-1]._replace(word=replace(found[-1].word, space="guessed"))
        return found

    def is_on_page(self, stretch: Stretch) -> bool:
        left, bottom, right, top = stretch.box
        return (
            right > self._box[0] and left < self._box[2] and self._box[1] < (bottom + top) / 2 < self._box[3]
        )

    def ink_box(self, stretch: Stretch) -> Box:
        first, last = self._page.get_charbox(stretch.start), self._page.get_charbox(stretch.end - 1)
        return min(first[0], last[0]), min(first[1], last[1]), max(first[2], last[2]), max(first[3], last[3])

    def _runs(self, start: int, end: int) -> list[tuple[int, int, GlyphStyle]]:
        """A word's stretches of one style on one line. In Chinese, a "word" may be many lines."""
        style = self._style(start)
        last = self._style(end - 1) if end - start > 1 else style
        if last is style or (end - start < 25 and self.text[end - 1].isalpha() and style == last):
            return [(start, end, style)]
        found = []
        for style, run in groupby(range(start, end), self._style):
            indexes = list(run)
            found.append((indexes[0], indexes[-1] + 1, style))
        return found

    def _is_guess(self, before: Stretch, stretch: Stretch) -> bool:
        """Whether PDFium made up the space between them. It matters if they nearly touch, or in a header."""
        gap, size = stretch.word.left - before.word.right, stretch.style.size
        if gap > size * 0.07 and not (before.style.bold and gap > size * 0.5):
            return False
        if raw.FPDFText_IsGenerated(self._handle, stretch.start - 1) != 1:
            return False
        if stretch.turns or gap > size * 0.07 or stretch.start - before.end != 1:
            return True
        # The box of a word's last glyph may take in the space after it, but its ink does not.
        ink = self._page.get_charbox(stretch.start)[0] - self._page.get_charbox(before.end - 1)[2]
        return bool(ink <= size * 0.14)

    def stretch(self, start: int, end: int, style: GlyphStyle, space: Space) -> Stretch:
        turns, (first, last) = style.turns or 0, self._rects
        raw.FPDFText_GetLooseCharBox(self._handle, start, first)
        raw.FPDFText_GetLooseCharBox(self._handle, end - 1, last)
        box = (
            min(first.left, last.left),
            min(first.bottom, last.bottom),
            max(first.right, last.right),
            max(first.top, last.top),
        )
        if turns:
            left, right = sorted((self.turned(*box[:2], turns)[0], self.turned(*box[2:], turns)[0]))
        else:
            left, right = box[0] - self._box[0], box[2] - self._box[0]
        text = self.text[start:end]
        if "OpenSymbol" in style.font:  # which LibreOffice draws for both fonts, with their codes
            text = _from_symbols(
                re.sub(_BOXES, lambda found: as_drawn(found[0], "Wingdings"), text), "Symbol"
            )
        elif is_symbol_font(style.font):
            text = _from_symbols(text, style.font)
        elif style.font.endswith(_JOURNAL_FONT):
            text = text.translate(_JOURNAL_SIGNS)
        if not text.isascii():
            text = _RIGHT_TO_LEFT.sub(
                lambda run: self._from_the_right(start + run.start(), run[0], turns), text
            )
            text = _LOOSE_ACCENT.sub(lambda found: self._accented(start + found.start(), found[0]), text)
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = text.translate(_PRESENTATION_FORMS)
        baseline = self._baseline(start, style)
        word = PlacedWord(text, left, right, baseline, style.size, style.bold, style.monospaced, space)
        return Stretch(word, start, end, style, box)

    def _baseline(self, index: int, style: GlyphStyle) -> float:
        """The glyphs of one text object share it, unless they are written downwards, as Chinese may be."""
        if style.address not in self._baselines or self.text[index] > "\u2e80":
            x, y = ctypes.c_double(), ctypes.c_double()
            raw.FPDFText_GetCharOrigin(self._handle, index, x, y)
            self._baselines[style.address] = self.turned(x.value, y.value, style.turns or 0)[1]
        return self._baselines[style.address]

    def _from_the_right(self, start: int, letters: str, turns: int) -> str:
        """PDFium gives some Arabic and Hebrew words in reading order and others as they are drawn."""
        box, lefts = raw.FS_RECTF(), []
        for index in range(start, start + len(letters)):
            raw.FPDFText_GetLooseCharBox(self._handle, index, box)
            lefts.append(self.turned(box.left, box.top, turns)[0])
        if lefts[0] >= lefts[-1]:
            return letters
        glyphs = groupby(zip(lefts, letters, strict=True), key=lambda pair: pair[0])  # a ligature is one
        return "".join(reversed(["".join(letter for _, letter in glyph) for _, glyph in glyphs]))

    def _accented(self, start: int, text: str) -> str:
        """TeX and older typesetters draw an accent as a character of its own, over its letter."""
        boxes = [self._page.get_charbox(index) for index in range(start, start + len(text))]
        position = next(position for position, letter in enumerate(text) if letter in _ACCENTS)
        middle = (boxes[position][0] + boxes[position][2]) / 2
        for base, (left, _, right, _) in enumerate(boxes):
            if base != position and left < middle < right:
                letters = list(text)
                accented = letters[base].replace("ı", "i") + _ACCENTS[text[position]]
                letters[base], letters[position] = unicodedata.normalize("NFC", accented), ""
                return "".join(letters)
        return text

    def turned(self, x: float, y: float, turns: int) -> tuple[float, float]:
        left, bottom, right, top = self._box
        distances = (x - left, y - bottom, right - x, top - y)
        return distances[turns], distances[turns - 1]

    def _style(self, index: int) -> GlyphStyle:
        key = bytes(raw.FPDFText_GetTextObject(self._handle, index))
        if key not in self._styles:
            matrix, font = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
            raw.FPDFText_GetMatrix(self._handle, index, matrix)
            raw.FPDFText_GetFontInfo(self._handle, index, font, len(font), None)
            name = font.value.decode("latin-1")
            text_object = raw.FPDFText_GetTextObject(self._handle, index)
            *colour, opacity = colour_of(text_object)
            size = raw.FPDFText_GetFontSize(self._handle, index)
            angle = math.atan2(matrix.b * size, matrix.a * size) / (math.pi / 2)
            self._styles[key] = GlyphStyle(
                size=max(1.0, round(abs(size) * math.hypot(matrix.c, matrix.d), 1)),
                bold=bool(_BOLD.search(name)),
                font=name,
                monospaced=bool(MONOSPACED.search(name)),
                turns=round(angle) % 4 if abs(angle - round(angle)) < 0.1 else None,
                unpainted=raw.FPDFTextObj_GetTextRenderMode(text_object) == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
                doubtful=min(colour) > 235 or opacity < 20 or _is_optional(text_object),
                address=key,
            )
        return self._styles[key]
