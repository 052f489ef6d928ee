"""A presentation's slides as parts."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from wherefrom.language.text import clean
from wherefrom.model.text import Part
from wherefrom.read.blocks import Block, Heading, Writer
from wherefrom.read.content import Content, real_title


@dataclass
class Slide:
    title: str = ""
    blocks: list[Block] = field(default_factory=list)
    notes: list[Block] = field(default_factory=list)  # the speaker's
    hidden: bool = False


def deck_content(slides: Iterable[Slide], stated_title: str | None) -> Content:
    slides = list(slides)
    parts = []
    for number, slide in enumerate(slides, 1):
        if not slide.hidden:
            # A slide with no title is not under the title of the one before.
            title = Heading(1, clean(slide.title) or f"Slide {number}")
            for place, blocks in (
                (f"Slide {number}", slide.blocks),
                (f"Slide {number} › Notes", slide.notes),
            ):
                if Writer().text(blocks) or (blocks is slide.blocks and clean(slide.title)):
                    parts.append(Part(Writer().text([title, *blocks]), page=number, heading=place))
    hidden = ", ".join(str(number) for number, slide in enumerate(slides, 1) if slide.hidden)
    shown = next((slide.title for slide in slides if not slide.hidden), None)
    return Content(
        tuple(parts),
        real_title(shown) or real_title(stated_title),
        page_count=len(slides),
        omitted=(f"the hidden slides ({hidden}) were not read",) if hidden else (),
    )
