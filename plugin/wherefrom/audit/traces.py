"""Checks one trace: against its seals, and its citations against the sources that they pin."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pyoxigraph import Quad, Triple

from wherefrom.audit.chain import SealChain
from wherefrom.audit.problems import Problem, confirmed
from wherefrom.audit.versions import seal_problems
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.holdings import unlisted_versions
from wherefrom.catalog.versions import Version, versions_by
from wherefrom.ingest.provenance import loaded_evidence
from wherefrom.iris import TraceIris
from wherefrom.model.edges import Edge, Evidence
from wherefrom.model.trace import REDACTED_NODE, Trace
from wherefrom.store import Row, Store
from wherefrom.store.describe import Description, number, text
from wherefrom.trace.digest import canonical
from wherefrom.trace.plan import read_computation
from wherefrom.trace.read import DAMAGE, parse_trace, quads_of


def verify_trace(store: Store, iris: TraceIris, *, thorough: bool = False) -> list[Problem]:
    """Empty if the trace and the versions that it cites are as they were sealed, or it never ended.

    A loaded file may be very large. Unless `thorough`, it is read only if a cited triple is in doubt."""
    return confirmed(
        store,
        lambda: trace_problems(store, iris, quads_of(store, iris)),
        lambda: _source_problems(store, iris, thorough),
    )


def _source_problems(store: Store, iris: TraceIris, thorough: bool) -> Iterator[Problem]:
    quads = quads_of(store, iris)
    try:
        trace, computation = parse_trace(iris, quads), read_computation(Description(quads), iris)
    except DAMAGE:
        return  # `trace_problems` says how
    versions = {
        item.version
        for chosen in trace.edges
        for item in chosen.edge.evidence
        if item.node
        and (
            thorough
            or item.span
            or item.node.value != loaded_evidence(str(item.found_in), str(chosen.edge.triple))
        )
    }
    versions.update(computation.versions if computation and thorough else ())
    if versions:
        yield from seal_problems(Collection(store, trace.collection), sorted(versions, key=str))


def trace_problems(store: Store, iris: TraceIris, quads: Sequence[Quad]) -> Iterator[Problem]:
    chain = SealChain(store, iris.session)
    if mismatch := chain.mismatch(quads):
        if any(row["session"] == iris.session for row in store.select("forget/journals.rq")):
            mismatch = "`forget` was cut short while it redacted this trace; run it again"
        yield Problem(iris.session.value, mismatch)
    if chain.seals and quads:
        try:
            changes = list(_citation_changes(store, parse_trace(iris, quads)))
        except DAMAGE:
            changes = [] if mismatch else ["a source that it cites cannot be read"]
        yield from (Problem(iris.session.value, change) for change in changes)


def _citation_changes(store: Store, trace: Trace) -> Iterator[str]:
    cited = [
        (position, chosen.edge, item)
        for position, chosen in enumerate(trace.edges, 1)
        for item in chosen.edge.evidence
        if item.version != REDACTED_NODE
    ]
    collection = Collection(store, trace.collection)
    items = [item for _, _, item in cited]
    versions = {each.iri: each for each in versions_by(collection, "version", {i.version for i in items})}
    chunks = {
        row["chunk"]: row
        for row in collection.select_each("catalog/sources.rq", {i.found_in for i in items if i.span})
    }
    evidence = defaultdict(list)
    for row in collection.select_each("verify/cited-evidence.rq", {item.node for item in items} - {None}):
        evidence[row["evidence"], row["source"]].append(row)
    for position, edge, item in cited:
        version = versions.get(item.version)
        if version is None and item.version in unlisted_versions(collection):
            continue
        rows = evidence[item.node, item.found_in if item.span else item.version]
        if change := _change(edge, item, version, chunks.get(item.found_in), rows):
            yield f"edge {position} cites {item.source_chain}, but {change}"


def _change(
    edge: Edge, item: Evidence, version: Version | None, chunk: Row | None, evidence: Sequence[Row]
) -> str | None:
    if version is None:
        return f"the version {item.version.value} was removed"
    if (version.document, version.title) != (item.document, item.title) or item.sha256 not in (
        None,
        version.sha256,
    ):
        return f"the document, title or hash of {item.version.value} was altered"
    if item.node is None:  # an attached endpoint's, of which the store has no copy
        return None
    if not evidence:
        return f"the evidence {item.node.value} was removed"
    if {canonical(Triple(row["s"], row["p"], row["o"])) for row in evidence} != {canonical(edge.triple)}:
        return f"the evidence {item.node.value} states another edge"
    if item.span is None:
        return None
    spans = {(number(row["offset"]), number(row["length"])) for row in evidence}
    if spans != {(item.span.start, item.span.end - item.span.start)}:
        return f"the span of {item.node.value} was altered"
    if chunk is None:
        return "the chunk was removed"
    if item.span.of(chunk["text"].value) != item.quote:
        return "the chunk no longer holds the quote"
    place = chunk["version"], number(chunk["index"]), number(chunk["page"]), text(chunk["heading"])
    if place != (item.version, item.chunk_index, item.page, item.section):
        return "the chunk's number, page, section or version was altered"
    return None
