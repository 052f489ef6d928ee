"""A message of either format, as parts."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import groupby, pairwise

from wherefrom.errors import InputError
from wherefrom.language.layout import QUOTED
from wherefrom.language.text import clean
from wherefrom.model.text import Part
from wherefrom.read.blocks import Block, Writer, line_of
from wherefrom.read.content import Content, sections
from wherefrom.read.typed import typed_blocks

DEEPEST = 20  # messages within messages

_MARKS = re.compile(r"^(?:> ?)*")
_WROTE = re.compile(r"(?i)on .{8,200} wrote:")
_RULE = re.compile(r"(?i)-+ ?(original|forwarded) message ?-+|begin forwarded message:")
_FIELDS = re.compile(
    r"(?:From|Von|De) ?: (.{1,200}?) (?:Sent|Date|Gesendet|Envoyé|Enviado) ?: (.{0,40}?\b\d{4}\b)?"
)

Passage = tuple[str, list[Block]]  # with its heading, if it is quoted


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
    """With the marks of quoting, the sender may answer between the lines."""
    if not any(line.startswith(">") for line in text.splitlines()):
        return rich_body(typed_blocks(text))
    runs = groupby(text.splitlines(), lambda line: _MARKS.findall(line)[0].count(">"))
    pieces = [
        (depth, typed_blocks("\n".join(_MARKS.sub("", line) for line in lines))) for depth, lines in runs
    ]
    passages, headings = list[Passage](), {0: ""}
    for (depth, blocks), (following, _) in pairwise([*pieces, (0, [])]):
        if following > depth and blocks and _WROTE.fullmatch(line_of(blocks[-1])):
            headings[following] = _earlier(blocks.pop())
        passages.append((headings.get(depth, QUOTED), blocks))
    return passages


def rich_body(blocks: list[Block]) -> list[Passage]:
    """What follows the introduction of an earlier message is not the sender's."""
    lines = [line_of(block) for block in blocks]
    passages: list[Passage] = [("", [])]
    for n, (block, line) in enumerate(zip(blocks, lines, strict=True)):
        if _WROTE.fullmatch(line) and blocks[n + 1 :]:
            passages.append((_earlier(block), []))
            continue
        is_rule = bool(_RULE.match(line))
        fields = _FIELDS.match(" ".join(lines[n + is_rule : n + is_rule + 3]))
        if is_rule or (fields and not (n and _RULE.match(lines[n - 1]))):
            passages.append(
                (f"{QUOTED} › From {', '.join(filter(None, fields.groups()))}" if fields else QUOTED, [])
            )
        passages[-1][1].append(block)
    return passages


def _earlier(introduction: Block) -> str:
    return f"{QUOTED} › {line_of(introduction).removesuffix(':')}"


def message_content(message: Message, read: Callable[[str, bytes], Content]) -> Content:
    """`read` is given an attachment's name and bytes."""
    sender, subject = clean(message.sender) or "an unnamed sender", clean(message.subject)
    place = f"From {sender}" + (f", {message.date:%Y-%m-%d}" if message.date else "")
    date = f"{message.date:%Y-%m-%d %H:%M %z}" if message.date else ""
    fields = {"From": message.sender, **message.recipients, "Date": date, "Subject": subject}
    stated = "; ".join(f"{name}: {clean(value)}" for name, value in fields.items() if clean(value))
    parts = [Part(Writer().text([stated]), heading=place)] if stated else []
    for quoted, blocks in message.body:
        parts += _under(f"{place} › {quoted}" if quoted else place, sections(blocks))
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
