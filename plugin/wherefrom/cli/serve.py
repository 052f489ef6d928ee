"""`serve`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from wherefrom.cli.options import ASKING, given, limit_options, with_app
from wherefrom.cli.output import say

if TYPE_CHECKING:
    from wherefrom.api import Wherefrom


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8765, help="0 picks a free one. Default: 8765."
)
@click.option("--host", default="127.0.0.1", help="The address to listen on. Default: 127.0.0.1.")
@click.option(
    "--allow-host", multiple=True, help="A name that clients reach the server by, such as a proxy's."
)
@limit_options
@with_app(*ASKING)
def serve(app: Wherefrom, port: int, host: str, allow_host: Sequence[str], **limits: int | None) -> None:
    """Serve the web page, a SPARQL endpoint and the ask API.

    Any address or name but this machine's loopback needs a token in WHEREFROM_SERVE_TOKEN, which clients send
    as a bearer token. Other commands can use the store while it runs.
    """

    def ready(url: str) -> None:
        say(f"Serving {url}/ with SPARQL at {url}/sparql (Ctrl-C stops it)")

    app.serve(host=host, port=port, allow_hosts=allow_host, ready=ready, **given(limits))
