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


@dataclass(frozen=True)
class Move:
    document: str
    old_path: str
    new_path: str


@dataclass(kw_only=True)
class Changes:
    """Documents are given by their IRIs. One that was moved and edited is both `moved` and `revised`."""

    added: list[str] = field(default_factory=list)
    revised: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    moved: list[Move] = field(default_factory=list)
    retired: list[str] = field(default_factory=list)  # that their folder or JSONL file no longer has
    kept: list[Failure] = field(default_factory=list)  # folders and files whose missing documents stay
    encodings: dict[str, str] = field(
        default_factory=dict
    )  # by path, where one was detected that is not Unicode
    failures: list[Failure] = field(default_factory=list)
    skipped: list[Failure] = field(
        default_factory=list
    )  # files of other types in a folder, and scanned pages


@dataclass(kw_only=True)
class Report(Changes):
    """Counts are of new work, and leave out what was reused."""

    repaired: list[str] = field(default_factory=list)  # that failed their seal, and were put back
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
        return bool(self.touched)

    @property
    def touched(self) -> list[str]:
        moved = (move.document for move in self.moved)
        return [*self.added, *self.revised, *moved, *self.retired, *self.repaired]

    @property
    def current(self) -> list[str]:
        """Every document that the files hold."""
        moved = (move.document for move in self.moved)
        return list(dict.fromkeys([*self.added, *self.revised, *self.unchanged, *moved, *self.repaired]))


@dataclass(kw_only=True)
class Estimate(Changes):
    """What a batch would change, and ask of the model. A reply that is cut short costs further calls."""

    documents: int = 0
    chunks: int = 0
    calls: int = 0
    in_token: int = 0
    most_out_token: int = 0
