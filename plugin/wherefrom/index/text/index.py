"""Finds chunks by their words and by their names."""

from dataclasses import dataclass, fields

import numpy as np
from pyoxigraph import NamedNode

from wherefrom import iris
from wherefrom.index.arrays import Array, find, firsts
from wherefrom.index.cache import Arrays
from wherefrom.index.text.passages import Passages, Role

_K1, _B = 1.2, 0.6  # BM25's


@dataclass(frozen=True)
class TextIndex:
    passages: Passages  # in the order of their documents' IRIs, which is how ties break
    document: Array  # a number for each row's
    forms: Array  # of the words that are written, sorted
    terms: Array  # sorted; each has a list of postings
    term_starts: Array
    term_row: Array
    term_strength: Array  # BM25's share for the term's frequency, from 0 to 1
    keys: Array  # sorted; each has a list of postings, the chunks that are about it first
    key_starts: Array
    key_row: Array
    key_form: Array
    key_role: Array
    key_rivals: Array  # how many documents or sections are about it
    key_plainness: Array  # the log of how much more often its one word is written than is a name

    @classmethod
    def of(cls, passages: Passages) -> "TextIndex":
        document = np.zeros(len(passages), np.int32)
        document[firsts(passages.version)[1:]] = 1
        by_term = _by_term(passages)
        by_name = _by_name(passages, *by_term[:2])
        forms = np.sort(passages.word_form)  # np.unique hashes, which is much slower
        return cls(passages, document.cumsum(dtype=np.int32), forms[firsts(forms)], *by_term, *by_name)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "TextIndex":
        passages = Passages(**{column.name: arrays[column.name] for column in fields(Passages)})
        return cls(passages, *(arrays[column.name] for column in fields(cls)[1:]))

    @property
    def arrays(self) -> Arrays:
        own = {column.name: getattr(self, column.name) for column in fields(self)[1:]}
        return {column.name: getattr(self.passages, column.name) for column in fields(Passages)} | own

    def __len__(self) -> int:
        return len(self.passages)

    def chunk(self, row: int) -> NamedNode:
        version = NamedNode(self.passages.version[row].decode())
        return iris.chunk(version, self.passages.number[row])

    def name_in(self, row: int, key: int) -> tuple[Role, int] | None:
        """What a name is to a chunk, and the sentence that has it. `key` is a position in `keys`."""
        passages = self.passages
        names = slice(*passages.name_starts[row : row + 2])
        place = names.start + int(passages.name_key[names].searchsorted(self.keys[key]))
        if place == names.stop or passages.name_key[place] != self.keys[key]:
            return None
        written = passages.word_starts[row] + passages.name_place[place]
        return Role(passages.name_role[place]), int(passages.word_sentence[written])

    def postings(self, term: int) -> slice:
        (place,) = find(self.terms, np.array([term], np.uint32))
        return slice(*self.term_starts[place : place + 2]) if place >= 0 else slice(0, 0)


def _rows(starts: Array) -> Array:
    return np.arange(len(starts) - 1, dtype=np.int32).repeat(np.diff(starts))


def _by_term(passages: Passages) -> tuple[Array, Array, Array, Array]:
    kept = passages.word_term != 0
    rows = _rows(passages.word_starts)[kept]
    lengths = np.bincount(rows, minlength=len(passages))
    pairs = passages.word_term[kept].astype(np.uint64) << np.uint64(32) | rows.astype(np.uint64)
    pairs, counts = np.unique(pairs, return_counts=True)
    terms, rows = (pairs >> np.uint64(32)).astype(np.uint32), pairs.astype(np.int32)
    usual = max(lengths.sum(), 1) / max(len(lengths), 1)
    strength = counts / (counts + _K1 * (1 - _B + _B * lengths[rows] / usual))
    starts = firsts(terms)
    return terms[starts], np.append(starts, len(terms)), rows, strength.astype(np.float32)


def _by_name(passages: Passages, terms: Array, term_starts: Array) -> tuple[Array, ...]:
    order = np.lexsort((Role.SUBJECT - passages.name_role, passages.name_key))
    keys, roles = passages.name_key[order], passages.name_role[order]
    first = firsts(keys)
    starts = np.append(first, len(keys))
    rivals = np.bincount(_rows(starts), roles == Role.SUBJECT, len(first))
    term = find(terms, passages.name_term[order][first])
    written = np.where(term >= 0, term_starts[term + 1] - term_starts[term], 0)
    plainness = np.log(np.maximum(written / np.diff(starts), 1))
    rows, forms = _rows(passages.name_starts)[order], passages.name_form[order]
    return keys[first], starts, rows, forms, roles, rivals.astype(np.int32), plainness.astype(np.float32)
