"""Bytes to text, and text to a clean line."""

import io
import re
import sys
from contextlib import nullcontext
from pathlib import Path

from wherefrom.errors import InputError
from wherefrom.limits import MAX_TEXT_BYTES, check_size

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2063-\u2069\ufeff]")
# Unicode's invisible plus and separator. After a digit, `clean` makes them a space and "_": 1 3/4, 101_2.
BEFORE_A_FRACTION, _BEFORE_A_SUBSCRIPT = "\u2064", "\u2063"
_AFTER_A_DIGIT = re.compile(r"(?<=\d)[\u2063\u2064]")
_SUPERSCRIPT = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def read_text(path: Path) -> str:
    """A query, a prompt or another text that a user names. The path `-` is standard input."""
    text = decode(read_bytes(path), name=_name(path))
    check_not_binary(text, name=_name(path))
    return text


def read_bytes(path: Path) -> bytes:
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {_name(path)}: {error.strerror}") from error
    check_size(len(data), MAX_TEXT_BYTES, _name(path))
    return data


def _name(path: Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def decode(data: bytes, declared: str | None = None, *, name: object = "the file") -> str:
    """Reads by the byte-order mark, else as the file `declared`, else as UTF-8. Every line ends in "\\n"."""
    from bs4.dammit import EncodingDetector

    body, marked = EncodingDetector.strip_byte_order_mark(data)
    encoding = marked or declared or "UTF-8"
    try:
        return io.TextIOWrapper(io.BytesIO(body), encoding).read()
    except UnicodeDecodeError as error:
        line = io.TextIOWrapper(io.BytesIO(body[: error.start]), encoding, "replace").read().count("\n") + 1
        cause = (
            "damaged, or in another encoding"
            if marked or declared
            else "in another encoding, such as Windows-1252"
        )
        raise InputError(
            f"{name} is not valid {encoding.upper()} at line {line}: it is {cause}; save it as UTF-8"
        ) from None


def declared_encoding(data: bytes, *, is_html: bool) -> str | None:
    """Of HTML or XML, as a browser reads the label: Latin-1 means Windows-1252, and only a byte-order mark
    means UTF-16."""
    import webencodings
    from bs4.dammit import EncodingDetector

    found = webencodings.lookup(EncodingDetector.find_declared_encoding(data, is_html) or "")
    return (
        found.codec_info.name if found and not found.name.startswith(("utf-", "x-", "replacement")) else None
    )


def check_not_binary(text: str, *, name: object = "it") -> None:
    if "\0" in text:
        raise InputError(
            f"{name} holds U+0000, so it is binary, or UTF-16 with no byte-order mark; save it as UTF-8"
        )


def clean(text: str) -> str:
    """One line with single spaces, free of control characters and soft hyphens."""
    if not text.isprintable():
        text = _AFTER_A_DIGIT.sub(lambda found: " " if found[0] == BEFORE_A_FRACTION else "_", text)
        text = _INVISIBLE.sub("", without_colours(text))
    return " ".join(text.split())


def clean_code(text: str) -> str:
    """Its lines and their indents as they are, free of control characters and of empty lines around them."""
    lines = _INVISIBLE.sub("", without_colours(text)).splitlines()
    return "\n".join(line.replace("\x1f", " ").rstrip() for line in lines).strip("\n")


def without_colours(text: str) -> str:
    """Drops a terminal's escape sequences whole, as they are left in a saved log."""
    return _COLOUR_CODE.sub("", text)


def superscript(text: str) -> str:
    """Keeps 10⁶ from becoming 106. Letters, as in 1st, stay as they are."""
    if re.fullmatch(r"[-+−]?[0-9]+|[-−]", text.strip()):
        return text.translate(_SUPERSCRIPT)
    return f"^{text}" if text[:1].isdigit() else text


def subscript(text: str) -> str:
    """CO₂ is CO2, as people ask for it, but 101₂ is not 1012."""
    return _BEFORE_A_SUBSCRIPT + text
