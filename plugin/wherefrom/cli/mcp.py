"""`mcp`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from wherefrom.cli.options import ASKING, given, limit_options, with_app

if TYPE_CHECKING:
    from wherefrom.application import Wherefrom


@click.command()
@limit_options
@with_app(*ASKING)
def mcp(app: Wherefrom, **limits: int | None) -> None:
    """Serve an assistant by the Model Context Protocol, on standard input and output.

    It can ask, explain and query. It cannot ingest or forget.
    """
    app.mcp(**given(limits))
