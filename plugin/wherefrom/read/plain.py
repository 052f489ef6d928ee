"""Plain text, in sections where its headings are beyond doubt."""

import re
from collections.abc import Iterator

from wherefrom.language.clauses import Number, number_in, outruns
from wherefrom.language.text import clean
from wherefrom.read.blocks import Block, Code, Heading, line_of
from wherefrom.read.content import Content, sections, title_of
from wherefrom.read.typed import indented, typed_blocks
from wherefrom.read.wrapping import SENTENCE_END, blocks_of

_UNDERLINED = re.compile(r"(?:\A|(?<=\n\n))[ \t]*(\S[^\n]{0,99})\n[ \t]*(={3,}|-{3,})[ \t]*$", re.MULTILINE)
_MARKED = re.compile(r"(#{1,6}) (.{1,100})")
_RULE = re.compile(r"[-=_*~#+| ]{3,}")
_DIVISION = re.compile(
    r"(?i:(part|book|volume)|chapter|article|section|appendix|annex|schedule|cap[ií]tulo|chapitre|kapitel)"
    r" (\d+|[IVXLC]+|[A-Z]|(?i:one|two|three|four|five|six|seven|eight|nine|ten))\b(?!.* [a-z]+\.$)(?! [a-z])"
    r"|第[\d一二三四五六七八九十百]+章"
)
_NUMBERED = re.compile(
    r"(?P<label>([A-Z]+ )?[IVXLC]+\.|[A-Z]\.|\d{1,2}\.|\d{1,2}(\.\d{1,2})+\.?) +(?P<words>\w.*)"
)
_LONGEST_TITLE = 8  # words
_PART, _CHAPTER, _SECTION, _CAPITALS = range(2, 6)  # levels; numbered headings come below them


def read_plain(text: str) -> Content:
    blocks = typed_blocks(text, _blocks)
    title = title_of(blocks, None)
    return Content(sections(blocks, title), title)


def _blocks(text: str) -> list[Block]:
    text = "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")
    text = _UNDERLINED.sub(lambda match: f"{'#' if '=' in match[2] else '##'} {match[1]}\n", text)
    text = "\n".join("" if _RULE.fullmatch(line) else line for line in text.split("\n"))
    runs = blocks_of(text)
    headings = [_heading(clean(run[0])) if len(run) == 1 else None for run in runs]
    levels = [0, *(heading.level if heading else 0 for heading in headings), 0]
    is_divided = levels.count(_CHAPTER) > 1 or levels.count(_SECTION) > 1
    blocks: list[Block] = []
    for run, heading, before, after in zip(runs, headings, levels, levels[2:], strict=False):
        # Headings of one level with nothing between them are a list, or the table of contents.
        is_item = heading and (heading.level == after or (heading.level == before and not run[0].isupper()))
        is_shout = heading and heading.level == _CAPITALS and is_divided
        blocks.extend([heading] if heading and not is_item and not is_shout else map(indented, run))
    return list(_with_each_clause_in_its_place(blocks))


def _with_each_clause_in_its_place(blocks: list[Block]) -> Iterator[Block]:
    """A clause that is past the last numbered heading opens a section too, under its title or its number."""
    heading: Number = ()
    before: Number = ()
    for block in blocks:
        line = line_of(block).strip()
        own = number_in(line)
        if isinstance(block, Heading):
            heading, before = own, ()
        elif not isinstance(block, Code) and outruns(own, heading, before):
            heading, before, level = own, (), _CAPITALS + len(own)
            is_title = len(line.split()) <= _LONGEST_TITLE and not SENTENCE_END.search(line)
            yield Heading(level, line if is_title else line.split()[0])
            if is_title:
                continue
        else:
            before = own or before
        yield block


def _heading(line: str) -> Heading | None:
    """The heading that a line standing alone is, by its wording and not by any style."""
    if marked := _MARKED.fullmatch(line):
        return Heading(len(marked[1]), marked[2])
    if len(line) > (120 if line.isupper() else 80) or line.endswith((",", ";", ":")):
        return None
    if division := _DIVISION.match(line):
        return Heading(_PART if division[1] else _CHAPTER, line)
    if numbered := _NUMBERED.fullmatch(line):
        label, words = numbered["label"].rstrip("."), numbered["words"]
        if label[0].isalpha() and words.isupper():
            return Heading(_SECTION, line)
        is_short = words[0].isupper() and len(words.split()) <= 5 and words[-1].isalpha()
        if label[0].isdigit() and (is_short or words.isupper()):
            return Heading(_CAPITALS + 1 + label.count("."), line)
    elif line.isupper() and re.fullmatch(r"[^\W\d_]{2,}[\w ,&'’-]{3,}", line) and len(line.split()) <= 8:
        return Heading(_CAPITALS, line)
    return None
