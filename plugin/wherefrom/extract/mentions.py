"""Finds the names in a sentence."""

import re

from wherefrom.model.text import Span

_NAME = re.compile(r"\b(?!(?:The|A|An|He|She|It|They|In|On)\b)[A-Z][\w-]+(?: (?:of |van |de )?[A-Z][\w-]+)*")


def mentions(text: str) -> list[Span]:
    return [Span(*found.span()) for found in _NAME.finditer(text)]
