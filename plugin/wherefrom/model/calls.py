"""The record of how a stage did its work."""

from collections.abc import Iterable
from dataclasses import dataclass

from wherefrom.errors import WherefromError


@dataclass(frozen=True, order=True)
class Method:
    """A model that scored or checked a step on this machine."""

    kind: str  # embedder, ranker, judge, reader, scorer or checker
    model: str
    digest: str  # the SHA-256 of its weights

    def __str__(self) -> str:
        return f"{self.kind} {self.model} (sha256 {self.digest[:12]})"


@dataclass(frozen=True)
class ModelCall:
    """One request to a chat server. What the server did not report is None, never zero."""

    prompt_id: str
    prompt_hash: str  # of the template, not of the rendered text
    system: str
    prompt: str
    reply: str
    model: str | None = None
    in_token: int | None = None
    out_token: int | None = None
    finish_reason: str | None = None


@dataclass(frozen=True)
class Work:
    method: str = "local"  # or "llm"
    calls: tuple[ModelCall, ...] = ()
    dropped: tuple[str, ...] = ()  # parts of a reply that were not used, each with the cause
    unknown: tuple[str, ...] = ()  # edge ids or citation numbers that the model made up
    methods: tuple[Method, ...] = ()


class ModelError(WherefromError):
    """A chat server failed, or its reply was of no use. `work` is what there is to keep in the trace."""

    kind = "llm"

    def __init__(self, message: str, work: Work | None = None) -> None:
        super().__init__(message)
        self.work = work or Work("llm")


def total(counts: Iterable[int | None]) -> int | None:
    """The sum of token counts, which is unknown if any of them is."""
    listed = list(counts)
    known = [count for count in listed if count is not None]
    return sum(known) if known and len(known) == len(listed) else None
