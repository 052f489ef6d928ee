"""What becomes of the best chain when a later text may change it."""

from collections.abc import Sequence
from dataclasses import replace

from wherefrom.model.chains import ANSWERED_FROM, Chain, Sequel

MOST_WHEN_DOUBTED = 0.2
# Chances that one sentence is the change: to be the answer, to stand beside it, and to be a second change.
_LEADS, _SHOWN, _AGAIN = 0.75, 0.15, 0.08
_DOUBTED = 0.35  # and that any is
_OVERTAKEN = "a later text may change what an earlier one says"
_ASIDE = "a later text, which may bear on this"
_OUTDATED = "an earlier text, which seems to be out of date"
_NO_CHANGE = "namesake", "refused"  # doubts
_SURELY_LATER = "newer", "in_series", "amendment"
_NEVER_LEADING = "asks_the_past", "asks_a_date", "proposes", "cites"


def with_change(chains: Sequence[Chain], sequels: Sequence[Sequel]) -> list[Chain]:
    """Both come with the best first."""
    if not sequels:
        return list(chains)
    (top, *others), best = chains, sequels[0]
    chance = 1 if best.signs["cites"] else sum(each.chance for each in sequels)
    if chance < _DOUBTED and best.chance < _SHOWN:
        return list(chains)
    is_later = any(map(best.signs.get, _SURELY_LATER))
    if best.signs["stranger"] and not is_later:
        return with_change(chains, sequels[1:])
    later, date = _quoted(best)
    is_unrelated = later.features.get("other_subject") and not is_later
    if later.doubt and (chance < _DOUBTED or is_unrelated or any(map(later.features.get, _NO_CHANGE))):
        return with_change(chains, sequels[1:])

    top = replace(top.dated(date) if date else top, values=())
    again = [each for each in sequels if each.chance >= _AGAIN and () < best.date < each.date][:1]
    doubt = None
    if chance < _DOUBTED:
        shown, kept = [top, later.with_remark(_ASIDE)], 1 - chance + best.chance
    elif _may_lead(best, top) and not (again or later.doubt):
        shown, kept = [later, top.with_remark(_OUTDATED)], best.chance
    else:
        shown = [*(_quoted(each)[0] for each in again), later, top]
        kept, doubt = MOST_WHEN_DOUBTED, _OVERTAKEN
    places = {each.units[-1].edge.place for each in shown}
    found = [
        replace(
            each,
            features=top.features,
            doubt=doubt,
            share=top.share,
            confidence=top.confidence,
            is_paired=each is not shown[0],
            is_calibrated=top.is_calibrated,
        )
        for each in shown
    ]
    # The runner-up must not take the place of what is outdated.
    rest = (each if chance < _DOUBTED else replace(each, doubt=_OVERTAKEN) for each in others)
    found += [each for each in rest if each.units[-1].edge.place not in places]
    return [replace(each, confidence=round(each.confidence * kept, 4)) for each in found]


def _may_lead(sequel: Sequel, top: Chain) -> bool:
    """Not in a comparison, whose other side would then be lost."""
    signs = sequel.signs
    is_sure = sequel.chance >= max(_LEADS, ANSWERED_FROM / top.confidence) and top.branch is None
    return is_sure and any(map(signs.get, _SURELY_LATER)) and not any(map(signs.get, _NEVER_LEADING))


def _quoted(sequel: Sequel) -> tuple[Chain, str]:
    chain, date = sequel.quoted()
    (unit,) = chain.units
    said = f"The chance that it changes the best answer is {sequel.chance:.2f}."
    said = "It cites the clause of the best answer." if sequel.signs["cites"] else said
    return replace(chain, units=(unit.with_reason(f"{unit.pieces[unit.core].reason} {said}"),)), date
