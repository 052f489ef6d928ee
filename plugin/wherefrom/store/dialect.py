"""How RDF 1.2 quads are kept in a server that cannot hold them all as they are, and read back unchanged."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, cast

import pyoxigraph
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Triple

from wherefrom import iris
from wherefrom.errors import InputError
from wherefrom.model.terms import written
from wherefrom.store.graphs import is_loaded
from wherefrom.vocab import RDF, XSD

WRAPPED = iris.BASE + "datatype:"  # followed by the literal's own datatype
_TERM = NamedNode(WRAPPED + "term")  # what RDF 1.1 has no syntax for, as N-Triples
_PARTS = (RDF.subject, RDF.predicate, RDF.object)

# Virtuoso shortens an IRI past 1,879 bytes, and a literal of 4 MB brings the server down.
_LONGEST_IRI = 1800
_LONGEST_LITERAL = 2_000_000

_DAY, _ZONE = r"[1-9][0-9]{3}-[0-9][0-9]-[0-9][0-9]", r"(Z|[+-][0-9][0-9]:[0-9][0-9])?"
# The canonical forms that Virtuoso gives back with the same value. It rounds, respells or refuses others.
_SURVIVING = {
    XSD.boolean: re.compile("true|false"),
    XSD.integer: re.compile(r"-?[0-9]{1,18}"),
    XSD.decimal: re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,15})?"),
    XSD.gYear: re.compile(r"[1-9][0-9]{3}"),
    XSD.date: re.compile(_DAY),
    XSD.dateTime: re.compile(rf"{_DAY}T[0-9][0-9]:[0-9][0-9]:[0-9][0-9](\.[0-9]{{1,6}})?{_ZONE}"),
    XSD.anyURI: re.compile(".+"),
}
_NUMBER = re.compile(r"(?!-0$)-?[0-9]{1,15}(\.[0-9]{1,15})?")
_INTERPRETED = ("http://www.w3.org/", "http://www.opengis.net/", "http://www.openlinksw.com/")
_AS_WRITTEN = (XSD.string, RDF.langString, RDF.dirLangString)


@dataclass(frozen=True)
class Dialect:
    triple_terms: bool  # RDF 1.2; else a reifier carries rdf:subject, rdf:predicate and rdf:object
    alters_literals: bool = False  # as Virtuoso does, which gives back six digits of a double

    @property
    def version(self) -> str:
        return "1.2" if self.triple_terms else "1.1"

    def stored(self, term: NamedNode | Literal | Triple) -> NamedNode | Literal | Triple:
        """The term as it is written to the server."""
        if isinstance(term, Literal):
            term = canonical(term)
            if term.direction and not self.triple_terms:
                term = Literal(str(term), datatype=_TERM)
            elif term.datatype.value.startswith(WRAPPED) or (self.alters_literals and not _survives(term)):
                term = Literal(term.value, datatype=NamedNode(WRAPPED + term.datatype.value))
        elif isinstance(term, Triple) and not self.triple_terms:
            term = Literal(written(canonical(term)), datatype=_TERM)
        if self.alters_literals and not isinstance(term, Triple):
            _check_fits(term)
        return term

    def wraps(self, quad: Quad) -> bool:
        """Whether a query run by the server itself would see another value than the quad's."""
        term: Any = quad.object
        term = term.object if is_reifier(quad) else term
        if isinstance(term, Literal):
            return cast(Literal, self.stored(term)).datatype.value.startswith(WRAPPED)
        return isinstance(term, Triple) and not self.triple_terms


def original(term: Any) -> Any:
    """A term from the server as the embedded store would give it."""
    if isinstance(term, Triple):
        return Triple(term.subject, term.predicate, original(term.object))
    if not isinstance(term, Literal) or (datatype := term.datatype) in _AS_WRITTEN:
        return term
    if datatype == _TERM:
        return next(pyoxigraph.parse(f"{_TERM} {_TERM} {term.value} .", RdfFormat.N_TRIPLES)).object
    if datatype.value.startswith(WRAPPED):
        return Literal(term.value, datatype=NamedNode(datatype.value.removeprefix(WRAPPED)))
    return canonical(term)


def canonical(term: Any) -> Any:
    """As pyoxigraph spells it, so that every back end holds and compares the same terms."""
    return term if isinstance(term, Literal) and term.datatype in _AS_WRITTEN else _respelt(term)


@lru_cache(maxsize=1 << 16)
def _respelt(term: Any) -> Any:
    scratch = pyoxigraph.Store()
    scratch.add(Quad(_TERM, _TERM, term))
    return next(iter(scratch)).object


def is_reifier(quad: Quad) -> bool:
    """Whether it ties one of wherefrom's own nodes to an edge. A loaded file's reifiers are only data."""
    return (
        quad.predicate == RDF.reifies and isinstance(quad.object, Triple) and not is_loaded(quad.graph_name)
    )


def folded(quads: Iterable[Quad]) -> list[Quad]:
    """With wherefrom's RDF 1.1 reifiers as triple terms. One that was tampered with is left as it is."""
    result = []
    parts: dict[tuple[Any, Any], list[Quad]] = defaultdict(list)
    for quad in quads:
        if quad.predicate in _PARTS and not is_loaded(quad.graph_name):
            parts[quad.subject, quad.graph_name].append(quad)
        else:
            result.append(quad)
    for (node, graph), found in parts.items():
        terms: dict[NamedNode, Any] = {quad.predicate: quad.object for quad in found}
        subject, predicate, value = map(terms.get, _PARTS)
        if (
            len(set(found)) == 3
            and isinstance(subject, NamedNode)
            and isinstance(predicate, NamedNode)
            and value
        ):
            result.append(Quad(node, RDF.reifies, Triple(subject, predicate, value), graph))
        else:
            result += found
    return result


def _survives(literal: Literal) -> bool:
    datatype = literal.datatype
    if datatype in _AS_WRITTEN or not datatype.value.startswith(_INTERPRETED):
        return True
    if datatype in (XSD.date, XSD.dateTime) and not _is_time(literal.value):
        return False
    if datatype == XSD.double:
        return bool(_NUMBER.fullmatch(literal.value)) and float(literal.value) == float(
            f"{float(literal.value):g}"
        )
    return datatype in _SURVIVING and bool(_SURVIVING[datatype].fullmatch(literal.value))


def _is_time(text: str) -> bool:
    try:
        return datetime.fromisoformat(text).year > 1582  # before that, Virtuoso counts Julian days
    except ValueError:
        return False


def _check_fits(term: NamedNode | Literal) -> None:
    text = term.value
    if isinstance(term, Literal):
        if len(text) > _LONGEST_LITERAL // 4 and len(text.encode()) > _LONGEST_LITERAL:
            raise InputError(
                "a page, section or literal is over 2 MB, which this server cannot hold; split it"
            )
    elif text.startswith("nodeID://") or len(text.encode()) > _LONGEST_IRI:
        raise InputError(
            f"this server would alter the IRI {text[:60]}…, which is too long or is its own kind"
        )
