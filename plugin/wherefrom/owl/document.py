"""Builds one OWL 2 DL ontology out of wherefrom's vocabulary, its records, and facts that may hold anything.

Facts are kept as statements about individuals. They never become axioms that could contradict each other
or the vocabulary: a term that OWL reserves, or that the vocabulary declares, is replaced by a stand-in.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pyoxigraph
from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from wherefrom import iris, resources
from wherefrom.catalog.labels import local_name
from wherefrom.model.edges import Edge, Evidence
from wherefrom.model.terms import written
from wherefrom.owl.labels import IndividualLabels
from wherefrom.owl.literals import owl_literal, string
from wherefrom.vocab import DC, OWL, PREFIXES, RDF, RDFS, SKOS, TG, WF, XSD

# OWL's own namespaces, XML's, and those that OWLAPI reads as rules or as older spellings of OWL.
_RESERVED = (
    *(namespace.base for namespace in (OWL, RDF, RDFS, XSD)),
    "http://www.w3.org/XML/1998/namespace",
    "http://www.w3.org/2000/xmlns/",
    "http://www.w3.org/2003/11/swrl",
    "http://www.w3.org/2006/12/owl",
    "http://www.daml.org/",
)
_ANNOTATIONS = {RDFS.label, RDFS.comment, RDFS.seeAlso, RDFS.isDefinedBy, DC.title, SKOS.definition}
_ENDS_IN_XML_NAME = re.compile(r"[/#:][A-Za-z_][A-Za-z0-9_.-]*\Z")


class OwlDocument:
    def __init__(self, *, xml: bool) -> None:
        self._xml = xml
        vocabulary = [quad.triple for quad in pyoxigraph.parse(path=resources.ONTOLOGY / "wherefrom.ttl")]
        header = next(triple.subject for triple in vocabulary if triple.object == OWL.Ontology)
        self._vocabulary = [triple for triple in vocabulary if triple.subject != header]
        self._declared: dict[object, Any] = _objects(vocabulary, RDF.type)
        self._domains, self._ranges = (
            {term: kind for term, kind in _objects(vocabulary, end).items() if _is_ours(kind)}
            for end in (RDFS.domain, RDFS.range)
        )
        self._kinds: dict[NamedNode, set[NamedNode]] = defaultdict(set)  # what each IRI is declared to be
        self._uses: dict[NamedNode, set[NamedNode]] = defaultdict(set)  # each predicate's kinds of property
        self._statements: dict[NamedNode, set[tuple[NamedNode, Any]]] = defaultdict(set)
        self._axioms: set[tuple[tuple[NamedNode, Any], ...]] = set()

    def add_record(self, node: NamedNode, predicate: NamedNode, value: Any) -> None:
        """A statement of wherefrom's own, in the terms of its vocabulary."""
        subject = self._entity(node)
        said = self._statements[subject]
        if predicate == RDF.type:
            said.add((predicate, value))
        elif predicate == RDF.reifies:
            said.update(zip((WF.subject, WF.predicate, WF.object), self._fact(value), strict=True))
        else:
            value = self._value(value)
            said.add((predicate, value))
            # Protégé lists individuals by asserted class, and the store leaves some to be inferred.
            if predicate in self._domains:
                said.add((RDF.type, self._domains[predicate]))
            if predicate in self._ranges:
                self._statements[value].add((RDF.type, self._ranges[predicate]))

    def add_labels(self, edge: Edge) -> None:
        for term, label in zip(self._fact(edge.triple), edge.labels, strict=True):
            if isinstance(term, NamedNode) and not self._is_taken(term):
                self._statements[term].add((RDFS.label, string(label)))

    def add_edge(self, triple: Triple, source: Evidence, selected_as: NamedNode | None = None) -> None:
        """Asserts the edge, as an axiom that is annotated with this one source."""
        subject, predicate, value = self._fact(triple)
        self._statements[subject].add((predicate, value))
        given = triple.object
        retyped = isinstance(given, Literal) and given.datatype != value.datatype
        axiom = (
            (RDF.type, OWL.Axiom),
            (OWL.annotatedSource, subject),
            (OWL.annotatedProperty, predicate),
            (OWL.annotatedTarget, value),
            (WF.statedIn, source.found_in or source.version),
            (WF.sourceChain, string(source.source_chain)),
            (WF.statedAs, string(source.quote) if source.quote else None),
            (WF.selectedAs, selected_as),
            (WF.originalDatatype, given.datatype if isinstance(given, Literal) and retyped else None),
        )
        self._axioms.add(tuple(pair for pair in axiom if pair[1] is not None))

    def triples(self, ontology: NamedNode, title: str) -> Iterator[Triple]:
        yield Triple(ontology, RDF.type, OWL.Ontology)
        yield Triple(ontology, RDFS.label, string(title))
        yield from self._vocabulary
        for predicate, uses in self._uses.items():
            # Only an annotation property may have both nodes and literals as its values.
            self._kinds[predicate] |= uses if len(uses) == 1 else {OWL.AnnotationProperty}
        labels = IndividualLabels(self._statements, _objects(self._vocabulary, RDFS.label))
        for node in sorted(self._kinds, key=str):
            # First, since RDF/XML makes an element of a node's first class, and a user's may be no XML name.
            kinds = self._kinds[node] or {OWL.NamedIndividual}
            yield from (Triple(node, RDF.type, kind) for kind in sorted(kinds, key=str))
            said = sorted(self._statements[node], key=str)
            if OWL.NamedIndividual in kinds and not any(_is_label(*pair) for pair in said):
                said.append((RDFS.label, string(labels.of(node))))
            yield from (Triple(node, *pair) for pair in said)
        for number, axiom in enumerate(sorted(self._axioms, key=str)):
            yield from (Triple(BlankNode(f"edge{number}"), *pair) for pair in axiom)

    def _fact(self, triple: Triple) -> tuple[NamedNode, NamedNode, Any]:
        """The terms that the triple is written with, each of them declared."""
        subject, predicate, value = triple.subject, triple.predicate, triple.object
        is_node = isinstance(value, NamedNode | BlankNode)
        if is_node and predicate in (RDF.type, RDFS.subClassOf):
            role = OWL.NamedIndividual if predicate == RDF.type else OWL.Class
            return self._entity(subject, role), predicate, self._entity(value, OWL.Class)
        use = OWL.ObjectProperty if is_node else OWL.DatatypeProperty
        fits = predicate in (WF.mentions, WF.statement) and self._declared[predicate] == use
        if not (fits or predicate in _ANNOTATIONS):
            if self._is_taken(predicate) or (self._xml and not _ENDS_IN_XML_NAME.search(predicate.value)):
                predicate = self._stand_in(predicate)
            self._uses[predicate].add(use)
        # A class or property that has a label is not an individual for that.
        kind = None if predicate in _ANNOTATIONS else OWL.NamedIndividual
        return self._entity(subject, kind), predicate, self._value(value)

    def _value(self, term: Any) -> NamedNode | Literal:
        if isinstance(term, Triple):
            return string(written(term))
        return owl_literal(term) if isinstance(term, Literal) else self._entity(term)

    def _entity(self, term: Any, kind: NamedNode | None = OWL.NamedIndividual) -> NamedNode:
        node = term if isinstance(term, NamedNode) and not self._is_taken(term) else self._stand_in(term)
        self._kinds[node] |= {kind} if kind else set()
        return node

    def _is_taken(self, node: NamedNode) -> bool:
        # OWLAPI takes any IRI with "genid" in it, even that of Eugenides, for a blank node.
        return node in self._declared or node.value.startswith(_RESERVED) or "genid" in node.value

    def _stand_in(self, term: Any) -> NamedNode:
        node = NamedNode(f"{iris.BASE}stand-in:t{iris.digest(term)}")
        if isinstance(term, NamedNode):
            self._statements[node] |= {
                (WF.standsFor, string(term.value)),
                (RDFS.label, string(_short_name(term))),
            }
        return node


def _objects(triples: list[Triple], predicate: NamedNode) -> dict[object, Any]:
    return {triple.subject: triple.object for triple in triples if triple.predicate == predicate}


def _is_label(predicate: NamedNode, value: object) -> bool:
    return predicate == RDFS.label and isinstance(value, Literal)


def _is_ours(kind: object) -> bool:
    return isinstance(kind, NamedNode) and kind.value.startswith((WF.base, TG.base))


def _short_name(node: NamedNode) -> str:
    for prefix, base in PREFIXES.items():
        if node.value.startswith(base):
            return f"{prefix}:{node.value.removeprefix(base)}"
    return local_name(node)
