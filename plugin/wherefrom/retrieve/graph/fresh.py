"""Keeps the edges of files as they are loaded: reading them back would cost more than indexing them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from pyoxigraph import Literal, NamedNode

from wherefrom.index.graph.terms import LONGEST_NAME, key_of
from wherefrom.vocab import RDF, XSD

_STRINGS = frozenset({XSD.string, RDF.langString})


@dataclass
class Edges:
    """Those of one predicate in one graph, by the keys of their ends.

    They are kept only if all lead to IRIs or short strings. A store respells other literals ("1.50" becomes
    "1.5"), and prose would fill the memory."""

    count: int = 0
    subjects: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)

    @property
    def are_kept(self) -> bool:
        return len(self.values) == self.count

    def pairs(self) -> Iterator[tuple[str, str]]:
        return zip(self.subjects, self.values, strict=True)


class FreshGraphs:
    def __init__(self) -> None:
        self.edges: dict[NamedNode, dict[NamedNode, Edges]] = {}  # by graph, then by predicate
        self._keys: dict[str, str] = {}  # one string for each

    def note(self, graph: NamedNode, triples: Iterable[Any]) -> None:
        """The triples hold no blank nodes."""
        by_predicate, shared = self.edges.setdefault(graph, defaultdict(Edges)), self._keys.setdefault
        for triple in triples:
            edges, value = by_predicate[triple.predicate], triple.object
            if len(edges.values) == edges.count and (isinstance(value, NamedNode) or _is_short_string(value)):
                subject, key = triple.subject.value, key_of(value)
                edges.subjects.append(shared(subject, subject))
                edges.values.append(shared(key, key))
            edges.count += 1


def _is_short_string(value: object) -> bool:
    return isinstance(value, Literal) and value.datatype in _STRINGS and len(value.value) <= 2 * LONGEST_NAME
