"""What becomes of the best chain when a later text may change it."""

from collections.abc import Sequence
from dataclasses import replace

from wherefrom.model.chains import ANSWERED_FROM, Chain, Sequel

MOST_WHEN_DOUBTED = 0.2
_LEADS, _SHOWN = 0.75, 0.15  # chances that one sentence is the change
_DOUBTED = 0.35  # and that any is
_OVERTAKEN = "a later text, shown first, may change what an earlier one says"
_NEVER_LEADING = "asks_the_past", "asks_a_date", "proposes", "cites"
_NO_CHANGE = "namesake", "refused"  # doubts
_SURELY_LATER = "newer", "in_series", "amendment"


def with_change(chains: Sequence[Chain], sequels: Sequence[Sequel]) -> list[Chain]:
    """Both come with the best first."""
    (top, *others), best = chains, sequels[0]
    signs, chance = best.signs, 1 if best.signs["cites"] else sum(each.chance for each in sequels)
    if chance < _DOUBTED and best.chance < _SHOWN:
        return list(chains)
    later, date = best.quoted()
    if later.doubt and (chance < _DOUBTED or any(map(later.features.get, _NO_CHANGE))):
        return with_change(chains, sequels[1:]) if sequels[1:] else list(chains)
    later = replace(_with_reason(later, best), features=top.features, is_calibrated=top.is_calibrated)
    top = replace(top.dated(date) if date else top, values=())
    others = [each for each in others if each.units[-1].edge.place != later.units[-1].edge.place]
    is_usable = any(map(signs.get, _SURELY_LATER)) and not any(map(signs.get, _NEVER_LEADING))
    if chance < _DOUBTED:
        pair, kept = (
            (top, later.with_remark("a later text, which may bear on this")),
            1 - chance + best.chance,
        )
    elif (
        is_usable
        and not later.doubt
        and best.chance >= _LEADS
        and top.confidence * best.chance >= ANSWERED_FROM
    ):
        pair, kept = (later, top.with_remark("an earlier text, which the first seems to change")), best.chance
        others = [replace(each, doubt=_OVERTAKEN) for each in others]
    else:  # all are doubted, or the runner-up would take the place of what is outdated
        later, top, *others = (replace(each, doubt=_OVERTAKEN) for each in (later, top, *others))
        pair, kept = (later, top), MOST_WHEN_DOUBTED
    first, second = (replace(each, share=top.share, confidence=top.confidence) for each in pair)
    second = replace(second, is_paired=True, doubt=first.doubt)
    return [replace(each, confidence=round(each.confidence * kept, 4)) for each in (first, second, *others)]


def _with_reason(later: Chain, sequel: Sequel) -> Chain:
    (unit,) = later.units
    said = f"The chance that it changes the best answer is {sequel.chance:.2f}."
    said = "It cites the clause of the best answer." if sequel.signs["cites"] else said
    return replace(later, units=(unit.with_reason(f"{unit.pieces[unit.core].reason} {said}"),))
