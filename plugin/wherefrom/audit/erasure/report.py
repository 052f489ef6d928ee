"""What `forget` will erase, or has."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class ErasedDocument:
    collection: str
    document: str
    title: str | None  # None for one that was never committed, or is already half erased
    versions: int


@dataclass(frozen=True)
class Erasure:
    documents: tuple[ErasedDocument, ...] = ()
    edges: int = 0  # that no other document states
    labels: tuple[str, ...] = ()  # of the entities and relations that nothing else uses
    failures: int = 0  # records of files that could not be read
    sessions: tuple[str, ...] = ()  # that are redacted
    trimmed: tuple[str, ...] = ()  # sessions whose question, answer and evidence are untouched
    copies: tuple[str, ...] = ()  # other documents with the same bytes, which stay
    reaches_files: bool = True  # false for a remote store, or one that the caller opened

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
