"""Storing a file that comes as a name and bytes."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, cast
from uuid import uuid4

from wherefrom.api.base import Base
from wherefrom.errors import InputError, UsageError
from wherefrom.limits import MAX_FILE_BYTES, check_size
from wherefrom.model.report import Report
from wherefrom.store import format

if TYPE_CHECKING:
    from wherefrom.api.sources import Sources

LARGEST_UPLOAD = MAX_FILE_BYTES

_LONGEST_NAME = 255
_ENDING = re.compile(r"(\.[a-z0-9]{1,10}(\.gz)?)?\Z")


class Uploads(Base):
    def upload(self, name: str, content: Iterable[bytes], *, collection: str | None = None) -> Report:
        """Ingests a document or loads RDF, as the name's ending says. The same name again is a revision."""
        from wherefrom.ingest.rdf_files import format_of
        from wherefrom.ingest.uploads import Upload
        from wherefrom.query.snapshots import scratch_folder

        name = unicodedata.normalize("NFC", name).strip()  # macOS spells accents apart
        if not 0 < len(name) <= _LONGEST_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
            raise UsageError(f"a file's name must be one line of at most {_LONGEST_NAME} characters")
        target = self._writable(collection)
        format.initialise(self.store)
        with scratch_folder(self.store) as folder:
            path = folder.resolve() / (uuid4().hex + next(_ENDING.finditer(name.lower()))[0])
            _receive(content, path)
            sources = cast("Sources", self)
            store = sources.load if format_of(path) else sources.ingest
            return store(path, collection=target.name, upload=Upload(path, name))


def _receive(content: Iterable[bytes], path: Path) -> None:
    """The file is open only for each piece, so that `forget` can remove it meanwhile, on Windows too."""
    size = 0
    try:
        path.touch()
        for piece in content:
            with path.open("r+b") as file:
                file.seek(size)
                size += file.write(piece)
            check_size(size, LARGEST_UPLOAD)
    except FileNotFoundError:
        raise InputError("an erasure cleared the file while it was on its way; send it again") from None
    except OSError as error:
        raise InputError(f"the file cannot be received: {error.strerror or error}") from error
