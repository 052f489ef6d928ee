"""Tells the words of a question that say which document is meant from those that say what is wanted of it.

A company's filing says "we", and its tables say nothing of the company at all. So a word that runs through a
document, or opens it, is taken to hold of every chunk, and the rest of the question tells the chunks apart.
"""

import numpy as np

from wherefrom.index.arrays import Array, find, members
from wherefrom.index.text.index import TextIndex
from wherefrom.language.layout import BODY

_SHORTEST = 3  # chunks; in a shorter document, every word runs through it
_THROUGHOUT = 0.3  # the share of a document's chunks
_OPENING = 40  # words, after the title and heading
_MOST_OPENINGS = 200
_MOST_CHUNKS = 40  # in which a word must have its capital, to be taken for a name


def pervading(index: TextIndex, terms: Array, strength: Array) -> Array:
    """From 0 to 1, for each term and each document."""
    sizes = np.bincount(index.document)
    found, is_long = np.zeros((len(terms), len(sizes)), np.float32), sizes >= _SHORTEST
    for place, own in enumerate(strength):
        counts = np.bincount(index.document[own > 0], minlength=len(sizes))
        found[place] = np.minimum((counts - 1).clip(0) / sizes / _THROUGHOUT, 1) ** 2 * is_long
    firsts = sizes.cumsum() - sizes
    documents = np.flatnonzero(is_long & (strength[:, firsts] > 0).any(axis=0))[:_MOST_OPENINGS]
    names, owner = opening_names(index, documents)
    own = find(terms, names)
    found[own[own >= 0], documents[owner[own >= 0]]] = 1
    return found


def opening_names(index: TextIndex, documents: Array) -> tuple[Array, Array]:
    """The terms of the capitalised words with which these documents begin, and which of them each is from.
    A table's first rows have none."""
    passages, rows = index.passages, index.document.searchsorted(documents.astype(np.int32))
    words, owner = members(passages.word_starts, rows)
    head = np.bincount(owner, passages.word_sentence[words] == 0, len(rows))
    ends = passages.word_starts[rows] + head + _OPENING * (passages.level[rows] <= BODY)
    kept = (words < ends[owner]) & passages.word_capital[words]
    return passages.word_term[words[kept]], owner[kept]


def is_always_capital(index: TextIndex, term: int) -> bool | None:
    """As "travel" is not, in the text of a "Travel Policy". None if only titles and headings have it."""
    words = places_of(index, term)
    return bool(index.passages.word_capital[words].all()) if len(words) else None


def places_of(index: TextIndex, term: int) -> Array:
    """Some of the words that are this term, outside titles and headings."""
    passages = index.passages
    words, _ = members(passages.word_starts, index.term_row[index.postings(term)][:_MOST_CHUNKS])
    return np.asarray(words[(passages.word_term[words] == term) & (passages.word_sentence[words] > 0)])
