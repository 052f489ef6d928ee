"""Runs the SHACL shapes on a store, piece by piece.

pySHACL takes minutes for a million triples, and a store is a few patterns repeated. So each node is reduced
to its outline, which is what the shapes can see of it, and a piece is validated only if it has an outline
that no valid piece had before.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime
from functools import cache
from threading import Lock
from typing import Any

import pyshacl
import rdflib
from pyoxigraph import Literal, NamedNode, Triple
from rdflib.namespace import SH

from wherefrom import resources
from wherefrom.audit.problems import Problem
from wherefrom.vocab import PROV, RDF, TG, WF, XSD

Statement = tuple[Any, Any, Any]
Piece = Mapping[Any, Mapping[Any, Collection[Any]]]  # values, by node and property

_POSITIVE = re.compile("[1-9][0-9]{0,17}")
# A shape follows these from a node's neighbour, so it sees two links away.
_SECOND_STEPS = {TG.selectedEdge, WF.queryPlan, WF.candidate, PROV.wasDerivedFrom}
_validating = Lock()


class Shapes:
    def __init__(self) -> None:
        self._valid: set[object] = set()
        self._listed = {*_constrained(SH["in"]), *_constrained(SH.hasValue)}
        self._bounded = _constrained(SH.minInclusive).keys()
        self._patterns = {path: re.compile(str(text)) for path, text in _constrained(SH.pattern).items()}
        self._twins = [(path, NamedNode(str(other))) for path, other in _constrained(SH.equals).items()]

    def problems(self, piece: Piece) -> list[Problem]:
        """`piece` is a trace, or a version with its source chain."""
        outlines = self._outlines(piece)
        if self._valid.issuperset(outlines.values()):
            return []
        triples = {(node, name, each) for node, said in piece.items() for name in said for each in said[name]}
        # One piece of evidence stands for all that are like it.
        evidence = {value for _, predicate, value in triples if predicate == TG.contains}
        samples = {outlines.get(node, node): node for node in sorted(evidence, key=str)}
        spared = evidence - set(samples.values())
        found = list(_validated(each for each in triples if each[0] not in spared and each[2] not in spared))
        if not found:
            self._valid.update(outlines.values())
        return found

    def _outlines(self, values: Piece) -> dict[object, object]:
        """A node's classes, each property's kinds of value, whether it has several, and what links to it."""
        classes = {node: frozenset(properties.get(RDF.type, ())) for node, properties in values.items()}
        links: dict[object, set[object]] = defaultdict(set)
        for subject, properties in values.items():
            for predicate in _SECOND_STEPS.intersection(properties):
                for value in properties[predicate]:
                    links[subject].add((predicate, classes.get(value)))
                    links[value].add((classes[subject], predicate))
        looks = {node: (found, frozenset(links.get(node, ()))) for node, found in classes.items()}
        features: dict[object, set[object]] = {node: {found} for node, found in classes.items()}
        for node, properties in values.items():
            features[node].add(tuple(properties.get(one) == properties.get(two) for one, two in self._twins))
            for predicate, found in properties.items():
                for value in found:
                    if value in looks:
                        features[value].add((looks[node], predicate))
                    kind = looks.get(value) or self._kind(predicate, value)
                    features[node].add((predicate, len(found) > 1, kind))
        return {node: frozenset(found) for node, found in features.items()}

    def _kind(self, predicate: Any, value: Any) -> object:
        """Values of one kind pass or fail together, so one that is at all unusual is a kind of its own."""
        if predicate in self._listed:
            return value
        if predicate in self._patterns:
            usual = isinstance(value, Literal) and self._patterns[predicate].fullmatch(value.value)
        elif not isinstance(value, Literal):
            return type(value)
        elif predicate in self._bounded:
            usual = value.datatype == XSD.integer and _POSITIVE.fullmatch(value.value)
        else:
            return value if value.datatype == XSD.dateTime and not _is_time(value.value) else value.datatype
        return value.datatype if usual else value


def _is_time(text: str) -> bool:
    try:
        datetime.fromisoformat(text)
    except ValueError:
        return False
    return True


def _constrained(constraint: rdflib.URIRef) -> dict[NamedNode, Any]:
    """The properties that the shapes put this constraint on, each with its parameter."""
    shapes = _shapes()
    return {
        NamedNode(str(shapes.value(shape, SH.path))): to for shape, to in shapes.subject_objects(constraint)
    }


def _validated(triples: Iterable[Statement]) -> Iterator[Problem]:
    data = rdflib.Graph()
    for subject, predicate, value in triples:
        if isinstance(value, Triple):
            for part, term in zip((RDF.subject, RDF.predicate, RDF.object), value, strict=True):
                # As plain text: the shapes ask only that it is there, and rdflib logs ill-formed literals.
                data.add((_term(subject), _term(part), rdflib.Literal(str(term))))
        else:
            data.add((_term(subject), _term(predicate), _term(value)))
    with _validating:  # it writes to the graph of shapes
        _, report, _ = pyshacl.validate(data, shacl_graph=_shapes(), inplace=True)
    for result in report.objects(None, SH.result):
        yield Problem(str(report.value(result, SH.focusNode)), str(report.value(result, SH.resultMessage)))


def _term(term: Any) -> rdflib.term.Node:
    if isinstance(term, Literal):
        plain = term.datatype == XSD.string or term.language
        return rdflib.Literal(term.value, datatype=None if plain else term.datatype.value)
    return rdflib.URIRef(term.value) if isinstance(term, NamedNode) else rdflib.BNode(term.value)


@cache
def _shapes() -> rdflib.Graph:
    return rdflib.Graph().parse(data=(resources.ONTOLOGY / "shapes.ttl").read_bytes(), format="turtle")
