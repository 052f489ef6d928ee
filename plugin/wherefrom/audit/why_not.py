"""Finds the step at which a fact fell out of an answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pyoxigraph import NamedNode

from wherefrom.catalog.versions import versions_by
from wherefrom.errors import UsageError
from wherefrom.inference.checker import Checker
from wherefrom.language import words
from wherefrom.language.closed_classes import is_negated
from wherefrom.model.edges import Edge, Limits, Question, askable
from wherefrom.model.trace import Trace
from wherefrom.retrieve import Retriever
from wherefrom.score import WIDE, Scorer

NEVER_EXTRACTED, NOT_RETRIEVED = "never extracted", "not retrieved"
NOT_SELECTED, NOT_CITED, CITED = "not selected", "not cited", "cited"

_STAGES = (NEVER_EXTRACTED, NOT_RETRIEVED, NOT_SELECTED, NOT_CITED, CITED)
_CLAUSES = re.compile(r"[.;] |, (?:so|but|and|because|although) ")
_CONTRACTION = re.compile(r"\w+n['’]t\b")
_MOST_CHECKED = 6
_FOLLOWS_FROM = 0.7  # the checker's probability
_WIDE = Limits(triple_limit=500, max_subgraph_size=1000)


@dataclass(frozen=True)
class WhyNot:
    verdict: str
    explanation: str
    edge: str | None = None  # the one that was taken to be the fact, so that the user can check
    source: str | None = None

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True)
class _Known:
    wording: str  # with its title, its headings and what it refers to
    claim: str  # its own words, and its lead-in's
    fate: WhyNot
    is_best: bool = False  # among the nearest to the fact


@dataclass(frozen=True)
class _Found:
    edge: Edge
    context: str = ""
    is_best: bool = False

    def with_fate(self, fate: WhyNot) -> _Known:
        edge, own = self.edge, " ".join((*self.edge.labels, *self.edge.quotes))
        fate = replace(fate, edge=f"({', '.join(edge.labels)})", source=edge.evidence[0].source_chain)
        is_item = self.context and edge.quotes and not edge.quotes[0].endswith(".")
        return _Known(self.context or own, self.context if is_item else own, fate, self.is_best)


class _Fact:
    """The user's words. An edge states it if it has all of the names and numbers, and most of the rest."""

    def __init__(self, text: str) -> None:
        self._written = {
            term: word
            for word in words.written_words(_CONTRACTION.sub("", text))
            if not is_negated(word)
            for term in words.terms(word)
        }
        if not self._written:
            raise UsageError("--why-not needs some words of the fact")
        self._capitalised = {term for term, word in self._written.items() if not word.islower()}
        # Without capitals there is no telling a name from a paraphrase, so every word counts as one.
        self._essential = set(self._written) if text.islower() else self._capitalised

    def missing(self, text: str) -> set[str]:
        return self._written.keys() - words.terms(text)

    def is_stated(self, missing: set[str]) -> bool:
        return not missing & self._essential and 4 * len(missing) <= len(self._written)

    def is_denied_by(self, claim: str) -> bool:
        """By the clause that has its words, if one has: not by "A cannot come, so B will"."""
        own = (clause for clause in _CLAUSES.split(claim) if not self.missing(clause))
        return is_negated(next(own, claim))

    def has_essentials(self, missing: set[str]) -> bool:
        return not missing & self._capitalised

    def is_near(self, missing: set[str]) -> bool:
        return 2 * len(missing) <= len(self._written)

    def spelt(self, terms: set[str]) -> str:
        return ", ".join(word for term, word in self._written.items() if term in terms)


