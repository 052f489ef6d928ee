"""A message of either format, as parts."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby

from wherefrom.errors import InputError
from wherefrom.language.text import clean
from wherefrom.model.text import Part
from wherefrom.read.blocks import Block, Writer, line_of
from wherefrom.read.content import Content, sections
from wherefrom.read.typed import typed_blocks

DEEPEST = 20  # messages within messages

_QUOTED = "quoted from an earlier message"
_INTRODUCES = re.compile(
    r"(?i)-+ ?(original|forwarded) message ?-+|begin forwarded message:|on .{8,200} wrote:$"
)
_FIELDS = re.compile(r"(From|Von|De) ?: .{1,200} (Sent|Date|Gesendet|Envoyé|Enviado) ?: ")

Passage = tuple[bool, list[Block]]  # and whether it is quoted


@dataclass
class Message:
    sender: str
    date: datetime | None
    subject: str
    recipients: dict[str, str]  # To and Cc
    body: list[Passage]
    attachments: list[tuple[str, "bytes | Message | None"]] = field(
        default_factory=list
    )  # None if only linked


def plain_body(text: str) -> list[Passage]:
    runs = groupby(text.splitlines(), lambda line: line.startswith(">"))
    pieces = [(quoted, "\n".join(re.sub(r"^(> ?)+", "", line) for line in lines)) for quoted, lines in runs]
    if any(quoted for quoted, _ in pieces):  # the sender may answer between the lines
        return [(quoted, typed_blocks(piece)) for quoted, piece in pieces]
    return rich_body(typed_blocks(text))


def rich_body(blocks: list[Block]) -> list[Passage]:
    """What follows the introduction of an earlier message is not the sender's."""
    lines = [line_of(block) for block in blocks]
    starts = (
        n
        for n, line in enumerate(lines)
        if _INTRODUCES.match(line) or _FIELDS.match(" ".join(lines[n : n + 3]))
    )
    start = next(starts, len(blocks))
    return [(False, blocks[:start]), (True, blocks[start:])]


def message_content(message: Message, read: Callable[[str, bytes], Content]) -> Content:
    """`read` is given an attachment's name and bytes."""
    sender, subject = clean(message.sender) or "an unnamed sender", clean(message.subject)
    place = f"From {sender}" + (f", {message.date:%Y-%m-%d}" if message.date else "")
    date = f"{message.date:%Y-%m-%d %H:%M %z}" if message.date else ""
    fields = {"From": message.sender, **message.recipients, "Date": date, "Subject": subject}
    stated = "; ".join(f"{name}: {clean(value)}" for name, value in fields.items() if clean(value))
    parts = [Part(Writer().text([stated]), heading=place)] if stated else []
    for quoted, blocks in message.body:
        parts += _under(f"{place} › {_QUOTED}" if quoted else place, sections(blocks))
    omitted: list[str] = []
    for given, attached in message.attachments:
        name = clean(given) or "with no name"
        try:
            if attached is None:
                raise InputError("it is only a link, or an object of another program")
            content = (
                message_content(attached, read) if isinstance(attached, Message) else read(name, attached)
            )
        except InputError as error:
            omitted.append(f"the attachment {name} was not read: {error}")
        else:
            parts += _under(f"{place} › attachment {name}", content.parts)
            omitted += [f"in the attachment {name}, {cause}" for cause in content.omitted]
    return Content(tuple(parts), subject or None, omitted=tuple(omitted))


def _under(place: str, parts: tuple[Part, ...]) -> list[Part]:
    return [replace(part, heading=" › ".join(filter(None, (place, part.heading)))) for part in parts]
