"""Which of the chunks that were found may change what another says."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, partial

from wherefrom.catalog.edges import Source
from wherefrom.language.closed_classes import PAST, is_amending, months_in
from wherefrom.language.layout import QUOTED
from wherefrom.language.words import terms, tokens
from wherefrom.model.chains import Wording
from wherefrom.retrieve.text.amendments import on_the_same_matter
from wherefrom.retrieve.text.parsed import ParsedQuestion
from wherefrom.retrieve.text.titles import date_in, dateline, is_a_reply, undated


class Precedence:
    def __init__(
        self, asked: ParsedQuestion, sources: Mapping[int, Source], titles: Mapping[int, str]
    ) -> None:
        """Both are by chunk, and have the first chunk of each document."""
        self._asked, self._index, self._sources, self._titles = asked, asked.index, sources, titles
        # A number may choose an earlier text, as in "edition 1".
        self._is_of_now = all(each.isalpha() and each not in PAST for each in tokens(asked.text))
        self._is_dated = bool(date_in(asked.text) or months_in(asked.text))
        self._rows = defaultdict[int, list[int]](list)  # by document
        for row in sorted(sources):
            self._rows[int(asked.index.document[row])].append(row)
        self._said, self._dateline = cache(_said), cache(lambda row: dateline(sources[row]))
        self._dates = {title: date_in(title) for title in titles.values()}
        # Plain text has no title but its file's name, and its first heading says what it is.
        heads = ((rows[0], sources[rows[0]].origin.section or "") for rows in self._rows.values())
        self._amending = {titles[row] for row, head in heads if is_amending(f"{titles[row]} {head}")}
        self._in_series, self._newer = cache(self._rows_in_series), cache(self._rows_newer)
        self._related = cache(partial(on_the_same_matter, asked.index))

    def later_than(self, row: int) -> set[int]:
        """Those of a reply to it, of an amendment, or of a later document of its series, such as minutes."""
        document, parts = int(self._index.document[row]), self._index.passages.part
        is_quoted = QUOTED in (self._sources[row].origin.section or "")
        replies = (each for each in self._rows[document] if is_quoted and parts[each] < parts[row])
        return self._in_series(document).union(replies)

    def after(self, row: int) -> set[int]:
        """Those, and the chunks of any other document with a later date."""
        return self.later_than(row) | self._newer(int(self._index.document[row]))

    def may_cite(self, later: int, row: int) -> bool:
        """Whether a clause that a later chunk cites may be this one's. Most contracts have a 4.1."""
        if later in self.later_than(row):
            return True
        documents, title = self._index.document, self._titles[later]
        is_anothers = title in self._amending and any(self._follows(title, each) for each in self._dates)
        return not is_anothers and documents[later] in self._related(int(documents[row]))

    def is_an_amendment(self, row: int) -> bool:
        return self._titles[row] in self._amending

    def is_a_recital(self, row: int, sentence: str) -> bool:
        """Whether a question about the present would get what an amendment says was so before."""
        is_past = not {"was", "were"}.isdisjoint(tokens(sentence))
        return is_past and self.is_an_amendment(row) and PAST.isdisjoint(tokens(self._asked.text))

    def is_restated(self, earlier: Wording, later: Iterable[Wording]) -> bool:
        """Whether a question about the present is better put to a later text that says much the same."""
        if not self._is_of_now:
            return False
        own, asked = self._said(earlier), self._asked.terms_in(earlier.text)
        alike = (each for each in later if 2 * len(own & self._said(each)) > len(own | self._said(each)))
        return any(self._asked.terms_in(each.text)[asked].all() for each in alike)

    def _rows_in_series(self, document: int) -> set[int]:
        title, titles = self._titles[self._rows[document][0]], self._titles
        later = (rows for rows in self._rows.values() if self._follows(titles[rows[0]], title))
        return {row for rows in later for row in rows}

    def _rows_newer(self, document: int) -> set[int]:
        first = self._rows[document][0]
        return {row for rows in self._rows.values() if self._is_newer(rows[0], first) for row in rows}

    def _is_newer(self, later: int, earlier: int) -> bool:
        """By their first chunks. A question that gives a date has chosen among documents."""
        if self.is_an_amendment(later) and not self.is_an_amendment(earlier):
            return not () < self._dateline(later) < self._dateline(earlier)
        return not self._is_dated and () < self._dateline(earlier) < self._dateline(later)

    def _follows(self, later: str, earlier: str) -> bool:
        """By their titles."""
        if later in self._amending and earlier not in self._amending:
            own = set(terms(earlier))
            its = {term for word in undated(later) if not is_amending(word) for term in terms(word)}
            return 2 * len(own & its) > min(len(own), len(its))
        if self._is_dated or not self._dates[earlier] or undated(earlier) != undated(later):
            return False
        return (self._dates[earlier], is_a_reply(earlier)) < (self._dates[later], is_a_reply(later))


def _said(wording: Wording) -> frozenset[str]:
    """Its own words, less its numbers."""
    return frozenset(each for each in terms(wording.core.of(wording.text)) if each.isalpha())
