"""Finds the columns of loaded tables that refer to rows, as a database's foreign keys do.

A wrong join gives wrong answers, and a missed one only none. So numbers and short codes, which columns share
by chance, must be borne out by their headings.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import chain
from typing import NamedTuple

from wherefrom.language.closed_classes import SUPERIORS
from wherefrom.language.dictionary import is_english
from wherefrom.language.english import PREPOSITIONS, singular
from wherefrom.language.tables import COLUMN, identified, in_words
from wherefrom.language.words import tokens

_GAP, _ANY_GAP = re.compile(r"(?<=\D)[ -]|(?<=.)[ -](?=\D)"), re.compile("[ -]")
_LONG = 12  # characters, as an ISBN has
_TIME = re.compile(r"\d{4}-\d\d-\d\d")
_CODE = re.compile(r"\S+@\S+|(?=.*\d)(?=.*[A-Z])[^a-z]+|\d[\d-]{7,}")  # such as a number plate
_NUMBER = re.compile(r"[0-9]{1,18}(?:\.[0-9]+)?")
_SERIAL = 10_000  # the least number that two tables seldom both count from
_MOST_MET = 0.8  # of a column's cells; an export often leaves out the rows that some refer to
_MOST_ODD = 1000  # values, which a query must list
_SHORTEST = 3  # letters of a shortened word, such as the "cust" of "Cust No"

Pairs = set[tuple[str, str]]  # the keys of the subject and the value
Names = Callable[[str], Sequence[str]]  # of a node, the preferred one first


class Reference(NamedTuple):
    column: str
    key: str  # the column of the rows that it refers to
    heading: str
    key_heading: str
    table: str  # what those rows are called
    respelt: Sequence[Sequence[str]]  # values that are spelt otherwise than their keys, each with that
    strays: Sequence[str]  # values that refer to no row

    @property
    def said(self) -> str:
        """No file says that its column refers to another's, so the reader must be told."""
        strays = f", but for {len(self.strays):,} of its values that no row has" * bool(self.strays)
        return f"“{self.heading}” is joined to the “{self.key_heading}” of each {self.table}{strays}"


class _Column:
    def __init__(self, iri: str, cells: Pairs, names: Names) -> None:
        found = COLUMN.fullmatch(iri)
        assert found
        self.iri, self.cells, self.names = iri, cells, names
        self.table, self.is_first = f"{found[1]}rows", found[2] == "1"
        self.heading = next(iter(names(iri)), "")
        self.noun = identified(self.heading)
        self.words = tokens(in_words(self.heading) if self.noun is None else self.noun)
        self.counts = Counter(value for _, value in cells)
        self.codes = {value: _code(_text(value)) for value in self.counts}

    @cached_property
    def is_key(self) -> bool:
        """Values that merely happen to differ stand for no row: the towns of a few depots, the years of a
        budget, or the customers of some complaints."""
        if not 1 < len(self.cells) == len(self.counts):
            return False
        texts = [(row, _text(value)) for row, value in self.cells]
        if all(text in self.names(row) for row, text in texts):
            return True
        if self.noun is not None:
            return not self.words or _has(self.words[-1], [*chain(*self.table_names)])
        return all(_CODE.fullmatch(text) and not _TIME.match(text) for _, text in texts)

    @cached_property
    def table_names(self) -> list[list[str]]:
        return [words for name in self.names(self.table) if (words := tokens(in_words(name)))]

    @cached_property
    def is_common(self) -> bool:
        """Whether other columns may have the same values by chance. Numbers from 1 to 90,000 take in every
        salary, but not if they are only those from 88,000, or only one in a hundred."""
        codes = [code or "0" for code in self.codes.values()]
        if not all(map(_NUMBER.fullmatch, codes)):
            return max(map(len, codes)) == 1
        least, *_, most = sorted(map(float, 2 * codes))
        return least < _SERIAL or least / 10 < most - least < 100 * len(codes)

    def meant(self, key: "_Column") -> dict[str, str]:
        """The key that each value stands for. Where two keys have one code, as those of Salesforce may, a
        value must be spelt as its key is."""
        coded = {code: value for value, code in key.codes.items()}
        if len(coded) < len(key.codes):
            return {value: value for value in self.codes if value in key.codes}
        return {value: coded[code] for value, code in self.codes.items() if code in coded}

    def followed(self, key: "_Column") -> Pairs:
        """With the row that each value refers to in its place, if there is one."""
        rows, meant = {value: row for row, value in key.cells}, self.meant(key)
        return {(row, rows[meant[value]] if value in meant else value) for row, value in self.cells}


