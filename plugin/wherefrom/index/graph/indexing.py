"""Builds the index of a collection's graphs: every name, an outline of each loaded node, and a summary."""

import json
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from operator import itemgetter

from pyoxigraph import Literal, NamedNode

from wherefrom.catalog.labels import BLANK, local_name
from wherefrom.index.graph.axioms import CHARACTERISTICS, RELATING
from wherefrom.index.graph.references import Pairs, Reference, references
from wherefrom.index.graph.summary import Role, Summary
from wherefrom.index.graph.terms import (
    LABEL_NODES,
    LITERAL_FORM,
    LOADED,
    LONGEST_NAME,
    Name,
    is_label,
    is_telling,
    name_of,
    naming_rank,
    node_of,
    whole_names,
)
from wherefrom.language.tables import CAMEL_HUMP, COLUMN, identified
from wherefrom.language.words import stem, tokens
from wherefrom.vocab import OWL, RDF, RDFS, SKOS, XSD

Outline = tuple[bool, tuple[Role, ...]]  # whether a node has a name, and its roles

_TABLES = """
CREATE TABLE vocabulary (json TEXT, rest TEXT);
CREATE TABLE node (key TEXT PRIMARY KEY, names TEXT, steps TEXT, classes TEXT) WITHOUT ROWID;
CREATE TABLE name (stems TEXT, text TEXT, key TEXT);
CREATE VIRTUAL TABLE word USING fts5(stems, content='', detail=none, columnsize=0, tokenize=ascii);
CREATE VIRTUAL TABLE stem USING fts5vocab(word, row);
"""
_NAMEABLE = (XSD.string, RDF.langString, XSD.integer, XSD.decimal, XSD.date, XSD.gYear)
_SIGNED = re.compile(r"(?<!\w)([^\W\d_])(\+\+|#)")
_NUMBERED = re.compile(r"(.*?)[\W_]*\d[\w-]*")


def name_tokens(text: str) -> list[str]:
    """C, C++ and C# stay three names."""
    return tokens(spelt_out(text))


def spelt_out(text: str) -> str:
    return _SIGNED.sub(lambda found: found[1] + ("sharp" if found[2] == "#" else "plusplus"), text)


