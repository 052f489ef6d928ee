"""Runs the SHACL shapes on a store, piece by piece.

pySHACL takes minutes for a million triples, and a store is a few patterns repeated. So each node is reduced
to its outline, which is what the shapes can see of it, and a piece is validated only if it has an outline
that no valid piece had before.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import pyshacl
import rdflib
from pyoxigraph import Literal, NamedNode, Quad, Triple
from rdflib.namespace import SH

from wherefrom import resources
from wherefrom.audit.problems import Problem
from wherefrom.vocab import PROV, RDF, TG, WF, XSD

_SHA256 = re.compile("[0-9a-f]{64}")
_CODES = {WF.kind, WF.method, WF.status}  # the shapes list the values of these
_TWINS = (
    (WF.inTrace, PROV.wasGeneratedBy),
    (WF.inVersion, PROV.wasDerivedFrom),
)  # and compare those of these


class Shapes:
    def __init__(self) -> None:
        self._valid: set[object] = set()

    def problems(self, piece: Iterable[Quad]) -> list[Problem]:
        """`piece` is a trace, or a version with its source chain."""
        triples = [(subject, predicate, value) for subject, predicate, value, _ in piece]
        outlines = _outlines(triples)
        if self._valid.issuperset(outlines.values()):
            return []
        # One piece of evidence stands for all that are like it.
        evidence = {value for _, predicate, value in triples if predicate == TG.contains}
        spared = evidence - set(
            {outlines.get(node, node): node for node in sorted(evidence, key=str)}.values()
        )
        found = list(_validated(each for each in triples if each[0] not in spared and each[2] not in spared))
        if not found:
            self._valid.update(outlines.values())
        return found


def _outlines(triples: list[tuple[Any, Any, Any]]) -> dict[object, object]:
    """A node's classes, the kinds of value of each property, whether it has several, and what links to it."""
    values: dict[object, dict[object, list[Any]]] = defaultdict(dict)
    for subject, predicate, value in triples:
        values[subject].setdefault(predicate, []).append(value)
    classes = {node: frozenset(properties.get(RDF.type, ())) for node, properties in values.items()}
    features: dict[object, set[object]] = {node: {found} for node, found in classes.items()}
    for node, properties in values.items():
        features[node].add(tuple(properties.get(one) == properties.get(other) for one, other in _TWINS))
        for predicate, found in properties.items():
            for value in found:
                if value in classes:
                    features[value].add((classes[node], predicate))
                    features[node].add((predicate, len(found) > 1, classes[value]))
                else:
                    features[node].add((predicate, len(found) > 1, _kind(predicate, value)))
    return {node: frozenset(found) for node, found in features.items()}


def _kind(predicate: object, value: Any) -> object:
    if not isinstance(value, Literal):
        return type(value)
    if predicate in _CODES:
        return value
    if predicate == WF.sha256:
        return bool(_SHA256.fullmatch(value.value))
    if value.datatype == XSD.integer:
        return "positive" if value.value.isdecimal() and int(value.value) else value
    return value.datatype


def _validated(triples: Iterable[tuple[Any, Any, Any]]) -> Iterator[Problem]:
    data = rdflib.Graph()
    for subject, predicate, value in triples:
        if isinstance(value, Triple):
            for part, term in zip((RDF.subject, RDF.predicate, RDF.object), value, strict=True):
                # As plain text: the shapes ask only that it is there, and rdflib logs ill-formed literals.
                data.add((_term(subject), _term(part), rdflib.Literal(str(term))))
        else:
            data.add((_term(subject), _term(predicate), _term(value)))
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
