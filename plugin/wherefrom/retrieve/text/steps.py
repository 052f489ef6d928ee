"""The chunks that may come next in a chain, and how well each fits the question."""

from dataclasses import dataclass

import numpy as np

from wherefrom.retrieve.text.arrays import Array, find, members, ranges
from wherefrom.retrieve.text.asked import Asked
from wherefrom.retrieve.text.links import Links
from wherefrom.retrieve.text.names import Form
from wherefrom.retrieve.text.passages import Role
from wherefrom.retrieve.text.weights import Features

_OPENING_WORDS = 6  # stand for the title of a chunk that has none
_MOST_POSTINGS = 2000
_ABOUT = np.array([0, 0.25, 0.6, 1])  # by Role
_EXACT = np.array([1, 0.7, 0.3, 0.5])  # by Form


class Anchoring:
    """Which chunks are about, or mention, each name of the question."""

    def __init__(self, asked: Asked) -> None:
        index = asked.index
        keys = np.array([anchor.key for anchor in asked.anchors], np.int64)
        counts = index.key_starts[keys + 1] - index.key_starts[keys]
        postings, anchor = ranges(index.key_starts[keys], np.minimum(counts, _MOST_POSTINGS))
        self.rows, place = np.unique(index.key_row[postings], return_inverse=True)
        role, exact = index.key_role[postings], _EXACT[index.key_form[postings]]
        sureness = np.array([each.sureness for each in asked.anchors])
        # A last row of zeros stands for every other chunk.
        self.about, self.mentions = np.zeros((2, len(self.rows) + 1, len(keys)))
        self.about[place, anchor] = (
            _ABOUT[role] * exact * (sureness / np.maximum(index.key_rivals[keys], 1) ** 0.25)[anchor]
        )
        self.mentions[place, anchor] = exact * (sureness / (1 + np.log(counts) / 2))[anchor]
        terms = np.array([each.terms for each in asked.anchors]).reshape(len(keys), len(asked.terms))
        self.overlap = (terms @ terms.T) / terms.sum(axis=1)  # the share of a column's terms in a row's


@dataclass(frozen=True)
class Steps:
    """A row for each chunk, and a column for each term or name of the question."""

    rows: Array
    present: Array
    head: Array  # in its title, its heading or its first words
    together: Array  # in its best sentence, or its head
    about: Array
    mentions: Array
    features: Features  # those that do not depend on the chain so far
    source: int | None = None
    links: Links | None = None


def steps_to(
    asked: Asked, anchoring: Anchoring, rows: Array, source: int | None = None, links: Links | None = None
) -> Steps:
    passages, count = asked.index.passages, len(asked.terms)
    weight = asked.weight if source is None else asked.weight * (asked.strength[:, source] == 0)
    words, owner = members(passages.word_starts, rows)
    sentence, terms = passages.word_sentence[words], passages.word_term[words]
    first = passages.word_starts[rows]
    untitled = passages.word_sentence[np.minimum(first, len(passages.word_sentence) - 1)] > 0
    in_head = (sentence == 0) | (untitled[owner] & (words - first[owner] < _OPENING_WORDS))
    head_size = np.bincount(owner[in_head & (terms != 0)], minlength=len(rows))
    term = find(asked.terms, terms)
    hits = np.flatnonzero(term >= 0)
    words, owner, sentence, term, in_head = (
        words[hits],
        owner[hits],
        sentence[hits],
        term[hits],
        in_head[hits],
    )

    head = np.zeros((len(rows), count))
    head[owner[in_head], term[in_head]] = 1
    by_sentence = np.zeros((len(rows), int(sentence.max(initial=0)) + 1, count))
    by_sentence[owner, sentence, term] = 1
    by_sentence = np.maximum(by_sentence, head[:, None])
    together = by_sentence[np.arange(len(rows)), (by_sentence @ weight).argmax(axis=1)]
    paired = np.zeros((len(rows), count))
    follows = np.flatnonzero((np.diff(words) <= 2) & asked.neighbours[term[:-1], term[1:]])
    paired[owner[follows], term[follows]] = paired[owner[follows], term[follows + 1]] = 1

    strength = asked.strength[:, rows].T
    features = {
        "bm25": asked.bm25[rows],
        "cosine": asked.cosine[rows],
        "paired": paired @ weight,
        "head_share": head.sum(axis=1) / np.maximum(head_size, 1),
        "opens": passages.number[rows] == 1,
    }
    if links:
        features |= links.features
        features["beyond_source"] = strength @ weight
    place = find(anchoring.rows, rows)
    return Steps(
        rows,
        strength,
        head,
        together,
        anchoring.about[place],
        anchoring.mentions[place],
        features,
        source,
        links,
    )
