"""Turns the scored sentences into candidate edges, each with the reason for it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from pyoxigraph import Triple

from wherefrom.catalog.edges import Source
from wherefrom.language.words import terms
from wherefrom.model.edges import Candidate, Edge
from wherefrom.model.text import Span
from wherefrom.retrieve.text.arrays import Array
from wherefrom.retrieve.text.asked import Asked
from wherefrom.retrieve.text.chains import Found
from wherefrom.retrieve.text.names import keys_of
from wherefrom.retrieve.text.reading import Pick
from wherefrom.retrieve.text.reasons import Reasons
from wherefrom.retrieve.text.sentences import Sentence, Sentences
from wherefrom.vocab import SKOS, WF

_USUAL = 50  # candidates; each costs time in the trace, and room in a model's context
# The kinds of edge that one sentence may have, the most telling first.
_LINKS, _BEARS, _NAMES_LINK, _STATES, _OTHER, _UNWANTED = range(6)
_MOST_SENTENCES = 26
_LIKELY = 0.03  # a chunk with less chance offers its best sentence only


def offered(found: Found, scored: Sentences, chances: Array, picks: Sequence[Pick]) -> list[Sentence]:
    """Every chunk's best sentence and the picks, then other good ones. Those of better chunks come first."""
    ranks = {row: rank for rank, row in enumerate(dict.fromkeys(each.row for each in scored.listed))}
    ordered = [scored.listed[place] for place in np.argsort(-chances, kind="stable")]
    leaders = {sentence.row: sentence for sentence in reversed(ordered)}
    others = [sentence for sentence in ordered if found.chances[sentence.row] >= _LIKELY]
    wanted = [*(pick.sentence for pick in picks), *leaders.values(), *others]
    kept = list(dict.fromkeys(wanted))[: max(_MOST_SENTENCES, len(picks) + len(leaders))]
    return sorted(kept, key=lambda sentence: ranks.get(sentence.row, len(ranks)))


def stretches(sentences: Sequence[Sentence], sources: Mapping[int, Source]) -> dict[Source, Span]:
    spans: dict[int, list[Span]] = defaultdict(list)
    for sentence in sentences:
        spans[sentence.row].append(sentence.span)
    return {sources[row]: Span(min(own).start, max(own).end) for row, own in spans.items()}


class Candidates:
    def __init__(
        self,
        asked: Asked,
        found: Found,
        sources: Mapping[int, Source],
        edges: Sequence[Edge],
        reasons: Reasons,
    ) -> None:
        self._asked, self._found, self._sources, self._reasons = asked, found, sources, reasons
        self._terms = set(terms(asked.text))
        self._edges: dict[object, list[Edge]] = defaultdict(list)
        for edge in edges:
            for item in edge.evidence:
                # The evidence that was found leads, because an answer quotes the first.
                evidence = (item, *(other for other in edge.evidence if other is not item))
                self._edges[item.found_in, item.span and item.span.start].append(
                    Edge(edge.triple, edge.labels, evidence)
                )

    def of(self, sentences: Sequence[Sentence], picks: Sequence[Pick], limit: int) -> tuple[Candidate, ...]:
        places = {pick.sentence: place for place, pick in enumerate(picks)}
        found: dict[Triple, tuple[int, Candidate]] = {}  # each with how readily it is left out
        seen: set[int] = set()
        for sentence in sentences:
            place = places.get(sentence)
            pick = None if place is None else picks[place]
            score = round(self._found.chances.get(sentence.row, 0.0), 4)
            for edge in self._stating(sentence, pick):
                earlier = found.get(edge.triple)
                is_placed = earlier is not None and earlier[1].place is not None
                # A statement is its sentence, but another edge may be the same as one from other words.
                if earlier and (is_placed or place is None):
                    continue
                if edge.evidence[0].span != sentence.span and place is not None:
                    found.setdefault(
                        edge.triple, (2, Candidate(edge, score, self._reasons.of(sentence, pick)))
                    )
                    continue
                spare = 0 if place is not None else 1 + (sentence.row in seen)
                found[edge.triple] = spare, Candidate(edge, score, self._reasons.of(sentence, pick), place)
                seen.add(sentence.row)
                place = None
        kept = set(sorted(found, key=lambda triple: found[triple][0])[: min(limit, max(_USUAL, len(picks)))])
        return tuple(candidate for triple, (_, candidate) in found.items() if triple in kept)

    def _stating(self, sentence: Sentence, pick: Pick | None) -> Iterator[Edge]:
        """The sentence's edges, starting with the one that best shows what it is wanted for."""
        edges = self._edges[self._sources[sentence.row].chunk, sentence.span.start]
        step = pick.leads_to if pick else None
        link = int(self._asked.index.keys[step.key]) if step else None

        wanted = self._terms.intersection(terms(sentence.text)) if len(edges) > 1 else set()

        def rank(edge: Edge) -> tuple[int, int]:
            subject, relation, value = edge.labels
            predicate = edge.triple.predicate
            if predicate == WF.statement:
                return _STATES, 0
            links = link is not None and any(key == link for key, _, _ in keys_of(value))
            if predicate == WF.mentions:
                return (_NAMES_LINK if links else _UNWANTED), 0
            asked_for = self._terms.intersection(terms(subject if predicate == SKOS.definition else relation))
            defines_other = predicate == SKOS.definition and (step or self._terms - asked_for)
            says_all = not step and wanted and wanted.issubset(terms(" ".join(edge.labels)))
            bears = says_all or (asked_for and not defines_other)
            return (_LINKS if links else _BEARS if bears else _OTHER), -len(asked_for)

        ranked = sorted(((rank(edge), edge) for edge in edges), key=lambda pair: (pair[0], pair[1].labels))
        return (edge for (grade, _), edge in ranked if grade != _UNWANTED)
