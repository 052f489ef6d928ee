"""Indexes small files on top of the index of large ones, so that to add one costs only its own size."""

import json
from collections import ChainMap, Counter
from collections.abc import Iterable, Mapping

from pyoxigraph import NamedNode

from wherefrom.index.graph.index import Index
from wherefrom.index.graph.indexing import IndexBuilder, Outline
from wherefrom.index.graph.references import Pairs, Reference
from wherefrom.index.graph.summary import DEEPEST_CHAIN, Role, Summary
from wherefrom.index.graph.terms import Name


class OverlayBuilder(IndexBuilder):
    """Writes the whole vocabulary, but only the nodes that its own edges touch. Those must be new edges."""

    def __init__(self, under: Index) -> None:
        super().__init__()
        self._under, self._before = under, dict[str, Outline]()
        vocabulary, rest = under.written()
        summary = vocabulary["summary"]
        self.summary = Summary.from_json(summary, rest["values"])
        self._predicates = {iri: number for number, (iri, _) in enumerate(vocabulary["predicates"])}
        self._classes = {iri: number for number, (iri, _, _) in enumerate(vocabulary["classes"])}
        self._parents.update((child, set(parents)) for child, parents in rest["parents"].items())
        self._axioms, self._restricted = set(map(tuple, summary["axioms"])), set(summary["restricted"])
        self._references = [Reference(*each) for each in summary["references"]]

    def add_loaded(self, predicate: NamedNode, edges: Pairs) -> None:
        self._take({key for edge in edges for key in edge} - self._steps.keys() - self._names.keys())
        role = self.role(predicate.value)
        joins = any(self._has(value, role) or self._has(subject, role + 1) for subject, value in edges)
        super().add_loaded(predicate, edges)
        if joins:  # so there is no telling how long its chains now are
            self.summary.depths[role] = DEEPEST_CHAIN

    def finish(self) -> None:
        self.summary.take_outlines(Counter(self._before.values()))
        super().finish()

    def _take(self, keys: Iterable[str]) -> None:
        for key, names, steps, classes in self._under.node_rows(keys):
            if names:
                self._names[key] = [Name(*each) for each in json.loads(names)]
            self._types[key] = list(map(int, classes.split()))
            if steps:
                self._steps[key] = list(map(int, steps.split()))
            if steps and key[0] != '"':
                self._before[key] = self._outline(key)

    def _has(self, key: str, role: Role) -> bool:
        return role in self._steps.get(key, [])[::2]

    def _add_degrees(self, role: Role, degrees: Mapping[str, int]) -> None:
        old = {}
        for key in (key for key in degrees if self._has(key, role)):
            place = 2 * self._steps[key][::2].index(role)
            old[key] = self._steps[key][place + 1]
            del self._steps[key][place : place + 2]
        self.summary.add_degrees(role, old, times=-1)
        super()._add_degrees(role, Counter(degrees) + Counter(old))

    def _vocabulary(self, names: Mapping[str, list[Name]]) -> dict[str, object]:
        wanted = {*self._predicates, *self._classes, *self.summary.sampled}.union(*self._parents.values())
        rows = self._under.node_rows(wanted)
        known = {key: [Name(*each) for each in json.loads(own)] for key, own, _, _ in rows if own}
        known |= {node.value: own for node, own in self._under.predicates.items() if own}
        return super()._vocabulary(ChainMap(dict(names), known))
