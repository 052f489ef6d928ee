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
from wherefrom.ingest.commit import Draft, draft, latest, publish
from wherefrom.ingest.report import Report
from wherefrom.ingest.uploads import location_iri
from wherefrom.model.text import Document, Fact
from wherefrom.vocab import PROV, WF

# Is told of documents' first versions once they are stored: their IRIs, their chunks' facts, the embedder.
Note = Callable[[Sequence[NamedNode], Mapping[NamedNode, Sequence[Fact]], str], None]

_TERMS = attrgetter("subject", "predicate", "object")


@dataclass
class Prepared:
    """Everything that one batch will write, computed before the store is locked."""

    documents: Sequence[Document]
    before: dict[NamedNode, Version]  # their latest versions
    model: str  # the embedder
    drafts: list[Draft] = field(default_factory=list)
    lines: list[bytes] = field(default_factory=list)  # of N-Quads, which take less memory than quads
    facts: dict[NamedNode, Sequence[Fact]] = field(default_factory=dict)  # of the chunks that are new
    vectors: list[tuple[NamedNode, Future[embedder.Vectors]]] = field(default_factory=list)

    @property
    def nodes(self) -> list[NamedNode]:
        return [NamedNode(document.iri) for document in self.documents]


@dataclass
class _Reusable:
    """What a stored chunk has already cost."""

    subgraphs: set[NamedNode] = field(default_factory=set)
    vector: Literal | None = None


class BatchWriter:
    def __init__(self, collection: Collection, pool: Executor, report: Report, note: Note) -> None:
        self._collection, self._pool, self._report, self._note = collection, pool, report, note
        self._extractor = LocalExtractor()

    def write(self, prepared: Prepared) -> None:
        while not self._store(prepared):
            prepared = self.prepare(prepared.documents)
        report, written = self._report, {new.document for new in prepared.drafts}
        for node in prepared.nodes:
            if node not in written:
                report.unchanged.append(node.value)
            else:
                (report.revised if node in prepared.before else report.added).append(node.value)
        report.chunks += len(prepared.facts)
        report.edges += sum(map(len, prepared.facts.values()))
        if first := [new.iri for new in prepared.drafts if new.document not in prepared.before]:
            self._note(first, prepared.facts, prepared.model)

    def prepare(self, documents: Sequence[Document]) -> Prepared:
        """Returns while the pool is still embedding."""
        collection = self._collection
        before = latest(collection, [NamedNode(document.iri) for document in documents])
        model = collection.embedder_name(collection.state(), writing=True)
        prepared = Prepared(documents, before, model)
        changed = [new for new in documents if not _same(new, before.get(NamedNode(new.iri)))]
        previous = [before[node] for document in changed if (node := NamedNode(document.iri)) in before]
        reusable = self._reusable([version.iri for version in previous if version.until is None])
        for document in changed:
            node = NamedNode(document.iri)
            new = draft(
                collection,
                node,
                before.get(node),
                kind="text",
                title=document.title,
                location=location_iri(document),
                sha256=document.sha256,
                media_type=document.media_type,
                page_count=document.page_count,
            )
            self._prepare_one(prepared, new, document, reusable, collection.load_embedder(model))
        return prepared

    def _prepare_one(
        self,
        prepared: Prepared,
        new: Draft,
        document: Document,
        reusable: dict[str, _Reusable],
        model: embedder.Embedder | None,
    ) -> None:
        graphs, extractor = self._collection.graphs, self._extractor
        pieces = chunks(document)
        keys = [provenance.chunk_key(graphs, new.document, chunk) for chunk in pieces]
        prepared.drafts.append(new)
        quads = provenance.structure_quads(graphs, new.iri, document, pieces, keys)
        for index, (chunk, key) in enumerate(zip(pieces, keys, strict=True), 1):
            node, known = iris.chunk(new.iri, index), reusable[key]
            if known.vector:
                quads.append(Quad(node, WF.vector, known.vector, graphs.index))
            elif model:
                prepared.vectors.append((node, self._pool.submit(model.embed_one, chunk.with_context)))
            subgraphs = known.subgraphs or {provenance.subgraph_iri(key, extractor.fingerprint)}
            quads += (Quad(each, PROV.wasDerivedFrom, node, graphs.provenance) for each in subgraphs)
            if not known.subgraphs:
                known.subgraphs = subgraphs
                (subgraph,), extraction = subgraphs, extractor.extract(chunk)
                quads += provenance.activity_quads(graphs, subgraph, node, "local", extractor.fingerprint)
                quads += provenance.extraction_quads(graphs, subgraph, extraction)
                prepared.facts[node] = extraction.facts
        prepared.lines.append(_lines(quads))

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
            if latest(collection, prepared.nodes) != prepared.before:
                return False
            if collection.state().embedder not in (None, model):
                return False
            if prepared.drafts:
                stage = partial(collection.store.stage_text, [lines])
                publish(collection, prepared.drafts, stage, facts=facts, embedder=model)
        return True


def _lines(quads: Sequence[Quad]) -> bytes:
    return cast(bytes, serialize(quads, format=RdfFormat.N_QUADS))


def _same(document: Document, version: Version | None) -> bool:
    # A moved document gets a version at its new path, so that `forget` finds it there.
    return version is not None and version.holds(document.sha256, location_iri(document))
