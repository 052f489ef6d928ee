"""A question, read against one index: its weighted terms, its names, and its cosine to each chunk."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise, permutations

import numpy as np

from wherefrom.index.arrays import Array, best, find, members
from wherefrom.index.text.index import TextIndex
from wherefrom.index.text.names import NameForm, division_key, index_words, phrases, word
from wherefrom.index.text.passages import SCALE, Role, whole
from wherefrom.inference.embedder import DEFAULT, Embedder
from wherefrom.language.closed_classes import (
    DEGREES,
    ENGLISH,
    SUBORDINATORS,
    divisions_in,
    function_words,
    language_of,
)
from wherefrom.language.words import fold, is_unspaced
from wherefrom.retrieve.text.setting import opening_names, pervading

SURE = 0.5  # an anchor's sureness, from which it is taken for a name

_MOST_TERMS = 48  # the rarest; a pasted page would otherwise cost a pass over the index for each word
_MOST_ANCHORS = 16
_USUAL_STRENGTH = 0.6  # of a term that a chunk has once or twice
_WORDS_TO_COSINE = 0.4
_FOR_THE_NUMBER = 0.4
_FOR_THE_NAME = 0.1  # about what a name adds to a cosine
_STRADDLING = 0.1  # most pairs of ideographs straddle two words, so it means little that one is missing


@dataclass(frozen=True)
class Anchor:
    """A run of the question's words that is a name in the store."""

    key: int  # a position in TextIndex.keys
    start: int
    end: int
    terms: Array  # 1 for each of the question's terms that it has
    sureness: float  # that the question means it as a name


