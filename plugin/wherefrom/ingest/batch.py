"""Chunks, extracts, embeds and stores a batch of documents, reusing what their last versions hold."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import cast

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, serialize

from wherefrom import iris
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.versions import Version
from wherefrom.extract.chunks import chunks
from wherefrom.extract.local import LocalExtractor
from wherefrom.inference import embedder
from wherefrom.ingest import provenance
from wherefrom.ingest.changes import Change, changes_in, note_rereading
from wherefrom.ingest.commit import NewVersion, draft, latest, publish
from wherefrom.ingest.contents import Contents
from wherefrom.ingest.reading import FileSet
from wherefrom.ingest.repair import damaged, restore_text, settle
from wherefrom.ingest.uploads import location_iri
from wherefrom.model.report import Report
from wherefrom.model.text import Document, Fact
from wherefrom.store.base import batches
from wherefrom.vocab import PROV, WF

# Is told of documents' first versions once they are stored: their IRIs, their chunks' facts, the embedder.
Note = Callable[[Sequence[NamedNode], Mapping[NamedNode, Sequence[Fact]], str], None]

_TERMS = attrgetter("subject", "predicate", "object")


@dataclass
class Prepared:
    """Everything that one batch will write, computed before the store is locked."""

    documents: Sequence[Document]
    changes: list[Change]  # one for each
    repaired: set[NamedNode]  # the documents that were put back as they were sealed
    model: str  # the embedder
    contents: Contents  # of the versions that need not be read back to be sealed
    drafts: list[NewVersion] = field(default_factory=list)
    lines: list[bytes] = field(default_factory=list)  # of N-Quads, which take less memory than quads
    facts: dict[NamedNode, Sequence[Fact]] = field(default_factory=dict)  # of the chunks that are new
    vectors: list[tuple[NamedNode, Future[embedder.Vectors]]] = field(default_factory=list)
    remade: set[object] = field(default_factory=set)  # subgraphs that a damaged version may have spoilt

    @property
    def before(self) -> dict[NamedNode, Version]:
        return {change.document: change.before for change in self.changes if change.before}


@dataclass
class _Reusable:
    """What a stored chunk has already cost."""

    subgraphs: set[NamedNode] = field(default_factory=set)
    vector: Literal | None = None


class BatchWriter:
    def __init__(
        self, collection: Collection, files: FileSet, pool: Executor, report: Report, note: Note
    ) -> None:
        self._collection, self._files = collection, files
        self._pool, self._report, self._note = pool, report, note
        self._extractor = LocalExtractor()

    def write(self, prepared: Prepared) -> None:
        while not self._store(prepared):
            prepared = self.prepare(prepared.documents)
        report, before = self._report, prepared.before
        for change in prepared.changes:
            if change.document in prepared.repaired:
                report.repaired.append(change.document.value)
            if change.needs_version or change.document not in prepared.repaired:
                change.add_to(report, replacing=bool(self._files.replaces))
        reread = {
            change.before.iri: document.reader
            for change, document in zip(prepared.changes, prepared.documents, strict=True)
            if change.before and document.reader and not change.needs_version
        }
        note_rereading(self._collection, reread)
        report.chunks += len(prepared.facts)
        report.edges += sum(map(len, prepared.facts.values()))
        if first := [new.iri for new in prepared.drafts if new.document not in before]:
            self._note(first, prepared.facts, prepared.model)

    def prepare(self, documents: Sequence[Document]) -> Prepared:
        """Returns while the pool is still embedding."""
        collection = self._collection
        model = collection.embedder_name(collection.state(), writing=True)
        by_iri = {NamedNode(document.iri): document for document in documents}
        spoilt = damaged(collection, by_iri)
        repaired = {node for node, version in spoilt.items() if self._restore(by_iri[node], version)}
        beyond_repair = spoilt.keys() - repaired
        changes = changes_in(collection, documents, beyond_repair)
        prepared = Prepared(documents, changes, repaired, model, Contents(collection))
        changed = [change for change in changes if change.needs_version]
        sound = (each.before for each in changed if not each.is_new and each.document not in beyond_repair)
        reusable = self._reusable([version.iri for version in sound if version])
        for change in changed:
            document = by_iri[change.document]
            new = self._draft(document, change.before)
            # A later version may share subgraphs that are already stored, and a server may respell a term.
            is_known = change.before is None and collection.store.sole_writer
            contents = prepared.contents if is_known else None
            quads = self._chain(prepared, new.iri, document, reusable, contents)
            prepared.drafts.append(new)
            prepared.lines.append(_lines(quads))
            if change.document in beyond_repair:
                prepared.remade |= {quad.subject for quad in quads if quad.predicate == PROV.wasGeneratedBy}
        return prepared

    def _draft(self, document: Document, previous: Version | NamedNode | None) -> NewVersion:
        file = self._files.path_of(document)
        chosen = document.encoding and self._files.named_encoding(file)
        return draft(
            self._collection,
            NamedNode(document.iri),
            previous,
            kind="text",
            title=document.title,
            location=location_iri(document),
            sha256=document.sha256,
            media_type=document.media_type,
            page_count=document.page_count,
            reader=document.reader,
            encoding=document.encoding,
            encoding_chosen_for=self._files.hash_of(file) if chosen else None,
        )

    def _restore(self, document: Document, version: NamedNode) -> bool:
        unused = Prepared([], [], set(), embedder.NONE, Contents(self._collection))
        quads = self._chain(unused, version, document, defaultdict(_Reusable), unused.contents)
        return restore_text(self._collection, version, partial(self._draft, document), quads, unused.contents)

    def _chain(
        self,
        prepared: Prepared,
        version: NamedNode,
        document: Document,
        reusable: dict[str, _Reusable],
        contents: Contents | None,
    ) -> list[Quad]:
        """A version's quads. The facts and vectors of its new chunks go into `prepared`."""
        graphs, extractor = self._collection.graphs, self._extractor
        pieces, model = chunks(document), self._collection.load_embedder(prepared.model)
        keys = [provenance.chunk_key(graphs, NamedNode(document.iri), chunk) for chunk in pieces]
        quads = provenance.structure_quads(graphs, version, document, pieces, keys)
        if contents is not None:
            contents.add_quads(version, quads)
        for index, (chunk, key) in enumerate(zip(pieces, keys, strict=True), 1):
            node, known = iris.chunk(version, index), reusable[key]
            if known.vector:
                quads.append(Quad(node, WF.vector, known.vector, graphs.index))
            elif model:
                prepared.vectors.append((node, self._pool.submit(model.embed_one, chunk.with_context)))
            subgraphs = known.subgraphs or {provenance.subgraph_iri(key, extractor.fingerprint)}
            quads += (Quad(each, PROV.wasDerivedFrom, node, graphs.provenance) for each in subgraphs)
            evidence = []
            if not known.subgraphs:
                known.subgraphs = subgraphs
                (subgraph,), extraction = subgraphs, extractor.extract(chunk)
                evidence = provenance.evidence_of(subgraph, extraction)
                quads += provenance.activity_quads(graphs, subgraph, node, "local", extractor.fingerprint)
                quads += provenance.extraction_quads(graphs, subgraph, extraction, evidence)
                prepared.facts[node] = extraction.facts
            if contents is not None:
                for subgraph in subgraphs:
                    contents.add_subgraph(version, node, subgraph, evidence)
        return quads

    def _reusable(self, versions: Sequence[NamedNode]) -> dict[str, _Reusable]:
        found: dict[str, _Reusable] = defaultdict(_Reusable)
        for row in self._collection.select_each("ingest/reusable.rq", versions):
            known = found[row["key"].value]
            known.subgraphs.add(row["subgraph"])
            known.vector = row["vector"]
        return found

    def _store(self, prepared: Prepared) -> bool:
        """False if another process has written or erased one of the documents since they were prepared."""
        collection, model = self._collection, prepared.model
        vectors = [
            Quad(chunk, WF.vector, Literal(embedder.pack(vector.result())), collection.graphs.index)
            for chunk, vector in prepared.vectors
        ]
        # As text, because taking quads holds the interpreter's lock, which would stop the embedding.
        lines = b"".join([*prepared.lines, _lines(vectors)])
        facts = dict.fromkeys(map(_TERMS, chain.from_iterable(prepared.facts.values())))
        with collection.store.writing():
            if latest(collection, [change.document for change in prepared.changes]) != prepared.before:
                return False
            if collection.state().embedder not in (None, model):
                return False
            for subgraphs in batches(prepared.remade, collection.store.most_values):
                collection.update("ingest/clear-subgraphs.ru", subgraphs=subgraphs)
            if prepared.drafts:
                stage = partial(collection.store.stage_text, [lines])
                publish(
                    collection, prepared.drafts, stage, facts=facts, embedder=model, known=prepared.contents
                )
            if prepared.remade:
                settle(collection, [new.iri for new in prepared.drafts])
        return True


def _lines(quads: Sequence[Quad]) -> bytes:
    return cast(bytes, serialize(quads, format=RdfFormat.N_QUADS))
