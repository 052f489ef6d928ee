"""Finds the files that need not be read again, since a scan takes seconds a page."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.source_chains import VERSIONS_AT_ONCE
from wherefrom.catalog.versions import Version, readers_of, versions_by
from wherefrom.ingest.reading import FileSet, is_jsonl
from wherefrom.ingest.repair import damaged
from wherefrom.read import is_outdated
from wherefrom.store.base import batches


def unchanged_files(collection: Collection, files: FileSet) -> Iterator[tuple[Path, Version]]:
    """Those whose current version has their bytes, is from today's reader, and is as it was sealed."""
    if files.encoding or files.replaces:
        return
    for some in batches((file for file in files.files if not is_jsonl(file)), VERSIONS_AT_ONCE):
        paths = {files.location_of(file): file for file in some}
        same = {
            version: path
            for version in versions_by(collection, "location", map(NamedNode, paths))
            if (version.kind, version.until) == ("text", None)
            and files.hash_of(path := paths[version.location or ""]) == version.sha256
        }
        stale = {*outdated(collection, list(same))}
        spoilt = damaged(collection, [version.document for version in same if version not in stale])
        for version, path in same.items():
            if version not in stale and version.document not in spoilt:
                yield path, version


def outdated(collection: Collection, versions: list[Version]) -> list[Version]:
    """Those that today's reader has not read."""
    readers = readers_of(collection, [version.iri for version in versions])
    return [
        version
        for version in versions
        if all(is_outdated(version.media_type, reader) for reader in readers.get(version.iri, [None]))
    ]


def chosen_encodings(collection: Collection) -> dict[str | None, str]:
    """By a file's hash, so that a later plain `ingest` does not undo `--encoding`."""
    rows = collection.select("ingest/encodings.rq")
    rows.sort(key=lambda row: datetime.fromisoformat(row["since"].value))
    return {row["hash"].value: row["encoding"].value for row in rows}
