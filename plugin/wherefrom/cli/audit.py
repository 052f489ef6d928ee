"""`verify` and `forget`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

import click

from wherefrom.cli.options import flag, json_option, require_consent, with_app, yes_option
from wherefrom.cli.output import note, one_line, plural, progress_bars, say, say_json

if TYPE_CHECKING:
    from wherefrom.api import Operations
    from wherefrom.audit.erasure.report import Erasure

_MOST_LISTED = 10


@click.command()
@click.option("--head", metavar="DIGEST", help="A head digest from an earlier run, which must still hold.")
@json_option
@with_app()
def verify(app: Operations, head: str | None, as_json: bool) -> int:
    """Check every seal, span and shape, and name what was altered or removed."""
    with progress_bars() as progress:
        found = app.verify(head=head, progress=progress)
    if as_json:
        say_json(found.to_json())
        return int(not found.ok)
    for problem in found.problems:
        say(one_line(str(problem)))
    for document in found.erasing:
        note(f"`forget` is erasing {document}, or was cut short; if so, run it again.")
    kinds = {"redacted": found.redacted, "more running or killed, and so unsealed": found.unsealed}
    aside = "; ".join(f"{count:,} {kind}" for kind, count in kinds.items() if count)
    traces = plural(found.sealed, "sealed trace") + (f" ({aside})" if aside else "")
    checked = f"{traces}, {plural(found.versions, 'sealed version')} and {plural(found.spans, 'span')}"
    if found.unsealed_versions:
        note(
            f"No seal covers {plural(found.unsealed_versions, 'version')} yet: stored by release 0.1.0, "
            "or by a command that was cut short. The next command that writes seals them."
        )
    if found.erasures:
        note(f"The chain records {plural(found.erasures, 'erasure')}; `wherefrom status` lists them.")
    if not found.ok:
        say(f"FAILED: {plural(len(found.problems), 'problem')} in {checked}.")
        return 1
    say(f"Verified {checked}.")
    if head:
        say("The digest that you gave is in the chain.")
    if found.head:
        say(f"Head digest: {found.head}")
    return 0


@click.command()
@click.argument("targets", metavar="DOCUMENT_OR_SESSION...", nargs=-1, required=True)
@yes_option
@click.option("--dry-run", is_flag=True, help="Only show what would go.")
@json_option
@with_app()
def forget(app: Operations, targets: tuple[str, ...], yes: bool, dry_run: bool, as_json: bool) -> None:
    """Erase documents, given by IRI or path, all those read from a folder, or the content of sessions.

    A document goes from every collection, unless -C names one. Traces that repeat it are redacted.
    """
    # Not the setting: a collection that is only the shell's default must not make an erasure partial.
    only = flag("collection")
    if dry_run:
        _show(app.preview_forget(targets, collection=only), "Would erase:", as_json, say)
        return
    if not yes:
        _show(app.preview_forget(targets, collection=only), "This will erase:", False, note)
        require_consent("erase")
    _show(app.forget(targets, collection=only), "Erased:", as_json, say)


def _show(erasure: Erasure, heading: str, as_json: bool, write: Callable[[str], None]) -> None:
    if as_json:
        say_json(erasure.to_json())
    else:
        write("\n".join([heading, *(f"  {one_line(line)}" for line in _lines(erasure))]))
    if erasure.copies:
        note(f"The same content stays under another name: {one_line(_some(erasure.copies))}")
    if not erasure.reaches_files:
        note("wherefrom cannot reach this store's own files, logs or backups: the text may stay in them.")


def _lines(erasure: Erasure) -> Iterator[str]:
    for each in erasure.documents[:_MOST_LISTED]:
        what = f"{each.title}, {plural(each.versions, 'version')}" if each.title else "unfinished"
        yield f"{each.document} ({what}) from the collection '{each.collection}'"
    if len(erasure.documents) > _MOST_LISTED:
        yield f"and {plural(len(erasure.documents) - _MOST_LISTED, 'more document')}"
    if erasure.documents:
        yield f"{plural(erasure.edges, 'edge')} that no other document states"
    if erasure.labels:
        yield f"{plural(len(erasure.labels), 'name')} that nothing else uses: {_some(erasure.labels)}"
    if erasure.failures:
        yield plural(erasure.failures, "failure record")
    if erasure.sessions:
        yield f"text in {plural(len(erasure.sessions), 'trace')}, kept as redacted: {_some(erasure.sessions)}"
    if erasure.trimmed:
        yield f"unselected edges in {plural(len(erasure.trimmed), 'trace')}, whose answers are untouched"
    if not (erasure.documents or erasure.failures or erasure.sessions):
        yield "nothing: the session is already redacted"


def _some(items: Sequence[str]) -> str:
    return ", ".join(items[:_MOST_LISTED]) + (", …" if len(items) > _MOST_LISTED else "")
