"""Tells the line breaks that an editor put inside a paragraph from those that the author meant."""

import re
from itertools import pairwise

from wherefrom.language.text import clean

BULLET = re.compile(r"[-*+–]\s+|[•◦▪■●○‣·⁃∙◆❖➢➤►▶\uf0a7\uf0b7\uf0d8\uf076]\s*")
NUMBERED = re.compile(r"(\(?(\d{1,3}|[a-z]|[ivx]{1,4})\)|(\d{1,3}|[a-z])\.|\d{1,2}(\.\d{1,2})+\.?)\s")
SENTENCE_END = re.compile(r"[.!?:。！？؟][\"'”’»)\]]*$")

_UNSPACED = re.compile("[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_FIELD = re.compile(r"\w[\w /-]{0,30}(: | ?= ?)\S")
_OPEN_END = re.compile(r"([,§]|\b(a|an|the|of|and|or|to|in|by|for|with|at|from|is|was|that))$")
_CITED = re.compile(r"\d{1,2}(\.\d{1,2})+ [a-z]")  # the number of a section or a version, and no item's
_LAST_ITEM = re.compile(r"\b(and|or)$")  # comes next
_FULL, _WIDEST_WRAP = 55, 135  # characters


def join_lines(first: str, second: str) -> str:
    return first + _joint(first, second) + second


def _joint(first: str, second: str) -> str:
    tight = (
        (first.endswith(("-", "—")) and first[-2:-1].isalnum() and not second.startswith(("and ", "or ")))
        or first.endswith("\xad")
        or (_UNSPACED.match(first[-1:]) and _UNSPACED.match(second))
    )
    return "" if tight else " "


def paragraphs(text: str) -> list[str]:
    """The paragraphs and list items of plain text, each on one line, with the indent of its first."""
    return [paragraph for block in blocks_of(text) for paragraph in block]


def blocks_of(text: str) -> list[list[str]]:
    """The paragraphs of each run of lines between blank lines."""
    blocks: list[list[str]] = [[]]
    for line in text.splitlines():
        if clean(line):
            blocks[-1].append(line.rstrip())
        elif blocks[-1]:
            blocks.append([])
    width = _wrap_width(blocks)
    return [_unwrap(block, width) for block in blocks if block]


def _wrap_width(blocks: list[list[str]]) -> int | None:
    """The margin at which the text was wrapped, judged from the lines that break off within a sentence."""
    broken = sorted(
        len(line) for block in blocks for line, after in pairwise(block) if breaks_off(line, after.lstrip())
    )
    return broken[len(broken) * 9 // 10] if broken else None


def breaks_off(line: str, after: str) -> bool:
    if _CITED.match(after) and line[-1].isalpha() and len(line) >= _FULL and not _LAST_ITEM.search(line[-6:]):
        return True
    if SENTENCE_END.search(line[-4:]) or BULLET.match(after) or NUMBERED.match(after):
        return False
    if _UNSPACED.match(line[-1]):
        return len(line) >= 20 and len(after) <= len(line) + 2 and ("，" in line or "。" in line + after)
    if _FIELD.match(line.lstrip()) and _FIELD.match(after):
        return False
    words = len(line.split())
    if _OPEN_END.search(line[-6:]):
        return words >= 3
    if after[0].islower():
        return words >= 4
    # Before a capital, or in a script with none, it takes a long line and a sentence that then ends.
    return _FULL <= len(line) <= _WIDEST_WRAP and words >= 8 and bool(re.search(r"\w[.!?؟]( |$)", after))


def _unwrap(lines: list[str], width: int | None) -> list[str]:
    found = [[lines[0]]]
    for line, after in pairwise(lines):
        if _is_wrap(line, after.lstrip(), width, found[-1][0].lstrip()):
            found[-1].append(_joint(line, after.lstrip()) + after.lstrip())
        else:
            found.append([after])
    return ["".join(pieces) for pieces in found]


def _is_wrap(line: str, after: str, width: int | None, opening: str) -> bool:
    if breaks_off(line, after):
        return True
    is_a_term = NUMBERED.match(opening) and line.endswith(('"', "”")) and not SENTENCE_END.search(line[-4:])
    if is_a_term and after[0].islower() and not NUMBERED.match(after):  # whose definition hangs under it
        return True
    if width is None or not 20 <= width <= _WIDEST_WRAP or len(line) > width + 15:
        return False
    if _FIELD.match(line.lstrip()) and _FIELD.match(after):
        return False
    if BULLET.match(after) or NUMBERED.match(after):
        in_list = BULLET.match(opening) or NUMBERED.match(opening)
        if in_list or SENTENCE_END.search(line[-4:]) or not _OPEN_END.search(line[-6:]):
            return False
    next_word = 1 if _UNSPACED.match(after) else len(after.split()[0])
    return len(line) + 1 + next_word > width * 0.92
