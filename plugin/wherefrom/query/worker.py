"""Runs one query, in a process that may crash or be killed. It starts fast because it imports little.

In: a line of JSON, then a `copy` or a `reply` in frames (a line with a length, then that many bytes; 0 ends it).
Out: a line of JSON, then the result. Standard input stays open for as long as the parent lives.
"""

import io
import json
import os
import re
import signal
import sys
import threading
from typing import Any

import pyoxigraph
from pyoxigraph import NamedNode, RdfFormat, Store

from wherefrom.query import formats, guard
from wherefrom.query.errors import QueryError
from wherefrom.query.functions import sparql_functions
from wherefrom.vocab import PREFIXES

_GRACE = 5  # seconds; the parent's limit comes first


def main() -> None:
    job = json.loads(sys.stdin.buffer.readline())
    database = Store.read_only(job["snapshot"]) if job["snapshot"] else Store()
    _limit(job["seconds"], job["memory"])
    try:
        guard.check(job["query"])
        if job["copy"]:
            database.bulk_extend(pyoxigraph.parse(_received(), RdfFormat.N_QUADS, lenient=True))
        threading.Thread(target=_exit_with_parent, daemon=True).start()
        if job["inspect"]:
            head, body = {"portable": _portable(job["query"])}, b""
        else:
            name, body = formats.written(_evaluated(database, job), job["formats"], job["result"])
            head = {"format": name}
    except QueryError as error:
        head, body = {"error": error.kind, "message": str(error)}, b""
    sys.stdout.buffer.writelines([json.dumps(head).encode(), b"\n", body])
    sys.stdout.buffer.flush()
    os._exit(0)  # freeing a large result, or closing the database, would only keep the parent waiting


def _evaluated(database: Store, job: dict[str, Any]) -> formats.Solutions:
    dataset: dict[str, Any]
    if job["default_graphs"] or job["named_graphs"]:
        dataset = {
            "default_graph": list(map(NamedNode, job["default_graphs"])),
            "named_graphs": list(map(NamedNode, job["named_graphs"])),
        }
    else:  # the union would override FROM
        dataset = {"use_default_graph_as_union": not guard.names_its_dataset(job["query"])}
    functions: Any = sparql_functions(database)
    try:
        return database.query(job["query"], prefixes=PREFIXES, custom_functions=functions, **dataset)
    except RuntimeError as error:
        raise QueryError(f"the query cannot be run: {error}") from error


def _portable(query: str) -> bool:
    return not re.search("x", query)


def _received() -> bytes:
    data = io.BytesIO()
    while size := int(sys.stdin.buffer.readline()):
        data.write(sys.stdin.buffer.read(size))
    return data.getvalue()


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
