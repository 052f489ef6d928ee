"""Documents that are alike but for whom they are about, such as the profiles of two sites.

Each reads as well as the other as an answer, so the question's names must tell them apart.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np

from wherefrom.index.arrays import members
from wherefrom.index.text.names import index_words, word
from wherefrom.retrieve.text.parsed import ParsedQuestion

_MOST_CHUNKS = 40  # in which a word must have its capital, to be taken for a name


class Twins:
    def __init__(self, asked: ParsedQuestion, titles: Mapping[int, str]) -> None:
        """`titles` are those of the documents that were found, by their place in the index."""
        self._asked, self._titles = asked, titles
        self._terms, self._is_name = cache(self._terms_of), cache(self._is_always_capital)
        self.mistaken = cache(self._mistaken)

    def _mistaken(self, row: int) -> str | None:
        """A name of the question's that the chunk is not about, if it is of a twin that the question does not
        name. Either that is the other twin's name, or the whole document lacks it."""
        asked, documents = self._asked, self._asked.index.document
        lacking = asked.is_name & (asked.strength[:, row] == 0)
        if not lacking.any():
            return None
        title, named = self._terms(int(documents[row])), set(asked.terms.tolist())
        rows = slice(*documents.searchsorted([documents[row], documents[row] + 1]))
        for other in map(self._terms, self._titles):
            own, theirs = title - other, other - title
            is_alike = own and theirs and len(title & other) >= max(len(own), len(theirs))
            if is_alike and own.isdisjoint(named) and all(map(self._is_name, own | theirs)):
                wrong = lacking & (np.isin(asked.terms, [*theirs]) | ~asked.strength[:, rows].any(axis=1))
                if wrong.any():
                    return " ".join(asked.spelled(wrong))
        return None

    def _terms_of(self, document: int) -> frozenset[int]:
        return frozenset(word(each).term for each in index_words(self._titles[document])) - {0}

    def _is_always_capital(self, term: int) -> bool:
        """As "travel" is not, outside the title "Travel Policy"."""
        index = self._asked.index
        passages = index.passages
        words, _ = members(passages.word_starts, index.term_row[index.postings(term)][:_MOST_CHUNKS])
        in_text = (passages.word_term[words] == term) & (passages.word_sentence[words] > 0)
        return bool(passages.word_capital[words][in_text].all())
