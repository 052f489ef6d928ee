"""Turns entities, relationships and attributes into facts in a user's ontology, or rejects them."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pyoxigraph import Literal, NamedNode

from wherefrom import iris
from wherefrom.extract.llm.grounding import Passage
from wherefrom.extract.llm.records import Found, Records, Rejected, text_of
from wherefrom.inference.chat.jsonl import Record
from wherefrom.model.text import Fact, Span
from wherefrom.settings import Settings
from wherefrom.vocab import RDF, XSD

if TYPE_CHECKING:
    from wherefrom.extract.llm.ontology import Class, Property

Bounds = Sequence[frozenset[NamedNode]]

_DATE = r"-?\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])"
_DECIMAL = r"[+-]?\d+(\.\d+)?"
_LEXICAL_FORMS = {
    "boolean": "true|false",
    "date": _DATE,
    "dateTime": _DATE + r"T\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?",
    "gYear": r"-?\d{4}",
    "decimal": _DECIMAL,
    "nonNegativeInteger": r"\d+",
    "positiveInteger": r"0*[1-9]\d*",
    **dict.fromkeys(("double", "float"), _DECIMAL + r"([eE][+-]?\d+)?"),
    **dict.fromkeys(("integer", "int", "long", "short"), r"[+-]?\d+"),
}
_SHOWN_AS = {"date": "YYYY-MM-DD", "dateTime": "YYYY-MM-DDThh:mm:ss", "gYear": "YYYY", "string": "text"}
_GROUPED = re.compile(r"[+-]?\d{1,3}(,\d{3})+(\.\d+)?")


class TypedRecords(Records):
    def __init__(self, path: Path, settings: Settings) -> None:
        from wherefrom.extract.llm.ontology import Ontology  # rdflib is slow to import

        ontology = Ontology(path, settings.languages)
        self._classes, self._properties = ontology.classes, ontology.properties
        self.ontology = ontology.node
        self.fingerprint = iris.digest(ontology.sha256, settings.language)

    def variables(self) -> Mapping[str, object]:
        def signatures(values: bool) -> list[dict[str, str]]:
            return [self._signature(item) for item in self._properties if item.takes_values == values]

        return {
            "classes": [kind.name for kind in self._classes],
            "object_properties": signatures(False),
            "datatype_properties": signatures(True),
        }

    def read(self, record: Record, passage: Passage) -> Found:
        if record.get("type") == "entity":
            kind, name = self._class(text_of(record, "entity_type")), passage.name(text_of(record, "entity"))
            return _typed(
                Found(), name, kind, passage.locate([name], quote=record.get("quote"), hint=kind.label)
            )
        if record.get("type") == "relationship":
            return self._edge(record, passage, "subject", "relation", "object")
        if record.get("type") == "attribute":
            return self._edge(record, passage, "entity", "attribute", "value")
        raise Rejected("not an entity, a relationship or an attribute")

    def _edge(self, record: Record, passage: Passage, *keys: str) -> Found:
        subject, wording, obj = (text_of(record, key) for key in keys)
        if not (predicate := self._properties.get(wording)):
            raise Rejected(f"the ontology has no property {wording}")
        subject_kind = self._class(
            text_of(record, f"{keys[0]}_type"), predicate.domain, f"domain of {wording}"
        )
        found, quote = Found(), record.get("quote")
        node: NamedNode | Literal
        if predicate.takes_values:
            node, subject = _literal(obj, predicate), passage.name(subject)
            written = [] if node.datatype == XSD.boolean else [obj]
            span, object_kind = passage.locate([subject], written, quote=quote, hint=predicate.label), None
        else:
            object_kind = self._object_class(record, predicate)
            subject, obj = passage.name(subject), passage.name(obj)
            if subject == obj:
                raise Rejected("the subject is its own object")
            node, span = found.entity(obj), passage.locate([subject, obj], quote=quote, hint=predicate.label)
        passage.check_polarity(span, subject, predicate.label, obj)
        found.facts.append(
            Fact(found.entity(subject), found.labelled(predicate.node, predicate.label), node, span)
        )
        _typed(found, subject, subject_kind, span)
        return _typed(found, obj, object_kind, span) if object_kind else found

    def _object_class(self, record: Record, predicate: "Property") -> "Class | None":
        if not predicate.range:
            # Anything may be the object, such as a date, which the ontology has no class for.
            return self._classes.get(str(record.get("object_type")))
        return self._class(text_of(record, "object_type"), predicate.range, f"range of {predicate.name}")

    def _class(self, name: str, bounds: Bounds = (), role: str = "") -> "Class":
        if not (kind := self._classes.get(name)):
            raise Rejected(f"the ontology has no class {name}")
        if not all(kind.ancestors & group for group in bounds):
            raise Rejected(f"{name} is outside the {role}")
        return kind

    def _signature(self, item: "Property") -> dict[str, str]:
        """In the records' own keys, which small models copy where they would reword a list of names."""

        def names(bounds: Bounds) -> str:
            groups = (sorted(self._classes.by_node[node].name for node in group) for group in bounds)
            return " and ".join(map(" or ".join, groups)) or "any class"

        if not item.takes_values:
            return {
                "relation": item.name,
                "subject_type": names(item.domain),
                "object_type": names(item.range),
            }
        forms = [_SHOWN_AS.get(name, name) for name in map(_xsd_name, item.datatypes)] or ["text"]
        return {"attribute": item.name, "entity_type": names(item.domain), "value": " or ".join(forms)}


def _typed(found: Found, name: str, kind: "Class", span: Span) -> Found:
    found.facts.append(Fact(found.entity(name), RDF.type, found.labelled(kind.node, kind.label), span))
    return found


def _literal(value: str, predicate: "Property") -> Literal:
    for datatype in predicate.datatypes or (XSD.string,):
        form = _LEXICAL_FORMS.get(_xsd_name(datatype))
        text = value.replace(",", "") if form and _GROUPED.fullmatch(value) else value
        if not form or re.fullmatch(form, text, re.ASCII):
            return Literal(text, datatype=datatype)
    raise Rejected(f"{value} is outside the range of {predicate.name}")


def _xsd_name(datatype: NamedNode) -> str:
    return datatype.value.removeprefix(XSD.base)
