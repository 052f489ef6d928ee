"""Checks the source chains: chunks against pages, spans against chunks, and facts against evidence."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from pyoxigraph import Literal, NamedNode, Triple

from wherefrom import iris
from wherefrom.audit.problems import Problem
from wherefrom.audit.shapes import Shapes
from wherefrom.catalog.collection import Collection
from wherefrom.catalog.holdings import asserted_facts, fact_drift
from wherefrom.catalog.source_chains import SourceChains
from wherefrom.ingest.contents import Contents
from wherefrom.ingest.provenance import chunk_key
from wherefrom.model.text import Chunk
from wherefrom.trace.read import DAMAGE
from wherefrom.vocab import DC, PROV, RDF, TG, WF, XSD

_UNSETTLED = WF.erasing, WF.pendingFor


class StoredVersions:
    """Some versions of one collection, as they are stored just now."""

    def __init__(self, collection: Collection, found: SourceChains, contents: Contents) -> None:
        self._collection, self._found, self._contents = collection, found, contents

    def problems(self, versions: Iterable[NamedNode], shapes: Shapes) -> Iterator[Problem]:
        found = self._found
        for version in filter(self._is_settled, versions):
            nodes = found.chain(version)
            misshapen = shapes.problems({node: found.about(node) for node in nodes if found.about(node)})
            try:
                wrong = misshapen or list(self._disagreements(version, nodes))
            except DAMAGE:
                wrong = [Problem(version.value, "its source chain cannot be read")]
            title = found.text(version, DC.title)
            yield from (
                Problem(each.subject, f"in {title or version.value}: {each.message}") for each in wrong
            )

    def _is_settled(self, version: NamedNode) -> bool:
        """Another process may have begun to erase or supersede it since it was listed."""
        said = self._found.about(version)
        return version in self._found.current or bool(said and said.keys().isdisjoint(_UNSETTLED))

    def _disagreements(self, version: NamedNode, nodes: set[Any]) -> Iterator[Problem]:
        found, current = self._found, version in self._found.current
        if current == bool(found.one(version, PROV.invalidatedAtTime)):
            yield Problem(version.value, "the version must be either current or superseded")
        chunks = [node for node in nodes if found.one(node, WF.chunkKey)]
        if {found.number(chunk, TG.chunkIndex) for chunk in chunks} != set(range(1, len(chunks) + 1)):
            yield Problem(version.value, "a chunk was removed or renumbered")
        for chunk in chunks:
            yield from self._chunk(version, chunk)
        for subgraph in found.below(version):
            if facts := found.one(subgraph, WF.factGraph):
                yield from self._loaded(subgraph, facts, current)

    def _loaded(self, subgraph: NamedNode, facts: NamedNode, current: bool) -> Iterator[Problem]:
        def counted(*, compare: bool) -> Counter[str]:
            rows = self._collection.select(
                "verify/loaded.rq", subgraph=subgraph, facts=facts, compare=compare
            )
            return Counter({what.value: int(count.value) for what, count in rows})

        count = counted(compare=False)
        if current and count["edges"] == count["evidence"] and self._contents.is_asserted(subgraph, facts):
            return
        count = counted(compare=True)  # which looks each triple up
        if count["asserted"] + count["unasserted"] != count["evidence"]:
            yield Problem(subgraph.value, "a piece of evidence lost its edge")
        if current and count["unasserted"]:
            yield Problem(
                facts.value, f"{count['unasserted']:,} of the file's triples were removed or altered"
            )
        elif count["edges"] > (count["evidence"] if current else 0):
            yield Problem(facts.value, "the graph has triples that the current file does not")

    def _chunk(self, version: NamedNode, chunk: NamedNode) -> Iterator[Problem]:
        found = self._found
        part, text = found.one(chunk, PROV.wasDerivedFrom), found.one(chunk, TG.content).value
        start, length = found.number(chunk, TG.charOffset) or 0, found.number(chunk, TG.charLength) or 0
        context = found.text(version, WF.ownTitle), found.text(part, WF.heading)
        document = found.one(version, PROV.specializationOf)
        keys = (  # whether a sentence runs into the chunk, or out of it, is in its key but not always stored
            chunk_key(self._collection.graphs, document, Chunk(0, start, text, *context, before, after))
            for before, after in product((False, True), repeat=2)
        )
        if found.one(chunk, WF.chunkKey).value not in keys:
            yield Problem(
                chunk.value, "the chunk's text or heading is not what its edges were extracted from"
            )
        elif len(text) != length or (found.text(part, TG.content) or "")[start : start + length] != text:
            yield Problem(chunk.value, "the chunk is not at its offset in the text of its page or section")
        for subgraph in found.below(chunk):
            for evidence in found.below(subgraph):
                if change := self._span_change(subgraph, evidence, len(text)):
                    yield Problem(evidence.value, change)

    def _span_change(self, subgraph: NamedNode, evidence: NamedNode, room: int) -> str | None:
        triple = self._found.one(evidence, RDF.reifies)
        start = int(self._found.one(evidence, TG.sourceCharOffset).value)
        end = start + int(self._found.one(evidence, TG.sourceCharLength).value)
        if end > room:
            return "the span runs past the end of its chunk"
        if _has_one_spelling(triple) and evidence != iris.minted(
            "evidence", subgraph.value, triple, start, end
        ):
            return "the span or the edge is not the one that was extracted"
        return None


def _has_one_spelling(triple: Triple) -> bool:
    """Evidence is named by a hash of its edge and span, which respelling a literal would change."""
    value = triple.object
    return not isinstance(value, Literal) or (value.datatype == XSD.string and value.value.isprintable())


def fact_problems(collection: Collection, seen: set[Triple]) -> Iterator[Problem]:
    """The graph of extracted facts must hold the edges of the current versions' evidence, and no others.
    If it holds just those that were `seen` there, the evidence need not be read again."""
    if asserted_facts(collection) == seen:
        return
    missing, stray = fact_drift(collection)
    graph = collection.graphs.facts.value
    yield from (Problem(graph, f"the fact {triple} was removed") for triple in missing)
    yield from (Problem(graph, f"no current evidence states the fact {triple}") for triple in stray)
