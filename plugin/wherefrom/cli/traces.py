"""`sessions` and `explain`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from wherefrom.cli import layout
from wherefrom.cli.options import json_option, with_app
from wherefrom.cli.output import one_line, say, say_json
from wherefrom.settings import Settings

if TYPE_CHECKING:
    from wherefrom.api import Wherefrom


@click.command()
@click.option("--stale", is_flag=True, help="Only answers whose evidence has since changed.")
@json_option
@with_app("collection", "explain_collection")
def sessions(app: Wherefrom, stale: bool, as_json: bool) -> None:
    """List past questions, oldest first: of all collections, unless one is named."""
    named = {
        name: value
        for name in ("collection", "explain_collection")
        if (value := getattr(app.settings, name)) != getattr(Settings, name)
    }
    for found in app.sessions(stale=stale):
        if any(getattr(found, name) != value for name, value in named.items()):
            continue
        if as_json:
            say_json(found.to_json())
        else:
            state = ", ".join(
                [found.status, *(mark for mark in ("stale", "redacted") if getattr(found, mark))]
            )
            say(
                f"{found.asked.astimezone():%Y-%m-%d %H:%M:%S}  {found.session}  {state}  {one_line(found.question)}"
            )


@click.command()
@click.argument("session")
@json_option
@with_app()
def explain(app: Wherefrom, session: str, as_json: bool) -> None:
    """Show a stored trace."""
    trace = app.explain(session)
    if as_json:
        say_json(trace.to_json())
        return
    for name in layout.STEPS:
        say(layout.step(name, trace))
    say(trace.answer)
