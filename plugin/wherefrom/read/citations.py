"""Tells a citation mark like [12], which in a quote would pass for the answer's own, from a number."""

import re
from collections.abc import Sequence
from dataclasses import replace

from wherefrom.model.text import Part

_NUMBERS = r"\[[1-9]\d{0,2}(?:[,–-] ?\d{1,3})*\]"
_AFTER_A_STOP = rf"(?<=[.,;!?”])(?:{_NUMBERS})+(?!\w)"
# Not an index or a word of the sentence, as in "argv[1]" or "see [12]".
_BEFORE_A_STOP = rf"(?<=\w{{4}})(?<!from)(?<!with)(?<!also) (?:{_NUMBERS})+(?=[.,;](?:\s|$))"
_CODE = r"^(?P<fence>`{3,})\n(?s:.*?)\n(?P=fence)$"
_CERTAIN = re.compile(f"{_CODE}|{_AFTER_A_STOP}", re.MULTILINE)
_IN_A_PAPER = re.compile(f"{_CODE}|{_AFTER_A_STOP}|{_BEFORE_A_STOP}", re.MULTILINE)
_FIRST_SOURCE = re.compile(r"^(?:#+ )?(?i:references|bibliography)\n\n(?:\[1\]|1\.) ", re.MULTILINE)


def without_citations(parts: Sequence[Part]) -> tuple[Part, ...]:
    """A bracket within a sentence, as in "shall equal [30].", is a mark only if sources are listed too."""
    if not any("[" in part.text for part in parts):
        return tuple(parts)
    texts = (f"{(part.heading or '').rpartition(' › ')[2]}\n\n{part.text}" for part in parts)
    marks = _IN_A_PAPER if any(map(_FIRST_SOURCE.search, texts)) else _CERTAIN
    return tuple(
        replace(part, text=marks.sub(lambda found: found[0] if found["fence"] else "", part.text))
        for part in parts
    )
