"""Reads a file with the reader for its type. Each is imported on use, with the libraries that it needs."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from wherefrom.errors import InputError, require_unicode
from wherefrom.language.text import clean, declared_encoding
from wherefrom.limits import MAX_FILE_BYTES, MAX_TEXT_BYTES, check_size
from wherefrom.model.text import Document
from wherefrom.read.citations import without_citations
from wherefrom.read.content import Content
from wherefrom.read.encodings import decoded
from wherefrom.read.failures import why_unread
from wherefrom.read.files import (
    DOCX,
    FORMATS,
    JSONL,
    MEDIA_TYPES,
    PDF,
    Unreadable,
    absolute,
    cannot_open,
    unsupported,
)
from wherefrom.read.jsonl import read_jsonl
from wherefrom.read.plain import read_plain
from wherefrom.read.versions import has_ocr, reader_name


def read(path: Path, encoding: str | None = None) -> Iterator[Document | Unreadable]:
    """The file's documents, and the cause for whatever cannot be read. Bad input never raises.

    `encoding` is that of a text file with no byte-order mark, and has passed `check_encoding`."""
    path = absolute(path)
    try:
        yield from _documents(path, encoding)
    except InputError as error:
        yield Unreadable(path, clean(str(error)))
    except OSError as error:
        yield Unreadable(path, cannot_open(error))


def _documents(path: Path, encoding: str | None) -> Iterator[Document | Unreadable]:
    media_type = MEDIA_TYPES.get(path.suffix.lower())
    if media_type is None:
        raise InputError(unsupported(path))
    check_size(path.stat().st_size, MAX_TEXT_BYTES if FORMATS[media_type].is_text else MAX_FILE_BYTES)
    require_unicode(str(path), "its path", "rename it, or use a UTF-8 locale", InputError)
    data = path.read_bytes()
    if not data:
        raise InputError("the file is empty")
    if media_type == JSONL:
        yield from read_jsonl(path, *decoded(data, encoding))
        return
    content = _content(data, media_type, encoding)
    if not content.parts:
        raise InputError("the file has no text")
    yield Document(
        iri=path.as_uri(),
        title=content.title or clean(path.name),
        parts=without_citations(content.parts),
        media_type=media_type,
        sha256=hashlib.sha256(data).hexdigest(),
        location=str(path),
        titled=bool(content.title),
        page_count=content.page_count,
        reader=reader_name(media_type, lacked_ocr=bool(content.unread_pages) and not has_ocr()),
        encoding=content.encoding,
        unread_pages=content.unread_pages,
    )
    if pages := content.unread_pages:
        listed = _ranges(pages)
        cause = f"the scanned pages ({listed}) were not read, though the rest was; {why_unread()}"
        yield Unreadable(path, cause, skipped=True)


def _ranges(numbers: Sequence[int]) -> str:
    runs = [
        [number for _, number in run]
        for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    ]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def _content(data: bytes, media_type: str, encoding: str | None) -> Content:
    if media_type == PDF:
        from wherefrom.read.pdf import read_pdf

        return read_pdf(data)
    if media_type == DOCX:
        from wherefrom.read.docx import read_docx

        return read_docx(data)
    declared = declared_encoding(data, is_html=True) if media_type == "text/html" else None
    text, encoding = decoded(data, encoding or declared)
    return replace(_text_content(text, media_type), encoding=encoding)


def _text_content(text: str, media_type: str) -> Content:
    if media_type == "text/html":
        from wherefrom.read.html import read_html

        return read_html(text)
    if media_type == "text/markdown":
        from wherefrom.read.markdown import read_markdown

        return read_markdown(text)
    if media_type == "text/plain":
        return read_plain(text)
    from wherefrom.read.delimited import read_delimited

    return read_delimited(text)
