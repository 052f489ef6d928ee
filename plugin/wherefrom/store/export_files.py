"""The file that an export is written to, which never takes the place of a user's own."""

import gzip
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, cast

from wherefrom.errors import InputError, UsageError
from wherefrom.model.terminal import visible


@dataclass(frozen=True)
class Form:
    name: str
    flags: str
    suffixes: tuple[str, ...]  # those that promise this form and no other
    opening: bytes  # a pattern for how wherefrom, and no other program, begins it


NQUADS = Form("N-Quads", "", (), rb"# wherefrom export\r?\n")
# Laid out as wherefrom writes it: Protégé keeps the IRI when it saves a user's edits, but not the layout.
OWL = Form(
    "OWL",
    "--owl",
    (".owl", ".rdf", ".xml", ".ttl"),
    rb'<\?xml .*\n<rdf:RDF .*>\n\t<owl:Ontology rdf:about="urn:wherefrom:export:'
    rb"|(@prefix .*\n)+<urn:wherefrom:export:\w+> a owl:Ontology",
)
REPORT = Form(
    "an HTML report",
    "--report --session SESSION",
    (".html", ".htm"),
    rb'<!doctype html>\n(<.*>\n)*<meta name="generator" content="wherefrom">',
)


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def check_name(path: Path, form: Form) -> None:
    for other in (OWL, REPORT):
        if other != form and suffix_of(path) in other.suffixes:
            raise UsageError(
                f"{path} is named as {other.name}, but this would write {form.name}; "
                f"give {other.flags}, or another name"
            )


@contextmanager
def replacing(path: Path, form: Form) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is whole. A name ending in .gz is compressed."""
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout
            with path.open("wb") as device, _fit_for(device) as output:
                yield output
            return
        if path.exists() and path.stat().st_size and not _holds(path, form):
            raise InputError(
                f"{path} exists, and is not {form.name} that wherefrom exported; "
                "give another name, or delete the file first"
            )
        with TemporaryDirectory(dir=path.resolve().parent, prefix=".wherefrom-") as scratch:
            draft = Path(scratch, path.name)
            with opened(draft, "wb") as output:
                yield output
            draft.replace(path.resolve())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def opened(path: Path, mode: str) -> IO[bytes]:
    if path.suffix.lower() == ".gz":
        return cast(IO[bytes], gzip.GzipFile(path, mode, compresslevel=3))
    return path.open(mode)


def _holds(path: Path, form: Form) -> bool:
    try:
        with opened(path, "rb") as file:
            return bool(re.match(form.opening, file.read(4096)))
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False


@contextmanager
def _fit_for(output: IO[bytes]) -> Iterator[IO[bytes]]:
    """A terminal gets escapes in place of control characters. In N-Quads they mean the same."""
    if not output.isatty():
        yield output
        return
    with TemporaryFile() as draft:
        yield draft
        draft.seek(0)
        output.writelines(visible(line.decode()).encode() for line in draft)
