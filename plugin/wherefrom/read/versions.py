"""Which reader made a text, so that a store can tell when a file would now be read differently."""

from wherefrom.read.failures import has_ocr
from wherefrom.read.files import FORMATS

# Raise a reader's number with any change that can alter the text that it stores, and those of the readers
# that use it: mail uses them all. Release 0.1.0 recorded none.
_VERSIONS = {"pdf": 2, "docx": 2, "html": 2, "markdown": 2, "text": 2, "csv": 2, "jsonl": 2} | dict.fromkeys(
    ["xlsx", "xls", "ods", "pptx", "odp", "odt", "doc", "rtf", "epub", "eml", "msg", "image"], 1
)
_WITHOUT_OCR = " without OCR"


def reader_name(media_type: str, *, lacked_ocr: bool = False) -> str:
    """Such as "pdf 2"."""
    reader = FORMATS[media_type].reader
    return f"{reader} {_VERSIONS[reader]}{_WITHOUT_OCR if lacked_ocr else ''}"


def is_outdated(media_type: str | None, reader: str | None) -> bool:
    """Whether the file should be read again: its reader is newer, or OCR has been installed since."""
    if media_type not in FORMATS:
        return False
    name = FORMATS[media_type].reader
    recorded, _, rest = (reader or "").partition(" ")
    version = rest.removesuffix(_WITHOUT_OCR)
    if recorded != name or not version.isdecimal() or int(version) < _VERSIONS[name]:
        return True
    return version != rest and has_ocr()
