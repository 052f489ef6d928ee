"""Stores a redacted trace under a new seal, which follows the old one, so every head digest stays valid."""

from collections import defaultdict
from collections.abc import Sequence

from pyoxigraph import NamedNode, Quad

from wherefrom.audit.chain import Chain
from wherefrom.iris import TraceIris
from wherefrom.model.trace import INTERRUPTED
from wherefrom.store import Store
from wherefrom.store.describe import describe, now
from wherefrom.store.graphs import Graphs
from wherefrom.trace.digest import BOOKKEEPING, new_salt, redaction_proof
from wherefrom.trace.seal import SEALS, Seal, digest_in, head_quads
from wherefrom.trace.steps import Steps
from wherefrom.vocab import RDF, WF


def store_redacted(store: Store, iris: TraceIris, before: Sequence[Quad], redacted: set[Quad]) -> None:
    """A trace that did not match its seal gets no new one, and so goes on failing."""
    session, chain = iris.session, Chain(store, iris.session)
    home = next(quad.graph_name for quad in before if quad.predicate == WF.inTrace)
    assert isinstance(home, NamedNode)
    graphs = Graphs.holding(home)
    after = [quad for quad in redacted if quad.subject != session or quad.predicate not in BOOKKEEPING]
    after += describe(graphs.traces, session, (WF.redactedAtTime, now()))
    after += describe(graphs.content, session, (WF.salt, new_salt()))
    sealing: list[Quad] = []
    heads: list[str] = []
    if not chain.mismatch(before):
        history = chain.history()
        if history:
            nonces, erased = redaction_proof(before, after)
            after += describe(graphs.content, session, (WF.keptNonces, nonces), (WF.erasedDigests, erased))
        else:  # killed, or in flight, in which case its recorder will see the redaction and stop
            after += Steps(iris, graphs).end(INTERRUPTED)
        heads = [
            digest_in(row["head"])
            for row in store.select("seal/standing.rq", seals=SEALS, session=None, versions=None)
        ]
        seal = Seal.over(session, after, heads, history[-1].digest if history else None)
        sealing = seal.quads() + head_quads([seal.digest])
    _replace(store, set(before), set(after), sealing, head_quads(heads))


def _replace(
    store: Store, before: set[Quad], after: set[Quad], sealing: list[Quad], old_heads: list[Quad]
) -> None:
    """Deletes by pattern, so that the erased text is not sent to a remote store, and its logs, once more."""
    cuts: dict[object, set[tuple[object, object]]] = defaultdict(set)
    emptied: dict[object, set[object]] = defaultdict(
        set
    )  # since each dialect spells a reifier in its own way
    for quad in before - after:
        if quad.predicate == RDF.reifies:
            emptied[quad.graph_name].add(quad.subject)
    for quad in before - after:
        if quad.subject not in emptied.get(quad.graph_name, ()):
            cuts[quad.graph_name].add((quad.subject, quad.predicate))
    added = [
        quad
        for quad in after
        if quad not in before
        or quad.subject in emptied.get(quad.graph_name, ())
        or (quad.subject, quad.predicate) in cuts.get(quad.graph_name, ())
    ]
    store.update("forget/redact.ru", cuts=cuts, emptied=emptied, quads=added + sealing, old_heads=old_heads)
