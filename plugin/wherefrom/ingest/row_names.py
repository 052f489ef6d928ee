"""What the rows of a table are called, by its own columns."""

import re
from collections.abc import Iterator, Sequence

from wherefrom.ingest.cell_values import AMOUNT, Cells
from wherefrom.language.english import singular
from wherefrom.language.tables import identified
from wherefrom.language.words import terms

Columns = Sequence[tuple[str, Cells]]  # each with its heading, in words

_SERIAL = re.compile(r"\d{5,}")
_NAME = re.compile(r"(?i)(?:(?P<noun>\w.*?) )?(?P<sort>name|title|desc(?:r|ription)?)")
_PARTS = [re.compile(f"(?i)(?:{each}) ?name") for each in ("first|given|fore", "last|family|sur")]
_LEADING = 3  # columns
_OF_ANY_ROW = "full display item"
_DISTINCT = 0.7  # the least share of names, where a few rows have namesakes


def row_noun(columns: Columns) -> str | None:
    """The "claim" of a first column "Claim No."."""
    noun = identified(columns[0][0]) if columns and _are_distinct(columns[0][1]) else None
    return noun and noun.lower()


def row_names(columns: Columns, nouns: Sequence[str]) -> list[Cells]:
    """A name for each row, and then a code, as far as the table has them."""
    codes = [cells for _, cells in columns if _are_words(cells) and _are_distinct(cells)]
    codes[:0] = (cells for heading, cells in columns[:1] if _are_numbers_of_rows(heading, cells))
    names = [
        cells
        for cells, may_repeat in _naming(columns, nouns)
        if _are_words(cells) and len(set(cells)) >= len(cells) * (_DISTINCT if may_repeat and codes else 1)
    ]
    return [*names[:1], *codes[:1]]


def _naming(columns: Columns, nouns: Sequence[str]) -> Iterator[tuple[Cells, bool]]:
    """Each with whether it may have namesakes. Of a table of risks, "Risk Title" names a row, and "Owner
    Name" does not. Nor do people's names far from the first column, which are of someone that it concerns."""
    own = {*terms(" ".join([*nouns, _OF_ANY_ROW]))}
    for place, (heading, cells) in enumerate(columns):
        if (found := _NAME.fullmatch(heading)) and own.issuperset(terms(found["noun"] or "")):
            yield cells, place < _LEADING and found["sort"].lower() == "name"
        elif singular(heading).lower() in map(str.lower, nouns):  # the "Campaign" of a table of campaigns
            yield cells, False
    parts = [[cells for heading, cells in columns[:_LEADING] if each.fullmatch(heading)] for each in _PARTS]
    for given, family in zip(*parts, strict=False):
        yield [f"{one} {other}".strip() for one, other in zip(given, family, strict=True)], True


def _are_words(cells: Cells) -> bool:
    return all(any(map(str.isalpha, cell)) and not AMOUNT.fullmatch(cell) for cell in cells)


def _are_numbers_of_rows(heading: str, cells: Cells) -> bool:
    is_serial = len(set(map(len, cells))) == 1 and all(map(_SERIAL.fullmatch, cells))
    return (is_serial or (identified(heading) is not None and all(cells))) and _are_distinct(cells)


def _are_distinct(cells: Cells) -> bool:
    return len(set(cells)) == len(cells)
