"""What a document is called and, where that does not tell it from others, its date."""

import re
from collections import Counter
from collections.abc import Mapping

from pyoxigraph import NamedNode

from wherefrom.catalog.edges import Source
from wherefrom.language.closed_classes import MONTHS, any_of
from wherefrom.language.dates import Date, date_in, readings_of
from wherefrom.model.edges import Evidence

_FILE_NAME = re.compile(r"(\S+|.+)\.(?:[a-z]{2,4}|jsonl|markdown)", re.IGNORECASE)
_REPLY = re.compile(r"(?i)^(?:(?:re|fwd?): *)+")
_OPENING = 200  # characters, within which a document gives its own date
_LONGEST_DATELINE = 10  # words
_LINE_END = re.compile(r"\n|\. (?=[A-Z])| [|·] ")
_DATED = re.compile(rf"(?i){any_of('dating')}:? (?=(.{{1,40}}))")


def dates_of(sources: Mapping[int, Source]) -> dict[NamedNode, str]:
    """By document, for those that share a title, as minutes and the mails of a thread do. `sources` must have
    the first chunk of each."""
    firsts = [each for each in sources.values() if each.origin.chunk_index == 1]
    sharing = Counter(_REPLY.sub("", each.origin.title) for each in firsts)
    shared = (each for each in firsts if sharing[_REPLY.sub("", each.origin.title)] > 1)
    return {each.origin.document: date for each in shared if (date := date_to_show(each))}


def date_to_show(first: Source) -> str:
    """Beside its title, if that has none, and its date can be read in one way only."""
    date, *others = dateline(first) or [()]
    if others or len(date) < 2 or date_in(first.origin.title):
        return ""
    return " ".join([*map(str, date[2:]), MONTHS[date[1] - 1], str(date[0])])


def has_dated_heading(origin: Evidence) -> bool:
    """As a mail has, and an entry of a log."""
    return len(date_in(origin.section or "")) > 1


def dateline(first: Source) -> list[Date]:
    """The readings of the date that a document gives as its own, by its first chunk. A date in running text
    is more often that of what it tells of."""
    origin, places = first.origin, list[str]()
    for line in _LINE_END.split(first.text[: 2 * _OPENING]):
        places += [line.partition("(")[0]] if len(line.split()) <= _LONGEST_DATELINE else _DATED.findall(line)
    known = list[Date]()
    for readings in map(readings_of, (origin.title, origin.section or "", origin.file_name, *places)):
        # The first month stands, though a later line may add its day. A year alone gives way to any month.
        if readings and len(known[0] if known else ()) < len(readings[0]):
            is_open = not known or len(known[0]) == 1
            known = [each for each in readings if is_open or each[:2] == known[0]] or known
    return known


def title_of(source: Source, dates: Mapping[NamedNode, str]) -> str:
    """A file's name is read as words, since it may be all that says whose document it is."""
    name = _FILE_NAME.fullmatch(source.origin.title)
    title = re.sub(r"[-_]+", " ", name[1]) if name else source.origin.title
    return ", ".join(filter(None, (title, dates.get(source.origin.document))))


def undated(title: str) -> tuple[str, ...]:
    """The words that the titles of a series have in common."""
    words = re.findall(r"\b[^\W\d]+", _REPLY.sub("", title))
    return tuple(each for each in words if each not in MONTHS)


def is_a_reply(title: str) -> bool:
    return bool(_REPLY.match(title))
