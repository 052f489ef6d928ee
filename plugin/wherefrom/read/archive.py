"""The parts inside an office file that is a ZIP archive."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree

from wherefrom.limits import MAX_UNPACKED_BYTES, check_size, too_deep
from wherefrom.read.failures import damaged, encrypted

Element = etree._Element

OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
# Files saved as "Strict Open XML" differ in their namespaces.
_STRICT = {
    f"http://purl.oclc.org/ooxml/{family}/{name}".encode(): (
        f"http://schemas.openxmlformats.org/{family}/2006/{name}".encode()
    )
    for family, name in [
        ("wordprocessingml", "main"),
        ("spreadsheetml", "main"),
        ("presentationml", "main"),
        ("drawingml", "main"),
        ("officeDocument", "math"),
        ("officeDocument", "relationships"),
    ]
}
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


class Archive:
    def __init__(self, data: bytes, within: "Archive | None" = None) -> None:
        """An archive `within` another shares that one's limit."""
        if data.startswith(OLE_SIGNATURE) and "EncryptedPackage".encode("utf-16-le") in data:
            raise encrypted()
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _BROKEN:
            raise damaged() from None
        self._entries = {entry.filename.lower(): entry for entry in self._zip.infolist()}
        self._outermost: Archive = within._outermost if within else self
        self._unpacked = 0

    def __iter__(self) -> Iterator[str]:
        return iter(self._zip.namelist())

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def read(self, name: str) -> bytes:
        entry = self._entries.get(name.lower())
        if entry is None:
            raise damaged()
        if entry.flag_bits & 1:
            raise encrypted()
        self._outermost._unpacked += entry.file_size
        check_size(self._outermost._unpacked, MAX_UNPACKED_BYTES, "its unpacked text")
        try:
            with self._zip.open(entry) as stream:
                # Reading the stated size and no more also bounds an archive that lies about it.
                return stream.read(entry.file_size)
        except _BROKEN:
            raise damaged() from None

    def xml(self, name: str | None, *, required: bool = False) -> Element:
        """An empty element if there is no such part."""
        if name is None or not (required or name in self):
            return etree.Element("missing")
        data = self.read(name)
        if b"purl.oclc.org" in data[:4000]:
            for strict, usual in _STRICT.items():
                data = data.replace(strict, usual)
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            return etree.fromstring(data, parser)
        except etree.XMLSyntaxError as error:
            raise (too_deep() if "depth" in str(error) else damaged()) from None

    def links(self, name: str) -> dict[str, str]:
        """The parts to which an Open XML part refers, by the id of each link and by its kind."""
        folder, file = posixpath.split(name)
        found = {}
        for link in self.xml(posixpath.join(folder, "_rels", f"{file}.rels")):
            if link.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", ""))))
                found[link.get("Id", "")] = found[link.get("Type", "").rpartition("/")[2]] = target.lstrip(
                    "/"
                )
        return found

    def title(self) -> str | None:
        properties = self.xml("docProps/core.xml" if "docProps/core.xml" in self else "meta.xml")
        return properties.findtext(".//{http://purl.org/dc/elements/1.1/}title")
