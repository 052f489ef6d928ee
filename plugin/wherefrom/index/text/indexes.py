"""Keeps a collection's index in step with the store, reading only the versions that it lacks."""

from collections.abc import Iterable
from threading import Lock

import numpy as np
from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection, State
from wherefrom.catalog.versions import in_scope
from wherefrom.index.arrays import find
from wherefrom.index.cache import Cache, Cached
from wherefrom.index.text.fresh import FreshPassages
from wherefrom.index.text.index import TextIndex
from wherefrom.index.text.passages import Passages, joined, read_passages
from wherefrom.model.edges import Question
from wherefrom.store.base import batches

_LAYOUT = 4  # raise it with any change to what words.py, names.py, passages.py or index.py compute
_VERSIONS_AT_ONCE = 500


class Indexes:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._cache = Cache(collection, "text", _LAYOUT)
        self._lock = Lock()
        self._current: tuple[State, TextIndex] | None = None
        self._scoped: tuple[object, TextIndex] | None = None  # the last one, since a batch repeats its scope

    def current(self, state: State, fresh: FreshPassages | None = None) -> TextIndex:
        with self._lock:
            if self._current and self._current[0] == state:
                return self._current[1]
            cached = self._cache.load(state) or self._in_memory(state)
            index = TextIndex.from_arrays(cached.arrays) if cached else None
            is_saved = cached is not None and cached.revision == state.revision
            if index is None or not is_saved:
                rows = self._collection.select("text/current.rq")
                versions = ((row["document"], row["version"]) for row in rows)
                index = self._over(versions, index, fresh.take(state.embedder) if fresh else ())
            self._current, self._scoped = (state, index), None
        if not is_saved:  # outside the lock, because saving waits for writers, and a writer may ask
            self._cache.save(state, index.arrays)
        return index

    def scoped(self, question: Question, state: State) -> TextIndex:
        """The index that a store with only the question's versions would have."""
        current = self.current(state)
        found = in_scope(self._collection, question)
        versions = frozenset((each.document, each.iri) for each in found if each.kind == "text")
        last = self._scoped
        if last is None or last[0] != (state, versions):
            last = self._scoped = (state, versions), self._over(versions, current)
        return last[1]

    def _in_memory(self, state: State) -> Cached | None:
        if self._current is None or self._current[0].embedder != state.embedder:
            return None
        return Cached(self._current[0].revision, self._current[1].arrays)

    def _over(
        self,
        versions: Iterable[tuple[NamedNode, NamedNode]],
        earlier: TextIndex | None,
        read: Iterable[Passages] = (),
    ) -> TextIndex:
        """`versions` come each after its document. Those in `earlier` or `read` are not read again."""
        wanted = [version for _, version in sorted(versions, key=lambda pair: (pair[0].value, pair[1].value))]
        held = set(earlier.passages.version.tolist()) if earlier else set()
        if earlier and held == {version.value.encode() for version in wanted}:
            return earlier
        parts = [earlier.passages] if earlier else []
        for part in read:  # a question that was asked meanwhile has put some of them in `earlier`
            names = part.version.tolist()
            unheld = np.flatnonzero([name not in held for name in names])
            parts.append(part if len(unheld) == len(names) else part.take(unheld))
            held.update(names)
        missing = [version for version in wanted if version.value.encode() not in held]
        for batch in batches(missing, _VERSIONS_AT_ONCE):
            parts.append(read_passages(self._collection, batch, earlier.passages if earlier else None))
        parts = parts or [read_passages(self._collection, [])]
        return TextIndex.of(_ordered(joined(parts) if len(parts) > 1 else parts[0], wanted))


def _ordered(passages: Passages, versions: list[NamedNode]) -> Passages:
    names = np.array([version.value for version in versions], dtype=np.bytes_)
    order = names.argsort()
    place = find(names[order], passages.version)
    rows = np.flatnonzero(place >= 0)
    return passages.take(rows[order[place[rows]].argsort(kind="stable")])
