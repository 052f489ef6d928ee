"""A message in the Internet's format."""

import codecs
import email.policy
import mimetypes
import re
from collections.abc import Iterator
from email.errors import CloseBoundaryNotFoundDefect, MessageError
from email.message import EmailMessage
from typing import cast

import webencodings

from wherefrom.errors import InputError
from wherefrom.limits import too_deep
from wherefrom.read.encodings import decoded
from wherefrom.read.failures import damaged, encrypted
from wherefrom.read.html import html_blocks
from wherefrom.read.mail.message import DEEPEST, Message, Passage, plain_body, rich_body


def from_eml(data: bytes) -> Message:
    try:
        mail = email.message_from_bytes(
            data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=email.policy.default
        )
        if not any(name in mail for name in ("from", "to", "subject", "content-type")):
            raise InputError("it is not a message, despite its name")
        if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in mail.defects):
            raise damaged()
        return _message(mail, 0)
    except RecursionError:
        raise too_deep() from None
    except (MessageError, LookupError, ValueError, AttributeError):  # a header that cannot be parsed
        raise damaged() from None


def _message(mail: EmailMessage, depth: int) -> Message:
    if depth > DEEPEST:
        raise too_deep()
    if mail.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise encrypted()

    def header(name: str) -> str:
        return str(mail.get(name, "")).encode("utf-8", "surrogateescape").decode("utf-8", "replace")

    recipients = {name: header(name) for name in ("To", "Cc")}
    message = Message(
        header("From"), getattr(mail["Date"], "datetime", None), header("Subject"), recipients, []
    )
    for part in _shown(mail):
        kind, name = part.get_content_type(), part.get_filename() or ""
        if kind == "message/rfc822":
            inner = _message(cast(EmailMessage, part.get_payload(0)), depth + 1)
            message.attachments.append((name or inner.subject, inner))
        elif kind in ("text/plain", "text/html") and not name and not part.is_attachment():
            message.body += _body(part)
        elif "signature" not in kind and not (
            part.get_content_maintype() == "image" and _is_decoration(part)
        ):
            suffix = "" if "." in name else mimetypes.guess_extension(kind) or ""
            message.attachments.append((name + suffix, _bytes(part)))
    return message


def _shown(part: EmailMessage) -> Iterator[EmailMessage]:
    """Of the forms in which a text is offered, only the richest."""
    inner = (
        cast(list[EmailMessage], list(part.iter_parts()))
        if part.get_content_maintype() == "multipart"
        else []
    )
    if part.get_content_subtype() == "alternative":
        inner = [each for each in inner if each.get_body(("html", "plain")) is not None][-1:]
    for each in inner:
        yield from _shown(each)
    if not inner:
        yield part


def _is_decoration(image: EmailMessage) -> bool:
    """Such as the logo under a signature."""
    return "content-id" in image and not image.is_attachment() and len(_bytes(image)) < 30_000


def _bytes(part: EmailMessage) -> bytes:
    return cast(bytes | None, part.get_payload(decode=True)) or b""


def _body(part: EmailMessage) -> list[Passage]:
    if not (data := _bytes(part)).strip():
        return []
    label = part.get_content_charset() or ""
    stated = None if "ascii" in label else webencodings.lookup(label)
    text = decoded(data, stated.codec_info.name if stated else None)[0]
    if part.get_content_subtype() == "html":
        return rich_body(html_blocks(text)[0])
    if str(part.get_param("format", "")).lower() == "flowed":  # a line that ends in a space goes on
        text = re.sub(
            r"(?<!^--) \n>* ?(?=.)", "" if part.get_param("delsp") == "yes" else " ", text, flags=re.M
        )
    return plain_body(text)
