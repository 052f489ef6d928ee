"""All of wherefrom's state in named graphs of a SPARQL endpoint, which others may share."""

import logging
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import pyoxigraph
from platformdirs import user_cache_path
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Triple

from wherefrom import iris
from wherefrom.errors import StoreError, UsageError
from wherefrom.settings import Settings
from wherefrom.store.base import Row, Store
from wherefrom.store.cache_files import CacheFiles
from wherefrom.store.claims import RemoteLock
from wherefrom.store.dialect import Dialect, folded, original
from wherefrom.store.endpoint import Endpoint
from wherefrom.store.graphs import META, SERVER
from wherefrom.store.templates import Templates
from wherefrom.store.transport import EndpointRefusedError
from wherefrom.vocab import RDF, XSD

# For one request. Form-encoded, this stays under the 2 MB that Tomcat takes by default.
_MOST_QUADS = 2000
_MOST_BYTES = 600_000

_DOUBLE = Literal("1.23456789012345", datatype=XSD.double)
_ALTERS, _WRAPS = "alters literals", "holds wrapped literals"
_PARTS = [RDF.subject, RDF.predicate, RDF.object]
# Others go on writing during a dump. What is read later holds all that the graphs read earlier refer to.
_DUMP_ORDER = {"seals": -2, "traces": -1, "provenance": 1, "facts": 2}

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Row:
    found: Row

    def __getitem__(self, variable: str, /) -> Any:
        return original(self.found[variable])

    def __iter__(self) -> Iterator[Any]:
        return map(original, self.found)