def why_not(retriever: Retriever, scorer: Scorer, trace: Trace, text: str) -> WhyNot:
    """Of the edges that match the words best, reports on the one that got furthest."""
    if trace.synthesis is None or trace.redacted:
        raise UsageError(
            f"this session is {'redacted' if trace.redacted else trace.status}, so it cannot say"
        )
    fact, known = _Fact(text), list(_known_edges(retriever, scorer, trace, text))
    known.sort(key=lambda each: -_STAGES.index(each.fate.verdict))
    known.sort(key=lambda each: (len(fact.missing(each.wording)), len(fact.missing(each.claim))))
    worded = [each for each in known if fact.is_stated(fact.missing(each.wording))]
    if stated := next((each for each in worded if fact.is_denied_by(each.claim) == is_negated(text)), None):
        return stated.fate
    if worded:
        found = worded[0].fate
        explanation = f"the edge with these words, which was {found.verdict}, says the opposite."
        return WhyNot(NEVER_EXTRACTED, explanation, found.edge, found.source)
    near = {
        each.wording: each
        for each in reversed(known)
        if each.is_best and fact.has_essentials(fact.missing(each.wording))
    }
    if near and (checker := Checker.chosen(retriever.collection.store.settings)):
        chances = {wording: checker.follows(wording, text) for wording in near}
        if chances[best := max(chances, key=chances.__getitem__)] >= _FOLLOWS_FROM:
            return near[best].fate
    matches = [(fact.missing(each.wording), each.fate) for each in known[:1]]
    explanation = "no edge of this collection has these words."
    if matches and fact.is_near(matches[0][0]):
        missing, nearest = matches[0]
        explanation += f" The nearest, which was {nearest.verdict}, lacks: {fact.spelt(missing)}."
        return WhyNot(NEVER_EXTRACTED, explanation, nearest.edge, nearest.source)
    return WhyNot(NEVER_EXTRACTED, explanation + " `wherefrom status` lists the files that failed.")


def _known_edges(retriever: Retriever, scorer: Scorer, trace: Trace, text: str) -> Iterator[_Known]:
    """The trace's edges, and those that the fact's own words find."""
    assert trace.synthesis
    traced: dict[object, WhyNot] = {}
    for candidate in trace.candidates or ():
        where = f"it was candidate {candidate.rank} of {len(trace.candidates or ())}"
        traced[candidate.triple] = WhyNot(
            NOT_SELECTED, f"{where}, and the selector passed it over.", candidate.label
        )
        yield _Known(candidate.label, candidate.label, traced[candidate.triple])
    for number, chosen in enumerate(trace.edges, 1):
        if number in trace.synthesis.cited:
            fate = WhyNot(CITED, f"the answer cites it as [{number}].")
        else:
            fate = WhyNot(NOT_CITED, f"it was selected as edge {number}, but the answer left it out.")
        traced[chosen.edge.triple] = traced[chosen.edge.place] = fate
        yield _Found(chosen.edge).with_fate(fate)
    # An attached endpoint keeps no history, so its edges are taken as they are today.
    today = list(_search(retriever, scorer, Question(askable(text), _WIDE)))
    attached = {item.document for each in today for item in each.edge.evidence if item.node is None}
    versions = versions_by(retriever.collection, "document", attached)
    attached &= {version.document for version in versions if version.current_at(trace.started)}
    held = [each for each in today if attached & _documents(each.edge) and not trace.question.as_of]
    for found in (*held, *_search(retriever, scorer, Question(text, _WIDE, as_of=trace.drawn_at))):
        outside = trace.question.documents and _documents(found.edge).isdisjoint(trace.question.documents)
        cause = (
            "the question was limited to other documents" if outside else "the question did not lead to it"
        )
        lost = WhyNot(NOT_RETRIEVED, f"the store held it, but {cause}.")
        yield found.with_fate(traced.get(found.edge.place) or traced.get(found.edge.triple) or lost)
    for found in today:
        yield found.with_fate(WhyNot(NEVER_EXTRACTED, "the store has it now, but did not at the time."))


def _documents(edge: Edge) -> set[NamedNode]:
    return {item.document for item in edge.evidence}


def _search(retriever: Retriever, scorer: Scorer, question: Question) -> Iterator[_Found]:
    for found in retriever.separately(question, partial(scorer, most=WIDE)):
        for rank, chain in enumerate(found.chains):
            if chain.wording and len(chain.units) == 1:
                yield _Found(chain.units[0].edge, chain.wording.text, rank < _MOST_CHECKED)
            yield from map(_Found, (*(each.edge for each in chain.edges), *chain.beside))
