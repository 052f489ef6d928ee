"""All that is stored of some versions, read at once: parts, chunks, subgraphs and evidence."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection
from wherefrom.store.describe import Description
from wherefrom.vocab import PROV, TG, WF

VERSIONS_AT_ONCE = 200


class SourceChains(Description):
    """Without the evidence of loaded files, which may be more than fits in memory."""

    def __init__(self, collection: Collection, versions: Iterable[NamedNode]) -> None:
        """One query, so give no more than `VERSIONS_AT_ONCE`."""
        self.versions, store = list(versions), collection.store
        super().__init__(store.statements("verify/sources.rq", g=collection.graphs, versions=self.versions))
        self.current: set[Any] = set()
        self._below: dict[object, set[Any]] = defaultdict(set)
        for node, said in self.nodes.items():
            for parent in (*said.get(PROV.wasDerivedFrom, ()), *said.get(WF.inVersion, ())):
                self._below[parent].add(node)
            if TG.contains in said:
                self._below[node].update(said[TG.contains])
            self.current.update(said.get(WF.currentVersion, ()))

    def below(self, node: object) -> set[Any]:
        """The next step down from it."""
        return self._below.get(node) or set()

    def chain(self, version: NamedNode) -> set[Any]:
        nodes, new = set(), {version}
        while new:
            nodes |= new
            new = set().union(*map(self.below, new)) - nodes
        return nodes

    def members(self, parent: object, link: NamedNode, having: NamedNode | None = None) -> list[Any]:
        """The nodes that have this link to it, and perhaps some other property."""
        linked = (node for node in self.below(parent) if parent in self.about(node).get(link, ()))
        return [node for node in linked if having is None or having in self.about(node)]
