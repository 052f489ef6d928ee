"""Gives a file's bytes to the reader for its type. Each is imported on use, with its libraries."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

from wherefrom.errors import InputError
from wherefrom.language.text import declared_encoding
from wherefrom.limits import MAX_FILE_BYTES, MAX_TEXT_BYTES, check_nesting, check_size
from wherefrom.read.citations import without_citations
from wherefrom.read.content import Content
from wherefrom.read.encodings import decoded
from wherefrom.read.failures import why_unread
from wherefrom.read.files import FORMATS, JSONL, MEDIA_TYPES, unsupported
from wherefrom.read.plain import read_plain

_WEB_PAGE = re.compile(rb"(?i)<(!doctype html|html|table|body)\b")


def size_limit(media_type: str) -> int:
    return MAX_TEXT_BYTES if FORMATS[media_type].is_text else MAX_FILE_BYTES


def content_of_file(data: bytes, media_type: str, encoding: str | None = None, depth: int = 0) -> Content:
    content = _content(data, FORMATS[media_type].reader, encoding, depth)
    if not content.parts:
        raise InputError("; ".join(["the file has no text", *content.omitted]))
    scans = f"the scanned pages ({_ranges(content.unread_pages)}) were not read; {why_unread()}"
    omitted = (scans, *content.omitted) if content.unread_pages else content.omitted
    return replace(content, parts=without_citations(content.parts), omitted=omitted)


def _content(data: bytes, reader: str, encoding: str | None, depth: int) -> Content:
    if reader in ("pdf", "image"):
        from wherefrom.read.pdf import read_image, read_pdf

        return read_pdf(data) if reader == "pdf" else read_image(data)
    if reader in ("eml", "msg"):
        from wherefrom.read.mail import from_eml, from_msg, message_content

        return message_content(
            from_eml(data) if reader == "eml" else from_msg(data), partial(_attachment, depth)
        )
    if reader in ("doc", "xls") and not data.startswith((b"PK", b"\xd0\xcf", b"{\\rtf")):
        reader = _exported_as(data, reader)
    if reader not in ("html", "markdown", "text", "csv"):
        from wherefrom.read.office import read_office

        return read_office(data)
    check_size(len(data), MAX_TEXT_BYTES)
    declared = declared_encoding(data, is_html=True) if reader == "html" else None
    text, encoding = decoded(data, encoding or declared)
    return replace(_text_content(text, reader), encoding=encoding)


def _exported_as(data: bytes, reader: str) -> str:
    """Many programs export a web page or a table of text under the name of an office file."""
    start = data[:4000].replace(b"\0", b"")
    if b"mso-application" in start or start.startswith(b"MIME-Version"):
        raise InputError("it is in a format of Office 2003, despite its name; open it and save it again")
    if _WEB_PAGE.search(start):
        return "html"
    return "csv" if reader == "xls" and re.match(rb"[^\x01-\x08\n]*[\t;,]", start) else reader


def _text_content(text: str, reader: str) -> Content:
    if reader == "html":
        from wherefrom.read.html import read_html

        return read_html(text)
    if reader == "markdown":
        from wherefrom.read.markdown import read_markdown

        return read_markdown(text)
    if reader == "text":
        return read_plain(text)
    from wherefrom.read.delimited import read_delimited

    return read_delimited(text)


def _attachment(depth: int, name: str, data: bytes) -> Content:
    check_nesting(depth * 10)
    media_type = MEDIA_TYPES.get(Path(name).suffix.lower())
    if media_type is None:
        raise InputError(unsupported(Path(name)))
    if media_type == JSONL:
        raise InputError("it holds many documents; save it and ingest it by itself")
    return content_of_file(data, media_type, depth=depth + 1)


def _ranges(numbers: Sequence[int]) -> str:
    counted = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in run] for _, run in counted]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
