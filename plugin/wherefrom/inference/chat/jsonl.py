"""An incremental parser for JSON Lines as models write them: fenced, indented, chatty, and cut short."""

import json
import math
import re
from dataclasses import dataclass, field
from typing import Any, Literal

from wherefrom.inference.chat.errors import excerpt
from wherefrom.inference.chat.schema import Schema

Record = dict[str, Any]

_DEEPEST = 64
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_OUTSIDE = re.compile(r'\{(?=\s*+(?:["}]|$))|</think>|^\s*+<think>')
_INSIDE = re.compile(r'"(?:[^"\\]++|\\.)*+(?P<closed>")?|[{}\[\]]|</think>')
# Code fences, list markers and an array's punctuation carry nothing, so leaving them out is no loss.
_LAYOUT = re.compile(r"(?:[\s\[\],*\ufeff-]++|```+\w*+|\d++[.)])*+")


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a JSON number")
    return number


_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)


def decode(text: str) -> Any:
    """Strict JSON that can be stored: no NaN, no half of a surrogate pair. Raises ValueError."""
    try:
        value = _DECODER.decode(text)
        (json.dumps(value, ensure_ascii=False) if _SURROGATE_ESCAPE.search(text) else text).encode()
    except RecursionError:
        raise ValueError("nested too deeply") from None
    except UnicodeEncodeError:
        raise ValueError("half of a surrogate pair") from None
    return value


@dataclass(frozen=True)
class Dropped:
    kind: Literal["prose", "rejected", "cut", "draft"]
    cause: str
    text: str

    def __str__(self) -> str:
        return f"{excerpt(self.cause)}: {excerpt(self.text)}"


@dataclass
class _Open:
    """An object whose closing brace has not come yet."""

    column: int
    lines: list[str] = field(default_factory=list)
    depth: int = 0
    deepest: int = 0

    def takes(self, line: str) -> bool:
        """False when the line starts the next record, which means that this one was never closed."""
        text = line.lstrip()
        if text.startswith("```"):
            return False
        if not text.startswith("{"):
            return True
        nested = len(line) - len(text) > self.column or self.lines[0].strip() == "{"
        return nested and self.lines[-1].rstrip().endswith(("[", ",", ":"))


class RecordParser:
    """Feed it a reply in any pieces, then close it. Its time is linear in the reply's length.

    >>> parser = RecordParser()
    >>> parser.feed('{"a": 1}\\n{"a"'), parser.feed(': 2}\\n{"a": 3'), parser.close()
    ([{'a': 1}], [{'a': 2}], [])
    >>> str(parser.dropped[0])
    'cut short: {"a": 3'

    A `</think>` with no opening tag shows only afterwards that what came before it was a draft. Those
    records then move from `records` to `dropped`, so `records` has the last word.
    """

    def __init__(self, schema: Schema | None = None) -> None:
        self.records: list[Record] = []
        self.dropped: list[Dropped] = []
        self._schema = schema
        self._line: list[str] = []
        self._open: _Open | None = None
        self._thinking = False
        self._drafts = 0  # how many of `dropped` are drafts; they come first
        self._fresh: list[Record] = []

    def feed(self, piece: str) -> list[Record]:
        """The records whose last line this piece ends."""
        self._line.append(piece)
        if "\n" not in piece:
            return []
        # Not `splitlines`, which also splits at characters that a JSON string may hold.
        *lines, rest = "".join(self._line).split("\n")
        self._line, self._fresh = [rest], []
        for line in lines:
            self._read(line)
        return self._fresh

    def close(self) -> list[Record]:
        """The records on the last line."""
        line, self._line, self._fresh = "".join(self._line), [], []
        self._read(line, last=True)
        self._abandon("cut", "cut short")
        if self._thinking:
            self.dropped.append(Dropped("cut", "cut short", "<think>"))
        return self._fresh

    def _read(self, line: str, *, last: bool = False) -> None:
        if self._open and not self._open.takes(line):
            self._abandon("rejected", "never closed")
        if not (self._open or self._thinking) and self._read_plain(line):
            return
        at = 0
        while at < len(line):
            if self._thinking:
                end = line.find("</think>", at)
                self._thinking = end < 0
                at = len(line) if self._thinking else end + len("</think>")
            elif self._open:
                at = self._read_object(self._open, line, at, last)
            else:
                at = self._read_between(line, at)

    def _read_plain(self, line: str) -> bool:
        """The usual line, one shallow object and nothing else, needs no scanning."""
        if not line.startswith("{") or line.count("{") + line.count("[") > _DEEPEST:
            return False
        try:
            record = decode(line)
        except ValueError:
            return False
        self._check(record, line)
        return True

    def _read_between(self, line: str, at: int) -> int:
        found = _OUTSIDE.search(line, at)
        end = found.start() if found else len(line)
        if not _LAYOUT.fullmatch(line, at, end):
            self.dropped.append(Dropped("prose", "not a JSON object", line[at:end]))
        if not found:
            return end
        if found.group() == "{":
            self._open = _Open(column=end)
            return end
        if found.group() == "</think>":
            self._withdraw()
        else:
            self._thinking = True
        return found.end()

    def _read_object(self, pending: _Open, line: str, at: int, last: bool) -> int:
        for token in _INSIDE.finditer(line, at):
            mark = line[token.start()]
            if mark in "{[":
                pending.depth += 1
                pending.deepest = max(pending.deepest, pending.depth)
            elif mark in "}]":
                pending.depth -= 1
                if not pending.depth:
                    self._open = None
                    self._finish("\n".join([*pending.lines, line[at : token.end()]]), pending.deepest)
                    return token.end()
            elif mark == "<":
                self._open = None
                return token.start()
            elif not token["closed"] and not last:
                pending.lines.append(line[at:])
                self._abandon("rejected", "a string is never closed")
                return len(line)
        pending.lines.append(line[at:])
        return len(line)

    def _finish(self, text: str, depth: int) -> None:
        try:
            if depth > _DEEPEST:
                raise ValueError("nested too deeply")
            self._check(decode(text), text)
        except ValueError as error:
            self.dropped.append(Dropped("rejected", f"bad JSON ({getattr(error, 'msg', error)})", text))

    def _check(self, record: Record, text: str) -> None:
        if self._schema and (fault := self._schema.fault(record)):
            self.dropped.append(Dropped("rejected", fault, text))
        else:
            self.records.append(record)
            self._fresh.append(record)

    def _abandon(self, kind: Literal["rejected", "cut"], cause: str) -> None:
        if self._open:
            self.dropped.append(Dropped(kind, cause, "\n".join(self._open.lines)))
            self._open = None

    def _withdraw(self) -> None:
        self.dropped[self._drafts :] = [
            Dropped("draft", "a draft before </think>", json.dumps(record, ensure_ascii=False))
            for record in self.records
        ]
        self._drafts = len(self.dropped)
        self.records, self._fresh = [], []
