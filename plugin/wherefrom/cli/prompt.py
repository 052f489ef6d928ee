"""`prompt`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wherefrom.cli.options import LLM, with_app
from wherefrom.cli.output import note, say, say_json
from wherefrom.errors import UsageError

if TYPE_CHECKING:
    from wherefrom.api import Operations


@click.command()
@click.argument("prompt_id", metavar="ID")
@click.argument("assignments", nargs=-1, metavar="[NAME=VALUE]...")
@click.option("--file", "files", multiple=True, metavar="NAME=PATH", help="Read a variable from a text file.")
@click.option("--stream", is_flag=True, help="Print each record on a line of its own as it arrives.")
@click.option("--show", is_flag=True, help="Print the filled-in prompt, and call no model.")
@with_app(*LLM)
def prompt(
    app: Operations,
    prompt_id: str,
    assignments: tuple[str, ...],
    files: tuple[str, ...],
    stream: bool,
    show: bool,
) -> None:
    """Run one prompt and print its text, or its JSON. It needs no store."""
    variables = dict(map(_split, assignments))
    variables |= {name: app.read_text(Path(path)) for name, path in map(_split, files)}
    request = app.filled_prompt(prompt_id, variables)
    if show:
        say(f"{request.system}\n\n{request.text}")
        return
    result, advice = app.run_prompt(request, say_json if stream else lambda _: None)
    if request.prompt.response_type == "text":
        say(result.value)
    elif not (stream and request.prompt.response_type == "jsonl"):
        say_json(result.value)
    for dropped in result.dropped:
        note(f"dropped: {dropped}")
    if result.call.finish_reason == "length":
        note(f"wherefrom: the reply was cut at the token limit; {advice}")


def _split(assignment: str) -> tuple[str, str]:
    name, equals, value = assignment.partition("=")
    if not (name and equals):
        raise UsageError(f"{assignment!r} is not NAME=VALUE")
    return name, value
