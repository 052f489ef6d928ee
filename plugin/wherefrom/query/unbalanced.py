"""Finds a bracket or quote that lacks its partner. The parser notices that only lines later."""

import re
from dataclasses import dataclass

_TOKEN = re.compile(
    r"""\#[^\n]*|\\.
    |(?s:"{3}(?:[^\\]|\\.)*?"{3}|'{3}(?:[^\\]|\\.)*?'{3})
    |(?P<long>"{3}|'{3})
    |"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'
    |(?P<quote>["'])
    |<<|<[^<>"{}|^`\x00-\x20]*>
    |(?P<iri><(?=[\w+.-]+://|urn:))
    |(?P<less><)
    |(?P<bracket>[][(){}])""",
    re.VERBOSE,
)
_PARTNERS = {"(": ")", "[": "]", "{": "}"}


@dataclass(frozen=True)
class Unbalanced:
    offset: int
    cause: str


def unbalanced(query: str) -> Unbalanced | None:
    """For a query that is known not to parse."""
    opened: list[re.Match[str]] = []
    for token in _TOKEN.finditer(query):
        mark, kind = token[0], token.lastgroup
        if kind in ("long", "quote"):
            where = " on its line" if kind == "quote" else ""
            return Unbalanced(token.start(), f"this {mark} has no closing {mark}{where}")
        # Only inside round brackets can it mean "less than".
        if kind == "iri" or (kind == "less" and not (opened and opened[-1][0] == "(")):
            return Unbalanced(token.start(), "this < has no closing >, or its IRI holds a space or a quote")
        if mark in _PARTNERS:
            opened.append(token)
        elif kind == "bracket" and not any(_PARTNERS[each[0]] == mark for each in opened):
            return Unbalanced(token.start(), f"this {mark} closes nothing")
        elif kind == "bracket" and _PARTNERS[(last := opened.pop())[0]] != mark:
            return _unclosed(last)
    return _unclosed(opened[-1]) if opened else None


def _unclosed(bracket: re.Match[str]) -> Unbalanced:
    return Unbalanced(bracket.start(), f"this {bracket[0]} has no closing {_PARTNERS[bracket[0]]}")
