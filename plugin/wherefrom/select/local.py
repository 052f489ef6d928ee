"""The local selector: picks the best chains, and decides whether they answer the question."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wherefrom.model.chains import ANSWERED_FROM, RIVAL, Chain
from wherefrom.model.edges import Limits, Question, Retrieval, Selection
from wherefrom.select.picks import closest, nothing, selection_of, size_of

# Probabilities that the answer is right.
CLOSE_FROM = 0.005
_CLOSE_WITHOUT_A_WORD = 0.1  # for text that has none of the question's words
_MOST_NAMED = 4  # words, in a cause


def select_locally(question: Question, retrieval: Retrieval) -> Selection:
    if not retrieval.chains:
        return nothing(retrieval)
    best = retrieval.chains[0]
    confidence = round(best.confidence, 3) if best.is_calibrated else None
    if best.confidence >= ANSWERED_FROM and not best.doubt:
        return replace(selection_of(answering(retrieval.chains, question.limits)), confidence=confidence)
    nearest = [best, *_other_sides(retrieval.chains), *retrieval.chains[1:]]
    bar = CLOSE_FROM if best.features.get("in_chain", 1) else _CLOSE_WITHOUT_A_WORD
    shown = closest(nearest, question.limits) if best.confidence >= bar else ()
    return replace(selection_of(shown), confidence=confidence, why=_cause(retrieval.chains, shown))


def answering(chains: Sequence[Chain], limits: Limits) -> list[Chain]:
    """The best chain, whatever its length, and those that belong beside it while there is room."""
    picked = [_within(chains[0], limits)]
    for chain in (_within(each, limits) for each in _companions(chains)):
        if chain.wording and _places(picked[0]) < _places(chain) and not chain.is_paired:
            # It says the same and more, so it takes the first's place, unless it begins elsewhere.
            begins_alike = chain.edges[0].edge.place == picked[0].edges[0].edge.place
            if begins_alike and _fits(chain, limits):
                picked[0] = replace(picked[0], units=chain.units, complete=chain.complete)
            continue
        words, edges = size_of([*picked, chain])
        # One side of a comparison is of no use without the others, so each has the room of an answer.
        sides = (len({each.branch for each in (*picked, chain)} - {None}) or 1) + chain.is_paired
        if words <= limits.max_words * sides and edges <= limits.edge_limit:
            picked.append(chain if not chain.wording else replace(chain, values=()))
    return picked


def _places(chain: Chain) -> set[object]:
    return {each.edge.place for each in chain.edges}


def _within(chain: Chain, limits: Limits) -> Chain:
    """Without its first steps, if those do not fit."""
    while chain.wording and len(chain.units) > 1 and not _fits(chain, limits):
        chain = replace(chain, units=chain.units[1:])
    return chain


def _fits(chain: Chain, limits: Limits) -> bool:
    words, edges = size_of([chain])
    return words <= limits.max_words and edges <= limits.edge_limit


def _companions(chains: Sequence[Chain]) -> Iterator[Chain]:
    best, *others = (chain for chain in chains if not chain.doubt)
    yield from (each for each in others if each.is_paired and best.wording)
    # Text and graph may disagree, and then neither may hide the other.
    yield from [
        each
        for each in others
        if bool(each.wording) != bool(best.wording) and each.confidence >= ANSWERED_FROM
        if not (each.wording and each.units[1:] and each.unmatched)  # which may have gone astray on its way
    ][:1]
    alike = [each for each in others if best.wording and each.wording and not each.is_paired]
    # A rival that shows the best sentence as its context may owe its score to that, if it has the value.
    rivals = [
        each for each in alike[:1] if each.share >= RIVAL * best.share and best.wording not in each.later
    ]
    if best.values and best.wording:
        core = best.units[-1].edge.place
        rivals = [each for each in rivals if all(shown.edge.place != core for shown in each.edges)]
    # One that parts from it at a link has followed a namesake, and would contradict it.
    if best.units[1:]:
        rivals = [each for each in rivals if each.units[0].edge.place != best.units[0].edge.place]
    yield from _other_sides([best, *alike]) or rivals


def _other_sides(chains: Sequence[Chain]) -> list[Chain]:
    """The best chain for each other thing that the question compares."""
    sides: dict[int | None, Chain] = {}
    for chain in chains:
        sides.setdefault(chain.branch, chain)
    best = chains[0]
    others = (chain for branch, chain in sides.items() if branch not in (None, best.branch))
    return [chain for chain in others if set(best.unmatched) - set(chain.unmatched)]


def _cause(chains: Sequence[Chain], shown: Sequence[Chain]) -> str:
    best = chains[0]
    if best.doubt:
        return best.doubt
    if best.computation and not best.unmatched:
        return "the graph's closest query may not be what is asked"
    if unmatched := [word for word in best.unmatched if all(word in each.unmatched for each in shown)]:
        words = ", ".join(f"“{word}”" for word in unmatched[:_MOST_NAMED])
        more = " and more" * (len(unmatched) > _MOST_NAMED)
        return f"nothing in the closest {'query' if best.computation else 'text'} matches {words}{more}"
    if shown and chains[1:] and chains[1].share >= RIVAL * best.share:
        return "several passages fit about equally well"
    return "the closest text has the question's words, but may not say what is asked"
