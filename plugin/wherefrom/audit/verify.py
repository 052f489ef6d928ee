"""`verify`: the chain of seals, every trace, and every source. It holds no lock, so others go on writing."""

from collections.abc import Iterator, Sequence
from functools import partial

from pyoxigraph import NamedNode

from wherefrom.audit.chain import SealChain, checked_head
from wherefrom.audit.problems import Check, Problem, Verification, confirmed
from wherefrom.audit.shapes import Shapes
from wherefrom.audit.sources import StoredVersions, fact_problems
from wherefrom.audit.traces import trace_problems
from wherefrom.audit.versions import Standing, removed_versions, seal_problems
from wherefrom.catalog.collection import Collection, collections_of
from wherefrom.errors import UsageError
from wherefrom.ingest.sealing import VERSIONS_AT_ONCE
from wherefrom.iris import TraceIris
from wherefrom.model.report import Progress
from wherefrom.store import Store
from wherefrom.store.base import batches
from wherefrom.trace.entries import VERSION
from wherefrom.trace.read import quads_of
from wherefrom.vocab import WF


def verify(store: Store, head: str | None, progress: Progress) -> Verification:
    kept = None if head is None else checked_head(head)
    chain = SealChain(store)  # first, so that the head which is reported covers only what was checked
    sealed = chain.sessions
    sessions = sealed | {row["session"] for row in store.select("verify/sessions.rq")}
    shapes = Shapes()
    checks: list[Check] = [partial(_chain_problems, store, kept), partial(removed_versions, store)]
    checks += (partial(_session_problems, store, session, shapes) for session in sessions)
    spans: dict[object, int] = {}
    erasing: set[str] = set()
    versions: set[NamedNode] = set()
    for collection in collections_of(store):
        standing = Standing(collection)
        versions |= {node for node, states in standing.states.items() if "listed" in states}
        for batch in batches(standing.committed, VERSIONS_AT_ONCE):
            checks.append(partial(seal_problems, collection, batch))
        for batch in batches(standing.settled, VERSIONS_AT_ONCE):
            checks.append(partial(_source_problems, collection, batch, shapes, spans))
        erasing |= {
            row["document"].value for row in collection.select("forget/versions.rq") if not row["job"]
        }
        checks.append(partial(fact_problems, collection))
    problems = confirmed(store, *checks, progress=progress)
    entered = {entry.about for entry in chain.entries.values() if entry.kind == VERSION}
    return Verification(
        problems=tuple(problems),
        head=chain.head,
        sealed=len(sealed),
        redacted=len(store.select("verify/redacted.rq")),
        unsealed=len(sessions) - len(sealed),
        versions=len(versions & entered),
        unsealed_versions=len(versions - entered),
        erasures=len(chain.erasures),
        spans=sum(spans.values()),
        erasing=tuple(sorted(erasing)),
    )


def _chain_problems(store: Store, kept: str | None) -> Iterator[Problem]:
    chain = SealChain(store)
    yield from chain.problems()
    if kept:
        yield from chain.lacks(kept)


def _session_problems(store: Store, session: NamedNode, shapes: Shapes) -> Iterator[Problem]:
    try:
        iris = TraceIris.parse(session)
    except UsageError:
        iris = None
    if iris is None or iris.session != session:
        yield Problem(str(session), "a part of a trace names this as its session, which it cannot be")
        return
    quads = quads_of(store, iris)
    yield from trace_problems(store, iris, quads)
    # On a remote store, an unsealed trace may have half a step.
    if store.sole_writer or any(quad.predicate == WF.status for quad in quads):
        yield from (Problem(session.value, f"at {each}") for each in shapes.problems(quads))


def _source_problems(
    collection: Collection, versions: Sequence[NamedNode], shapes: Shapes, spans: dict[object, int]
) -> Iterator[Problem]:
    sources = StoredVersions(collection, versions)
    spans[versions[0]] = sources.spans
    return sources.problems(shapes)
