"""Starts a worker for one query, and stops it when it must."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, cast

from wherefrom.errors import StoreError
from wherefrom.query.errors import BY_KIND, QueryError, TooCostlyError, TooSlowError
from wherefrom.query.model import Query, Result

_POLL = 0.05  # seconds
_OUT_OF_MEMORY = (
    "memory allocation",
    "MemoryError",
    "bad_alloc",
    "Cannot allocate",
    "can't start new thread",
)


class SnapshotGoneError(StoreError):
    """`forget` has deleted the snapshot, so whatever was read from it may be erased text."""


@dataclass(frozen=True)
class Data:
    """Where a worker finds the data: in one of the first three."""

    snapshot: Path | None = None
    copy: Callable[[IO[bytes]], object] | None = None  # writes N-Quads
    remote: Mapping[str, object] | None = field(default=None, repr=False)  # the arguments of an Endpoint
    triple_terms: bool = True  # false for a remote store that has only RDF 1.1
    marker: Path | None = None  # a file whose going means that the snapshot may hold erased text


def in_worker(query: Query, data: Data, languages: Sequence[str]) -> Result:
    snapshot, copy = data.snapshot, data.copy
    limits = query.limits
    deadline = time.monotonic() + limits.timeout
    job = {
        "query": query.text,
        "base": query.base,
        "rdf_1_2": query.rdf_1_2,
        "formats": query.formats,
        "default_graphs": query.default_graphs,
        "named_graphs": query.named_graphs,
        "seconds": limits.timeout,
        "memory": limits.max_memory,
        "result": limits.max_result,
        "snapshot": snapshot and str(snapshot),
        "copy": copy is not None,
        "remote": data.remote,
        "triple_terms": data.triple_terms,
        "languages": languages,
    }

    def still_wanted() -> None:
        if data.marker and not data.marker.exists():
            raise SnapshotGoneError("a document was erased while the query ran; run it again")
        if query.abandoned.is_set():
            raise QueryError("the query was abandoned")
        if time.monotonic() > deadline:
            raise TooSlowError(
                f"the query was stopped after {limits.timeout} s; narrow it, or raise --timeout"
            )

    # A pipe of our own, since `communicate` closes the worker's input, and that tells it that we have died.
    theirs, ours = os.pipe()
    with open(theirs, "rb") as source, open(ours, "wb", buffering=0) as pipe, _start(source) as worker:  # noqa: PTH123
        try:
            source.close()
            with suppress(_WorkerGoneError):  # its exit status says why
                _send(pipe, json.dumps(job).encode() + b"\n")
                if copy:
                    copy(cast(IO[bytes], _Frames(pipe, still_wanted)))
                    _send(pipe, b"0\n")
            output, errors = _finished(worker, still_wanted)
        finally:
            worker.kill()
    if snapshot or worker.returncode:
        still_wanted()
    if worker.returncode:
        raise _failure(worker.returncode, errors.decode(errors="replace"), limits.max_memory)
    line, _, body = output.partition(b"\n")
    head = json.loads(line)
    if "error" in head:
        error = (BY_KIND.get(head["error"]) or StoreError)(head["message"])
        if isinstance(error, QueryError) and head["place"]:
            error.place = tuple(head["place"])
        raise error
    return Result(head["format"], body)


def _start(source: IO[bytes]) -> "subprocess.Popen[bytes]":
    environment = {name: value for name, value in os.environ.items() if not name.startswith("WHEREFROM_")}
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
    environment |= {"RUST_BACKTRACE": "0", "OPENBLAS_NUM_THREADS": "1"}  # both would count as its memory
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "wherefrom.query.worker"],  # -P: no module from the current folder
        stdin=source,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=environment,
        start_new_session=True,  # Ctrl-C is for the parent to act on
    )


def _finished(worker: "subprocess.Popen[bytes]", still_wanted: Callable[[], None]) -> tuple[bytes, bytes]:
    while True:
        try:
            return worker.communicate(timeout=_POLL)
        except subprocess.TimeoutExpired:
            still_wanted()


def _failure(status: int, errors: str, megabytes: int) -> Exception:
    if any(sign in errors for sign in _OUT_OF_MEMORY):
        return TooCostlyError(f"the query needs more than {megabytes} MB; narrow it, or raise --max-memory")
    if status == 1 and errors.strip():  # an exception, such as a damaged file
        return StoreError(f"the query failed: {errors.strip().splitlines()[-1]}")
    return TooCostlyError(
        "the query crashed the engine; it is probably nested too deeply, or has too many parts"
    )


class _WorkerGoneError(Exception):
    """Not an OSError, which the store would report as a fault of its own."""


def _send(pipe: IO[bytes], data: bytes) -> None:
    rest = memoryview(data)
    try:
        while rest:
            rest = rest[pipe.write(rest) :]
    except BrokenPipeError:
        raise _WorkerGoneError from None


class _Frames:
    """A file for a dump to write to."""

    def __init__(self, pipe: IO[bytes], still_wanted: Callable[[], None]) -> None:
        self._pipe, self._still_wanted = pipe, still_wanted

    def write(self, data: bytes) -> int:
        self._still_wanted()
        if data:
            _send(self._pipe, b"%d\n%b" % (len(data), data))
        return len(data)

    def flush(self) -> None:
        pass
