"""`status`, `documents`, `export`, `restore` and `drop`."""

from __future__ import annotations

from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING

import click

from wherefrom.cli.options import json_option, refuse_collection, require_consent, with_app, yes_option
from wherefrom.cli.output import note, one_line, plural, say, say_json

if TYPE_CHECKING:
    from wherefrom.api import Operations

_MOST_LISTED = 20
_COUNTED = {
    "documents": "document",
    "graphs": "RDF source",
    "superseded": "older version",
    "chunks": "chunk",
    "edges": "distinct edge",
    "sessions": "session",
    "rejected": "rejected record",
    "ungrounded": "ungrounded record",
}


@click.command()
@json_option
@with_app()
def status(app: Operations, as_json: bool) -> None:
    """Show what the store holds, what was not read or should be read again, and each erasure."""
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
        for word, items in (("skipped", collection.skipped), ("outdated", collection.outdated)):
            for item in items[:_MOST_LISTED]:
                say(f"    {word} {one_line(str(item))}")
            if len(items) > _MOST_LISTED:
                say(f"    and {len(items) - _MOST_LISTED:,} more {word}; --json lists them all")
    for erasure in found.erasures:
        time = datetime.fromisoformat(erasure["time"]).astimezone()
        erased = ", ".join(plural(erasure[f"{noun}s"], noun) for noun in ("document", "version", "edge"))
        say(
            f"Erased on {time:%Y-%m-%d %H:%M:%S}: {erased}, and parts of {plural(erasure['traces'], 'trace')}"
        )


@click.command()
@click.option("--history", is_flag=True, help="List older versions too.")
@json_option
@with_app("collection")
def documents(app: Operations, history: bool, as_json: bool) -> None:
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
@click.option("--report", is_flag=True, help="Write traces as one self-contained HTML report.")
@click.option("--session", multiple=True, help="The trace to write. Repeatable, for a report.")
@click.option(
    "--rejected",
    is_flag=True,
    help="With --owl and --session, include the candidates that were not selected.",
)
@with_app("collection")
def export(
    app: Operations, file: str, owl: bool, report: bool, session: tuple[str, ...], rejected: bool
) -> None:
    """Write the whole store as N-Quads, or a trace for Protégé or for an auditor."""
    if owl and report:
        raise click.UsageError("choose --owl or --report")
    if not owl:
        refuse_collection("without --owl, an export is of the whole store, or a report of traces")
    app.export(
        file, form="owl" if owl else "report" if report else "nquads", session=session, rejected=rejected
    )
    note(f"Wrote {file}.")


@click.command()
@click.argument("file")
@with_app()
def restore(app: Operations, file: str) -> None:
    """Read an export into an empty store."""
    refuse_collection("restore brings back every collection under its own name")
    say(f"Restored {plural(app.restore(file), 'quad')}.")


@click.command()
@yes_option
@with_app()
def drop(app: Operations, yes: bool) -> None:
    """Remove every graph that wherefrom wrote to the store, and no other."""
    refuse_collection("drop removes every collection")
    store = app.store.name
    if not yes:
        graphs = plural(len(app.store.own_graphs()), "graph")
        note(f"This will remove {graphs} from {store}: the documents and traces of every collection.")
        require_consent("remove")
    say(f"Removed {plural(app.drop(), 'graph')} from {store}.")
    if not app.store.is_folder:
        note("wherefrom cannot reach this store's own files, logs or backups: the text may stay in them.")
