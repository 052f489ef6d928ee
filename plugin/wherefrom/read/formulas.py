"""Equations on one line, so that ¾ is not 34 and 10⁵ is not 105."""

import re

from lxml.etree import _Element as Element

from wherefrom.language.text import BEFORE_A_FRACTION, superscript

OFFICE_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"

_ATOM = re.compile(r"[-−]?(\d+([.,]\d+)*|[^\W\d_]+)[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]*|\([^()]*\)|.?")
_UNSEEN = dict.fromkeys(range(0x2061, 0x2064), " ") | {0x2062: ""}


def _grouped(text: str) -> str:
    text = text.strip()
    return text if _ATOM.fullmatch(text) else f"({text})"


def fraction(above: str, below: str) -> str:
    return f"{BEFORE_A_FRACTION}{_grouped(above)}/{_grouped(below)}\0"


def _scripts(base: str, below: str = "", above: str = "") -> str:
    if "/" in base:
        base = _grouped(base)
    lowered = f"_{_grouped(below)}\0" if below.strip() else ""
    if not (above := above.strip()) or above in "′″°":
        return base + lowered + above
    raised = superscript(above) if re.fullmatch(r"[-+−]?[0-9]+", above) else f"^{_grouped(above)}\0"
    return base + lowered + raised


def _root(body: str, degree: str = "") -> str:
    return f"{_scripts('', above=degree)}√{_grouped(body)}\0"


def _finished(text: str) -> str:
    """U+0000 ends a denominator or a script, which must not run into what follows."""
    return re.sub(r"\0+(?=[\w(])", " ", text).replace("\0", "")


def from_tex(tex: str) -> str:
    """Its simple fractions and powers as elsewhere, and the rest as TeX, which is not false."""
    tex = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", lambda found: fraction(found[1], found[2]), tex)
    return _finished(
        re.sub(r"\{?(\w+)\}?\^\{([^{}]*)\}", lambda found: _scripts(found[1], above=found[2]), tex)
    )


def from_mathml(math: Element) -> str:
    return _finished(_mathml(math))


def _mathml(element: Element) -> str:
    name = str(element.tag).rpartition("}")[2].rpartition(":")[2]
    if name in ("annotation", "annotation-xml", "mphantom") or "strike" in element.get("notation", ""):
        return ""
    if not len(element):
        text = (element.text or "").strip().translate(_UNSEEN)
        return f" {text} " if name in ("mtext", "mspace") or text in tuple("=<>≤≥≈≠") else text
    parts = [_mathml(child) for child in element]
    first, second, third = [part.replace("\0", " ").strip() for part in [*parts, "", ""][:3]]
    match name:
        case "mfrac" if element.get("linethickness", "1").strip("0.pxemt"):
            return fraction(first, second)
        case "msup" | "mover":
            return _scripts(first, above=second)
        case "msub" | "munder":
            return _scripts(first, second)
        case "msubsup" | "munderover":
            return _scripts(first, second, third)
        case "msqrt":
            return _root("".join(parts))
        case "mroot":
            return _root(first, second)
        case "mfenced":
            return element.get("open", "(") + ", ".join(parts) + element.get("close", ")")
        case "mtr" | "mfrac" | "mmultiscripts":
            return ", ".join(filter(None, parts))
        case "mtable":
            return "; ".join(parts)
    return "".join(parts)


def from_office_math(math: Element) -> str:
    """Word's and PowerPoint's own notation."""
    return _finished(_office(math))


def _office(element: Element) -> str:
    name = str(element.tag).rpartition("}")[2]

    def each(child: str) -> list[str]:
        return [_office(found).replace("\0", " ").strip() for found in element.findall(OFFICE_MATH + child)]

    def part(child: str) -> str:
        return "".join(each(child))

    def setting(option: str, default: str) -> str:
        found = element.find(f"{OFFICE_MATH}{name}Pr/{OFFICE_MATH}{option}")
        return default if found is None else found.get(f"{OFFICE_MATH}val", "")

    match name:
        case "t":
            return (element.text or "").translate(_UNSEEN)
        case "f" if setting("type", "bar") == "noBar":
            return f"{part('num')}, {part('den')}"
        case "f":
            return fraction(part("num"), part("den"))
        case "sSup" | "sSub" | "sSubSup":
            return _scripts(part("e"), part("sub"), part("sup"))
        case "sPre":
            return _scripts("", part("sub"), part("sup")) + part("e")
        case "limLow" | "limUpp":
            return _scripts(part("e"), *(("", part("lim")) if name == "limUpp" else (part("lim"), "")))
        case "rad":
            return _root(part("e"), part("deg"))
        case "nary":
            return f"{_scripts(setting('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
        case "d":
            return setting("begChr", "(") + setting("sepChr", "|").join(each("e")) + setting("endChr", ")")
        case "func":
            return f"{part('fName')} {part('e')}"
        case "acc" | "bar":
            return part("e") + setting("chr", "\u0302" if name == "acc" else "\u0305")
        case "m" | "eqArr" | "oMathPara":
            return "; ".join(each("mr") + each("e") + each("oMath"))
        case "mr":
            return ", ".join(each("e"))
        case "phant" if setting("show", "1") in ("0", "off", "false"):
            return ""
    return "".join(map(_office, element))
