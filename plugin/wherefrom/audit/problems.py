"""What `verify` finds."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from wherefrom.model.report import Progress, no_progress
from wherefrom.store import Store

_REMOTE_PAUSE = 2  # seconds, for another process's update to end


@dataclass(frozen=True, order=True)
class Problem:
    subject: str  # the IRI of the session, seal, version, chunk or evidence
    message: str

    def __str__(self) -> str:
        return f"{self.subject}: {self.message}"


@dataclass(frozen=True)
class Verification:
    problems: tuple[Problem, ...]
    head: str | None  # keep it elsewhere, and pass it to a later `verify`; None until something is sealed
    sealed: int  # traces, the redacted among them
    redacted: int
    unsealed: int  # still running, or killed
    versions: int  # sealed, of documents and loaded files
    unsealed_versions: int  # from a format-1 store, until a command writes to it; or being written
    erasures: int
    spans: int
    erasing: tuple[str, ...]  # documents that `forget` has hidden, and not yet erased

    @property
    def ok(self) -> bool:
        return not self.problems

    def to_json(self) -> dict[str, Any]:
        return {"ok": self.ok} | vars(self) | {"problems": [vars(problem) for problem in self.problems]}


Check = Callable[[], Iterable[Problem]]


def confirmed(
    store: Store, *checks: Check, progress: Progress = no_progress, each: Callable[..., Iterable[Any]] = map
) -> list[Problem]:
    """A check reads the store several times while others write, so what it finds is looked for again."""
    suspected = []
    for done, (check, found) in enumerate(each(lambda check: (check, set(check())), checks), 1):
        if found:
            suspected.append((check, found))
        progress("checks", done, len(checks))
    if suspected and not store.sole_writer:
        time.sleep(_REMOTE_PAUSE)
    problems: set[Problem] = set()
    for check, found in suspected:
        with store.writing():
            problems.update(check() if store.sole_writer else found.intersection(check()))
    return sorted(problems)