class ParsedQuestion:
    def __init__(self, text: str, index: TextIndex, embedder: Embedder | None) -> None:
        self.text, self.index, self.written = text, index, index_words(text)
        self.language = language_of(text)
        # To the default embedder all text in one foreign language is much alike, which would bury the words.
        if not index.passages.vector.size or (
            embedder and embedder.name == DEFAULT and self.language != ENGLISH
        ):
            embedder = None
        self.embedder = embedder
        folded = [fold(each) for each in self.written]
        self.clauses = min(sum(each in SUBORDINATORS for each in folded[1:]), 4)
        self.cased = _is_cased(self.written) and self.language != "de"  # where every noun has a capital

        little = function_words(self.language) if self.language != ENGLISH else frozenset()
        self.divisions = {number for _, number in divisions_in(text)}
        little |= {fold(index_words(phrase)[0]) for phrase, _ in divisions_in(text) if phrase[0].isalpha()}
        # An answer does not repeat the "often" of "how often".
        idle = [
            each in little or (before == "how" and each in DEGREES)
            for before, each in pairwise(["", *folded])
        ]
        stems = np.array([word(each).term for each in self.written], np.uint32) * ~np.array(idle, bool)
        self.terms, self.counts = _rarest(index, np.unique(stems[stems != 0]))
        self.term_of_word = find(self.terms, stems)
        self._places = {term: place for place, term in enumerate(self.terms.tolist())}
        self._analysed = cache(_words_and_terms)
        self.terms_in, self.other_names_in = cache(self._terms_in), cache(self._other_names_in)
        # From 0 to 1, which is a term that one chunk has. The few imagined chunks steady a small store.
        size = len(index) + 10
        self.rarity = np.log(size / np.maximum(self.counts, 1)) / np.log(size)
        for term, written in zip(self.term_of_word.tolist(), self.written, strict=True):
            if term >= 0 and not self.counts[term] and is_unspaced(written):
                self.rarity[term] = _STRADDLING
        known = self.rarity * (self.counts > 0)
        self.weight = known / np.sqrt(max(known.sum(), 1))
        self.strength, self.bm25 = self._matches()
        self.cosine = self._cosines(text, slice(None)) if embedder else np.zeros(len(index), np.float32)

        self.anchors = self._anchors()
        self.named = np.zeros(len(self.terms))  # how surely each term is part of a name
        for anchor in self.anchors:
            self.named = np.maximum(self.named, anchor.terms * anchor.sureness)

        self.pervading = pervading(index, self.terms, self.strength)
        capitals = self.term_of_word[[not (each.islower() or each.isdigit()) for each in self.written]]
        is_capital = np.isin(np.arange(len(self.terms)), capitals) & self.cased
        self._is_name: Array = (self.named > SURE / 2) | is_capital
        # A number counts with its name: "AQ-200".
        is_number = np.isin(np.arange(len(self.terms)), self.term_of_word[[*map(str.isdigit, self.written)]])
        self.is_proper: Array = self._is_name & (is_capital | is_number) if self.cased else self._is_name
        self.bm25_within, self.cosine_within = self._within_documents()
        self.nearness = self.cosine_within + _WORDS_TO_COSINE * self.bm25_within
        if self.divisions:
            self.nearness[self._numbered()] += _FOR_THE_NUMBER
        self._openings: dict[int, tuple[frozenset[int], Array]] = {}

    def subject_of(self, row: int, text: str) -> Array:
        """The question's names that a chunk's document opens with, and that so go without saying in a text of
        it. None do if the text has, in their place, another name that the document opens with."""
        document = int(self.index.document[row])
        if document not in self._openings:
            opening = frozenset(opening_names(self.index, np.array([document]))[0].tolist())
            opens = np.array([term in opening for term in self._places], bool)
            self._openings[document] = opening, self._is_name & opens & (self.pervading[:, document] == 1)
        opening, names = self._openings[document]
        is_its_own = self.other_names_in(text).isdisjoint(opening) or self.terms_in(text)[names].all()
        return names & is_its_own

    def side_of(self, text: str) -> int | None:
        """Which of two names that the question joins by "or" or "and" a text has, if it has only one."""
        has = self.terms_in(text)
        own = [place for place, terms in enumerate(self._sides) if has[terms].all()]
        return -1 - own[0] if len(own) == 1 else None  # below 0, so that it is no chunk's row

    @cached_property
    def _sides(self) -> tuple[Array, ...]:
        names = [each for each in self.anchors if each.sureness > SURE]
        for first, second in permutations(names, 2):
            between = [fold(each) for each in self.written[first.end : second.start]]
            if between[:1] in (["or"], ["and"]) and between[1:] in ([], ["the"]):
                return first.terms > 0, second.terms > 0
        return ()

    def without(self, terms: Array) -> str:
        """The question less some of its terms, and the little words among them."""
        places: list[int] = np.flatnonzero(np.append(terms, False)[self.term_of_word]).tolist()
        gone = {*places}
        for first, last in pairwise(places):
            gone.update(range(first, last) if (self.term_of_word[first + 1 : last] < 0).all() else ())
        gone.update(place - 1 for place in places if self.written[place - 1].lower() == "the")
        gone.update(place + 1 for place in places if self.written[place + 1 : place + 2] == ["s"])
        return " ".join(each for place, each in enumerate(self.written) if place not in gone)

    def _numbered(self) -> Array:
        """The chunks that have a section, clause or item with a number that the question gives."""
        index = self.index
        places = find(index.keys, np.array([division_key(each) for each in self.divisions], np.uint64))
        return np.asarray(index.key_row[members(index.key_starts, places[places >= 0])[0]])

    def _within_documents(self) -> tuple[Array, Array]:
        """Each chunk's scores, once the words that run through its document are taken as given."""
        bm25, cosine, document = self.bm25.copy(), self.cosine.copy(), self.index.document
        rows = np.flatnonzero(self.pervading.sum(axis=0)[document])
        given = self.pervading[:, document[rows]]
        bm25[rows] += self.weight @ (given * (_USUAL_STRENGTH - self.strength[:, rows]))
        names: Array = self._is_name & (self.pervading[:, (self.weight @ self.pervading).argmax()] == 1)
        if self.embedder and names.any() and not names.all():
            rows = rows[(given[names] == 1).all(axis=0)]
            cosine[rows] = self._cosines(self.without(names), rows) + _FOR_THE_NAME
        return bm25, cosine

    def _cosines(self, text: str, rows: Array | slice) -> Array:
        assert self.embedder
        vector = whole(self.embedder.embed_question(text))
        # Not `@`: BLAS would start threads that cost more than the product, and spin on afterwards.
        return self.embedder.comparable(np.vecdot(self.index.passages.vector[rows], vector) / SCALE**2)

    def spelled(self, terms: Array) -> list[str]:
        """The question's own words for some of its terms, which are given as a mask."""
        pairs = zip(self.term_of_word.tolist(), self.written, strict=True)
        return list({term: written for term, written in pairs if term >= 0 and terms[term]}.values())

    def term_places(self, text: str) -> list[int]:
        """For each word of a text that carries meaning, its place among the question's terms, or -1."""
        return [self._places.get(term, -1) for term in self._analysed(text)[1] if term]

    def _terms_in(self, text: str) -> Array:
        """Which of the question's terms a text has, as a mask."""
        has = set(self._analysed(text)[1])
        return np.array([term in has for term in self._places], bool)

    def _other_names_in(self, text: str) -> frozenset[int]:
        """The capitalised words of a text that are not the question's, nor merely its first."""
        names = [term * written[0].isupper() for written, term in zip(*self._analysed(text), strict=True)]
        return frozenset(names if names[1:2] and names[1] else names[1:]).difference(self._places, [0])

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

    def _anchors(self) -> list[Anchor]:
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
                capitals = [each.capital for each in words[max(start, 1) : end] if each.term]
                sureness = (1 + sureness) / 2 if capitals and capitals[0] else sureness / 3
            if any(other.start <= start and end <= other.end and self._is_whole(other) for other in found):
                sureness /= 4
            if terms.any() and all(other.key != key for other in found):
                found.append(Anchor(key, start, end, terms, sureness))
        return sorted(found, key=lambda anchor: -anchor.sureness)[:_MOST_ANCHORS]

    def _is_whole(self, anchor: Anchor) -> bool:
        first = self.index.key_starts[anchor.key]
        return bool(self.index.key_form[first] == NameForm.FULL or self.index.key_role[first] == Role.SUBJECT)


def _words_and_terms(text: str) -> tuple[list[str], list[int]]:
    written = index_words(text)
    return written, [each.term for each in map(word, written)]


def _rarest(index: TextIndex, terms: Array) -> tuple[Array, Array]:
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
