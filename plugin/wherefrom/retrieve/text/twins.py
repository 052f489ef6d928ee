"""Documents and sections that are each about a thing of their own, such as the profiles of two sites.

Each reads as well as the other as an answer, so the question's names must tell them apart.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, takewhile

import numpy as np

from wherefrom.index.arrays import Array, firsts
from wherefrom.index.text.names import index_words, word
from wherefrom.retrieve.text.parsed import ParsedQuestion
from wherefrom.retrieve.text.proposals import Proposal
from wherefrom.retrieve.text.setting import is_always_capital
from wherefrom.retrieve.text.titles import undated

_OPENING = 2  # chunks, in which a report says what it is about
_EVERYWHERE = 0.5  # of the documents have the name of the organisation whose they are

Terms = frozenset[int]


class Twins:
    def __init__(
        self, asked: ParsedQuestion, places: Mapping[int, tuple[str, str]], names: Sequence[str]
    ) -> None:
        """`places` has the title and the section of each chunk that was found. `names` are the question's."""
        self._asked, self._places = asked, places
        self._terms, self._is_name = cache(_terms), cache(partial(is_always_capital, asked.index))
        self._titles = [*dict.fromkeys(self._terms(title) for title, _ in places.values())]
        self._sections = defaultdict[int, list[Terms]](list)  # by document
        for row, (_, section) in places.items():
            self._sections[asked.index.document[row]].append(self._terms(section))
        self._names = list(filter(self._is_rare, names))
        self._definite = asked.terms_in(_last_definite(asked.written))
        self._openings = defaultdict[tuple[str, ...], list[int]](list)  # by title
        for row in sorted(places):
            if asked.index.passages.number[row] <= _OPENING:
                self._openings[undated(places[row][0])].append(row)
        self.namesake = cache(self._of_a_namesake)
        self._of_a_twin, self._in_document = cache(self._of_a_twin_of), cache(self._in_document_of)

    def doubt(self, proposal: Proposal) -> str | None:
        rows = [each.row for each in proposal.path]
        if name := self._of_a_twin(rows[0]) or self._only_reached(proposal):
            return f"the closest text is about something else than “{name}”"
        if self._names and not self._has_a_name(np.any([self._in_document(row) for row in rows], axis=0)):
            return f"the closest text is from a document that never mentions “{self._names[0]}”"
        return None

    def _has_a_name(self, terms: Array) -> bool:
        return any(terms[self._asked.terms_in(name)].all() for name in self._names)

    def _in_chunk(self, row: int) -> Array:
        """Which of the question's terms it has. A title that is a file's name is not in the index."""
        return np.asarray((self._asked.strength[:, row] > 0) | self._asked.terms_in(self._places[row][0]))

    def _in_document_of(self, row: int) -> Array:
        documents = self._asked.index.document
        rows = slice(*documents.searchsorted([documents[row], documents[row] + 1]))
        return np.asarray(self._asked.strength[:, rows].any(axis=1) | self._in_chunk(row))

    def _only_reached(self, proposal: Proposal) -> str | None:
        """The question's name, if the chain says what is asked of something else, and merely ends there."""
        asked, first = self._asked, proposal.path[0].row
        if not self._names or asked.index.document[first] == asked.index.document[proposal.row]:
            return None
        had = self._in_chunk(first)
        adds = asked.terms_in(proposal.draft.core.text) & ~had & ~asked.is_proper
        return None if self._has_a_name(had) or adds.any() else self._names[0]

    def _of_a_twin_of(self, row: int) -> str | None:
        """A name of the question's that the chunk lacks, if it is about one that the question lacks."""
        asked = self._asked
        lacking = frozenset(asked.terms[asked.is_proper & ~self._in_chunk(row)].tolist())
        found = chain(self._of_other_sections(row, lacking), self._of_other_documents(row, lacking))
        wrong = next(found, None) if lacking else None
        return " ".join(asked.spelled(np.isin(asked.terms, [*wrong]))) if wrong else None

    def _of_other_sections(self, row: int, lacking: Terms) -> Iterator[Terms]:
        """Those that another heading has, which differs from the chunk's in names alone."""
        own = self._terms(self._places[row][1])
        for theirs in self._sections[self._asked.index.document[row]]:
            if lacking & theirs and self._is_unasked(own - theirs) and all(map(self._is_name, own ^ theirs)):
                yield lacking & theirs

    def _of_other_documents(self, row: int, lacking: Terms) -> Iterator[Terms]:
        """The same of two titles, but for terms that run through the chunk's own document."""
        asked, own = self._asked, self._terms(self._places[row][0])
        for theirs in (each for each in self._titles if lacking & each and own & each):
            sizes = len(own - theirs), len(theirs - own)
            is_alike = min(sizes) > 0 and max(sizes) <= len(own & theirs)
            is_unasked = is_alike and (own - theirs).isdisjoint(asked.terms.tolist())
            if is_unasked and False not in map(self._is_name, own ^ theirs):
                runs_through = asked.terms[asked.pervading[:, asked.index.document[row]] == 1]
                yield from filter(None, [(lacking & theirs).difference(runs_through.tolist())])

    def _of_a_namesake(self, row: int) -> str:
        """The "flood" of "the cost of the flood", if the chunk's document lacks it, and another of the same
        title opens with it."""
        asked, title = self._asked, self._places[row][0]
        named = self._definite & ~asked.terms_in(title)
        for other in self._openings[undated(title)]:
            theirs = named & self._in_chunk(other)
            if theirs.any() and not (theirs & self._in_document(row)).any():
                return " ".join(asked.spelled(theirs))
        return ""

    def _is_unasked(self, terms: Terms) -> bool:
        """Whether they have a name, and the question has none of their names."""
        names = set(filter(self._is_name, terms))
        return bool(names) and names.isdisjoint(self._asked.terms.tolist())

    def _is_rare(self, name: str) -> bool:
        documents = self._asked.index.document
        having = documents[self._asked.strength[self._asked.terms_in(name)].all(axis=0)]
        return len(firsts(having)) <= max(_EVERYWHERE * (documents[-1] + 1), 1)


def _last_definite(words: Sequence[str]) -> str:
    start = max((place + 1 for place, each in enumerate(words) if each.lower() == "the"), default=len(words))
    return " ".join(takewhile(lambda each: word(each).term, words[start:]))


def _terms(text: str) -> Terms:
    return frozenset(word(each).term for each in index_words(text)) - {0}
