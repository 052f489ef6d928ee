"""Turns definitions, topics and relationships into facts."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pyoxigraph import Literal, NamedNode

from wherefrom import iris
from wherefrom.extract.llm.grounding import Passage
from wherefrom.inference.chat.jsonl import Record
from wherefrom.model.text import Fact
from wherefrom.vocab import SKOS


class Rejected(Exception):
    """The record breaks the ontology, or has no shape that makes a fact."""


@dataclass
class Found:
    """What one record gave. Its first fact shows how far into the text the model had come."""

    facts: list[Fact] = field(default_factory=list)
    labels: dict[NamedNode, str] = field(default_factory=dict)

    def entity(self, name: str) -> NamedNode:
        return self.labelled(iris.entity(name), iris.normal_name(name))

    def relation(self, wording: str) -> NamedNode:
        return self.labelled(iris.relation(wording), iris.normal_name(wording))

    def labelled(self, node: NamedNode, label: str) -> NamedNode:
        self.labels[node] = label
        return node


class Records:
    """A family of records, with the user's file that describes it, if there is one."""

    fingerprint = ""
    ontology: NamedNode | None = None

    def variables(self) -> Mapping[str, object]:
        return {}

    def read(self, record: Record, passage: Passage) -> Found:
        """Raises Rejected or Ungrounded."""
        raise NotImplementedError


class OpenRecords(Records):
    """Told apart by their fields, so that a user's own prompt can give any of them."""

    def read(self, record: Record, passage: Passage) -> Found:
        if record.get("type") != "definition" and "predicate" in record:
            return _relationship(record, passage)
        if "definition" in record:
            return _definition(record, passage)
        raise Rejected("neither a definition nor a relationship")


def text_of(record: Record, key: str) -> str:
    value = record.get(key)
    if not isinstance(value, str | int | float) or not str(value).strip():
        raise Rejected(f"{key} is missing or is not text")
    return str(value).lower() if isinstance(value, bool) else " ".join(str(value).split())


def _definition(record: Record, passage: Passage) -> Found:
    definition = text_of(record, "definition")
    name = passage.name(text_of(record, "entity" if "entity" in record else "topic"))
    span = passage.locate([name], quote=record.get("quote"), hint=definition)
    passage.check_polarity(span, name, "", definition)
    found = Found()
    found.facts.append(Fact(found.entity(name), SKOS.definition, Literal(definition), span))
    return found


def _relationship(record: Record, passage: Passage) -> Found:
    subject, predicate, obj = (text_of(record, key) for key in ("subject", "predicate", "object"))
    subject, found = passage.name(subject), Found()
    is_entity = record.get("object-entity")
    if is_entity is None:
        is_entity = obj[0].isalpha() and passage.spelling(obj)
    node: NamedNode | Literal
    if is_entity:
        obj = passage.name(obj)
        if obj == subject:
            raise Rejected("the subject is its own object")
        node, span = (
            found.entity(obj),
            passage.locate([subject, obj], quote=record.get("quote"), hint=predicate),
        )
    else:
        node, span = Literal(obj), passage.locate([subject], [obj], quote=record.get("quote"), hint=predicate)
    passage.check_polarity(span, subject, predicate, obj)
    found.facts.append(Fact(found.entity(subject), found.relation(predicate), node, span))
    return found
