"""Walks that match the question's words, and yet give the facts of the wrong thing."""

from wherefrom.retrieve.graph.fitting import Fits
from wherefrom.retrieve.graph.scoring import Reading
from wherefrom.retrieve.graph.terms import Outline
from wherefrom.retrieve.graph.view import View


def takes_detour(reading: Reading, view: View, *, leaves_words: bool) -> bool:
    """Whether steps that nothing asks for only swap a thing that lacks a fact for a like one that has it."""
    outlines, guesses = [view.outlines[node] for node in reading.walk.first_nodes], reading.guesses
    for number in guesses:
        # "Who acted for the director of X" leaves out the films between.
        comes_back = number - 1 in reading.walk.turns and number - 1 not in guesses
        if comes_back and reading.asks[number + 1].word and not leaves_words:
            continue
        reached = next(at for at in range(number + 1, len(outlines)) if at not in guesses)
        if number in reading.walk.turns or any(
            _are_alike(each, outlines[reached]) for each in outlines[: number + 1]
        ):
            return True
    return False


def is_reversed(reading: Reading, fits: Fits, view: View) -> bool:
    """Between things of one kind, only the direction tells a manager from the one who is managed."""
    ask = reading.asks[0]
    if len(reading.walk.steps) > 1 or not ask.wrong_way or fits.meanings.term(ask.step.predicate).is_mutual:
        return False
    near, far = (view.outlines[node] for node in reading.walk.first_nodes)
    return (
        bool(near.classes & far.classes) if near.classes else ask.step in far.steps and _are_alike(near, far)
    )


def _are_alike(one: Outline, other: Outline) -> bool:
    if one.classes and other.classes and (one.classes <= other.classes or other.classes <= one.classes):
        return True
    shared = one.steps.keys() & other.steps.keys()
    return 2 * len(shared) > min(len(one.steps), len(other.steps)) and not (
        one.classes and other.classes and one.classes.isdisjoint(other.classes)
    )
