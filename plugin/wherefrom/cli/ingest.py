"""`ingest` and `load`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from wherefrom.cli.options import LLM, json_option, with_app
from wherefrom.cli.output import note, one_line, plural, progress_bars, say, say_json
from wherefrom.model.report import Changes, ChunkFailure, Estimate, Report

if TYPE_CHECKING:
    from wherefrom.api import Operations

_replaces = click.option(
    "--replaces", metavar="DOCUMENT", help="The path or IRI of the document that this file is a version of."
)
_keep_missing = click.option(
    "--keep-missing",
    is_flag=True,
    help="Neither retire a document whose file has gone, nor look for it elsewhere.",
)
_MOST_LISTED = 20


@click.command()
@click.argument("paths", nargs=-1, required=True)
@_replaces
@_keep_missing
@click.option(
    "--encoding", metavar="NAME", help="The encoding of text files, such as cp1252. Default: detected."
)
@click.option("--prompt", "prompt_ids", multiple=True, metavar="ID", help="An extraction prompt. Repeatable.")
@click.option("--ontology", metavar="FILE", help="An OWL file whose classes and properties the LLM extracts.")
@click.option("--schema", metavar="FILE", help="A row schema for the LLM to fill.")
@click.option("--jobs", type=click.IntRange(1), default=1, help="LLM calls to run at once. Default: 1.")
@click.option("--dry-run", is_flag=True, help="Say what would change and what an LLM would cost, and stop.")
@json_option
@with_app("collection", "embedder", "extractor", *LLM)
def ingest(
    app: Operations,
    paths: tuple[str, ...],
    prompt_ids: tuple[str, ...],
    jobs: int,
    dry_run: bool,
    as_json: bool,
    **options: Any,
) -> int:
    """Store documents, or folders of them: PDF, Word, Excel, PowerPoint, OpenDocument, RTF, EPUB, mail,
    HTML, Markdown, text, CSV, JSONL and images.

    Run it again on a folder or a JSONL file to follow it: what was deleted is retired, and what was moved
    stays the same document.
    """
    if dry_run:
        return _show(app.estimate(paths, prompts=prompt_ids, **options), as_json)
    with progress_bars() as progress:
        report = app.ingest(paths, prompts=prompt_ids, jobs=jobs, progress=progress, **options)
    return _show(report, as_json)


@click.command()
@click.argument("files", nargs=-1, required=True)
@_replaces
@_keep_missing
@json_option
@with_app("collection")
def load(app: Operations, files: tuple[str, ...], as_json: bool, **options: Any) -> int:
    """Store RDF files, gzipped or not, or the rows of CSV files and workbooks, as graphs."""
    with progress_bars() as progress:
        report = app.load(files, progress=progress, **options)
    return _show(report, as_json)


def _show(result: Report | Estimate, as_json: bool) -> int:
    for skipped in result.skipped:
        note(one_line(f"skipped {skipped}"))
    for missing in result.lapses if isinstance(result, Report) else ():
        note(one_line(f"warning: {missing}"))
    for path, encoding in result.encodings.items():
        note(one_line(f"read {path} as {encoding}; if its letters come out wrong, give --encoding"))
    for kept in result.kept:
        note(one_line(f"warning: {kept}"))
    for failure in result.failures:
        note(one_line(f"failed {failure}"))
    if as_json:
        say_json(asdict(result))
    else:
        for line in _details(result):
            say(one_line(line))
        say(_summary(result) if isinstance(result, Report) else _estimate(result))
    return 1 if result.failures else 0


def _details(result: Report | Estimate) -> Iterator[str]:
    done = isinstance(result, Report)
    lists = {
        "moved" if done else "would move": [f"{move.old_path} → {move.new_path}" for move in result.moved],
        "retired" if done else "would retire": result.retired,
        "repaired": result.repaired if isinstance(result, Report) else [],
    }
    for verb, items in lists.items():
        yield from (f"{verb} {item}" for item in items[:_MOST_LISTED])
        if len(items) > _MOST_LISTED:
            yield f"{verb} {len(items) - _MOST_LISTED:,} more; --json lists them all"


def _counts(changes: Changes) -> str:
    outcomes = ("added", "revised", "moved", "repaired", "unchanged", "retired")
    counts = [f"{len(documents):,} {name}" for name in outcomes if (documents := getattr(changes, name, ()))]
    failed = sum(not isinstance(failure, ChunkFailure) for failure in changes.failures)
    return ", ".join(counts + [f"{failed:,} failed"] * bool(failed)) or "none"


def _summary(report: Report) -> str:
    unread = [failure.chunks for failure in report.failures if isinstance(failure, ChunkFailure)]
    text = f"Documents: {_counts(report)}."
    if report.chunks or report.edges:
        chunks = f"{plural(report.chunks, 'chunk')}, " if report.chunks else ""
        text += f" New: {chunks}{plural(report.edges, 'edge')} (repeats included)."
    if report.calls:
        known = report.in_token is not None and report.out_token is not None
        tokens = f" ({report.in_token:,} tokens in, {report.out_token:,} out)" if known else ""
        text += (
            f" LLM: {plural(report.calls, 'call')}{tokens}; "
            f"records rejected {report.rejected:,}, ungrounded {report.ungrounded:,}."
        )
    if unread:
        text += f" The LLM failed on {plural(sum(unread), 'chunk')}."
    return text


def _estimate(estimate: Estimate) -> str:
    return (
        f"Documents would be: {_counts(estimate)}.\n"
        f"{plural(estimate.documents, 'document')}, {plural(estimate.chunks, 'chunk')}: "
        f"{plural(estimate.calls, 'call')}, about {estimate.in_token:,} tokens in "
        f"and at most {estimate.most_out_token:,} out. A reply that is cut short costs a further call."
    )
