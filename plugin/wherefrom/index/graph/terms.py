"""The nodes of a graph, the steps between them, and what they are called."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pyoxigraph import BaseDirection, Literal, NamedNode

from wherefrom.catalog.labels import BLANK
from wherefrom.model.plan import Node as Node
from wherefrom.model.plan import Step as Step
from wherefrom.vocab import RDFS, SKOS

LOADED = "loaded"  # stands for all loaded files, where an attached graph goes by its version
LONGEST_NAME = 120  # a longer literal is prose: it can be an answer, but no question names it

_XL = "http://www.w3.org/2008/05/skos-xl#"
_OBO_SYNONYM = "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym"
_SCHEMA = ("https://schema.org/", "http://schema.org/")
_FOAF = "http://xmlns.com/foaf/0.1/"
_TITLES = ("http://purl.org/dc/terms/title", "http://purl.org/dc/elements/1.1/title")
_NAMING = (SKOS.prefLabel.value, RDFS.label.value, *(base + "name" for base in (*_SCHEMA, _FOAF)), *_TITLES)
_FORMATTED_NAME = "http://www.w3.org/2006/vcard/ns#fn"
_ALIASES = (SKOS.altLabel.value, *(base + "alternateName" for base in _SCHEMA), _FOAF + "nick", _OBO_SYNONYM)
_OWN_NAMING = re.compile(
    r"[#/:](?:has_?)?(?:(?:full|display|pref|preferred)_?)?(?:name|label)$", re.IGNORECASE
)
ALIAS = len(_NAMING) + 1
HIDDEN = ALIAS + 1
PART_OF_NAME = HIDDEN + 1
LITERAL_FORM = NamedNode(_XL + "literalForm")
LABEL_NODES = {
    NamedNode(f"{_XL}{kind}Label"): rank for kind, rank in (("pref", 0), ("alt", ALIAS), ("hidden", HIDDEN))
}
_PARTS = re.compile(r"[#/:](?:(?P<first>given|first)|family|last|sur)_?name$", re.IGNORECASE)


class Name(NamedTuple):
    rank: int  # of the predicate that gives it: see `naming_rank`
    language: str
    text: str


@dataclass
class NodeOutline:
    """What is known of a node without fetching its edges."""

    steps: Mapping[Step, int] = field(default_factory=dict)  # how many edges leave it along each
    classes: frozenset[NamedNode] = frozenset()
    names: Sequence[Name] = ()


def naming_rank(predicate: NamedNode) -> int | None:
    """Lower for a better source of names, and None for a predicate that gives no name."""
    iri = predicate.value
    if iri in _NAMING:
        return _NAMING.index(iri)
    if iri.startswith(_XL):
        return None
    if iri in _ALIASES:
        return ALIAS
    if predicate == SKOS.hiddenLabel:
        return HIDDEN
    if part := _PARTS.search(iri):
        return PART_OF_NAME + (not part["first"])
    return len(_NAMING) if _OWN_NAMING.search(iri) or iri == _FORMATTED_NAME else None


def is_label(predicate: NamedNode) -> bool:
    """Whether it only labels a node, so that no question asks for its value."""
    return predicate in (RDFS.label, SKOS.prefLabel, SKOS.hiddenLabel)


def is_telling(iri: str) -> bool:
    """Whether the end of an IRI can serve as a name: it is no blank node's, and no code."""
    return not iri.startswith(BLANK) and not any(map(str.isdigit, re.split("[#/:]", iri.rstrip("#/:"))[-1]))


def whole_names(names: Iterable[Name]) -> list[Name]:
    """Sorted, with a given name and a family name put together."""
    ordered = sorted(set(names))
    if not ordered or ordered[-1].rank < PART_OF_NAME:
        return ordered
    whole = [name for name in ordered if name.rank < PART_OF_NAME]
    parts = {name.rank: name.text for name in reversed(ordered) if name.rank >= PART_OF_NAME}
    return [*whole, Name(ALIAS, "", " ".join(reversed(parts.values())))]


def preferred(names: Iterable[Name], languages: Sequence[str]) -> str | None:
    """A name in the first of the languages that has one, else one with no language, else any."""
    choices = [*languages, ""]

    def order(name: Name) -> tuple[object, ...]:
        tags = name.language, name.language.partition("-")[0]
        places = (
            place for place, choice in enumerate(choices) if {choice, choice.partition("-")[0]} & {*tags}
        )
        return name.rank >= ALIAS, next(places, len(choices)), name.language not in choices, name

    best = min((name for name in names if name.rank != HIDDEN and name.text.strip()), key=order, default=None)
    return best.text if best else None


def key_of(node: Node) -> str:
    """Text that stands for the node in an index, and orders nodes the same way on every back end."""
    if isinstance(node, NamedNode):
        return node.value
    if not node.language:
        return f'"{node.value}"{node.datatype.value}'
    return f'"{node.value}"@{node.language}{f"--{node.direction}" if node.direction else ""}'


def node_of(key: str) -> Node:
    if key[0] != '"':
        return NamedNode(key)
    value, _, tag = key[1:].rpartition('"')
    if tag[0] != "@":
        return Literal(value, datatype=NamedNode(tag))
    language, _, direction = tag[1:].partition("--")
    return Literal(value, language=language, direction=BaseDirection(direction) if direction else None)


def name_of(key: str, rank: int) -> Name:
    """`key` is a literal's."""
    text, _, tag = key[1:].rpartition('"')
    return Name(rank, tag[1:].partition("--")[0] if tag[0] == "@" else "", text)
