"""The markers that a browser puts before the items of a list."""

import re

from lxml.etree import _Element as Element

from wherefrom.read.blocks import BULLET_MARKER
from wherefrom.read.numerals import numeral

_LIST_STYLE = re.compile(r"list-style(?:-type)?\s*:\s*([\w-]+)")
_KINDS = {"decimal": "1", "decimal-leading-zero": "01", "lower-alpha": "a", "lower-latin": "a",
          "upper-alpha": "A", "upper-latin": "A", "lower-roman": "i", "upper-roman": "I",
          "none": "", "disc": "", "circle": "", "square": ""}  # fmt: skip


def markers_of(element: Element) -> dict[Element, str]:
    items = element.findall("li")
    step = 1 if element.get("reversed") is None else -1
    count = _number(element.get("start"), 1 if step == 1 else len(items)) - step
    usual = _kind(element, "1" if element.tag == "ol" else "")
    markers = {}
    for item in items:
        count = _number(item.get("value"), count + step)
        kind = _kind(item, usual)
        markers[item] = numeral(count, kind) + item.get("data-delimiter", ".") if kind else BULLET_MARKER
    return markers


def _kind(element: Element, default: str) -> str:
    styles = [style for style in _LIST_STYLE.findall(element.get("style", "")) if style in _KINDS]
    if styles:
        return _KINDS[styles[-1]]
    return kind if (kind := element.get("type", "")) in ("1", "a", "A", "i", "I") else default


def _number(value: str | None, default: int) -> int:
    return int(value) if value and re.fullmatch(r"\s*-?[0-9]{1,9}\s*", value) else default
