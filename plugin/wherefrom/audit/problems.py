"""What `verify` finds."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from wherefrom.store import Store

_REMOTE_PAUSE = 2  # seconds, for another process's update to end


@dataclass(frozen=True, order=True)
class Problem:
    subject: str  # the IRI of the session, seal, chunk or evidence
    message: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.message}"


@dataclass(frozen=True)
class Verification:
    problems: tuple[Problem, ...]
    head: str | None  # keep it elsewhere, and pass it to a later `verify`; None until a trace is sealed
    sealed: int  # traces, the redacted among them
    redacted: int
    unsealed: int  # still running, or killed
    spans: int

    @property
    def ok(self) -> bool:
        return not self.problems

    def to_json(self) -> dict[str, Any]:
        return {"ok": self.ok} | vars(self) | {"problems": [vars(problem) for problem in self.problems]}


def confirmed(store: Store, check: Callable[[], Iterable[Problem]]) -> list[Problem]:
    """A check reads the store several times and lets others write, so what it finds is looked for again."""
    found = set(check())
    if not found:
        return []
    if store.sole_writer:
        with store.writing():
            return sorted(set(check()))
    time.sleep(_REMOTE_PAUSE)
    return sorted(found.intersection(check()))
