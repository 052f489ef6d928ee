"""Builds the index of a collection's graphs: every name, and an outline of each loaded node."""

import json
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from pyoxigraph import Literal, NamedNode

from wherefrom.catalog.labels import BLANK, local_name
from wherefrom.language.words import stem, tokens
from wherefrom.retrieve.graph.terms import (
    LONGEST_NAME,
    WIDEST,
    Name,
    is_label,
    name_of,
    naming_rank,
    node_of,
    whole_names,
)
from wherefrom.vocab import RDF, RDFS, XSD

Pairs = set[tuple[str, str]]  # the keys of the subject and the value

_TABLES = """
CREATE TABLE vocabulary (json TEXT);
CREATE TABLE node (key TEXT PRIMARY KEY, names TEXT, steps TEXT, classes TEXT) WITHOUT ROWID;
CREATE TABLE hub (key TEXT, step INTEGER, sample TEXT, PRIMARY KEY (key, step)) WITHOUT ROWID;
CREATE TABLE name (stems TEXT, text TEXT, key TEXT);
CREATE VIRTUAL TABLE word USING fts5(stems, content='', detail=none, columnsize=0, tokenize=ascii);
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
        self._predicates: dict[str, int] = {}
        self._classes: dict[str, int] = {}
        self._parents: dict[str, set[str]] = defaultdict(set)
        self._names: dict[str, list[Name]] = defaultdict(list)
        self._steps: dict[str, list[int]] = defaultdict(list)  # a step's number, its degree, and so on
        self._types: dict[str, list[int]] = defaultdict(list)
        self._hubs: dict[tuple[str, int], list[str]] = defaultdict(list)
        self._known: set[str] = set()

    def add_loaded(self, predicate: NamedNode, edges: Pairs) -> None:
        """Call once for a predicate, with all its edges."""
        self.add_names(predicate, edges)
        rank = naming_rank(predicate)
        if is_label(predicate):
            return
        if predicate == RDF.type:
            for subject, kind in sorted(edges):
                if kind[0] != '"':
                    self._types[subject].append(self._classes.setdefault(kind, len(self._classes)))
        for near in (0, 1):
            step = 2 * self._predicates[predicate.value] + near
            degrees = Counter(map(itemgetter(near), edges))
            for key, degree in degrees.items():
                if key[0] != '"' or len(key) < 2 * LONGEST_NAME:
                    self._steps[key] += step, degree
            if hubs := {key for key, degree in degrees.items() if degree > WIDEST}:
                for edge in edges:
                    if edge[near] in hubs:
                        self._hubs[edge[near], step].append(edge[1 - near])
            if near and rank is None:
                self.add_nodes(key for key in degrees if key[0] == '"' and is_nameable(node_of(key)))

    def add_names(self, predicate: NamedNode, pairs: Iterable[Sequence[str]]) -> None:
        """Takes note of the predicate, and of the names or superclasses that its edges give."""
        self._predicates.setdefault(predicate.value, len(self._predicates))
        if predicate == RDFS.subClassOf:
            for child, parent in pairs:
                if not parent.startswith(('"', BLANK)):
                    self._parents[child].add(parent)
        elif (rank := naming_rank(predicate)) is not None:
            for subject, value in pairs:
                if value[0] == '"':
                    self._names[subject].append(name_of(value, rank))

    def add_class(self, kind: NamedNode) -> None:
        self._classes.setdefault(kind.value, len(self._classes))

    def add_nodes(self, keys: Iterable[str]) -> None:
        """Nodes that a question may name by their text, or by the end of their IRI."""
        self._known.update(keys)

    def write(self, database: sqlite3.Connection) -> None:
        names = {key: whole_names(found) for key, found in self._names.items()}
        database.executescript(_TABLES)
        database.execute("INSERT INTO vocabulary VALUES (?)", [json.dumps(self._vocabulary(names))])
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
        hubs = ((*hub, json.dumps(self._sample(around))) for hub, around in sorted(self._hubs.items()))
        database.executemany("INSERT INTO hub VALUES (?, ?, ?)", hubs)
        # Short names first, so that the first matches of a common word are the closest.
        rows = sorted(self._spellings(keys, names), key=lambda row: (row[0].count(" "), row))
        database.executemany("INSERT INTO name VALUES (?, ?, ?)", rows)
        database.execute("CREATE INDEX name_by_stems ON name (stems)")
        database.execute("INSERT INTO word (rowid, stems) SELECT rowid, stems FROM name")
        database.commit()

    def _vocabulary(self, names: dict[str, list[Name]]) -> dict[str, object]:
        # Wikibase and its like label a property under one IRI, and state it under another with the same end.
        codes = {_end(iri) for iri in self._predicates if iri not in names and _NUMBERED.fullmatch(_end(iri))}
        twins = {_end(key): names[key] for key in sorted(names) if _end(key) in codes} if codes else {}
        parents = {parent for found in self._parents.values() for parent in found}
        classes = [*self._classes, *sorted(parents - self._classes.keys())]
        return {
            "predicates": [(iri, names.get(iri) or twins.get(_end(iri), [])) for iri in self._predicates],
            "classes": [(iri, names.get(iri, []), sorted(self._parents.get(iri, ()))) for iri in classes],
        }

    def _spellings(self, keys: list[str], names: dict[str, list[Name]]) -> Iterator[tuple[str, str, str]]:
        for key in keys:
            if key[0] == '"':
                texts = {key[1:].rpartition('"')[0]} if key in self._known else set()
            elif key in self._predicates:
                continue
            elif key in names:
                texts = {name.text for name in names[key]}
            else:
                texts = set() if key.startswith(BLANK) else {local_name(NamedNode(key))}
            for text in texts:
                if len(text) <= 2 * LONGEST_NAME and (words := name_tokens(text)):
                    yield " ".join(map(stem, words)), text, key

    def _sample(self, neighbours: list[str]) -> list[str]:
        """A hub's first neighbours, and the first to have each step or class, however rare it is."""
        taken: Counter[int] = Counter()
        sample = []
        for place, key in enumerate(sorted(neighbours)):
            features = [*self._steps.get(key, ())[::2], *(~kind for kind in self._types.get(key, ()))]
            if place < WIDEST or any(taken[feature] < WIDEST // 3 for feature in features):
                taken.update(features)
                sample.append(key)
        return sample


def is_nameable(node: object) -> bool:
    if not isinstance(node, Literal):
        return isinstance(node, NamedNode)
    return len(node.value) <= LONGEST_NAME and node.datatype in _NAMEABLE


def _end(iri: str) -> str:
    return iri[max(iri.rfind("/"), iri.rfind("#")) + 1 :]
