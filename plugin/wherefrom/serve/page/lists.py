"""The two long lists, searched and cut into pages. Only a page's own rows are read in full."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from pyoxigraph import NamedNode
from starlette.requests import Request

from wherefrom.api import Wherefrom
from wherefrom.audit.staleness import with_staleness
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import Version, versions_by
from wherefrom.language.words import fold
from wherefrom.serve.page import parameters
from wherefrom.trace.sessions import SessionSummary, list_sessions

T = TypeVar("T")
Entries = Sequence[tuple[str, T]]  # each with the folded text that it is searched by

_ROWS = 50


def sessions(app: Wherefrom, request: Request) -> dict[str, Any]:
    only_stale = bool(parameters.text(request, "stale"))
    found = app.sessions(stale=True) if only_stale else list_sessions(app.store)
    entries = [(fold(f"{each.question} {each.session}"), each) for each in reversed(found)]
    return _page(request, entries, lambda shown: shown if only_stale else with_staleness(app.store, shown))


class Documents:
    """Keeps a collection's titles in order until it is revised, since SPARQL cannot search past accents."""

    def __init__(self) -> None:
        self._titles: dict[str, tuple[str | None, Entries[NamedNode]]] = {}

    def __call__(self, app: Wherefrom, request: Request) -> dict[str, Any]:
        collection = app.collection(parameters.text(request, "collection"))

        def read(shown: list[NamedNode]) -> list[Version]:
            return sorted(versions_by(collection, "version", shown), key=lambda each: shown.index(each.iri))

        with app.store.reading():
            return _page(request, self._entries(collection), read)

    def _entries(self, collection: Collection) -> Entries[NamedNode]:
        revision = collection.state().revision
        known, entries = self._titles.get(collection.name, (None, []))
        if known != revision:
            rows = collection.select("page/titles.rq")
            rows.sort(key=lambda row: (fold(row["title"].value), row["document"].value))
            entries = [
                (fold(f"{row['title'].value} {row['document'].value}"), row["version"]) for row in rows
            ]
            self._titles[collection.name] = revision, entries
        return entries


def _page(
    request: Request, entries: Entries[T], read: Callable[[list[T]], Iterable[Version | SessionSummary]]
) -> dict[str, Any]:
    words = fold(parameters.text(request, "search")).split()
    found = [item for text, item in entries if all(map(text.__contains__, words))]
    start = min(parameters.count(request, "start"), max(len(found) - 1, 0) // _ROWS * _ROWS)
    rows = [item.to_json() for item in read(found[start : start + _ROWS])]
    return {"total": len(found), "start": start, "size": _ROWS, "items": rows}
