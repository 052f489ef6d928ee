"""Another file whose content Word shows in the place where it is embedded."""

from wherefrom.errors import InputError
from wherefrom.language.text import declared_encoding
from wherefrom.read.blocks import Block
from wherefrom.read.encodings import decoded
from wherefrom.read.html import html_blocks
from wherefrom.read.typed import typed_blocks


def embedded_blocks(name: str, data: bytes) -> list[Block]:
    suffix = name.rpartition(".")[2].lower()
    if data.startswith(b"{\\rtf"):
        from wherefrom.read.legacy import rtf_blocks

        return rtf_blocks(data)
    if suffix in ("mht", "mhtml") or data.startswith(b"MIME-Version"):
        from wherefrom.read.mail import from_eml

        return [block for _, blocks in from_eml(data).body for block in blocks]
    if suffix == "txt":
        return typed_blocks(decoded(data)[0])
    if suffix in ("htm", "html", "xhtml") or b"<html" in data[:1000].lower():
        return html_blocks(decoded(data, declared_encoding(data, is_html=True))[0])[0]
    raise InputError(f"it embeds {name}, which cannot be read; open it in Word and save it again")
