"""Reads the classes and properties of a user's OWL or RDFS ontology."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pyoxigraph import NamedNode, RdfFormat
from rdflib import OWL, RDF, RDFS, SKOS, XSD, Graph, Literal, URIRef
from rdflib.term import Node

from wherefrom import iris
from wherefrom.errors import InputError
from wherefrom.extract.llm.matching import Searchable
from wherefrom.inference.chat.errors import excerpt
from wherefrom.language.rdf import rdf_text
from wherefrom.language.text import read_bytes

_XML = re.compile(rb"[^\w#<]*<(?:\?xml|!|[\w:]+\s+xml)")
_ANYTHING = {OWL.Thing, RDFS.Resource, RDFS.Literal}
_SCHEMA_ORG = ("http://schema.org/", "https://schema.org/")


@dataclass(frozen=True)
class Term:
    node: NamedNode
    label: str
    name: str  # what the model calls it: its label, unless another term has the same one


@dataclass(frozen=True)
class Class(Term):
    ancestors: frozenset[NamedNode]  # itself too


@dataclass(frozen=True)
class Property(Term):
    """A class fits `domain` or `range` if it is under some class of every set."""

    domain: tuple[frozenset[NamedNode], ...]
    range: tuple[frozenset[NamedNode], ...]
    takes_values: bool
    datatypes: tuple[NamedNode, ...]


T = TypeVar("T", bound=Term)


class Terms(Generic[T]):
    """Looked up by label, local name or IRI, in any case and spacing."""

    def __init__(self, terms: Iterable[T]) -> None:
        self.by_node = {term.node: term for term in sorted(terms, key=lambda term: term.name)}
        self._by_name = {_key(_local_name(term.node.value)): term for term in self.by_node.values()}
        self._by_name |= {_key(term.node.value): term for term in self.by_node.values()}
        self._by_name |= {_key(term.name): term for term in self.by_node.values()}

    def __iter__(self) -> Iterator[T]:
        return iter(self.by_node.values())

    def get(self, name: str) -> T | None:
        return self._by_name.get(_key(name))


class Ontology:
    def __init__(self, path: Path, languages: Sequence[str]) -> None:
        self._languages = [*languages, "", "en"]
        data = read_bytes(path)
        self.sha256 = hashlib.sha256(data).hexdigest()
        self._graph = _parse(path, data)
        try:
            properties = self._typed(OWL.ObjectProperty, OWL.DatatypeProperty, RDF.Property)
            properties -= self._typed(OWL.AnnotationProperty)
            self.properties = Terms(self._property(*named) for named in self._named(properties))
            used = {URIRef(c.value) for p in self.properties for group in p.domain + p.range for c in group}
            classes = (self._typed(OWL.Class, RDFS.Class) | used) - _ANYTHING
            self.classes = Terms(self._class(*named) for named in self._named(classes))
            named = min(self._typed(OWL.Ontology), default=None)
            self.node = NamedNode(str(named)) if named else iris.minted("ontology", self.sha256)
        except ValueError as error:
            raise InputError(f"{path}: {excerpt(str(error))}") from None
        if not self.classes.by_node:
            raise InputError(f"{path}: it declares no class; save the ontology as Turtle or RDF/XML")

    def _typed(self, *kinds: URIRef) -> set[URIRef]:
        return {
            node
            for kind in kinds
            for node in self._graph.subjects(RDF.type, kind)
            if isinstance(node, URIRef)
        }

    def _named(self, nodes: set[URIRef]) -> Iterator[tuple[URIRef, str, str]]:
        labels = {node: self._label(node) for node in nodes}
        uses = Counter(map(_key, labels.values()))
        for node, label in labels.items():
            yield node, label, label if uses[_key(label)] == 1 else str(node)

    def _label(self, node: URIRef) -> str:
        def rank(label: Literal) -> tuple[int, str]:
            tag = (label.language or "").lower().partition("-")[0]
            return self._languages.index(tag) if tag in self._languages else len(self._languages), str(label)

        labels = [o for o in self._graph.objects(node, RDFS.label | SKOS.prefLabel) if isinstance(o, Literal)]
        return iris.normal_name(min(labels, key=rank, default="")) or _local_name(node)

    def _class(self, node: URIRef, label: str, name: str) -> Class:
        conjunct = OWL.intersectionOf / (RDF.rest * "*") / RDF.first  # type: ignore[operator]
        above = RDFS.subClassOf | OWL.equivalentClass | ~OWL.equivalentClass | conjunct
        return Class(NamedNode(str(node)), label, name, _nodes(self._graph.objects(node, above * "*")))

    def _property(self, node: URIRef, label: str, name: str) -> Property:
        domain, range_ = self._bounds(node, "domain"), self._bounds(node, "range")
        datatypes = sorted((n for group in range_ for n in group if n.value.startswith(str(XSD))), key=str)
        takes_values = (
            bool(datatypes)
            or (node, RDF.type, OWL.DatatypeProperty) in self._graph
            or any((node, RDFS.range, kind) in self._graph for kind in (RDFS.Literal, RDF.langString))
        )
        return Property(
            NamedNode(str(node)),
            label,
            name,
            domain,
            () if takes_values else range_,
            takes_values,
            tuple(datatypes),
        )

    def _bounds(self, node: URIRef, side: str) -> tuple[frozenset[NamedNode], ...]:
        """Its own and its super-properties' domains or ranges. Of class expressions, only unions count."""
        graph, groups = self._graph, []
        members = (OWL.unionOf / (RDF.rest * "*") / RDF.first) * "*"  # type: ignore[operator]
        for above in graph.transitive_objects(node, RDFS.subPropertyOf):
            groups += [set(graph.objects(bound, members)) for bound in graph.objects(above, RDFS[side])]
        groups.append(
            {o for base in _SCHEMA_ORG for o in graph.objects(node, URIRef(f"{base}{side}Includes"))}
        )
        bounds = {_nodes(group) for group in groups if not group & _ANYTHING} - {frozenset()}
        return tuple(sorted(bounds, key=lambda group: sorted(map(str, group))))


def _parse(path: Path, data: bytes) -> Graph:
    # By content, because Protégé saves every syntax as .owl.
    is_xml = _XML.match(data[:400].replace(b"\0", b""))
    try:
        source, format = rdf_text(data, RdfFormat.RDF_XML if is_xml else RdfFormat.TURTLE)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    syntax = "xml" if format == RdfFormat.RDF_XML else "turtle"
    try:
        return Graph().parse(data=source, format=syntax, publicID=path.resolve().as_uri())
    except Exception as error:  # rdflib's parsers raise anything from IndexError to AssertionError
        cause = excerpt(str(error).partition(" at ^ in:")[0].replace(" of <>", ""))
        raise InputError(f"{path}: not Turtle or RDF/XML: {cause}") from None


def _nodes(nodes: Iterable[Node]) -> frozenset[NamedNode]:
    return frozenset(NamedNode(str(node)) for node in nodes if isinstance(node, URIRef))


def _local_name(iri: str) -> str:
    return re.split(r"[#/:]", iri.rstrip("#/"))[-1]


def _key(name: str) -> str:
    return Searchable(name).folded
