"""Ten times the data, made from one time: each further tenth has names and numbers of its own.

Ordinary words stay, so their postings grow as they would in a larger corpus, and nothing deduplicates.
"""

import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import pyoxigraph
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple

from wherefrom.vocab import RDFS

HUB_EDGES = 100_000
HUB_LABEL = "Grand Catalogue"

_WORD = re.compile(r"\w+")


def _cipher(seed: int) -> dict[int, int]:
    """Swaps vowels for vowels, consonants for consonants and digits for digits."""
    table: dict[int, int] = {}
    for group in ("aeiou", "bcdfghklmnprstvwz", "23456789"):
        swapped = "".join(random.Random(f"{seed}{group}").sample(group, len(group)))
        table |= str.maketrans(group + group.upper(), swapped + swapped.upper())
    return table


def more_text(corpus: Path, target: Path) -> Path:
    """Writes the nine further tenths."""
    records = [json.loads(line) for line in corpus.read_text("utf-8").split("\n") if line]
    counts = Counter(word for record in records for word in _WORD.findall(record["text"]))
    with target.open("w", encoding="utf-8") as output:
        for tenth in range(1, 10):
            table = _cipher(tenth)
            names = {
                word: word.translate(table)
                for word in counts
                if word.isdigit() or counts[word.lower()] < counts[word]
            }
            for record in records:
                renamed = {key: _renamed(record[key], names) for key in ("title", "text")}
                print(json.dumps({"id": f"{record['id']}:{tenth}", **renamed}), file=output)
    return target


def _renamed(text: str, names: dict[str, str]) -> str:
    return _WORD.sub(lambda word: names.get(word[0], word[0]), text)


def larger_graph(graph: Path, target: Path) -> Path:
    """Writes all ten tenths, and a hub that is one step from many of the first tenth's nodes."""
    pyoxigraph.serialize(
        _ten_times([quad.triple for quad in pyoxigraph.parse(path=graph)]), target, RdfFormat.TURTLE
    )
    return target


def _ten_times(triples: list[Triple]) -> Iterator[Triple]:
    hub, listed_in = NamedNode("urn:growth:hub"), NamedNode("urn:growth:listed_in")
    members: dict[object, None] = {}
    for tenth in range(10):
        table = _cipher(tenth)
        for triple in triples:
            if tenth:
                triple = Triple(
                    _moved(triple.subject, tenth, table),
                    triple.predicate,
                    _moved(triple.object, tenth, table),
                )
            if triple.predicate != RDFS.label and len(members) < HUB_EDGES:
                members[triple.subject] = None
            yield triple
    yield Triple(hub, RDFS.label, Literal(HUB_LABEL))
    yield from (Triple(member, listed_in, hub) for member in members)


def _moved(term: NamedNode | Literal, tenth: int, table: dict[int, int]) -> NamedNode | Literal:
    return (
        Literal(term.value.translate(table))
        if isinstance(term, Literal)
        else NamedNode(f"{term.value}-{tenth}")
    )
