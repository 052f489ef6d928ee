"""The graphs that a question may draw on, with their index."""

import json
from collections.abc import Sequence
from functools import lru_cache, partial

from pyoxigraph import NamedNode

from wherefrom import iris
from wherefrom.catalog.collection import Collection
from wherefrom.index.graph.index import Index, open_index
from wherefrom.index.graph.indexing import IndexBuilder
from wherefrom.index.graph.overlay import OverlayBuilder
from wherefrom.inference.embedder import Embedder
from wherefrom.model.edges import Evidence
from wherefrom.retrieve.graph.fresh import FreshGraphs
from wherefrom.retrieve.graph.live import host, pages
from wherefrom.retrieve.graph.live.attachment import HOST, attachments
from wherefrom.retrieve.graph.live.reader import AttachedReader
from wherefrom.retrieve.graph.live.source import LiveSource
from wherefrom.retrieve.graph.loaded import LoadedFiles, LoadedSource
from wherefrom.retrieve.graph.planner.planning import LocalPlanner
from wherefrom.retrieve.graph.source import GraphSource
from wherefrom.retrieve.graph.view import View
from wherefrom.store import Row
from wherefrom.store.cache_files import CacheFiles
from wherefrom.store.describe import text
from wherefrom.store.embedded import EmbeddedStore

_ROWS_IN_PROCESS = 1_000_000


class IndexedGraphs:
    """`rows` come from graph/sources.rq. Only the index of a whole, current collection is kept on disk."""

    def __init__(
        self,
        collection: Collection,
        rows: Sequence[Row],
        *,
        whole: bool,
        superseded: bool,
        fresh: FreshGraphs | None = None,
    ) -> None:
        self.key = versions_key(rows)
        self._collection, store = collection, collection.store
        loaded = {row["facts"]: _evidence(row) for row in rows if row["facts"]}
        self._files = LoadedFiles(collection, loaded, superseded) if loaded else None
        shared = {row["version"]: _evidence(row) for row in rows if row["setting"]}
        self._attached = [
            (AttachedReader(store, attachment), shared[version])
            for version, attachment in attachments(rows).items()
            # A store that was restored from an application's has none of that application's graphs.
            if attachment.location != HOST or isinstance(store, EmbeddedStore)
        ]
        has_host = any(reader.attachment.location == HOST for reader, _ in self._attached)
        self._fingerprint = host.fingerprint(store) if has_host else None
        self._languages = store.settings.languages
        self.index = self._index(store.cache_files() if whole else None, fresh or FreshGraphs())
        self.planner = lru_cache(maxsize=2)(self._planner)

    def is_stale(self) -> bool:
        """Whether an application has changed its own graphs, as far as they are watched."""
        return self._fingerprint is not None and self._fingerprint != host.fingerprint(self._collection.store)

    def view(self) -> View:
        templates = self._collection.store.templates
        sources: list[GraphSource] = [LoadedSource(self._files, self.index)] if self._files else []
        sources += (LiveSource(reader, shared, self.index, templates) for reader, shared in self._attached)
        return View(self.index, sources, self._languages)

    def _planner(self, embedder: Embedder | None) -> LocalPlanner:
        return LocalPlanner(self.index, embedder, self._languages)

    def _index(self, kept: CacheFiles | None, fresh: FreshGraphs) -> Index:
        files, owner = self._files, iris.digest(self._collection.name)
        loaded = set(files.graphs if files else ())
        large = (files and len(loaded) > 1 and not self._attached and files.large()) or loaded
        # Like a version, a loaded graph never changes.
        key = iris.digest(*sorted(map(str, [*large, *(shared.version for _, shared in self._attached)])))
        under = open_index(kept, owner, key, partial(self._build, fresh, large))
        if large == loaded or not files:
            return under

        def overlay() -> IndexBuilder:
            builder = OverlayBuilder(under)
            files.add_to(builder, fresh, loaded - large, less=large)
            builder.finish()
            return builder

        return open_index(kept, owner, iris.digest(key, self.key), overlay, under)

    def _build(self, fresh: FreshGraphs, graphs: set[NamedNode]) -> IndexBuilder:
        builder = IndexBuilder()
        if self._files:
            self._files.add_to(builder, fresh, graphs)
        for reader, shared in self._attached:
            if reader.attachment.location == HOST:
                counts = pages.count_predicates(reader)
                read = map(
                    pages.PageReader(reader, _ROWS_IN_PROCESS).read, pages.plan(counts, _ROWS_IN_PROCESS)
                )
                contents = [json.dumps({"counts": counts}), *read]
            else:
                rows = self._collection.select("attach/pages.rq", version=shared.version)
                contents = sorted(row["content"].value for row in rows)
            pages.add_pages(builder, contents, reader, shared.version.value)
        builder.finish()
        return builder


def versions_key(rows: Sequence[Row]) -> str:
    """A version never changes, so the versions stand for all that an index was built from."""
    return iris.digest(*sorted({row["version"].value for row in rows}))


def _evidence(row: Row) -> Evidence:
    return Evidence(
        node=None,
        found_in=row["subgraph"],
        version=row["version"],
        document=row["document"],
        title=row["title"].value,
        sha256=text(row["sha256"]),
        graph=text(row["name"]),
    )
