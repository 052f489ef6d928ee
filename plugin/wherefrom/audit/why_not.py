"""Finds the step at which a fact fell out of an answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pyoxigraph import NamedNode, Triple

from wherefrom.catalog.versions import versions_by
from wherefrom.errors import UsageError
from wherefrom.language import words
from wherefrom.model.edges import Edge, Limits, Question, askable
from wherefrom.model.trace import Trace
from wherefrom.retrieve import Retriever

NEVER_EXTRACTED, NOT_RETRIEVED = "never extracted", "not retrieved"
NOT_SELECTED, NOT_CITED, CITED = "not selected", "not cited", "cited"

_STAGES = (NEVER_EXTRACTED, NOT_RETRIEVED, NOT_SELECTED, NOT_CITED, CITED)
_WIDE = Limits(triple_limit=500, max_subgraph_size=1000)


@dataclass(frozen=True)
class WhyNot:
    verdict: str
    explanation: str
    edge: str | None = None  # the one that was taken to be the fact, so that the user can check
    source: str | None = None

    def to_json(self) -> dict[str, Any]:
        return dict(vars(self))


class _Fact:
    """The user's words. An edge states it if it has all of the names and numbers, and most of the rest."""

    def __init__(self, text: str) -> None:
        self._written = {term: word for word in words.written_words(text) for term in words.terms(word)}
        if not self._written:
            raise UsageError("--why-not needs some words of the fact")
        # Without capitals there is no telling a name from a paraphrase, so every word counts as one.
        self._essential = {
            term for term, word in self._written.items() if text.islower() or not word.islower()
        }

    def missing(self, text: str) -> set[str]:
        return self._written.keys() - words.terms(text)

    def is_stated(self, missing: set[str]) -> bool:
        return not missing & self._essential and 4 * len(missing) <= len(self._written)

    def is_near(self, missing: set[str]) -> bool:
        return 2 * len(missing) <= len(self._written)

    def spelt(self, terms: set[str]) -> str:
        return ", ".join(word for term, word in self._written.items() if term in terms)


def why_not(retriever: Retriever, trace: Trace, text: str) -> WhyNot:
    """Of the edges that match the words best, reports on the one that got furthest."""
    if trace.synthesis is None or trace.redacted:
        raise UsageError(
            f"this session is {'redacted' if trace.redacted else trace.status}, so it cannot say"
        )
    fact = _Fact(text)
    matches = sorted(
        ((fact.missing(wording), found) for wording, found in _known_edges(retriever, trace, text)),
        key=lambda match: (len(match[0]), -_STAGES.index(match[1].verdict)),
    )
    if stated := next((found for missing, found in matches if fact.is_stated(missing)), None):
        return stated
    explanation = "no edge of this collection has these words."
    if matches and fact.is_near(matches[0][0]):
        missing, nearest = matches[0]
        explanation += f" The nearest, which was {nearest.verdict}, lacks: {fact.spelt(missing)}."
        return WhyNot(NEVER_EXTRACTED, explanation, nearest.edge, nearest.source)
    return WhyNot(NEVER_EXTRACTED, explanation + " `wherefrom status` lists the files that failed.")


def _known_edges(retriever: Retriever, trace: Trace, text: str) -> Iterator[tuple[str, WhyNot]]:
    """The wording and the fate of the trace's edges, and of those that the fact's own words find."""
    assert trace.synthesis
    traced: dict[Triple | None, WhyNot] = {}
    for candidate in trace.candidates or ():
        where = f"it was candidate {candidate.rank} of {len(trace.candidates or ())}"
        traced[candidate.triple] = WhyNot(
            NOT_SELECTED, f"{where}, and the selector passed it over.", candidate.label
        )
        yield candidate.label, traced[candidate.triple]
    for number, chosen in enumerate(trace.edges, 1):
        if number in trace.synthesis.cited:
            found = _about(chosen.edge, CITED, f"the answer cites it as [{number}].")
        else:
            found = _about(
                chosen.edge, NOT_CITED, f"it was selected as edge {number}, but the answer left it out."
            )
        yield _wording(chosen.edge), found
    # An attached endpoint keeps no history, so its edges are taken as they are today.
    today = list(_search(retriever, Question(askable(text), _WIDE)))
    attached = {item.document for edge in today for item in edge.evidence if item.node is None}
    versions = versions_by(retriever.collection, "document", attached)
    attached &= {version.document for version in versions if version.current_at(trace.started)}
    held = [edge for edge in today if attached & _documents(edge) and not trace.question.as_of]
    for edge in (*held, *_search(retriever, Question(text, _WIDE, as_of=trace.drawn_at))):
        outside = trace.question.documents and _documents(edge).isdisjoint(trace.question.documents)
        cause = (
            "the question was limited to other documents" if outside else "the question did not lead to it"
        )
        found = traced.get(edge.triple) or WhyNot(NOT_RETRIEVED, f"the store held it, but {cause}.")
        yield _wording(edge), _about(edge, found.verdict, found.explanation)
    for edge in today:
        yield _wording(edge), _about(edge, NEVER_EXTRACTED, "the store has it now, but did not at the time.")


def _documents(edge: Edge) -> set[NamedNode]:
    return {item.document for item in edge.evidence}


def _search(retriever: Retriever, question: Question) -> Iterator[Edge]:
    return (candidate.edge for found in retriever.separately(question) for candidate in found.candidates)


def _wording(edge: Edge) -> str:
    return " ".join((*edge.labels, *edge.quotes))


def _about(edge: Edge, verdict: str, explanation: str) -> WhyNot:
    return WhyNot(verdict, explanation, f"({', '.join(edge.labels)})", edge.evidence[0].source_chain)
