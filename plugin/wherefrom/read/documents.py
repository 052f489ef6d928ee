"""Reads a file with the reader for its type. Each is imported on use, with the libraries that it needs."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from wherefrom.errors import InputError, require_unicode
from wherefrom.language.text import check_not_binary, clean, declared_encoding, decode, without_colours
from wherefrom.limits import MAX_FILE_BYTES, MAX_TEXT_BYTES, check_size
from wherefrom.model.text import Document
from wherefrom.read.content import Content
from wherefrom.read.files import DOCX, JSONL, MEDIA_TYPES, PDF, Unreadable, absolute, cannot_open, unsupported
from wherefrom.read.jsonl import read_jsonl
from wherefrom.read.plain import read_plain


def read(path: Path) -> Iterator[Document | Unreadable]:
    """The file's documents, and the cause for whatever cannot be read. Bad input never raises."""
    path = absolute(path)
    try:
        yield from _documents(path)
    except InputError as error:
        yield Unreadable(path, clean(str(error)))
    except OSError as error:
        yield Unreadable(path, cannot_open(error))


def _documents(path: Path) -> Iterator[Document | Unreadable]:
    media_type = MEDIA_TYPES.get(path.suffix.lower())
    if media_type is None:
        raise InputError(unsupported(path))
    check_size(path.stat().st_size, MAX_FILE_BYTES if media_type in (PDF, DOCX, JSONL) else MAX_TEXT_BYTES)
    require_unicode(str(path), "its path", "rename it, or use a UTF-8 locale", InputError)
    data = path.read_bytes()
    if not data:
        raise InputError("the file is empty")
    if media_type == JSONL:
        yield from read_jsonl(path, _text(data))
        return
    content = _content(data, media_type)
    if not content.parts:
        raise InputError("the file has no text")
    yield Document(
        iri=path.as_uri(),
        title=content.title or clean(path.name),
        parts=content.parts,
        media_type=media_type,
        sha256=hashlib.sha256(data).hexdigest(),
        location=str(path),
        titled=bool(content.title),
        page_count=content.page_count,
    )
    if pages := content.picture_pages:
        listed = ", ".join(map(str, pages[:20])) + (f" and {len(pages) - 20} more" if len(pages) > 20 else "")
        cause = f"only the pages that are images ({listed}), which need OCR; the rest was read"
        yield Unreadable(path, cause, skipped=True)


def _content(data: bytes, media_type: str) -> Content:
    if media_type == PDF:
        from wherefrom.read.pdf import read_pdf

        return read_pdf(data)
    if media_type == DOCX:
        from wherefrom.read.docx import read_docx

        return read_docx(data)
    if media_type == "text/html":
        from wherefrom.read.html import read_html

        return read_html(_text(data, declared_encoding(data, is_html=True)))
    if media_type == "text/markdown":
        from wherefrom.read.markdown import read_markdown

        return read_markdown(_text(data))
    if media_type == "text/plain":
        return read_plain(_text(data))
    from wherefrom.read.delimited import read_delimited

    return read_delimited(_text(data))


def _text(data: bytes, declared: str | None = None) -> str:
    text = decode(data, declared)
    check_not_binary(text)
    if not clean(text[:1000]) and not clean(text):
        raise InputError("the file is empty")
    return without_colours(text)
