"""All that a command prints goes through here, so that control characters never reach a terminal."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from wherefrom.model.terminal import visible

if TYPE_CHECKING:
    from wherefrom.model.report import Progress

_PLAINER = str.maketrans({"→": "->", "…": "...", "—": "--", "›": ">", "“": '"', "”": '"', "‘": "'", "’": "'"})


def one_line(text: str) -> str:
    """For a value within a layout, where a line break could pass for a line of wherefrom's own."""
    return " ".join(text.split())


def say(text: str = "", end: str = "\n") -> None:
    """A result, to standard output."""
    print(_fitted(text, sys.stdout), end=end, flush=True)


def note(text: str = "") -> None:
    """Progress, a warning or a trace, to standard error."""
    print(_fitted(text, sys.stderr), file=sys.stderr, flush=True)


def say_json(value: object) -> None:
    say(json_text(value))


def json_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=not _is_unicode(sys.stdout), default=str)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _is_unicode(stream: Any) -> bool:
    return str(stream.encoding).lower().startswith("utf")


def _fitted(text: str, stream: Any) -> str:
    return visible(text if _is_unicode(stream) else text.translate(_PLAINER))


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each thing that is counted, shown only on a terminal."""
    from tqdm import tqdm

    bars: dict[str, Any] = {}

    def show(unit: str, done: int, expected: int) -> None:
        if unit not in bars:
            for earlier in bars.values():
                earlier.close()
            bars[unit] = tqdm(total=expected, unit=f" {unit}", disable=None, leave=False)
        bars[unit].total = expected
        bars[unit].update(done - bars[unit].n)

    try:
        yield show
    finally:
        for bar in bars.values():
            bar.close()
