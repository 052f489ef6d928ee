"""One pass over the user's paths."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from wherefrom.errors import UsageError
from wherefrom.ingest.places import file_hash
from wherefrom.ingest.uploads import Upload
from wherefrom.model.text import Document
from wherefrom.read import Unreadable, check_encoding, discover, is_unicode, read
from wherefrom.read.files import JSONL, MEDIA_TYPES, absolute

_BATCH_CHARACTERS = 400_000  # about 100,000 quads: enough for the bulk loader, and a few seconds' work
_MOST_GROWTH = 4  # further on, batches are larger, since each one makes the store compact all that it holds


class FileSet:
    def __init__(
        self,
        paths: Sequence[str | Path],
        *,
        replaces: str | None = None,
        keep_missing: bool = False,
        encoding: str | None = None,
        upload: Upload | None = None,
    ) -> None:
        if encoding:
            check_encoding(encoding)
        found = list(discover(paths))
        self.replaces, self.encoding, self.upload = replaces, encoding, upload
        self.chosen: dict[str | None, str] = {}  # the encodings that were named before, by a file's hash
        self.passed_over: set[Path] = set()  # the files that need no reading
        self.legacy: dict[Path, str] = {}  # the encoding that was detected for each that is not in Unicode
        self.hash_of = cache(file_hash)
        self.follow = not keep_missing  # whether a document goes where its file has gone
        self.roots = [absolute(path) for path in paths]
        self.files = [item for item in found if isinstance(item, Path)]
        self.unreadable = [item for item in found if isinstance(item, Unreadable)]
        if replaces and len(self.files) > 1:
            raise UsageError("--replaces takes one file at a time")

    def location_of(self, file: Path) -> str:
        return self.upload.location if self.upload else file.as_uri()

    def path_of(self, document: Document) -> Path:
        return self.upload.path if self.upload else Path(document.location)

    def named_encoding(self, file: Path) -> str | None:
        return self.encoding or (self.chosen.get(self.hash_of(file)) if self.chosen else None)

    def expected(self) -> int:
        """About how many documents there are, for a progress bar."""
        return sum(_count_lines(file) if is_jsonl(file) else 1 for file in self._unread())

    def batches(self, most_documents: int) -> Iterator[list[Document]]:
        batch: list[Document] = []
        size, done, growth = 0, 0.0, 1.0
        for document in self._documents():
            batch.append(document)
            size += sum(len(part.text) for part in document.parts)
            if size >= _BATCH_CHARACTERS * growth or len(batch) >= most_documents * growth:
                yield batch
                done += growth
                batch, size, growth = [], 0, min(max(done / 5, 1), _MOST_GROWTH)
        if batch:
            yield batch

    def _unread(self) -> list[Path]:
        return [file for file in self.files if file not in self.passed_over]

    def _documents(self) -> Iterator[Document]:
        for file in self._unread():
            named = self.named_encoding(file)
            for item in read(file, named):
                if isinstance(item, Unreadable):
                    self.unreadable.append(item)
                else:
                    if item.encoding and not named and not is_unicode(item.encoding):
                        self.legacy[file] = item.encoding
                    yield self.upload.named(item) if self.upload else item


def is_jsonl(file: Path) -> bool:
    return MEDIA_TYPES.get(file.suffix.lower()) == JSONL


def _count_lines(file: Path) -> int:
    if not os.access(file, os.R_OK):
        return 1  # reading it will name the cause
    with file.open("rb") as lines:
        return sum(1 for line in lines if line.strip())
