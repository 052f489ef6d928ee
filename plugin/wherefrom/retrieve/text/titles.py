"""What the models are told that each document is called."""

import re
from collections import Counter
from collections.abc import Mapping
from urllib.parse import unquote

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

Date = tuple[int, ...]  # the year, the month and the day, as far as they are given


def titles_of(sources: Mapping[int, Source]) -> dict[int, str]:
    """Documents that have one title, as minutes and the mails of a thread do, are told apart by their dates.
    `sources` must have the first chunk of each."""
    firsts = {each.origin.document: each for each in sources.values() if each.origin.chunk_index == 1}
    sharing = Counter(_REPLY.sub("", _title(each)) for each in firsts.values())
    titles = {}
    for document, first in firsts.items():
        title = _title(first)
        if sharing[_REPLY.sub("", title)] > 1 and not date_in(title):
            places = (
                first.origin.section or "",
                unquote(document.value.rpartition("/")[2]),
                first.text[:_OPENING],
            )
            if date := next((each for each in map(date_in, places) if len(each) > 1), None):
                titles[document] = " ".join(
                    [f"{title},", *map(str, date[2:]), MONTHS[date[1] - 1], str(date[0])]
                )
    return {row: titles.get(each.origin.document) or _title(each) for row, each in sources.items()}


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


def _title(source: Source) -> str:
    """A file's name is read as words, since it may be all that says whose document it is."""
    name = _FILE_NAME.fullmatch(source.origin.title)
    return re.sub(r"[-_]+", " ", name[1]) if name else source.origin.title
