"""What a batch did."""

from collections.abc import Callable
from dataclasses import dataclass, field

# Called with what is being counted, how many are done, and how many are expected.
Progress = Callable[[str, int, int], None]


def no_progress(_unit: str, _done: int, _expected: int) -> None:
    pass


@dataclass(frozen=True)
class Failure:
    source: str  # a path, with a line or a chunk where there is one
    cause: str

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


@dataclass(frozen=True)
class ChunkFailure(Failure):
    """A model's extraction failed. Its document is stored all the same."""

    chunks: int = 1


@dataclass(frozen=True)
class MissingExtraction:
    """A revised document's changed chunks, which an extractor that read its last version has not read."""

    document: str
    title: str
    extractor: str
    chunks: int
    flag: str  # of `ingest`, to run that extractor; empty for the default one

    def __str__(self) -> str:
        flag = self.flag or "no --prompt, --ontology or --schema"
        return (
            f"{self.title} ({self.document}): {self.chunks} changed chunk(s) lack the facts of "
            f"{self.extractor}; ingest it again with an LLM and {flag}"
        )


@dataclass
class Report:
    """Documents are given by their IRIs. Counts are of new work, and leave out what was reused."""

    added: list[str] = field(default_factory=list)
    revised: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    retired: list[str] = field(default_factory=list)  # lines with no id that their JSONL file no longer has
    failures: list[Failure] = field(default_factory=list)
    skipped: list[Failure] = field(default_factory=list)  # files of other types, found in a folder
    lapses: list[MissingExtraction] = field(default_factory=list)
    chunks: int = 0
    edges: int = 0
    calls: int = 0
    in_token: int | None = None
    out_token: int | None = None
    rejected: int = 0
    ungrounded: int = 0

    @property
    def changed(self) -> bool:
        return bool(self.added or self.revised or self.retired)


@dataclass(frozen=True)
class Estimate:
    """What a batch would ask of the model. A reply that is cut short costs further calls."""

    documents: int
    chunks: int
    calls: int
    in_token: int
    most_out_token: int
    failures: list[Failure]
