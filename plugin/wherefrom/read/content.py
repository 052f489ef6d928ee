"""What every format's reader returns, and how headings and paragraphs become sections."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from wherefrom.language.text import clean, without_citations
from wherefrom.model.text import Part

_EMPTIED = re.compile(r"(table of )?contents|references|citations|sources|(foot)?notes", re.IGNORECASE)
_JUNK_TITLE = re.compile(
    r"\(?(untitled|unknown|unspecified|anonymous|no title|none|title|(new |word |blank )?document"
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
    picture_pages: tuple[int, ...] = ()  # which have no text to read


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


Block = Heading | str


@dataclass
class _Section:
    heading: Heading | None
    parents: tuple[Heading, ...] = ()
    paragraphs: list[str] = field(default_factory=list)


def real_title(title: str | None) -> str | None:
    """The title, unless it is what a program fills in when the author gave none."""
    title = clean(title or "")
    return None if len(title) > 500 or _JUNK_TITLE.fullmatch(title) else title


def join_paragraphs(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(text for paragraph in paragraphs if (text := without_citations(clean(paragraph))))


def sections(blocks: Iterable[Block], title: str | None = None) -> tuple[Part, ...]:
    """One part a section.

    A section is named "Parent › Child" where the parent would otherwise be lost, having no text of its own,
    or where several sections have its heading.
    """
    found = _split(blocks)
    uses = Counter(section.heading.text for section in found if section.heading)
    named = {title}
    parts = []
    for section, following in zip(found, [*found[1:], None], strict=True):
        text = join_paragraphs(section.paragraphs)
        if section.heading is None:
            parts.append(Part(text))
        elif text:
            parents = [parent.text for parent in section.parents if parent.text != title]
            shown = [parent for parent in parents if parent not in named]
            if not shown and uses[section.heading.text] > 1:
                shown = parents[-1:]
            parts.append(Part(text, heading=" › ".join([*shown, section.heading.text])))
            named.update(parents, [section.heading.text])
        elif not (following and following.parents[-1:] == (section.heading,)):
            # Nothing stands under it, so it is all that there is to keep: often a notice set as a heading.
            is_label = section.heading.text == title or _EMPTIED.fullmatch(section.heading.text)
            if not is_label or len(found) == 2:
                lost = [parent.text for parent in section.parents if parent.text not in named]
                parts.append(Part(section.heading.text, heading=" › ".join(lost) or None))
                named.update(lost)
    return tuple(part for part in parts if part.text)


def _split(blocks: Iterable[Block]) -> list[_Section]:
    found = [_Section(None)]
    trail: list[Heading] = []
    for block in blocks:
        if isinstance(block, str):
            found[-1].paragraphs.append(block)
        elif text := clean(block.text):
            parents = tuple(heading for heading in trail if heading.level < block.level)
            trail = [*parents, Heading(block.level, text)]
            found.append(_Section(trail[-1], parents))
    return found