class IndexBuilder:
    """Nodes are given by their keys."""

    def __init__(self) -> None:
        self.summary = Summary()
        self._predicates: dict[str, int] = {}
        self._classes: dict[str, int] = {}
        self._parents: dict[str, set[str]] = defaultdict(set)
        self._axioms: set[tuple[str, str, str]] = set()
        self._restricted: set[str] = set()
        self._names: dict[str, list[Name]] = defaultdict(list)
        self._label_nodes: list[tuple[str, str, int]] = []  # of SKOS-XL: the concept, the label, its rank
        self._forms: dict[str, list[str]] = defaultdict(list)
        self._steps: dict[str, list[int]] = defaultdict(list)  # a step's number, its degree, and so on
        self._types: dict[str, list[int]] = defaultdict(list)
        self._known: set[str] = set()
        self._columns: dict[str, Pairs] = {}  # of tables, which wait until it is known what they refer to
        self._references: list[Reference] = []

    def role(self, predicate: str) -> Role:
        """Of its subjects. See summary.py."""
        return 2 * self._predicates.setdefault(predicate, len(self._predicates))

    def class_role(self, kind: str) -> Role:
        return ~self._classes.setdefault(kind, len(self._classes))

    def add_loaded(self, predicate: NamedNode, edges: Pairs) -> None:
        """Call once for a predicate, with all its edges."""
        self.add_pairs(predicate, edges)
        if COLUMN.fullmatch(predicate.value):
            self._columns[predicate.value] = edges
        elif not is_label(predicate):
            self._add_edges(predicate, edges)

    def _add_edges(self, predicate: NamedNode, edges: Pairs) -> None:
        if predicate == RDF.type:
            for subject, kind in sorted(edges):
                if kind[0] != '"':
                    self._types[subject].append(~self.class_role(kind))
                    self.summary.holders[self.class_role(kind)].add(LOADED)
        for near in (0, 1):
            role = self.role(predicate.value) + near
            degrees = Counter(map(itemgetter(near), edges))
            self._add_degrees(role, degrees)
            if not near:
                self.summary.add_chains(role, edges, degrees)
                continue
            self.summary.add_values(role, degrees)
            if naming_rank(predicate) is None and predicate != LITERAL_FORM:
                self.add_nodes(key for key in degrees if key[0] == '"' and is_nameable(node_of(key)))

    def add_pairs(self, predicate: NamedNode, pairs: Iterable[Sequence[str]]) -> None:
        """Takes note of the predicate, and of the names and axioms that its edges give."""
        self.role(predicate.value)
        if predicate == RDFS.subClassOf:
            for child, parent in pairs:
                if not parent.startswith(('"', BLANK)):
                    self._parents[child].add(parent)
        elif predicate in RELATING or predicate == RDF.type:
            wanted = {each.value for each in CHARACTERISTICS} if predicate == RDF.type else None
            self._axioms.update(
                (subject, predicate.value, value)
                for subject, value in pairs
                if (value in wanted if wanted else value[0] != '"')
            )
        elif predicate == OWL.onProperty:
            self._restricted.update(value for _, value in pairs if value[0] != '"')
        elif predicate == LITERAL_FORM:
            for label, form in pairs:
                self._forms[label] += [form] * (form[0] == '"')
        elif predicate in LABEL_NODES:
            self._label_nodes += ((subject, label, LABEL_NODES[predicate]) for subject, label in pairs)
        elif (rank := naming_rank(predicate)) is not None:
            for subject, value in pairs:
                if value[0] == '"':
                    self._names[subject].append(name_of(value, rank))

    def add_nodes(self, keys: Iterable[str]) -> None:
        """Nodes that a question may name by their text, or by the end of their IRI."""
        self._known.update(keys)

    def finish(self) -> None:
        """Call once, when all was added."""
        for concept, label, rank in self._label_nodes:
            for form in self._forms.get(label, ()):
                self._names[concept].append(name_of(form, rank))
        self._names = {key: whole_names(found) for key, found in self._names.items()}
        self._add_columns()
        inferred = {iri for subject, _, value in self._axioms for iri in (subject, value)} | self._restricted
        if not self._predicates.keys().isdisjoint([SKOS.broader.value, SKOS.narrower.value]):
            inferred |= {SKOS.broader.value, SKOS.narrower.value}
        for iri in sorted(inferred - {each.value for each in CHARACTERISTICS}):
            self.role(iri)
        self.summary.add_outlines(Counter(self._outline(key) for key in self._steps if key[0] != '"'))

    def write(self, database: sqlite3.Connection) -> None:
        names = self._names
        database.executescript(_TABLES)
        # The rest is read only by an overlay.
        rest = {"values": self.summary.values, "parents": {key: [*up] for key, up in self._parents.items()}}
        database.execute(
            "INSERT INTO vocabulary VALUES (?, ?)", [*map(json.dumps, (self._vocabulary(names), rest))]
        )
        keys = sorted(names.keys() | self._steps.keys() | self._known)
        nodes = (
            (
                key,
                json.dumps(names[key]) if key in names else None,
                " ".join(map(str, self._steps.get(key, ()))),
                " ".join(map(str, self._types.get(key, ()))),
            )
            for key in keys
        )
        database.executemany("INSERT INTO node VALUES (?, ?, ?, ?)", nodes)
        # Short names first, so that the first matches of a common word are the closest.
        rows = sorted(self._spellings(keys, names), key=lambda row: (row[0].count(" "), row))
        database.executemany("INSERT INTO name VALUES (?, ?, ?)", rows)
        database.execute("CREATE INDEX name_by_stems ON name (stems)")
        database.execute("INSERT INTO word (rowid, stems) SELECT rowid, stems FROM name")
        database.commit()

    def _add_columns(self) -> None:
        """To the planner, one that refers to rows leads to them."""

        def names(key: str) -> list[str]:
            return [each.text for each in self._names.get(key, ())]

        columns = dict(self._columns)
        for found, cells in references(self._columns, names):
            self._references.append(found)
            columns[found.column] = cells
        for iri, cells in columns.items():
            self._add_edges(NamedNode(iri), cells)

    def _add_degrees(self, role: Role, degrees: Mapping[str, int]) -> None:
        self.summary.add_degrees(role, degrees)
        self.summary.holders[role].add(LOADED)
        for key, degree in degrees.items():
            if key[0] != '"' or len(key) < 2 * LONGEST_NAME:
                self._steps[key] += role, degree

    def _outline(self, key: str) -> Outline:
        roles = (*self._steps[key][::2], *(~kind for kind in self._types.get(key, ())))
        return key in self._names or is_telling(key), roles

    def _vocabulary(self, names: Mapping[str, list[Name]]) -> dict[str, object]:
        # Wikibase and its like label a property under one IRI, and state it under another with the same end.
        codes = {_end(iri) for iri in self._predicates if iri not in names and _NUMBERED.fullmatch(_end(iri))}
        twins = {_end(key): names[key] for key in sorted(names) if _end(key) in codes} if codes else {}
        parents = {parent for found in self._parents.values() for parent in found}
        classes = [*self._classes, *sorted(parents - self._classes.keys())]
        summary = self.summary.to_json(lambda key: names[key][0].text if key in names else None)
        summary |= {"axioms": sorted(self._axioms), "restricted": sorted(self._restricted)}
        summary["references"] = self._references
        # "Client ID" leads to the client, whose own column has the ID.
        nouns = {each.column: identified(each.heading) for each in self._references}
        called = {iri: names.get(iri) or twins.get(_end(iri), []) for iri in self._predicates}
        called |= {iri: [Name(0, "", noun)] for iri, noun in nouns.items() if noun}
        return {
            "predicates": [*called.items()],
            "classes": [(iri, names.get(iri, []), sorted(self._parents.get(iri, ()))) for iri in classes],
            "summary": summary,
        }

    def _spellings(self, keys: list[str], names: dict[str, list[Name]]) -> Iterator[tuple[str, str, str]]:
        kinds = set(map(_end, set(self._classes).union(*self._parents.values())))
        for key in keys:
            if key[0] == '"':
                texts = {key[1:].rpartition('"')[0]} if key in self._known else set()
            elif key in self._predicates:
                continue
            elif key in names:
                texts = {name.text for name in names[key]}
            else:
                texts = set() if key.startswith(BLANK) else _spelt_by(local_name(NamedNode(key)), kinds)
            for text in texts:
                if len(text) <= 2 * LONGEST_NAME and (words := name_tokens(text)):
                    yield " ".join(map(stem, words)), text, key


def _spelt_by(end: str, kinds: Container[str]) -> set[str]:
    """The end of an IRI. "EventSoldOut" is also "Event Sold Out", and "Sold Out" if Event is a class."""
    first, *rest = CAMEL_HUMP.split(end)
    return {end, " ".join([first, *rest]), " ".join(rest) if first in kinds else end}


def is_nameable(node: object) -> bool:
    if not isinstance(node, Literal):
        return isinstance(node, NamedNode)
    return len(node.value) <= LONGEST_NAME and node.datatype in _NAMEABLE


def _end(iri: str) -> str:
    return iri[max(iri.rfind("/"), iri.rfind("#")) + 1 :]
