"""The causes that several readers give."""

from importlib.util import find_spec

from wherefrom.errors import InputError


class NoText(InputError):
    """A photograph or a logo, which is passed over as a file of another type is."""


def has_ocr() -> bool:
    return find_spec("rapidocr") is not None


def why_unread() -> str:
    """Of a picture."""
    return "OCR found no text there" if has_ocr() else "for OCR, install wherefrom with its extra [ocr]"


def encrypted() -> InputError:
    return InputError("it is encrypted; save a copy without the password")


def damaged() -> InputError:
    return InputError("it is damaged or cut short, or is not the kind of file that its name says")
