"""`ingest` and `load`."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from wherefrom.cli.options import LLM, json_option, with_app
from wherefrom.cli.output import note, one_line, plural, progress_bars, say, say_json
from wherefrom.ingest.report import ChunkFailure, Estimate, Report

if TYPE_CHECKING:
    from wherefrom.api import Wherefrom

_replaces = click.option(
    "--replaces", metavar="DOCUMENT", help="The old path or IRI of a file that was renamed."
)


@click.command()
@click.argument("paths", nargs=-1, required=True)
@_replaces
@click.option("--prompt", "prompt_ids", multiple=True, metavar="ID", help="An extraction prompt. Repeatable.")
@click.option("--ontology", metavar="FILE", help="An OWL file whose classes and properties the LLM extracts.")
@click.option("--schema", metavar="FILE", help="A row schema for the LLM to fill.")
@click.option("--jobs", type=click.IntRange(1), default=1, help="LLM calls to run at once. Default: 1.")
@click.option("--dry-run", is_flag=True, help="Say how many LLM calls and tokens it would need, and stop.")
@json_option
@with_app("collection", "embedder", "extractor", *LLM)
def ingest(
    app: Wherefrom,
    paths: tuple[str, ...],
    prompt_ids: tuple[str, ...],
    jobs: int,
    dry_run: bool,
    as_json: bool,
    **options: Any,
) -> int:
    """Store documents: PDF, DOCX, HTML, Markdown, text, CSV, JSONL, or folders of them."""
    if dry_run:
        return _show(app.estimate(paths, prompts=prompt_ids, **options), as_json)
    with progress_bars() as progress:
        report = app.ingest(paths, prompts=prompt_ids, jobs=jobs, progress=progress, **options)
    return _show(report, as_json)


@click.command()
@click.argument("files", nargs=-1, required=True)
@_replaces
@json_option
@with_app("collection")
def load(app: Wherefrom, files: tuple[str, ...], replaces: str | None, as_json: bool) -> int:
    """Store RDF files, gzipped or not, as knowledge."""
    with progress_bars() as progress:
        report = app.load(files, replaces=replaces, progress=progress)
    return _show(report, as_json)


def _show(result: Report | Estimate, as_json: bool) -> int:
    for skipped in result.skipped if isinstance(result, Report) else ():
        note(one_line(f"skipped {skipped}"))
    for missing in result.lapses if isinstance(result, Report) else ():
        note(one_line(f"warning: {missing}"))
    for failure in result.failures:
        note(one_line(f"failed {failure}"))
    if as_json:
        say_json(asdict(result))
    else:
        say(_summary(result) if isinstance(result, Report) else _estimate(result))
    return 1 if result.failures else 0


def _summary(report: Report) -> str:
    outcomes = ("added", "revised", "unchanged", "retired")
    counts = [f"{len(documents):,} {name}" for name in outcomes if (documents := getattr(report, name))]
    unread = [failure.chunks for failure in report.failures if isinstance(failure, ChunkFailure)]
    counts += [f"{files:,} failed"] if (files := len(report.failures) - len(unread)) else []
    text = f"Documents: {', '.join(counts) or 'none'}."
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
        f"{plural(estimate.documents, 'document')}, {plural(estimate.chunks, 'chunk')}: "
        f"{plural(estimate.calls, 'call')}, about {estimate.in_token:,} tokens in "
        f"and at most {estimate.most_out_token:,} out. A reply that is cut short costs a further call."
    )
