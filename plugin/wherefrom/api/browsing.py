"""Looking through a store, as the page and MCP do. An empty store has empty lists, and is no error."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pyoxigraph import NamedNode

from wherefrom.api.base import Base
from wherefrom.audit.staleness import with_staleness
from wherefrom.browse import passages
from wherefrom.browse.lists import ListEntry, ListPage, Titles, file_name, page_of
from wherefrom.catalog.versions import Version, source_counts, versions_by
from wherefrom.errors import NotFoundError, StoreError
from wherefrom.language.words import fold
from wherefrom.model.edges import Evidence
from wherefrom.model.trace import Trace, TracedCandidate
from wherefrom.store import format
from wherefrom.trace.sessions import SessionSummary, list_sessions

if TYPE_CHECKING:
    from wherefrom.browse.differences import Difference
    from wherefrom.browse.outline import SchemaOutline

Json = dict[str, Any]


class Browsing(Base):
    def is_empty(self) -> bool:
        """Whether nothing has been stored yet, so that most operations would raise."""
        if not self.store.exists():
            return True
        if format.format_of(self.store) is not None:
            return False
        try:
            self.collection()  # which attaches an application's own graphs, if it has any
        except StoreError:
            return True
        return False

    def collections(self) -> list[str]:
        """Those that were given files, whether or not any could be read. The one in the settings is first."""
        own = self.settings.collection
        if self.is_empty():
            return [own]
        names = {row["name"].value for row in self.store.select("page/collections.rq")}
        others = {row["name"].value for row in self.store.select("catalog/collections.rq")} - names
        names |= {name for name in others if any(self.unread(name).values())}
        return sorted(names or [own], key=lambda name: (name != own, name))

    def source_counts(self, collection: str | None = None) -> dict[str, int]:
        """Not from `status`, which counts every edge of every collection."""
        counts = {} if self.is_empty() else source_counts(self.collection(collection))
        return {"documents": counts.pop("text", 0), "graphs": sum(counts.values())}

    def unread(self, collection: str | None = None) -> dict[str, list[Json]]:
        """The files, pages and chunks that failed or were skipped, each with its cause."""
        from wherefrom.status import failures, skipped

        if self.is_empty():
            return {"failures": [], "skipped": []}
        source = self.collection(collection)
        return {"failures": [*map(asdict, failures(source))], "skipped": [*map(asdict, skipped(source))]}

    def find_sessions(
        self, search: str = "", *, collection: str | None = None, stale: bool = False, start: int = 0
    ) -> ListPage[SessionSummary]:
        """Newest first, of one collection or of all. Only a page's own rows are checked for staleness."""
        if self.is_empty():
            return page_of([])
        found = [each for each in list_sessions(self.store) if collection in (None, each.collection)]
        if stale:
            found = [each for each in with_staleness(self.store, found, self.retriever) if each.stale]
        entries = [ListEntry(each, fold(each.question), each.session) for each in reversed(found)]
        page = page_of(entries, search, start)
        return (
            page
            if stale
            else replace(page, items=list(with_staleness(self.store, page.items, self.retriever)))
        )

    def find_documents(
        self, search: str = "", *, collection: str | None = None, start: int = 0
    ) -> ListPage[Json]:
        """Current versions, by title."""
        if self.is_empty():
            return page_of([])
        source = self.collection(collection)
        with self.store.reading():
            page = page_of(self._titles.of(source), search, start)
            found = {each.iri: each for each in versions_by(source, "version", page.items)}
        return ListPage(
            [_described(found[iri]) for iri in page.items if iri in found], page.total, page.start
        )

    def versions(self, collection: str | None, by: str, nodes: Iterable[NamedNode]) -> list[Version]:
        """Oldest first. `by` is "version" or "document"."""
        return versions_by(self.collection(collection), by, nodes)

    def version(self, collection: str | None, iri: NamedNode) -> Version:
        if found := self.versions(collection, "version", [iri]):
            return found[0]
        name = collection or self.settings.collection
        raise NotFoundError(f"the collection '{name}' has no such document; it may have been erased")

    def excerpt(self, trace: Trace, item: Evidence, context: int = passages.CONTEXT) -> passages.Excerpt:
        """A trace's quote, with so many characters on each side, from the version that the answer used."""
        return passages.excerpt(self.collection(trace.collection), item, context)

    def sheet(
        self,
        collection: str | None,
        version: NamedNode,
        part: int = 0,
        sheet: int = 0,
        quoted: Evidence | TracedCandidate | None = None,
    ) -> passages.Sheet:
        """Some of a version's text. Unless a part is given, the text that holds what is `quoted`."""
        source = self.collection(collection)
        item = passages.stated(source, quoted, version) if isinstance(quoted, TracedCandidate) else quoted
        marked = passages.highlight(source, item, version) if item and item.quote else None
        return passages.sheet_of(source, version, part, sheet, marked)

    def differences(
        self, collection: str | None, old: Version, new: Version, start: int = 0
    ) -> ListPage[Difference]:
        from wherefrom.browse.differences import differences

        found = differences(self.collection(collection), old, new)
        return page_of([ListEntry(each, "", "") for each in found], start=start)

    def outline(self, collection: str | None = None) -> SchemaOutline:
        """The classes and predicates of the current facts, and the graphs that hold them."""
        from wherefrom.browse.outline import outline

        return outline(self.collection(collection))

    @cached_property
    def _titles(self) -> Titles:
        return Titles()


def _described(version: Version) -> Json:
    return version.to_json() | {"file": file_name(version.location)}
