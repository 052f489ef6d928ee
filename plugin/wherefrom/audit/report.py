"""Traces as one self-contained HTML file, for a reader who has neither wherefrom nor a network."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import jinja2
from pyoxigraph import NamedNode

from wherefrom.audit import seal_of, verify_trace
from wherefrom.audit.problems import Problem
from wherefrom.audit.staleness import Marks, Retrievers, Staleness
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import Version, versions_by
from wherefrom.ingest.places import shown
from wherefrom.model.edges import Evidence
from wherefrom.model.plan import RESULT
from wherefrom.model.trace import REDACTED_NODE, Trace, terms
from wherefrom.store import Store
from wherefrom.store.describe import now
from wherefrom.trace.seal import Seal
from wherefrom.trace.sessions import trimming
from wherefrom.version import __version__

_CITATION_OR_CODE = re.compile(r"(\[\d{1,6}\]|```.*?```)", re.DOTALL)


@dataclass(frozen=True)
class _Cited:
    """A version that an answer cites."""

    number: int
    item: Evidence
    version: Version | None  # None if it has been removed from the store
    namesake: bool  # whether another of the report's documents has its title


@dataclass(frozen=True)
class _Chapter:
    trace: Trace
    marks: Marks
    trimmed: str | None
    seal: Seal | None
    problems: list[Problem]
    texts: dict[object, str]  # of the chunks that it quotes

    @property
    def stale(self) -> bool:
        return any(mark.stale for mark in self.marks.values())

    def answer(self) -> Iterator[str | int]:
        """Text, and the numbers that it really cites."""
        cited = self.trace.synthesis.cited if self.trace.synthesis else ()
        for piece in _CITATION_OR_CODE.split(self.trace.answer):
            is_number = piece[:1] + piece[-1:] == "[]" and piece[1:-1] in map(str, cited)
            yield int(piece[1:-1]) if is_number else piece

    def around(self, item: Evidence) -> tuple[str, str]:
        """The chunk's text before and after the quote, if the quote is still where it was pinned."""
        text = self.texts.get(item.found_in, "")
        if item.span is None or item.span.of(text) != item.quote:
            return "", ""
        return text[: item.span.start], text[item.span.end :]


def report_of(store: Store, *traces: Trace, retrievers: Retrievers | None = None) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["time"] = lambda moment: f"{moment:%Y-%m-%d %H:%M:%S} UTC"
    environment.filters["path"] = shown
    staleness = Staleness(store, retrievers)
    return environment.get_template("report.html").render(
        chapters=[_chapter(store, trace, staleness) for trace in traces],
        sources=_sources(store, traces),
        terms=terms,
        result=RESULT,
        written=now(),
        wherefrom=__version__,
    )


def _chapter(store: Store, trace: Trace, staleness: Staleness) -> _Chapter:
    chunks = {item.found_in for item in _evidence(trace) if item.found_in and item.span}
    rows = Collection(store, trace.collection).select_each("catalog/sources.rq", chunks)
    return _Chapter(
        trace,
        staleness.marks(trace),
        trimming(store, trace),
        seal_of(store, trace.iris),
        verify_trace(store, trace.iris, thorough=True),
        {row["chunk"]: row["text"].value for row in rows},
    )


def _sources(store: Store, traces: tuple[Trace, ...]) -> dict[NamedNode, _Cited]:
    items = {item.version: item for trace in traces for item in _evidence(trace)}
    collections = (Collection(store, name) for name in {trace.collection for trace in traces})
    versions = {
        each.iri: each for collection in collections for each in versions_by(collection, "version", items)
    }
    titles = Counter(title for title, _ in {(item.title, item.document) for item in items.values()})
    return {
        node: _Cited(number, item, versions.get(node), titles[item.title] > 1)
        for number, (node, item) in enumerate(items.items(), 1)
    }


def _evidence(trace: Trace) -> Iterator[Evidence]:
    return (item for chosen in trace.edges for item in chosen.edge.evidence if item.version != REDACTED_NODE)
