"""One trace as a self-contained HTML file, for a reader who has neither wherefrom nor a network."""

import re
from collections.abc import Iterator
from pathlib import Path

import jinja2
from pyoxigraph import NamedNode

from wherefrom.audit import seal_of, verify_trace
from wherefrom.audit.staleness import Staleness
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import versions_by
from wherefrom.model.edges import Evidence
from wherefrom.model.trace import Trace, terms
from wherefrom.store import Store
from wherefrom.store.describe import now
from wherefrom.version import __version__

_CITATION = re.compile(r"\[(\d{1,6})\]")


def report_of(store: Store, trace: Trace) -> str:
    collection = Collection(store, trace.collection)
    evidence = [item for chosen in trace.edges for item in chosen.edge.evidence]
    chunks = {item.found_in for item in evidence if item.found_in and item.span}
    texts = {row["chunk"]: row["text"].value for row in collection.select_each("catalog/sources.rq", chunks)}
    versions = versions_by(collection, "version", {item.version for item in evidence})
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["time"] = lambda moment: f"{moment:%Y-%m-%d %H:%M:%S} UTC"
    return environment.get_template("report.html").render(
        trace=trace,
        answer=list(_answer_pieces(trace)),
        context=lambda item: _context(item, texts),
        terms=terms,
        marks=Staleness(store).marks(trace),
        sources={item.version: item for item in evidence}.values(),
        versions={version.iri: version for version in versions},
        seal=seal_of(store, trace.iris),
        problems=verify_trace(store, trace.iris),
        written=now(),
        wherefrom=__version__,
    )


def _answer_pieces(trace: Trace) -> Iterator[str | int]:
    """Text, and the numbers that it really cites."""
    cited = trace.synthesis.cited if trace.synthesis else ()
    for place, piece in enumerate(_CITATION.split(trace.answer)):
        yield piece if place % 2 == 0 else int(piece) if int(piece) in cited else f"[{piece}]"


def _context(item: Evidence, texts: dict[NamedNode | None, str]) -> tuple[str, str]:
    """The chunk's text before and after the quote, if the quote is still where it was pinned."""
    text = texts.get(item.found_in, "")
    if item.span is None or item.span.of(text) != item.quote:
        return "", ""
    return text[: item.span.start], text[item.span.end :]
