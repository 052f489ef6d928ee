"""Stores a redacted trace under a new seal, which follows the old one, so every head digest stays valid."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Sequence

from pyoxigraph import NamedNode, Quad, RdfFormat, parse, serialize

from wherefrom.audit.chain import SealChain
from wherefrom.iris import TraceIris
from wherefrom.model.trace import INTERRUPTED
from wherefrom.store import Store
from wherefrom.store.base import batches
from wherefrom.store.describe import describe
from wherefrom.store.graphs import Graphs
from wherefrom.trace.digest import BOOKKEEPING, new_salt, redaction_proof
from wherefrom.trace.read import quads_of
from wherefrom.trace.seal import Heads, Seal, head_quads
from wherefrom.trace.steps import Steps
from wherefrom.vocab import WF

_MOST_QUADS = 2000  # in one request


def store_redacted(
    store: Store, iris: TraceIris, before: Sequence[Quad], redacted: set[Quad], mark: NamedNode
) -> None:
    """A trace that did not match its seal gets no new one, and so goes on failing."""
    session, chain = iris.session, SealChain(store, iris.session)
    home = next(quad.graph_name for quad in before if quad.predicate == WF.inTrace)
    assert isinstance(home, NamedNode)
    graphs = Graphs.holding(home)
    last = Heads.of(store)
    time = last.next_time()
    after = [quad for quad in redacted if quad.subject != session or quad.predicate not in BOOKKEEPING]
    after += describe(graphs.traces, session, (mark, time))
    after += describe(graphs.content, session, (WF.salt, new_salt()))
    sealing: list[Quad] = []
    heads: tuple[str, ...] = ()
    if not chain.mismatch(before):
        history = chain.history()
        if history:
            nonces, erased = redaction_proof(before, after)
            after += describe(graphs.content, session, (WF.keptNonces, nonces), (WF.erasedDigests, erased))
        else:  # killed, or in flight, in which case its recorder will see the redaction and stop
            after += Steps(iris, graphs).end(INTERRUPTED)
        heads = last.digests
        seal = Seal.over(session, after, heads, history[-1].digest if history else None, time=time)
        sealing = seal.quads() + head_quads([seal.digest])
    journal = b64encode(zlib.compress(serialize(after + sealing, format=RdfFormat.N_QUADS) or b"")).decode()
    _replace(store, session, {*before, *head_quads(heads)}, {*after, *sealing}, journal)


def finish_redactions(store: Store) -> None:
    """Those that a store without transactions left half done. A journal holds what its trace is to become."""
    for row in store.select("forget/journals.rq"):
        after = parse(zlib.decompress(b64decode(row["journal"].value)), RdfFormat.N_QUADS)
        _replace(
            store, row["session"], set(quads_of(store, TraceIris.parse(row["session"]))), set(after), None
        )


def _replace(
    store: Store, session: NamedNode, before: set[Quad], after: set[Quad], journal: str | None
) -> None:
    requests = list(batches([*(after - before), *(before - after)], _MOST_QUADS)) or [[]]
    for quads in requests:
        store.update(
            "forget/redact.ru",
            session=session,
            journal=journal if quads is requests[0] else None,
            new=[quad for quad in quads if quad in after],
            old=[quad for quad in quads if quad in before],
            last=quads is requests[-1],
        )
