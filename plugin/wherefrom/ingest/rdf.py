"""`load`: each graph of an RDF file becomes a subgraph, with a reifier for every triple."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from pyoxigraph import NamedNode, Quad, Triple

from wherefrom import iris
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.holdings import stated_by
from wherefrom.catalog.versions import readers_of, versions_by
from wherefrom.errors import InputError, UsageError
from wherefrom.ingest import failures, identity, provenance
from wherefrom.ingest.changes import Change, note_rereading
from wherefrom.ingest.commit import begin_writing, draft, latest, publish
from wherefrom.ingest.contents import Contents, root, triple_leaves
from wherefrom.ingest.likeness import hashed, likeness
from wherefrom.ingest.places import Places, path_of, shared_ending
from wherefrom.ingest.rdf_files import RdfFile, format_of
from wherefrom.ingest.repair import damaged, restore_graphs, sealed_header
from wherefrom.ingest.uploads import Upload
from wherefrom.model.report import Progress, Report
from wherefrom.read import Unreadable
from wherefrom.read.files import absolute
from wherefrom.store.base import batches
from wherefrom.store.describe import describe
from wherefrom.store.dialect import canonical
from wherefrom.store.graphs import Graphs
from wherefrom.vocab import PROV, RDF, TG, WF

Leaves = dict[object, list[bytes]]  # the hash of each triple, by the name of its graph in the file
Note = Callable[[NamedNode, Sequence[Triple]], None]

_READER = "rdf 1"
_BATCH_TRIPLES = 50_000  # larger ones sort more slowly, and smaller ones leave more to compact


def load(
    collection: Collection,
    paths: Sequence[str | Path],
    *,
    replaces: str | None,
    progress: Progress,
    note: Note,
    keep_missing: bool = False,
    upload: Upload | None = None,
) -> Report:
    """`note` is shown every triple that is stored, with the graph that it goes into."""
    files = list(dict.fromkeys(absolute(path) for path in paths))
    if replaces and len(files) > 1:
        raise UsageError("--replaces takes one file at a time")
    report, unreadable = Report(), []
    anything = any(file.exists() for file in files)
    if anything:
        begin_writing(collection)
    places = Places(collection, "rdf")
    for file in files:
        try:
            source = RdfFile(file, upload)
            if replaces:
                document = identity.replaced(collection, replaces, NamedNode(source.location))
            else:
                document = _document_of(
                    collection, source, None if keep_missing or upload else places, report
                )
            stored = versions_by(collection, "document", [document]) if format_of(file) is None else ()
            if any(version.kind == "text" and version.until is None for version in stored):
                raise InputError("this collection has it as text; load a copy, or use another collection")
            _load_one(collection, source, document, bool(replaces), report, progress, note)
        except InputError as error:
            unreadable.append(Unreadable(file, str(error)))
    if anything:
        failures.record_files(collection, [file for file in files if not file.is_dir()], unreadable, upload)
    failures.add_to(report, unreadable, upload)
    return report


def _document_of(collection: Collection, file: RdfFile, places: Places | None, report: Report) -> NamedNode:
    """The one at its path, else one whose file has gone and which has much the same triples."""
    location = NamedNode(file.location)
    document = identity.documents_at(collection, [location])[location]
    if not places or collection.select("ingest/current.rq", items=[document]):
        return document
    taken = {move.document for move in report.moved}
    gone = [version for version in places.vanished if version.document.value not in taken]
    gone.sort(
        key=lambda version: (version.until is None, shared_ending(path_of(file.location), version)),
        reverse=True,
    )
    for version in gone:
        if version.sha256 == file.sha256:
            return version.document
    for version in gone:
        if version.until is None:
            file.check(version.document)  # whose name is in those of the blank nodes
            stored = hashed(str(triple) for triple, _ in stated_by(collection, [version.iri]))
            if likeness(hashed(str(_as_stored(quad.triple)) for quad in file.quads()), stored):
                return version.document
    return document


def _load_one(
    collection: Collection,
    file: RdfFile,
    document: NamedNode,
    replacing: bool,
    report: Report,
    progress: Progress,
    note: Note,
) -> None:
    redraft = partial(
        draft,
        collection,
        document,
        kind="rdf",
        title=file.title,
        location=file.location,
        sha256=file.sha256,
        media_type=file.format.media_type,
        reader=_READER,
    )
    previous = latest(collection, [document]).get(document)
    differs = previous is None or previous.sha256 != file.sha256
    suspect = None if previous and differs else damaged(collection, [document]).get(document)
    if suspect:
        if header := sealed_header(
            collection, suspect, redraft, _contents(collection, suspect, file, document)
        ):
            restore_graphs(
                collection,
                suspect,
                header,
                partial(_stage, collection, suspect, file, progress, note, locked=True),
            )
            report.repaired.append(document.value)
            return
        differs = True
    elif previous and not differs and not readers_of(collection, [previous.iri]):
        # Release 0.1.0 stored it, and it was sealed as it stood later. So it is held against its file, once.
        contents = _contents(collection, previous.iri, file, document)
        as_it_was = partial(redraft, title=previous.title, location=previous.location or "")
        if not (differs := sealed_header(collection, previous.iri, as_it_was, contents) is None):
            note_rereading(collection, {previous.iri: _READER})
    change = Change(document, previous, file.location, differs)
    if change.needs_version:
        file.check(document)
        new = redraft(previous)
        # What a server has taken is read back to be sealed, since it may respell a term.
        known = Contents(collection) if collection.store.sole_writer else None
        stage = partial(_stage, collection, new.iri, file, progress, note, known=known)
        publish(collection, [new], stage, known=known)
        report.edges += file.count
    change.add_to(report, replacing=replacing)


def _contents(collection: Collection, version: NamedNode, file: RdfFile, document: NamedNode) -> Contents:
    """What the version would hold if it were loaded from this file."""
    file.check(document)
    leaves = {name: _leaves(triples) for name, triples in _by_graph(file.quads()).items()}
    return _add_graphs(Contents(collection), collection.graphs, version, leaves)


def _leaves(triples: Iterable[Triple]) -> list[bytes]:
    return list(triple_leaves((s, p, o if isinstance(o, NamedNode) else canonical(o)) for s, p, o in triples))


def _add_graphs(contents: Contents, graphs: Graphs, version: NamedNode, leaves: Leaves) -> Contents:
    for name, own in leaves.items():
        home, named = _home(version, name), name if isinstance(name, NamedNode) else None
        contents.add_graph(version, home, named, graphs.loaded(home), root(own))
    return contents


def _as_stored(triple: Triple) -> Triple:
    subject, predicate, value = triple
    return triple if isinstance(value, NamedNode) else Triple(subject, predicate, canonical(value))


def _home(version: NamedNode, name: object) -> NamedNode:
    """The subgraph for one of a file's graphs."""
    return iris.minted("subgraph", version, name)


