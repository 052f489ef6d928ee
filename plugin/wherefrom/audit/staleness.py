"""Which evidence of past answers their documents no longer hold."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from pyoxigraph import NamedNode

from wherefrom.catalog.chunks import chunks_of
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.labels import is_blank, local_name
from wherefrom.catalog.versions import Version, versions_by
from wherefrom.iris import TraceIris
from wherefrom.model.edges import Edge, Evidence
from wherefrom.model.trace import Trace
from wherefrom.store import Store
from wherefrom.trace.read import read_trace
from wherefrom.trace.sessions import SessionSummary


@dataclass(frozen=True)
class Mark:
    """Says that the version which a piece of evidence came from is no longer current."""

    since: datetime
    current: Version | None  # None if the document has been withdrawn
    stale: bool  # false if the current version still has the same quote or triple

    def __str__(self) -> str:
        when = f"{self.since.astimezone():%Y-%m-%d %H:%M:%S}"
        if self.current is None:
            return f"the document was withdrawn on {when}"
        if self.current.kind == "attached":
            return f"the endpoint was attached again on {when}; a replay shows whether it still says this"
        says = "no longer says this" if self.stale else "still says this"
        return f"the document was revised on {when}, and {says}"


Marks = dict[tuple[int, int], Mark]  # by the index of the edge, and of the evidence within the edge


class Staleness:
    """Remembers what it has read of current versions, so make one for each look."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._sentences: dict[NamedNode, set[str]] = {}

    def marks(self, trace: Trace) -> Marks:
        collection = Collection(self._store, trace.collection)
        cited = {
            (index, place): (chosen.edge, item)
            for index, chosen in enumerate(trace.edges)
            for place, item in enumerate(chosen.edge.evidence)
        }
        versions = versions_by(collection, "document", {item.document for _, item in cited.values()})
        superseded = {version.iri: version.until for version in versions if version.until}
        current = {version.document: version for version in versions if version.until is None}
        marks = {}
        for key, (edge, item) in cited.items():
            if item.version in superseded:
                now = current.get(item.document)
                survives = now and self.states(collection, now, edge, item)
                if survives and item.node and item.quote is None:
                    survives = not _relabelled(collection, edge)
                marks[key] = Mark(superseded[item.version], now, stale=not survives)
        return marks

    def states(self, collection: Collection, version: Version, edge: Edge, item: Evidence) -> bool:
        """Whether a version has this piece of evidence, which came from another."""
        if version.kind == "attached":
            return True  # an endpoint's versions are of its label index; only a replay can tell
        if item.quote is None:
            return bool(collection.select("audit/states.rq", version=version.iri, triples=[edge.triple]))
        # Whole sentences, because "Staff may travel." is also a part of "No Staff may travel."
        if version.iri not in self._sentences:
            texts = (stored.chunk.text for stored in chunks_of(collection, [version.iri]))
            self._sentences[version.iri] = _sentences_of(texts)
        return _sentences_of([item.quote]) <= self._sentences[version.iri]


def with_staleness(store: Store, summaries: Iterable[SessionSummary]) -> list[SessionSummary]:
    """A trace that cites an old version is read whole, so give no more sessions than will be shown."""
    staleness = Staleness(store)
    suspects = {row["session"].value for row in store.select("audit/superseded-sessions.rq")}

    def is_stale(session: str) -> bool:
        marks = staleness.marks(read_trace(store, TraceIris.parse(session))) if session in suspects else {}
        return any(mark.stale for mark in marks.values())

    return [replace(summary, stale=is_stale(summary.session)) for summary in summaries]


def _relabelled(collection: Collection, edge: Edge) -> bool:
    """Whether a node has lost the name that the answer showed, which makes its triple another fact."""
    from wherefrom.retrieve.graph.terms import Name, naming_rank, whole_names

    ends = {edge.triple.subject: edge.labels[0], edge.triple.object: edge.labels[2]}
    shown = {node: label for node, label in ends.items() if isinstance(node, NamedNode)}
    names = defaultdict(list)
    for row in collection.select_each("audit/literals.rq", shown):
        if (rank := naming_rank(row["p"])) is not None:
            names[row["node"]].append(Name(rank, "", row["text"].value))
    return any(
        label not in ([name.text for name in whole_names(names[node])] or [local_name(node)])
        for node, label in shown.items()
        if names[node] or not is_blank(node)
    )


def _sentences_of(texts: Iterable[str]) -> set[str]:
    from wherefrom.extract.sentences import sentences

    return {" ".join(span.of(text).split()) for text in texts for span in sentences(text)}
