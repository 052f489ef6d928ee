"""Bold type and indents, by which a page with no headings and no header cells still shows its structure."""

import re
from collections.abc import Iterator

from lxml.etree import _Element as Element

from wherefrom.read.html.css import points, style_of

_DIVISION = re.compile(r"(?i)(part|item|note|article|section) +[\dIVX]+[A-C]?\b")
_HOLDS_NO_HEADING = ("table", "li", "a", "blockquote", "figure", "h1")


def _holders(element: Element) -> Iterator[Element]:
    """The elements whose style each piece of its text has."""
    for each in element.iter():
        if (each.text or "").strip() or any((child.tail or "").strip() for child in each):
            yield each


def _inherited(element: Element, name: str) -> str | None:
    for each in (element, *element.iterancestors()):
        if value := style_of(each).get(name):
            return value
        if name == "font-weight" and each.tag in ("b", "strong"):
            return "bold"
    return None


def is_bold(element: Element) -> bool:
    weights = (_inherited(each, "font-weight") or "" for each in _holders(element))
    return {bool(re.fullmatch(r"bold(er)?|[6-9]00", weight)) for weight in weights} == {True}


def indent_of(cell: Element) -> float:
    """In points."""
    holder = next(_holders(cell), cell)
    inner = [holder, *holder.iterancestors()]
    total = 0.0
    for style in map(style_of, inner[: inner.index(cell) + 1]):
        for box in ("padding", "margin"):
            sides = style.get(box, "0").split() or ["0"]
            left = style.get(f"{box}-left", sides[3 if len(sides) > 3 else len(sides) > 1])
            total += points(left) or 0
        total += points(style.get("text-indent")) or 0
    text = holder.text or ""
    return total + 3 * text[: len(text) - len(text.lstrip())].count("\xa0")


def mark_headings(root: Element) -> None:
    """Makes headings of the short lines in bold, if the page has none of its own under its title."""
    if next(root.iter("h2", "h3", "h4", "h5", "h6"), None) is not None:
        return
    found: dict[Element, tuple[float, int]] = {}
    for block in root.iter("p", "div"):
        if next(block.iterdescendants("p", "div", "table", "li", "h1"), None) is not None:
            continue
        text = " ".join("".join(map(str, block.itertext())).split())
        is_sentence = text.endswith((".", ",", ";", ":", "!")) and not _DIVISION.match(text)
        if is_sentence or len(text) > 120 or not text[:1].isalnum() or not re.search(r"[^\W\d_]{3}", text):
            continue
        if is_bold(block) and next(block.iterancestors(*_HOLDS_NO_HEADING), None) is None:
            size = points(_inherited(next(_holders(block)), "font-size")) or 12
            division = _DIVISION.match(text)
            rank = (division[1].lower() != "part") if division else 2 + (not text.isupper())
            found[block] = -round(size), rank
    ranks = sorted(set(found.values()))
    for block, kind in found.items():
        block.tag = f"h{min(2 + ranks.index(kind), 6)}"
