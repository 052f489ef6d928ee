"""Keeps a collection's index in step with the store, reading only the versions that it lacks."""

from collections.abc import Iterable, Sequence
from threading import Lock

import numpy as np
from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection, State
from wherefrom.catalog.versions import Timeline, Version, text_versions, versions_by
from wherefrom.index.cache import Cache, Cached
from wherefrom.index.text.fresh import FreshPassages
from wherefrom.index.text.index import TextIndex
from wherefrom.index.text.passages import Passages, joined, read_passages
from wherefrom.model.edges import Question
from wherefrom.store.base import batches

_LAYOUT = 4  # raise it with any change to what words.py, names.py, passages.py or index.py compute
_VERSIONS_AT_ONCE = 500


class Indexes:
    def __init__(self, collection: Collection, timeline: Timeline) -> None:
        self._collection, self._timeline = collection, timeline
        self._lock = Lock()
        self._current: tuple[State, TextIndex] | None = None
        self._scoped: tuple[object, TextIndex] | None = None  # the last one, since a batch repeats its scope

    def current(self, state: State, fresh: FreshPassages | None = None) -> TextIndex:
        with self._lock:
            if self._current and self._current[0] == state:
                return self._current[1]
            cache = Cache(self._collection, state, "text", _LAYOUT)
            cached = cache.load() or self._in_memory(state)
            index = TextIndex.from_arrays(cached.arrays) if cached else None
            is_saved = cached is not None and cached.revision == state.revision
            if index is None or not is_saved:
                read = fresh.take(state.embedder) if fresh else ()
                index = self._over(text_versions(self._collection), index, read)
            self._current, self._scoped = (state, index), None
        if not is_saved:  # outside the lock, because saving waits for writers, and a writer may ask
            cache.save(index.arrays)
        return index

    def scoped(self, question: Question, state: State) -> TextIndex:
        """The index that a store with only the question's versions would have."""
        current, time = self.current(state), question.as_of
        scope = state, question.documents, self._timeline.next_change(time, state)
        if not any(scope[1:]):
            return current
        last = self._scoped
        if last is None or last[0] != scope:
            chosen = sorted(versions_by(self._collection, "document", question.documents), key=_by_document)
            versions = [each.iri for each in chosen if each.kind == "text" and each.current_at(time)]
            versions = versions if question.documents else text_versions(self._collection, time)
            last = self._scoped = scope, self._over(versions, current)
        return last[1]

    def _in_memory(self, state: State) -> Cached | None:
        if self._current is None or self._current[0].embedder != state.embedder:
            return None
        return Cached(self._current[0].revision, self._current[1].arrays)

    def _over(
        self, versions: Sequence[NamedNode], earlier: TextIndex | None, read: Iterable[Passages] = ()
    ) -> TextIndex:
        """In that order. Those that are in `earlier`, or were `read`, are not read again."""
        names = {version.value.encode(): version for version in versions}
        if earlier and list(earlier.passages.rows) == list(names):
            return earlier
        parts = [*([earlier.passages] if earlier else []), *read]
        missing = list(names)
        for part in parts:
            missing = [name for name in missing if name not in part.rows]
        for batch in batches(map(names.__getitem__, missing), _VERSIONS_AT_ONCE):
            parts.append(read_passages(self._collection, batch, earlier.passages if earlier else None))
        whole = joined(parts or [read_passages(self._collection, [])])
        rows = [row for name in names for row in whole.rows.get(name, ())]
        return TextIndex.of(whole.take(np.array(rows, np.intp)))


def _by_document(version: Version) -> tuple[str, str]:
    return version.document.value, version.iri.value
