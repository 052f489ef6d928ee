"""Decides whether the store supports an answer at all."""

import re
from math import log

import numpy as np

from wherefrom.language.names import mentions
from wherefrom.language.sentences import plainly_spaced
from wherefrom.language.words import is_unspaced, written_words
from wherefrom.retrieve.text.arrays import Array, best, find, members
from wherefrom.retrieve.text.asked import Asked
from wherefrom.retrieve.text.chains import Chain
from wherefrom.retrieve.text.names import Form, keys_of, word

_MOST_CHUNKS = 40  # in which a name's words are looked for side by side
_SLACK = 2  # other words that may stand among a name's
_FAINTEST = 0.12  # the cosine of unrelated texts is seldom above it
_CLEAR_MARGIN = 0.15
_INITIALS = re.compile("[A-Z]{2,3}s?")
_PLAIN_SHARE = 0.75  # of the question in one chunk, which is support whatever the embedder makes of it
_SHARE_BY_WORDS, _SHARE_WITH_A_NAME = 0.4, 0.25  # the least, without an embedder


def has_anything_in_common(asked: Asked) -> bool:
    is_near = len(asked.index.terms) > 0 and asked.cosine.max() >= _FAINTEST
    return bool(asked.counts.any() or is_near)


def refusal_of(asked: Asked, chain: Chain, nearest: float) -> str | None:
    """Why there is no answer, if so. `nearest` is the best cosine of a sentence, if any was embedded."""
    weight = _weights(asked)
    # Any two chunks share out a question's words. That counts only where a name ties them to it.
    tied = chain.rows[:1]
    for step in chain.steps[1:]:
        if step.source in tied or (step.source is None and asked.is_anchored(step.row)):
            tied.append(step.row)
    present = asked.strength[:, tied] > 0
    share = round(float(weight @ present.any(axis=1)), 4)
    if asked.vector is None:
        margin = share - (_SHARE_WITH_A_NAME if asked.is_anchored(tied[0]) else _SHARE_BY_WORDS)
    else:
        # The more chunks there are, the nearer the best of them comes to a question by chance.
        needed = min(0.16 + 0.038 * log(len(asked.index)), 0.46)
        cosine = max(float(asked.cosine[chain.rows].max()), nearest - 0.05)
        margin = cosine + share / 4 + 0.04 * (len(tied) > 1) - needed
    for name in _unknown_names(asked, chain):
        # Initials are as often an everyday word, like "PC", as a name.
        if not (_INITIALS.fullmatch(name) and asked.vector is not None and margin >= _CLEAR_MARGIN):
            return f"no document mentions “{name}”"
    supported = margin >= 0 or weight @ present[:, 0] >= _PLAIN_SHARE
    return None if supported else "no passage is near enough to the question"


def _weights(asked: Asked) -> Array:
    """Each term's share of the question. One that the store lacks counts as the rarest."""
    weight = asked.rarity.copy()
    for term, written in zip(asked.term_of_word.tolist(), asked.written, strict=True):
        # Most pairs of ideographs straddle two words, so it means little that one is missing.
        if term >= 0 and not asked.counts[term] and is_unspaced(written):
            weight[term] = 0.4
    return np.asarray(weight / (weight.sum() or 1))


def _unknown_names(asked: Asked, chain: Chain) -> list[str]:
    """The names in the question that the store never mentions."""
    if not asked.cased:
        return []
    text = plainly_spaced(asked.text)
    names = (span.of(text) for span in mentions(text) if span.start > 0 or " " in span.of(text))
    return [name for name in names if not _is_known(asked, chain, name)]


def _is_known(asked: Asked, chain: Chain, name: str) -> bool:
    index = asked.index
    for key, form, term in keys_of(name):
        (place,) = find(index.keys, np.array([key], np.uint64))
        if place < 0 or form > Form.SHORT:
            continue
        postings = slice(*index.key_starts[place : place + 2])
        rows = index.key_row[postings][(index.key_form[postings] == Form.FULL) | (form == Form.FULL)]
        # Somewhere in a large store, any initials stand for something else.
        if np.isin(chain.rows, rows).any() if term and form == Form.SHORT else len(rows):
            return True
    stems = np.array([word(each).term for each in written_words(name)], np.uint32)
    terms = np.unique(find(asked.terms, stems))
    return _written_together(asked, terms[terms >= 0], len(stems) + _SLACK)


def _written_together(asked: Asked, terms: Array, window: int) -> bool:
    if not len(terms):
        return True
    rows = np.flatnonzero(asked.strength[terms].all(axis=0))
    passages = asked.index.passages
    words, _ = members(passages.word_starts, rows[best(asked.bm25[rows], _MOST_CHUNKS)])
    seen = np.cumsum(passages.word_term[words] == asked.terms[terms, None], axis=1)
    seen = np.pad(seen, ((0, 0), (window, 0)))
    return bool((seen[:, window:] > seen[:, :-window]).all(axis=0).any())
