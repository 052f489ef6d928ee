"""The extracted edges of chunks, each with its evidence."""

from collections import defaultdict
from collections.abc import Sequence

from pyoxigraph import NamedNode, Triple

from wherefrom.catalog.collection import Collection
from wherefrom.catalog.labels import Labels
from wherefrom.model.edges import Edge, Evidence
from wherefrom.model.text import Span
from wherefrom.store.describe import number, text


def edges_in(collection: Collection, chunks: Sequence[NamedNode], labels: Labels) -> list[Edge]:
    """In the order of `chunks`, then of the text. An edge that several of them state comes once, with the
    evidence of each. Takes three queries at most."""
    sources = {row["chunk"]: row for row in collection.select_each("catalog/sources.rq", chunks)}
    order = {chunk: place for place, chunk in enumerate(chunks)}
    rows = sorted(
        collection.select_each("catalog/edges.rq", chunks),
        key=lambda row: (order[row["chunk"]], int(row["offset"].value), row["evidence"].value),
    )
    evidence: dict[Triple, dict[object, Evidence]] = defaultdict(dict)
    for row in rows:
        source = sources.get(row["chunk"])
        if source is None:  # erased between the two queries
            continue
        start = int(row["offset"].value)
        span = Span(start, start + int(row["length"].value))
        # Two extractors that find one edge in one sentence have one piece of evidence between them.
        evidence[Triple(row["s"], row["p"], row["o"])].setdefault(
            (row["chunk"], span),
            Evidence(
                node=row["evidence"],
                found_in=row["chunk"],
                version=source["version"],
                document=source["document"],
                title=source["title"].value,
                sha256=source["sha256"].value,
                page=number(source["page"]),
                section=text(source["heading"]),
                chunk_index=int(source["index"].value),
                span=span,
                quote=span.of(source["text"].value),
            ),
        )
    label = labels.of(term for triple in evidence for term in triple)
    return [
        Edge(
            triple, (label[triple.subject], label[triple.predicate], label[triple.object]), (*found.values(),)
        )
        for triple, found in evidence.items()
    ]