def _stage(
    collection: Collection,
    version: NamedNode,
    file: RdfFile,
    progress: Progress,
    note: Note,
    *,
    locked: bool = False,
    known: Contents | None = None,
) -> None:
    """The store takes one batch while the next is being written out, unless this thread has it `locked`."""
    store, graphs = collection.store, collection.graphs
    homes: dict[object, NamedNode] = {}  # the subgraph for each of the file's graphs
    leaves: Leaves = defaultdict(list)
    with ThreadPoolExecutor(1) as writer:
        taking: Future[None] | None = None
        for number, batch in enumerate(batches(file.quads(), _BATCH_TRIPLES)):
            progress("triples", number * _BATCH_TRIPLES, file.count)
            subgraphs: list[Quad] = []
            pieces: list[bytes] = []
            for name, triples in _by_graph(batch).items():
                if name not in homes:
                    homes[name] = _home(version, name)
                    subgraphs += _subgraph_quads(graphs, homes[name], version, name)
                pieces += _stored_lines(graphs, homes[name], triples)
                note(graphs.loaded(homes[name]), triples)
                leaves[name] += _leaves(triples) if known else ()
            if subgraphs:  # first, because it is through them that a killed load's quads are found
                store.stage(subgraphs)
            if taking:
                taking.result()
            if locked:
                store.stage_text(pieces)
            else:
                taking = writer.submit(store.stage_text, pieces)
        if known:
            _add_graphs(known, graphs, version, leaves)
        if taking:
            taking.result()
    progress("triples", file.count, file.count)


def _by_graph(quads: Iterable[Quad]) -> dict[object, list[Triple]]:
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
        evidence = f"<{provenance.loaded_evidence(subgraph, triple)}>"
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
