"""Plain text, in sections where its headings are beyond doubt."""

import re

from wherefrom.read.content import Block, Content, Heading, sections
from wherefrom.read.text import clean
from wherefrom.read.wrapping import blocks_of

_UNDERLINED = re.compile(r"(?:\A|(?<=\n\n))[ \t]*(\S[^\n]{0,99})\n[ \t]*(={3,}|-{3,})[ \t]*$", re.MULTILINE)
_MARKED = re.compile(r"(#{1,6}) (.{1,100})")
_RULE = re.compile(r"[-=_*~#+| ]{3,}")
_DIVISION = re.compile(
    r"(?i:(part|book|volume)|chapter|article|section|appendix|annex|schedule|cap[ií]tulo|chapitre|kapitel)"
    r" (\d+|[IVXLC]+|[A-Z]|(?i:one|two|three|four|five|six|seven|eight|nine|ten))\b(?!.* [a-z]+\.$)(?! [a-z])"
    r"|第[\d一二三四五六七八九十百]+章"
)
_NUMBERED = re.compile(r"([IVXLC]+\.|\d{1,2}\.|\d{1,2}(\.\d{1,2})+\.?) +(?P<words>\w.*)")


def read_plain(text: str) -> Content:
    text = "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")
    text = _UNDERLINED.sub(lambda match: f"{'#' if '=' in match[2] else '##'} {match[1]}\n", text)
    text = "\n".join("" if _RULE.fullmatch(line) else line for line in text.split("\n"))
    runs = [[clean(paragraph) for paragraph in run] for run in blocks_of(text)]
    headings = [_heading(run[0]) if len(run) == 1 else None for run in runs]
    blocks: list[Block] = []
    for run, heading, following in zip(runs, headings, [*headings[1:], None], strict=False):
        # Headings of one level with nothing between them are a list, or the table of contents.
        is_item = heading and following and following.level == heading.level
        blocks.extend([heading] if heading and not is_item else run)
    tops = [block for block in blocks if isinstance(block, Heading) and block.level == 1]
    title = tops[0].text if tops and tops == blocks[:1] else None
    return Content(sections(blocks, title), title)


def _heading(line: str) -> Heading | None:
    if marked := _MARKED.fullmatch(line):
        return Heading(len(marked[1]), marked[2])
    if len(line) > 80 or line.endswith((",", ";", ":")):
        return None
    if division := _DIVISION.match(line):
        return Heading(2 if division[1] else 3, line)
    if numbered := _NUMBERED.fullmatch(line):
        words = numbered["words"]
        if words.isupper() or (words[0].isupper() and len(words.split()) <= 5 and words[-1].isalpha()):
            return Heading(4 + numbered[1].rstrip(".").count("."), line)
    elif line.isupper() and re.fullmatch(r"[^\W\d_]{2,}[\w ,&'’-]{3,}", line) and len(line.split()) <= 8:
        return Heading(4, line)
    return None
