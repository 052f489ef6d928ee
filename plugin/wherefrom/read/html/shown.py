"""Leaves in an HTML tree what a browser shows: no hidden or struck text, and words for what it draws."""

import re
from collections.abc import Callable, Mapping, Sequence

from lxml import etree

from wherefrom.language.text import clean
from wherefrom.read.formulas import from_mathml
from wherefrom.read.html.css import apply_sheets, is_for_screen, points, style_of
from wherefrom.read.html.markup import Element, empty, text_of
from wherefrom.read.symbols import CHECKED, UNCHECKED, as_drawn, is_symbol_font

_NOT_TEXT = "script style template svg iframe object canvas audio video select rt rp annotation del s strike"
_FOR_SCREEN_READERS = re.compile(r"\b(sr-only|visually-?hidden|screen-reader-text)\b", re.IGNORECASE)
# The names that icon fonts share, as in "fa-check" and "bi-x-circle".
_ICON = re.compile(
    r"\b(?:fa|bi|glyphicon|icon|mdi|lucide|octicon)-(?:circle-|square-)?"
    r"(?:(check|tick|ok)|times|xmark|x|cross|close|remove|ban)(?:box|-marked|-circle|-square|-fill|-lg|-o)*(?![\w-])"
)
_TYPED_FIELDS = ("text", "number", "date", "time", "email", "tel", "url")
_WHITE = ("white", "#fff", "#ffffff", "rgb(255,255,255)", "rgb(255, 255, 255)")


def as_shown(root: Element, sheets: Sequence[str] = ()) -> None:
    """`sheets` are the style sheets that it links to, where they are at hand."""
    own = [style.text or "" for style in root.iter("style") if is_for_screen(style.get("media", ""))]
    if own or sheets:
        apply_sheets(root, [*sheets, *own])
    is_on_white = not any("background" in sheet for sheet in (*own, *sheets)) and not root.xpath(
        "//*[@bgcolor or @background or contains(@style, 'background')] | //link[@rel='stylesheet']"
    )
    _write_out_formulas(root)
    _write_out_controls(root)
    _write_out_icons(root)
    etree.strip_elements(root, *_NOT_TEXT.split(), with_tail=False)
    opened = {
        name
        for each in root.iterfind(".//*[@aria-controls]")
        for name in each.get("aria-controls", "").split()
    }
    length = len(text_of(root))

    def is_gone(element: Element) -> bool:
        if not element.attrib or not _is_hidden(element, is_on_white) or _opens(element, opened):
            return False
        # A page may be hidden whole until its scripts have run.
        if len(text_of(element)) == length or element.tag == "body" or element.find(".//main") is not None:
            return False
        element.tag = "span"  # so that it takes no cell's place and no item's number
        return True

    drop(root, is_gone)
    for element in root.iterfind(".//*[@style]"):
        _restyle(element, style_of(element))


def drop(root: Element, unwanted: Callable[[Element], bool]) -> None:
    pending = list(root)
    while pending:
        element = pending.pop()
        if unwanted(element):
            empty(element)
        else:
            pending.extend(element)


def _put(element: Element, text: str) -> None:
    style = element.get("style") if element.tag != "input" or element.get("type") == "text" else None
    empty(element)
    element.tag, element.text = "span", re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text)
    if style:
        element.set("style", style)


def _write_out_formulas(root: Element) -> None:
    for math in list(root.iter("math", "m:math", "mml:math")):
        wrapper = math.getparent()
        if wrapper is not None and len(wrapper) == 1 and text_of(wrapper) == text_of(math):
            # It is often hidden, beside a picture of itself that is made of images or of styled letters.
            twins = [*wrapper.itersiblings(), *wrapper.itersiblings(preceding=True)]
            for twin in (each for each in twins if each.get("aria-hidden") == "true"):
                empty(twin)
                wrapper.attrib.clear()
        _put(math, from_mathml(math))


def _write_out_controls(root: Element) -> None:
    for control in list(root.iter("input", "select")):
        kind = control.get("type", "text").lower()
        if control.tag == "select":
            chosen = [option for option in control.iter("option") if option.get("selected") is not None]
            _put(control, f" {', '.join(map(text_of, chosen))} ")
        elif kind in ("checkbox", "radio") and not _is_hidden(control, False):
            _put(control, f" {UNCHECKED if control.get('checked') is None else CHECKED} ")
        elif kind in _TYPED_FIELDS and control.get("value"):
            _put(control, f" {control.get('value')} ")


