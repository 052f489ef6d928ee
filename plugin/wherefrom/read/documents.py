"""Makes documents of a file."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from wherefrom.errors import InputError, require_unicode
from wherefrom.language.text import clean
from wherefrom.limits import check_size
from wherefrom.model.text import Document
from wherefrom.read.encodings import decoded
from wherefrom.read.failures import NoText, has_ocr, why_unread
from wherefrom.read.files import JSONL, MEDIA_TYPES, Unreadable, absolute, cannot_open, unsupported
from wherefrom.read.formats import content_of_file, size_limit
from wherefrom.read.jsonl import read_jsonl
from wherefrom.read.versions import reader_name


def read(path: Path, encoding: str | None = None) -> Iterator[Document | Unreadable]:
    """The file's documents, and the cause for whatever cannot be read. Bad input never raises.

    `encoding` is that of a text file with no byte-order mark, and has passed `check_encoding`."""
    path = absolute(path)
    try:
        yield from _documents(path, encoding)
    except InputError as error:
        yield Unreadable(path, clean(str(error)), skipped=isinstance(error, NoText))
    except OSError as error:
        yield Unreadable(path, cannot_open(error))


def _documents(path: Path, encoding: str | None) -> Iterator[Document | Unreadable]:
    media_type = MEDIA_TYPES.get(path.suffix.lower())
    if media_type is None:
        raise InputError(unsupported(path))
    check_size(path.stat().st_size, size_limit(media_type))
    require_unicode(str(path), "its path", "rename it, or use a UTF-8 locale", InputError)
    data = path.read_bytes()
    if not data:
        raise InputError("the file is empty")
    if media_type == JSONL:
        yield from read_jsonl(path, *decoded(data, encoding))
        return
    content = content_of_file(data, media_type, encoding)
    lacked_ocr = any(cause.endswith(why_unread()) for cause in content.omitted) and not has_ocr()
    yield Document(
        iri=path.as_uri(),
        title=content.title or clean(path.name),
        parts=content.parts,
        media_type=media_type,
        sha256=hashlib.sha256(data).hexdigest(),
        location=str(path),
        titled=bool(content.title),
        page_count=content.page_count,
        reader=reader_name(media_type, lacked_ocr=lacked_ocr),
        encoding=content.encoding,
        unread_pages=content.unread_pages,
    )
    for cause in content.omitted:
        yield Unreadable(path, cause, skipped=True)
