"""The classes and predicates of a collection's facts, for whoever is about to write SPARQL over them."""

from collections import Counter
from dataclasses import dataclass

from pyoxigraph import NamedNode

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.labels import local_name
from wherefrom.store import Row
from wherefrom.vocab import PREFIXES

_MOST_TERMS = 200
_LONGEST_EXAMPLE = 120


@dataclass(frozen=True)
class UsedTerm:
    iri: str
    label: str
    count: int  # of a class's members, or a predicate's triples
    example: str  # a member, or a value, as it is written in SPARQL


@dataclass(frozen=True)
class FactGraph:
    iri: str
    source: str


@dataclass(frozen=True)
class SchemaOutline:
    collection: str
    classes: list[UsedTerm]  # the most used first
    predicates: list[UsedTerm]
    complete: bool  # false if rarer terms are left out
    graphs: list[FactGraph]  # the named graphs that hold the current facts
    endpoints: list[str]  # attached: questions reach their triples, which are not in the store
    prefixes: dict[str, str]  # that every query may use


def outline(collection: Collection) -> SchemaOutline:
    sources = collection.select("page/graphs.rq")
    named = {row["facts"]: row["title"].value for row in sources if row["facts"]}
    named[collection.graphs.facts] = "extracted from the documents"
    classes, predicates = (
        list(collection.select_each("page/terms.rq", named, classes=kind)) for kind in (True, False)
    )
    return SchemaOutline(
        collection.name,
        _most_used(collection, classes, list(named)),
        _most_used(collection, predicates, list(named)),
        all(len({row["term"] for row in rows}) <= _MOST_TERMS for rows in (classes, predicates)),
        [FactGraph(graph.value, title) for graph, title in sorted(named.items(), key=lambda item: item[1])],
        sorted(row["title"].value for row in sources if not row["facts"]),
        dict(PREFIXES),
    )


def _most_used(collection: Collection, rows: list[Row], graphs: list[NamedNode]) -> list[UsedTerm]:
    counts: Counter[NamedNode] = Counter()
    for row in sorted(rows, key=lambda row: str(row["term"])):
        if isinstance(row["term"], NamedNode):
            counts[row["term"]] += int(row["count"].value)
    examples = {row["term"]: str(row["example"]) for row in rows}
    terms = dict(counts.most_common(_MOST_TERMS))
    preferred = [*collection.store.settings.languages, ""]

    def rank(row: Row) -> tuple[int, str]:
        language = (getattr(row["label"], "language", None) or "").partition("-")[0]
        return preferred.index(language) if language in preferred else len(preferred), str(row["label"])

    found = collection.select_each("page/labels.rq", terms, graphs=[*graphs, collection.graphs.labels])
    labels = {row["term"]: row["label"].value for row in sorted(found, key=rank, reverse=True)}
    return [
        UsedTerm(term.value, labels.get(term) or local_name(term), count, _cut(examples[term]))
        for term, count in terms.items()
    ]


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_EXAMPLE else text[:_LONGEST_EXAMPLE] + "…"