def _write_out_icons(root: Element) -> None:
    """A tick or a cross says whether an item or a cell holds."""
    for place in list(root.iter("td", "li")):
        for each in list(place.iter("td", "i", "svg", "span", "img")):
            if each.tag != "svg" and (len(each) or (each.text or "").strip()):
                continue
            icon = _ICON.search(each.get("class", ""))
            drawn = each.get("data-drawn", "")
            label = _label(each) if each.tag in ("svg", "i") or icon else ""
            if each.tag == "td":
                each.text = drawn
            elif label and (place.tag == "td" or icon):
                _put(each, f" {label} ")
            elif (spoken := _spoken_for(each)) is not None:
                spoken.attrib.clear()
                spoken.text = f" {spoken.text or ''} "
            elif icon or drawn:
                _put(each, f" {('✓' if icon[1] else '✗') if icon else drawn} ")
            elif each.tag == "svg" and place.tag == "td" and not text_of(place):
                _put(each, "[icon]")
        is_all_spoken = (
            len(place) == 1 and _is_for_screen_readers(place[0]) and text_of(place) == text_of(place[0])
        )
        if place.tag == "td" and is_all_spoken:  # the cell's background is its icon
            place[0].attrib.clear()


def _label(icon: Element) -> str:
    return clean(
        icon.get("aria-label") or icon.get("title") or icon.findtext("title") or icon.get("alt") or ""
    )


def _spoken_for(icon: Element) -> Element | None:
    beside = (each for each in (icon.getnext(), icon.getprevious()) if each is not None)
    return next(filter(_is_for_screen_readers, beside), None)


def _is_for_screen_readers(element: Element) -> bool:
    return bool(_FOR_SCREEN_READERS.search(element.get("class", ""))) or _is_off_screen(style_of(element))


def _is_off_screen(style: Mapping[str, str]) -> bool:
    is_placed = style.get("position") in ("absolute", "fixed", "relative")
    offsets = ("text-indent", "margin-left", *(("left", "top") if is_placed else ()))
    is_clipped = is_placed and bool(re.match(r"rect\(\s*[01](px)?\b[ ,]+[01](px)?\b", style.get("clip", "")))
    return is_clipped or any((points(style.get(name)) or 0) < -600 for name in offsets)


def _is_hidden(element: Element, is_on_white: bool) -> bool:
    if element.get("hidden") not in (None, "until-found"):
        return True
    if not (style := style_of(element)):
        return False
    is_folded = style.get("overflow") == "hidden" and 0 in map(
        points, (style.get("height"), style.get("max-height"))
    )
    # A size of nothing also closes the gaps between blocks, which then set their own.
    is_tiny = 0 <= (size if (size := points(style.get("font-size"))) is not None else 9) <= 1 and not len(
        element
    )
    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or points(style.get("opacity")) == 0
        or style.get("color") == "transparent"
        or (is_on_white and style.get("color") in _WHITE)
        or is_folded
        or is_tiny
        or _is_off_screen(style)
    )


def _opens(element: Element, opened: set[str]) -> bool:
    """Whether a reader sees it with a click: a tab, an accordion's answer, a row of a folded table."""
    is_folded_row = element.tag == "tr" and any(
        "collaps" in table.get("class", "") for table in element.iterancestors("table")
    )
    return element.get("role") in ("tabpanel", "region") or element.get("id") in opened or is_folded_row


def _restyle(element: Element, style: Mapping[str, str]) -> None:
    if "line-through" in style.get("text-decoration-line", style.get("text-decoration", "")):
        for each in element.iter():  # its cells and items keep their places
            each.text = None
            each.tail = each.tail if each is element else None
    if is_symbol_font(font := style.get("font-family")) and element.text:
        element.text = as_drawn(element.text, font)
    if element.tag == "span":
        is_lifted = style.get("position") == "relative" and (points(style.get("top")) or 0) < -1
        position = "super" if is_lifted and len(text_of(element)) < 6 else style.get("vertical-align", "")
        element.tag = {"super": "sup", "sub": "sub"}.get(position, "span")
