"""Makes one retrieval out of a graph's and a text's, crossing from one to the other by a shared name.

The two score on scales of their own, so they are compared by what can be checked in both: which of the
question's words their edges have.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from wherefrom.language.names import mentions
from wherefrom.language.words import terms
from wherefrom.model.edges import Candidate, Edge, Question, Retrieval
from wherefrom.vocab import WF

Retrieve = Callable[[Question], Retrieval]

_NEAR = 12  # candidates among which a first hop is looked for
_MOST_NAMES = 5
_INTRODUCING = ("the", "a", "an", "that", "which", "with")


@dataclass(frozen=True)
class _Lead:
    """Edges that account for a part of the question, and the names that they lead to."""

    edges: tuple[Candidate, ...]
    covered: frozenset[str]
    names: tuple[str, ...]
    cut: bool = False  # they lead to more names than these


def join(question: Question, in_graph: Retrieve, in_text: Retrieve) -> Retrieval:
    graph, text = in_graph(question), in_text(question)
    if not (graph.candidates and text.candidates):
        return graph if graph.candidates else text
    asked = frozenset(terms(question.text))
    best = _side_by_side(asked, graph, text)
    covered = _covered(asked, _placed(best))
    leads = [(_lead(asked, graph), in_text), (_lead(asked, text), in_graph)]
    # One crossing at most, from the side that knows more of the question: each costs store queries.
    lead, other_side = max(leads, key=lambda pair: len(pair[0].covered))
    if covered != asked and lead.names and lead.covered != asked:
        crossed = _crossed(lead, other_side(replace(question, text=_rest_of(question.text, lead))))
        if crossed and len(_covered(asked, _placed(crossed))) > len(covered):
            best = crossed
    rest = chain.from_iterable(zip_longest(best.candidates, text.candidates, graph.candidates))
    candidates: dict[object, Candidate] = {}
    for candidate in chain(_placed(best), (replace(each, place=None) for each in rest if each)):
        candidates.setdefault(candidate.edge.triple, candidate)
    return replace(best, candidates=tuple(candidates.values())[: question.limits.max_subgraph_size])


def _side_by_side(asked: frozenset[str], graph: Retrieval, text: Retrieval) -> Retrieval:
    """Both, unless one accounts for all that the other does and more: they may be two halves, or disagree."""
    by_graph, by_text = _covered(asked, _placed(graph)), _covered(asked, _placed(text))
    if not _placed(text) or by_text < by_graph:
        return graph
    if not _placed(graph) or by_graph < by_text:
        return text
    # The graph has an answer, so the text's guesses at a further hop, in documents that add no word, can go.
    sentences = _placed(text)
    needed = next(n for n in range(1, len(sentences) + 1) if _covered(asked, sentences[:n]) == by_text)
    versions = {each.edge.evidence[0].version for each in sentences[:needed]}
    kept = [each for each in sentences if each.edge.evidence[0].version in versions]
    return replace(graph, candidates=_in_order([*kept, *_placed(graph)]))


def _lead(asked: frozenset[str], found: Retrieval) -> _Lead:
    """The edges that have most of the question's words, and then any that go on from them with more."""
    near = [each for each in found.candidates[:_NEAR] if each.edge.triple.predicate != WF.mentions]
    lead = _Lead((), frozenset(), ())
    while True:
        onward = [
            each
            for each in near
            if _names(each.edge, asked, lead) and (not lead.names or _has(each, lead.names))
        ]
        gains = [_covered(asked, [each]) - lead.covered for each in onward]
        if not any(gains):
            return lead
        gain = max(gains, key=len)
        steps = [each for each, own in zip(onward, gains, strict=True) if own == gain]
        names = dict.fromkeys(name for each in steps for name in _names(each.edge, asked, lead))
        kept, cut = tuple(names)[:_MOST_NAMES], lead.cut or len(names) > _MOST_NAMES
        lead = _Lead(
            (*lead.edges, *(each for each in steps if _has(each, kept))), lead.covered | gain, kept, cut
        )


def _names(edge: Edge, asked: frozenset[str], lead: _Lead) -> list[str]:
    """What the edge names that neither the question nor the lead does."""
    written = [span.of(quote) for quote in edge.quotes[:1] for span in mentions(quote)]
    names = written if edge.quotes else [edge.labels[0], edge.labels[2]]
    return [name for name in names if name not in lead.names and not asked.issuperset(terms(name))]


def _rest_of(question: str, lead: _Lead) -> str:
    """The question with the lead's names in place of the words that it accounts for:
    "Who owns the maker of the pump?" becomes "Who owns Acme?"."""
    words = [(word, set(terms(word.group()))) for word in re.finditer(r"\w+", question)]
    spent = [place for place, (_, own) in enumerate(words) if own and own <= lead.covered]
    if not spent:
        return question
    first, last = spent[0], spent[-1]
    while first and words[first - 1][0].group().lower() in _INTRODUCING:
        first -= 1
    between = [word.group() for word, own in words[first:last] if own - lead.covered]
    middle = " ".join([*between, " and ".join(lead.names)])
    return question[: words[first][0].start()] + middle + question[words[last][0].end() :]


def _crossed(lead: _Lead, onward: Retrieval) -> Retrieval | None:
    reached = [name for name in lead.names if any(_has(each, [name]) for each in _placed(onward))]
    if not reached:
        return None
    unused = [name for name in lead.names if name not in reached]
    side = "text" if _placed(onward)[0].edge.quotes else "graph"
    reason = f"Leads to {', '.join(reached)}, where the {side} has the rest of the question."
    first = [
        replace(each, reason=reason) for each in lead.edges if _has(each, reached) or not _has(each, unused)
    ]
    others = (each for each in onward.candidates if each.place is None)
    return replace(
        onward, candidates=(*_in_order([*first, *_placed(onward)]), *others), cut=onward.cut or lead.cut
    )


def _placed(found: Retrieval) -> list[Candidate]:
    return sorted(
        (each for each in found.candidates if each.place is not None), key=lambda each: each.place or 0
    )


def _in_order(candidates: Sequence[Candidate]) -> tuple[Candidate, ...]:
    return tuple(replace(candidate, place=place) for place, candidate in enumerate(candidates))


def _covered(asked: frozenset[str], candidates: Iterable[Candidate]) -> frozenset[str]:
    return asked.intersection(term for candidate in candidates for term in _terms(candidate.edge))


def _has(candidate: Candidate, names: Iterable[str]) -> bool:
    own = _terms(candidate.edge)
    return any(own.issuperset(terms(name)) for name in names)


def _terms(edge: Edge) -> set[str]:
    return set(terms(" ".join((edge.labels[0], *edge.quotes) if edge.quotes else edge.labels)))
