"""JSON Lines: one document a line."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from pyoxigraph import NamedNode

from wherefrom.errors import InputError
from wherefrom.language.text import clean
from wherefrom.limits import MAX_TEXT_BYTES, check_size
from wherefrom.model.text import Document, Part
from wherefrom.read.blocks import Writer
from wherefrom.read.citations import without_citations
from wherefrom.read.files import JSONL, Unreadable, file_iri
from wherefrom.read.records import Record, numbered_lines, parse_record
from wherefrom.read.typed import typed_blocks
from wherefrom.read.versions import reader_name


def read_jsonl(path: Path, text: str, encoding: str) -> Iterator[Document | Unreadable]:
    base = file_iri(path)
    seen: dict[str, tuple[int, str]] = {}
    for number, line in numbered_lines(text):
        try:
            document = _document(line, path, base, encoding)
        except InputError as error:
            yield Unreadable(path, str(error), number)
            continue
        first, digest = seen.setdefault(document.iri, (number, document.sha256))
        if first == number:
            yield document
        elif digest != document.sha256:
            yield Unreadable(
                path, f"line {first} has the same id, {document.iri}, with other content", number
            )


def _document(line: str, path: Path, base: str, encoding: str) -> Document:
    record = parse_record(line, "text")
    identifier, title, text = (_string(record, key) for key in ("id", "title", "text"))
    (part,) = without_citations([Part(Writer().text(typed_blocks(text)))])
    if not part.text:
        raise InputError('"text" is empty' if "text" in record else 'it has no "text" key')
    title = clean(title)
    digest = hashlib.sha256(json.dumps([title, part.text]).encode()).hexdigest()
    try:
        iri = NamedNode(identifier.strip() or f"{base}#{digest[:16]}").value
    except ValueError:
        raise InputError(f"the id {identifier[:80]!r} is not an IRI; write one like urn:example:1") from None
    return Document(
        iri=iri,
        title=title or identifier.strip() or clean(path.name),
        parts=(part,),
        media_type=JSONL,
        sha256=digest,
        location=str(path),
        titled=bool(title),
        reader=reader_name(JSONL),
        encoding=encoding,
    )


def _string(record: Record, key: str) -> str:
    value = record.get(key)
    if value is None:
        return ""
    if not isinstance(value, str):
        raise InputError(f'"{key}" is not a string')
    try:
        check_size(len(value.encode()), MAX_TEXT_BYTES, f'"{key}"')
    except UnicodeEncodeError:
        raise InputError(f'"{key}" holds half of a surrogate pair, which is not a character') from None
    return value
