"""Structure that an author, or a conversion from PDF, typed in by hand instead of using styles."""

import re
from dataclasses import replace

from wherefrom.read.blocks import BULLET_MARKER, Block, Code, Heading, Item, line_of
from wherefrom.read.wrapping import SENTENCE_END, breaks_off, join_lines

PAGE = "\ufdd3"  # a noncharacter, which stands for a page's number

_PAGE_LABEL = re.compile(rf"(?i)(?<!\S)(page\s+)?[^\s{PAGE}]*{PAGE}\S*(\s+(of|/)\s+\S+)?")
_CONTENTS_ENTRY = re.compile(r".*(\.{5,}|(\. ){5,}) ?[\dA-Zivx-]{1,6}")
_PAGE_REFERENCE = re.compile(r"^[^:—]*(?<!\d)\d{1,3}$")


def without_page_label(text: str) -> str:
    return _PAGE_LABEL.sub("", text) if PAGE in text else text


def looks_like_heading(line: str, marker: str) -> bool:
    """Of a line in bold."""
    return len(line) < 80 and not SENTENCE_END.search(line) and not marker.startswith(BULLET_MARKER)


def capitals_heading(line: str) -> Heading | None:
    """Capitals after a number are a heading even where the author forgot its style."""
    if not (line[-1:].isalpha() and line.isupper()):
        return None
    if match := re.match(r"(CHAPTER|PART|ARTICLE|APPENDIX|SCHEDULE) \w+\W+\w|([A-Z]\.) |\d[\d.]*\. ", line):
        return Heading(match.lastindex or 3, line) if len(line) < 120 else None
    return None


def extend_mending(found: list[Block], blocks: list[Block]) -> None:
    """Joins the lines of code, and mends a sentence that a conversion from PDF cut into two paragraphs."""
    last, first = found[-1] if found else None, blocks[0] if blocks else None
    if isinstance(last, Code) and isinstance(first, Code):
        found[-1:] = [Code(f"{last.text}\n{first.text}"), *blocks[1:]]
    elif isinstance(last, str | Item) and isinstance(first, str | Item) and _is_cut(last, first):
        if isinstance(last, str):
            found[-1:] = [join_lines(last, line_of(first)), *blocks[1:]]
        else:
            found[-1:] = [replace(last, text=join_lines(last.text, line_of(first))), *blocks[1:]]
    else:
        found += blocks


def _is_cut(last: str | Item, first: str | Item) -> bool:
    if isinstance(first, Item) and first.marker:
        return False
    before, after = line_of(last), line_of(first)
    return len(before) > 50 and after[:1].islower() and breaks_off(before, after)


def is_contents_entry(line: str, linked: str) -> bool:
    """`linked` is the part of its text that leads to a place in the document."""
    is_link = line[-1].isdigit() and len(linked.replace(" ", "")) > max(8, len(line.replace(" ", "")) * 0.9)
    return is_link or (len(line) < 300 and bool(_CONTENTS_ENTRY.fullmatch(line)))


def without_typed_contents(blocks: list[Block]) -> list[Block]:
    """Drops the lines after "Contents" for as long as they keep ending in page numbers."""
    kept: list[Block] = []
    since_entry: int | None = None
    for block in blocks:
        text = line_of(block)
        if since_entry is not None and (len(text) > 150 or text.endswith(".") or since_entry > 3):
            since_entry = None
        if re.fullmatch(r"(?i)(table of )?contents", text):
            since_entry = 0
        elif since_entry is not None and not isinstance(block, Heading) and _PAGE_REFERENCE.search(text):
            del kept[len(kept) - since_entry :]
            since_entry = 0
        else:
            kept.append(block)
            since_entry = None if since_entry is None else since_entry + 1
    return kept
