"""Keeps a collection's index in step with the store, reading only the versions that it lacks."""

from collections.abc import Iterable
from dataclasses import dataclass
from threading import Lock

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection, State
from wherefrom.catalog.versions import Timeline, versions_by
from wherefrom.index.cache import Arrays, Cache, Cached
from wherefrom.index.text.fresh import FreshPassages
from wherefrom.index.text.index import TextIndex
from wherefrom.index.text.listing import Listing, in_order
from wherefrom.index.text.passages import Passages, gathered, read_passages
from wherefrom.model.edges import Question
from wherefrom.store.base import batches

_LAYOUT = 6  # raise it with any change to what the modules of this package, or words.py, compute
_VERSIONS_AT_ONCE = 500


@dataclass(frozen=True)
class _Current:
    state: State
    index: TextIndex
    arrays: Arrays  # the index's, and its listing


class Indexes:
    def __init__(self, collection: Collection, timeline: Timeline) -> None:
        self._collection, self._timeline = collection, timeline
        self._lock = Lock()
        self._last: _Current | None = None
        self._scoped: tuple[object, TextIndex] | None = None  # the last one, since a batch repeats its scope

    def current(self, state: State, fresh: FreshPassages | None = None) -> TextIndex:
        return self._current(state, fresh).index

    def scoped(self, question: Question, state: State) -> TextIndex:
        """The index that a store with only the question's versions would have."""
        current, time = self._current(state), question.as_of
        scope = state, question.documents, (change := self._timeline.next_change(time, state))
        last = self._scoped
        if last and last[0] == scope:
            return last[1]
        if question.documents:
            chosen = versions_by(self._collection, "document", question.documents)
            texts = (each for each in chosen if each.kind == "text" and each.current_at(time))
            versions = in_order((each.iri.value, each.document.value) for each in texts)
        elif change:
            versions = Listing.from_array(current.arrays["listing"]).moved(
                self._collection, change, back=True
            )
        else:
            return current.index
        last = self._scoped = scope, self._over(versions, current.index)
        return last[1]

    def _current(self, state: State, fresh: FreshPassages | None = None) -> _Current:
        with self._lock:
            if self._last and self._last.state == state:
                return self._last
            cache = Cache(self._collection, state, "text", _LAYOUT)
            cached = cache.load() or self._in_memory(state)
            index, listing, self._scoped = None, None, None
            if cached:
                index = TextIndex.from_arrays(cached.arrays)
                if cached.revision == state.revision:
                    self._last = _Current(state, index, cached.arrays)
                    return self._last
                listing = Listing.from_array(cached.arrays["listing"])
            listing = Listing.of(self._collection, self._timeline.times(state), listing)
            index = self._over(listing.versions, index, fresh.take(state.embedder) if fresh else ())
            current = self._last = _Current(state, index, {**index.arrays, "listing": listing.to_array()})
        cache.save(current.arrays)  # outside the lock, because saving waits for writers, and a writer may ask
        return current

    def _in_memory(self, state: State) -> Cached | None:
        if self._last is None or self._last.state.embedder != state.embedder:
            return None
        return Cached(self._last.state.revision, self._last.arrays)

    def _over(
        self, versions: Iterable[str], earlier: TextIndex | None, read: Iterable[Passages] = ()
    ) -> TextIndex:
        """In that order. Those that are in `earlier`, or were `read`, are not read again."""
        names = [version.encode() for version in versions]
        if earlier and list(earlier.passages.rows) == names:
            return earlier
        parts = [*([earlier.passages] if earlier else []), *read]
        homes = {name: part for part in parts for name in part.rows}
        for batch in batches([name for name in names if name not in homes], _VERSIONS_AT_ONCE):
            missing = [NamedNode(name.decode()) for name in batch]
            part = read_passages(self._collection, missing, earlier.passages if earlier else None)
            homes |= dict.fromkeys(part.rows, part)
        runs = [(homes[name], homes[name].rows[name]) for name in names if name in homes]
        return TextIndex.of(gathered(runs) if runs else read_passages(self._collection, []))
