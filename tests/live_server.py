"""A real server on loopback. For a fixture: `with serving(app) as url: yield url`."""

import re
import subprocess
import threading
from contextlib import contextmanager

from support import WHEREFROM
from wherefrom.query.model import QueryLimits
from wherefrom.serve.server import Server


@contextmanager
def serving(app, allow_hosts=(), uploads=None, **limits):
    """Serves an open Wherefrom from a thread, and yields a URL with no final slash."""
    with Server(app, allow_hosts=allow_hosts, limits=QueryLimits(**limits), uploads=uploads) as server:
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        try:
            yield server.url
        finally:
            server.stop()
            thread.join()


@contextmanager
def serve_command(store, *arguments):
    """Runs `wherefrom serve` in a process of its own, and yields the process and its URL."""
    command = [*WHEREFROM, "serve", "--store", str(store), "--port", "0", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = re.search(r"http://[^/]+", process.stdout.readline())
            assert found, process.stderr.read()
            yield process, found.group()
        finally:
            process.kill()
