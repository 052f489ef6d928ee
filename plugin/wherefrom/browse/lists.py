"""The long lists, searched by what they show and cut into pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar
from urllib.parse import unquote

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection
from wherefrom.ingest.uploads import UPLOADS
from wherefrom.language.words import fold

T = TypeVar("T")

ROWS = 50


@dataclass(frozen=True)
class ListEntry(Generic[T]):
    item: T
    shown: str  # folded
    iri: str  # found only when it is given whole, as when it is pasted


@dataclass(frozen=True)
class ListPage(Generic[T]):
    items: list[T]
    total: int
    start: int
    size: int = ROWS


def page_of(entries: Sequence[ListEntry[T]], search: str = "", start: int = 0) -> ListPage[T]:
    words, pasted = fold(search).split(), search.strip()
    found = [each.item for each in entries if each.iri == pasted or all(word in each.shown for word in words)]
    start = min(start, max(len(found) - 1, 0) // ROWS * ROWS)
    return ListPage(found[start : start + ROWS], len(found), start)


def file_name(location: str | None) -> str | None:
    """An endpoint's is its URL."""
    if location and location.startswith(("file:", UPLOADS)):
        return unquote(location.removeprefix(UPLOADS).rpartition("/")[2])
    return location


class Titles:
    """Keeps a collection's titles in order until it is revised, since SPARQL cannot search past accents."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[str | None, list[ListEntry[NamedNode]]]] = {}

    def of(self, collection: Collection) -> list[ListEntry[NamedNode]]:
        revision = collection.state().revision
        known, entries = self._known.get(collection.name, (None, []))
        if known != revision:
            rows = collection.select("page/titles.rq")
            rows.sort(key=lambda row: (fold(row["title"].value), row["document"].value))
            entries = [
                ListEntry(
                    row["version"],
                    fold(f"{row['title'].value} {file_name(row['location'].value)}"),
                    row["document"].value,
                )
                for row in rows
            ]
            self._known[collection.name] = revision, entries
        return entries
