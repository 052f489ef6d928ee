"""Which of the chunks that were found may change what another says."""

import re
from collections.abc import Mapping
from functools import lru_cache

from wherefrom.language.closed_classes import is_amending, months_in
from wherefrom.language.layout import QUOTED
from wherefrom.language.words import terms
from wherefrom.retrieve.text.parsed import ParsedQuestion

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")


class Precedence:
    def __init__(self, asked: ParsedQuestion, places: Mapping[int, tuple[str, str]]) -> None:
        """`places` has the title and the section of each chunk."""
        self._index, self._places = asked.index, places
        self._changing = {title for title, _ in places.values() if _YEAR.search(title) or is_amending(title)}
        self._is_dated = bool(_YEAR.search(asked.text) or months_in(asked.text))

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

    def _changes(self, later: str, earlier: str) -> bool:
        """By their titles. A question that gives a date has chosen among a series."""
        if is_amending(later) and not is_amending(earlier):
            own = set(terms(earlier))
            its = {term for word in _undated(later) if not is_amending(word) for term in terms(word)}
            return 2 * len(own & its) > min(len(own), len(its))
        dates = _date(earlier), _date(later)
        return not self._is_dated and () < dates[0] < dates[1] and _undated(earlier) == _undated(later)


@lru_cache(maxsize=1000)
def _date(title: str) -> tuple[int, ...]:
    years = _YEAR.findall(title)
    return (int(years[-1]), *months_in(title)[-1:]) if years else ()


def _undated(title: str) -> list[str]:
    return [each for each in re.findall(r"[^\W\d]+", title) if not months_in(f"{each} 1")]
