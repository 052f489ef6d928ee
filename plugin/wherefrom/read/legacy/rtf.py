"""Rewrites an RTF file's text as it shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from wherefrom.language.text import subscript, superscript
from wherefrom.limits import MAX_TEXT_BYTES, check_nesting, check_size
from wherefrom.read.blocks import Block
from wherefrom.read.content import Content, sections, title_of
from wherefrom.read.failures import damaged
from wherefrom.read.legacy.converted import converted
from wherefrom.read.symbols import CHECKED, UNCHECKED, as_drawn, is_symbol_font

_TOKEN = re.compile(
    r"\\([a-zA-Z]+)(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\.|[{}]|[\r\n]+|[^\\{}\r\n]+", re.DOTALL
)
_FONT = re.compile(r"\\f(\d+)(?:\\[a-z]+-?\d* ?|\{[^{}]*\}|\s)*+([^\\{};]+)")
_HEADING_STYLE = re.compile(r"\{\\s(\d+)\b[^{}]{0,2000}?[Hh]eading ([1-9]);")
_SYMBOL_FIELD = re.compile(r'\{\\field\s*\{\\\*\\fldinst[^{}]*?\{?[^{}]*?SYMBOL (\d{1,5}) \\\\f "([^"]+)"')
_CHECK_BOX = re.compile(
    r"\{\\field(?:(?!\\field|\\fldrslt).){0,2000}?\\fftype1(?=\D)(?=(.{0,300}))", re.DOTALL
)
_NOT_BODY = {
    "fonttbl",
    "stylesheet",
    "listtable",
    "listoverridetable",
    "info",
    "fldinst",
    "pict",
    "objdata",
    "listtext",
}
_CHARACTERS = {
    "par",
    "line",
    "tab",
    "emdash",
    "endash",
    "bullet",
    "lquote",
    "rquote",
    "ldblquote",
    "rdblquote",
}
_RAISED, _LOWERED = "\ufdd4", "\ufdd5"  # noncharacters, which stand before each such character
_SHIFTED = re.compile(f"(?:{_RAISED}.)+|(?:{_LOWERED}.)+")


@dataclass(frozen=True)
class _State:
    v: bool = False  # hidden
    deleted: bool = False
    shift: str = ""
    font: str | None = None  # if it is one of symbols
    fallback: int = 1  # how many characters stand in for a \u in older programs
    is_body: bool = True


def read_rtf(data: bytes) -> Content:
    blocks = rtf_blocks(data)
    title = title_of(blocks, None)
    return Content(sections(blocks, title), title)


def rtf_blocks(data: bytes) -> list[Block]:
    check_size(len(data), MAX_TEXT_BYTES * 2)
    source = _SYMBOL_FIELD.sub(
        lambda field: _escaped(as_drawn(chr(int(field[1])), field[2])) + field[0], data.decode("latin-1")
    )
    source = _CHECK_BOX.sub(lambda field: _escaped(_box(field[1])) + field[0], source)
    source = re.sub(r"\{\\object(?=[^{}]*\{\\\*\\objclass Equation)", r"[equation]\g<0>", source)
    return converted("".join(_as_shown(source)).encode("latin-1"), "rtf", _restored)


def _box(options: str) -> str:
    """A result of 25 says that the box is as it is by default."""
    values = dict(reversed(re.findall(r"\\ff(res|defres)(\d+)", options.partition("\\fldrslt")[0])))
    state = values.get("defres") if values.get("res", "25") == "25" else values["res"]
    return CHECKED if state == "1" else UNCHECKED


def _restored(text: str) -> str:
    return _SHIFTED.sub(lambda run: (superscript if run[0][0] == _RAISED else subscript)(run[0][1::2]), text)


def _escaped(text: str) -> str:
    units = memoryview(text.encode("utf-16-le", "replace")).cast("h")
    return "{\\uc1" + "".join(f"\\u{unit}?" for unit in units) + "}"


def _as_shown(source: str) -> Iterator[str]:
    start = max(source.find("\\fonttbl"), 0)
    end = re.compile(r"\\(colortbl|stylesheet|pard)\b|\Z").search(source, start)
    table = _FONT.findall(source, start, end.start() if end else start)
    fonts = {int(number): name for number, name in table if is_symbol_font(name)}
    headings = {f"\\s{number}": int(level) for number, level in _HEADING_STYLE.findall(source)}
    states, position, skipped = [_State()], 0, 0
    while token := _TOKEN.match(source, position):
        written, (word, value, code), state, position = token[0], token.groups(), states[-1], token.end()
        text = chr(int(code, 16)) if code else None if written[0] in "\\{}\r\n" else written
        if written in ("\\{", "\\}", "\\\\", "\\~", "\\_"):
            text = {"~": " ", "_": "-"}.get(written[1], written[1])
        if word == "u" and value:
            text = chr(int(value) % 65_536)
        if written == "{":
            states.append(state)
            check_nesting(len(states))
        elif written == "}" and len(states) > 1:
            states.pop()
        elif word == "bin":
            position += max(0, int(value or 0))
            written = source[token.start() : position]
        elif word and text is None:
            states[-1] = _after(state, word, value, fonts)
        is_gone = state.is_body and (state.v or state.deleted)
        if text is not None and state.is_body and (is_gone or state.shift or state.font):
            if word == "u":
                skipped = state.fallback
            else:
                text, skipped = text[skipped:], max(0, skipped - len(text))
            shown = "" if is_gone else as_drawn(text, state.font)
            # A byte's character is for anydoc to say, which knows the code page.
            is_byte = code and text and not state.font and not is_gone and not text.isascii()
            yield written if is_byte else _escaped("".join(state.shift + each for each in shown))
        elif word == "s" and state.is_body and (level := headings.get(written.strip())):
            yield f"{written}\\outlinelevel{level - 1} "  # by which alone anydoc knows a heading
        elif not (is_gone and word in _CHARACTERS):
            yield written
        skipped = 0 if written in "{}" else skipped
    if len(states) > 1:
        raise damaged()


def _after(state: _State, word: str, value: str | None, fonts: dict[int, str]) -> _State:
    is_on = value != "0"
    if word in _NOT_BODY:
        return replace(state, is_body=False)
    match word:
        case "v":
            return replace(state, v=is_on)
        case "deleted" | "mvf":
            return replace(state, deleted=is_on)
        case "super" | "sub" | "nosupersub":
            return replace(state, shift={"super": _RAISED, "sub": _LOWERED}.get(word, "") * is_on)
        case "f":
            return replace(state, font=fonts.get(int(value or 0)))
        case "uc":
            return replace(state, fallback=max(0, int(value or 0)))
        case "plain" | "footnote":
            return _State(fallback=state.fallback, is_body=state.is_body)
    return state
