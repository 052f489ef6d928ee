"""`drop`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from wherefrom.cli.options import flag, with_app
from wherefrom.cli.output import note, plural, say
from wherefrom.errors import UsageError

if TYPE_CHECKING:
    from wherefrom.api import Wherefrom


@click.command()
@click.option("--yes", is_flag=True, help="Do not ask first.")
@with_app()
def drop(app: Wherefrom, yes: bool) -> int:
    """Remove every graph that wherefrom wrote to the store, and no other."""
    if flag("collection"):
        raise UsageError("drop removes every collection, so it takes no --collection")
    if not yes:
        graphs = plural(len(app.store.own_graphs()), "graph")
        note(
            f"This will remove {graphs} from {app.store.name}: the documents and traces of every collection."
        )
        if not sys.stdin.isatty():
            raise UsageError("nothing was removed, as there is no terminal to ask at; add --yes")
        if not click.confirm("This cannot be undone. Remove them?", err=True):
            note("Nothing was removed.")
            return 1
    say(f"Removed {plural(app.drop(), 'graph')} from {app.store.name}.")
    note("Their text may stay in the store's files, logs and backups until those are rewritten or deleted.")
    return 0
