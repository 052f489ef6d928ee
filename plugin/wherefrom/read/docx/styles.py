"""What a paragraph's and a run's styles say, through all that they are based on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from wherefrom.read.archive import Element
from wherefrom.read.docx.package import W, child, is_on, number, setting

_RUN_PROPERTIES = {
    W + name: name for name in ["b", "strike", "dstrike", "vanish", "vertAlign", "color", "shd", "highlight"]
}


@dataclass(frozen=True)
class Look:
    struck: bool
    hidden: bool
    white: bool  # with no colour of its own behind it
    bold: bool
    position: str | None
    font: str | None


class Styles:
    def __init__(self, styles: Element) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in styles.iter(f"{W}style")}
        defaults = (name for name, style in self._styles.items() if is_on(style.get(f"{W}default")))
        self._normal = next((n for n in defaults if self._styles[n].get(f"{W}type") == "paragraph"), None)
        self._settings: dict[tuple[str | None, ...], str | None] = {}
        self._looks: dict[tuple[object, ...], Look] = {}

    def of(self, paragraph: Element) -> str | None:
        return setting(paragraph, "pPr", "pStyle") or self._normal

    def lineage(self, identifier: str | None) -> Iterator[Element]:
        """The style, and then each that it is based on."""
        seen = set()
        while identifier in self._styles and identifier not in seen:
            seen.add(identifier)
            yield self._styles[identifier]
            identifier = setting(self._styles[identifier], "basedOn")

    def setting(self, identifier: str | None, *path: str) -> str | None:
        if (key := (identifier, *path)) not in self._settings:
            values = (setting(style, *path) for style in self.lineage(identifier))
            self._settings[key] = next((value for value in values if value is not None), None)
        return self._settings[key]

    def inherited(self, paragraph: Element, *path: str) -> str | None:
        value = setting(paragraph, "pPr", *path)
        return self.setting(self.of(paragraph), "pPr", *path) if value is None else value

    def name(self, paragraph: Element) -> str:
        identifier = self.of(paragraph)
        return (setting(self._styles.get(identifier), "name") or identifier or "").lower()

    def heading_level(self, paragraph: Element) -> int | None:
        """0 for the title."""
        name = self.name(paragraph)
        if name == "title":
            return 0
        if named := re.fullmatch(r"heading ?([1-9])", name):
            return int(named[1])
        level = number(self.inherited(paragraph, "outlineLvl"), 9)
        return level + 1 if level < 9 else None

    def indent(self, paragraph: Element, list_level: Element | None) -> tuple[int, int]:
        """Of its lines, and how far the first hangs to the left of them, in twentieths of a point."""
        owners = (paragraph, list_level, *self.lineage(self.of(paragraph)))
        found: dict[str, str | None] = {}
        for indent in (child(owner, "pPr", "ind") for owner in owners):
            if indent is not None:
                hanging = "0" if indent.get(f"{W}firstLine") else None
                found["left"] = found.get("left") or indent.get(f"{W}left") or indent.get(f"{W}start")
                found["hanging"] = found.get("hanging") or indent.get(f"{W}hanging", hanging)
        return number(found.get("left"), 0), number(found.get("hanging"), 0)

    def sets_first_row_apart(self, table: Element) -> bool:
        """Word's own table styles make the header bold, and leave no mark on its cells."""
        style = self._styles.get(setting(table, "tblPr", "tblStyle"))
        look = child(table, "tblPr", "tblLook")
        if style is None or look is None or not is_on(look.get(f"{W}firstRow")):
            return False
        return is_on(setting(style.find(f"{W}tblStylePr[@{W}type='firstRow']"), "rPr", "b"))

    def look(self, properties: Element | None, paragraph_style: str | None) -> Look:
        """Of a run with these properties."""
        own = _stated(properties)
        key = (paragraph_style, *own.items())
        if key not in self._looks:
            paragraph, run = self._of_style(paragraph_style), self._of_style(own.get("rStyle"))
            values = paragraph | run | own

            def toggled(name: str) -> bool:
                """A run's style undoes what its paragraph's style does, if it says the same."""
                return is_on(own[name]) if name in own else is_on(paragraph.get(name)) != is_on(run.get(name))

            self._looks[key] = Look(
                struck=toggled("strike") or is_on(values.get("dstrike")),
                hidden=toggled("vanish"),
                white=values.get("color", "").upper() == "FFFFFF"
                and not {"shd", "highlight"} & values.keys(),
                bold=toggled("b"),
                position=values.get("vertAlign"),
                font=values.get("font"),
            )
        return self._looks[key]

    def _of_style(self, identifier: str | None) -> dict[str, str]:
        styles = reversed(list(self.lineage(identifier)))
        return {name: value for style in styles for name, value in _stated(child(style, "rPr")).items()}


def _stated(properties: Element | None) -> dict[str, str]:
    found = {}
    for each in () if properties is None else properties:
        if name := _RUN_PROPERTIES.get(tag := each.tag):
            found[name] = each.get(f"{W}val", "1")
        elif tag == f"{W}rStyle":
            found["rStyle"] = each.get(f"{W}val", "")
        elif tag == f"{W}rFonts" and (font := each.get(f"{W}asciiTheme") or each.get(f"{W}ascii")):
            found["font"] = font
    return found
