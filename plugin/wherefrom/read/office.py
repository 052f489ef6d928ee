"""Tells an office file's kind from its content, since programs export one kind under another's name."""

import codecs

from wherefrom.errors import InputError
from wherefrom.read.archive import OLE_SIGNATURE, Archive
from wherefrom.read.content import Content
from wherefrom.read.failures import damaged


def read_office(data: bytes) -> Content:
    if data.removeprefix(codecs.BOM_UTF8).lstrip()[:5] == b"{\\rtf":
        from wherefrom.read.legacy import read_rtf

        return read_rtf(data[data.index(b"{") :])
    if data.startswith(OLE_SIGNATURE) and not _names(data, "EncryptedPackage"):
        return _binary(data)
    archive = Archive(data)
    if "META-INF/container.xml" in archive:
        from wherefrom.read.epub import read_epub

        return read_epub(archive)
    if "content.xml" in archive or "encrypted-package" in archive:
        from wherefrom.read.odf import read_odf

        return read_odf(archive)
    main = archive.links("").get("officeDocument", "word/document.xml")
    if main.endswith(".bin"):
        raise InputError("it is a binary workbook; save it as .xlsx")
    if main.startswith("xl/"):
        from wherefrom.read.sheets.xlsx import read_xlsx

        return read_xlsx(archive, main)
    if main.startswith("ppt/"):
        from wherefrom.read.pptx import read_pptx

        return read_pptx(archive, main)
    from wherefrom.read.docx import read_docx

    return read_docx(archive)


def _names(data: bytes, stream: str) -> bool:
    return stream.encode("utf-16-le") in data


def _binary(data: bytes) -> Content:
    import olefile

    try:
        with olefile.OleFileIO(data) as file:
            streams = {path[0] for path in file.listdir()}
    except (OSError, ValueError, LookupError, OverflowError):
        raise damaged() from None
    if "WordDocument" in streams:
        from wherefrom.read.legacy import read_doc

        return read_doc(data)
    if streams & {"Workbook", "Book"}:
        from wherefrom.read.sheets.xls import read_xls

        return read_xls(data)
    raise (
        InputError("it is an old PowerPoint file; save it as .pptx")
        if "PowerPoint Document" in streams
        else damaged()
    )
