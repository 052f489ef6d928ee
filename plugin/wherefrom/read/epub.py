"""An EPUB's chapters, in the order of its spine."""

import posixpath
import re
from html import unescape
from urllib.parse import unquote

from wherefrom.errors import InputError
from wherefrom.read.archive import Archive
from wherefrom.read.content import Content, real_title, sections
from wherefrom.read.encodings import decoded
from wherefrom.read.failures import damaged
from wherefrom.read.html import html_blocks

_PAGES = ("application/xhtml+xml", "text/html")
_BODY = re.compile(r"(?is)<body\b[^>]*>(.*)</body>")
_SELF_CLOSED = re.compile(r"<(?!br\b|hr\b|img\b|input\b|col\b|link\b|meta\b)([\w:]+)([^<>]*)/>")
_TARGET = re.compile(r"""(\s(?:id|name)=["'])|(\shref=["'])([^"'#:]*)#""")


def read_epub(archive: Archive) -> Content:
    main = next(archive.xml("META-INF/container.xml").iter("{*}rootfile"), None)
    if main is None:
        raise damaged()
    folder, package = posixpath.dirname(path := main.get("full-path", "")), archive.xml(path, required=True)
    items = {item.get("id"): item for item in package.iter("{*}item")}
    names = {key: _resolved(folder, item.get("href", "")) for key, item in items.items()}
    spine = [reference.get("idref") for reference in package.iter("{*}itemref")]
    chapters = [
        names[key]
        for key in dict.fromkeys(spine)
        if key in items
        and items[key].get("media-type") in _PAGES
        and "nav" not in items[key].get("properties", "")
    ]
    locked = {
        unquote(each.get("URI", ""))
        for each in archive.xml("META-INF/encryption.xml").iter("{*}CipherReference")
    }
    if locked & set(chapters):
        raise InputError("it is encrypted against copying (DRM)")
    styles = [names[key] for key, item in items.items() if item.get("media-type") == "text/css"]
    sheets = [archive.read(name).decode("utf-8-sig", "replace") for name in styles if name in archive]
    # As one page, since a note is often in another file than its mark.
    page = "".join(_chapter(decoded(archive.read(name))[0], name, chapters) for name in chapters)
    title = real_title(package.findtext(".//{http://purl.org/dc/elements/1.1/}title"))
    return Content(sections(html_blocks(f"<body>{page}", sheets)[0], title), title)


def _resolved(folder: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(folder, unquote(unescape(address))))


def _chapter(source: str, name: str, chapters: list[str]) -> str:
    """Its body as HTML, in which an id also says which chapter it is of."""

    def qualified(found: re.Match[str]) -> str:
        file = _resolved(posixpath.dirname(name), found[3]) if found[3] else name
        return f"{found[1] or found[2] + '#'}c{chapters.index(file) if file in chapters else ''}-"

    body = found[1] if (found := _BODY.search(source)) else ""
    own = "".join(re.findall(r"(?is)<style\b.*?</style>", source[: found.start()] if found else ""))
    body = _TARGET.sub(qualified, _SELF_CLOSED.sub(r"<\1\2></\1>", body))
    return f"{own}<section>{body}</section>"
