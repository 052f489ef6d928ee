"""The XML parts inside a DOCX."""

import posixpath

from wherefrom.errors import InputError
from wherefrom.read.archive import Archive, Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


class Package:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        main = archive.links("").get("officeDocument", "word/document.xml")
        self.document = archive.xml(main)
        if self.document.tag != f"{W}document":
            raise InputError("it is not a Word document, despite its name")
        self.links = archive.links(main)
        self.styles, self.numbering, self.footnotes, self.endnotes = (
            archive.xml(self.links.get(name, posixpath.join(posixpath.dirname(main), f"{name}.xml")))
            for name in ("styles", "numbering", "footnotes", "endnotes")
        )
        self._unlinked = (name for name in archive if "chunk" in name and name not in self.links.values())

    def chunk(self, link: str) -> str:
        """The name of an embedded file. A program that leaves out the link names the part as Word does."""
        return self.links.get(link) or next(self._unlinked, "")


def child(element: Element | None, *path: str) -> Element | None:
    for name in path:
        if element is None:
            break
        element = next(element.iterchildren(W + name), None)  # several times as fast as `find`
    return element


def setting(element: Element | None, *path: str) -> str | None:
    """The value of a nested property. One that is present with no value is on."""
    found = child(element, *path)
    return None if found is None else found.get(f"{W}val", "1")


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


def number(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 9 else default
