"""What every format's reader returns, and how headings and paragraphs become sections."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from wherefrom.language.text import clean
from wherefrom.model.text import Part
from wherefrom.read.blocks import Block, Heading, Writer, with_typed_notes, without_marks
from wherefrom.read.cells import YEAR
from wherefrom.read.data_tables import DataTable

_EMPTIED = re.compile(r"(table of )?contents|references|citations|sources|(foot)?notes", re.IGNORECASE)
_JUNK_TITLE = re.compile(
    r"\(?(untitled|unknown( title)?|unspecified|anonymous|no title|none|title|(new |word |blank )?document"
    r"|powerpoint presentation|presentation|slide|layout|book|sheet|print|draft|template)"
    r"[ -]?(document)?\d*\)?"
    r"|microsoft \w+ - .*|.*\.(docx?|dotx?|pdf|rtf|odt|txt|tex|dvi|indd|qx[dp]|pptx?|xlsx?|html?|ps|tmp)"
    r"|[\W\d_]*|\S*[_\\]\S*|(about|file|https?):\S+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Content:
    parts: tuple[Part, ...]
    title: str | None = None
    page_count: int | None = None
    unread_pages: tuple[int, ...] = ()  # scans for which there was no OCR
    encoding: str | None = None
    omitted: tuple[str, ...] = ()  # what else was not read, and why
    tables: tuple[DataTable, ...] = ()  # of a CSV file or a workbook


@dataclass
class _Section:
    heading: Heading | None
    parents: tuple[Heading, ...] = ()
    blocks: list[Block] = field(default_factory=list)


def real_title(title: str | None) -> str | None:
    """The title, unless it is what a program fills in when the author gave none."""
    title = clean(without_marks(title or ""))
    return None if len(title) > 500 or _JUNK_TITLE.fullmatch(title) else title


def title_of(blocks: Sequence[Block], stated: str | None) -> str | None:
    """The printed title first: the `stated` one is often left over from an earlier file."""
    headings = [block for block in blocks if isinstance(block, Heading)]
    printed = next((heading.text for heading in headings if heading.level == 0), None)
    tops = [heading for heading in headings if heading.level == 1]
    lone = tops[0].text if tops and tops == list(blocks[:1]) else None
    return without_marks(printed or stated or lone or "") or None


def says_something(running: str) -> bool:
    """Whether a page's header or footer is kept once: for a number such as an invoice's, or a sentence."""
    has_number = any(not YEAR.fullmatch(number) for number in re.findall(r"\d+", running))
    return has_number or (running.endswith(".") and len(running.split()) > 7)


def sections(blocks: Iterable[Block], title: str | None = None) -> tuple[Part, ...]:
    """One part a section, named by the whole path of its headings, less the document's title."""

    def path(*headings: Heading) -> str | None:
        return " › ".join(each.text for each in headings if without_marks(each.text) != title) or None

    found = _split(blocks)
    parts = []
    for section, following in zip(found, [*found[1:], None], strict=True):
        text = with_typed_notes(Writer().text(section.blocks))
        if section.heading is None:
            parts.append(Part(text))
        elif text:
            parts.append(Part(text, heading=path(*section.parents, section.heading)))
        elif not (following and following.parents[-1:] == (section.heading,)):
            # Nothing stands under it, so it is all that there is to keep: often a notice set as a heading.
            is_label = section.heading.text == title or _EMPTIED.fullmatch(section.heading.text)
            if not is_label or (len(found) == 2 and not found[0].blocks):
                parts.append(Part(section.heading.text, heading=path(*section.parents)))
    return tuple(part for part in parts if part.text)


def _split(blocks: Iterable[Block]) -> list[_Section]:
    found = [_Section(None)]
    trail: list[Heading] = []
    for block in blocks:
        if not isinstance(block, Heading):
            found[-1].blocks.append(block)
        elif text := clean(block.text):
            parents = tuple(heading for heading in trail if heading.level < block.level)
            trail = [*parents, Heading(block.level, text)]
            found.append(_Section(trail[-1], parents))
    return found
