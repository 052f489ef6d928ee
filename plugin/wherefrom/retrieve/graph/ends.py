"""How well the nodes that a walk ends in are what the question wants."""

import re
from itertools import islice

from pyoxigraph import Literal

from wherefrom.retrieve.graph.fitting import Fits
from wherefrom.retrieve.graph.view import View
from wherefrom.retrieve.graph.walks import Walk
from wherefrom.retrieve.graph.wording import Asked, Word

_IMPOSSIBLE = -0.5
_UNKNOWN_KIND = 0.4  # the fit of "which films" to nodes of which nothing says what they are
_ROLE = 2.0  # enough to stop there, and not go on to another node of the same kind
_SOMEONE = 0.5
_LOOKED_AT = 5

_DATE = re.compile(r"-?(?:1\d|20)\d\d(?:-\d\d.*)?|\d\d?\W+\w+\W+(?:1\d|20)\d\d|\w+ \d\d?, \d{4}")
_NUMBER = re.compile(r"[-+]?\d[\d.,]*(?:[eE][-+]?\d+)?")


def fit_of_ends(walk: Walk, asked: Asked, fits: Fits, view: View) -> float:
    """Below 0 if they cannot be what is wanted. A walk that is only planned is judged by its steps."""
    if not walk.steps:
        return 0.0
    ends_in_a_name = walk.met_at == len(walk.steps) and any(not branch.steps for branch in walk.branches)
    if ends_in_a_name and not asked.is_yes_or_no:
        return _IMPOSSIBLE
    if (by_look := _by_look(walk, asked, view)) is not None:
        return by_look
    last, start = walk.steps[-1], walk.mention.words[0].place
    # "Directed by" says what its objects are, but not what its subjects are.
    names_end = fits.meanings.term(last.predicate).object_acts == last.forward
    by_step, by_class = fits.of(last.predicate), fits.of_classes(walk.kinds[-1])
    best = 0.0
    for word in asked.focus:
        agrees = names_end if word.is_adverb else asked.far_end_acts(word, start) in (names_end, None)
        weight = 1.0 if agrees else 0.6 if last.forward or word.is_adverb else 0.25
        fit = max(weight * by_step.get(word, 0), by_class.get(word, 0))
        best = max(best, fit * (1.0 if word is asked.focus[-1] else 0.7))
    if asked.wants_a_kind and not (names_end and last.forward) and not walk.kinds[-1]:
        best = max(best, _UNKNOWN_KIND, _ROLE * _have_role(walk, asked.focus[-1], fits, view))
    if asked.wants_someone and not asked.focus:
        return _SOMEONE * max(
            (fits.meanings.fit("person", kind, general=True) for kind in walk.kinds[-1]), default=0
        )
    return best


def are_numbers(walk: Walk, view: View) -> bool:
    return all(_NUMBER.fullmatch(view.label(end)) for end in islice(walk.routes, _LOOKED_AT))


def _by_look(walk: Walk, asked: Asked, view: View) -> float | None:
    """What the look of the values decides, if anything."""
    ends = list(islice(walk.routes, _LOOKED_AT))
    wants_a_thing = asked.wants_someone or asked.opens_with("where")
    if not ends or not (wants_a_thing or asked.wants_a_measure or asked.opens_with("when")):
        return None
    labels = [view.label(end) for end in ends]
    dates = 2 * sum(bool(_DATE.fullmatch(label)) for label in labels) > len(ends)
    if asked.opens_with("when"):
        return 1.0 if dates else _IMPOSSIBLE
    if len(walk.steps) - 1 in walk.nameless:
        return None
    if wants_a_thing:
        return _IMPOSSIBLE if dates or are_numbers(walk, view) else None
    measures = any(isinstance(end, Literal) for end in ends) or any(map(_NUMBER.match, labels))
    return None if measures else _IMPOSSIBLE


def _have_role(walk: Walk, word: Word, fits: Fits, view: View) -> bool:
    """What `country` points to is a country, whatever path led there."""
    roles = [
        {step.predicate for step in view.outlines[end].steps if not step.forward}
        for end in islice(walk.routes, _LOOKED_AT)
    ]
    others = set.intersection(*roles) - {step.predicate for step in walk.steps} if roles else ()
    meanings = fits.meanings
    return any(
        meanings.spelling(word.token, role) == 1 and meanings.term(role).object_acts for role in others
    )
