"""`sparql` and `query`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wherefrom.cli.options import given, json_option, limit_options, refuse_collection, together, with_app
from wherefrom.cli.output import note, plural, say, say_json
from wherefrom.cli.table import table

if TYPE_CHECKING:
    from wherefrom.api import Operations

_FORMATS = ("table", "json", "xml", "csv", "raw-csv", "tsv", "turtle", "ntriples", "rdfxml", "jsonld")
_QUERY_FILES = (".rq", ".sparql")

_result_options = together(
    json_option,
    click.option(
        "--format",
        type=click.Choice(_FORMATS, case_sensitive=False),
        help="Default: a table, or Turtle. csv is safe to open in a spreadsheet; raw-csv is the W3C's.",
    ),
    limit_options,
)


@click.command()
@click.argument("words", metavar="QUERY", nargs=-1)
@_result_options
@with_app()
def sparql(app: Operations, words: Sequence[str], **options: Any) -> None:
    """Run a read query over the union of all graphs.

    QUERY is SPARQL, a file that holds it, or - for standard input. Common prefixes are declared, among them
    rdf, rdfs, prov, dc, tg and wf.
    """
    refuse_collection("sparql reads the graphs of every collection (FROM or GRAPH can narrow that)")
    if len(words) > 1 or (not words and sys.stdin.isatty()):
        raise click.UsageError("give one query in quotes, or a file, or - for standard input")
    _run(app, _text(app, words[0] if words else "-"), **options)


@click.command()
@click.argument("name", required=False)
@click.argument("words", metavar="[PARAM=VALUE]...", nargs=-1)
@click.option("--show", is_flag=True, help="Print the SPARQL instead of running it.")
@_result_options
@with_app("collection", "templates")
def query(app: Operations, name: str | None, words: Sequence[str], show: bool, **options: Any) -> None:
    """Run a ready-made provenance query, or list them.

    A query with one parameter takes its value alone. A session may be its UUID, and a document its path.
    """
    if name is None:
        for found in app.queries():
            if options["as_json"]:
                say_json(found.to_json())
                continue
            say(f"{found.usage}\n    {found.question}")
            for parameter in found.parameters:
                say(f"    {parameter.name}: {parameter.meaning}")
        return
    text = app.query_text(name, **_parameters(app, name, words))
    if show:
        say(text)
    else:
        _run(app, text, **options)


def _parameters(app: Operations, name: str, words: Sequence[str]) -> dict[str, str]:
    found = app.named_query(name)
    names = [parameter.name for parameter in found.parameters]
    values = {}
    for word in words:
        key, equals, value = word.partition("=")
        key = key.removeprefix("?")
        if len(names) == 1 and not (equals and key in names):
            key, value = names[0], word
        if key in values or key not in names:
            raise click.UsageError(f"the query is run as: {found.usage}")
        values[key] = value
    return values


def _text(app: Operations, argument: str) -> str:
    from os.path import isfile  # unlike Path.is_file, it takes a query that is too long for a name

    is_file = isfile(argument) or (argument.lower().endswith(_QUERY_FILES) and "{" not in argument)  # noqa: PTH113
    if argument != "-" and not is_file:
        return argument
    return app.read_text(Path(argument))


def _run(app: Operations, text: str, as_json: bool, format: str | None, **limits: int | None) -> None:
    if as_json and format not in (None, "json", "jsonld"):
        raise click.UsageError("give --json or --format, not both")
    format = format or ("json" if as_json else "table")
    formats = {"table": ("json", "turtle"), "json": ("json", "jsonld")}.get(format, (format,))
    result = app.sparql(text, format=formats, **given(limits))
    if format in ("json", "jsonld"):
        say_json(result.to_json())
    elif result.format == "json" and (answer := result.boolean) is not None:
        say(str(answer).lower())
    elif result.format == "json":
        rows = list(result)
        say(table(result.variables, rows))
        note(plural(len(rows), "row"))
    elif format == "table" or sys.stdout.isatty():
        say(result.body.decode().replace("\r\n", "\n").rstrip("\n"))
    else:  # a file or a program gets the format's own bytes, whatever the console's encoding
        sys.stdout.buffer.write(result.body)
        sys.stdout.buffer.flush()
