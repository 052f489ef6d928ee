"""Decides whether a hyphen at the end of a line belongs to the word, from how the document spells it."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from wherefrom.read.wrapping import join_lines

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"([^\W\d_]+)[-‐]$")
_ALWAYS_HYPHENATED = {"self", "well", "non", "cross", "half", "third"}


class Hyphenation:
    def __init__(self, lines: Iterable[str]) -> None:
        self._words: Counter[str] = Counter()
        self._pairs: Counter[tuple[str, str]] = Counter()
        broken = False
        for line in lines:
            words = _WORD.findall(line.lower())[broken:]
            broken = line.endswith(("-", "‐", "\xad"))
            for word in words[: -1 if broken else None]:
                pieces = word.split("-")
                self._words.update(pieces)
                self._pairs.update(pairwise(pieces))
        self._first_halves = {first for first, _ in self._pairs}

    def join(self, line: str, after: str) -> str:
        head, tail = _BROKEN.search(line[-40:]), _WORD.match(after)
        last_word = line.rpartition(" ")[2]
        is_address = "://" in last_word or last_word.startswith("www.") or "@" in last_word[1:]
        if head and tail and not is_address and tail[0] not in ("and", "or"):
            in_compound = "-" in last_word[:-1] or "-" in tail[0]
            keep = self._is_hyphenated(head[1], tail[0].partition("-")[0], in_compound)
            return (line if keep else line[:-1]) + after
        if (is_address and line[-1] in "/_-=") or re.search(r"(\w[–/@]|\bwww\.)$", line[-5:]):
            return line + after
        if is_address and line[-1] == "." and after[0].islower():
            return line + after
        return join_lines(line, after)

    def _is_hyphenated(self, head: str, tail: str, in_compound: bool) -> bool:
        first, second = head.lower(), tail.lower()
        whole, hyphenated = self._words[first + second], self._pairs[first, second]
        if whole or hyphenated:
            return hyphenated > whole
        if (
            len(first) == 1
            or head.isupper() != tail.isupper()
            or tail.istitle()
            or first in _ALWAYS_HYPHENATED
        ):
            return True
        known = [len(half) > 2 and half in self._words for half in (first, second)]
        if in_compound:
            return any(known)
        return all(known) and (first in self._first_halves or min(len(first), len(second)) > 3)
