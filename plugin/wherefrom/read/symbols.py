"""Fonts in which a letter's code draws something else: in Symbol, "m" is µ and "-" is a minus."""

from functools import lru_cache

CHECKED, UNCHECKED = "☑", "☐"

_SYMBOL = dict(enumerate(
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼", 0x20
)) | dict(enumerate(
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ 〉∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭", 0xA0
))  # fmt: skip
_WINGDINGS = {
    0x20: " ", 0x22: "✂", 0x28: "☎", 0x29: "✆", 0x2A: "✉", 0x2B: "✉", 0x43: "👍", 0x44: "👎", 0x45: "☜",
    0x46: "☞", 0x4A: "☺", 0x4B: "😐", 0x4C: "☹", 0x4E: "☠", 0x6C: "●", 0x6D: "○", 0x6E: "■", 0x6F: "☐",
    0x70: "☐", 0x71: "☐", 0x72: "☐", 0x73: "◆", 0x74: "◆", 0x75: "◆", 0x76: "❖", 0x77: "◆", 0x78: "☒",
    0x9E: "·", 0x9F: "•", 0xA0: "▪", 0xA1: "○", 0xA2: "○", 0xA4: "◉", 0xA5: "◎", 0xA7: "▪", 0xA8: "☐",
    0xAB: "★", 0xD8: "➢", 0xDF: "←", 0xE0: "→", 0xE1: "↑", 0xE2: "↓", 0xE7: "←", 0xE8: "→", 0xE9: "↑",
    0xEA: "↓", 0xEF: "⇦", 0xF0: "⇨", 0xF1: "⇧", 0xF2: "⇩", 0xF3: "⇔", 0xFB: "✗", 0xFC: "✓", 0xFD: "☒",
    0xFE: "☑",
} | dict(enumerate("⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿", 0x80))  # fmt: skip
_WINGDINGS_2 = {
    0x20: " ", 0x2A: "☐", 0x30: "☐", 0x35: "☐", 0x4F: "✗", 0x50: "✓", 0x51: "☒", 0x52: "☑", 0x53: "☒",
    0x54: "☒", 0x97: "●", 0x98: "●", 0x99: "○", 0x9A: "○", 0xA1: "■", 0xA2: "■", 0xA3: "☐", 0xA4: "☐",
}  # fmt: skip
_WINGDINGS_3 = {0x20: " ", 0x70: "▲", 0x71: "▼", 0x74: "◀", 0x75: "▶", 0x7D: "▶"}
_WEBDINGS = {
    0x20: " ",
    0x34: "▶",
    0x35: "▲",
    0x36: "▼",
    0x3D: "●",
    0x61: "✓",
    0x63: "☐",
    0x67: "■",
    0x72: "✗",
}
_FONTS = {
    "symbol": _SYMBOL,
    "symbolmt": _SYMBOL,
    "wingdings": _WINGDINGS,
    "wingdings2": _WINGDINGS_2,
    "wingdings3": _WINGDINGS_3,
    "webdings": _WEBDINGS,
    "marlett": {0x20: " ", 0x61: "✓", 0x62: "✓", 0x72: "✗"},
}


@lru_cache(maxsize=256)
def _table(font: str) -> dict[int, str] | None:
    family = font.lower().split(",")[0].rpartition("+")[2].strip("'\" ")
    return _FONTS.get(family.removesuffix("-regular").replace(" ", ""))


def is_symbol_font(font: str | None) -> bool:
    return bool(font) and _table(font) is not None


def as_drawn(text: str, font: str | None) -> str:
    """A picture that has no character here is U+FFFD, never the letter that stands for it."""
    table = _table(font) if font else None
    if table is None:
        return text
    return "".join(
        table.get(code, "\ufffd") if (code := _code(letter)) >= 0x20 else letter for letter in text
    )


def _code(letter: str) -> int:
    """Its place in the font, which programs also write in the private use area. Else 0."""
    code = ord(letter)
    return code & 0xFF if (code < 0x100 and code != 0xA0) or 0xF000 <= code <= 0xF0FF else 0
