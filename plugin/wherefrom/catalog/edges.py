"""The extracted edges of chunks, each with its evidence."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from urllib.parse import unquote

from pyoxigraph import NamedNode, Triple

from wherefrom import iris
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.labels import Labels, extracted_labels
from wherefrom.model.edges import Edge, Evidence
from wherefrom.model.text import Span
from wherefrom.store.describe import number, text
from wherefrom.vocab import PREDICATE_LABELS

_SPELLED = re.compile(rf"{iris.BASE}(?:entity|relation):([^:]+)")


@dataclass(frozen=True, eq=False)
class Source:
    """A chunk's text, and the part of the evidence that all its edges share."""

    chunk: NamedNode
    text: str
    origin: Evidence


def sources_of(collection: Collection, chunks: Iterable[NamedNode]) -> dict[NamedNode, Source]:
    """Takes one query. A chunk that has been erased is left out."""
    return {
        row["chunk"]: Source(
            row["chunk"],
            row["text"].value,
            Evidence(
                node=None,
                found_in=row["chunk"],
                version=row["version"],
                document=row["document"],
                title=row["title"].value,
                sha256=row["sha256"].value,
                page=number(row["page"]),
                section=text(row["heading"]),
                ocr=row["ocr"] is not None,
                chunk_index=int(row["index"].value),
            ),
        )
        for row in collection.select_each("catalog/sources.rq", chunks)
    }


def spelled_name(node: NamedNode) -> str | None:
    """The label of an extracted entity or relation, which its IRI spells unless the name is very long."""
    found = _SPELLED.fullmatch(node.value)
    return unquote(found[1].replace("_", " ")) if found else None


def spelled_labels(collection: Collection) -> Labels:
    """Asks the store only for the labels that are not spelled in their IRIs."""

    def fetch(nodes: list[NamedNode]) -> dict[NamedNode, str]:
        names = {node: spelled_name(node) or PREDICATE_LABELS.get(node) for node in nodes}
        stored = extracted_labels(collection).of(node for node, name in names.items() if name is None)
        return {node: name or stored[node] for node, name in names.items()}

    return Labels(fetch)


def edges_in(collection: Collection, chunks: Sequence[NamedNode], labels: Labels) -> list[Edge]:
    """In the order of `chunks`, then of the text. An edge that several of them state comes once, with the
    evidence of each."""
    sources = sources_of(collection, chunks)
    wholes = {sources[chunk]: Span(0, len(sources[chunk].text)) for chunk in chunks if chunk in sources}
    return edges_at(collection, wholes, labels, with_mentions=wholes)


def edges_at(
    collection: Collection,
    stretches: Mapping[Source, Span],
    labels: Labels,
    *,
    with_mentions: Container[Source],
) -> list[Edge]:
    """Only the edges whose evidence starts in these stretches. Takes one query, and one for new labels."""
    sources = {source.chunk: (place, source) for place, source in enumerate(stretches)}
    items = [
        (source.chunk, span.start, span.end, int(source in with_mentions))
        for source, span in stretches.items()
    ]
    rows = sorted(
        collection.select_each("catalog/edges.rq", items),
        key=lambda row: (sources[row["chunk"]][0], int(row["offset"].value), row["evidence"].value),
    )
    evidence: dict[Triple, dict[object, Evidence]] = defaultdict(dict)
    for row in rows:
        _, source = sources[row["chunk"]]
        start = int(row["offset"].value)
        span = Span(start, start + int(row["length"].value))
        # Two extractors that find one edge in one sentence have one piece of evidence between them.
        evidence[Triple(row["s"], row["p"], row["o"])].setdefault(
            (source.chunk, span),
            replace(source.origin, node=row["evidence"], span=span, quote=span.of(source.text)),
        )
    label = labels.of(term for triple in evidence for term in triple)
    return [
        Edge(
            triple, (label[triple.subject], label[triple.predicate], label[triple.object]), (*found.values(),)
        )
        for triple, found in evidence.items()
    ]
