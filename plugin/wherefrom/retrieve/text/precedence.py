"""Which of the chunks that were found may change what another says."""

from collections.abc import Iterable, Mapping
from functools import cache

from wherefrom.language.closed_classes import PAST, is_amending, months_in
from wherefrom.language.layout import QUOTED
from wherefrom.language.words import terms, tokens
from wherefrom.model.chains import Wording
from wherefrom.retrieve.text.parsed import ParsedQuestion
from wherefrom.retrieve.text.titles import date_in, is_a_reply, undated


class Precedence:
    def __init__(self, asked: ParsedQuestion, places: Mapping[int, tuple[str, str]]) -> None:
        """`places` has the title and the section of each chunk."""
        self._asked, self._index, self._places = asked, asked.index, places
        # A number may choose an earlier text, as in "edition 1".
        self._is_of_now = all(each.isalpha() and each not in PAST for each in tokens(asked.text))
        self._said = cache(_said)
        self._dates = {title: date_in(title) for title, _ in places.values()}
        self._changing = {title for title, date in self._dates.items() if date or is_amending(title)}
        self._is_dated = bool(date_in(asked.text) or months_in(asked.text))

    def later_than(self, row: int) -> set[int]:
        """Those of a reply to it, of an amendment, or of a later document of its series, such as minutes."""
        documents, parts = self._index.document, self._index.passages.part
        title, section = self._places[row]
        later = {each for each in self._changing if each != title and self._changes(each, title)}
        if not (later or QUOTED in section):
            return set()
        return {
            other
            for other, (its_title, _) in self._places.items()
            if its_title in later
            or (QUOTED in section and documents[other] == documents[row] and parts[other] < parts[row])
        }

    def is_restated(self, earlier: Wording, later: Iterable[Wording]) -> bool:
        """Whether a question about the present is better put to a later text that says much the same."""
        if not self._is_of_now:
            return False
        own, asked = self._said(earlier), self._asked.terms_in(earlier.text)
        alike = (each for each in later if 2 * len(own & self._said(each)) > len(own | self._said(each)))
        return any(self._asked.terms_in(each.text)[asked].all() for each in alike)

    def _changes(self, later: str, earlier: str) -> bool:
        """By their titles. A question that gives a date has chosen among a series."""
        if is_amending(later) and not is_amending(earlier):
            own = set(terms(earlier))
            its = {term for word in undated(later) if not is_amending(word) for term in terms(word)}
            return 2 * len(own & its) > min(len(own), len(its))
        if self._is_dated or not self._dates[earlier] or undated(earlier) != undated(later):
            return False
        return (self._dates[earlier], is_a_reply(earlier)) < (self._dates[later], is_a_reply(later))


def _said(wording: Wording) -> frozenset[str]:
    """Its own words, less its numbers."""
    return frozenset(each for each in terms(wording.core.of(wording.text)) if each.isalpha())
