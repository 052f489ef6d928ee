"""`load`: each graph of an RDF file becomes a subgraph, with a reifier for every triple."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from pyoxigraph import NamedNode, Quad, Triple

from wherefrom import iris
from wherefrom.catalog.collection import Collection
from wherefrom.errors import InputError, UsageError
from wherefrom.ingest import failures, identity, provenance
from wherefrom.ingest.commit import draft, latest, publish, sweep
from wherefrom.ingest.rdf_files import RdfFile
from wherefrom.ingest.report import Progress, Report
from wherefrom.ingest.uploads import Upload
from wherefrom.read import Unreadable
from wherefrom.read.files import absolute
from wherefrom.store import format
from wherefrom.store.base import batches
from wherefrom.store.describe import describe
from wherefrom.store.graphs import Graphs
from wherefrom.vocab import PROV, RDF, TG, WF

Note = Callable[[NamedNode, Sequence[Triple]], None]

_BATCH_TRIPLES = 50_000  # larger ones sort more slowly, and smaller ones leave more to compact


def load(
    collection: Collection,
    paths: Sequence[str | Path],
    *,
    replaces: str | None,
    progress: Progress,
    note: Note,
    upload: Upload | None = None,
) -> Report:
    """`note` is shown every triple that is stored, with the graph that it goes into."""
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
            _load_one(collection, RdfFile(file, upload), replaces, report, progress, note)
        except InputError as error:
            unreadable.append(Unreadable(file, str(error)))
    if anything:
        failures.record_files(collection, [file for file in files if not file.is_dir()], unreadable, upload)
    failures.add_to(report, unreadable, upload)
    return report


def _load_one(
    collection: Collection,
    file: RdfFile,
    replaces: str | None,
    report: Report,
    progress: Progress,
    note: Note,
) -> None:
    location = NamedNode(file.location)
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
        title=file.title,
        location=location.value,
        sha256=file.sha256,
        media_type=file.format.media_type,
    )
    publish(collection, [new], partial(_stage, collection, new.iri, file, progress, note))
    (report.revised if previous else report.added).append(document.value)
    report.edges += file.count


def _stage(collection: Collection, version: NamedNode, file: RdfFile, progress: Progress, note: Note) -> None:
    """The store takes one batch while the next is being written out."""
    store, graphs = collection.store, collection.graphs
    homes: dict[object, NamedNode] = {}  # the subgraph for each of the file's graphs
    with ThreadPoolExecutor(1) as writer:
        taking: Future[None] | None = None
        for number, batch in enumerate(batches(file.quads(), _BATCH_TRIPLES)):
            progress("triples", number * _BATCH_TRIPLES, file.count)
            subgraphs: list[Quad] = []
            pieces: list[bytes] = []
            for name, triples in _by_graph(batch).items():
                if name not in homes:
                    homes[name] = iris.minted("subgraph", version, name)
                    subgraphs += _subgraph_quads(graphs, homes[name], version, name)
                pieces += _stored_lines(graphs, homes[name], triples)
                note(graphs.loaded(homes[name]), triples)
            if subgraphs:  # first, because it is through them that a killed load's quads are found
                store.stage(subgraphs)
            if taking:
                taking.result()
            taking = writer.submit(store.stage_text, pieces)
        if taking:
            taking.result()
    progress("triples", file.count, file.count)


def _by_graph(quads: Sequence[Quad]) -> dict[object, list[Triple]]:
    found: dict[object, list[Triple]] = defaultdict(list)
    for quad in quads:
        found[quad.graph_name].append(quad.triple)
    return found


def _stored_lines(graphs: Graphs, home: NamedNode, triples: Sequence[Triple]) -> Iterator[bytes]:
    """Three lines of N-Quads for each triple, since making Quad objects would cost more than storing them.
    pyoxigraph spells every term. The file's own graph names are recorded, never written to."""
    graph, contains, reifies = map(str, (graphs.provenance, TG.contains, RDF.reifies))
    subgraph, facts = str(home), str(graphs.loaded(home))
    for triple in map(str, triples):
        digest = hashlib.sha256(f"{subgraph} {triple}".encode()).hexdigest()[:32]
        evidence = f"<{iris.BASE}evidence:{digest}>"
        yield (
            f"{triple} {facts} .\n"
            f"{subgraph} {contains} {evidence} {graph} .\n"
            f"{evidence} {reifies} <<( {triple} )>> {graph} .\n"
        ).encode()


def _subgraph_quads(graphs: Graphs, subgraph: NamedNode, version: NamedNode, name: object) -> list[Quad]:
    return describe(
        graphs.provenance,
        subgraph,
        (WF.inVersion, version),
        (PROV.wasDerivedFrom, version),
        (WF.factGraph, graphs.loaded(subgraph)),
        (WF.sourceGraph, name if isinstance(name, NamedNode) else None),
    ) + provenance.activity_quads(graphs, subgraph, version, "load", "")
