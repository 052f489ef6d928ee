"""Leaves in a DOCX's tree what a reader sees, with every tracked change accepted."""

from lxml import etree

from wherefrom.read.archive import Element
from wherefrom.read.docx.package import W, child, is_on, setting
from wherefrom.read.docx.styles import Styles
from wherefrom.read.formulas import OFFICE_MATH

JOINED = "joined"  # the tag of a paragraph that has become the beginning of the next

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_GONE = f"{W}del"
_REMOVALS = {("trPr", "tr"), ("tcPr", "tc"), ("rPr", "r"), ("sdtPr", "sdt")}
_REPLACED = [
    "del",
    "moveFrom",
    "rt",
    "pPrChange",
    "rPrChange",
    "tcPrChange",
    "trPrChange",
    "tblPrChange",
    "sectPrChange",
]


def accept_changes(root: Element, styles: Styles) -> None:
    """No deleted text and no placeholder is left, and each drawing is there once."""
    etree.strip_elements(root, _FALLBACK, *(W + name for name in _REPLACED if name.endswith("Change")))
    for paragraph in [each for each in root.iter(f"{W}p") if _has_lost_its_end(each, styles)]:
        _join_to_next(paragraph)
    for mark in list(root.iter(_GONE, f"{W}cellDel", f"{W}showingPlcHdr")):
        properties, owner = [*mark.iterancestors(), mark, mark][:2]
        if (properties.tag.removeprefix(W), owner.tag.removeprefix(W)) in _REMOVALS:
            owner.tag = _GONE if is_on(mark.get(f"{W}val", "1")) else owner.tag
    for run in list(root.iter(f"{OFFICE_MATH}r")):
        if (look := styles.look(child(run, "rPr"), None)).struck or look.hidden:
            run.tag = _GONE
    etree.strip_elements(root, *(W + name for name in _REPLACED))


def _has_lost_its_end(paragraph: Element, styles: Styles) -> bool:
    """Whether the mark that ends it is deleted or hidden, so that it runs on and has no number."""
    end = child(paragraph, "pPr", "rPr")
    if child(end, "del") is not None or child(end, "moveFrom") is not None:
        return True
    # A "style separator" hides the mark too, to set a heading on the line of its text.
    return styles.look(end, styles.of(paragraph)).hidden and not is_on(setting(end, "specVanish"))


def _join_to_next(paragraph: Element) -> None:
    following = next(paragraph.itersiblings(f"{W}p", f"{W}tbl", f"{W}sdt"), None)
    if following is not None and following.tag == f"{W}p":
        # Whole, since its runs look as its own style says.
        paragraph.tag = JOINED
        following.insert(child(following, "pPr") is not None, paragraph)
        if (earlier := paragraph.find(JOINED)) is not None:  # beside it, so that the tree stays shallow
            for each in [earlier, *earlier.itersiblings(JOINED)]:
                paragraph.addprevious(each)
    elif all(
        next(text.iterancestors(_GONE, f"{W}moveFrom"), None) is not None for text in paragraph.iter(f"{W}t")
    ):
        paragraph.tag = _GONE
