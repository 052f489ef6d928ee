"""The dates that a text gives, as people write them at the head of a document."""

import re

from wherefrom.language.closed_classes import MONTHS, months_in

Date = tuple[int, ...]  # the year, the month and the day, as far as they are given

_YEAR = r"(?P<year>(?:19|20)\d\d)(?!\d)"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])(?!\d)"
_SHORT = [each[:3] for each in MONTHS]
_MONTH = "|".join([*MONTHS, *map(str.upper, MONTHS), "Sept", *_SHORT])
_IN_DIGITS = re.compile(rf"(?<!\d){_YEAR}[-_ /](?P<month>0[1-9]|1[0-2])(?!\d)(?:[-_ /](?P<day>{_DAY}))?")
_IN_WORDS = re.compile(
    rf"(?:\b(?P<day>{_DAY})(?:\w\w)?(?: day)?(?: of)?[ -])?\b(?P<month>{_MONTH})\b\.?"
    rf"(?: (?P<later>{_DAY})(?:\w\w)?)?"
    rf"(?:,?[ -]{_YEAR}|(?(day)[ -]['’]?|(?(later)(?:/|,? ['’])| ['’]))(?P<short>\d\d)(?![\w:]|[.,]\d))"
)
# With full stops and a short year, it would be the number of a clause.
_EITHER_WAY = re.compile(rf"(?<![\d./-])({_DAY})([./-])({_DAY})\2((?:19|20)\d\d|(?<!\.)\d\d)(?![./-]?\d)")


def date_in(text: str) -> Date:
    """
    >>> date_in("minutes-2025-03-11.md"), date_in("Held on May 2nd, 2024"), date_in("Fees for 2023")
    ((2025, 3, 11), (2024, 5, 2), (2023,))
    """
    if found := _IN_DIGITS.search(text):
        return tuple(map(int, filter(None, found.groups())))
    if found := _IN_WORDS.search(text):
        days, month = filter(None, [found["day"] or found["later"]]), found["month"][:3].title()
        return _year(found["year"] or found["short"]), _SHORT.index(month) + 1, *map(int, days)
    years = re.findall(rf"\b{_YEAR}\b", text)
    return (int(years[-1]), *months_in(text)[-1:]) if years else ()


def readings_of(text: str) -> list[Date]:
    """Of its date, the earliest first. Figures alone may not show which is the day.

    >>> readings_of("Issued 08/04/24"), readings_of("the 4th day of Sept. 2024")
    ([(2024, 4, 8), (2024, 8, 4)], [(2024, 9, 4)])
    """
    date = date_in(text)
    if len(date) < 3 and (found := _EITHER_WAY.search(text)):
        one, other, year = int(found[1]), int(found[3]), _year(found[4])
        return sorted({(year, month, day) for month, day in ((one, other), (other, one)) if month <= 12})
    is_a_range = len(date) == 1 and re.search(rf"{_YEAR} ?(?:[-–/]|to) ?\d\d", text)
    return [date] if date and not is_a_range else []


def _year(written: str) -> int:
    year = int(written)
    return year if year > 99 else 1950 + (year - 50) % 100
