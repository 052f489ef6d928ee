"""All of a collection's graphs as one, for the length of one question."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from pyoxigraph import Literal, NamedNode, Triple

from wherefrom.catalog.labels import UNNAMED, is_blank, local_name
from wherefrom.model.edges import Edge, Evidence
from wherefrom.retrieve.graph.index import Index
from wherefrom.retrieve.graph.source import Source
from wherefrom.retrieve.graph.terms import Move, Node, Outline, key_of, preferred

_CODE = re.compile(r"\d")


class View:
    def __init__(self, index: Index, sources: Sequence[Source], languages: Sequence[str]) -> None:
        self.index = index
        self.outlines: dict[Node, Outline] = {}
        self.reached: dict[Move, set[Node]] = defaultdict(set)
        self._followed: set[Move] = set()
        self._sources = sources
        self._languages = languages

    def look_at(self, nodes: Iterable[Node]) -> None:
        """Adds the nodes to `outlines`."""
        if not (new := sorted({node for node in nodes if node not in self.outlines}, key=key_of)):
            return
        first, *others = [source.outlines(new) for source in self._sources] or [dict.fromkeys(new, Outline())]
        self.outlines.update(first)
        for found in others:
            for node, more in found.items():
                known = self.outlines[node]
                steps = Counter(known.steps) + Counter(more.steps)
                self.outlines[node] = Outline(steps, known.classes | more.classes, more.names or known.names)

    def follow(self, moves: Iterable[Move], hubs: Sequence[Move] = ()) -> None:
        """Adds to `reached` where the moves lead, in one request to each source. See `Source.follow`."""
        new = [move for move in dict.fromkeys(moves) if move not in self._followed]
        self._followed.update(new)
        ends = set()
        for source in self._sources if new else ():
            for move, node in source.follow(new, hubs):
                self.reached[move].add(node)
                ends.add(node)
        self.look_at(ends)

    def has_followed(self, move: Move) -> bool:
        return move in self._followed

    def degree(self, move: Move) -> int:
        return self.outlines[move[0]].steps.get(move[1], 0)

    def is_nameless(self, node: Node) -> bool:
        """Whether it only holds other things together, as an address or a measurement does."""
        outline = self.outlines[node]
        if isinstance(node, Literal) or outline.names:
            return False
        return is_blank(node) or (
            bool(_CODE.search(local_name(node))) and any(s.forward for s in outline.steps)
        )

    def label(self, node: Node) -> str:
        if isinstance(node, Literal):
            return node.value
        outline = self.outlines.get(node) or Outline()
        names = outline.names or self.index.predicates.get(node) or self.index.classes.get(node, ())
        if name := preferred(names, self._languages):
            return name
        if not is_blank(node):
            return local_name(node)
        kinds = [kind for kind in outline.classes if not is_blank(kind)]
        closest = max(
            kinds, key=lambda kind: (len(self.index.with_superclasses([kind])), kind.value), default=None
        )
        return f"{UNNAMED}{self.label(closest) if closest else 'node'})"

    def edges(self, triples: Sequence[Triple]) -> dict[Triple, Edge]:
        """Without those that a live source has lost since they were walked."""
        found: dict[Triple, set[Evidence]] = defaultdict(set)
        for source in self._sources if triples else ():
            for triple, evidence in source.evidence(triples):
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
        assert isinstance(term, NamedNode | Literal)
        return self.label(term)
