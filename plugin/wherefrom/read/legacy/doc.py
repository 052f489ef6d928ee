"""Rewrites the characters of a Word 97-2003 file as they show. The names are those of [MS-DOC]."""

import io
import re
import struct
from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise

import olefile

from wherefrom.errors import InputError
from wherefrom.language.text import superscript
from wherefrom.read.content import Content, sections, title_of
from wherefrom.read.failures import damaged, encrypted
from wherefrom.read.legacy.converted import converted
from wherefrom.read.symbols import CHECKED, UNCHECKED, as_drawn, is_symbol_font

_Properties = dict[int, bytes]  # each sprm's operand

_DELETED, _HIDDEN, _POSITION, _STYLE, _FONT, _SYMBOL = 0x0800, 0x083C, 0x2A48, 0x4A30, 0x4A4F, 0x6A09
_IS_DATA, _DATA_AT = 0x0806, 0x6A03
_STYLES, _CHARACTER_RUNS, _PARAGRAPH_RUNS, _FONTS, _PIECES = 1, 12, 13, 15, 33  # places in FibRgFcLcb97
_PAGE = 512
_EQUATION = re.compile(rb"\x13 ?EMBED (Equation|LibreOffice\.Math| \x14)[^\x13\x15]{0,60}\x15")
_FIELD_BEGIN = "\x13"


def read_doc(data: bytes) -> Content:
    try:
        with olefile.OleFileIO(buffer := io.BytesIO(data)) as file:
            word = _WordFile(file)
            restored = word.rewrite()
            _check_chains(file)
            file.write_stream("WordDocument", bytes(word.stream))
            rewritten = buffer.getvalue()
    except (OSError, struct.error, LookupError, ValueError):
        raise damaged() from None
    blocks = converted(rewritten, "doc", lambda text: text.translate(restored))
    title = title_of(blocks, None)
    return Content(sections(blocks, title), title)


def _check_chains(file: olefile.OleFileIO) -> None:
    """olefile would follow a loop of sectors without end when it writes."""
    for entry in filter(None, file.direntries):
        table, sector = file.minifat if entry.is_minifat else file.fat, entry.isectStart
        if entry is file.root or entry.name == "WordDocument":
            for _ in table:
                sector = table[sector] if sector < len(table) else sector
            if sector < len(table):
                raise damaged()


def _number(data: bytes | bytearray, at: int, size: int = 2) -> int:
    return int.from_bytes(data[at : at + size], "little")


def _properties(data: bytes) -> _Properties:
    found, at = {}, 0
    while at + 2 < len(data):
        sprm = _number(data, at)
        size = (1, 1, 2, 4, 2, 2, data[at + 2] + 1, 3)[sprm >> 13]
        found[sprm] = data[at + 2 : at + 2 + size]
        at += 2 + size
    return found


