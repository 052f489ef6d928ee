"""Reads an RDF file as quads without blank nodes."""

import gzip
import hashlib
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from typing import Any

import pyoxigraph
from pyoxigraph import BlankNode, NamedNode, Quad, RdfFormat, Triple

from wherefrom import iris
from wherefrom.errors import InputError
from wherefrom.ingest.table_triples import table_triples
from wherefrom.ingest.uploads import Upload
from wherefrom.language.rdf import rdf_text
from wherefrom.language.tables import TABLE_SUFFIXES
from wherefrom.limits import MAX_FILE_BYTES, check_size

_OTHER_EXTENSIONS = {"owl": RdfFormat.RDF_XML, "rdfs": RdfFormat.RDF_XML, "turtle": RdfFormat.TURTLE}
_NOT_RDF = ("txt",)  # which pyoxigraph would take for N-Triples
_MAY_HOLD_BLANKS = frozenset({BlankNode, Triple})
_ALL_BUT_PREDICATE = attrgetter("subject", "object", "graph_name")
EXTENSIONS = ".ttl, .trig, .nt, .nq, .rdf, .owl, .n3 or .jsonld, or that of a table"


def format_of(path: Path) -> RdfFormat | None:
    extension = Path(path.name.lower().removesuffix(".gz")).suffix.removeprefix(".")
    if extension in _NOT_RDF:
        return None
    return _OTHER_EXTENSIONS.get(extension) or RdfFormat.from_extension(extension)


class RdfFile:
    def __init__(self, path: Path, upload: Upload | None = None) -> None:
        found, is_table = format_of(path), path.suffix.lower() in TABLE_SUFFIXES
        if path.exists() and found is None and not is_table:
            raise InputError(f"its name does not end in {EXTENSIONS}; for documents, use `wherefrom ingest`")
        data = _read(path)
        self.location = upload.location if upload else path.as_uri()
        self.title = upload.name if upload else path.name.encode(errors="replace").decode()
        self.sha256 = hashlib.sha256(data).hexdigest()
        if is_table:
            found = RdfFormat.N_TRIPLES
            data = pyoxigraph.serialize(table_triples(path, data, self.location), format=found) or b""
        self._text, self.format = rdf_text(data, found or RdfFormat.TURTLE)
        self._names: list[NamedNode] = []
        self.count = 0

    def check(self, document: NamedNode) -> None:
        """Parses the whole file, so that a bad one is refused before any of it is stored.

        It also names each blank node by the triples around it, rather than by its label or place, so that
        an edit elsewhere in the file leaves its IRI as it was."""
        around: dict[BlankNode, int] = defaultdict(int)
        self._names, self.count = [], 0
        for quad in self._parsed():
            self.count += 1
            if not _MAY_HOLD_BLANKS.isdisjoint(map(type, _ALL_BUT_PREDICATE(quad))):
                if self.format == RdfFormat.N3 and isinstance(quad.graph_name, BlankNode):
                    raise InputError("it holds N3 formulas, which are not facts; save it as Turtle")
                terms = list(_flat(quad))
                shape = ["" if isinstance(term, BlankNode) else str(term) for term in terms]
                for place, term in enumerate(terms):
                    if isinstance(term, BlankNode):
                        around[term] += int(iris.digest(place, *shape), 16)
        if not self.count:
            raise InputError("it holds no triples")
        alike: Counter[int] = Counter()
        for signature in around.values():
            alike[signature] += 1
            self._names.append(iris.minted("genid", document, signature, alike[signature]))

    def quads(self) -> Iterator[Quad]:
        """Call `check` first. Both meet the blank nodes in the same order."""
        if not self._names:
            yield from self._parsed()
            return
        named: dict[BlankNode, NamedNode] = defaultdict(iter(self._names).__next__)

        def skolemised(term: Any) -> Any:
            if isinstance(term, Triple):
                return Triple(*map(skolemised, term))
            return named[term] if isinstance(term, BlankNode) else term

        for quad in self._parsed():
            yield Quad(*map(skolemised, quad))

    def _parsed(self) -> Iterator[Quad]:
        try:
            yield from pyoxigraph.parse(self._text, self.format, base_iri=self.location)
        except SyntaxError as error:
            raise InputError(f"it is not valid {self.format.name}: {error.msg}") from error
        except MemoryError as error:
            if "buffer maximal size" not in str(error):
                raise
            raise InputError("one of its values is larger than the limit of 16 MB; shorten it") from error


def _flat(terms: Quad | Triple) -> Iterator[object]:
    for term in terms:
        yield from _flat(term) if isinstance(term, Triple) else (term,)


def _read(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size, MAX_FILE_BYTES)
        if path.suffix.lower() != ".gz":
            return path.read_bytes()
        with gzip.open(path) as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"it cannot be read: {getattr(error, 'strerror', None) or error}") from error
    check_size(len(data), MAX_FILE_BYTES, "unpacked, the file")
    return data
