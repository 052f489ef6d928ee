"""The few properties of CSS that change what a page says."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from lxml.etree import _Element as Element

_PROPERTIES = re.compile(
    r"display|visibility|opacity|position|left|top|clip|overflow|(max-)?height|color|content|vertical-align"
    r"|text-(decoration(-line)?|indent)|font-(weight|size|family)|list-style(-type)?|(padding|margin)(-left)?"
)
_LENGTH = re.compile(r"(-?\d*\.?\d+)(px|pt|r?em|%|in|cm|mm)?")
_POINTS = {None: 0.75, "px": 0.75, "pt": 1, "em": 12, "rem": 12, "%": 0.12, "in": 72, "cm": 28.3, "mm": 2.83}
_SCREEN = 960  # the width of a desktop's window, in points


def style_of(element: Element) -> Mapping[str, str]:
    return _declared(element.get("style", ""))


@lru_cache(maxsize=4096)
def _declared(style: str) -> Mapping[str, str]:
    pairs = (declaration.partition(":") for declaration in style.lower().split(";"))
    return {name.strip(): value.replace("!important", "").strip() for name, colon, value in pairs if colon}


def points(length: str | None) -> float | None:
    found = _LENGTH.fullmatch(length or "")
    return float(found[1]) * _POINTS[found[2]] if found else None


def apply_sheets(root: Element, sheets: Iterable[str]) -> None:
    """Writes what the style sheets say of each element into its own `style`, in the order of the cascade."""
    import cssselect2
    import tinycss2

    matcher = cssselect2.Matcher()
    for sheet in sheets:
        for rule in _rules(tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True)):
            declarations = [
                (each.important, each.lower_name, tinycss2.serialize(each.value), _string(each.value))
                for each in tinycss2.parse_blocks_contents(rule.content)
                if each.type == "declaration" and _PROPERTIES.fullmatch(each.lower_name)
            ]
            try:
                for selector in cssselect2.compile_selector_list(rule.prelude) if declarations else ():
                    matcher.add_selector(selector, declarations)
            except cssselect2.SelectorError:
                continue  # as a browser passes over a rule that it does not know
    for each in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
        element, styles = each.etree_element, dict[bool, list[str]]({False: [], True: []})
        for _, _, pseudo, declarations in matcher.match(each):
            for important, name, value, string in declarations:
                if pseudo is None:
                    styles[important].append(f"{name}:{value}")
                elif name == "content" and string.isprintable():
                    element.set("data-drawn", string)
        if any(styles.values()):
            style = ";".join([*styles[False], element.get("style", ""), *styles[True]])
            element.set("style", re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", style))


def _string(tokens: list[Any]) -> str:
    return "".join(token.value for token in tokens if token.type == "string")


def _rules(rules: list[Any]) -> Iterator[Any]:
    import tinycss2

    for rule in rules:
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.content:
            name = rule.lower_at_keyword
            if name == "layer" or (name == "media" and is_for_screen(tinycss2.serialize(rule.prelude))):
                yield from _rules(tinycss2.parse_rule_list(rule.content, True, True))


def is_for_screen(media: str) -> bool:
    return any(all(map(_holds, re.split(r"\band\b", query))) for query in media.lower().split(","))


def _holds(condition: str) -> bool:
    if width := re.fullmatch(r"\s*\(\s*(min|max)-width\s*:\s*(\S+?)\s*\)\s*", condition):
        return ((points(width[2]) or 0) <= _SCREEN) == (width[1] == "min")
    return condition.strip().removeprefix("only ") in ("", "all", "screen")
