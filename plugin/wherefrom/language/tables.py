"""Which files and IRIs are those of tables, and what the heading of a column says of it."""

import re

from wherefrom.language.closed_classes import IDENTIFIERS

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
# As ingest/table_triples.py makes them.
TABLE, COLUMN = re.compile(r".*#(?:.*/)?rows"), re.compile(r"(.*#(?:.*/)?)col=(\d+)")
ROW = re.compile(r".*#(?:([^/]+)/(?:\d+/)?)?row=(\d+)")
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_IDENTIFIER = re.compile(rf"(?i)(?:(.*?) ?#|(?:(.*?) )?(?:{'|'.join(IDENTIFIERS)})\.?)")


def in_words(heading: str) -> str:
    return " ".join(CAMEL_HUMP.sub(" ", heading).replace("_", " ").split())


def identified(heading: str) -> str | None:
    """What its values are the numbers or codes of, if it says that they are such.

    >>> [*map(identified, ["ClientID", "Claim No.", "Permit #", "primary_doctor_id", "id", "Paid"])]
    ['Client', 'Claim', 'Permit', 'primary doctor', '', None]
    """
    found = _IDENTIFIER.fullmatch(in_words(heading))
    return found and (found[1] or found[2] or "")
