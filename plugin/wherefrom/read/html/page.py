"""A web page's main text. Only what the page itself marks as furniture is dropped, so no content is lost."""

import re
from collections.abc import Sequence

from wherefrom.read.blocks import Block
from wherefrom.read.content import Content, real_title, sections
from wherefrom.read.html.emphasis import mark_headings
from wherefrom.read.html.markup import HEADINGS, Element, blocks_in, parse, text_of
from wherefrom.read.html.notes import take_notes
from wherefrom.read.html.shown import as_shown, drop

_FURNITURE_ROLES = {"navigation", "banner", "contentinfo", "search", "menu", "menubar", "toolbar", "dialog"}
# Whole class names or ids that mean the same on every site.
_NEVER_CONTENT = re.compile(
    r"noprint|no-print|sr-only|visually-?hidden|screen-reader-text|skip-link|headerlink|navbox|catlinks"
    r"|printfooter|mw-redirectedfrom|refbegin|mw-editsection|mw-cite-backlink|mw-jump-link|hatnote|breadcrumbs?|pagination"
    r"|cookie[-_]?(banner|bar|consent|popup|notice)|ads?|advert(isement)?|(social-)?share-(buttons|links)"
)
# Names that a site may also give to content, such as a restaurant's "menu".
_OFTEN_FURNITURE = re.compile(
    r"(.*[-_])?(nav|navbar|navigation|menu|sidebar|toc|related|social|share|header)"
)
_PAGE_FOOTER = re.compile(r"((site|page|global)[-_]?)?footer")
_TITLE_SEPARATOR = re.compile(r" [-|–—·•»] ")


def read_html(text: str) -> Content:
    blocks, title = html_blocks(text)
    return Content(sections(blocks, title), title)


def html_blocks(text: str, sheets: Sequence[str] = ()) -> tuple[list[Block], str | None]:
    """Also its title. `sheets` are the style sheets that it links to."""
    root = parse(text)
    as_shown(root, sheets)
    title = _title(root)
    drop(root, lambda element: element.tag in ("head", "title", "noscript"))
    length = len(text_of(root))
    # A wrapper around most of the page is its content, whatever it is called.
    drop(root, lambda element: _is_furniture(element) and not _is_wrapper(element, length))
    notes = take_notes(root)
    mark_headings(root)
    mains = [element for element in root.iter() if element.tag == "main" or element.get("role") == "main"]
    outermost = [main for main in mains if text_of(main) and not set(main.iterancestors()) & set(mains)]
    if sum(len(text_of(main)) for main in outermost) * 2 < len(text_of(root)):
        outermost = [root]
    return notes.placed(block for main in outermost for block in blocks_in(main)), title


def _title(root: Element) -> str | None:
    """The page's title, less the name of the site where a main heading shows which half that is."""
    title = next((real_title(text_of(element)) for element in root.iter("title")), None)
    headings = [text.rstrip("¶#") for element in root.iter("h1") if (text := text_of(element))]
    if title is None:
        return headings[0] if headings else None
    shorter = [title[: separator.start()] for separator in _TITLE_SEPARATOR.finditer(title)]
    return max((heading for heading in headings if heading in shorter), key=len, default=title)


def _is_wrapper(element: Element, page_length: int) -> bool:
    if element.tag in ("nav", "footer") and element.find(".//main") is None:
        return False
    return (
        element.tag == "body"
        or element.find(".//main") is not None
        or (len(text_of(element)) > page_length * 0.6 and not _is_links(element))
    )


def _is_furniture(element: Element) -> bool:
    role = element.get("role")
    if element.tag in ("nav", "dialog") or role in _FURNITURE_ROLES:
        return True
    if element.tag == "button":  # but so are an accordion's questions, and headings that sort a table
        return element.get("aria-expanded") is None and not _within(element, "th", *HEADINGS)
    if element.tag in ("td", "th"):
        return False
    names = element.get("class", "").lower().split()
    if element.tag != "section":  # whose id is made from its heading
        names.append(element.get("id", "").lower())
    if element.tag not in HEADINGS and any(map(_NEVER_CONTENT.fullmatch, names)):
        return True
    if element.tag == "ol" and "references" in names:  # a wiki's citations; its notes come in a named group
        return element.get("data-mw-group") is None
    if element.tag == "footer" or any(map(_PAGE_FOOTER.fullmatch, names)):
        return not _within(element, "article", "section", "blockquote", "figure", "table", "main")
    if element.tag in ("header", "aside") or any(map(_OFTEN_FURNITURE.fullmatch, names)):
        return element.tag not in HEADINGS and _is_links(element) and not _within(element, "article")
    return element.tag in ("div", "p") and _is_link_bar(element)


def _within(element: Element, *tags: str) -> bool:
    return next(element.iterancestors(*tags), None) is not None


def _is_links(element: Element) -> bool:
    return sum(len(text_of(link)) for link in element.iter("a")) * 2 > len(text_of(element))


def _is_link_bar(element: Element) -> bool:
    """Nothing but links and separators, like "Home | About | Contact"."""
    if len(element) < 2 or any(child.tag != "a" for child in element):
        return False
    between = (element.text or "") + "".join(child.tail or "" for child in element)
    return bool(re.fullmatch(r"[\s|·•>»/\[\]-]*", between)) and not _within(element, "td", "li", "dd")
