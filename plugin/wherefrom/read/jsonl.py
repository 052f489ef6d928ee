"""JSON Lines: one document a line."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from pyoxigraph import NamedNode

from wherefrom.errors import InputError
from wherefrom.model.text import Document, Part
from wherefrom.read.content import join_paragraphs
from wherefrom.read.files import Unreadable, file_iri
from wherefrom.read.limits import MAX_TEXT_BYTES, check_size
from wherefrom.read.text import clean
from wherefrom.read.wrapping import paragraphs


def read_jsonl(path: Path, text: str) -> Iterator[Document | Unreadable]:
    if text.lstrip().startswith("[") and not text.lstrip().partition("\n")[2].startswith("{"):
        raise InputError("it holds a JSON array; write one JSON object a line, with no brackets around them")
    base = file_iri(path)
    seen: dict[str, tuple[int, str]] = {}
    # Not splitlines: U+2028 and its like may stand unescaped in a JSON string.
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if not (line := line.strip().removeprefix("\ufeff")):
            continue
        try:
            document = _document(line, path, base)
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


def _document(line: str, path: Path, base: str) -> Document:
    record = _record(line)
    identifier, title, text = (_string(record, key) for key in ("id", "title", "text"))
    body = join_paragraphs(paragraphs(text))
    if not body:
        raise InputError('"text" is empty' if "text" in record else 'it has no "text" key')
    title = clean(title)
    digest = hashlib.sha256(json.dumps([title, body]).encode()).hexdigest()
    try:
        iri = NamedNode(identifier.strip() or f"{base}#{digest[:16]}").value
    except ValueError:
        raise InputError(f"the id {identifier[:80]!r} is not an IRI; write one like urn:example:1") from None
    return Document(
        iri=iri,
        title=title or identifier.strip() or clean(path.name),
        parts=(Part(body),),
        media_type="application/jsonl",
        sha256=digest,
        location=str(path),
        titled=bool(title),
    )


def _record(line: str) -> dict[str, object]:
    try:
        # Numbers stay as they were written, so that a title such as 1984 is read.
        record = json.loads(line, strict=False, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}") from None
    except RecursionError:
        raise InputError("its JSON is nested too deeply") from None
    if not isinstance(record, dict):
        raise InputError('it is not a JSON object like {"text": "…"}')
    return {key.strip().lower(): value for key, value in record.items()} | record


def _string(record: dict[str, object], key: str) -> str:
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
