"""Analyses new documents batch by batch, beside their embedding, and without reading their edges back."""

from collections import defaultdict
from collections.abc import Sequence

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection
from wherefrom.index.text.passages import Extracted, Passages, read_passages

_MANY = 100  # chunks


class FreshPassages:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._parts: dict[str | None, list[Passages]] = defaultdict(list)

    def note(self, versions: Sequence[NamedNode], extracted: Extracted, embedder: str) -> None:
        """Call it once the versions are stored."""
        if self._collection.store.cache_folder:  # else no index is built until a question needs one
            self._parts[embedder].append(read_passages(self._collection, versions, extracted=extracted))

    def are_many(self, embedder: str | None) -> bool:
        return sum(map(len, self._parts.get(embedder, ()))) >= _MANY

    def take(self, embedder: str | None) -> list[Passages]:
        return self._parts.pop(embedder, [])
