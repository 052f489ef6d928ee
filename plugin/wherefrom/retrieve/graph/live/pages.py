"""Reads the label index of an attached graph in pages, so that a stored one need not be read again."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from pyoxigraph import Literal, NamedNode

from wherefrom.index.graph.axioms import CHARACTERISTICS, RELATING
from wherefrom.index.graph.indexing import IndexBuilder, is_nameable
from wherefrom.index.graph.terms import LABEL_NODES, LITERAL_FORM, LONGEST_NAME, key_of, naming_rank
from wherefrom.retrieve.graph.live.reader import AttachedReader
from wherefrom.retrieve.graph.live.samples import add_sample, read_sample
from wherefrom.retrieve.graph.source import MOST_ROWS
from wherefrom.store import Row
from wherefrom.vocab import RDF, RDFS

ROWS = 8_000  # in one request; Virtuoso's default cap is 10,000
MANY_ROWS = 96_000
_HASHES = 16**8
_PAIRED = ("pairs", "kinds")
KINDS = {"kinds": list(CHARACTERISTICS), "type": RDF.type}  # for graph/members.rq


@dataclass(frozen=True)
class Page:
    predicate: NamedNode
    side: str  # "pairs" for names and superclasses, "subjects" or "objects"; or "sample" or "kinds"
    low: int = 0
    high: int = _HASHES

    @property
    def values(self) -> dict[str, object]:
        """For attach/names.rq."""
        low, high = (f"{bound:08x}" if 0 < bound < _HASHES else "" for bound in (self.low, self.high))
        return {
            "predicate": self.predicate,
            "side": self.side,
            "low": low,
            "high": high,
            "longest": 2 * LONGEST_NAME,
        }

    def split(self, parts: int) -> Iterator["Page"]:
        bounds = [self.low + (self.high - self.low) * part // parts for part in range(parts + 1)]
        return (Page(self.predicate, self.side, *bounds[part : part + 2]) for part in range(parts))


def count_predicates(reader: AttachedReader) -> dict[str, int]:
    """In one query, which only a store in this process should be asked."""
    rows = reader.select("attach/predicates.rq", scope=reader.attachment.scope, limit=MOST_ROWS)
    return {row["p"].value: int(row["count"].value) for row in rows if row["p"]}


def page_size(counts: dict[str, int], reader: AttachedReader) -> int:
    """For each page the server goes through all of a predicate's edges, so a large graph has large pages."""
    return MANY_ROWS if max(counts.values()) > MANY_ROWS and reader.sends_at_once(MANY_ROWS) else ROWS


def plan(counts: dict[str, int], rows: int) -> list[Page]:
    """Names come first, so that nodes which have one need not be kept a second time."""
    pages: list[Page] = []
    for iri, count in sorted(counts.items()):
        predicate = NamedNode(iri)
        paired = naming_rank(predicate) is not None or predicate == RDFS.subClassOf
        for side in ["pairs"] if paired else ["subjects", "objects"]:
            pages += Page(predicate, side).split(1 + count * 5 // (rows * 4))
    return sorted(pages, key=lambda page: page.side != "pairs") + summary_plan(counts)


def summary_plan(counts: dict[str, int]) -> list[Page]:
    """The pages for the planner, which an index stored by release 0.1.0 lacks."""
    predicates = [NamedNode(iri) for iri in sorted(counts)]
    return [
        *(Page(each, "pairs") for each in predicates if each in (*RELATING, LITERAL_FORM, *LABEL_NODES)),
        *(Page(each, "kinds") for each in predicates if each == RDF.type),
        *(Page(each, "sample") for each in predicates),
    ]


class PageReader:
    def __init__(self, reader: AttachedReader, rows: int) -> None:
        self._reader = reader
        self._rows = rows
        self._seen: set[str] = set()

    def read(self, page: Page) -> str:
        """The page as JSON, without the nodes that earlier pages gave."""
        if page.side == "sample":
            return json.dumps(read_sample(self._reader, page.predicate), separators=(",", ":"))
        pairs, nodes = set(), set()
        for row in self._fetch(page):
            subject, value = (row["s"], row["o"]) if page.side in _PAIRED else (None, row[page.side[0]])
            if isinstance(subject, NamedNode) and isinstance(value, NamedNode | Literal):
                pairs.add((subject.value, key_of(value)))
            elif is_nameable(value) and (page.side != "pairs" or isinstance(value, Literal)):
                nodes.add(key_of(value))  # a blank node can be reached only through its name
        are_classes = page.predicate == RDF.type and page.side == "objects"
        content = {
            "predicate": page.predicate.value,
            "pairs": sorted(pairs),
            "nodes": sorted(nodes - self._seen),
            "classes": sorted(key for key in nodes if are_classes and key[0] != '"'),
        }
        self._seen.update(nodes, (subject for subject, _ in pairs))
        return json.dumps(content, separators=(",", ":"))

    def _fetch(self, page: Page) -> list[Row]:
        scope = self._reader.attachment.scope
        if page.side == "kinds":
            return self._reader.select("graph/members.rq", scope=scope, limit=MOST_ROWS, **KINDS)
        rows = self._reader.select("attach/names.rq", scope=scope, limit=self._rows, **page.values)
        if len(rows) < self._rows:
            return rows
        if (
            page.high - page.low < 2
        ):  # only blank nodes that share one name hash alike, and one of them will do
            return rows
        return [row for half in page.split(2) for row in self._fetch(half)]


def add_pages(builder: IndexBuilder, pages: Iterable[str], reader: AttachedReader, holder: str) -> None:
    """One of the pages gives the counts of the predicates."""
    read = list(map(json.loads, pages))
    counts: dict[str, int] = next((page["counts"] for page in read if "counts" in page), {})
    if not any("sampled" in page for page in read):
        read += map(json.loads, map(PageReader(reader, ROWS).read, summary_plan(counts)))
    for page in read:
        if "sampled" in page:
            add_sample(builder, page, counts[page["sampled"]], holder)
        elif "predicate" in page:
            builder.add_pairs(NamedNode(page["predicate"]), page["pairs"])
            builder.add_nodes(page["nodes"])
            for kind in page["classes"]:
                builder.class_role(kind)
