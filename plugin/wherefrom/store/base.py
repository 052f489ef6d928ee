"""What every back end offers. Queries and updates are named by their file in sparql/."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from threading import RLock
from typing import IO, Any, Protocol, TypeVar

from pyoxigraph import NamedNode, Quad

from wherefrom.settings import Settings
from wherefrom.store.cache_files import CacheFiles
from wherefrom.store.nquads import quads_in
from wherefrom.store.templates import Templates

T = TypeVar("T")


class Row(Protocol):
    def __getitem__(self, variable: str, /) -> Any:
        """A pyoxigraph term, or None if the variable is unbound."""

    def __iter__(self) -> Iterator[Any]:
        """The terms in the order of the query's variables. Ten times as fast, for queries with many rows."""


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


class Store(ABC):
    """Safe to use from several threads."""

    name: str  # for messages: holds no credentials
    is_folder = False  # whether its files are wherefrom's own
    cache_folder: Path | None = None  # for files that can be rebuilt from the store, if it has such a place
    most_values = 2000  # rows of VALUES in one request
    sole_writer = True  # whether `writing` keeps other processes out too

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.requests = 0  # queries and writes so far
        self.writes = 0  # those of them that were writes
        self._write_lock = RLock()
        self._running: set[str] = set()

    @property
    @abstractmethod
    def templates(self) -> Templates: ...

    def select(self, template: str, /, **values: object) -> list[Row]:
        self.requests += 1
        return self._select(self.templates.render(template, **values), template)

    def select_each(self, template: str, items: Iterable[object], /, **values: object) -> Iterator[Row]:
        """Runs a query whose VALUES are `items`, in as many requests as their number needs."""
        for batch in batches(items, self.most_values):
            yield from self.select(template, items=batch, **values)

    def fold(self, template: str, take: Callable[[Iterable[Row]], T], /, **values: object) -> T:
        """For more rows than fit in memory, where the back end can. `take` must not keep the iterator."""
        return take(self.select(template, **values))

    def quads(self, template: str, /, **values: object) -> list[Quad]:
        """The result of a query that selects ?s ?p ?o ?g, in RDF 1.2 whatever the store's dialect."""
        return [Quad(*row) for row in self.select(template, **values)]

    def statements(self, template: str, /, **values: object) -> Sequence[Iterable[Any]]:
        """As `quads`, but each is only four terms, which are far quicker to make."""
        return self.select(template, **values)

    def update(self, template: str, /, **values: object) -> None:
        self.requests += 1
        self.writes += 1
        with self.writing():
            self._update(self.templates.render(template, **values), template)

    def add(self, quads: Sequence[Quad]) -> None:
        """Atomic where the back end can be; else written in order, so put what marks completion last."""
        self.requests += 1
        self.writes += 1
        with self.writing():
            self._add(quads)

    def stage(self, quads: Sequence[Quad]) -> None:
        """Faster than `add` for many quads, but not atomic: for data that no query reads until a commit."""
        self.add(quads)

    def stage_all(self, quads: Iterable[Quad]) -> None:
        """`stage`, for more quads than fit in memory. The bulk loader's own batches would take gigabytes."""
        for batch in batches(quads, 200_000):
            self.stage(batch)

    def stage_text(self, pieces: Sequence[bytes]) -> None:
        """`stage`, for pieces of N-Quads without blank nodes. A kill may leave any piece unwritten."""
        self.stage(list(quads_in(b"".join(pieces).splitlines(keepends=True))))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Keeps other processes from writing between several reads, where the back end can."""
        yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Keeps other writers out, since updates are atomic but not serialisable. Re-entrant."""
        with self._write_lock:
            yield

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """As `writing`, and on a remote store keeps out every other process that asks for the same. That
        costs three requests, so it is for changes to what is current, not for traces. Re-entrant."""
        with self.writing():
            yield

    @contextmanager
    def running(self, job: str) -> Iterator[None]:
        """Shows that a job is alive, so that one which was killed can be told from one that is slow."""
        self._running.add(job)
        try:
            yield
        finally:
            self._running.discard(job)

    def is_running(self, job: str) -> bool:
        """Where `sole_writer` is false, this knows only the jobs of this process."""
        return job in self._running

    def cache_files(self) -> CacheFiles | None:
        """Take them before reading what is to be kept in them, so that an erasure meanwhile reaches that."""
        return CacheFiles(self.cache_folder) if self.cache_folder else None

    def clear_caches(self) -> None:
        if self.cache_folder and self.cache_folder.exists():
            shutil.rmtree(self.cache_folder)

    def exists(self) -> bool:
        return True

    def create(self) -> None:  # noqa: B027
        """Makes the place that holds the store, if the back end has to."""

    def release(self) -> None:  # noqa: B027
        """Undoes what `create` wrote into a place that others may use too."""

    def flush(self) -> None:  # noqa: B027
        """Returns when all that was written would survive a power cut."""

    def tidy(self) -> None:  # noqa: B027
        """Called once much has been staged, for the back end to prepare for reading."""

    def close(self) -> None:  # noqa: B027
        """Lets go of files and connections. The store opens again if it is used again."""

    @abstractmethod
    def own_graphs(self) -> list[NamedNode]:
        """The named graphs that wherefrom wrote."""

    @abstractmethod
    def dump(self, output: IO[bytes]) -> None:
        """Writes wherefrom's own graphs as RDF 1.2 N-Quads."""

    @abstractmethod
    def _select(self, query: str, template: str) -> list[Row]: ...

    @abstractmethod
    def _update(self, update: str, template: str) -> None: ...

    @abstractmethod
    def _add(self, quads: Sequence[Quad]) -> None: ...
