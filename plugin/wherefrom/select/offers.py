"""What a model may select from, and what each of its choices brings with it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from wherefrom.inference.chat import knowledge
from wherefrom.model.chains import Chain, Unit
from wherefrom.model.edges import Edge, Limits, Retrieval, Selected, Selection
from wherefrom.select.picks import selection_of

_VALUES_SHOWN = 20


@dataclass(frozen=True)
class Offer:
    shown: Mapping[str, object]
    chain: Chain  # all that selecting it selects


def offers_of(retrieval: Retrieval) -> dict[str, Offer]:
    """By id, the best first. A sentence is offered once, and its context is shown and selected with it."""
    offers: dict[object, Offer] = {}
    for chain in retrieval.chains:
        if chain.computation and not chain.doubt:
            values = "; ".join(value.label for value in chain.values[:_VALUES_SHOWN])
            shown = {"s": "A query of the graph for: " + chain.computation.reading, "p": "gives", "o": values}
            offers.setdefault(chain.computation.query, Offer(shown, chain))
        for unit in reversed(chain.units):
            offers.setdefault(unit.edge.place, _of_unit(unit))
    for edge in (each.edge for each in retrieval.candidates if not each.edge.evidence[0].span):
        offers.setdefault(edge.triple, Offer(knowledge.shown(edge), Chain(facts=(Selected(edge, ""),))))
    names = knowledge.ids(
        (str(each.shown["s"]), str(each.shown["p"]), str(each.shown["o"])) for each in offers.values()
    )
    return dict(zip(names, offers.values(), strict=True))


def _of_unit(unit: Unit) -> Offer:
    shown = knowledge.shown(unit.edge)
    for name, pieces in (("before", unit.pieces[: unit.core]), ("after", unit.pieces[unit.core + 1 :])):
        if pieces:
            shown[name] = " ".join("".join(piece.opening + piece.edge.quotes[0] for piece in pieces).split())
    return Offer(shown, Chain(units=(unit,), complete=not unit.is_cut))


def in_reading_order(names: Sequence[str], offers: Mapping[str, Offer]) -> list[str]:
    """Each document's sentences together and in its own order; the document with the best one first."""
    groups: dict[object, list[tuple[tuple[int, int], str]]] = {}
    for name in names:
        units = offers[name].chain.units
        item = units[-1].edge.evidence[0] if units else None
        place = (item.chunk_index or 0, item.span.start) if item and item.span else (0, 0)
        groups.setdefault(item.version if item else name, []).append((place, name))
    return [name for group in groups.values() for _, name in sorted(group)]


def taken(chosen: Sequence[tuple[Offer, str]], limits: Limits) -> Selection:
    """Each choice comes with the model's reason. One whose context would pass the edge limit is left out."""
    chains: list[Chain] = []
    for offer, reason in chosen:
        chain = _with_reason(offer.chain, reason)
        if not chains or len(selection_of([*chains, chain]).edges) <= limits.edge_limit:
            chains.append(chain)
    selection = selection_of(chains)
    # Another choice's context may hold a sentence that the model chose for itself.
    own = {edge.place: reason for offer, reason in reversed(chosen) for edge in _cores(offer.chain)}
    edges = tuple(
        replace(each, reasoning=own.get(each.edge.place, each.reasoning)) for each in selection.edges
    )
    return replace(selection, edges=edges)


def _cores(chain: Chain) -> list[Edge]:
    return (
        []
        if chain.computation
        else [*(unit.edge for unit in chain.units), *(each.edge for each in chain.facts)]
    )


def _with_reason(chain: Chain, reason: str) -> Chain:
    return (
        chain
        if chain.computation
        else replace(chain, units=tuple(unit.with_reason(reason) for unit in chain.units))
    )
