"""What the parts of speed.py share: the stores, and how a time is taken and shown."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from text_sets import records

Row = tuple[str, str, str]  # the measure, the result, and the figures behind it

WHEREFROM = sys.executable, "-m", "wherefrom"


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path
    sizes: tuple[str, ...]  # "1×", and perhaps "10×"
    haystack: Path | None  # the Python that has it

    def stores(self, kind: str) -> dict[str, Path]:
        """By size. `kind` is `text` or `graph`."""
        return {size: self.work / f"{kind}-{size[:-1]}" for size in self.sizes}

    def questions(self, kind: str, count: int = 60) -> list[str]:
        """Those of several files take turns."""
        pattern = "2wiki/questions.jsonl" if kind == "text" else "metaqa/questions-*.jsonl"
        turns = zip(*map(records, sorted(self.data.glob(pattern))), strict=True)
        return [line["question"] for turn in turns for line in turn][:count]


@dataclass(frozen=True)
class Process:
    seconds: float
    cpu_seconds: float
    megabytes: float


def timed(work: Callable[..., object], *arguments: object, **keywords: object) -> float:
    started = time.perf_counter()
    work(*arguments, **keywords)
    return time.perf_counter() - started


def process(*line: object, given: str = "") -> Process:
    """Started by a small launcher, because a child's peak memory begins at that of its parent."""
    launcher = (
        "import resource, subprocess, sys, time; started = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss / 1000)"
    )
    line = sys.executable, "-c", launcher, *line
    done = subprocess.run(list(map(str, line)), input=given, capture_output=True, text=True, check=False)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return Process(*map(float, done.stdout.split()))


def command(store: Path | str, *arguments: object) -> Process:
    return process(*WHEREFROM, "--store", store, *arguments)


def middle(runs: list[Process]) -> Process:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def shown(seconds: float) -> str:
    return f"{seconds * 1000:.{int(seconds < 0.1)}f} ms" if seconds < 1 else f"{seconds:.1f} s"


def ratio(measure: str, ours: float, theirs: float) -> Row:
    return measure, f"{ours / theirs:.2f}×", f"{shown(ours)} / {shown(theirs)}"
