"""A pyoxigraph store in this process."""

from abc import abstractmethod
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from typing import IO, Any, cast

import pyoxigraph
from pyoxigraph import DefaultGraph, NamedNode, Quad, QuerySolutions, RdfFormat

from wherefrom import iris
from wherefrom.errors import StoreError, UsageError
from wherefrom.settings import Settings
from wherefrom.store.base import Row, Store, T, batches
from wherefrom.store.copying import loading
from wherefrom.store.templates import Templates

_FEWEST_FOR_BULK = 10_000  # below this, the bulk loader's fixed cost makes it slower than a transaction


class OxigraphStore(Store):
    """Never keep `database` in a variable: a traceback would hold it, and with it the folder's lock."""

    _staged = 0  # quads written in bulk since the last `tidy`

    @property
    @abstractmethod
    def database(self) -> pyoxigraph.Store:
        """Valid inside `using`."""

    @cached_property
    def templates(self) -> Templates:
        return Templates(self.settings.templates)

    @contextmanager
    def using(self, template: str = "") -> Iterator[None]:
        try:
            yield
        except SyntaxError as error:
            if not template:
                raise
            raise UsageError(f"the SPARQL template {template} is not valid: {error}") from error
        except OSError as error:
            raise StoreError(f"cannot use the store {self.name}: {error}") from error
        except RuntimeError as error:
            if "read-write instances" not in str(error):
                raise
            raise StoreError(f"the store {self.name} is read-only, and wherefrom must write to it") from error

    def fold(self, template: str, take: Callable[[Iterable[Row]], T], /, **values: object) -> T:
        self.requests += 1
        with self.using(template):
            query = self.templates.render(template, **values)
            try:
                return take(cast(QuerySolutions, self.database.query(query)))
            except BaseException as error:
                # Its frames hold the iterator, which aborts the process if another thread frees it.
                raise error.with_traceback(None) from None

    def stage(self, quads: Sequence[Quad]) -> None:
        if len(quads) < _FEWEST_FOR_BULK:
            self.add(quads)
            return
        with self._in_bulk(len(quads)):
            self.database.bulk_extend(quads)

    def stage_text(self, pieces: Sequence[bytes]) -> None:
        count = len(pieces) * pieces[0].count(b"\n")  # near enough
        if count < _FEWEST_FOR_BULK:
            super().stage_text(pieces)
            return
        # The bulk loader gives a second thread only to a second million quads.
        with self._in_bulk(count), ThreadPoolExecutor(2) as pool:
            list(pool.map(self._load, map(b"".join, batches(pieces, (len(pieces) + 1) // 2))))

    def copy_from(self, source: "OxigraphStore", without: Container[object]) -> None:
        """All but the graphs in `without`. Another program's graphs may have blank nodes, which each bulk
        load of text would name anew."""

        def quads_of(graph: Any) -> Iterator[Quad]:
            return source.database.quads_for_pattern(None, None, None, graph)

        with source.using(), self.using():
            graphs = [DefaultGraph(), *source.database.named_graphs()]
            foreign = set(graphs).difference(source.own_graphs())
            if any(each in without or (each in foreign and any(quads_of(each))) for each in graphs):
                self.stage_all(quad for each in graphs if each not in without for quad in quads_of(each))
                return
            with loading(self._load) as output:
                source.database.dump(output, RdfFormat.N_QUADS)

    def _load(self, lines: bytes) -> None:
        self.database.bulk_load(lines, RdfFormat.N_QUADS, lenient=True)  # they were checked once

    @contextmanager
    def _in_bulk(self, count: int) -> Iterator[None]:
        self.requests += 1
        self.writes += 1
        self._staged += count
        with self.writing(), self.using():
            yield

    def flush(self) -> None:
        with self.writing(), self.using():  # a flush beside a backup never returns
            self.database.flush()

    def dump(self, output: IO[bytes]) -> None:
        with self.writing():
            for graph in self.own_graphs():
                pyoxigraph.serialize(
                    self.database.quads_for_pattern(None, None, None, graph), output, RdfFormat.N_QUADS
                )

    def own_graphs(self) -> list[NamedNode]:
        with self.using():
            names = [graph.value for graph in self.database.named_graphs()]
        return [NamedNode(name) for name in sorted(names) if name.startswith(iris.GRAPHS)]

    def _select(self, query: str, template: str) -> list[Row]:
        with self.using(template):
            # A list, because an iterator that another thread touches aborts the process.
            return list(cast(QuerySolutions, self.database.query(query)))

    def _update(self, update: str, template: str) -> None:
        with self.using(template):
            self.database.update(update)

    def _add(self, quads: Sequence[Quad]) -> None:
        with self.using():
            self.database.extend(quads)


class EmbeddedStore(OxigraphStore):
    """A store that the caller opened, and may keep graphs of their own in."""

    name = "that was passed in"

    def __init__(self, settings: Settings, database: pyoxigraph.Store) -> None:
        super().__init__(settings)
        self._database = database

    @property
    def database(self) -> pyoxigraph.Store:
        return self._database
