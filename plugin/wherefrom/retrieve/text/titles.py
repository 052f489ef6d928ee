"""What a document is called and, where that does not tell it from others, its date."""

import re
from collections import Counter
from collections.abc import Mapping

from pyoxigraph import NamedNode

from wherefrom.catalog.edges import Source
from wherefrom.language.closed_classes import MONTHS, any_of, months_in

_FILE_NAME = re.compile(r"(\S+|.+)\.(?:[a-z]{2,4}|jsonl|markdown)", re.IGNORECASE)
_REPLY = re.compile(r"(?i)^(?:(?:re|fwd?): *)+")
_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?!\d)"
_IN_DIGITS = re.compile(rf"(?<!\d){_YEAR}[-_ ](?P<month>0[1-9]|1[0-2])(?!\d)(?:[-_ ](?P<day>{_DAY}))?")
_IN_WORDS = re.compile(
    rf"(?:\b(?P<day>{_DAY})(?:\w\w)? )?(?P<month>{any_of('months')})"
    rf"(?: (?P<later>{_DAY})(?:\w\w)?)?,? {_YEAR}"
)
_OPENING = 200  # characters, within which a document gives its own date
_LONGEST_DATELINE = 10  # words
_LINE_END = re.compile(r"\n|\. (?=[A-Z])")
_DATED = re.compile(rf"(?i){any_of('dating')}:? (?=(.{{20}}|.+))")

Date = tuple[int, ...]  # the year, the month and the day, as far as they are given


def dates_of(sources: Mapping[int, Source]) -> dict[NamedNode, str]:
    """By document, for those that share a title, as minutes and the mails of a thread do. `sources` must have
    the first chunk of each."""
    firsts = [each for each in sources.values() if each.origin.chunk_index == 1]
    sharing = Counter(_REPLY.sub("", each.origin.title) for each in firsts)
    dates = {}
    for first in firsts:
        origin = first.origin
        if sharing[_REPLY.sub("", origin.title)] > 1 and not date_in(origin.title):
            places = origin.section or "", origin.file_name, first.text[:_OPENING]
            if date := next((each for each in map(date_in, places) if len(each) > 1), None):
                dates[origin.document] = " ".join([*map(str, date[2:]), MONTHS[date[1] - 1], str(date[0])])
    return dates


def dateline(first: Source) -> Date:
    """The day or month that a document gives as its own, by its first chunk. A date in running text is more
    often that of what it tells of."""
    origin, places = first.origin, list[str]()
    for line in _LINE_END.split(first.text[: 2 * _OPENING]):
        places += [line.partition("(")[0]] if len(line.split()) <= _LONGEST_DATELINE else _DATED.findall(line)
    found = max(map(date_in, (origin.title, origin.section or "", origin.file_name, *places)), key=len)
    return found if found[1:] else ()


def title_of(source: Source, dates: Mapping[NamedNode, str]) -> str:
    """A file's name is read as words, since it may be all that says whose document it is."""
    name = _FILE_NAME.fullmatch(source.origin.title)
    title = re.sub(r"[-_]+", " ", name[1]) if name else source.origin.title
    return ", ".join(filter(None, (title, dates.get(source.origin.document))))


def date_in(text: str) -> Date:
    """
    >>> date_in("minutes-2025-03-11.md"), date_in("Held on May 2nd, 2024"), date_in("Fees for 2023")
    ((2025, 3, 11), (2024, 5, 2), (2023,))
    """
    if found := _IN_DIGITS.search(text):
        return tuple(map(int, filter(None, found.groups())))
    if found := _IN_WORDS.search(text):
        days = filter(None, [found["day"] or found["later"]])
        return int(found["year"]), MONTHS.index(found["month"]) + 1, *map(int, days)
    years = re.findall(rf"\b{_YEAR}\b", text)
    return (int(years[-1]), *months_in(text)[-1:]) if years else ()


def undated(title: str) -> tuple[str, ...]:
    """The words that the titles of a series have in common."""
    words = re.findall(r"\b[^\W\d]+", _REPLY.sub("", title))
    return tuple(each for each in words if each not in MONTHS)


def is_a_reply(title: str) -> bool:
    return bool(_REPLY.match(title))
