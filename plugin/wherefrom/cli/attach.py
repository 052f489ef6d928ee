"""`attach` and `detach`."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from wherefrom.cli.options import json_option, with_app
from wherefrom.cli.output import progress_bars, say, say_json

if TYPE_CHECKING:
    from wherefrom.api import Operations


@click.command()
@click.argument("url")
@click.option(
    "--include", multiple=True, metavar="GRAPH", help="Read only this graph, or 'default'. Repeatable."
)
@click.option("--exclude", multiple=True, metavar="GRAPH", help="Never read this graph. Repeatable.")
@click.option("--refresh", is_flag=True, help="Read the endpoint's names again.")
@click.option("--show-queries", is_flag=True, help="Print the queries that it would send, and stop.")
@json_option
@with_app("collection", "contact")
def attach(
    app: Operations, url: str, refresh: bool, show_queries: bool, as_json: bool, **graphs: Any
) -> None:
    """Answer from an existing SPARQL endpoint, which is only ever read."""
    if show_queries:
        queries = app.attach_queries(url, **graphs)
        say_json(queries) if as_json else say("\n\n".join(queries))
        return
    with progress_bars() as progress:
        done = app.attach(url, refresh=refresh, progress=progress, **graphs)
    if as_json:
        say_json(asdict(done))
        return
    say(
        f"Attached {done.url}."
        if done.changed
        else f"{done.url} is attached already; --refresh reads it again."
    )
    for what, names in (("Reading only", done.include), ("Never reading", done.exclude)):
        if names:
            say(f"{what}: {', '.join(names)}")


@click.command()
@click.argument("url")
@with_app("collection")
def detach(app: Operations, url: str) -> None:
    """Stop answering from an attached endpoint."""
    app.detach(url)
    say(f"Detached {url}.")
