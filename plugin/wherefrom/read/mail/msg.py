"""A message as Outlook saves it. The numbers are those of Microsoft's [MS-OXPROPS]."""

import codecs
import struct
from datetime import UTC, datetime, timedelta

import compressed_rtf
import olefile

from wherefrom.errors import InputError
from wherefrom.limits import too_deep
from wherefrom.read.encodings import decoded
from wherefrom.read.failures import damaged, encrypted
from wherefrom.read.html import html_blocks
from wherefrom.read.mail.eml import from_eml
from wherefrom.read.mail.message import DEEPEST, Message, Passage, plain_body, rich_body

_CLASS, _SUBJECT, _SENT, _RECEIVED, _TO, _CC = 0x001A, 0x0037, 0x0039, 0x0E06, 0x0E04, 0x0E03
_NAMES, _ADDRESSES = (0x0042, 0x0C1A), (0x5D02, 0x0065, 0x5D01, 0x0C1F)  # on whose behalf, else by whom
_TEXT, _RTF, _HTML, _HTML_PAGE, _CODE_PAGE = 0x1000, 0x1009, 0x1013, 0x3FDE, 0x3FFD
_FILE_NAMES, _DATA, _CONTENT_ID = (0x3707, 0x3704, 0x3001), 0x3701, 0x3712


def from_msg(data: bytes) -> Message:
    if not data.startswith(olefile.MAGIC):
        return from_eml(data)
    try:
        with olefile.OleFileIO(data) as file:
            if not file.exists("__properties_version1.0"):
                raise InputError("it is not an Outlook message, despite its name")
            return _message(_Storage(file, (), header=32), 0)
    except (OSError, struct.error, LookupError, ValueError, OverflowError):
        raise damaged() from None


class _Storage:
    """The properties of a message or of an attachment."""

    def __init__(
        self, file: olefile.OleFileIO, path: tuple[str, ...], header: int, codec: str | None = None
    ) -> None:
        self._file, self._path = file, path
        table = (self._stream("__properties_version1.0") or b"")[header:]
        entries = struct.iter_unpack("<HH4xQ", table[: len(table) // 16 * 16])
        self.numbers: dict[int, int] = {
            tag: value & 0xFFFFFFFF if kind == 3 else value for kind, tag, value in entries
        }
        self._codec = self.codec(_CODE_PAGE) or codec

    def codec(self, tag: int) -> str | None:
        page = self.numbers.get(tag, 0)
        try:
            return codecs.lookup({28591: "cp1252", 65001: "utf-8"}.get(page, f"cp{page}")).name
        except LookupError:
            return None

    def binary(self, tag: int) -> bytes | None:
        return self._stream(f"__substg1.0_{tag:04X}0102")

    def text(self, *tags: int) -> str:
        """The first that it has."""
        for tag in tags:
            if wide := self._stream(f"__substg1.0_{tag:04X}001F"):
                return wide.decode("utf-16-le", "replace").rstrip("\0")
            if narrow := (self._stream(f"__substg1.0_{tag:04X}001E") or b"").strip(b"\0 \r\n"):
                return decoded(narrow, self._codec)[0]
        return ""

    def inner(self, prefix: str, header: int) -> list["_Storage"]:
        paths = map(tuple, self._file.listdir(streams=False, storages=True))
        found = sorted(path for path in paths if path[:-1] == self._path and path[-1].startswith(prefix))
        return [_Storage(self._file, path, header, self._codec) for path in found]

    def _stream(self, name: str) -> bytes | None:
        path = [*self._path, name]
        return bytes(self._file.openstream(path).read()) if self._file.exists(path) else None


def _message(storage: _Storage, depth: int) -> Message:
    if depth > DEEPEST:
        raise too_deep()
    kind = storage.text(_CLASS).lower()
    if kind.endswith(".smime"):
        raise encrypted()
    # Within a company the address is a path in its directory, which tells a reader nothing.
    name, address = (
        storage.text(*_NAMES),
        next((text for tag in _ADDRESSES if "@" in (text := storage.text(tag))), ""),
    )
    ticks = storage.numbers.get(_SENT) or storage.numbers.get(_RECEIVED)
    message = Message(
        sender=f"{name} <{address}>" if name and address and name != address else name or address,
        date=datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=ticks // 10) if ticks else None,
        subject=storage.text(_SUBJECT),
        recipients={"To": storage.text(_TO), "Cc": storage.text(_CC)},
        body=_body(storage),
    )
    for attachment in storage.inner("__attach_version1.0_", header=8):
        name, data = attachment.text(*_FILE_NAMES), attachment.binary(_DATA)
        inner = [each for each in attachment.inner(f"__substg1.0_{_DATA:04X}000D", header=24) if each.numbers]
        is_picture = name.lower().endswith((".png", ".jpg", ".jpeg", ".gif"))
        if kind.endswith("multipartsigned") and data:  # the whole message, as it was signed
            signed = from_eml(data)
            message.body, message.attachments = signed.body, signed.attachments
        elif not (is_picture and attachment.text(_CONTENT_ID) and len(data or b"") < 30_000):  # a logo
            message.attachments.append((name, _message(inner[0], depth + 1) if inner else data))
    return message


def _body(storage: _Storage) -> list[Passage]:
    """The richest form, since plain text has lost what was struck out."""
    if (html := storage.binary(_HTML) or b"").strip(b"\0 \r\n"):
        return rich_body(html_blocks(decoded(html.rstrip(b"\0"), storage.codec(_HTML_PAGE))[0])[0])
    if packed := storage.binary(_RTF):
        from wherefrom.read.legacy import rtf_blocks

        try:
            rtf = compressed_rtf.decompress(packed)
        except Exception:  # it raises nothing more exact
            raise damaged() from None
        if b"\\fromtext" not in rtf[:200]:
            return rich_body(rtf_blocks(rtf))
    return plain_body(storage.text(_TEXT))
