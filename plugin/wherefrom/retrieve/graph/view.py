"""All of a collection's graphs as one, for the length of one question."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from pyoxigraph import Literal, NamedNode, Triple

from wherefrom.catalog.labels import UNNAMED, is_blank, local_name
from wherefrom.index.graph.index import Index
from wherefrom.index.graph.terms import Name, Node, NodeOutline, key_of, preferred
from wherefrom.model.edges import Edge, Evidence
from wherefrom.model.terms import written
from wherefrom.retrieve.graph.source import GraphSource, Homes


class View:
    def __init__(self, index: Index, sources: Sequence[GraphSource], languages: Sequence[str]) -> None:
        self.index = index
        self.outlines: dict[Node, NodeOutline] = {}
        self.sources = sources
        self._languages = languages

    def look_at(self, nodes: Iterable[Node]) -> None:
        """Adds the nodes to `outlines`."""
        if not (new := sorted({node for node in nodes if node not in self.outlines}, key=key_of)):
            return
        first, *others = [source.outlines(new) for source in self.sources] or [
            dict.fromkeys(new, NodeOutline())
        ]
        self.outlines.update(first)
        for found in others:
            for node, more in found.items():
                known = self.outlines[node]
                steps = Counter(known.steps) + Counter(more.steps)
                self.outlines[node] = NodeOutline(
                    steps, known.classes | more.classes, more.names or known.names
                )

    def names(self, node: NamedNode) -> Sequence[Name]:
        own = self.outlines[node].names if node in self.outlines else ()
        return own or self.index.predicates.get(node) or self.index.classes.get(node, ())

    def label(self, node: Node | Triple) -> str:
        if isinstance(node, Triple):
            return written(node)
        if isinstance(node, Literal):
            return node.value
        if name := preferred(self.names(node), self._languages):
            return name
        if not is_blank(node):
            return local_name(node)
        outline = self.outlines.get(node) or NodeOutline()
        kinds = [kind for kind in outline.classes if not is_blank(kind)]
        closest = max(
            kinds, key=lambda kind: (len(self.index.with_superclasses([kind])), kind.value), default=None
        )
        return f"{UNNAMED}{self.label(closest) if closest else 'node'})"

    def edges(self, homes: Mapping[GraphSource, Homes]) -> dict[Triple, Edge]:
        """Without the axioms that no source states."""
        found: dict[Triple, set[Evidence]] = defaultdict(set)
        for source, own in homes.items():
            for triple, evidence in source.evidence(own) if own else ():
                found[triple].add(evidence)
        return {
            triple: Edge(
                triple,
                (self._term(triple.subject), self._term(triple.predicate), self._term(triple.object)),
                tuple(sorted(evidence, key=lambda item: (item.title, item.document.value, item.graph or ""))),
            )
            for triple, evidence in found.items()
        }

    def _term(self, term: object) -> str:
        assert isinstance(term, NamedNode | Literal | Triple)
        return self.label(term)
