"""Checks a model's answer sentence by sentence, so that nothing unchecked is shown while it streams."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

from wherefrom.inference.chat.errors import excerpt
from wherefrom.language.sentences import sentences

UNSUPPORTED, UNVERIFIED = "[unsupported]", "[unverified]"

# Atomic, or a long list that is never closed would take exponential time.
_ITEM = r"(?>(?:(?:edges?|ids?|sources?)[ :_-]*)?[#^]?(?:[0-9a-f]{8}\b|-?\d+(?:\.\d+)?)(?:†[\w-]*)?)"
_CITATION = re.compile(rf"(?i)( ?)[\[【［]\s*({_ITEM}(?:(?:[\s,;，、–-]|and|&)++{_ITEM})*)[\s,]*[\]】］]")
_NUMBERS = re.compile(
    r"(?i)(?P<other>[0-9a-f]{8,}(?:-\d+)?|^-\d+|\d+\.\d+)|†[\w-]*|(\d+)(?:\s*[–-]\s*(\d{1,7}))?"
)
_PLAIN = re.compile(r"\[(\d+)\]")
_OPEN_BRACKET = re.compile(r"[\[【［][^\]】］\n]*$")
_MAY_END = re.compile(r"[^\w\s,]|\n")
_WORD = re.compile(r"\w")
_LOOKAHEAD = 12  # characters of the next sentence that show that it is one


def disarmed(text: str) -> str:
    """A source's own footnote marks, in round brackets, so that a model cannot copy them as citations."""
    return _CITATION.sub(r"\1(\2)", text)


@dataclass
class Citations:
    """Feed it a reply in any pieces, then close it. What it returns adds up to `text`.

    >>> check = Citations(edges=2)
    >>> check.feed("Basalt is dark [1, 9]. It floats [0].") + check.close()
    'Basalt is dark [1]. It floats. [unsupported]'
    >>> check.cited, check.unknown
    ([1], ['9', '0'])
    """

    edges: int
    allowed: Callable[[str], bool] = lambda _: True
    follows: Callable[[str, list[int]], bool] = lambda *_: True  # from the edges that it cites
    text: str = ""
    supported: int = 0  # sentences
    cited: list[int] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    unsupported: list[str] = field(default_factory=list)
    withheld: list[str] = field(default_factory=list)  # sentences that `allowed` refused
    _held: str = ""
    _gap: str = ""  # the white space after the last sentence shown

    def feed(self, piece: str) -> str:
        self._held += piece
        if not _MAY_END.search(self._held):
            return ""
        settled = _OPEN_BRACKET.sub("", self._held)
        return self._release([start for start in _starts(settled) if start + _LOOKAHEAD <= len(settled)])

    def close(self) -> str:
        # A reply that is cut inside a citation must not show the half.
        self._held = re.sub(r"[\[【［][\d\s,]*$", "", self._held)
        return self._release([*_starts(self._held), len(self._held)])

    def _release(self, ends: list[int]) -> str:
        shown, start = "", 0
        for end in ends:
            part, start = self._held[start:end], end
            if sentence := self._check(part.strip()):
                shown += self._gap + sentence
                self._gap = part[len(part.rstrip()) :]
        self._held = self._held[start:]
        self.text += shown
        return shown

    def _check(self, sentence: str) -> str:
        # Again until nothing changes, since taking the inner citation out of `[[9]9]` makes a new one.
        while (checked := _CITATION.sub(self._valid, sentence)) != sentence:
            sentence = checked
        sentence = sentence.strip()
        if not _WORD.search(words := _PLAIN.sub("", sentence)):
            return ""
        if not self.allowed(words):
            self.withheld.append(sentence)
            return ""
        numbers = [int(number) for number in _PLAIN.findall(sentence)]
        self.cited = sorted({*self.cited, *numbers})
        if numbers and self.follows(" ".join(words.split()), numbers):
            self.supported += 1
            return sentence
        self.unsupported.append(sentence)
        return f"{sentence} {UNVERIFIED if numbers else UNSUPPORTED}"

    def _valid(self, citation: re.Match[str]) -> str:
        numbers: list[int] = []
        for found in _NUMBERS.finditer(unicodedata.normalize("NFKC", citation[2])):
            if found["other"]:
                self.unknown.append(excerpt(found["other"]))
            elif found[2]:
                ends = [int(end[:8]) for end in (found[2], found[3] or found[2])]
                self.unknown += [str(end) for end in dict.fromkeys(ends) if not 1 <= end <= self.edges]
                numbers += range(max(min(ends), 1), min(max(ends), self.edges) + 1)
        return (citation[1] if numbers else "") + "".join(f"[{n}]" for n in dict.fromkeys(numbers))


def _starts(text: str) -> list[int]:
    """Where each sentence but the first starts. A citation after a full stop stays with its sentence."""
    masked = _CITATION.sub(lambda citation: " " * len(citation[0]), text)
    starts = [
        line.start() + span.start
        for line in re.finditer(r"[^\n]+", masked)
        for span in sentences(line[0])
        if _WORD.search(span.of(line[0]))
    ]
    return starts[1:]
