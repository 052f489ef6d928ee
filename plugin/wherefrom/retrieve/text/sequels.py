"""Finds the sentences written later that could change what an answer says, and the signs that they do.

A change seldom has the question's words, as the first text did: "the MOQ drops to 12,000". So it is looked
for by the answer's own sentence too, once that is known.
"""

from collections.abc import Iterator
from functools import cache, partial
from math import isfinite, log, sqrt

import numpy as np

from wherefrom.index.arrays import Array, best
from wherefrom.index.text.names import index_words, word
from wherefrom.index.text.passages import SCALE, whole
from wherefrom.language.bands import amounts_in
from wherefrom.language.closed_classes import ADOPTING, CARDINALS, PROPOSING, REFUSING
from wherefrom.language.layout import Kind
from wherefrom.language.words import tokens
from wherefrom.model.chains import Chain, Sequel, Wording
from wherefrom.retrieve.text.amendments import amending_rows, clauses_cited
from wherefrom.retrieve.text.outline import Sentence
from wherefrom.retrieve.text.proposals import Proposal
from wherefrom.retrieve.text.quoting import Quoting
from wherefrom.retrieve.text.reading import Reading
from wherefrom.retrieve.text.routes import RouteStep
from wherefrom.retrieve.text.titles import has_dated_heading
from wherefrom.retrieve.text.units import Need, can_answer, heading_path, numbers_of

_MOST_CHUNKS = 16
_WORDS_TO_COSINE = 0.4


def sequels_of(first: Reading, quoting: Quoting, wording: Wording, span: str) -> list[Sequel]:
    """`span` is the reader's answer in the chain that has this wording."""
    if not first.precedence.has_order():
        return []
    proposal = quoting.proposed[wording]
    found = list(_Comparison(first, proposal.draft.core, span).sequels())
    # Of the steps that lead to it, only a numbered clause is looked up, in the texts that cite it.
    for step in (each.core for each in proposal.bridges):
        if numbers_of(step, first.sources[step.row].origin.section, set()):
            own = _Comparison(first, step, "", is_last=False).sequels()
            found += [each for each in own if each.signs["cites"]]
    return found


