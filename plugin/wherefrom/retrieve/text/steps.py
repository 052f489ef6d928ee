"""The chunks that may come next in a route, and how well each fits the question."""

from dataclasses import dataclass

import numpy as np

from wherefrom.index.arrays import Array, find, firsts, members, ranges
from wherefrom.index.text.passages import Role
from wherefrom.retrieve.text.links import Links
from wherefrom.retrieve.text.parsed import ParsedQuestion
from wherefrom.retrieve.text.route_weights import Features

_OPENING_WORDS = 6  # stand for the title of a chunk that has none
_MOST_POSTINGS = 2000
_ABOUT = np.array([0, 0.25, 0.6, 1])  # by Role
_EXACT = np.array([1, 0.7, 0.3, 0.5])  # by NameForm


class Anchoring:
    """Which chunks are about, or mention, each name of the question."""

    def __init__(self, asked: ParsedQuestion) -> None:
        index = asked.index
        keys = np.array([anchor.key for anchor in asked.anchors], np.int64)
        counts = index.key_starts[keys + 1] - index.key_starts[keys]
        postings, anchor = ranges(index.key_starts[keys], np.minimum(counts, _MOST_POSTINGS))
        self.rows, place = np.unique(index.key_row[postings], return_inverse=True)
        role, exact = index.key_role[postings], _EXACT[index.key_form[postings]]
        sureness = np.array([each.sureness for each in asked.anchors])
        # A last row of zeros stands for every other chunk.
        self.about, self.mentions, self.singles_out = np.zeros((3, len(self.rows) + 1, len(keys)))
        self.singles_out[place, anchor] = exact * (sureness / counts)[anchor]
        self.introduces = np.zeros(len(self.rows) + 1)
        if len(keys):
            # A document says what a thing is where it first names it, or makes it a sentence's topic.
            # That counts as far as the thing is all that the question has.
            own = np.unique(place[anchor == 0])
            only = float(asked.anchors[0].terms @ asked.rarity / max(asked.rarity.sum(), 1e-9)) ** 4
            self.introduces[own[firsts(index.document[self.rows[own]])]] = only
            self.introduces[place[(anchor == 0) & (role == Role.TOPIC)]] = only
        self.about[place, anchor] = (
            _ABOUT[role] * exact * (sureness / np.maximum(index.key_rivals[keys], 1) ** 0.25)[anchor]
        )
        self.mentions[place, anchor] = exact * (sureness / (1 + np.log(counts) / 2))[anchor]
        terms = np.array([each.terms for each in asked.anchors]).reshape(len(keys), len(asked.terms))
        self.overlap = (terms @ terms.T) / terms.sum(axis=1)  # the share of a column's terms in a row's


@dataclass(frozen=True)
class NextSteps:
    """A row for each chunk, and a column for each term or name of the question."""

    rows: Array
    present: Array
    head: Array  # in its title, its heading or its first words
    together: Array  # in its best sentence, or its head
    about: Array
    mentions: Array
    singles_out: Array  # has a name that few other chunks have
    features: Features  # those that do not depend on the route so far
    source: int | None = None
    links: Links | None = None


def steps_to(
    asked: ParsedQuestion,
    anchoring: Anchoring,
    rows: Array,
    source: int | None = None,
    links: Links | None = None,
) -> NextSteps:
    passages, count = asked.index.passages, len(asked.terms)
    weight = asked.weight if source is None else asked.weight * (asked.strength[:, source] == 0)
    words, owner = members(passages.word_starts, rows)
    sentence, terms = passages.word_sentence[words], passages.word_term[words]
    first = passages.word_starts[rows]
    untitled = passages.word_sentence[np.minimum(first, len(passages.word_sentence) - 1)] > 0
    in_head = (sentence == 0) | (untitled[owner] & (words - first[owner] < _OPENING_WORDS))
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

    present = asked.strength[:, rows].T > 0
    features = {
        "bm25": asked.bm25[rows],
        "cosine": asked.cosine[rows],
        "bm25_within": asked.bm25_within[rows] - asked.bm25[rows],
        "cosine_within": asked.cosine_within[rows] - asked.cosine[rows],
        "opens": passages.number[rows] == 1,
    }
    if links:
        features |= links.features
    place = find(anchoring.rows, rows)
    features["introduces"] = anchoring.introduces[place]
    return NextSteps(
        rows,
        present,
        head,
        together,
        anchoring.about[place],
        anchoring.mentions[place],
        anchoring.singles_out[place],
        features,
        source,
        links,
    )
