"""The text of one paragraph, as its runs show it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from wherefrom.language.text import subscript, superscript
from wherefrom.read.archive import Element, R
from wherefrom.read.docx.changes import JOINED
from wherefrom.read.docx.package import W, child, is_on, number, setting
from wherefrom.read.docx.styles import Look, Styles
from wherefrom.read.formulas import OFFICE_MATH, fraction, from_office_math
from wherefrom.read.symbols import CHECKED, UNCHECKED, as_drawn
from wherefrom.read.unstyled import PAGE, without_page_label

_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": " ", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_SYMBOL_FIELD = re.compile(r'\s*SYMBOL\s+(\d{1,5})\b(?:.*\\f\s*"([^"]+)")?')
_FRACTION_FIELD = re.compile(r"\s*EQ\s+\\[fF]\(([^,;()]+)[,;]([^()]+)\)\s*$")
_PAGE_FIELD = re.compile(r"\s*(PAGE|NUMPAGES|SECTIONPAGES)\b")
_NOT_BODY = (f"{W}tc", f"{W}txbxContent", f"{W}hdr", f"{W}ftr")


@dataclass
class Runs:
    """What a paragraph holds."""

    text: str = ""
    looks: list[Look] = field(default_factory=list)  # of the runs that show something
    boxes: list[Element] = field(default_factory=list)
    diagrams: list[str] = field(default_factory=list)  # the ids of SmartArt and charts

    @property
    def is_bold(self) -> bool:
        return bool(self.looks) and all(look.bold for look in self.looks)


@dataclass
class _Field:
    instruction: str = ""
    shows: bool = False  # what comes before its result is not on the page


class RunReader:
    """Takes paragraphs in order, since a field may run over several."""

    def __init__(self, styles: Styles, note: Callable[[Element], str], *, on_white: bool) -> None:
        self._styles, self._note, self._on_white = styles, note, on_white
        self._fields: list[_Field] = []

    def read(self, paragraph: Element) -> Runs:
        self._fields = [each for each in self._fields if each.shows]
        runs = Runs()
        runs.text = without_page_label("".join(self._pieces(paragraph, self._styles.of(paragraph), runs)))
        return runs

    def _pieces(self, element: Element, style: str | None, runs: Runs) -> Iterator[str]:
        for each in element:
            tag = each.tag
            if tag == f"{W}r":
                look = self._styles.look(child(each, "rPr"), style)
                is_seen = not (look.struck or look.hidden or (look.white and self._is_on_white(each)))
                text = "".join(self._run(each, look, runs if is_seen else None))
                if is_seen and text:
                    runs.looks += [] if text.isspace() else [look]
                    yield text
            elif tag in (f"{OFFICE_MATH}oMath", f"{OFFICE_MATH}oMathPara"):
                yield from_office_math(each)
            elif tag == JOINED:
                yield from self._pieces(each, self._styles.of(each), runs)
            elif tag == f"{W}fldSimple" and _PAGE_FIELD.match(each.get(f"{W}instr", "")):
                yield PAGE
            elif tag != f"{W}pPr":
                yield from self._pieces(each, style, runs)

    def _run(self, run: Element, look: Look, runs: Runs | None) -> Iterator[str]:
        """`runs` is None if it is not seen, when only its part in a field counts."""
        for each in run:
            tag = each.tag
            if tag == f"{W}fldChar":
                yield self._field(each, look)
            elif tag == f"{W}instrText" and self._fields:
                self._fields[-1].instruction += each.text or ""
            elif runs is None or tag == f"{W}rPr" or not all(opened.shows for opened in self._fields):
                pass
            elif tag == f"{W}t":
                text = as_drawn(each.text or "", look.font)
                if look.position == "superscript":
                    text = superscript(text)
                yield subscript(text) if look.position == "subscript" else text
            elif tag in _CHARACTERS:
                yield " " if each.get(f"{W}type") in ("page", "column") else _CHARACTERS[tag]
            elif tag == f"{W}sym":
                code = each.get(f"{W}char", "")
                yield _symbol(
                    int(code, 16) if re.fullmatch("(?i)[0-9a-f]{1,4}", code) else 0, each.get(f"{W}font")
                )
            elif tag in (f"{W}footnoteReference", f"{W}endnoteReference"):
                yield self._note(each)
                if is_on(each.get(f"{W}customMarkFollows")):
                    return
            elif tag == f"{W}ruby":
                yield from self._pieces(each, None, runs)
            else:
                yield _drawing(each, runs)

    def _field(self, mark: Element, look: Look) -> str:
        kind = mark.get(f"{W}fldCharType")
        if kind == "begin":
            self._fields.append(_Field())
            return _form_value(child(mark, "ffData"))
        if self._fields and kind == "separate":
            instruction = self._fields[-1].instruction
            self._fields[-1].shows = not _PAGE_FIELD.match(instruction) and "FORMDROPDOWN" not in instruction
        elif self._fields and not (ended := self._fields.pop()).shows:
            if _PAGE_FIELD.match(ended.instruction):
                return PAGE
            if symbol := _SYMBOL_FIELD.match(ended.instruction):
                return _symbol(int(symbol[1]), symbol[2] or look.font)
            if parts := _FRACTION_FIELD.match(ended.instruction):
                return fraction(parts[1], parts[2])
        return ""

    def _is_on_white(self, run: Element) -> bool:
        paragraph = next(run.iterancestors(f"{W}p"))
        is_shaded = self._styles.inherited(paragraph, "shd") is not None
        return self._on_white and not is_shaded and next(run.iterancestors(*_NOT_BODY), None) is None


def _symbol(code: int, font: str | None) -> str:
    drawn = as_drawn(chr(code), font)
    return drawn if drawn.isprintable() else "\ufffd"


def _form_value(data: Element | None) -> str:
    """Of a check box or a list of choices in a form of the older kind."""
    if (box := child(data, "checkBox")) is not None:
        return CHECKED if is_on(setting(box, "checked") or setting(box, "default")) else UNCHECKED
    if (choices := child(data, "ddList")) is not None:
        entries = dict(enumerate(entry.get(f"{W}val", "") for entry in choices.iter(f"{W}listEntry")))
        return entries.get(number(setting(choices, "result") or setting(choices, "default"), 0), "")
    return ""


def _drawing(drawing: Element, runs: Runs) -> str:
    if any(is_on(each.get("hidden")) for each in drawing.iter("{*}docPr")):
        return ""
    boxes = list(drawing.iter(f"{W}txbxContent"))
    runs.boxes += [box for box in boxes if not set(box.iterancestors(f"{W}txbxContent")) & set(boxes)]
    links = (each.get(f"{R}dm") or each.get(f"{R}id") for each in drawing.iter("{*}relIds", "{*}chart"))
    runs.diagrams += filter(None, links)
    # An equation of the older editors is a picture. Left out, it would change what its sentence says.
    programs = (each.get("ProgID", "") for each in drawing.iter("{*}OLEObject"))
    return "[equation]" if any(program.startswith("Equation") for program in programs) else ""
