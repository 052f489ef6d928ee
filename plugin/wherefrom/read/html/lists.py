"""The markers that a browser puts before the items of a list."""

import re
from dataclasses import replace

from lxml.etree import _Element as Element

from wherefrom.read.blocks import BULLET_MARKER, Block, Heading, Item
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


def as_item(blocks: list[Block], marker: str) -> list[Block]:
    """An item's blocks: the first takes the marker, and the rest stand a step further in."""
    inner = [_stepped(block) for block in blocks]
    first = blocks[0] if blocks and marker else None
    if isinstance(first, str):
        inner[0] = Item(first, marker)
    elif isinstance(first, Heading) and marker != BULLET_MARKER:
        inner[0] = replace(first, text=f"{marker} {first.text}")
    elif isinstance(first, Item) and marker == BULLET_MARKER:  # its own number was typed
        return [replace(first, rank=0), *inner[1:]]
    elif isinstance(first, Item):
        inner[0] = Item(f"{first.marker} {first.text}", marker)
    return inner


def _stepped(block: Block) -> Block:
    if isinstance(block, Item):
        return replace(block, indent=block.indent + 1)
    return Item(block, indent=1) if isinstance(block, str) else block


def _kind(element: Element, default: str) -> str:
    styles = [style for style in _LIST_STYLE.findall(element.get("style", "")) if style in _KINDS]
    if styles:
        return _KINDS[styles[-1]]
    return kind if (kind := element.get("type", "")) in ("1", "a", "A", "i", "I") else default


def _number(value: str | None, default: int) -> int:
    return int(value) if value and re.fullmatch(r"\s*-?[0-9]{1,9}\s*", value) else default
