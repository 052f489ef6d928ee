"""`serve`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from wherefrom.cli.options import ASKING, given, limit_options, with_app
from wherefrom.cli.output import note, say

if TYPE_CHECKING:
    from wherefrom.application import Wherefrom


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8765, help="0 picks a free one. Default: 8765."
)
@click.option("--host", default="127.0.0.1", help="The address to listen on. Default: 127.0.0.1.")
@click.option(
    "--allow-host", multiple=True, help="A name that clients reach the server by, such as a proxy's."
)
@click.option(
    "--uploads/--no-uploads",
    default=None,
    help="Whether the page takes files. Default: only if no other machine can reach it.",
)
@limit_options
@with_app(*ASKING)
def serve(
    app: Wherefrom,
    port: int,
    host: str,
    allow_host: Sequence[str],
    uploads: bool | None,
    **limits: int | None,
) -> None:
    """Serve the web page, a SPARQL endpoint, the ask API and MCP.

    Any address or name but this machine's loopback needs a token in WHEREFROM_SERVE_TOKEN, which clients send
    as a bearer token. Other commands can use the store while it runs.
    """

    def ready(url: str) -> None:
        say(f"Serving {url}/ with SPARQL at {url}/sparql (Ctrl-C stops it)")
        if app.is_empty():
            note(f"The store {app.store.name} is empty so far.")

    app.serve(host=host, port=port, allow_hosts=allow_host, uploads=uploads, ready=ready, **given(limits))
