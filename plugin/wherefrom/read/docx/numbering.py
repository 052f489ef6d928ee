"""The bullet or number that Word prints before a paragraph."""

import re
from collections import defaultdict
from dataclasses import dataclass

from wherefrom.read.archive import Element
from wherefrom.read.blocks import BULLET_MARKER
from wherefrom.read.docx.package import W, child, is_on, number, setting
from wherefrom.read.docx.styles import Styles
from wherefrom.read.numerals import numeral
from wherefrom.read.symbols import as_drawn

_KINDS = {"decimalZero": "01", "lowerRoman": "i", "upperRoman": "I", "ordinal": "1st", "cardinalText": "One",
          "ordinalText": "First", "decimalEnclosedCircle": "①", "chicago": "*", "chineseCounting": "一",
          "chineseCountingThousand": "一", "japaneseCounting": "一", "russianLower": "а",
          "russianUpper": "А"}  # fmt: skip


@dataclass(frozen=True)
class ListPlace:
    marker: str
    depth: int
    level: Element | None  # its definition


class Numbering:
    def __init__(self, numbering: Element, styles: Styles) -> None:
        self._styles = styles
        self._schemes = {each.get(f"{W}abstractNumId"): each for each in numbering.iter(f"{W}abstractNum")}
        self._lists = {item.get(f"{W}numId"): item for item in numbering.iter(f"{W}num")}
        self._levels: dict[str | None, dict[int, Element]] = {}
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._restarts: dict[str | None, dict[int, int]] = defaultdict(dict)  # that are still to come

    def next(self, paragraph: Element) -> ListPlace | None:
        """Such as "4.2" or "(b)", by which other clauses refer to this one. Call it in document order."""
        list_id = self._styles.inherited(paragraph, "numPr", "numId")
        if (scheme := self._scheme(list_id)) is None:
            return None
        levels, counts = self._levels_of(list_id, scheme), self._counts[scheme]
        depth = self._depth(paragraph, levels)
        level = levels.get(depth)

        def first(position: int) -> int:
            return number(setting(levels.get(position), "start"), 1)

        def printed(placeholder: re.Match[str]) -> str:
            position = int(placeholder[1]) - 1
            form = setting(levels.get(position), "numFmt") or ""
            is_legal = is_on(setting(level, "isLgl")) and form != "decimalZero"
            return formatted(counts.setdefault(position, first(position)), "" if is_legal else form)

        counts[depth] = self._restarts[list_id].pop(depth, counts.get(depth, first(depth) - 1) + 1)
        for deeper in [position for position in counts if position > depth]:
            if depth < number(setting(levels.get(deeper), "lvlRestart"), deeper):
                del counts[deeper]
        text = setting(level, "lvlText") or ""
        if setting(level, "numFmt") != "bullet":
            return ListPlace(re.sub(r"%([1-9])", printed, text).strip(), depth, level)
        fonts = child(level, "rPr", "rFonts")
        drawn = as_drawn(text, None if fonts is None else fonts.get(f"{W}ascii"))
        # A box or a cross says something of its item.
        return ListPlace(
            f"{BULLET_MARKER} {drawn}" if drawn in tuple("☐☑☒✗") else BULLET_MARKER, depth, level
        )

    def _scheme(self, list_id: str | None) -> Element | None:
        """A list may only name a numbering style, which names the list that has the levels."""
        scheme = self._schemes.get(setting(self._lists.get(list_id), "abstractNumId"))
        if style := setting(scheme, "numStyleLink"):
            linked = self._lists.get(self._styles.setting(style, "pPr", "numPr", "numId"))
            defining = (each for each in self._schemes.values() if setting(each, "styleLink") == style)
            return next(defining, self._schemes.get(setting(linked, "abstractNumId")))
        return scheme

    def _levels_of(self, list_id: str | None, scheme: Element) -> dict[int, Element]:
        if list_id not in self._levels:
            levels = {number(level.get(f"{W}ilvl"), 0): level for level in scheme.iter(f"{W}lvl")}
            for override in self._lists[list_id].iter(f"{W}lvlOverride"):
                position = number(override.get(f"{W}ilvl"), 0)
                levels.update((position, level) for level in override.iter(f"{W}lvl"))
                if start := setting(override, "startOverride"):
                    self._restarts[list_id][position] = number(start, 1)
            self._levels[list_id] = levels
        return self._levels[list_id]

    def _depth(self, paragraph: Element, levels: dict[int, Element]) -> int:
        """Stated by the paragraph, else by the level that names its style, else by that style."""
        if stated := setting(paragraph, "pPr", "numPr", "ilvl"):
            return number(stated, 0)
        linked = {setting(level, "pStyle"): position for position, level in levels.items()}
        for style in self._styles.lineage(self._styles.of(paragraph)):
            if style.get(f"{W}styleId") in linked:
                return linked[style.get(f"{W}styleId")]
            if stated := setting(style, "pPr", "numPr", "ilvl"):
                return number(stated, 0)
        return 0


def formatted(count: int, form: str) -> str:
    if form.endswith("Letter"):
        return numeral(count, "a" if form.startswith("lower") else "A", doubled=True)
    return "" if form in ("none", "bullet") else numeral(count, _KINDS.get(form, "1"))
