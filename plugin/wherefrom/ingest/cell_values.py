"""The numbers and dates that the cells of a table stand for, however its program wrote them."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from pyoxigraph import Literal

from wherefrom.language.closed_classes import MONTHS
from wherefrom.vocab import XSD

Cells = Sequence[str]

# No leading zero, which a code has. A comma parts thousands.
AMOUNT = re.compile(
    r"(-?)([$€£¥₹]?) ?((?:0|[1-9]\d{0,2}(?:,\d{3}){1,4}|[1-9]\d{0,14})(?:\.\d{1,15})?)"
    r"( [^\W\d]{1,4}| ?[%$€£])?"
)
_DECIMAL_COMMA = re.compile(r"\d,\d\d(?!\d)")
_NEGATIVE = re.compile(r"^\((.+)\)$|^(.+)-$")  # as accountants and SAP write them
_GROUPED = re.compile(r"\d{1,3}(?:[ '’]\d{3})+(?=\.\d)")  # only with decimals, which a phone number lacks
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_DATE = re.compile(r"(\d\d?[-/. ]\w+[-/. ]|[^\W\d]+ \d\d?, )\d{4}\b|\d{4}/\d\d?/")
_SHORT_YEAR = re.compile(r"(\d\d?/\d\d?/|\d\d?([- ])[A-Za-z]{3}\2)(\d\d)\b(?![/-])")
_TWO_NUMBERS = re.compile(r"(\d\d?)[/-](\d\d?)[/-]")
_NO_DATE = re.compile(r"00\W00\W0000|0000-00-00")
_FIRST_YEAR = 1950  # of those that two digits stand for, as in Excel
_DAY_FIRST, _MONTH_FIRST = ("%d/%m/%Y", "%d-%m-%Y"), ("%m/%d/%Y", "%m-%d-%Y")
_EITHER = ("%Y/%m/%d", "%d.%m.%Y", "%d-%b-%Y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y")
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")

log = logging.getLogger(__name__)


def has_decimal_commas(columns: Sequence[Cells]) -> bool:
    """One column with an amount such as 4,80 tells that the 2.000 of another is two thousand."""
    return any(
        any(map(_DECIMAL_COMMA.search, cells)) and all(_amounts(cells, True).values()) for cells in columns
    )


def _amounts(cells: Cells, swapped: bool) -> dict[str, re.Match[str] | None]:
    marks = str.maketrans(*((",.−", ".,-") if swapped else ("−", "-")))
    figures = (cell for cell in cells if any(map(str.isdigit, cell)))
    plain = {cell: _NEGATIVE.sub(r"-\1\2", cell).translate(marks) for cell in figures}
    return {
        cell: AMOUNT.fullmatch(_GROUPED.sub(lambda found: re.sub("[ '’]", ",", found[0]), text))
        for cell, text in plain.items()
    }


def values_of(cells: Cells, heading: str, *, decimal_commas: bool) -> tuple[list[Literal | None], str]:
    """Numbers and their unit, if every cell that has a digit is an amount in one unit. Otherwise text."""
    if {cell.upper() for cell in cells} == {"X", ""}:  # ticks
        return [Literal(True) if cell else None for cell in cells], ""
    amounts = _amounts(cells, decimal_commas)
    pointed = [cell for cell in amounts if "." in cell]
    if not decimal_commas and 0 < len(pointed) < len(amounts) and all(map(_THOUSANDS.fullmatch, pointed)):
        log.warning("in the column %s, the point of %s is taken for a decimal one", heading, pointed[0])
    units = {found and found[2] + (found[4] or "").strip() for found in amounts.values()}
    numbers = {
        cell: Literal(
            found[1] + found[3].replace(",", ""), datatype=XSD.decimal if "." in found[3] else XSD.integer
        )
        for cell, found in amounts.items()
        if found and len(units) == 1
    }
    odd = [cell for cell, found in amounts.items() if not found and not cell.isdecimal()]
    if odd and 2 * sum(map(bool, amounts.values())) >= len(amounts):
        log.warning(
            "the column %s stays text, and cannot be added up, since %s is no clear amount", heading, odd[0]
        )
    values = [numbers.get(cell) or (Literal(cell) if cell else None) for cell in cells]
    return values, (units.pop() or "") if numbers else ""


def with_iso_dates(columns: Sequence[Cells], table: str) -> list[Cells]:
    """One date such as 22/04/2024 tells the order of day and month for its whole table."""
    figures = ({cell for cell in cells if any(map(str.isdigit, cell))} for cells in columns)
    dated = {place: own for place, own in enumerate(figures) if all(map(_may_be_a_date, own))}
    written = set().union(*dated.values())
    days = (*_EITHER, *_order_of(written, table))
    read = {place: _read(own, days) for place, own in dated.items()}
    if any(_SHORT_YEAR.match(cell) for dates in read.values() for cell in dates):
        log.warning("%s: years of two digits are taken as %d to %d", table, _FIRST_YEAR, _FIRST_YEAR + 99)
    return [tuple(map(read.get(place, {}).get, cells, cells)) for place, cells in enumerate(columns)]


def _may_be_a_date(cell: str) -> bool:
    return bool(_DATE.match(cell) or _SHORT_YEAR.match(cell) or _NO_DATE.fullmatch(cell))


def _order_of(dates: set[str], table: str) -> Sequence[str]:
    """The formats of those that begin with two numbers, if it is clear which is the day."""
    pairs = {cell: (int(found[1]), int(found[2])) for cell in dates if (found := _TWO_NUMBERS.match(cell))}
    is_a_day = [any(pair[place] > len(MONTHS) for pair in pairs.values()) for place in (0, 1)]
    unclear = [cell for cell, (one, other) in pairs.items() if one != other]
    if unclear and is_a_day[0] == is_a_day[1]:
        example = min(unclear)
        log.warning(
            "%s: its dates do not show whether %s has the day first, so they stay text", table, example
        )
        return ()
    return _MONTH_FIRST if is_a_day[1] else _DAY_FIRST


def _read(cells: set[str], days: Sequence[str]) -> dict[str, str]:
    """Empty unless every one is a date."""
    found, formats = {}, [(day, clock) for clock in _CLOCKS for day in days]
    for cell in cells:
        if _NO_DATE.fullmatch(cell):
            found[cell] = ""
            continue
        for place, (day, clock) in enumerate(formats):
            with suppress(ValueError):
                time = datetime.strptime(_with_century(cell), day + clock)
                found[cell] = time.isoformat() if clock else time.date().isoformat()
                formats.insert(0, formats.pop(place))  # the next is most likely written alike
                break
        else:
            return {}
    return found


def _with_century(cell: str) -> str:
    if not (found := _SHORT_YEAR.match(cell)):
        return cell
    return f"{found[1]}{_FIRST_YEAR + (int(found[3]) - _FIRST_YEAR) % 100}{cell[found.end() :]}"
