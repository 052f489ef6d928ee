"""Gives each step of a walk at most one word of the question, and each word at most one step.

Words nearer the name should go with earlier steps, and the words that say what is wanted with the last.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wherefrom.retrieve.graph.fitting import Fits
from wherefrom.retrieve.graph.predicate_match import root
from wherefrom.retrieve.graph.terms import INSTANCES, Step, naming_rank
from wherefrom.retrieve.graph.walks import Walk
from wherefrom.retrieve.graph.wording import Asked, Word

_STEP = 0.6  # what a step costs; a word of its own pays up to 1 towards it
_FREE = 0.5  # paid for a step that needs no word, such as one through a node that has no name
_CLASS = 0.58  # paid by the class of the nodes reached: never enough to make a step worth adding
_GUESS = 0.2  # the further cost of a step that nothing pays for
_OUT_OF_ORDER = 0.35
_WRONG_WAY = 0.8
_KEPT = 4  # partial alignments


class Ask(NamedTuple):
    """What asks for one step."""

    step: Step
    word: Word | None = None
    support: float = 0.0
    wrong_way: bool = False  # the word asks for the step in the other direction
    shared: bool = False  # "same" or "also" asks for it


def align(walk: Walk, asked: Asked, fits: Fits) -> tuple[float, tuple[Ask, ...]]:
    """What the steps gain, less what they cost, and what asks for each: the branches' come last."""
    states: list[tuple[float, tuple[Ask, ...]]] = [(0.0, ())]
    for part in (walk, *walk.branches):
        start = part.mention.words[0].place
        for number in range(len(part.steps)):
            offers = list(_offers(part, number, asked, fits))
            longer = [
                (gain + _gain(offer, asks[len(asks) - number :], asked, start), (*asks, offer))
                for gain, asks in states
                for offer in offers
                if not (offer.support and any(_clash(ask, offer, asked, fits) for ask in asks))
            ]
            states = sorted(longer, key=lambda state: -state[0])[:_KEPT]
    gain, asks = states[0]
    too_early = any(ask.word in asked.focus for ask in asks[: max(len(walk.steps) - 2, 0)])
    return gain - _OUT_OF_ORDER * too_early, asks


def _offers(walk: Walk, number: int, asked: Asked, fits: Fits) -> Iterator[Ask]:
    step, start = walk.steps[number], walk.mention.words[0].place
    from_name = (
        number == 0 and not step.forward and (step == INSTANCES or naming_rank(step.predicate) is not None)
    )
    passes_through = number in walk.nameless and number + 1 < len(walk.steps)
    yield Ask(step, None, _FREE * (from_name or passes_through))
    if asked.shares and {number - 1, number} & walk.turns:
        yield Ask(step, None, _FREE, shared=True)
    far_acts = fits.meanings.term(step.predicate).object_acts == step.forward
    for word, fit in fits.of(step.predicate).items():
        if word.place not in asked.named and not word.is_adverb:
            wrong = asked.far_end_acts(word, start) is (not far_acts)
            yield Ask(step, word, fit * (_WRONG_WAY if wrong else 1), wrong)
    for word, fit in fits.of_classes(walk.kinds[number + 1]).items():
        if word.place not in asked.named and not word.is_adverb:
            yield Ask(step, word, fit * _CLASS)


def _gain(ask: Ask, earlier: Sequence[Ask], asked: Asked, start: int) -> float:
    if ask.word is None:
        comes_back = bool(earlier) and earlier[-1].step == ask.step.back and earlier[-1].word is not None
        return (ask.support or -_GUESS / (1 + comes_back)) - _STEP
    place, words = ask.word.place, (each.word for each in earlier if each.word)
    crossed = ask.word not in asked.focus and any(
        word in asked.focus or start < place < word.place or word.place < place < start for word in words
    )
    return ask.support - _STEP - _OUT_OF_ORDER * crossed


def _clash(one: Ask, other: Ask, asked: Asked, fits: Fits) -> bool:
    """Whether both rest on the same word, or on two that name one step between them."""
    if one.word is None or other.word is None:
        return one.shared and other.shared
    if one.word is other.word:
        return True
    words, same_predicate = (one.word, other.word), one.step.predicate == other.step.predicate
    if asked.one_phrase(one.word.place, other.word.place):  # "product manager"
        return same_predicate or all(fits.of(other.step.predicate).get(word, 0) > 0.8 for word in words)
    # "In which year was it released"
    is_wanted = not asked.wants_someone and any(word in asked.focus for word in words)
    return same_predicate and is_wanted and root(one.word.token) != root(other.word.token)
