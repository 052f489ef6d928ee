import os
import subprocess
import sys

import pytest

from wherefrom.vocab import PREFIXES

WHEREFROM = [sys.executable, "-m", "wherefrom"]


def require(found, what):
    """Skips on a user's machine when a browser, Java or a server is missing, but fails in CI."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


def run(*arguments, store=None, env=None, **options):
    """Runs the real command in a process of its own."""
    settings = {"WHEREFROM_STORE": str(store)} if store else {}
    return subprocess.run(
        [*WHEREFROM, *map(str, arguments)],
        env=os.environ | settings | (env or {}),
        **{"capture_output": True, "encoding": "utf-8", "timeout": 300} | options,
    )


def rows(app, query):
    """A SELECT over the union of an embedded store's graphs, as tuples of plain values."""
    with app.store.using():
        found = list(app.store.database.query(query, use_default_graph_as_union=True, prefixes=PREFIXES))
    return [tuple(getattr(term, "value", term) for term in row) for row in found]


def all_quads(app):
    with app.store.using():
        return set(app.store.database)


def tamper(app, update):
    with app.store.using():
        app.store.database.update(update, prefixes=PREFIXES)
