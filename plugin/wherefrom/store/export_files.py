"""The file that an export is written to, which never takes the place of a user's own."""

import gzip
import os
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, cast
from uuid import uuid4

from wherefrom.errors import InputError, UsageError
from wherefrom.model.terminal import visible

_COMPRESSION = 3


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
            # Written whole first, since the store is locked meanwhile and a pipe's reader may stall.
            with TemporaryFile() as draft:
                yield draft
                draft.seek(0)
                with path.open("wb") as device:
                    _send(draft, device)
            return
        if path.exists() and path.stat().st_size and not _holds(path, form):
            raise InputError(
                f"{path} exists, and is not {form.name} that wherefrom exported; "
                "give another name, or delete the file first"
            )
        with _unnamed(path.resolve()) as file:
            if path.suffix.lower() == ".gz":
                with gzip.GzipFile(path.name, "wb", _COMPRESSION, file) as packed:
                    yield cast(IO[bytes], packed)
            else:
                yield file
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


@contextmanager
def _unnamed(path: Path) -> Iterator[IO[bytes]]:
    """A file with no name until it is whole, so that a kill leaves no copy which `forget` cannot reach."""
    whole = path.with_name(f"{path.name}.{uuid4().hex[:8]}.partial")
    with _linkable(path.parent) or TemporaryFile(dir=path.parent) as draft:
        yield draft
        draft.seek(0)
        try:
            try:
                # With a folder's descriptor, Python calls linkat, which follows the link in /proc.
                os.link(f"/proc/self/fd/{draft.fileno()}", whole, src_dir_fd=draft.fileno())
            except (OSError, NotImplementedError):
                with whole.open("wb") as copy:
                    shutil.copyfileobj(draft, copy)
            whole.replace(path)
        finally:
            whole.unlink(missing_ok=True)


def _linkable(folder: Path) -> IO[bytes] | None:
    """Linux can give a name to such a file, on most file systems. It cannot to a `TemporaryFile`."""
    try:
        return os.fdopen(os.open(folder, os.O_TMPFILE | os.O_RDWR, 0o666), "w+b")
    except (AttributeError, OSError):
        return None


def opened(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.GzipFile(path)) if path.suffix.lower() == ".gz" else path.open("rb")


def _holds(path: Path, form: Form) -> bool:
    try:
        with opened(path) as file:
            return bool(re.match(form.opening, file.read(4096)))
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False


def _send(draft: IO[bytes], device: IO[bytes]) -> None:
    """A terminal gets escapes in place of control characters. In N-Quads they mean the same."""
    if device.isatty():
        device.writelines(visible(line.decode()).encode() for line in draft)
    else:
        shutil.copyfileobj(draft, device)
