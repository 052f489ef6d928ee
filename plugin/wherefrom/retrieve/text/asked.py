"""A question, read against one index: its weighted terms, its names, and its cosine to each chunk."""

import re
from dataclasses import dataclass

import numpy as np

from wherefrom.inference.embedder import Vectors
from wherefrom.language.words import written_words
from wherefrom.retrieve.text.arrays import Array, best, find
from wherefrom.retrieve.text.index import Index
from wherefrom.retrieve.text.names import Form, phrases, word
from wherefrom.retrieve.text.passages import SCALE, Role, whole

SURE = 0.5  # an anchor's sureness, from which it is taken for a name

_MOST_TERMS = 48  # the rarest; a pasted page would otherwise cost a pass over the index for each word
_MOST_ANCHORS = 16
# Words that hang one description on another, so that a question with more of them needs a longer chain.
_NESTING = frozenset(("of", "s", "whose", "that", "which", "where", "who", "when"))
# An answer does not repeat the "often" of "how often".
_MEASURE = re.compile(r"(?i)\b(how) (?:long|often|frequently|soon|quickly)\b")
_ASKS_WHAT_IT_IS = re.compile(
    r"(?i)(?:what (?:does|do) (.{1,60}?) (?:mean|stand for)"
    r"|(?:what(?: is|['’]s) (?:meant by|the (?:meaning|definition) of)|define) (.{1,60}?)"
    r"|(?:what|who)(?: is| was| are| were|['’]s) ((?:(?:an?|the) )?\S+(?: \S+){0,2}?))\W*"
)


@dataclass(frozen=True)
class Anchor:
    """A run of the question's words that is a name in the store."""

    key: int  # a position in Index.keys
    start: int
    end: int
    terms: Array  # 1 for each of the question's terms that it has
    sureness: float  # that the question means it as a name


class Asked:
    def __init__(self, text: str, index: Index, vector: Vectors | None) -> None:
        self.text, self.index, self.vector = text, index, vector
        thing = _ASKS_WHAT_IT_IS.fullmatch(text.strip())
        self.written = written_words(thing[thing.lastindex or 0] if thing else _MEASURE.sub(r"\1", text))
        # In "What is the capital of Peru?" the words are no one term.
        self.wants_definition = bool(thing) and not _NESTING & {*self.written}
        self.clauses = min(sum(each.lower() in _NESTING for each in self.written[1:]), 4)
        self.cased = _is_cased(written_words(text))

        stems = np.array([word(each).term for each in self.written], np.uint32)
        self.terms, self.counts = _rarest(index, np.unique(stems[stems != 0]))
        self.term_of_word = find(self.terms, stems)
        # From 0 to 1, which is a term that one chunk has. The few imagined chunks steady a small store.
        size = len(index) + 10
        self.rarity = np.log(size / np.maximum(self.counts, 1)) / np.log(size)
        known = self.rarity * (self.counts > 0)
        self.weight = known / np.sqrt(max(known.sum(), 1))
        self.strength, self.bm25 = self._matches()
        self.cosine = np.zeros(len(index), np.float32)
        if vector is not None:
            # Not `@`: BLAS would start threads that cost more than the product, and spin on afterwards.
            self.cosine = np.vecdot(index.passages.vector, whole(vector)) / SCALE**2

        self.anchors = self._anchors(opening=0 if thing else 1)
        self.named = np.zeros(len(self.terms))  # how surely each term is part of a name
        for anchor in self.anchors:
            self.named = np.maximum(self.named, anchor.terms * anchor.sureness)

    def spelled(self, terms: Array) -> list[str]:
        """The question's own words for some of its terms, which are given as a mask."""
        pairs = zip(self.term_of_word.tolist(), self.written, strict=True)
        return list({term: written for term, written in pairs if term >= 0 and terms[term]}.values())

    def is_anchored(self, row: int) -> bool:
        """Whether a chunk has a name that the question surely has."""
        return any(self.index.name_in(row, each.key) for each in self.anchors if each.sureness > SURE)

    def is_about(self, row: int) -> bool:
        """Whether such a name is in a chunk's title or heading."""
        found = (self.index.name_in(row, each.key) for each in self.anchors if each.sureness > SURE)
        return any(name and name[0] >= Role.CONTEXT for name in found)

    def _matches(self) -> tuple[Array, Array]:
        """How strongly each chunk has each term, and each chunk's BM25 score."""
        index = self.index
        strength, bm25 = np.zeros((len(self.terms), len(index)), np.float32), np.zeros(len(index))
        for place, term in enumerate(self.terms.tolist()):
            postings = index.postings(term)
            rows, strengths = index.term_row[postings], index.term_strength[postings]
            strength[place, rows] = strengths
            bm25[rows] += self.weight[place] * strengths
        return strength, bm25

    def _anchors(self, opening: int) -> list[Anchor]:
        """`opening` counts the words that have a capital only for starting the question."""
        index, words = self.index, [word(each) for each in self.written]
        keys, starts, lengths = phrases(np.array([each.form for each in words], np.uint32))
        places = find(index.keys, keys)
        found: list[Anchor] = []
        for hit in np.flatnonzero(places >= 0)[::-1].tolist():  # the longest first
            key, start, end = int(places[hit]), int(starts[hit]), int(starts[hit] + lengths[hit])
            terms = np.zeros(len(self.terms))
            terms[[term for term in self.term_of_word[start:end] if term >= 0]] = 1
            sureness = min(1, float(terms @ self.rarity)) * float(np.exp(-index.key_plainness[key]))
            if self.cased:
                capitals = [each.capital for each in words[max(start, opening) : end] if each.term]
                sureness = (1 + sureness) / 2 if capitals and capitals[0] else sureness / 3
            if any(other.start <= start and end <= other.end and self._is_whole(other) for other in found):
                sureness /= 4
            if terms.any() and all(other.key != key for other in found):
                found.append(Anchor(key, start, end, terms, sureness))
        return sorted(found, key=lambda anchor: -anchor.sureness)[:_MOST_ANCHORS]

    def _is_whole(self, anchor: Anchor) -> bool:
        first = self.index.key_starts[anchor.key]
        return bool(self.index.key_form[first] == Form.FULL or self.index.key_role[first] == Role.SUBJECT)


def _rarest(index: Index, terms: Array) -> tuple[Array, Array]:
    """The terms that are searched for, still sorted, and how many chunks have each."""
    place = find(index.terms, terms)
    counts = np.where(place >= 0, index.term_starts[place + 1] - index.term_starts[place], 0)
    kept = np.sort(best(-np.where(counts, counts, len(index) + 1), _MOST_TERMS))
    return terms[kept], counts[kept]


def _is_cased(written: list[str]) -> bool:
    """Whether its capitals tell names from other words, as they do not in "Who Owns the Mill?"."""
    small = [each for each in written if each.islower()]
    if not small or not any(each[0].isupper() for each in written[1:] if each != "I"):
        return False
    return not written[1][0].isupper() or any(word(each).term for each in small)
