"""Documents and sections that are each about a thing of their own, such as the profiles of two sites.

Each reads as well as the other as an answer, so the question's names must tell them apart.
"""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from itertools import chain

import numpy as np

from wherefrom.index.arrays import Array, members
from wherefrom.index.text.names import index_words, word
from wherefrom.retrieve.text.parsed import ParsedQuestion

_MOST_CHUNKS = 40  # in which a word must have its capital, to be taken for a name
_EVERYWHERE = 0.5  # of the documents have the name of the organisation whose they are

Terms = frozenset[int]


class Twins:
    def __init__(self, asked: ParsedQuestion, places: Mapping[int, tuple[str, str]]) -> None:
        """`places` has the title and the section of each chunk that was found."""
        self._asked, self._places = asked, places
        self._terms, self._is_name = cache(_terms), cache(self._is_always_capital)
        self.mistaken = cache(self._mistaken)

    def _mistaken(self, row: int) -> str | None:
        """A name of the question's that the chunk lacks, if it is about one that the question lacks."""
        asked = self._asked
        lacking = asked.is_proper & (asked.strength[:, row] == 0) & ~asked.terms_in(self._places[row][0])
        elsewhere = (
            chain(self._of_other_sections(row), self._of_other_documents(row)) if lacking.any() else ()
        )
        return next(
            (" ".join(asked.spelled(lacking & each)) for each in elsewhere if (lacking & each).any()), None
        )

    def _of_other_sections(self, row: int) -> Iterator[Array]:
        """As masks of the question's terms, where two headings differ in names alone."""
        documents, own = self._asked.index.document, self._terms(self._places[row][1])
        others = {section for each, (_, section) in self._places.items() if documents[each] == documents[row]}
        for theirs in map(self._terms, sorted(others)):
            if self._is_unasked(own - theirs) and all(map(self._is_name, own ^ theirs)):
                yield np.isin(self._asked.terms, [*theirs - own])

    def _of_other_documents(self, row: int) -> Iterator[Array]:
        """Titles that differ only in names tell much. Other titles do if the whole document lacks a name."""
        asked, documents, own = self._asked, self._asked.index.document, self._terms(self._places[row][0])
        rows = slice(*documents.searchsorted([documents[row], documents[row] + 1]))
        # Where a question has no capitals, too many words pass for names.
        is_absent = ~asked.strength[:, rows].any(axis=1) & self._is_rare & asked.cased
        for theirs in map(self._terms, sorted({title for title, _ in self._places.values()})):
            is_theirs = np.isin(asked.terms, [*theirs - own]) & (asked.pervading[:, documents[row]] < 1)
            is_alike = len(own & theirs) >= max(len(own - theirs), len(theirs - own)) and not (
                own <= theirs or theirs <= own
            )
            if is_alike and False not in map(self._is_name, own ^ theirs):
                yield (is_theirs | is_absent) & (own - theirs).isdisjoint(asked.terms.tolist())
            elif self._is_unasked(own - theirs):
                yield is_theirs & is_absent

    def _is_unasked(self, terms: Terms) -> bool:
        """Whether they have a name, and the question has none of their names."""
        names = set(filter(self._is_name, terms))
        return bool(names) and names.isdisjoint(self._asked.terms.tolist())

    @cached_property
    def _is_rare(self) -> Array:
        documents = self._asked.index.document
        having = [len(np.unique(documents[own > 0])) for own in self._asked.strength]
        return np.asarray(np.array(having) <= max(_EVERYWHERE * (documents[-1] + 1), 1))

    def _is_always_capital(self, term: int) -> bool | None:
        """As "travel" is not, in the text of a "Travel Policy". None if only titles and headings have it."""
        index = self._asked.index
        passages = index.passages
        words, _ = members(passages.word_starts, index.term_row[index.postings(term)][:_MOST_CHUNKS])
        in_text = (passages.word_term[words] == term) & (passages.word_sentence[words] > 0)
        return bool(passages.word_capital[words][in_text].all()) if in_text.any() else None


def _terms(text: str) -> Terms:
    return frozenset(word(each).term for each in index_words(text)) - {0}
