"""Names an individual that has no label, since Protégé would show its IRI, which is mostly a hash."""

from collections.abc import Mapping
from typing import Any

from pyoxigraph import Literal, NamedNode

from wherefrom.catalog.labels import local_name
from wherefrom.vocab import DC, PROV, RDF, RDFS, SKOS, TG, WF

Statements = Mapping[NamedNode, set[tuple[NamedNode, Any]]]

_LONGEST = 80
# What tells one individual from the others of its class; the first that it has is used.
_DETAILS = (
    (WF.subjectLabel, WF.predicateLabel, WF.objectLabel),
    (WF.subject, WF.predicate, WF.object),
    (TG.content,),
    (WF.promptId,),
    (PROV.wasDerivedFrom,),
    (PROV.used,),
)


class IndividualLabels:
    def __init__(self, statements: Statements, term_labels: Mapping[object, Any]) -> None:
        """`term_labels` are those of the vocabulary."""
        self._statements, self._term_labels = statements, term_labels
        self._versions = {
            document: version
            for version in sorted(statements, key=str)
            for document in self._values(version, PROV.specializationOf)
        }

    def of(self, node: Any, depth: int = 2) -> str:
        if isinstance(node, Literal):
            return " ".join(node.value.split())
        if node in self._term_labels:
            return str(self._term_labels[node].value)
        for naming in (RDFS.label, SKOS.prefLabel, DC.title):
            if names := [name for name in self._values(node, naming) if isinstance(name, Literal)]:
                return self.of(names[0])
        kinds = [kind for kind in self._values(node, RDF.type) if kind in self._term_labels]
        if not kinds or not depth:
            return local_name(node) or str(node.value)
        kind = self.of(min(kinds, key=lambda kind: kind.value.startswith(PROV.base)))
        position = "".join(f" {each.value}" for each in self._values(node, WF.position)[:1])
        detail = " ".join(self.of(each, depth - 1) for each in self._details(node))
        label = f"{kind[0].upper()}{kind[1:]}{position}" + (f": {detail}" if detail else "")
        return label if len(label) <= _LONGEST else label[: _LONGEST - 1] + "…"

    def _details(self, node: NamedNode) -> list[Any]:
        if node in self._versions:
            return [self._versions[node]]
        found = ([value for each in some for value in self._values(node, each)[:1]] for some in _DETAILS)
        return next(filter(None, found), [])

    def _values(self, node: NamedNode, predicate: NamedNode) -> list[Any]:
        return sorted((value for each, value in self._statements.get(node, ()) if each == predicate), key=str)
