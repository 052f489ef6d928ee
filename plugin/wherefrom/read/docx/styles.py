"""What a paragraph's style and numbering say: whether it is a heading, and the number that Word prints."""

import re
from collections import defaultdict

from wherefrom.read.docx.package import Element, Package, W, is_on, number, setting

_ROMAN = (("m", 1000), ("cm", 900), ("d", 500), ("cd", 400), ("c", 100), ("xc", 90), ("l", 50), ("xl", 40),
          ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))  # fmt: skip


class Styles:
    def __init__(self, package: Package) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in package.styles.iter(f"{W}style")}
        schemes = package.numbering.iter(f"{W}abstractNum")
        self._schemes = {scheme.get(f"{W}abstractNumId"): scheme for scheme in schemes}
        self._lists = {item.get(f"{W}numId"): item for item in package.numbering.iter(f"{W}num")}
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._started: set[str | None] = set()

    def name(self, paragraph: Element) -> str:
        identifier = setting(paragraph, "pPr", "pStyle")
        return (setting(self._styles.get(identifier), "name") or identifier or "").lower()

    def heading_level(self, paragraph: Element) -> int | None:
        """0 for the title."""
        name = self.name(paragraph)
        if name == "title":
            return 0
        if named := re.fullmatch(r"heading ?([1-9])", name):
            return int(named[1])
        level = number(self._inherited(paragraph, "outlineLvl"), 9)
        return level + 1 if level < 9 else None

    def is_listed(self, paragraph: Element) -> bool:
        return self._inherited(paragraph, "numPr", "numId") not in (None, "0")

    def sets_first_row_apart(self, table: Element) -> bool:
        """Word's own table styles make the header bold, and leave no mark on its cells."""
        style = self._styles.get(setting(table, "tblPr", "tblStyle"))
        look = table.find(f"{W}tblPr/{W}tblLook")
        if style is None or look is None or not is_on(look.get(f"{W}firstRow")):
            return False
        return is_on(setting(style.find(f"{W}tblStylePr[@{W}type='firstRow']"), "rPr", "b"))

    def next_label(self, paragraph: Element) -> str:
        """Such as "4.2" or "(b)", by which other clauses refer to this one. Call it in document order."""
        list_id = self._inherited(paragraph, "numPr", "numId")
        scheme_id = setting(self._lists.get(list_id), "abstractNumId")
        if scheme_id not in self._schemes:
            return ""
        levels = {number(item.get(f"{W}ilvl"), 0): item for item in self._schemes[scheme_id].iter(f"{W}lvl")}
        counts = self._counts[scheme_id]
        for override in self._lists[list_id].iter(f"{W}lvlOverride"):
            position = number(override.get(f"{W}ilvl"), 0)
            levels.update((position, level) for level in override.iter(f"{W}lvl"))
            if list_id not in self._started and (start := setting(override, "startOverride")):
                counts[position] = number(start, 1) - 1
        self._started.add(list_id)

        def first(position: int) -> int:
            return number(setting(levels.get(position), "start"), 1)

        def printed(placeholder: re.Match[str]) -> str:
            position = int(placeholder[1]) - 1
            count = counts.setdefault(position, first(position))
            return _formatted(count, setting(levels.get(position), "numFmt") or "")

        depth = number(self._inherited(paragraph, "numPr", "ilvl"), 0)
        counts[depth] = counts.get(depth, first(depth) - 1) + 1
        for deeper in [position for position in counts if position > depth]:
            del counts[deeper]
        if setting(levels.get(depth), "numFmt") in ("bullet", "none"):
            return ""
        return re.sub(r"%([1-9])", printed, setting(levels.get(depth), "lvlText") or "")

    def _inherited(self, paragraph: Element, *path: str) -> str | None:
        value = setting(paragraph, "pPr", *path)
        identifier, seen = setting(paragraph, "pPr", "pStyle"), set()
        while value is None and identifier in self._styles and identifier not in seen:
            seen.add(identifier)
            style = self._styles[identifier]
            value, identifier = setting(style, "pPr", *path), setting(style, "basedOn")
        return value


def _formatted(count: int, form: str) -> str:
    text = f"{count:02}" if form == "decimalZero" else str(count)
    if form.endswith("Letter") and 0 < count < 800:
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    elif form.endswith("Roman") and 0 < count < 4000:
        text = ""
        for letters, value in _ROMAN:
            times, count = divmod(count, value)
            text += letters * times
    return text.upper() if form.startswith("upper") else text
