"""Makes one retrieval out of a graph's and a text's, crossing from one to the other by a shared name."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from wherefrom.language.names import mentions
from wherefrom.language.words import terms
from wherefrom.model.chains import Chain
from wherefrom.model.edges import Edge, Question, Retrieval, Selected

Retrieve = Callable[[Question], Retrieval]  # gives scored chains, the best first

_NEAR = 12  # edges among which a first hop is looked for
_MOST_NAMES = 5
_INTRODUCING = ("the", "a", "an", "that", "which", "with")


@dataclass(frozen=True)
class _Lead:
    """Edges that account for a part of the question, and the names that they lead to."""

    edges: tuple[Edge, ...]
    covered: frozenset[str]
    names: tuple[str, ...]
    cut: bool = False  # they lead to more names than these


def joined(question: Question, in_graph: Retrieve, in_text: Retrieve) -> Retrieval:
    graph, text = in_graph(question), in_text(question)
    if not (graph.chains and text.chains):
        return graph if graph.chains or not (text.chains or text.why) else text
    asked = frozenset(terms(question.text))
    chains = [*graph.chains, *text.chains]
    covered = max((_covered(asked, found.chains[0]) for found in (graph, text)), key=len)
    leads = [(_lead(asked, graph), in_text), (_lead(asked, text), in_graph)]
    # One crossing at most, from the side that knows more of the question: each costs store queries.
    lead, other_side = max(leads, key=lambda each: len(each[0].covered))
    if covered != asked and lead.names and lead.covered != asked:
        onward = other_side(replace(question, text=_rest_of(question.text, lead)))
        chains += _crossed(lead, onward, text)
    best = [graph.chains[0], text.chains[0], *chains[len(graph.chains) + len(text.chains) :][:1]]
    fullest = [_covered(asked, chain) for chain in best if chain.confidence >= 0.5]
    chains = [_outdone(chain, asked, fullest) for chain in chains]
    return replace(
        text,
        chains=tuple(sorted(chains, key=lambda chain: -chain.confidence)),
        methods=tuple(dict.fromkeys((*graph.methods, *text.methods))),
    )


def _outdone(chain: Chain, asked: frozenset[str], fullest: list[frozenset[str]]) -> Chain:
    """One side that knows half of the question must not hide another that knows it all."""
    own = _covered(asked, chain)
    if chain.confidence and any(own < other for other in fullest):
        return replace(chain, confidence=chain.confidence / 2)
    return chain


def _lead(asked: frozenset[str], found: Retrieval) -> _Lead:
    """The edges that have most of the question's words, and then any that go on from them with more."""
    near = [
        edge
        for chain in found.chains
        for edge in (
            (unit.edge for unit in chain.units) if chain.wording else (*_edges(chain), *chain.beside)
        )
    ]
    near, lead = list(dict.fromkeys(near))[:_NEAR], _Lead((), frozenset(), ())
    while True:
        onward = [
            each for each in near if _names(each, asked, lead) and (not lead.names or _has(each, lead.names))
        ]
        gains = [(asked & _terms(each)) - lead.covered for each in onward]
        if not any(gains):
            return lead
        gain = max(gains, key=len)
        steps = [each for each, own in zip(onward, gains, strict=True) if own == gain]
        names = dict.fromkeys(name for each in steps for name in _names(each, asked, lead))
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


def _crossed(lead: _Lead, onward: Retrieval, text: Retrieval) -> list[Chain]:
    if not onward.chains:
        return []
    chain = onward.chains[0]
    reached = [name for name in lead.names if any(_has(each, [name]) for each in _edges(chain))]
    if not reached:
        return []
    unused = [name for name in lead.names if name not in reached]
    first = [each for each in lead.edges if _has(each, reached) or not _has(each, unused)]
    side = "text" if chain.wording else "graph"
    reason = f"Leads to {', '.join(reached)}, where the {side} has the rest of the question."
    is_whole = not lead.cut and not (chain.wording and unused)
    chain = replace(chain, complete=chain.complete and is_whole, is_calibrated=False)
    if chain.wording:
        return [
            replace(
                chain, facts=tuple(Selected(each, reason) for each in first), values=chain.values * is_whole
            )
        ]
    units = {unit.edge: unit for each in reversed(text.chains) for unit in each.units}
    return [replace(chain, units=tuple(units[each].with_reason(reason) for each in first))]


def _edges(chain: Chain) -> list[Edge]:
    return [each.edge for each in chain.edges]


def _covered(asked: frozenset[str], chain: Chain) -> frozenset[str]:
    return asked.intersection(term for edge in _edges(chain) for term in _terms(edge))


def _has(edge: Edge, names: Iterable[str]) -> bool:
    own = _terms(edge)
    return any(own.issuperset(terms(name)) for name in names)


def _terms(edge: Edge) -> set[str]:
    return set(terms(" ".join((edge.labels[0], *edge.quotes) if edge.quotes else edge.labels)))