def references(columns: Mapping[str, Pairs], names: Names) -> Iterator[tuple[Reference, Pairs]]:
    """Each with its column's cells, as they lead to rows."""
    found = _candidates([_Column(iri, cells, names) for iri, cells in sorted(columns.items()) if cells])
    for column, keys in found.items():  # of two keys that meet, only one refers to the other
        for key in [each for each in keys if column in found[each]]:
            if _standing(column, keys[key]) < _standing(key, found[key][column]):
                del keys[key]
    for column, keys in found.items():
        ranks = {key: (not found[key], *rank) for key, rank in keys.items()}
        best = [key for key, rank in ranks.items() if rank == max(ranks.values())]
        if len(best) != 1:
            continue
        key, meant = best[0], column.meant(best[0])
        respelt = sorted(each for each in meant.items() if each[0] != each[1])
        strays = column.codes.keys() - meant
        if len(respelt) + len(strays) <= _MOST_ODD:
            labels = column.heading, key.heading, next(iter(names(key.table)), "row")
            yield Reference(column.iri, key.iri, *labels, respelt, sorted(strays)), column.followed(key)


def _candidates(columns: Sequence[_Column]) -> dict[_Column, dict[_Column, tuple[int, int]]]:
    """The keys that each may refer to, with how well its heading calls each, and the cells that meet."""
    headings, holders = defaultdict(set), defaultdict(list)
    for column in columns:
        headings[column.table].add(column.heading)
        for code in set(column.codes.values()) if column.is_key else ():
            holders[code].append(column)
    found = {}
    for column in columns:
        met: Counter[_Column] = Counter()
        for value, code in column.codes.items():
            for key in holders.get(code, ()):
                met[key] += column.counts[value]
        found[column] = {
            key: (_call(column, key), count)
            for key, count in met.items()
            if count >= _MOST_MET * len(column.cells) and _may_refer(column, key, headings)
        }
    return found


def _standing(column: _Column, rank: tuple[int, int]) -> tuple[object, ...]:
    """Higher for the one that rather refers: its heading calls the other's table, or it has fewer rows."""
    return rank[0], not column.is_first, -len(column.cells), column.iri


def _may_refer(column: _Column, key: _Column, headings: Mapping[str, Set[str]]) -> bool:
    if column.table == key.table:
        is_upward = not key.is_common or not SUPERIORS.isdisjoint(column.words)
        return column is not key and is_upward and _is_a_hierarchy(column, key)
    fewer, more = sorted((headings[each.table] - {each.heading} for each in (column, key)), key=len)
    if column.is_key and 2 * len(fewer & more) > len(fewer):  # two months of one export
        return False
    is_numbered = column.is_key and column.noun is not None  # as products and projects both are, from P001
    return _call(column, key) > 0 or not (key.is_common or is_numbered or len(column.counts) == 1)


def _is_a_hierarchy(column: _Column, key: _Column) -> bool:
    """As the managers of a staff list are, and the numbers of their offices are not."""
    try:
        TopologicalSorter({row: [above] for row, above in column.followed(key)}).prepare()
    except CycleError:
        return False
    return True


def _call(column: _Column, key: _Column) -> int:
    """How well a heading names the key's rows: by their table's name, the key's own, or a word of those."""
    *before, word = column.words or [""]
    is_qualified = not PREPOSITIONS.issuperset(before)  # as "From Site" is not
    if not word or (column.noun is None and key.is_common and (is_qualified or word.endswith("s"))):
        return 0  # "Orders" is how many, and "Sort Order" is none
    ways = [words[-1] for words in key.table_names], key.words[-1:], [*chain(*key.table_names)]
    return next((len(ways) - place for place, way in enumerate(ways) if _has(word, way)), 0)


def _has(word: str, words: Sequence[str]) -> bool:
    """A "cust" is a customer, but an age is no agent."""
    pairs = (sorted((singular(word), singular(each)), key=len) for each in words)
    return any(
        short == long or (len(short) >= _SHORTEST and long.startswith(short) and not is_english(short))
        for short, long in pairs
    )


def _code(text: str) -> str:
    """Without its case, leading zeros, spaces and hyphens. But -1 is not 1, nor is 11-2 1-12."""
    return (_ANY_GAP if len(text) >= _LONG else _GAP).sub("", text.lower()).lstrip("0")


def _text(value: str) -> str:
    return value[1:].rpartition('"')[0]
