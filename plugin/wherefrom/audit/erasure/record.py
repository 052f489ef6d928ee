"""Seals the fact of an erasure into the chain, and deletes the entries that named what it took."""

from wherefrom.audit.erasure.report import Erasure
from wherefrom.audit.erasure.survey import SUBGRAPH_LAYER, Survey
from wherefrom.store import Store
from wherefrom.store.base import batches
from wherefrom.trace.entries import ErasureRecord, erasure_records
from wherefrom.trace.seal import SEALS, Heads, Seal, head_quads


def put_on_record(store: Store, plan: Survey, done: Erasure) -> None:
    """A rerun that only finishes deleting adds no second record."""
    targets = [share.target for share in plan.shares.values()]
    nodes = [node for target in targets for node in target.versions]
    nodes += (node for share in plan.shares.values() for node in share.layers[SUBGRAPH_LAYER])
    entries = {row["entry"] for row in store.select_each("forget/entries.rq", nodes, seals=SEALS)}
    unrecorded = entries.difference(*(record.entries for record in erasure_records(store)))
    if (
        unrecorded
        or done.sessions
        or done.trimmed
        or done.failures
        or any(each.committed for each in targets)
    ):
        heads = Heads.of(store)
        record = ErasureRecord.new(
            heads.next_time(),
            unrecorded,
            documents=len(done.documents),
            versions=sum(len(target.versions) for target in targets),
            edges=done.edges,
            traces=len(done.sessions) + len(done.trimmed),
        )
        seal = Seal(record.iri, record.digest, record.time, heads.digests)
        quads = record.quads() + seal.quads() + head_quads([seal.digest])
        store.update("seal/append.ru", quads=quads, old_heads=head_quads(heads.digests))
    for some in batches(entries, store.most_values):
        store.update("forget/nodes.ru", nodes=some, graphs=[SEALS])
