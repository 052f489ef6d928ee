"""What every selector does with the chains that it has picked."""

from collections.abc import Sequence
from dataclasses import replace

from wherefrom.model.chains import Chain, Piece
from wherefrom.model.edges import Limits, Retrieval, Selected, Selection

_MOST_UNITS = 3
_MOST_WORDS = 150  # of an uncertain answer, when `max_words` is not lowered
_FIRST_LINE = 24  # words


def nothing(retrieval: Retrieval) -> Selection:
    return Selection(why=retrieval.why or "nothing in the store matches the question")


def selection_of(chains: Sequence[Chain]) -> Selection:
    edges: dict[object, Selected] = {}
    first: dict[object, Piece] = {}
    chains = [_as_quoted(chain, first) for chain in chains]
    for chosen in (each for chain in chains for each in chain.edges):
        edges.setdefault(chosen.edge.triple, chosen)
    planned = next((chain for chain in chains if chain.computation), Chain())
    return Selection(
        tuple(edges.values()), planned.work, chains=tuple(chains), computation=planned.computation
    )


def _as_quoted(chain: Chain, first: dict[object, Piece]) -> Chain:
    """A sentence has several edges, and keeps the one by which it is first quoted."""

    def piece(own: Piece) -> Piece:
        known = first.setdefault(own.edge.place, own)
        return replace(own, edge=known.edge, reason=known.reason)

    return replace(
        chain, units=tuple(replace(each, pieces=tuple(map(piece, each.pieces))) for each in chain.units)
    )


def size_of(chains: Sequence[Chain]) -> tuple[int, int]:
    """The most words that their quotes and values add to an answer, and their edges."""
    selection = selection_of(chains)
    units = {unit.key: unit for chain in selection.chains for unit in chain.units}
    values = sum(len(value.label.split()) + 1 for chain in chains if chain.wording for value in chain.values)
    facts = sum(
        len(" ".join(each.edge.labels).split()) + 1
        for chain in chains
        if chain.wording
        for each in chain.facts
    )
    return sum(unit.words for unit in units.values()) + values + facts, len(selection.edges)


def closest(chains: Sequence[Chain], limits: Limits) -> list[Chain]:
    """The evidence that an uncertain answer shows."""
    room = _MOST_WORDS * min(limits.max_words / Limits().max_words, 1) - _FIRST_LINE
    if not chains[0].wording:
        return [chains[0]]
    picked: list[Chain] = []
    for chain in (each for each in chains[:12] if each.wording):
        quoted = {each.edge.place for each in selection_of(picked).edges}
        if chain.units[-1].edge.place in quoted:
            continue
        for first in range(len(chain.units)):
            tried = [*picked, replace(chain, units=chain.units[first:], values=())]
            words, edges = size_of(tried)
            units = {unit.key for each in tried for unit in each.units}
            if words <= room and edges <= limits.edge_limit and len(units) <= _MOST_UNITS:
                picked = tried
                break
    return picked or [replace(chains[0], units=chains[0].units[-1:], values=())]
