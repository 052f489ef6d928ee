"""`sessions`, `explain` and `replay`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from wherefrom.cli import layout
from wherefrom.cli.options import LLM, flag, json_option, with_app
from wherefrom.cli.output import json_text, note, one_line, plural, say, say_json

if TYPE_CHECKING:
    from wherefrom.api import Wherefrom


@click.command()
@click.option("--stale", is_flag=True, help="Only answers whose evidence has since changed.")
@json_option
@with_app("collection", "explain_collection")
def sessions(app: Wherefrom, stale: bool, as_json: bool) -> None:
    """List past questions, oldest first: of all collections, unless one is named."""
    named = {name: flag(name) for name in ("collection", "explain_collection") if flag(name)}
    for found in app.sessions(stale=stale):
        if any(getattr(found, name) != value for name, value in named.items()):
            continue
        if as_json:
            say_json(found.to_json())
        else:
            state = ", ".join(
                [found.status, *(mark for mark in ("stale", "redacted") if getattr(found, mark))]
            )
            asked = f"{found.asked.astimezone():%Y-%m-%d %H:%M:%S}"
            say(f"{asked}  {found.session}  {state}  {one_line(found.question)}")


@click.command()
@click.argument("session")
@click.option("--why-not", metavar="TEXT", help="Say at which step this fact fell out of the answer.")
@json_option
@with_app()
def explain(app: Wherefrom, session: str, why_not: str | None, as_json: bool) -> None:
    """Show a stored trace, marked where its evidence has since been superseded."""
    if why_not is not None:
        found = app.why_not(session, why_not)
        say(json_text(found.to_json()) if as_json else layout.why_not(found))
        return
    trace = app.explain(session)
    marks = app.marks(trace)
    if as_json:
        say_json(trace.to_json())
    else:
        say(layout.stored(trace, marks))
    if stale := {index for (index, _), mark in marks.items() if mark.stale}:
        changed = plural(len(stale), "edge")
        note(f"Stale: the evidence of {changed} has changed. See: wherefrom replay {trace.session}")


@click.command()
@click.argument("session")
@json_option
@with_app("embedder", "language", "selector", "answerer", *LLM)
def replay(app: Wherefrom, session: str, as_json: bool) -> None:
    """Ask a past question again, and show what changed and why."""
    comparison = app.replay(session)
    say(json_text(comparison.to_json()) if as_json else layout.comparison(comparison))
