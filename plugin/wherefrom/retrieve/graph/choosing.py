"""Turns the best walks into candidate edges, and picks the whole paths that reach the most values."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pyoxigraph import Triple

from wherefrom.model.edges import Candidate, Limits, Retrieval, Value
from wherefrom.retrieve.graph.reasons import reason
from wherefrom.retrieve.graph.scoring import Reading
from wherefrom.retrieve.graph.terms import INSTANCES, Move, Node, key_of
from wherefrom.retrieve.graph.verdict import Verdict
from wherefrom.retrieve.graph.view import View
from wherefrom.retrieve.graph.walks import Hop, Route

_RIVALS = 6  # walks that give candidates beside the best
_EDGES_OF_A_RIVAL = 10
_MOST_DETAILS = 6  # that describe a node with no name


@dataclass(frozen=True)
class _Path:
    end: Node
    label: str
    hops: tuple[Hop, ...]


def choose(
    answers: Sequence[Reading], rivals: Sequence[Reading], verdict: Verdict, view: View, limits: Limits
) -> Retrieval:
    most = min(limits.edge_limit, limits.max_subgraph_size)
    paths = {} if verdict.doubt else _paths(answers, view, most)
    chosen = _cover(paths, most, limits.triple_limit)
    placed = list(dict.fromkeys(_triple(hop) for path in chosen for hop in path.hops))
    offered: dict[Triple, Reading] = {}
    for reading in reversed(answers):
        offered |= {
            _triple(hop): reading for path in chosen if path.end in reading.walk.routes for hop in path.hops
        }
    offered = {triple: offered[triple] for triple in placed}
    for reading in (*answers, *rivals[:_RIVALS]):
        room = limits.triple_limit if reading in answers else min(_EDGES_OF_A_RIVAL, limits.triple_limit)
        for triple in _whole_routes(reading, min(room, limits.max_subgraph_size - len(offered)), offered):
            offered[triple] = reading
    edges = view.edges(list(offered))
    reasons = {id(reading): reason(reading, view) for reading in (*answers, *rivals[:_RIVALS])}
    if verdict.doubt:
        reasons = {
            key: f"{text} No path answers the question: {verdict.doubt}." for key, text in reasons.items()
        }
    places = {triple: place for place, triple in enumerate(placed)}
    candidates = tuple(
        Candidate(edges[triple], round(reading.score, 4), reasons[id(reading)], places.get(triple))
        for triple, reading in offered.items()
        if triple in edges
    )
    values = tuple(Value(path.label, tuple(dict.fromkeys(map(_triple, path.hops)))) for path in chosen)
    cut = bool(values) and (len(chosen) < len(paths) or any(reading.walk.cut for reading in answers))
    return Retrieval(candidates, values, cut, verdict.unworked if values else None)


def _paths(answers: Sequence[Reading], view: View, most: int) -> dict[object, list[_Path]]:
    """The ways to each value. Values that more routes reach come first."""
    ends: dict[tuple[Node, Node | None], list[Route]] = {}
    turn: dict[object, int] = {}
    for number, reading in enumerate(answers):
        # Each of several starts gets its own value, even where they agree.
        apart = len(answers) > 1 or (len(reading.walk.mention.nodes) > 1 and len(reading.walk.routes) <= 3)
        for end, routes in reading.walk.routes.items():
            for route in routes:
                key = end, route.start if apart else None
                ends.setdefault(key, []).append(route)
                turn.setdefault(key, number)
    ranked = sorted(
        ends,
        key=lambda each: (
            turn[each],
            -len(ends[each]),
            key_of(ends[each][0].start),
            view.label(each[0]),
            key_of(each[0]),
        ),
    )
    details = _details([end for end, _ in ranked if view.is_nameless(end)][:most], view)
    found: dict[object, list[_Path]] = {}
    for end, start in ranked:
        more = details.get(end, ())
        label = ", ".join(view.label(hop.far) for hop in more) or view.label(end)
        found[end, start] = [_Path(end, label, (*route.hops, *more)) for route in ends[end, start]]
    return found


def _details(nodes: Sequence[Node], view: View) -> dict[Node, tuple[Hop, ...]]:
    """A node with no name is given as what it holds."""
    moves: list[Move] = [
        (node, step)
        for node in nodes
        for step, degree in sorted(view.outlines[node].steps.items(), key=lambda item: item[0].order)
        if step.forward and step != INSTANCES.back and degree <= _MOST_DETAILS
    ]
    view.follow(moves)
    found: dict[Node, list[Hop]] = {}
    for node, step in moves:
        held = sorted(view.reached[node, step], key=key_of)
        found.setdefault(node, []).extend(Hop(node, step, far) for far in held if not view.is_nameless(far))
    return {node: tuple(hops[:_MOST_DETAILS]) for node, hops in found.items()}


def _cover(paths: dict[object, list[_Path]], most: int, widest: int) -> list[_Path]:
    """Takes next the value that needs the fewest new edges; of those, the one that opens most others."""
    popularity = Counter(hop for ways in paths.values() for hop in {hop for way in ways for hop in way.hops})
    waiting = [(key, way, frozenset(way.hops)) for key, ways in paths.items() for way in ways]
    waiting.sort(key=lambda each: -min((popularity[hop] for hop in each[1].hops[-2:-1]), default=0))
    taken: set[Hop] = set()
    chosen: dict[object, _Path] = {}
    along: Counter[Move] = Counter()
    while waiting:
        key, way, hops = min(waiting, key=lambda each: len(each[2] - taken))
        if len(taken | hops) > most:
            break
        along.update(hop[:2] for hop in hops - taken)
        taken |= hops
        chosen[key] = way
        full = {move for move, count in along.items() if count >= widest}
        waiting = [
            each
            for each in waiting
            if each[0] != key and not (full and any(hop[:2] in full for hop in each[2] - taken))
        ]
    return [chosen[key] for key in paths if key in chosen]


def _whole_routes(reading: Reading, room: int, known: dict[Triple, Reading]) -> Iterator[Triple]:
    for routes in reading.walk.routes.values():
        new = [triple for triple in dict.fromkeys(map(_triple, routes[0].hops)) if triple not in known]
        room -= len(new)
        if room < 0:
            return
        yield from new


def _triple(hop: Hop) -> Triple:
    return hop.step.triple(hop.near, hop.far)