class RemoteStore(Store):
    most_values = 1000  # Virtuoso takes quadratic time over VALUES, and refuses 4,096
    sole_writer = False

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.endpoint = Endpoint(
            settings.store,
            update_url=settings.update_url,
            user=settings.store_user,
            password=settings.store_password,
            token=settings.store_token,
            timeout=settings.store_timeout,
            templates=settings.templates,
            contact=settings.contact,
        )
        self.name = self.endpoint.name
        self._plain = Templates(settings.templates)  # for what is the same in every dialect
        self._claim: RemoteLock | None = None
        if settings.cache.lower() != "none":
            home = Path(settings.cache or user_cache_path("wherefrom", appauthor=False))
            self.cache_folder = home.expanduser().resolve() / iris.digest(settings.store)

    @cached_property
    def dialect(self) -> Dialect:
        """The one that the store was first written in, else the one that is set, else the server's best."""
        notes, wanted = self._notes(), self.settings.dialect
        if versions := notes & {"1.1", "1.2"}:
            if len(versions) > 1 or wanted not in ("auto", *versions):
                raise UsageError(
                    f"the store {self.name} was written in RDF {' and '.join(sorted(versions))}; unset "
                    "WHEREFROM_DIALECT, or to change it, export the store, drop it and restore it"
                )
            return Dialect("1.2" in versions, _ALTERS in notes)
        triple_terms = wanted != "1.1" and self._has_triple_terms()
        if wanted == "1.2" and not triple_terms:
            raise UsageError(f"the store {self.name} has no RDF 1.2 triple terms; unset WHEREFROM_DIALECT")
        return Dialect(triple_terms, self._echo(_DOUBLE) != _DOUBLE)

    @cached_property
    def templates(self) -> Templates:
        return Templates(self.settings.templates, dialect=self.dialect)

    def cache_files(self) -> CacheFiles | None:
        if self.cache_folder is None:
            return None
        if not (keys := self._cache_keys()):
            try:
                self.endpoint.update(self._plain.render("store/cache-key.ru", key=secrets.token_hex(32)))
            except StoreError as error:  # as with an auditor's read-only credentials
                log.warning("the search index is kept in memory only, as its key cannot be stored: %s", error)
            keys = self._cache_keys()  # another process may have added one at the same moment
        return CacheFiles(self.cache_folder, sha256(" ".join(keys).encode()).digest()) if keys else None

    def clear_caches(self) -> None:
        self.endpoint.update(self._plain.render("store/cache-key.ru", key=None))
        super().clear_caches()

    def _cache_keys(self) -> list[str]:
        return sorted(key.value for (key,) in self.endpoint.select(self._plain.render("store/cache-key.rq")))

    def holds_wrapped_literals(self) -> bool:
        """If so, a query that the server runs alone may compare or return them wrongly."""
        return _WRAPS in self._notes()

    def create(self) -> None:
        self._note([self.dialect.version, *([_ALTERS] if self.dialect.alters_literals else [])])

    def release(self) -> None:
        self.update("store/drop.ru", graph=SERVER)

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        with self.writing():
            if self._claim:
                yield
                return
            self._claim = RemoteLock(self.endpoint, self._plain)
            try:
                with self._claim.held(self.settings.store_timeout):
                    yield
            finally:
                self._claim = None

    def quads(self, template: str, /, **values: object) -> list[Quad]:
        found = super().quads(template, **values)
        return found if self.dialect.triple_terms else folded(found)

    statements = quads

    def own_graphs(self) -> list[NamedNode]:
        # Virtuoso lists no graph for an empty pattern, and others scan all their data for a full one.
        for scan in (False, True):
            if graphs := {row["g"] for row in self.select("store/graphs.rq", scan=scan)} - {None}:
                break
        return sorted(graphs - {SERVER}, key=lambda graph: graph.value)

    def dump(self, output: IO[bytes]) -> None:
        """Takes the lock only if a commit spoils the first try, so that read-only credentials will do."""
        with TemporaryFile() as draft:
            before = set(self._read(META, []))
            self._dump(draft)
            if set(self._read(META, [])) == before:
                draft.seek(0)
                shutil.copyfileobj(draft, output)
                return
        with self.exclusive():
            self._dump(output)

    def _dump(self, output: IO[bytes]) -> None:
        for graph in sorted(self.own_graphs(), key=lambda graph: _DUMP_ORDER.get(_role(graph), 0)):
            for predicates in self._slices(graph):
                pyoxigraph.serialize(self._read(graph, predicates), output, RdfFormat.N_QUADS)

    def _read(self, graph: NamedNode, predicates: list[NamedNode]) -> list[Quad]:
        return self.quads("store/quads.rq", graph=graph, predicates=predicates)

    def _slices(self, graph: NamedNode) -> list[list[NamedNode]]:
        """Predicates to read together (none means all), so that no one response is very large."""
        if _role(graph) != "provenance":
            return [[]]
        found = {row["p"] for row in self.select("store/predicates.rq", graph=graph)}
        return [_PARTS, *([predicate] for predicate in sorted(found - {*_PARTS}, key=str))]

    def _select(self, query: str, template: str) -> list[Row]:
        with _blaming(template):
            return [_Row(row) for row in self.endpoint.select(query)]

    def _update(self, update: str, template: str) -> None:
        if self._claim:
            self._claim.check()
        with _blaming(template):
            self.endpoint.update(update)

    def _add(self, quads: Sequence[Quad]) -> None:
        for graph in {quad.graph_name for quad in quads}:
            if not (isinstance(graph, NamedNode) and graph.value.startswith(iris.GRAPHS)):
                raise ValueError(f"{graph} is not one of wherefrom's graphs")
        if any(map(self.dialect.wraps, quads)):
            self._note([_WRAPS])
        for batch in _requests(quads):
            self._update(self.templates.render("store/add.ru", quads=batch), "store/add.ru")

    def _notes(self) -> set[str]:
        return {row["note"].value for row in self.endpoint.select(self._plain.render("store/dialect.rq"))}

    def _note(self, notes: list[str]) -> None:
        self.endpoint.update(self._plain.render("store/dialect.ru", notes=notes))

    def _has_triple_terms(self) -> bool:
        triple = Triple(SERVER, SERVER, SERVER)
        try:
            return bool(self._echo(triple) == triple)
        except EndpointRefusedError:
            return False

    def _echo(self, term: Literal | Triple) -> Any:
        rows = self.endpoint.select(self._plain.render("store/echo.rq", term=term))
        return original(rows[0]["term"]) if rows else None


@contextmanager
def _blaming(template: str) -> Iterator[None]:
    try:
        yield
    except EndpointRefusedError as error:
        raise StoreError(f"{error} (for the SPARQL template {template})") from None


def _role(graph: NamedNode) -> str:
    return graph.value.rpartition(":")[2]


def _requests(quads: Sequence[Quad]) -> Iterator[list[Quad]]:
    batch: list[Quad] = []
    size = 0
    for quad in quads:
        length = len(str(quad).encode())
        if batch and (len(batch) == _MOST_QUADS or size + length > _MOST_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(quad)
        size += length
    if batch:
        yield batch
