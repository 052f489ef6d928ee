"""`load`: each graph of an RDF file becomes a subgraph, with a reifier for every triple."""

import hashlib
from collections.abc import Iterator, Sequence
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
from wherefrom.store import format
from wherefrom.store.base import batches
from wherefrom.store.describe import describe
from wherefrom.store.graphs import Graphs
from wherefrom.vocab import PROV, RDF, TG, WF

_BATCH_TRIPLES = 100_000


def load(
    collection: Collection, paths: Sequence[str | Path], *, replaces: str | None, progress: Progress
) -> Report:
    files = list(dict.fromkeys(Path(path).expanduser().resolve() for path in paths))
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
    if previous and (previous.sha256, previous.location, previous.until) == (
        file.sha256,
        location.value,
        None,
    ):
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
        done = 0
        for batch in batches(file.quads(), _BATCH_TRIPLES):
            progress("triples", done, file.count)
            collection.store.stage(list(_stored_quads(collection.graphs, new.iri, batch)))
            done += len(batch)
        commit(collection, [new])
    progress("triples", done, done)
    (report.revised if previous else report.added).append(document.value)
    report.edges += done


def _stored_quads(graphs: Graphs, version: NamedNode, source: Sequence[Quad]) -> Iterator[Quad]:
    """The file's own graph names are recorded, never written to."""
    graph, contains, reifies = graphs.provenance, TG.contains, RDF.reifies
    homes: dict[object, tuple[NamedNode, NamedNode]] = {}
    for quad in source:
        name, triple = quad.graph_name, quad.triple
        if name not in homes:
            subgraph = iris.minted("subgraph", version, name)
            homes[name] = subgraph, graphs.loaded(subgraph)
            yield from describe(
                graph,
                subgraph,
                (WF.inVersion, version),
                (PROV.wasDerivedFrom, version),
                (WF.factGraph, graphs.loaded(subgraph)),
                (WF.sourceGraph, name if isinstance(name, NamedNode) else None),
            )
            yield from provenance.activity_quads(graphs, subgraph, version, "load", "")
        subgraph, facts = homes[name]
        # Spelt out rather than through iris.minted, which costs more than the store does for each triple.
        digest = hashlib.sha256(f"{subgraph} {triple}".encode()).hexdigest()[:32]
        evidence = NamedNode(f"{iris.BASE}evidence:{digest}")
        yield Quad(quad.subject, quad.predicate, quad.object, facts)
        yield Quad(subgraph, contains, evidence, graph)
        yield Quad(evidence, reifies, triple, graph)
