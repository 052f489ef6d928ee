"""Which encoding a document's bytes are in."""

import codecs
import re

from wherefrom.errors import InputError, UsageError
from wherefrom.language.text import check_not_binary, clean, decode, without_colours

# Those in which offices save text. Given every encoding to choose from, a detector reads "£3" as "Ł3".
_USUAL = "utf-8 utf-16 utf-16-le utf-16-be utf-32 cp1251 cp1252 cp1253 cp1255 cp1256 cp932 cp949 gb18030 big5"


def check_encoding(name: str) -> None:
    try:
        b"text".decode(name, "ignore")
    except (LookupError, ValueError):
        raise UsageError(f"{name!r} is not an encoding; give one like utf-8, cp1252 or shift_jis") from None


def is_unicode(encoding: str) -> bool:
    return encoding.startswith("utf-")


def decoded(data: bytes, stated: str | None = None) -> tuple[str, str]:
    """The text, and its encoding: that of its byte-order mark, else the one `stated`, else the likeliest."""
    from bs4.dammit import EncodingDetector

    encoding = EncodingDetector.strip_byte_order_mark(data)[1] or stated or _detected(data)
    text = decode(data, encoding)
    check_not_binary(text)
    if not clean(text[:1000]) and not clean(text):
        raise InputError("the file is empty")
    return without_colours(text), codecs.lookup(encoding).name


def _detected(data: bytes) -> str:
    # UTF-8 with a few damaged bytes is refused as that. Read as anything else, all its letters are false.
    text = data.decode("utf-8", "replace")
    others = len(text) - len(text.encode("ascii", "ignore"))
    if "\0" not in text and text.count("\ufffd") * 3 <= others:
        return "utf-8"
    import chardet

    if "\0" not in text:  # in a table, the few cells that tell are lost among codes and figures
        data = b" ".join(dict.fromkeys(each for each in re.split(rb"[;\t\r\n]", data) if not each.isascii()))
    return chardet.detect(data, include_encodings=_USUAL.split(), max_bytes=len(data))["encoding"] or "utf-8"
