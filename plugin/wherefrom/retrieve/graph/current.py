"""Keeps a collection's graphs and their index from one question to the next."""

from collections.abc import Sequence
from threading import Lock

from wherefrom import iris
from wherefrom.catalog.collection import Collection, State
from wherefrom.catalog.versions import versions_by
from wherefrom.index.graph.index import remove_indexes
from wherefrom.model.edges import Question
from wherefrom.retrieve.graph.fresh import FreshGraphs
from wherefrom.retrieve.graph.graphs import IndexedGraphs, versions_key
from wherefrom.store import Row


class Current:
    """Safe to use from several threads."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._lock = Lock()
        self._revision: str | None = None
        self._rows: Sequence[Row] = ()
        self._whole: IndexedGraphs | None = None
        self._part: IndexedGraphs | None = None  # for the last question that chose documents or a time

    def whole(self, state: State, fresh: FreshGraphs | None = None) -> IndexedGraphs | None:
        """None if the collection has no graph."""
        with self._lock:
            self._catch_up(state)
            if self._rows and (self._whole is None or self._whole.is_stale()):
                self._whole = IndexedGraphs(
                    self._collection, self._rows, whole=True, superseded=False, fresh=fresh
                )
            return self._whole

    def for_question(self, question: Question, state: State) -> IndexedGraphs | None:
        if not question.scoped:
            return self.whole(state)
        with self._lock:
            self._catch_up(state)
            rows = current = self._rows
        if question.as_of:  # an endpoint keeps no history, so only files can answer for a past time
            rows = self._collection.select("graph/sources.rq", current=False)
        found = versions_by(self._collection, "version", {row["version"] for row in rows})
        chosen = (each for each in found if not question.documents or each.document in question.documents)
        wanted = {each.iri for each in chosen if each.current_at(question.as_of)}
        if not (rows := [row for row in rows if row["version"] in wanted]):
            return None
        if versions_key(rows) == versions_key(current):
            return self.whole(state)
        part = self._part
        if part is None or part.key != versions_key(rows) or part.is_stale():
            superseded = not {row["version"] for row in rows} <= {row["version"] for row in current}
            part = self._part = IndexedGraphs(self._collection, rows, whole=False, superseded=superseded)
        return part

    def _catch_up(self, state: State) -> None:
        if state.revision == self._revision:
            return
        self._rows = self._collection.select("graph/sources.rq", current=True)
        self._revision, self._part = state.revision, None
        if self._whole and self._whole.key != versions_key(self._rows):
            self._whole = None
        if not self._rows:
            remove_indexes(self._collection.store.cache_folder, iris.digest(self._collection.name))
