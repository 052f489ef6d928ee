"""`ask` and `demo`."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wherefrom.cli import layout
from wherefrom.cli.options import ASKING, json_option, with_app
from wherefrom.cli.output import note, say, say_json
from wherefrom.errors import WherefromError

if TYPE_CHECKING:
    from wherefrom.api import Operations
    from wherefrom.model.trace import Trace
    from wherefrom.trace.messages import GraphRagResponse


def _limit(*flags: str, meaning: str) -> Callable[[Any], Any]:
    return click.option(*flags, type=click.IntRange(0), default=0, metavar="N", help=meaning)


@click.command()
@click.argument("words", nargs=-1, metavar="QUESTION")
@click.option("-q", "--question", help="The question, as an option.")
@click.option(
    "-x", "--explainable", is_flag=True, help="Print the trace to standard error as each step ends."
)
@json_option
@click.option("--events", is_flag=True, help="Print the GraphRagResponse messages as JSON lines.")
@click.option("--batch", metavar="FILE", help='JSON lines with a "question" key; prints one result a line.')
@click.option("--streaming", is_flag=True, help="Print an LLM's answer as it arrives.")
@click.option("--as-of", metavar="TIME", help="Answer from the versions that were current then.")
@click.option("--document", "documents", multiple=True, help="Answer from this path or IRI only. Repeatable.")
@_limit("-e", "--entity-limit", meaning="Starting points: entities, or chunks. Default: 50.")
@_limit("--triple-limit", meaning="Links from one chunk, or edges of one node and predicate. Default: 30.")
@_limit("-s", "--max-subgraph-size", meaning="Candidate edges. Default: 100.")
@_limit("-p", "--max-path-length", meaning="Hops in a chain. Default: 4.")
@_limit("--edge-limit", meaning="Selected edges. Default: 25.")
@_limit("--max-words", meaning="Words in a local answer. Default: 120.")
@_limit("--max-rows", meaning="Rows in a graph's table. Default: 1,000.")
@with_app(*ASKING)
def ask(
    app: Operations,
    words: tuple[str, ...],
    question: str | None,
    explainable: bool,
    as_json: bool,
    events: bool,
    batch: str | None,
    **options: Any,
) -> int:
    """Answer a question, citing the edges that the answer rests on."""
    if [bool(words), question is not None, batch is not None].count(True) != 1:
        raise click.UsageError("give one question, or --batch FILE")
    if events and (as_json or batch):
        raise click.UsageError("--events goes with neither --json nor --batch")
    options = {name: value for name, value in options.items() if value != 0}
    if batch is not None:
        return _batch(app, Path(batch), explainable, options)
    form = "events" if events else "json" if as_json else "text"
    trace = _ask(app, " ".join(words) if question is None else question, form, explainable, options)
    if trace.error:
        raise WherefromError(trace.error.message)
    return 0


def _ask(app: Operations, question: str, form: str, explainable: bool, options: dict[str, Any]) -> Trace:
    messages = app.events(question, **options)
    try:
        while True:
            _show(app, next(messages), form, explainable)
    except StopIteration as end:
        trace: Trace = end.value
    finally:
        messages.close()
    if form == "json":
        say_json(trace.to_json())
    elif form == "text" and not explainable and not trace.error:
        if cited := layout.references(trace):
            say(f"\n{cited}")
        note(f"\n{layout.verdict(trace)}")
        note(f"\nSee why: wherefrom explain {trace.session}")
    return trace


def _show(app: Operations, message: GraphRagResponse, form: str, explainable: bool) -> None:
    if explainable and message.explain_id:
        trace = app.explain(message.explain_id)
        name = next(name for name in layout.STEPS if getattr(trace.iris, name).value == message.explain_id)
        note(layout.step(name, trace))
    if form == "events":
        say_json(message.to_json())
    elif form == "text" and message.message_type == "chunk" and not message.error:
        say(message.response, end="\n" if message.end_of_session else "")


def _batch(app: Operations, path: Path, explainable: bool, options: dict[str, Any]) -> int:
    """A line that cannot be asked gets a result too, so that the lines of the two files stay in step."""
    from wherefrom.model.lines import BadLine

    failed = False
    for line in app.questions_in(path):
        if isinstance(line, BadLine):
            error = {"type": "input", "message": str(line)}
            empty: dict[str, Any] = {"answer": "", "values": [], "edges": [], "sources": [], "ranking": []}
            empty |= dict.fromkeys(("confidence", "why", "table", "query", "complete"))
            say_json({"session": None, "question": None, "status": "failed", **empty, "error": error})
            problem: str | None = str(line)
        else:
            trace = _ask(app, line.question, "json", explainable, options)
            problem = f"{path}, line {line.number}: {trace.error.message}" if trace.error else None
        if problem:
            note(f"wherefrom: {problem}")
            failed = True
    return int(failed)


@click.command()
@with_app("embedder", "ranker", "reader")
def demo(app: Operations) -> None:
    """Ingest the bundled example into a scratch store, and answer a question about it, explained."""
    with app.example() as (scratch, question):
        titles = ", ".join(version.title for version in scratch.documents())
        note(f'Ingested the example into a scratch store: {titles}.\n\n$ wherefrom ask -x "{question}"\n')
        trace = _ask(scratch, question, "text", True, {})
    if trace.error:
        raise WherefromError(trace.error.message)
    say(f"\n{layout.references(trace)}")
