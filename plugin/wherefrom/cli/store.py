"""`status`, `documents`, `export` and `restore`."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from wherefrom.cli.options import flag, json_option, with_app
from wherefrom.cli.output import note, one_line, plural, say, say_json

if TYPE_CHECKING:
    from wherefrom.api import Wherefrom

_COUNTED = {
    "documents": "document",
    "graphs": "RDF source",
    "superseded": "older version",
    "chunks": "chunk",
    "edges": "edge",
    "sessions": "session",
    "rejected": "rejected record",
    "ungrounded": "ungrounded record",
}


@click.command()
@json_option
@with_app()
def status(app: Wherefrom, as_json: bool) -> None:
    """Show what the store holds, and every file or chunk that failed."""
    found = app.status()
    if as_json:
        say_json(asdict(found))
        return
    say(f"Store {found.store}, format {found.format}")
    for collection in found.collections:
        counts = [
            plural(count, noun) for key, noun in _COUNTED.items() if (count := getattr(collection, key))
        ]
        embedder = f"; embedder {collection.embedder}" if collection.embedder else ""
        say(f"  {collection.name}: {', '.join(counts) or 'empty'}{embedder}")
        for failure in collection.failures:
            say(f"    failed {one_line(str(failure))}")


@click.command()
@click.option("--history", is_flag=True, help="List older versions too.")
@json_option
@with_app("collection")
def documents(app: Wherefrom, history: bool, as_json: bool) -> None:
    """List the documents and RDF sources of a collection."""
    for version in app.documents(history=history):
        if as_json:
            say_json(version.to_json())
        else:
            superseded = (
                f"  (superseded {version.until.astimezone():%Y-%m-%d %H:%M:%S})" if version.until else ""
            )
            since = f"{version.since.astimezone():%Y-%m-%d %H:%M:%S}"
            say(f"{since}  {version.document.value}  {one_line(version.title)}{superseded}")


@click.command()
@click.argument("file")
@click.option(
    "--owl", is_flag=True, help="Write RDF 1.1 for Protégé: the collection, or with --session one trace."
)
@click.option("--report", is_flag=True, help="Write one trace as a self-contained HTML report.")
@click.option("--session", help="The trace to write.")
@with_app("collection")
def export(app: Wherefrom, file: str, owl: bool, report: bool, session: str | None) -> None:
    """Write the whole store as N-Quads, or a trace for Protégé or for an auditor."""
    if owl and report:
        raise click.UsageError("choose --owl or --report")
    if flag("collection") and not owl:
        raise click.UsageError("only --owl exports one collection; a plain export holds them all")
    app.export(file, form="owl" if owl else "report" if report else "nquads", session=session)
    note(f"Wrote {file}.")


@click.command()
@click.argument("file")
@with_app()
def restore(app: Wherefrom, file: str) -> None:
    """Read an export into an empty store."""
    say(f"Restored {plural(app.restore(file), 'quad')}.")
