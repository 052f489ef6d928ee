"""Joins walks from different names where they reach the same nodes: "films by X with Y"."""

from collections.abc import Sequence
from itertools import product

from wherefrom.retrieve.graph.fitting import Fits
from wherefrom.retrieve.graph.linking import Mention
from wherefrom.retrieve.graph.scoring import Reading, read
from wherefrom.retrieve.graph.terms import WIDEST, Move
from wherefrom.retrieve.graph.view import View
from wherefrom.retrieve.graph.walks import Walk

_MOST_HUBS = 3
_KEPT = 8


def hubs_among(mentions: Sequence[Mention], view: View) -> list[Move]:
    """The steps from named nodes that are too wide to fetch whole, if there is another name to meet."""
    names = [mention for mention in mentions if not mention.is_class]
    wide = [
        (node, step)
        for mention in names
        if any(other.is_sure and not other.places & mention.places for other in names)
        for node in mention.nodes
        for step in sorted(
            view.outlines[node].steps, key=lambda step: (-view.degree((node, step)), step.order)
        )
        if view.degree((node, step)) > WIDEST
    ]
    return wide[:_MOST_HUBS]


def intersections(
    new: Sequence[Reading], older: Sequence[Reading], hubs: Sequence[Move], fits: Fits, view: View
) -> list[Reading]:
    """Where a new walk meets any other, and then where a third name's walk meets both."""
    fresh, known = ([_renewed(each.walk, hubs, view) for each in some] for some in (new, older))
    plain = [walk for walk in (*fresh, *known) if not walk.branches]
    pairs = [*product(fresh, plain), *product(known, (walk for walk in fresh if not walk.branches))]
    met: list[Reading] = []
    for _ in range(2):
        joined = (
            one.joined(other, view, cut=_is_cut(one, other, hubs))
            for one, other in pairs
            if _can_meet(one, other)
        )
        readings = filter(_is_direct, (read(walk, fits, view) for walk in joined))
        best = sorted(readings, key=lambda reading: reading.order)[:_KEPT]
        met += best
        pairs = list(product((reading.walk for reading in best), plain))
    return met


def _leaves_hub(walk: Walk, hubs: Sequence[Move]) -> bool:
    one_step = len(walk.steps) == 1 and not walk.branches
    return one_step and any((node, walk.steps[0]) in hubs for node in walk.mention.nodes)


def _renewed(walk: Walk, hubs: Sequence[Move], view: View) -> Walk:
    """Each request also finds which of the nodes that it reaches are a hub's, beyond the hub's sample."""
    if not _leaves_hub(walk, hubs):
        return walk
    return Walk.start(walk.mention, view).extended(walk.steps[0], view)


def _is_cut(one: Walk, other: Walk, hubs: Sequence[Move]) -> bool:
    """So a hub's sample loses nothing where the other side is whole."""
    cut = [walk for walk in (one, other) if walk.cut]
    return len(cut) > 1 or any(not _leaves_hub(walk, hubs) for walk in cut)


def _can_meet(one: Walk, other: Walk) -> bool:
    if not one.steps or one.named & other.named or one.mention.is_class or other.mention.is_class:
        return False
    return not one.routes.keys().isdisjoint(other.routes)


def _is_direct(intersection: Reading) -> bool:
    """Any two things meet somewhere, so the question must ask for most of its steps."""
    asks, parts = iter(intersection.asks), (intersection.walk, *intersection.walk.branches)
    return max(sum(not next(asks).support for _ in part.steps) for part in parts) <= 1
