"""SPARQL extension functions: `wf:edgeId`, `wf:quote` and `wf:sourceChain`.

They run once for each row, so they look quads up directly. Given a term that they do not apply to, they
return None, which leaves the variable unbound. Imports wait for a call, since every worker loads this.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from pyoxigraph import Literal, NamedNode, Store, Triple

from wherefrom.vocab import DC, PROV, RDF, RDFS, TG, WF

FUNCTIONS = (WF.edgeId, WF.quote, WF.sourceChain)


def sparql_functions(
    database: Store, languages: Sequence[str] = ("en",)
) -> dict[NamedNode, Callable[..., Any]]:
    """What to pass as `custom_functions` to one `database.query`: they remember what they have looked up.
    `languages` are the preferred tags for labels, in lower case."""
    lookup = _Lookup(database, languages)
    return dict(zip(FUNCTIONS, (lookup.edge_id, lookup.quote, lookup.source_chain), strict=True))


class _Lookup:
    def __init__(self, database: Store, languages: Sequence[str]) -> None:
        self._database, self._languages = database, languages
        self._label = lru_cache(10_000)(self._look_up_label)
        self._newest = lru_cache(10_000)(self._look_up_newest)

    def edge_id(self, *terms: Any) -> Literal | None:
        """Of three terms or labels, a triple term, a reifier, or a selected edge, whose labels are pinned."""
        from wherefrom.inference.chat.knowledge import edge_id

        if len(terms) == 1:
            terms = self._ends(terms[0])
        return Literal(edge_id(*map(self._label, terms))) if len(terms) == 3 else None

    def quote(self, node: Any) -> Literal | None:
        """Of an evidence node, or of a trace's citation."""
        from wherefrom.model.text import Span

        offset, length = self._one(node, TG.sourceCharOffset), self._one(node, TG.sourceCharLength)
        text = self._one(self._source(node), TG.content)
        if offset is None or length is None or text is None:
            return self._one(node, WF.quote)  # type: ignore[no-any-return]
        return Literal(Span(int(offset.value), int(offset.value) + int(length.value)).of(text.value))

    def source_chain(self, node: Any) -> Literal | None:
        """Of an evidence node, or of a trace's citation."""
        from wherefrom.model.edges import Evidence

        if WF.Citation in self._all(node, RDF.type):
            return self._one(node, RDFS.label)  # type: ignore[no-any-return]
        source = self._source(node)
        version = self._version(source)
        if (title := self._value(version, DC.title)) is None:
            return None
        index = self._value(source, TG.chunkIndex)
        part = self._one(source, PROV.wasDerivedFrom)
        page = self._value(part, TG.pageNumber)
        evidence = Evidence(
            node=node,
            found_in=source,
            version=version,
            document=self._one(version, PROV.specializationOf),
            title=title,
            page=int(page) if page else None,
            section=self._value(part, WF.heading),
            chunk_index=int(index) if index else None,
            graph=self._value(self._subgraph(node), WF.sourceGraph),
        )
        return Literal(evidence.source_chain)

    def _ends(self, edge: Any) -> tuple[Any, ...]:
        pinned = tuple(self._one(edge, name) for name in (WF.subjectLabel, WF.predicateLabel, WF.objectLabel))
        if None not in pinned:
            return pinned
        triple = edge if isinstance(edge, Triple) else self._one(edge, RDF.reifies)
        return tuple(triple) if isinstance(triple, Triple) else ()

    def _look_up_label(self, term: Any) -> str:
        from wherefrom.catalog.labels import Labels

        def fetch(nodes: list[NamedNode]) -> dict[NamedNode, str]:
            return {node: self._value(node, RDFS.label) or self._name_in_graph(node) for node in nodes}

        return Labels(fetch).of([term])[term]

    def _name_in_graph(self, node: NamedNode) -> str:
        quads = [
            q for q in self._database.quads_for_pattern(node, None, None) if isinstance(q.object, Literal)
        ]
        if not quads:
            return ""
        from wherefrom.index.graph.terms import Name, naming_rank, preferred, whole_names

        names = (
            Name(rank, quad.object.language or "", quad.object.value)
            for quad in quads
            if isinstance(quad.object, Literal) and (rank := naming_rank(quad.predicate)) is not None
        )
        return preferred(whole_names(names), self._languages) or ""

    def _subgraph(self, evidence: Any) -> Any:
        if not isinstance(evidence, NamedNode):
            return None
        return next((quad.subject for quad in self._quads(None, TG.contains, evidence)), None)

    def _source(self, evidence: Any) -> Any:
        """Its chunk, or a loaded file's version."""
        return self._newest(self._subgraph(evidence))

    def _look_up_newest(self, subgraph: Any) -> Any:
        """Versions share the subgraph of a chunk that did not change."""
        from datetime import datetime

        times = {
            source: datetime.fromisoformat(time)
            for source in self._all(subgraph, PROV.wasDerivedFrom)
            if (time := self._value(self._version(source), PROV.generatedAtTime))
        }
        return min(times, key=lambda source: (-times[source].timestamp(), source.value), default=None)

    def _version(self, source: Any) -> Any:
        return self._one(source, WF.inVersion) or source

    def _value(self, subject: Any, predicate: NamedNode) -> str | None:
        return getattr(self._one(subject, predicate), "value", None)

    def _one(self, subject: Any, predicate: NamedNode) -> Any:
        return min(self._all(subject, predicate), key=str, default=None)

    def _all(self, subject: Any, predicate: NamedNode) -> list[Any]:
        if not isinstance(subject, NamedNode):
            return []
        return [quad.object for quad in self._quads(subject, predicate, None)]

    def _quads(self, subject: NamedNode | None, predicate: NamedNode, value: NamedNode | None) -> list[Any]:
        """Only what wherefrom wrote about its sources: a loaded file may use the same terms."""
        from wherefrom.iris import GRAPHS

        return [
            quad
            for quad in self._database.quads_for_pattern(subject, predicate, value)
            if (graph := getattr(quad.graph_name, "value", "")).startswith(GRAPHS)
            and graph.endswith((":provenance", ":content", ":traces", ":labels"))
        ]
