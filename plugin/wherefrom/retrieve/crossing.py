"""Makes one retrieval out of a graph's and a text's, crossing from one to the other by a shared name."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from wherefrom.language.names import mentions
from wherefrom.language.words import terms
from wherefrom.model.chains import ANSWERED_FROM, Chain
from wherefrom.model.edges import Edge, Question, Retrieval, Selected

Retrieve = Callable[[Question], Retrieval]  # gives scored chains, the best first
Linked = Callable[[Iterable[str]], list[str]]  # keeps those of a text's names that stand for a node

_DOUBTED = 0.1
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


def joined(
    question: Question, graph: Retrieval, in_graph: Retrieve, in_text: Retrieve, linked: Linked
) -> Retrieval:
    """`graph` is what the graphs give for the question as it stands."""
    text = in_text(question)
    if not (graph.chains and text.chains):
        return graph if graph.chains or not (text.chains or text.why) else text
    asked, planned = frozenset(terms(question.text)), graph.chains[0]
    text = replace(text, methods=tuple(dict.fromkeys((*graph.methods, *text.methods))))
    if planned.confidence >= ANSWERED_FROM and not (planned.doubt or planned.unmatched):
        # It accounts for every word, so no text displaces it. One that is as sure is shown beside it.
        return replace(text, chains=(planned, *text.chains))
    told = [word for word in planned.unmatched if _covered(frozenset(terms(word)), text.chains[0])]
    if told and _may_bear_on(text.chains[0], planned):
        doubt = planned.doubt or f"a text has “{told[0]}”, and the graph's closest query does not"
        planned = replace(planned, doubt=doubt, confidence=min(planned.confidence, _DOUBTED))
    crossed: list[Chain] = []
    if all(_covered(asked, chain) != asked for chain in (planned, text.chains[0])):
        from_graph, from_text = _lead(asked, graph), _lead(asked, text)
        # From a side that knows a part of the question which the other lacks: a crossing costs store queries.
        if from_text.covered - from_graph.covered:
            crossed = _into_graph(question, asked, from_text, in_graph, text, linked)
        is_open = not any(each.confidence >= ANSWERED_FROM for each in crossed)
        if is_open and from_graph.names and len(asked) > len(from_graph.covered) >= len(from_text.covered):
            onward = in_text(replace(question, text=_rest_of(question.text, from_graph)))
            crossed = [*_crossed(from_graph, onward, text), *crossed]
    fullest = [
        _covered(asked, chain) for chain in (planned, text.chains[0], *crossed[:1]) if chain.confidence >= 0.5
    ]
    chains = [_outdone(chain, asked, fullest) for chain in (planned, *text.chains, *crossed)]
    return replace(text, chains=tuple(sorted(chains, key=lambda chain: -chain.confidence)))


def _into_graph(
    question: Question,
    asked: frozenset[str],
    lead: _Lead,
    in_graph: Retrieve,
    text: Retrieval,
    linked: Linked,
) -> list[Chain]:
    """By each name of the text that is linked to a node. If their answers differ, none is sure."""
    names = (
        linked(name for name in lead.names if asked.isdisjoint(terms(name))) if lead.covered != asked else []
    )
    found = [
        chain
        for one in (replace(lead, names=(name,)) for name in names)
        for chain in _crossed(one, in_graph(replace(question, text=_rest_of(question.text, one))), text)
    ]
    found.sort(key=lambda chain: -chain.confidence)
    results = {
        tuple(value.label for value in each.values) for each in found if each.confidence >= ANSWERED_FROM
    }
    if len(results) > 1:
        doubt = "the text names several things of the graph that could be meant"
        return [replace(found[0], doubt=doubt, confidence=found[0].confidence / len(results))]
    return found[:1]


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


def _may_bear_on(text: Chain, planned: Chain) -> bool:
    """Where no document has the question's name, only a text that names something of the graph's does."""
    names = [label for edge in _edges(planned) for label in (edge.labels[0], edge.labels[2])]
    return not text.features.get("unknown_name") or any(_has(edge, names) for edge in _edges(text))


def _covered(asked: frozenset[str], chain: Chain) -> frozenset[str]:
    """A plan has a term for each word that it does not leave unmatched, though it may be spelt otherwise."""
    if chain.computation and chain.features and not chain.doubt:
        return asked.difference(terms(" ".join(chain.unmatched)))
    return asked.intersection(term for edge in _edges(chain) for term in _terms(edge))


def _has(edge: Edge, names: Iterable[str]) -> bool:
    own = _terms(edge)
    return any(own.issuperset(terms(name)) for name in names)


def _terms(edge: Edge) -> set[str]:
    return set(terms(" ".join((edge.labels[0], *edge.quotes) if edge.quotes else edge.labels)))
