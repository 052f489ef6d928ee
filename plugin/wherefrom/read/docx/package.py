"""The XML parts inside a DOCX."""

import io
import posixpath
import zipfile
import zlib
from dataclasses import dataclass

from lxml import etree

from wherefrom.errors import InputError
from wherefrom.limits import MAX_UNPACKED_BYTES, check_size, too_deep

Element = etree._Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STRICT = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
_OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Package:
    document: Element
    styles: Element
    numbering: Element
    notes: tuple[Element, Element]
    title: str | None


def setting(element: Element | None, *path: str) -> str | None:
    """The value of a nested property. One that is present with no value is on."""
    found = None if element is None else element.find("/".join(W + name for name in path))
    return None if found is None else found.get(f"{W}val", "1")


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


def number(value: str | None, default: int) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 9 else default


def open_package(data: bytes) -> Package:
    if data.startswith(_OLE_SIGNATURE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError("it is encrypted; save a copy without the password")
        raise InputError("it is an old .doc file, despite its name; save it as .docx")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _package(archive)
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
        etree.XMLSyntaxError,
    ) as error:
        if "depth" in str(error):
            raise too_deep() from None
        raise InputError("it is damaged, or is not a DOCX file") from None


def _package(archive: zipfile.ZipFile) -> Package:
    unpacked = 0

    def part(name: str) -> Element:
        nonlocal unpacked
        if name not in archive.namelist():
            return etree.Element("missing")
        unpacked += archive.getinfo(name).file_size
        check_size(unpacked, MAX_UNPACKED_BYTES, "its unpacked text")
        with archive.open(name) as stream:
            # Reading the stated size and no more also bounds an archive that lies about it.
            xml = stream.read(archive.getinfo(name).file_size)
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(xml.replace(_STRICT, W[1:-1].encode()), parser)

    links = {link.get("Type", "").rpartition("/")[2]: link.get("Target", "") for link in part("_rels/.rels")}
    main = links.get("officeDocument", "word/document.xml").lstrip("/")
    document = part(main)
    if document.tag != f"{W}document":
        raise InputError("it is not a Word document, despite its name")
    styles, numbering, footnotes, endnotes = (
        part(posixpath.join(posixpath.dirname(main), f"{name}.xml"))
        for name in ("styles", "numbering", "footnotes", "endnotes")
    )
    title = part("docProps/core.xml").findtext("{http://purl.org/dc/elements/1.1/}title")
    return Package(document, styles, numbering, (footnotes, endnotes), title)
