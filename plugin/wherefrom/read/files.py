"""Finds the files to read, and says why one will not be read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os.path import realpath
from pathlib import Path

from wherefrom.read.failures import has_ocr, why_unread

JSONL = "application/jsonl"
_OPEN_XML = "application/vnd.openxmlformats-officedocument"
_OPEN_DOCUMENT = "application/vnd.oasis.opendocument"


@dataclass(frozen=True)
class FileFormat:
    reader: str
    suffixes: str
    is_text: bool = False


FORMATS = {
    "application/pdf": FileFormat("pdf", ".pdf"),
    f"{_OPEN_XML}.wordprocessingml.document": FileFormat("docx", ".docx .docm"),
    "text/html": FileFormat("html", ".html .htm .xhtml", is_text=True),
    "text/markdown": FileFormat("markdown", ".md .markdown", is_text=True),
    "text/plain": FileFormat("text", ".txt .text", is_text=True),
    "text/csv": FileFormat("csv", ".csv", is_text=True),
    "text/tab-separated-values": FileFormat("csv", ".tsv", is_text=True),
    f"{_OPEN_XML}.spreadsheetml.sheet": FileFormat("xlsx", ".xlsx .xlsm"),
    f"{_OPEN_XML}.presentationml.presentation": FileFormat("pptx", ".pptx .pptm .ppsx"),
    f"{_OPEN_DOCUMENT}.text": FileFormat("odt", ".odt"),
    f"{_OPEN_DOCUMENT}.spreadsheet": FileFormat("ods", ".ods"),
    f"{_OPEN_DOCUMENT}.presentation": FileFormat("odp", ".odp"),
    "application/msword": FileFormat("doc", ".doc"),
    "application/vnd.ms-excel": FileFormat("xls", ".xls"),
    "application/rtf": FileFormat("rtf", ".rtf"),
    "application/epub+zip": FileFormat("epub", ".epub"),
    "message/rfc822": FileFormat("eml", ".eml"),
    "application/vnd.ms-outlook": FileFormat("msg", ".msg"),
    "image/png": FileFormat("image", ".png"),
    "image/jpeg": FileFormat("image", ".jpg .jpeg"),
    "image/tiff": FileFormat("image", ".tif .tiff"),
    JSONL: FileFormat("jsonl", ".jsonl .ndjson"),
}
MEDIA_TYPES = {suffix: name for name, each in FORMATS.items() for suffix in each.suffixes.split()}

_USE_LOAD = "it is RDF, so use `wherefrom load`"
_ADVICE = {
    suffix: advice
    for suffixes, advice in {
        ".ttl .nt .nq .trig .n3 .rdf .owl .jsonld": _USE_LOAD,
        ".pages .wpd .wps": "save it as .docx",
        ".xlsb .numbers": "save it as .xlsx",
        ".ppt .pps .key": "save it as .pptx",
        ".mbox .pst .ost": "save each message as .eml",
        ".json": "write it as .jsonl, with one document a line",
        ".zip .gz .tar .tgz .7z": "unpack it first",
        ".bmp .gif .heic .webp": "save it as .png",
    }.items()
    for suffix in suffixes.split()
}
_SUPPORTED = "ingest reads PDF, office files, mail, EPUB, .html, .md, .txt, .csv, .tsv and .jsonl"


@dataclass(frozen=True)
class Unreadable:
    path: Path
    cause: str
    line: int | None = None
    skipped: bool = False  # worth a mention, but no failure: another type of file in a folder, or pictures


def is_line(media_type: str | None) -> bool:
    """Whether a document of this type is one line of a file, and not the whole of it."""
    return media_type == JSONL


def file_iri(path: str | Path) -> str:
    return absolute(path).as_uri()


def absolute(path: str | Path) -> Path:
    # Path.resolve raises on a loop of links, which is better reported when the file is opened.
    return Path(realpath(path))


def discover(paths: Iterable[str | Path]) -> Iterator[Path | Unreadable]:
    """Each file once, as an absolute path: those named, and those in the folders named, in sorted order."""
    seen: set[Path | Unreadable] = set()
    for path in map(absolute, paths):
        found = list(_visit(path, set(), named=True))
        if all(isinstance(item, Unreadable) and item.skipped for item in found):
            found.append(Unreadable(path, f"the folder holds no documents; {_SUPPORTED}"))
        for item in found:
            if item not in seen:
                seen.add(item)
                yield item


def unsupported(path: Path) -> str:
    suffix = path.suffix.lower()
    is_packed_rdf = suffix == ".gz" and _ADVICE.get(Path(path.stem).suffix.lower()) == _USE_LOAD
    advice = _USE_LOAD if is_packed_rdf else _ADVICE.get(suffix, f"{_SUPPORTED}; name plain text .txt")
    kind = f"{suffix} files" if suffix else "files with no extension"
    return f"{kind} are not ingested; {advice}"


def cannot_open(error: OSError) -> str:
    if isinstance(error, FileNotFoundError):
        return "no such file or folder"
    return f"it cannot be opened: {(error.strerror or str(error)).lower()}"


def _visit(path: Path, walked: set[Path], *, named: bool = False) -> Iterator[Path | Unreadable]:
    try:
        path.stat()
        if path.is_dir():
            yield from _walk(path, walked)
        elif path.suffix.lower() not in MEDIA_TYPES:
            yield Unreadable(path, unsupported(path), skipped=not named)
        elif MEDIA_TYPES[path.suffix.lower()].startswith("image/") and not has_ocr():
            yield Unreadable(path, f"it is an image; {why_unread()}", skipped=not named)
        elif path.is_file():
            yield path
        else:
            yield Unreadable(path, "it is not an ordinary file", skipped=not named)
    except OSError as error:
        yield Unreadable(path, cannot_open(error))


def _walk(folder: Path, walked: set[Path]) -> Iterator[Path | Unreadable]:
    if folder in walked or (folder / "wherefrom.lock").exists():
        return
    walked.add(folder)
    for child in sorted(folder.iterdir()):
        if not child.name.startswith((".", "~$")) and child.name != "__MACOSX":
            yield from _visit(absolute(child), walked)
