"""Which evidence of past answers no longer stands in its document."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from pyoxigraph import Literal, NamedNode

from wherefrom.audit.context import CONTEXT, GONE, NONE, Fate, fate_of
from wherefrom.audit.loaded import new_values, renaming, triple_fate
from wherefrom.audit.outline import VersionOutline
from wherefrom.catalog.chunks import StoredChunk, chunks_of
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.parts import parts_of
from wherefrom.catalog.versions import UnreadRevision, Version, readers_of, unread_revisions, versions_by
from wherefrom.iris import TraceIris
from wherefrom.model.edges import Edge, Evidence
from wherefrom.model.plan import RESULT, Computation, ResultTable
from wherefrom.model.text import Span
from wherefrom.model.trace import REDACTED_NODE, Trace
from wherefrom.store import Store
from wherefrom.trace.read import read_trace
from wherefrom.trace.sessions import SessionSummary

if TYPE_CHECKING:
    from wherefrom.retrieve import Retriever

Retrievers = Callable[[str], "Retriever"]  # by collection

WITHDRAWN, UNREAD, UNKNOWN = "withdrawn", "unread", "unknown"

_MOST_OUTLINES = 64  # kept in memory
_MOST_ROWS = 5  # that are shown of those that came or went


@dataclass(frozen=True)
class Mark:
    """Says that the version which a piece of evidence came from is not what its document now holds."""

    since: datetime
    current: Version | None  # None if the document has been withdrawn
    event: str  # such as "the document was revised"
    fate: Fate
    standing_sources: int = 0  # the edge's other sources, for which nothing has changed

    @property
    def stale(self) -> bool:
        return self.fate.change not in (NONE, UNKNOWN)

    @property
    def message(self) -> str:
        said = f"{self.event} on {self.since.astimezone():%Y-%m-%d %H:%M:%S}, and {self.fate.says}"
        if not (self.stale and self.standing_sources):
            return said
        others = (
            "the other still says"
            if self.standing_sources == 1
            else f"{self.standing_sources} others still say"
        )
        return f"one of several sources changed: {said}; {others} this"

    def __str__(self) -> str:
        """On one line, with what changed."""
        lines = {"was": self.fate.was if self.fate.change != GONE else (), "now": self.fate.now}
        shown = "; ".join(
            f"{name}: “{' '.join(' / '.join(texts).split())}”" for name, texts in lines.items() if texts
        )
        return f"{self.message} ({shown})" if shown else self.message

    def to_json(self) -> dict[str, Any]:
        return {
            "since": self.since.isoformat(),
            "stale": self.stale,
            "current": self.current and self.current.iri.value,
            "change": self.fate.change,
            "message": self.message,
            "was": list(self.fate.was),
            "now": list(self.fate.now),
            "standing_sources": self.standing_sources,
        }


Marks = dict[tuple[int, int], Mark]  # by the index of the edge, and of the evidence within the edge


class Staleness:
    """Remembers what it has read of versions, so make one for each look."""

    def __init__(self, store: Store, retrievers: Retrievers | None = None) -> None:
        """With `retrievers`, a query whose graphs have changed is run again."""
        self._store, self._retrievers = store, retrievers
        self.graphs, self._history = cache(self._graphs), cache(self._versions)
        self._has_reader = cache(self._reader)
        self._read = lru_cache(_MOST_OUTLINES)(self._outline)

    def marks(self, trace: Trace) -> Marks:
        collection = Collection(self._store, trace.collection)
        cited = {
            (index, place): (chosen.edge, item)
            for index, chosen in enumerate(trace.edges)
            for place, item in enumerate(chosen.edge.evidence)
            if item.version != REDACTED_NODE
        }
        marks = {key: mark for key, each in cited.items() if (mark := self.mark(collection, *each))}
        computation = trace.computation
        if computation and (mark := self._result_mark(collection, trace, computation)):
            marks[RESULT] = mark
        standing = [
            index for index, place in cited if not ((index, place) in marks and marks[index, place].stale)
        ]
        return {
            key: replace(mark, standing_sources=standing.count(key[0]) - (not mark.stale))
            for key, mark in marks.items()
        }

    def mark(self, collection: Collection, edge: Edge | None, item: Evidence) -> Mark | None:
        """A quote needs no `edge`."""
        history, unread = self._history(collection.name, item.document)
        old = next((each for each in history if each.iri == item.version and each.until), None)
        now = next((each for each in history if each.until is None), None)
        mark = self._succeeded(collection, old, now, edge, item) if old else None
        if now and (found := unread.get(now.iri)) and not (mark and mark.stale):
            fate = Fate(UNREAD, f"could not be read, so it may no longer say this: {found.cause}")
            return Mark(found.since, now, "the file was found changed", fate)
        return mark

    def fate(self, collection: Collection, version: Version, edge: Edge | None, item: Evidence) -> Fate:
        """Of a piece of evidence, in another version of its document."""
        if version.kind == "attached":  # whose versions are of its label index
            return Fate(UNKNOWN, "only a replay shows whether it still says this")
        if item.quote is None or item.span is None:
            assert edge
            return triple_fate(collection, version, edge, item)
        marked = all(self._has_reader(collection.name, each) for each in (item.version, version.iri))
        old, chunks = self._read(collection.name, item.version, marked)
        if not (stored := chunks.get(item.found_in)):
            return Fate(GONE, "the text that this was quoted from is missing")
        start = stored.chunk.offset
        run = old.at(stored.chunk.part, Span(start + item.span.start, start + item.span.end), item.quote)
        return fate_of(
            item.quote, old, run, self._read(collection.name, version.iri, marked)[0], whole_paths=marked
        )

    def _succeeded(
        self, collection: Collection, old: Version, now: Version | None, edge: Edge | None, item: Evidence
    ) -> Mark:
        later = [each for each in self._history(collection.name, old.document)[0] if each.since > old.since]
        if now is None:
            ended = max(each.until or each.since for each in (old, *later))
            return Mark(ended, None, "the document was withdrawn", Fate(WITHDRAWN, "answers no more"))
        fate = self.fate(collection, now, edge, item)
        if fate.change == NONE and edge and item.quote is None:
            fate = renaming(collection, edge) or new_values(collection, now, edge, item) or fate
        if now.kind == "attached":
            return Mark(now.since, now, "the endpoint was attached again", fate)
        since = next((each.since for each in later if each.sha256 == now.sha256 != old.sha256), now.since)
        return Mark(since, now, f"the document was {succession(old, now)}", fate)

    def _result_mark(self, collection: Collection, trace: Trace, computation: Computation) -> Mark | None:
        """A count or a "no" can change although every witness stands."""
        only = trace.question.documents
        graphs = [each for each in self.graphs(collection.name) if not only or each.document in only]
        is_live = any(each.kind == "attached" and not each.until for each in graphs)
        graphs = [each for each in graphs if each.kind == "rdf"]
        read = set(computation.versions)
        times = [each.until for each in graphs if each.until and each.iri in read]
        times += (each.since for each in graphs if not each.until and each.iri not in read)
        if not times or computation.table is None:
            return None
        now = None
        if self._retrievers and not is_live:  # reading a trace sends nothing to an endpoint
            now = self._retrievers(collection.name).graph.result_now(computation, trace.question)
        return Mark(max(times), None, "the graphs that the query read changed", _fate(computation.table, now))

    def _graphs(self, name: str) -> list[Version]:
        return versions_by(Collection(self._store, name), "kind", map(Literal, ("rdf", "attached")))

    def _versions(
        self, name: str, document: NamedNode
    ) -> tuple[list[Version], dict[NamedNode, UnreadRevision]]:
        collection = Collection(self._store, name)
        found = versions_by(collection, "document", [document])
        return found, unread_revisions(collection, [each.iri for each in found if each.until is None])

    def _reader(self, name: str, version: NamedNode) -> bool:
        return bool(readers_of(Collection(self._store, name), [version]))

    def _outline(
        self, name: str, version: NamedNode, marked: bool
    ) -> tuple[VersionOutline, dict[object, StoredChunk]]:
        collection = Collection(self._store, name)
        stored = chunks_of(collection, [version])
        continued = {each.chunk.part for each in stored if each.chunk.continued and not each.chunk.offset}
        title = stored[0].chunk.title if stored else None
        outline = VersionOutline(parts_of(collection, [version])[version], continued, title, marked=marked)
        return outline, {each.iri: each for each in stored}


def _fate(old: ResultTable, now: ResultTable | None) -> Fate:
    if now is None:
        return Fate(CONTEXT, "its result may differ")
    if now.identities() == old.identities():
        return Fate(NONE, "its result is the same")
    was, has = (
        tuple(", ".join(cell.text for cell in row if cell) for row in one.rows if row not in others)[
            :_MOST_ROWS
        ]
        for one, others in ((old, set(now.rows)), (now, set(old.rows)))
    )
    return Fate(CONTEXT, "its result is different", was=was, now=has)


def succession(old: Version, new: Version) -> str:
    """How one version of a document came to be followed by another."""
    if old.sha256 != new.sha256 or old.kind == "attached":
        return "revised"
    return "moved" if old.location != new.location else "read again"


def with_staleness(
    store: Store, summaries: Iterable[SessionSummary], retrievers: Retrievers
) -> list[SessionSummary]:
    """A trace that drew on an old graph is read whole, so give no more sessions than will be shown."""
    staleness = Staleness(store, retrievers)
    suspects, read, quoted = set(), defaultdict(set), defaultdict(list)
    for session, plan, graph, version, document, chunk, offset, quote in store.select(
        "audit/superseded-sessions.rq"
    ):
        if plan:
            read[session.value].add(graph)
        elif quote and offset.value.isdecimal():
            span = Span(int(offset.value), int(offset.value) + len(quote.value))
            item = Evidence(None, chunk, version, document, "", None, span=span, quote=quote.value)
            quoted[session.value].append(item)
        else:
            suspects.add(session.value)

    @cache
    def has_changed(collection: str, item: Evidence) -> bool:
        mark = staleness.mark(Collection(store, collection), None, item)
        return bool(mark and mark.stale)

    def is_stale(summary: SessionSummary) -> bool:
        session = summary.session
        if any(has_changed(summary.collection, item) for item in quoted[session]):
            return True
        if session not in suspects and (
            session not in read
            or read[session] == {each.iri for each in staleness.graphs(summary.collection) if not each.until}
        ):
            return False
        return any(
            mark.stale for mark in staleness.marks(read_trace(store, TraceIris.parse(session))).values()
        )

    return [replace(summary, stale=is_stale(summary)) for summary in summaries]
