"""The numbers and dates that the cells of a table stand for, however its program wrote them."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from pyoxigraph import Literal

from wherefrom.vocab import XSD

Cells = Sequence[str]

# No leading zero, which a code has. A comma parts thousands.
AMOUNT = re.compile(
    r"(-?)([$€£¥₹]?) ?((?:0|[1-9]\d{0,2}(?:,\d{3}){1,4}|[1-9]\d{0,14})(?:\.\d{1,15})?)"
    r"( [^\W\d]{1,4}| ?[%$€£])?"
)
_DECIMAL_COMMA = re.compile(r"\d,\d\d(?!\d)")
_DATE = re.compile(r"(\d\d?[-/. ]\w+[-/. ]|[^\W\d]+ \d\d?, )\d{4}\b")
_DAY_FIRST, _MONTH_FIRST = ("%d/%m/%Y", "%d-%m-%Y"), ("%m/%d/%Y", "%m-%d-%Y")
_EITHER = ("%d.%m.%Y", "%d-%b-%Y", "%d %b %Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y")
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")

log = logging.getLogger(__name__)


def values_of(cells: Cells) -> tuple[list[Literal | None], str]:
    """Numbers and their unit, if every cell that has a digit is an amount in one unit. Otherwise text."""
    swapped = str.maketrans(",.", ".,") if any(map(_DECIMAL_COMMA.search, cells)) else {}
    amounts = {
        cell: AMOUNT.fullmatch(re.sub(r"^\((.+)\)$", r"-\1", cell).translate(swapped))
        for cell in cells
        if any(map(str.isdigit, cell))
    }
    units = {found and found[2] + (found[4] or "").strip() for found in amounts.values()}
    numbers = {
        cell: Literal(
            found[1] + found[3].replace(",", ""), datatype=XSD.decimal if "." in found[3] else XSD.integer
        )
        for cell, found in amounts.items()
        if found and len(units) == 1
    }
    values = [numbers.get(cell) or (Literal(cell) if cell else None) for cell in cells]
    return values, (units.pop() or "") if numbers else ""


def with_iso_dates(columns: Sequence[Cells], table: str) -> list[Cells]:
    """One date such as 22/04/2024 tells the order of day and month for its whole table."""
    figures = ({cell for cell in cells if any(map(str.isdigit, cell))} for cells in columns)
    dated = {place: own for place, own in enumerate(figures) if own and all(map(_DATE.match, own))}
    written = set().union(*dated.values())
    orders = (_read(written, (*order, *_EITHER)) for order in (_DAY_FIRST, _MONTH_FIRST))
    dates, others = sorted(orders, key=len, reverse=True)
    if dates != others and not others.keys() < dates.keys():
        example = min(cell for cell in written if dates.get(cell) != others.get(cell))
        log.warning(
            "%s: its dates do not show whether %s has the day first, so they stay text", table, example
        )
        dates = _read(written, _EITHER)
    return [
        tuple(dates.get(cell, cell) for cell in cells)
        if place in dated and dated[place] <= dates.keys()
        else cells
        for place, cells in enumerate(columns)
    ]


def _read(cells: set[str], days: Sequence[str]) -> dict[str, str]:
    found, formats = {}, [(day, clock) for clock in _CLOCKS for day in days]
    for cell in cells:
        for day, clock in formats:
            with suppress(ValueError):
                time = datetime.strptime(cell, day + clock)
                found[cell] = time.isoformat() if clock else time.date().isoformat()
                formats.sort(key=(day, clock).__ne__)  # the next is most likely written alike
                break
    return found
