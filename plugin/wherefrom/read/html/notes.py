"""Finds a page's footnotes by the links that lead to them."""

import re
from urllib.parse import unquote

from wherefrom.read.blocks import Notes, line_of
from wherefrom.read.html.markup import HEADINGS, Element, blocks_in, empty, text_of

_HOLDERS = ("li", "p", "div", "aside", "dd", "td")
_NOTE = re.compile(r"note|\bfn|ftn", re.IGNORECASE)


def take_notes(root: Element) -> Notes:
    """Takes each note out of the tree, and leaves its mark in place of each link to it."""
    notes, marks = Notes(), dict[Element, str]()
    links = [link for link in root.iter("a") if _is_mark(link)]
    if not links:
        return notes
    targets = {element.get("id") or element.get("name"): element for element in root.iter()}
    order = {element: position for position, element in enumerate(root.iter())}
    for link in links:
        target = targets.get(unquote(link.get("href", "").partition("#")[2]))
        if target is None or root not in link.iterancestors():  # the way back, from a note that was taken
            continue
        label = text_of(link).strip("[]()").partition(":")[0]
        holder = next((each for each in (target, *target.iterancestors()) if each.tag in _HOLDERS), None)
        if holder is None or not (
            holder in marks or (order[holder] > order[link] and _is_note(holder, link, label))
        ):
            continue
        if holder not in marks:
            marks[holder] = notes.mark(label, _text(holder, label))
            empty(holder)
        mark = next((sup for sup in link.iterancestors("sup") if text_of(sup) == text_of(link)), link)
        empty(mark)
        mark.tag, mark.text = "span", marks[holder]
    return notes


def _is_mark(link: Element) -> bool:
    if "#" not in link.get("href", "") or not 0 < len(text := text_of(link)) < 9:
        return False
    is_raised = link.find(".//sup") is not None or next(link.iterancestors("sup"), None) is not None
    return is_raised or text[0] in "[*†‡" or "noteref" in f"{link.get('role')} {link.get('epub:type')}"


def _is_note(holder: Element, link: Element, label: str) -> bool:
    """Not a section or a clause to which the text only points."""
    if next(holder.iter(*HEADINGS), None) is not None:
        return False
    named = " ".join(map(str, [link.get("href"), *holder.attrib.values(), *link.attrib.values()]))
    return bool(_NOTE.search(named) or _own_label(label).match(text_of(holder)))


def _own_label(label: str) -> re.Pattern[str]:
    return re.compile(rf"[\[(]?{re.escape(label)}(?:[\]).:]+\s*|\s+|(?=[A-Z]))")


def _text(holder: Element, label: str) -> str:
    for raised in list(holder.iter("sup", "a")):
        if text_of(raised).strip("[]().") == label:
            empty(raised)
    text = " ".join(map(line_of, blocks_in(holder))).lstrip(". ")
    own = None if holder.tag == "li" else _own_label(label).match(text)
    return text[own.end() :] if own else text
