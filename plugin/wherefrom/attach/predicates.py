"""Finds an endpoint's predicates and their sizes, without asking it to count all that it holds."""

from pyoxigraph import NamedNode

from wherefrom.errors import StoreError
from wherefrom.retrieve.graph.live.reader import AttachedReader

SAMPLE = 200_000  # triples that one request groups
MOST_TRIPLES = 50_000_000  # past this, reading the names would take days, and burden the server throughout


def count_predicates(reader: AttachedReader) -> dict[str, int]:
    """A sample that is not full is all that is left. A full one only names predicates to count."""
    scope = reader.attachment.scope
    counts: dict[NamedNode, int] = {}
    while True:
        rows = reader.select("attach/sample.rq", scope=scope, known=list(counts), limit=SAMPLE)
        found = {row["p"]: int(row["count"].value) for row in rows if row["p"]}
        if sum(found.values()) < SAMPLE:
            return {predicate.value: count for predicate, count in (counts | found).items()}
        if found.keys() & counts.keys():
            raise StoreError("the endpoint uses an invalid IRI as a predicate; leave out its graph")
        for predicate in sorted(found, key=found.__getitem__, reverse=True):
            room = MOST_TRIPLES - sum(counts.values())
            (row,) = reader.select("attach/count.rq", scope=scope, predicate=predicate, limit=room)
            if (count := int(row["count"].value)) >= room:
                raise StoreError(
                    f"the endpoint holds over {MOST_TRIPLES:,} triples, too many to read the names of; "
                    "choose graphs with --include"
                )
            counts[predicate] = count
