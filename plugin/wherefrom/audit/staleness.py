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
    stale: bool  # false if the current version still has the same quote or triple, and does not qualify it
    qualified: bool = False  # the quote is still there, but a sentence such as "However, …" now follows it

    def __str__(self) -> str:
        when = f"{self.since.astimezone():%Y-%m-%d %H:%M:%S}"
        if self.current is None:
            return f"the document was withdrawn on {when}"
        if self.current.kind == "attached":
            return f"the endpoint was attached again on {when}; a replay shows whether it still says this"
        if self.qualified:
            return f"the document was revised on {when}, and the next sentence now qualifies this"
        says = "no longer says this" if self.stale else "still says this"
        return f"the document was revised on {when}, and {says}"


Marks = dict[tuple[int, int], Mark]  # by the index of the edge, and of the evidence within the edge


class Staleness:
    """Remembers what it has read of current versions, so make one for each look."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._sentences: dict[NamedNode, dict[str, bool]] = {}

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
                survives = now and self._holds(collection, now, edge, item)
                if survives and item.node and item.quote is None:
                    survives = not _relabelled(collection, edge)
                qualified = bool(now and survives and self._newly_qualified(collection, now, item))
                marks[key] = Mark(superseded[item.version], now, qualified or not survives, qualified)
        return marks

    def states(self, collection: Collection, version: Version, edge: Edge, item: Evidence) -> bool:
        """Whether a version has this piece of evidence, which came from another, and gives the same edge."""
        if not self._holds(collection, version, edge, item):
            return False
        return item.quote is None or bool(
            collection.select("audit/extracts.rq", version=version.iri, triples=[edge.triple])
        )

    def _holds(self, collection: Collection, version: Version, edge: Edge, item: Evidence) -> bool:
        if version.kind == "attached":
            return True  # an endpoint's versions are of its label index; only a replay can tell
        if item.quote is None:
            return bool(collection.select("audit/states.rq", version=version.iri, triples=[edge.triple]))
        # Whole sentences, because "Staff may travel." is also a part of "No Staff may travel."
        return _sentences_of([item.quote]).keys() <= self._read(collection, version.iri).keys()

    def _newly_qualified(self, collection: Collection, version: Version, item: Evidence) -> bool:
        return any(
            self._read(collection, version.iri).get(sentence)
            and not self._read(collection, item.version).get(sentence)
            for sentence in _sentences_of([item.quote] if item.quote else [])
        )

    def _read(self, collection: Collection, version: NamedNode) -> dict[str, bool]:
        if version not in self._sentences:
            texts = (stored.chunk.text for stored in chunks_of(collection, [version]))
            self._sentences[version] = _sentences_of(texts)
        return self._sentences[version]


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


def _sentences_of(texts: Iterable[str]) -> dict[str, bool]:
    """Each sentence, and whether the next one qualifies it anywhere."""
    from wherefrom.language.sentences import TAKES_BACK, sentences

    found: dict[str, bool] = defaultdict(bool)
    for text in texts:
        for span in sentences(text):
            found[" ".join(span.of(text).split())] |= bool(TAKES_BACK.match(text, span.end))
    return dict(found)