class _Comparison:
    def __init__(self, first: Reading, core: Sentence, span: str, *, is_last: bool = True) -> None:
        self._is_last = is_last  # of its chain
        asked, index = first.asked, first.asked.index
        self._asked, self._index, self._core, self._span = asked, index, core, span
        self._rarity, self._terms = cache(self._rarity_of), cache(_terms_of)
        self._vector = cache(self._vector_of)
        self._heading = _heading(first, core)
        self._said = f"{self._heading}: {core.text}"
        self._numbers = numbers_of(core, first.sources[core.row].origin.section, set())
        self._siblings = [each.text for each in first.outline.sentences[core.row] if each is not core]
        self._share = asked.rarity / max(asked.rarity.sum(), 1e-9)
        self._echoed = asked.terms_in(self._said) & ~asked.terms_in(first.titles[core.row])
        self._own, self._nearness = index.document == index.document[core.row], self._nearness_of_chunks()

        is_open = ~np.isin(index.document, first.precedence.documents_before(core.row))
        is_open[self._own] = has_dated_heading(first.sources[core.row].origin)
        is_open[core.row] = False
        is_open[[*first.precedence.later_than(core.row)]] = True
        rows = np.flatnonzero(is_open)
        nearest = rows[best(self._nearness[rows], _MOST_CHUNKS)].tolist()
        amending = (row for row in amending_rows(asked, [core.row]) if is_open[row])
        self._rows: list[int] = [*dict.fromkeys([*nearest, *amending])]
        self._reading = Reading(first.collection, asked, first.found, first.limits, [core.row, *self._rows])
        runs_through = asked.pervading[:, index.document[core.row]] == 1
        self._naming = asked.strength[asked.terms_in(self._reading.titles[core.row]) & runs_through]

    def sequels(self) -> Iterator[Sequel]:
        reading = self._reading
        for row in self._rows:
            if (order := reading.precedence.order(row, self._core.row)) is None:
                continue
            of_chunk = order | {"chunk_gap": float(self._nearness[self._rows[0]] - self._nearness[row])}
            of_chunk["stranger"] = self._lacks_a_name(row)
            own = reading.outline.sentences[row]
            for before, sentence in zip([None, *own], own, strict=False):
                if not sentence.head and can_answer(sentence):
                    lead = before.text if before else _heading(reading, sentence)
                    signs = of_chunk | self._by_words(sentence, lead) | self._by_values(sentence.text)
                    is_alike = any(map(signs.get, ("new_of_a_kind", "new_number", "new_name")))
                    is_under_it = _heading(reading, sentence) == self._heading != reading.titles[row]
                    signs["same_item"] = order["in_series"] and is_under_it and is_alike
                    yield Sequel(
                        sentence.text,
                        lead,
                        self._said,
                        max(reading.precedence.dates_of(row), default=()),
                        signs,
                        partial(self._by_meaning, sentence) if self._asked.embedder else None,
                        partial(self._quoted, sentence),
                    )

    def _lacks_a_name(self, row: int) -> bool:
        """Whether a chunk's document never has a word by which the question names the answer's."""
        document = self._index.document
        return not self._naming[:, document == document[row]].any(axis=1).all()

    def _nearness_of_chunks(self) -> Array:
        """To the question and to the answer."""
        index, terms = self._index, sorted(self._terms(self._said))
        near = self._asked.nearness.copy()
        scale = _WORDS_TO_COSINE / sqrt(max(sum(map(self._rarity, terms)), 1))
        for term in terms:
            postings = index.postings(term)
            near[index.term_row[postings]] += scale * self._rarity(term) * index.term_strength[postings]
        return near + self._to_chunks(self._said, slice(None)) if self._asked.embedder else near

    def _by_words(self, sentence: Sentence, lead: str) -> dict[str, float]:
        asked, share, echoed, text = self._asked, self._share, self._echoed, sentence.text
        setting = f"{_heading(self._reading, sentence)} {lead} {text}"
        own, near = asked.terms_in(text), asked.terms_in(setting)
        rival = max((self._likeness(each, text) for each in self._siblings), default=0)
        cited = clauses_cited(text) & self._numbers if self._numbers else set()
        signs = {
            "asked": share @ own,
            "asked_near": share @ (near & ~own),
            "rarest_lacking": (asked.rarity * (echoed & ~near)).max(initial=0),
            "echoes": (share * echoed) @ near / max(share @ echoed, 1e-9),
            "alike": self._likeness(self._said, setting),
            "liker_another": max(rival - self._likeness(self._core.text, text), 0),
            "proposes": bool(PROPOSING.search(f"{lead} {text}")),
            "row": sentence.paragraph.kind == Kind.ROW,
            "fragment": not sentence.is_ended,
            "cites": bool(cited) and self._reading.precedence.may_cite(sentence.row, self._core.row, cited),
        }
        return {name: float(value) for name, value in signs.items()}

    def _by_values(self, text: str) -> dict[str, float]:
        span, old = self._span, self._core.text
        had, has = _figures(span or old), _figures(text)
        new = has - _figures(old)
        of_a_kind = {unit for _, unit in had} & {unit for _, unit in new}
        is_a_name = span[:1].isupper() and not had
        return {
            "new_of_a_kind": bool(of_a_kind - {""}),
            "new_number": "" in of_a_kind,
            "other_kind": bool(had and new and not of_a_kind),
            "no_amount": bool(had)
            and not any(each in CARDINALS or each[0].isdigit() for each in tokens(text)),
            "old_and_new": bool(had & has and of_a_kind),
            "old_only": bool(had & has and not new),
            "keeps_span": bool(span) and self._terms(span) <= self._terms(text),
            "new_name": is_a_name and bool(self._asked.other_names_in(text) - self._terms(old)),
        }

    def _by_meaning(self, sentence: Sentence) -> dict[str, float]:
        """A change is nearer to the text that it changes than to any other."""
        text, document = sentence.text, self._index.document
        rivals = [row for row in self._rows if document[row] != document[sentence.row]]
        rows = np.array([self._core.row, *rivals, *np.flatnonzero(self._own)])
        rows = rows[rows != sentence.row]
        to_chunks, to_answer = self._to_chunks(text, rows), self._cosine(self._said, text)
        return {
            "to_question": self._cosine(self._asked.text, text),
            "to_answer": to_answer,
            "to_span": self._cosine(self._span, text) if self._span else 0,
            "nearer_a_neighbour": float(to_chunks[self._own[rows]].max() - to_chunks[0]),
            "nearer_another": float(max(to_chunks.max() - max(to_chunks[0], to_answer), 0)),
        }

    def _quoted(self, sentence: Sentence) -> tuple[Chain, str]:
        reading, row = self._reading, sentence.row
        draft, own = reading.drafter.draft(sentence), sentence.paragraph.sentences
        following = own[own.index(sentence) + 1 :][:1]
        deciding = [each for each in following if ADOPTING.search(each.text) or REFUSING.search(each.text)]
        reading.drafter.add_if_room(draft, deciding, Need.BESIDE)
        chains, quoting = reading.chains([Proposal(draft, row, [RouteStep(row, 0)], [])])
        return quoting(chains)[0].dated(reading.date_of(row)), reading.date_of(self._core.row) * self._is_last

    def _likeness(self, one: str, other: str) -> float:
        """The cosine of their terms."""
        first, second = self._terms(one), self._terms(other)
        if first.isdisjoint(second):
            return 0
        shared, *sizes = (
            sum(self._rarity(each) ** 2 for each in own) for own in (first & second, first, second)
        )
        return shared / sqrt(sizes[0] * sizes[1])

    def _rarity_of(self, term: int) -> float:
        postings, size = self._index.postings(term), len(self._index) + 10
        return log(size / max(postings.stop - postings.start, 1)) / log(size)

    def _cosine(self, one: str, other: str) -> float:
        return float(self._cosines(self._vector(one), other))

    def _to_chunks(self, text: str, rows: Array | slice) -> Array:
        return self._cosines(self._index.passages.vector[rows], text)

    def _cosines(self, vectors: Array, text: str) -> Array:
        assert self._asked.embedder
        return self._asked.embedder.comparable(np.vecdot(vectors, self._vector(text)) / SCALE**2)

    def _vector_of(self, text: str) -> Array:
        assert self._asked.embedder
        return whole(self._asked.embedder.embed_one(text))


def _figures(text: str) -> set[tuple[int, str]]:
    """In thousandths, with their units. A change "from £900 to £950" reads as a band, so each end counts.

    >>> sorted(_figures("up from £9 to £9.50, for those over 60"))
    [(9000, '£'), (9500, '£'), (60000, '')]
    """
    ends = ((end, each.unit) for each in amounts_in(text) for end in (each.low, each.high))
    return {(round(1000 * end), unit) for end, unit in ends if isfinite(1000 * end)}


def _terms_of(text: str) -> frozenset[int]:
    return frozenset(word(each).term for each in index_words(text)) - {0}


def _heading(reading: Reading, sentence: Sentence) -> str:
    """Or else its document's title."""
    row = sentence.row
    return heading_path(sentence, reading.sources[row].origin.section)[-1] or reading.titles[row]
