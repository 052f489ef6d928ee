"""`sessions`, `explain` and `replay`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from wherefrom.cli import layout
from wherefrom.cli.options import LLM, flag, json_option, with_app
from wherefrom.cli.output import json_text, note, one_line, plural, progress_bars, say, say_json

if TYPE_CHECKING:
    from wherefrom.api import Operations
    from wherefrom.audit.replay import Comparison


@click.command()
@click.option("--stale", is_flag=True, help="Only answers whose evidence or its context has since changed.")
@json_option
@with_app("collection", "explain_collection")
def sessions(app: Operations, stale: bool, as_json: bool) -> None:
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
def explain(app: Operations, session: str, why_not: str | None, as_json: bool) -> None:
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
    if trimmed := app.trimmed(trace):
        note(trimmed)
    if stale := {index: mark for (index, _), mark in marks.items() if mark.stale}:
        edges = plural(sum(index >= 0 for index in stale), "edge")
        changed = one_line(str(stale[-1])) if -1 in stale else f"the evidence of {edges} has changed"
        note(f"Stale: {changed}. See: wherefrom replay {trace.session}")


@click.command()
@click.argument("session", required=False)
@click.option(
    "--all", "everything", is_flag=True, help="Ask every past question, and list those that changed."
)
@json_option
@with_app("embedder", "language", "selector", "answerer", *LLM)
def replay(app: Operations, session: str | None, everything: bool, as_json: bool) -> int:
    """Ask a past question again, and show what changed and why.

    With --all, the questions are those of every collection, unless -C names one.
    """
    if everything == bool(session):
        raise click.UsageError("give a session, or --all")
    if session:
        comparison = app.replay(session)
        say(
            json_text(comparison.to_json())
            if as_json
            else "\n".join([layout.comparison(comparison), *_causes(comparison)])
        )
        return 0
    with progress_bars() as progress:
        found = app.replay_all(collection=flag("collection"), progress=progress)
    for each in found.changed:
        say(json_text(each.to_json()) if as_json else "\n".join(_overtaken(each)))
    for failed, cause in found.failed:
        note(one_line(f"failed {failed}: {cause}"))
    erased = f" Erased, and so not asked: {len(found.erased):,}." if found.erased else ""
    note(f"Asked {plural(found.asked, 'question')} again: {len(found.changed):,} changed.{erased}")
    return int(bool(found.failed))


def _causes(found: Comparison) -> Iterator[str]:
    for change in found.reworded:
        yield one_line(f"Kept, but stale: ({', '.join(change.edge.labels)}): {change.cause}.")
    if found.status_changed:
        yield f"The status was {found.old.status}, and is now {found.new.status}."
    if found.explanation:
        yield found.explanation


def _overtaken(found: Comparison) -> Iterator[str]:
    yield f"{found.old.session}  {one_line(found.old.question.text)}"
    yield f"  Was ({found.old.status}): {one_line(found.old.answer)}"
    yield f"  Now ({found.new.status}): {one_line(found.new.answer)}"
    yield f"  {found.explanation}"
    yield from (f"    {one_line(str(cause))}" for cause in (*found.documents, *found.methods))
    yield ""
