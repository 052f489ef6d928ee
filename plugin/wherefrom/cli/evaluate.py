"""`eval`."""

from __future__ import annotations

from statistics import median
from typing import TYPE_CHECKING

import click

from wherefrom.cli.options import ASKING, json_option, with_app
from wherefrom.cli.output import note, one_line, plural, progress_bars, say, say_json

if TYPE_CHECKING:
    from wherefrom.api import Operations

_BY_KIND = ("right", "precision", "found", "declined", "words")


def _figure(name: str, mean: float) -> str:
    return f"{mean:.0f}" if name == "words" else f"{mean:.1%}"


@click.command("eval")
@click.argument("file")
@click.option("--misses", is_flag=True, help="List the questions that lost a point, with their sessions.")
@json_option
@with_app(*ASKING)
def evaluate(app: Operations, file: str, misses: bool, as_json: bool) -> int:
    """Score the answers to a file of JSON lines, each with "question", and "answers" or "sources"."""
    with progress_bars() as progress:
        result = app.eval(file, progress=progress)
    failed = {each.line.number: each.trace.error for each in result.questions if each.trace.error}
    for number, error in failed.items():
        note(one_line(f"wherefrom: {file}, line {number}: {error.message}"))
    if as_json:
        say_json(result.to_json())
        return int(bool(failed))
    for each in result.misses if misses else ():
        say(f"{each.trace.session}  {one_line(each.line.question)}")
        say(f"    wanted: {one_line('; '.join(each.line.answers or each.line.sources)) or 'no answer'}")
        say(f"    got:    {one_line(each.trace.answer)}")
    seconds = median(each.seconds for each in result.questions)
    say(f"{plural(len(result.questions), 'question')}, {seconds * 1000:,.0f} ms each (median)")
    for name, (mean, count) in result.measures.items():
        say(f"{_figure(name, mean):>7}  of {count:<5} {result.meaning(name)}")
    if kinds := result.by_kind:
        width = max(len(one_line(kind)) for kind in ("kind", *kinds))
        say(f"\n{'kind':<{width}}  questions" + "".join(f"{name:>11}" for name in _BY_KIND))
        for kind, part in kinds.items():
            figures = {name: _figure(name, mean) for name, (mean, _) in part.measures.items()}
            cells = "".join(f"{figures.get(name, ''):>11}" for name in _BY_KIND)
            say(f"{one_line(kind):<{width}}  {len(part.questions):>9}{cells}")
    return int(bool(failed))