class _WordFile:
    def __init__(self, file: olefile.OleFileIO) -> None:
        self.stream = bytearray(file.openstream("WordDocument").read())
        flags = _number(self.stream, 10)
        if flags & 0x100:
            raise encrypted()
        if _number(self.stream, 2) < 0xC0:
            raise InputError("it is from Word 95 or earlier; save it as .docx")
        self._table = file.openstream("1Table" if flags & 0x200 else "0Table").read()
        self._data = file.openstream("Data").read() if file.exists("Data") else b""
        self._fonts, self._styles = list(self._font_names()), list(self._style_entries())

    def rewrite(self) -> dict[int, str]:
        """Text may be one byte a character, so each change is written as a character that the file does not
        use. Gives what those stand for."""
        pieces = list(self._pieces())
        texts = (self.stream[start:end].decode(_codec(width), "replace") for start, end, width in pieces)
        used = set().union(*map(set, texts))
        spare = [
            letter
            for letter in bytes(range(0xAE, 0x100)).decode("cp1252") + "¡¢¤¦¨ª¬~`^|"
            if letter not in used
        ]
        stand_ins: dict[str, str] = {}
        for at, width, shown in [*self._equations(pieces), *self._changes(pieces)]:
            if shown not in stand_ins:
                if not spare:
                    raise InputError("it uses too many symbols to be read safely; save it as .docx")
                stand_ins[shown] = spare.pop()
            self.stream[at : at + width] = stand_ins[shown].encode(_codec(width))
        return {ord(letter): shown for shown, letter in stand_ins.items()}

    def _equations(self, pieces: list[tuple[int, int, int]]) -> Iterator[tuple[int, int, str]]:
        """Each is a picture. Left out, it would change what its sentence says."""
        for start, end, width in pieces:
            letters = self.stream[start:end:width]
            for field in _EQUATION.finditer(letters):
                places = range(start + field.start() * width, start + field.end() * width, width)
                yield from ((at, width, "" if n else "[equation]") for n, at in enumerate(places))

    def _changes(self, pieces: list[tuple[int, int, int]]) -> Iterator[tuple[int, int, str]]:
        """Where each character is that shows as another or as none, its width, and what it shows."""
        paragraphs = list(self._runs(_PARAGRAPH_RUNS, 13))
        starts, piece_starts = [start for start, _, _ in paragraphs], [start for start, _, _ in pieces]
        for start, end, stated in self._runs(_CHARACTER_RUNS, 1):
            own = _properties(stated)
            inner = starts[bisect(starts, start) : bisect(starts, end - 1)]
            for low, high in pairwise([start, *inner, end]):
                outer = self._style(_number(paragraphs[bisect(starts, low) - 1][2], 0))
                look = outer | (self._style(_number(own[_STYLE], 0)) if _STYLE in own else {})
                look |= {
                    sprm: _toggled(value, look.get(sprm)) if sprm == _HIDDEN else value
                    for sprm, value in own.items()
                }
                for first, last, width in pieces[
                    max(0, bisect(piece_starts, low) - 1) : bisect(piece_starts, high)
                ]:
                    yield from self._changed(range(max(low, first), min(high, last), width), look)

    def _changed(self, places: range, look: _Properties) -> Iterator[tuple[int, int, str]]:
        is_gone = any(look.get(sprm, b"\0") not in (b"\0", b"\x80") for sprm in (_DELETED, _HIDDEN))
        font, width = self._font(look.get(_FONT)), places.step
        if not (is_gone or is_symbol_font(font) or {_POSITION, _SYMBOL, _IS_DATA} & look.keys()):
            return
        for at in places:
            letter = shown = self.stream[at : at + width].decode(_codec(width), "replace")
            if letter == "\x01" and _IS_DATA in look:
                yield from self._check_box(at, width, _number(look.get(_DATA_AT, b""), 0, 4))
            elif letter < " " and not (is_gone and letter in "\r\t\v"):
                continue
            elif is_gone:
                shown = ""
            elif _SYMBOL in look:
                shown = as_drawn(chr(_number(look[_SYMBOL], 2)), self._font(look[_SYMBOL]))
            else:
                shown = as_drawn(
                    chr(self.stream[at]) if width == 1 and is_symbol_font(font) else letter, font
                )
                is_raised = look.get(_POSITION) == b"\x01"
                shown = superscript(shown) if is_raised and (shown.isdigit() or shown in "-−") else shown
            if shown != letter:
                yield at, width, shown

    def _check_box(self, at: int, width: int, data_at: int) -> Iterator[tuple[int, int, str]]:
        """A form's box is a field with no result, which is made plain text."""
        begin = self.stream.rfind(_FIELD_BEGIN.encode(_codec(width)), max(0, at - 40 * width), at)
        form = self._data[data_at + 68 :]  # an FFData
        kind, result = _number(form, 4) & 3, _number(form, 4) >> 2 & 31
        after = self.stream[at : at + 4 * width].decode(_codec(width), "replace")
        if begin >= 0 and kind == 1 and "\x15" in after:
            is_checked = _number(form, 14 + 2 * _number(form, 10)) if result == 25 else result
            yield begin, width, CHECKED if is_checked else UNCHECKED
            yield from (
                (rest, width, "")
                for rest in range(begin + width, at + (after.index("\x15") + 1) * width, width)
            )

    def _part(self, index: int) -> bytes:
        start, size = struct.unpack_from("<II", self.stream, 154 + 8 * index)
        return bytes(self._table[start : start + size])

    def _pieces(self) -> Iterator[tuple[int, int, int]]:
        """Where each piece of the text begins and ends in the stream, and the width of its characters."""
        clx, at = self._part(_PIECES), 0
        while clx[at] == 1:
            at += 3 + _number(clx, at + 1)
        table = clx[at + 5 :]
        count = (len(table) - 4) // 12
        found = []
        for position, (first, last) in enumerate(pairwise(struct.unpack_from(f"<{count + 1}I", table))):
            place = _number(table, 4 * (count + 1) + 8 * position + 2, 4)
            start, width = ((place & 0x3FFFFFFF) // 2, 1) if place & 0x40000000 else (place, 2)
            found.append((start, min(start + (last - first) * width, len(self.stream)), width))
        return iter(sorted(found))

    def _runs(self, index: int, entry: int) -> Iterator[tuple[int, int, bytes]]:
        """Where each run of characters or each paragraph begins and ends, and what is stated of it."""
        table = self._part(index)
        count = (len(table) - 4) // 8
        for number in dict.fromkeys(struct.unpack_from(f"<{count}I", table, 4 * (count + 1))):
            page = self._page(number)
            runs = page[-1]
            for position, (start, end) in enumerate(pairwise(struct.unpack_from(f"<{runs + 1}I", page))):
                at = 2 * page[4 * (runs + 1) + entry * position]
                if entry == 1:
                    yield start, end, page[at + 1 : at + 1 + page[at]] if at else b""
                else:  # only the paragraph's style
                    yield start, end, page[at + 1 + (not page[at]) :][:2] if at else b""

    def _page(self, number: int) -> bytes:
        start = (number & 0x3FFFFF) * _PAGE
        return bytes(self.stream[start : start + _PAGE])

    def _font_names(self) -> Iterator[str]:
        table, at = self._part(_FONTS), 4
        while at < len(table):
            yield table[at + 40 : at + 1 + table[at]].decode("utf-16-le", "replace").partition("\0")[0]
            at += 1 + table[at]

    def _font(self, operand: bytes | None) -> str | None:
        return self._fonts[index] if operand and (index := _number(operand, 0)) < len(self._fonts) else None

    def _style_entries(self) -> Iterator[tuple[int, _Properties]]:
        """The style on which each is based, and what it says of characters."""
        table = self._part(_STYLES)
        at, base_size = 2 + _number(table, 0), _number(table, 4)
        for _ in range(_number(table, 2)):
            entry = table[at + 2 : at + 2 + _number(table, at)]
            at += 2 + len(entry)
            kind, upx = _number(entry, 2) & 15, base_size + 4 + 2 * _number(entry, base_size)
            if kind == 1:  # what it says of paragraphs comes first
                upx += 2 + (_number(entry, upx) + 1) // 2 * 2
            stated = entry[upx + 2 : upx + 2 + _number(entry, upx)] if kind in (1, 2) else b""
            yield _number(entry, 2) >> 4 if entry else 0xFFF, _properties(stated)

    def _style(self, index: int) -> _Properties:
        found: _Properties = {}
        for _ in range(12):  # which is deeper than Word lets styles be based on one another
            if index < len(self._styles):
                index, stated = self._styles[index]
                found = stated | found
        return found


def _codec(width: int) -> str:
    return "cp1252" if width == 1 else "utf-16-le"


def _toggled(value: bytes, inherited: bytes | None) -> bytes:
    """0x80 is whatever the style says, and 0x81 its opposite."""
    is_on = inherited in (b"\x01", b"\x81")
    return {b"\x80": bytes([is_on]), b"\x81": bytes([not is_on])}.get(value, value)
