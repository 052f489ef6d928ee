"""`verify`: the chain of seals, every trace, and every source. It holds no lock, so others go on writing."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from pyoxigraph import NamedNode, Triple

from wherefrom.audit.chain import SealChain, checked_head
from wherefrom.audit.problems import Check, Problem, Verification, confirmed
from wherefrom.audit.shapes import Shapes
from wherefrom.audit.sources import StoredVersions, fact_problems
from wherefrom.audit.traces import trace_problems
from wherefrom.audit.versions import Standing, removed_versions, seal_problems
from wherefrom.catalog.collection import Collection, collections_of
from wherefrom.catalog.source_chains import VERSIONS_AT_ONCE, SourceChains
from wherefrom.errors import UsageError
from wherefrom.ingest.contents import Contents
from wherefrom.iris import TraceIris
from wherefrom.model.report import Progress
from wherefrom.store import Store
from wherefrom.store.base import batches
from wherefrom.store.describe import Description
from wherefrom.trace.entries import VERSION
from wherefrom.trace.read import quads_of
from wherefrom.vocab import TG, WF


def verify(store: Store, head: str | None, progress: Progress) -> Verification:
    kept = None if head is None else checked_head(head)
    chain = SealChain(store)  # first, so that the head which is reported covers only what was checked
    sealed = chain.sessions
    sessions = sealed | {row["session"] for row in store.select("verify/sessions.rq")}
    shapes = Shapes()
    checks: list[Check] = [partial(_chain_problems, store, kept, iter([chain]))]
    checks += (partial(_session_problems, store, session, shapes) for session in sessions)
    sources = [_Sources(collection, shapes) for collection in collections_of(store)]
    for each in sources:
        checks += (
            partial(each.problems, some) for some in batches(each.standing.committed, VERSIONS_AT_ONCE)
        )
    pool = ThreadPoolExecutor(2)  # the store reads for one check while the other is worked out
    try:
        problems = confirmed(store, *checks, progress=progress, each=pool.map)
    finally:
        pool.shutdown(cancel_futures=True)
    problems += confirmed(store, *(partial(fact_problems, each.collection, each.edges) for each in sources))
    unlisted = (row for each in sources for row in each.collection.select("forget/versions.rq"))
    versions = {node for each in sources for node, state in each.standing.states.items() if "listed" in state}
    entered = {entry.about for entry in chain.entries.values() if entry.kind == VERSION}
    return Verification(
        problems=tuple(sorted(problems)),
        head=chain.head,
        sealed=len(sealed),
        redacted=len(store.select("verify/redacted.rq")),
        unsealed=len(sessions) - len(sealed),
        versions=len(versions & entered),
        unsealed_versions=len(versions - entered),
        erasures=len(chain.erasures),
        spans=sum(count for each in sources for count in each.spans.values()),
        erasing=tuple(sorted({row["document"].value for row in unlisted if not row["job"]})),
    )


def _chain_problems(store: Store, kept: str | None, read: Iterator[SealChain]) -> Iterator[Problem]:
    """The chain that was `read` serves once. To confirm a problem, it is read again."""
    chain = next(read, None) or SealChain(store)
    yield from chain.problems()
    yield from removed_versions(store, chain)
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
        yield from (
            Problem(session.value, f"at {each}") for each in shapes.problems(Description(quads).nodes)
        )


class _Sources:
    """Checks one collection's versions, reading each once, and notes what it has seen."""

    def __init__(self, collection: Collection, shapes: Shapes) -> None:
        self.collection, self.standing, self._shapes = collection, Standing(collection), shapes
        self._settled = set(self.standing.settled)
        self.spans: dict[NamedNode, int] = {}  # by batch, since one may be checked twice
        self.edges: set[Triple] = set()  # of the current versions

    def problems(self, versions: Sequence[NamedNode]) -> Iterator[Problem]:
        found = SourceChains(self.collection, versions)
        contents = Contents(self.collection).take(found)
        self.spans[versions[0]] = sum(TG.sourceCharOffset in said for said in found.nodes.values())
        self.edges.update(*(contents.edges[version] for version in found.current))
        yield from seal_problems(self.collection, versions, contents)
        settled = self._settled.intersection(versions)
        yield from StoredVersions(self.collection, found, contents).problems(settled, self._shapes)
