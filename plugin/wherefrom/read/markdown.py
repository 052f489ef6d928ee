"""Markdown, by way of the HTML that it stands for."""

import re

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from wherefrom.language.text import clean
from wherefrom.limits import MAX_NESTING, check_nesting, too_deep
from wherefrom.read.blocks import Heading, without_marks
from wherefrom.read.content import Content, sections
from wherefrom.read.html.markup import blocks_in, parse
from wherefrom.read.html.notes import take_notes
from wherefrom.read.html.shown import as_shown

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
# On many keyboards, the key that is held down for "#" makes the space after it a no-break one.
_HARD_SPACE = re.compile(r"^(#{1,6})\xa0", re.MULTILINE)
_FIELD = re.compile(r"\*\*[^*]{1,40}(:\*\*|\*\*:)")
_SITE_SETTING = re.compile(
    r"layout|template|\w*slug|permalink|url|image|weight|order|lang|id|(sidebar|nav|redirect)[_-].+"
    r"|cspell.*|(bg|body|css)[_-].+"
)
_SITE_TAG = re.compile(
    r"(?P<code>`[^`]*`)|(?P<link>\]\(\{[%{][^{}]*\}\}?[^()\s]*\))"
    r"|\{%-? *\w+ *(\"[^\"]*\.(png|jpe?g|gif|svg)\"[^{}]*?)?-?%\}"
)
_DEEPEST_BRACKET = 6


def read_markdown(text: str) -> Content:
    fields, body = _front_matter(text.lstrip("\n"))
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 2}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin)
    parser.core.ruler.before("inline", "surplus_cells", _keep_surplus_cells)
    parser.core.ruler.before("inline", "shallow_brackets", _keep_brackets_shallow)
    parser.core.ruler.before("inline", "site_tags", _without_site_tags)
    environment: dict[str, object] = {}
    try:
        tokens = parser.parse(_HARD_SPACE.sub(r"\1 ", body), environment)
    except RecursionError:
        raise too_deep() from None
    # The parser drops what lies deeper than its own limit, without a word.
    check_nesting(max((token.level for token in tokens), default=0))
    _keep_as_typed(tokens, body)
    root = parse("<body>" + parser.renderer.render(tokens, parser.options, environment))
    as_shown(root)
    blocks = take_notes(root).placed(blocks_in(root))
    first = next((block.text for block in blocks if isinstance(block, Heading) and block.level == 1), None)
    title = fields.pop("title", None) or without_marks(first or "") or None
    return Content(sections([*(f"{name}: {value}" for name, value in fields.items()), *blocks], title), title)


def _keep_brackets_shallow(state: StateCore) -> None:
    """Each unmatched bracket costs a search as deep as the limit. Those past it stay as text."""
    state.md.options["maxNesting"] = _DEEPEST_BRACKET


def _without_site_tags(state: StateCore) -> None:
    """A site generator's tags are not on the page that it makes, and as an address they break a link."""
    for token in state.tokens:
        if token.type == "inline" and "{" in token.content:
            token.content = _SITE_TAG.sub(
                lambda tag: tag["code"] or ("](link)" if tag["link"] else ""), token.content
            )


def _keep_surplus_cells(state: StateCore) -> None:
    """The parser cuts a row to the header's width, so a bar within a cell would lose the row's end."""
    lines, cells = state.src.split("\n"), []
    for position, token in enumerate(state.tokens):
        if token.type == "tr_open" and token.map:
            cells = escapedSplit(lines[token.map[0]].lstrip("> \t").removeprefix("|"))
            start = position
        elif token.type == "tr_close" and state.tokens[position - 1].type == "td_close":
            last, width = state.tokens[position - 2], (position - start) // 3
            last.content = " | ".join(filter(None, map(str.strip, [last.content, *cells[width:]])))


def _keep_as_typed(tokens: list[Token], source: str) -> None:
    """Where HTML would lose what the author meant: a <placeholder>, and "**Owner:** …" lines of their own."""
    closed = {"br", "img", "hr", "wbr", "input", *re.findall(r"</([\w-]+)", source.lower())}
    for token in tokens:
        if token.type == "list_item_open" and token.markup == ")":
            token.attrs["data-delimiter"] = ")"
    for children in (token.children or [] for token in tokens):
        for position, child in enumerate(children):
            tag = re.match(r"<([\w-]+)", child.content) if child.type == "html_inline" else None
            if tag and tag[1].lower() not in closed:
                child.type = "text"
            elif child.type == "softbreak":
                following = "".join(
                    after.markup or after.content for after in children[position + 1 : position + 6]
                )
                if _FIELD.match(following):
                    child.type, child.content = "html_inline", "<br><br>"
        if children and children[0].type == "text":
            children[0].content = re.sub(
                r"^\[([ xX])\] ", lambda box: "☐ " if box[1] == " " else "☑ ", children[0].content
            )


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    """The fields that say something of the document, and the text after them."""
    match = _FRONT_MATTER.match(text)
    try:
        fields = yaml.load(match[1], yaml.BaseLoader) if match else None  # strings only, as they were typed
    except (yaml.YAMLError, RecursionError):
        fields = None  # not front matter after all, so it is read as text
    if not match or not isinstance(fields, dict):
        return {}, text
    values = {name.lower(): clean(value) for name, value in fields.items() if isinstance(value, str)}
    said = {
        name: value
        for name, value in values.items()
        if value and not _SITE_SETTING.fullmatch(name) and value not in ("true", "false")
    }
    return said, text[match.end() :]
