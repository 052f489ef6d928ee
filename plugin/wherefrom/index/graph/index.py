"""The index of a collection's graphs, in SQLite so that a new process reads only the pages that it needs."""

import json
import logging
import os
import sqlite3
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from pyoxigraph import NamedNode

from wherefrom.errors import StoreError
from wherefrom.index.graph.indexing import IndexBuilder
from wherefrom.index.graph.schema import GraphSchema
from wherefrom.index.graph.terms import Name, Node, NodeOutline, Step, key_of, node_of
from wherefrom.store.cache_files import CacheFiles

_OPEN_FILES_STAY = os.name == "nt"  # so `forget` could not delete an index that a server reads
_LAYOUT = 7  # raise it whenever the same graphs would be indexed differently
_MOST_KEPT = 50_000  # outlines in memory
_UNKNOWN = NodeOutline()

log = logging.getLogger(__name__)


class Spelling(NamedTuple):
    stems: str
    text: str
    node: Node


class Index:
    """Safe to use from several threads."""

    def __init__(self, database: sqlite3.Connection, name: str, under: "Index | None") -> None:
        """An overlay has the whole vocabulary, but leaves most nodes to the index that it lies over."""
        self._database, self.name, self._under = database, name, under
        self._lock = Lock()
        vocabulary = json.loads(self._own_rows("SELECT json FROM vocabulary")[0][0])
        self.predicates = {NamedNode(iri): _names(names) for iri, names in vocabulary["predicates"]}
        self.classes = {NamedNode(iri): _names(names) for iri, names, _ in vocabulary["classes"]}
        self._parents = {NamedNode(iri): [*map(NamedNode, above)] for iri, _, above in vocabulary["classes"]}
        self._steps = [Step(predicate, forward) for predicate in self.predicates for forward in (True, False)]
        self._classes = list(self.classes)
        self.schema = GraphSchema(vocabulary["summary"], list(self.predicates), self._parents)
        self._class_sets: dict[str, frozenset[NamedNode]] = {}
        self._outlines: dict[Node, NodeOutline] = {}

    def __del__(self) -> None:
        self._database.close()

    def spelt(self, stems: Iterable[str], most: int) -> list[Spelling]:
        """The names that are exactly one of these runs of stems: at most `most` for each."""
        rows = self._rows(
            """SELECT stems, text, name.key FROM json_each(?) AS wanted JOIN name
               ON name.rowid IN (SELECT rowid FROM name WHERE stems = wanted.value ORDER BY rowid LIMIT ?)""",
            json.dumps(sorted(set(stems))),
            most,
        )
        return [Spelling(stems, text, node_of(key)) for stems, text, key in rows]

    def written(self) -> list[Any]:
        """The vocabulary, and the rest of what its builder knew."""
        return list(map(json.loads, self._own_rows("SELECT json, rest FROM vocabulary")[0]))

    def node_rows(self, keys: Iterable[str]) -> list[Any]:
        query = "SELECT node.* FROM json_each(?) AS wanted JOIN node ON node.key = wanted.value"
        return self._rows(query, json.dumps(list(keys)))

    def containing(self, stems: Sequence[str], most: int) -> list[Spelling]:
        """The shortest names that hold all of these stems."""
        rows = self._rows(
            """SELECT stems, text, key FROM name
               WHERE rowid IN (SELECT rowid FROM word WHERE word MATCH ? ORDER BY rowid LIMIT ?)""",
            " ".join(f'"{stem}"' for stem in stems),
            most,
        )
        rows = sorted(rows, key=lambda row: (row[0].count(" "), row))[:most]
        return [Spelling(stems, text, node_of(key)) for stems, text, key in rows]

    def outlines(self, nodes: Iterable[Node]) -> dict[Node, NodeOutline]:
        """Names for any node, and steps and classes as far as loaded files give them."""
        kept = self._outlines = self._outlines if len(self._outlines) < _MOST_KEPT else {}
        found = {node: kept.get(node, _UNKNOWN) for node in nodes}
        keys = {key_of(node): node for node, outline in found.items() if outline is _UNKNOWN}
        for key, names, steps, classes in {row[0]: row for row in self.node_rows(keys)}.values():
            numbers = map(int, steps.split())
            found[keys[key]] = kept[keys[key]] = NodeOutline(
                {self._steps[step]: degree for step, degree in zip(numbers, numbers, strict=True)},
                self._classes_of(classes),
                _names(json.loads(names)) if names else (),
            )
        return found

    def stems_like(self, stem: str) -> list[str]:
        """The stems in any name that begin with the same letter, and are about as long."""
        query = "SELECT term FROM stem WHERE term >= ? AND term < ? AND length(term) BETWEEN ? AND ?"
        rows = self._rows(query, stem[0], chr(ord(stem[0]) + 1), len(stem) - 2, len(stem) + 2)
        return [term for (term,) in rows]

    def with_superclasses(self, classes: Iterable[NamedNode]) -> frozenset[NamedNode]:
        found = list(classes)
        for kind in found:
            found += (parent for parent in self._parents.get(kind, ()) if parent not in found)
        return frozenset(found)

    def _classes_of(self, numbers: str) -> frozenset[NamedNode]:
        if numbers not in self._class_sets:
            self._class_sets[numbers] = self.with_superclasses(
                self._classes[int(each)] for each in numbers.split()
            )
        return self._class_sets[numbers]

    def _rows(self, query: str, *values: object) -> list[Any]:
        """An overlay's come last."""
        own = self._own_rows(query, *values)
        return list(dict.fromkeys([*self._under._rows(query, *values), *own])) if self._under else own

    def _own_rows(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._database.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise StoreError(
                f"the graph index is damaged ({error}); delete the store's cache folder"
            ) from error


def open_index(
    files: CacheFiles | None,
    owner: str,
    key: str,
    build: Callable[[], IndexBuilder],
    under: Index | None = None,
) -> Index:
    """The index that `key` stands for. It replaces the other indexes of the same `owner` in the folder."""
    name = f"graph-{owner}-{_LAYOUT}-{key}"
    with suppress(sqlite3.Error, StoreError):  # missing or damaged, so built again
        if files:
            return Index(_opened(files, f"{name}.sqlite"), name, under)
    database = sqlite3.connect(":memory:", check_same_thread=False)
    build().write(database)
    try:
        if files:
            remove_indexes(files.folder, owner, but=(name, under and under.name))
            files.write(f"{name}.sqlite", [database.serialize()])
    except FileNotFoundError:
        pass  # a process that has seen a later revision swept the folder
    except OSError as error:
        log.warning("cannot save the graph index, so each command builds it again: %s", error)
    return Index(database, name, under)


def remove_indexes(folder: Path | None, owner: str, but: Container[object] = ()) -> None:
    """`but` spares indexes and their drafts, which another process may be writing at this moment."""
    for old in folder.glob(f"graph-{owner}-*") if folder else ():
        if old.name.partition(".")[0] not in but:
            with suppress(PermissionError):  # on Windows, while another process reads it
                old.unlink(missing_ok=True)


def _opened(files: CacheFiles, name: str) -> sqlite3.Connection:
    if not (files.key or _OPEN_FILES_STAY):  # SQLite passes over the checksum at the end
        location = f"{(files.folder / name).as_uri()}?mode=ro&immutable=1"
        return sqlite3.connect(location, uri=True, check_same_thread=False)
    database = sqlite3.connect(":memory:", check_same_thread=False)
    if content := files.read(name):
        database.deserialize(content)
    return database


def _names(rows: list[list[Any]]) -> list[Name]:
    return [Name(*row) for row in rows]
