"""Finds what may amend a document. "In clause 4.1, for £250 substitute £600" has no word of a question about
that clause, so it is found by its title and the document's names, and matched by the clause's number."""

import re
from collections.abc import Sequence
from math import sqrt

import numpy as np

from wherefrom.index.arrays import Array, best, firsts, members
from wherefrom.index.text.index import TextIndex
from wherefrom.index.text.names import word
from wherefrom.language.closed_classes import AMENDING, DIVISIONS, MONTHS, any_of
from wherefrom.retrieve.text.parsed import ParsedQuestion
from wherefrom.retrieve.text.setting import opening_names, places_of

_MOST_CHUNKS = 6
_RARE = 3  # documents; in a larger collection, a name may be in more
_OFTEN = 0.2  # a project's name often follows the word "Project"
_MOSTLY = 0.6  # a firm's name has no capital in its mail addresses
_TERMS, _MONTHS, _DIVISIONS = (
    sorted({word(each).term for each in listed}) for listed in (AMENDING, MONTHS, DIVISIONS)
)
_NUMBER = r"\d+(?:\.\d+)*[a-z]?\b"
_CITATION = re.compile(
    rf"(?i)(?:{any_of('divisions', 's?')}\.? ?|§+ ?){_NUMBER}(?:(?:,| and| to) {_NUMBER})*"
)


def on_the_same_matter(index: TextIndex, document: int) -> set[int]:
    """The documents that have a rare name with which this one opens, such as a party's or a project's."""
    count, found = index.document[-1] + 1, set[int]()
    most = max(min(count / 2, 2 * sqrt(count)), _RARE)
    opening, _ = opening_names(index, np.array([document]))
    for term in set(opening.tolist()).difference([0], _MONTHS):
        having = index.document[index.term_row[index.postings(term)]]
        if 1 < len(having := having[firsts(having)]) <= most and _tells_a_name(index, term):
            found.update(having.tolist())
    return found - {document}


def _tells_a_name(index: TextIndex, term: int) -> bool:
    """Whether it is the first word of one, as neither the "Limited" of a firm nor an opening "Dated" is."""
    passages, words = index.passages, places_of(index, term)
    if not len(inner := words[passages.word_sentence[words - 1] == passages.word_sentence[words]]):
        return not len(words)
    is_capital = passages.word_capital[inner]
    follows_one = passages.word_capital[inner - 1] & (passages.word_term[inner - 1] != 0)
    return bool((is_capital & ~follows_one).mean() >= _OFTEN and is_capital.mean() >= _MOSTLY)


def amending_rows(asked: ParsedQuestion, leading: Sequence[int]) -> list[int]:
    """Chunks of the documents that open with an amending word, and are on the matter of a leading chunk or
    have a term of its title. Those that cite a clause come first."""
    index = asked.index
    having = np.unique(index.document[_rows_with(index, _TERMS)])
    names, owner = opening_names(index, having)
    amending = having[owner[np.isin(names, _TERMS)]]
    if not (leading and len(amending)):
        return []
    rows = np.flatnonzero(np.isin(index.document, amending))
    terms, owner = _heads(index, rows)
    shared = np.zeros(len(rows))
    for place, row in enumerate(leading, 1):
        is_titled = np.bincount(owner, np.isin(terms, _heads(index, np.array([row]))[0]), len(rows)) > 0
        is_related = np.isin(index.document[rows], [*on_the_same_matter(index, index.document[row])])
        shared = np.maximum(shared, (is_titled + 2 * is_related) / place)
    promise = shared + asked.nearness[rows] + 2 * np.isin(rows, _rows_with(index, _DIVISIONS))
    return list(rows[shared > 0][best(promise[shared > 0], _MOST_CHUNKS)].tolist())


def clauses_cited(text: str) -> set[str]:
    """
    >>> sorted(clauses_cited("Sections 5.1 and 6.1 are amended, as is clause 2a."))
    ['2a', '5.1', '6.1']
    """
    return {each.lower() for cited in _CITATION.findall(text) for each in re.findall(_NUMBER, cited)}


def _rows_with(index: TextIndex, terms: Sequence[int]) -> Array:
    return np.unique(np.concatenate([index.term_row[index.postings(term)] for term in terms]))


def _heads(index: TextIndex, rows: Array) -> tuple[Array, Array]:
    """The terms of the chunks' titles and headings, and which of them each is from."""
    passages = index.passages
    words, owner = members(passages.word_starts, rows)
    kept = (passages.word_sentence[words] == 0) & (passages.word_term[words] != 0)
    return passages.word_term[words[kept]], owner[kept]
