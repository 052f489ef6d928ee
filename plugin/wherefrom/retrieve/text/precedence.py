"""Which of the chunks that were found may change what another says."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, partial
from itertools import product

from wherefrom.catalog.edges import Source
from wherefrom.language.closed_classes import PAST, is_amending, months_in
from wherefrom.language.dates import Date, date_in, readings_of
from wherefrom.language.layout import QUOTED
from wherefrom.language.words import terms, tokens
from wherefrom.model.chains import Wording
from wherefrom.retrieve.text.amendments import on_the_same_matter
from wherefrom.retrieve.text.parsed import ParsedQuestion
from wherefrom.retrieve.text.titles import dateline, has_dated_heading, is_a_reply, undated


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
        self.dates_of = cache(self._dates_of)
        self._dates = {title: date_in(title) for title in titles.values()}
        # Plain text has no title but its file's name, and its first heading says what it is.
        heads = ((rows[0], sources[rows[0]].origin.section or "") for rows in self._rows.values())
        self._amending = {titles[row] for row, head in heads if is_amending(f"{titles[row]} {head}")}
        self._in_series = cache(self._rows_in_series)
        self._related = cache(partial(on_the_same_matter, asked.index))

    def later_than(self, row: int) -> set[int]:
        """Those of a reply to it, of an amendment, or of a later document of its series, such as minutes."""
        document, parts = int(self._index.document[row]), self._index.passages.part
        is_quoted = QUOTED in (self._sources[row].origin.section or "")
        replies = (each for each in self._rows[document] if is_quoted and parts[each] < parts[row])
        return self._in_series(document).union(replies)

    def has_order(self) -> bool:
        """Whether any of the texts says when it was written, as those of an encyclopedia do not."""
        return bool(self._amending) or any(date[1:] for row in self._sources for date in self.dates_of(row))

    def documents_before(self, row: int) -> list[int]:
        return [each for each, rows in self._rows.items() if all(self._precedes(its, row) for its in rows)]

    def order(self, later: int, row: int) -> dict[str, float] | None:
        """The signs that one chunk was written after another. None if it was not."""
        in_series, is_newer = later in self.later_than(row), self._precedes(row, later)
        is_beside = self._index.document[later] == self._index.document[row]
        if not (in_series or is_newer) and (is_beside or self._precedes(later, row)):
            return None
        dates, its_dates = self.dates_of(row), self.dates_of(later)
        return {
            "in_series": in_series,
            "amendment": self._amends(later, row),
            "newer": is_newer,
            "answer_undated": not dates,
            "undated": not its_dates,
            "both_undated": not (dates or its_dates),
            "asks_a_date": self._is_dated,
            "asks_the_past": not PAST.isdisjoint(tokens(self._asked.text)),
        }

    def may_cite(self, later: int, row: int, numbers: Iterable[str]) -> bool:
        """Whether the clauses that a later chunk cites may be this one's. Most contracts have a 4.1, and
        another document's "item 3" is as often its own."""
        is_newer = self._precedes(row, later) and not self._is_dated
        is_after = is_newer or self._amends(later, row) or later in self.later_than(row)
        if not (is_after and (self.is_an_amendment(later) or any("." in each for each in numbers))):
            return False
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

    def _amends(self, later: int, row: int) -> bool:
        return self.is_an_amendment(later) and not self.is_an_amendment(row)

    def _dates_of(self, row: int) -> list[Date]:
        """The readings of its heading's date, as an entry of a log has one, or else of its document's."""
        origin = self._sources[row].origin
        return (
            readings_of(origin.section or "")
            if has_dated_heading(origin)
            else self._dateline(self.first_of(row))
        )

    def _precedes(self, one: int, other: int) -> bool:
        """However their dates are read. A year does not precede a day of it."""
        pairs = [*product(self.dates_of(one), self.dates_of(other))]
        return bool(pairs) and all(first[: len(second)] < second[: len(first)] for first, second in pairs)

    def first_of(self, row: int) -> int:
        """The first chunk of its document."""
        return self._rows[int(self._index.document[row])][0]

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
