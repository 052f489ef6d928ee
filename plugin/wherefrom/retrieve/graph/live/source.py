"""An attached graph as a source to walk. Its edges and the names that are shown are read as they are now."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from wherefrom.model.edges import Evidence
from wherefrom.retrieve.graph.index import Index
from wherefrom.retrieve.graph.indexing import is_nameable
from wherefrom.retrieve.graph.live.blanks import DEEPEST, Blanks
from wherefrom.retrieve.graph.live.reader import Reader
from wherefrom.retrieve.graph.source import Source, by_direction, spellings
from wherefrom.retrieve.graph.terms import (
    WIDEST,
    Move,
    Name,
    Node,
    Outline,
    Step,
    is_label,
    key_of,
    naming_rank,
    whole_names,
)
from wherefrom.store import Row
from wherefrom.store.dialect import canonical
from wherefrom.vocab import RDF


class LiveSource(Source):
    def __init__(self, reader: Reader, shared: Evidence, index: Index) -> None:
        self.scope = reader.attachment.scope
        self._reader = reader
        self._shared = shared
        self._index = index
        self._outlines: dict[Node, Outline] = {}
        self._graphs: dict[Triple, set[object]] = defaultdict(set)
        self._held: dict[Node, dict[Step, set[Node]]] = {}  # the edges of blank nodes

    def select(self, template: str, /, **values: object) -> list[Row]:
        return self._reader.select(template, **values)

    def outlines(self, nodes: Collection[Node]) -> Mapping[Node, Outline]:
        asked = [node for node in nodes if node not in self._held and is_nameable(node)]
        degrees: dict[Node, dict[Step, int]] = defaultdict(dict)
        told: dict[Node, list[tuple[NamedNode, object]]] = defaultdict(list)
        for row in self._outline_rows(asked) if asked else ():
            node = asked[int(row["number"].value)]
            if count := row["out"] or row["in"]:
                degrees[node][Step(row["p"], bool(row["out"]))] = int(count.value)
            else:
                told[node].append((row["p"], row["far"]))
        for node in self._held.keys() & nodes:
            for step, ends in self._held[node].items():
                degrees[node][step] = len(ends)
                told[node] += ((step.predicate, end) for end in ends if step.forward)
        found = {node: self._outline(degrees[node], told[node]) for node in nodes}
        self._outlines |= found
        return found

    def follow(self, moves: Sequence[Move], hubs: Sequence[Move]) -> Iterator[tuple[Move, Node]]:
        for node, step in moves:
            yield from (((node, step), end) for end in self._held.get(node, {}).get(step, ()))
        moves, hubs = (
            [move for move in some if move[0] not in self._held and self._degree(move)]
            for some in (moves, hubs)
        )
        wide = {move for move in moves if self._degree(move) > WIDEST}
        to_blanks = set()
        for row in self.follow_rows(moves, hubs, wide, sample=True):
            number, far = int(row["move"].value), row["far"]
            if isinstance(far, BlankNode):
                to_blanks.add(number)
            elif isinstance(far, NamedNode | Literal):
                yield self._found(moves[number], far, row["g"])
                if row["hub"]:
                    yield self._found(hubs[int(row["hub"].value)], far, row["hubGraph"])
        if to_blanks:
            yield from self._follow_to_blanks([moves[number] for number in sorted(to_blanks)])

    def evidence(self, triples: Sequence[Triple]) -> Iterator[tuple[Triple, Evidence]]:
        for triple in triples:
            for graph in self._graphs.get(triple, ()):
                yield (
                    triple,
                    replace(self._shared, graph=graph.value if isinstance(graph, NamedNode) else None),
                )

    def _outline_rows(self, nodes: Sequence[Node]) -> list[Row]:
        naming = [predicate for predicate in self._index.predicates if naming_rank(predicate) is not None]
        return self.bounded(
            "attach/outlines.rq",
            nodes=[(number, spelling) for number, node in enumerate(nodes) for spelling in spellings(node)],
            resources=[(number, node) for number, node in enumerate(nodes) if isinstance(node, NamedNode)],
            describing=[RDF.type, *naming],
        )

    def _outline(self, degrees: Mapping[Step, int], told: Sequence[tuple[NamedNode, object]]) -> Outline:
        classes = (far for predicate, far in told if predicate == RDF.type and isinstance(far, NamedNode))
        names = (
            Name(rank, far.language or "", far.value)
            for predicate, far in told
            if isinstance(far, Literal) and (rank := naming_rank(predicate)) is not None
        )
        steps = {
            step: degree
            for step, degree in degrees.items()
            if not (step.forward and is_label(step.predicate))
        }
        return Outline(steps, self._index.with_superclasses(classes), whole_names(names))

    def _follow_to_blanks(self, moves: Sequence[Move]) -> Iterator[tuple[Move, Node]]:
        rows = self.bounded("attach/blanks.rq", whole=by_direction(enumerate(moves)), deepest=DEEPEST)
        blanks = Blanks(rows, self._shared.document)
        for blank, step, far, graph in blanks.edges():
            _, end = self._found((blank, step), far, graph)
            self._held.setdefault(blank, {}).setdefault(step, set()).add(end)
        taken: dict[int, int] = defaultdict(int)
        for number, blank in sorted(blanks.entries(), key=lambda entry: key_of(entry[1])):
            taken[number] += 1
            if taken[number] <= WIDEST:
                yield moves[number], blank

    def _found(self, move: Move, far: Node, graph: object) -> tuple[Move, Node]:
        far = canonical(far)
        self._graphs[move[1].triple(move[0], far)].add(graph)
        return move, far

    def _degree(self, move: Move) -> int:
        return self._outlines[move[0]].steps.get(move[1], 0)
