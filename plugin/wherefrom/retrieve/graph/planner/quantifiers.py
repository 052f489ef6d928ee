"""A plan finds what is so of any match. This notes a question that is about all of them, or which."""

from collections.abc import Sequence

from wherefrom.index.graph.schema import GraphSchema
from wherefrom.retrieve.graph.planner.cues import Cue
from wherefrom.retrieve.graph.planner.drafts import ASIDE, PlanDraft
from wherefrom.retrieve.graph.planner.words import QuestionWords

_OPENS_A_LIST = ("of", "for", "among", "across", "from", "in", "and", "over", "with", "to")


def said_of_all(
    wording: QuestionWords, cues: Sequence[Cue], draft: PlanDraft, schema: GraphSchema
) -> str | None:
    """The words that say so: "are all sites open", "which teams run only old sites", "are A and B open"."""
    taken = draft.taken()
    taken.update(place for cue in cues if cue.values for place in range(cue.start, cue.end))
    for place in sorted(wording.places("universal") - taken):
        token, before = wording.token(place), wording.token(place - 1)
        if (before, token) == ("at", "all") or (token, wording.token(place + 1)) == ("each", "other"):
            continue
        if wording.asks == "whether":
            return token
        if token != "each" and before not in _OPENS_A_LIST and _are_many(draft, place, schema):
            return token
    both = draft.listed(wording.tokens, "and") if wording.asks == "whether" else ()
    return next((wording.written(one.start, other.end) for one, other in both), None)


def is_an_alternative(wording: QuestionWords, draft: PlanDraft, schema: GraphSchema) -> bool:
    """A "yes" is no answer to "is it in A or B", where it can be in only one."""
    slots = (draft.slots[one.thing] for one, _ in draft.listed(wording.tokens, "or"))
    return wording.asks == "whether" and any(
        slot.parent is None or schema.widest(slot.step) == 1 for slot in slots
    )


def _are_many(draft: PlanDraft, place: int, schema: GraphSchema) -> bool:
    """Whether the thing that is asked for can have several of what the words after a place stand for."""
    refs = [ref for ref in draft.refs if ref.thing != ASIDE]
    after = next((ref for ref in refs if ref.start > place), None)
    if not after or refs[0].start > place or not (asked := [each.thing for each in draft.columns]):
        return False
    steps = draft.steps(asked[0], after.thing)
    is_totalled = any(each.aggregate and each.thing == after.thing for each in refs)
    return not is_totalled and any(schema.widest(step) > 1 for step in steps if not schema.is_literal(step))
