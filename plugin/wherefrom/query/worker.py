"""Runs one query, in a process that may crash or be killed. It starts fast because it imports little.

In: a line of JSON, then any copy of the data in frames: a line with a length, then the bytes. 0 is last.
Out: a line of JSON, then the result. Standard input stays open for as long as the parent lives.
"""

import json
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn

import pyoxigraph
from pyoxigraph import NamedNode, RdfFormat, Store

from wherefrom.errors import WherefromError
from wherefrom.query import formats, guard, remote
from wherefrom.query.errors import NeedsCopyError, QueryError
from wherefrom.query.functions import sparql_functions
from wherefrom.vocab import PREFIXES

_GRACE = 5  # seconds; the parent's limit comes first


def main() -> None:
    job = json.loads(sys.stdin.buffer.readline())
    database = Store.read_only(job["snapshot"]) if job["snapshot"] else Store()
    _limit(job["seconds"], job["memory"])
    try:
        guard.check(job["query"], job["base"])
        if job["copy"]:
            database.bulk_extend(pyoxigraph.parse(_received(), RdfFormat.N_QUADS, lenient=True))
            if not job["triple_terms"]:
                remote.add_rdf_1_1(database)
        threading.Thread(target=_exit_with_parent, daemon=True).start()
        if job["remote"] and not remote.can_run(job["query"], job["base"], triple_terms=job["triple_terms"]):
            raise NeedsCopyError
        solutions = remote.evaluated(job) if job["remote"] else _evaluated(database, job)
        name, body = formats.written(solutions, job["formats"], job["result"], rdf_1_2=job["rdf_1_2"])
    except WherefromError as error:
        _fail(error)
    _reply({"format": name}, body)


def _evaluated(database: Store, job: dict[str, Any]) -> formats.Solutions:
    dataset: dict[str, Any]
    if job["default_graphs"] or job["named_graphs"]:
        dataset = {
            "default_graph": list(map(NamedNode, job["default_graphs"])),
            "named_graphs": list(map(NamedNode, job["named_graphs"])),
        }
    else:  # the union would override FROM
        dataset = {"use_default_graph_as_union": not guard.names_its_dataset(job["query"])}
    functions = {
        name: _strict(name, call) for name, call in sparql_functions(database, job["languages"]).items()
    }
    try:
        return database.query(
            job["query"], base_iri=job["base"], prefixes=PREFIXES, custom_functions=functions, **dataset
        )
    except RuntimeError as error:
        raise QueryError(f"the query cannot be run: {error}") from error


def _strict(name: NamedNode, function: Callable[..., Any]) -> Callable[..., Any]:
    """The engine turns a function's exception into an unbound value, which would read as "no source"."""

    def call(*terms: object) -> Any:
        try:
            return function(*terms)
        except Exception as error:
            _fail(QueryError(f"the function {name} failed: {error!r}"))

    return call


def _fail(error: WherefromError) -> NoReturn:
    _reply({"error": error.kind, "message": str(error), "place": getattr(error, "place", None)}, b"")


def _reply(head: dict[str, object], body: bytes) -> NoReturn:
    sys.stdout.buffer.writelines([json.dumps(head).encode(), b"\n", body])
    sys.stdout.buffer.flush()
    os._exit(0)  # freeing a large result, or closing the database, would only keep the parent waiting


def _received() -> bytes:
    frames = []
    while size := int(sys.stdin.buffer.readline()):
        frames.append(sys.stdin.buffer.read(size))
    return b"".join(frames)


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _limit(seconds: float, megabytes: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    signal.alarm(int(seconds) + _GRACE)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core file would hold the store's text
    if sys.platform == "linux":
        # On top of what is mapped already, which grows with the number of cores: each has a thread's stack.
        with open("/proc/self/statm") as sizes:  # noqa: PTH123
            allowed = int(sizes.read().split()[5]) * resource.getpagesize() + (megabytes << 20)
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        if hard == resource.RLIM_INFINITY or allowed < hard:
            resource.setrlimit(resource.RLIMIT_DATA, (allowed, hard))


if __name__ == "__main__":
    main()
