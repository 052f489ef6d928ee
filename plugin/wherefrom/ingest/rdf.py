"""`load`: each graph of an RDF file becomes a subgraph, with a reifier for every triple."""

import hashlib
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from pyoxigraph import NamedNode, Quad

from wherefrom import iris
from wherefrom.catalog.collection import Collection
from wherefrom.errors import InputError, UsageError
from wherefrom.ingest import failures, identity, provenance
from wherefrom.ingest.commit import commit, draft, latest, pending, sweep
from wherefrom.ingest.rdf_files import RdfFile
from wherefrom.ingest.report import Progress, Report
from wherefrom.read import Unreadable
from wherefrom.read.files import absolute
from wherefrom.store import format
from wherefrom.store.base import batches
from wherefrom.store.describe import describe
from wherefrom.store.graphs import Graphs
from wherefrom.vocab import PROV, RDF, TG, WF

_BATCH_TRIPLES = 100_000


def load(
    collection: Collection, paths: Sequence[str | Path], *, replaces: str | None, progress: Progress
) -> Report:
    files = list(dict.fromkeys(absolute(path) for path in paths))
    if replaces and len(files) > 1:
        raise UsageError("--replaces takes one file at a time")
    report, unreadable = Report(), []
    anything = any(file.exists() for file in files)
    if anything:
        format.initialise(collection.store)
        sweep(collection)
    for file in files:
        try:
            _load_one(collection, RdfFile(file), replaces, report, progress)
        except InputError as error:
            unreadable.append(Unreadable(file, str(error)))
    if anything:
        failures.record_files(collection, files, unreadable)
        collection.store.tidy()
    failures.add_to(report, unreadable)
    return report


def _load_one(
    collection: Collection, file: RdfFile, replaces: str | None, report: Report, progress: Progress
) -> None:
    location = NamedNode(file.path.as_uri())
    if replaces:
        document = identity.replaced(collection, replaces, location)
    else:
        document = identity.documents_at(collection, [location])[location]
    previous = latest(collection, [document]).get(document)
    if previous and previous.holds(file.sha256, location.value):
        report.unchanged.append(document.value)
        return
    file.check(document)
    new = draft(
        collection,
        document,
        previous,
        kind="rdf",
        title=file.path.name.encode(errors="replace").decode(),
        location=location.value,
        sha256=file.sha256,
        media_type=file.format.media_type,
    )
    with pending(collection, [new]):
        _stage(collection, new.iri, file, progress)
        commit(collection, [new])
    (report.revised if previous else report.added).append(document.value)
    report.edges += file.count


def _stage(collection: Collection, version: NamedNode, file: RdfFile, progress: Progress) -> None:
    """The store takes one batch while the next is being written out."""
    with ThreadPoolExecutor(1) as writer:
        taking: Future[None] | None = None
        for number, batch in enumerate(batches(file.quads(), _BATCH_TRIPLES)):
            progress("triples", number * _BATCH_TRIPLES, file.count)
            lines = list(_stored_lines(collection.graphs, version, batch))
            if taking:
                taking.result()
            taking = writer.submit(collection.store.stage_lines, lines)
        if taking:
            taking.result()
    progress("triples", file.count, file.count)


def _stored_lines(graphs: Graphs, version: NamedNode, source: Sequence[Quad]) -> Iterator[str]:
    """As N-Quads, since making Quad objects would cost more than storing them. pyoxigraph spells every term.
    The file's own graph names are recorded, never written to."""
    graph, contains, reifies = map(str, (graphs.provenance, TG.contains, RDF.reifies))
    homes: dict[object, tuple[str, str]] = {}
    for quad in source:
        name, triple = quad.graph_name, str(quad.triple)
        if name not in homes:
            node = iris.minted("subgraph", version, name)
            homes[name] = str(node), str(graphs.loaded(node))
            yield from (f"{each} .\n" for each in _subgraph_quads(graphs, node, version, name))
        subgraph, facts = homes[name]
        digest = hashlib.sha256(f"{subgraph} {triple}".encode()).hexdigest()[:32]
        evidence = f"<{iris.BASE}evidence:{digest}>"
        yield f"{triple} {facts} .\n"
        yield f"{subgraph} {contains} {evidence} {graph} .\n"
        yield f"{evidence} {reifies} <<( {triple} )>> {graph} .\n"


def _subgraph_quads(graphs: Graphs, subgraph: NamedNode, version: NamedNode, name: object) -> list[Quad]:
    return describe(
        graphs.provenance,
        subgraph,
        (WF.inVersion, version),
        (PROV.wasDerivedFrom, version),
        (WF.factGraph, graphs.loaded(subgraph)),
        (WF.sourceGraph, name if isinstance(name, NamedNode) else None),
    ) + provenance.activity_quads(graphs, subgraph, version, "load", "")
